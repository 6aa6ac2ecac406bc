// SPDX-License-Identifier: GPL-2.0
#include <assert.h>

#include "observe/events.h"
#include "observe/signatures.h"

static_assert(EV_NR <= EVENT_MAX_IDS, "raise EVENT_MAX_IDS");
static_assert(F_NR <= EVENT_MAX_NUMBERS, "raise EVENT_MAX_NUMBERS");
static_assert(S_NR <= EVENT_MAX_STRINGS, "raise EVENT_MAX_STRINGS");

const struct event_type event_types[EV_NR] = {
#define EVENT(id, system, flags, fields) \
	[EV_##id] = { #id, SYSTEM_##system, flags, fields },
#include "observe/events.def"
};

static const struct event_alias aliases[] = {
#define EVENT(...)
#define ALIAS(name, id) { name, EV_##id },
#include "observe/events.def"
	{},
};

static const struct field fields[] = {
#define SHARED(id, form, names) { names, id, .type = FIELD_##form },
#define NUMBER(id, form, names) SHARED(F_##id, form, names)
#define STRING(id, form, names) SHARED(S_##id, form, names)
#include "observe/fields.def"
	{},
};

static const char *const systems[SYSTEM_NR] = {
	[SYSTEM_TRACER] = TRACER_SYSTEM, [SYSTEM_RPCRDMA] = "rpcrdma",
	[SYSTEM_SUNRPC] = "sunrpc",	 [SYSTEM_RDMA_CMA] = "rdma_cma",
	[SYSTEM_NFSD] = "nfsd",
};

static const char *const prefixes[] = { "xprtrdma_", "svcrdma_", "rpcrdma_",
					NULL };

static const char *const wc_statuses[] = {
	"SUCCESS",	     "LOC_LEN_ERR",
	"LOC_QP_OP_ERR",     "LOC_EEC_OP_ERR",
	"LOC_PROT_ERR",	     "WR_FLUSH_ERR",
	"MW_BIND_ERR",	     "BAD_RESP_ERR",
	"LOC_ACCESS_ERR",    "REM_INV_REQ_ERR",
	"REM_ACCESS_ERR",    "REM_OP_ERR",
	"RETRY_EXC_ERR",     "RNR_RETRY_EXC_ERR",
	"LOC_RDD_VIOL_ERR",  "REM_INV_RD_REQ_ERR",
	"REM_ABORT_ERR",     "INV_EECN_ERR",
	"INV_EEC_STATE_ERR", "FATAL_ERR",
	"RESP_TIMEOUT_ERR",  "GENERAL_ERR",
};

static const char *const qp_events[] = {
	"CQ_ERR",
	"QP_FATAL",
	"QP_REQ_ERR",
	"QP_ACCESS_ERR",
	"COMM_EST",
	"SQ_DRAINED",
	"PATH_MIG",
	"PATH_MIG_ERR",
	"DEVICE_FATAL",
	"PORT_ACTIVE",
	"PORT_ERR",
	"LID_CHANGE",
	"PKEY_CHANGE",
	"SM_CHANGE",
	"SRQ_ERR",
	"SRQ_LIMIT_REACHED",
	"QP_LAST_WQE_REACHED",
	"CLIENT_REREGISTER",
	"GID_CHANGE",
	"WQ_FATAL",
};

static const char *const cm_events[] = {
	"ADDR_RESOLVED",  "ADDR_ERROR",	     "ROUTE_RESOLVED",
	"ROUTE_ERROR",	  "CONNECT_REQUEST", "CONNECT_RESPONSE",
	"CONNECT_ERROR",  "UNREACHABLE",     "REJECTED",
	"ESTABLISHED",	  "DISCONNECTED",    "DEVICE_REMOVAL",
	"MULTICAST_JOIN", "MULTICAST_ERROR", "ADDR_CHANGE",
	"TIMEWAIT_EXIT",
};

static const char *const chunk_types[] = {
	"inline",     "pullup",	    "mapped",	   "read list",
	"*read list", "write list", "reply chunk",
};

static const char *const link_layers[] = { "Unknown", "InfiniBand",
					   "Ethernet" };

static const char *const cb_states[] = { "UP", "UNKNOWN", "DOWN", "FAULT" };

#define WORDS(array) .words = (array), .nr = ARRAY_SIZE(array)
#define MODULE_WORD(constant, number, name) [number] = (name),
#define MODULE_WORDS(list) WORDS(((const char *const[]){ list(MODULE_WORD) }))

static const struct vocabulary vocabularies[] = {
	{ F_STATUS, .flags = EVF_COMPLETION, WORDS(wc_statuses) },
	{ F_EVENT, .events = "cm_", WORDS(cm_events) },
	{ F_EVENT, WORDS(qp_events) },
	{ F_RTYPE, WORDS(chunk_types) },
	{ F_WTYPE, WORDS(chunk_types) },
	{ F_LINK_LAYER, WORDS(link_layers) },
	{ F_CB_STATE, WORDS(cb_states) },
	{ F_SIDE, MODULE_WORDS(RPCRDMA_SIDES) },
	{ F_QUERY, MODULE_WORDS(RPCRDMA_QUERIES) },
	{ F_WORK, MODULE_WORDS(RPCRDMA_WORK_KINDS) },
	{ F_REASON, MODULE_WORDS(RPCRDMA_CLOSE_REASONS) },
	{ F_STEP, MODULE_WORDS(RPCRDMA_PENDING_STEPS) },
	{ F_PHASE, MODULE_WORDS(RPCRDMA_PENDING_PHASES) },
	{ F_CAUSE, MODULE_WORDS(RPCRDMA_ERRORS) },
	{ F_WHAT, MODULE_WORDS(RPCRDMA_WAITS) },
	{ F_SPAN, MODULE_WORDS(RPCRDMA_SPANS) },
	{},
};

#define IDIOM(names, what)                        \
	{                                         \
		.text = (what), .events = (names) \
	}

/*
 * Keep an idiom while any event that prints it is listed, though none of its
 * fields is: it tells the rest of a wrapped line from prose.
 */
static const struct idiom idioms[] = {
	IDIOM(NULL, "task:{task_id}@{client_id}"),
	IDIOM("chunk_ seg mr_ frwr_", "{length}@{offset}:{handle}"),
	IDIOM("map_rw_err", "{offset}:{handle}"),
	IDIOM("mr_ frwr_", "({dir})"),
	IDIOM("wc_ wr_err", "({status}/{vendor_err})"),
	IDIOM("cm_event", "({event}/{status})"),
	IDIOM("_event qp_error cm_req", "({event})"),
	IDIOM("xprtrdma_post_send", "({num_sge} SGE)"),
	IDIOM("xprtrdma_post_send", "({num_sge} SGEs)"),
	IDIOM("xprtrdma_post_send", "signaled<signaled>"),
	IDIOM("marshal fixup", "xdr={headlen}/{pagelen}/{taillen}"),
	IDIOM("marshal", "{rtype}/{wtype}"),
	IDIOM("_sq_", "sc_sq_avail={avail}/{depth}"),
	IDIOM("post_recvs", "{count} new recvs, {posted} active"),
	IDIOM("createmrs", "created {count} MRs"),
	IDIOM("cb_setup", "{count} reqs"),
	IDIOM("connect", "connection status={connect_status}"),
	IDIOM("err_vers", "versions=[{min}, {max}]"),
	IDIOM("frwr_maperr", "nents={} of {nents}"),
	IDIOM("inline_thresh qp_event", "{local} -> {peer}"),
	IDIOM("inline_thresh", "neg send/recv={inline_send}/{inline_recv}"),
	IDIOM("inline_thresh", "calc send/recv={max_send}/{max_recv}"),
	IDIOM("device_removal",
	      "device {device} to be removed, disconnecting {peer}"),
	IDIOM("rpc_request rpc_stats retransmit",
	      "{program}v{vers} {procedure}"),
	IDIOM("compound_status", "op={}/{} {procedure}"),
	IDIOM("_cong", "snd_task:{}"),
	IDIOM("_cong", "(wait)<wait>"),
	/* Before the client had completion IDs */
	IDIOM("post_recvs", "(rc {status})"),
	IDIOM("xprtrdma_reply", "{credits} credits"),
	IDIOM("wc_receive", "{received} bytes"),
	IDIOM("xprtrdma_post_send", "{num_sge} SGEs"),
	IDIOM("xprtrdma_wc_send", "unmapped {count} pages"),
	IDIOM("qp_event", "dev {device}:"),
	IDIOM("xprtrdma_reply_", "rxprt {r_xprt}"),
	IDIOM("xprtrdma_reply_", "version {vers} proc {proc}"),
	{},
};

static const struct companion companions[] = {
	{ "cq_id", "completion_id" },
	{ "completion_id", "cq_id" },
	{ "task_id", "client_id" },
	{ "client_id", "task_id" },
	{},
};

static struct catalogue_index catalogue_index;

const struct catalogue event_catalogue = {
	.events = event_types,
	.nr_events = EV_NR,
	.aliases = aliases,
	.fields = fields,
	.vocabularies = vocabularies,
	.idioms = idioms,
	.systems = systems,
	.subject = "rpcrdma",
	.subject_prefixes = prefixes,
	.unlisted_error = EV_RPCRDMA_OTHER_ERR,
	.our_mark = F_CONN,
	.companions = companions,
	.how_to_record = "record with 'trace-cmd record -e rpcrdma -e sunrpc'",
	.when_to_record = "record while an NFS/RDMA mount is in use",
	.signatures = log_signatures,
	.index = &catalogue_index,
};

const char *event_name(enum event_id id)
{
	return catalogue_kinds(&event_catalogue)[id].name;
}

const char *event_value_name(enum event_id id, enum number_field f,
			     uint64_t value)
{
	const struct vocabulary *v =
		kind_vocabulary(&catalogue_kinds(&event_catalogue)[id], f);

	return v && value < v->nr ? v->words[value] : NULL;
}
