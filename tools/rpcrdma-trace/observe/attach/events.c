// SPDX-License-Identifier: GPL-2.0
#include "observe/attach/events.h"
#include "observe/attach/shared.h"
#include "observe/profile.h"

/* The kernel gives its events the lowest numbers that are free. */
#define FIRST_ID 65000

/* Fields with words that are written and never read, so that fields.def lacks them */
enum {
	F_WHY = F_NR,
	F_BY
};

/* clang-format off */
#define FIELD(kind, ...) { .type = MADE_##kind, .name = __VA_ARGS__ }
#define U32(...) FIELD(U32, __VA_ARGS__)
#define U64(...) FIELD(U64, __VA_ARGS__)
#define INT(...) FIELD(INT, __VA_ARGS__)
#define STRING(...) FIELD(STRING, __VA_ARGS__)
#define WORD(key, field) U32(key, .words = F_##field)
#define XID(key) U32(key, .print = " " key "=0x%08x")

#define END U32("conn"), WORD("side", SIDE)
#define PEER STRING("addr"), U32("port")
#define LOCAL STRING("local_addr"), U32("local_port")
#define TAG U32("conn"), U32("seq"), XID("xid")
#define RPC TAG, U32("prog"), U32("vers"), U32("proc"), U32("call_bytes"), \
	U32("reply_bytes"), INT("status"), U32("partial"), U64("total_us")
#define CLIENT_PHASES(unit) \
	U64("queue" unit), U64("marshal" unit), U64("remote" unit), U64("invalidate" unit)
#define QUEUE_SPLIT(unit) \
	U64("credit" unit), U64("session" unit), U64("connect" unit), U64("backoff" unit)
/* Reads that cannot be timed would be taken for a wait for a thread. */
#define SERVER_PHASES(unit) \
	U64("pickup" unit, .needs = PART_READS), U64("read" unit, .needs = PART_READS), \
	U64("service" unit), U64("sq_wait" unit, .needs = PART_SQ_WAIT), U64("send" unit)
#define COMPLETION U32("cq_id", .print = " cq.id=%u"), INT("completion_id", .print = " cid=%d"), \
	FIELD(ULONG, "status", .words = F_STATUS, .print = " status=%s (%lu"), \
	U32("vendor_err", .print = "/0x%x)"), TAG
#define COMM FIELD(COMM, "comm", .needs = PART_NAMES)
#define FIELDS(...) ((const struct made_field[]){ __VA_ARGS__, {} })

#define CLIENT_RPC FIELDS(RPC, CLIENT_PHASES("_us"), FIELD(U16, "op"), FIELD(U16, "retrans"), \
	INT("result"), U32("owner"), U32("uid"), QUEUE_SPLIT("_us"), COMM)
#define SERVER_RPC FIELDS(RPC, SERVER_PHASES("_us"))

static const struct made_field *const fields[EV_NR] = {
	[EV_XPRTRDMA_RPC_DONE] = CLIENT_RPC,
	[EV_XPRTRDMA_RPC_UNUSUAL] = CLIENT_RPC,
	[EV_SVCRDMA_RPC_DONE] = SERVER_RPC,
	[EV_SVCRDMA_RPC_UNUSUAL] = SERVER_RPC,
	[EV_RPCRDMA_STATS] = FIELDS(END, U64("period_ns"), U64("rpcs"), U64("failed"),
		U64("errors"), U64("retrans"), U64("partial"), U64("call_bytes"),
		U64("reply_bytes"), U64("total_ns"), U64("busy_ns"), U32("slowest_us"),
		XID("slowest_xid"), CLIENT_PHASES("_ns"), QUEUE_SPLIT("_ns"),
		SERVER_PHASES("_ns"), U64("queued", .needs = PART_READS), U32("threads"),
		U32("credits"), U32("max_credits"), LOCAL, PEER, STRING("hist")),
	[EV_RPCRDMA_PHASE_STATS] = FIELDS(END, WORD("phase", PHASE), STRING("hist")),
	[EV_RPCRDMA_PENDING] = FIELDS(END, XID("xid"), U32("prog"), U32("vers"), U32("proc"),
		U32("op"), WORD("phase", PHASE), WORD("step", STEP), INT("status"),
		U64("age_us"), U32("total"), PEER, U32("owner"), COMM),
	[EV_RPCRDMA_CONN] = FIELDS(END, WORD("why", WHY), U32("send_cq"), U32("recv_cq"),
		U32("qpn"), LOCAL, PEER, STRING("device"), INT("sq_used", .needs = PART_QUEUES),
		U32("sq_depth", .needs = PART_QUEUES), INT("rq_posted", .needs = PART_QUEUES),
		U32("rq_depth", .needs = PART_QUEUES), U32("in_flight"), U32("credits"),
		U32("max_credits"), U32("waiting"), U32("inline_send"), U32("inline_recv"),
		U32("calls"), U32("replies")),
	[EV_RPCRDMA_CONN_CLOSE] = FIELDS(END, WORD("reason", REASON), WORD("by", BY),
		INT("status"), XID("xid"), U32("in_flight"), U32("qpn"), PEER),
	[EV_RPCRDMA_CM_EVENT] = FIELDS(END, WORD("event", EVENT), INT("status"), PEER),
	[EV_XPRTRDMA_WC_ERR] = FIELDS(COMPLETION, WORD("work", WORK), U32("qpn"), STRING("addr")),
	[EV_RPCRDMA_WR_ERR] = FIELDS(COMPLETION, WORD("chunk", WORK), U32("qpn"), STRING("addr")),
	[EV_SVCRDMA_WC_RECV_ERR] = FIELDS(COMPLETION, STRING("addr")),
	[EV_SVCRDMA_WC_SEND_ERR] = FIELDS(COMPLETION, STRING("addr")),
};

#define WORD_IF(constant, number, name) value == (number) ? (name) :
/* clang-format on */

static const char *word_for(const void *id, unsigned int field, u64 value)
{
	if (field == F_WHY)
		return RPCRDMA_WHYS(WORD_IF) NULL;
	if (field == F_BY)
		return RPCRDMA_CLOSERS(WORD_IF) NULL;
	return event_value_name(*(const enum event_id *)id, field, value);
}

void outlet_open(struct outlet *outlet, struct tracer *tracer,
		 unsigned int profiles, unsigned int lacking)
{
	for (enum event_id id = EV_FIRST_LISTED; id < EV_NR; id++) {
		const struct trace_rule *rule =
			fields[id] ? profile_rule(profiles, event_name(id)) :
				     NULL;

		if (!rule)
			continue;
		outlet->events[id] = (struct made_event){ event_name(id),
							  fields[id], lacking,
							  FIRST_ID + id };
		tracer_learn(tracer, "rpcrdma",
			     made_format(&outlet->events[id], word_for, &id),
			     rule);
	}
}

void outlet_put(struct outlet *outlet, enum event_id id,
		const struct made_value *values)
{
	u8 data[MADE_SIZE_MAX] __attribute__((__aligned__(8)));
	struct raw_event event = outlet->next;

	if (!outlet_wants(outlet, id))
		return;
	event.size =
		made_record(&outlet->events[id], outlet->pid, values, data);
	event.data = data;
	outlet->next.lost = 0;
	outlet->fn(&event, outlet->arg);
}
