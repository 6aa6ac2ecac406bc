// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "observe/profile.h"

/* What there is to trace */
enum {
	NO_MODULE = BIT(0),
	STOCK = BIT(1),
	ATTACHED = BIT(2), /* the stock module, with our probes on it */
	OURS_1_0 = BIT(3), /* it has no sums */
	SUMMING = BIT(4),
	OURS = OURS_1_0 | SUMMING,
	NOT_OURS = STOCK | ATTACHED,
	MODULE = OURS | NOT_OURS,
	ANY = MODULE | NO_MODULE,
};

#define FULL BIT(PROFILE_FULL)
#define WATCH BIT(PROFILE_WATCH)
#define TOP BIT(PROFILE_TOP)
#define SUMS BIT(PROFILE_SUMS)
#define SUMMARY_UP (BIT(PROFILE_SUMMARY) | WATCH | FULL)
#define RECORDED (BIT(PROFILE_ERRORS) | SUMS | SUMMARY_UP)
#define SUMMED (SUMS | WATCH | TOP)
#define PER_RPC (SUMMARY_UP | SUMMED)
#define ALL (RECORDED | TOP)

/* Neither IB_WC_SUCCESS nor IB_WC_WR_FLUSH_ERR. */
#define FAILED "status != 0 && status != 5"

const char *const profile_names[PROFILE_NR] = {
	[PROFILE_ERRORS] = "errors",   [PROFILE_SUMS] = "sums",
	[PROFILE_SUMMARY] = "summary", [PROFILE_FULL] = "full",
	[PROFILE_WATCH] = "summary",   [PROFILE_TOP] = "top",
};

const char *const profile_dump_events[] = { "rpcrdma_pending", NULL };

struct profile_rule {
	unsigned int modules;
	unsigned int profiles; /* a bit for each enum profile */
	const char *pattern;
	struct trace_rule how;
};

struct system_rules {
	const char *name;
	const struct profile_rule *rules;
	size_t count;
};

/* What is being enabled. */
struct choice {
	const struct system_rules *system;
	unsigned int module, profiles;
	const char *pattern;
	bool matched;
};

/* The first rule that fits is taken. Patterns are the shell's, with extglob. */
/* clang-format off */
#define IDENTITY { .class = CLASS_IDENTITY }
#define RARE { .class = CLASS_RARE }
#define BULK { .class = CLASS_BULK }
#define FLIGHT { .class = CLASS_FLIGHT }
#define ONLY(in, which) { .class = CLASS_##in, .filter = (which) }
static const struct profile_rule rpcrdma_rules[] = {
	{ OURS,     ALL,        "rpcrdma_conn", IDENTITY },
	{ OURS,     RECORDED,   "rpcrdma_@(device|gid|device_err|pending)", IDENTITY },
	{ OURS,     BIT(PROFILE_AGES), "rpcrdma_pending", BULK },

	/* The probes tell of every completion that fails, and name its connection. */
	{ OURS | STOCK, ALL,    "svcrdma_wc_*_err", RARE },
	{ MODULE,   ALL,        "!(xprtrdma_nomrs|svcrdma_wc_*)_@(err|error)", RARE },
	{ MODULE,   ALL,        "*_@(err_*|maperr|sgerr|rwctx_empty)", RARE },
	{ OURS,     ALL,        "xprtrdma_@(frwr_alloc|prepsend_failed)", RARE },
	{ MODULE,   ALL,        "*_@(connect|disconnect|device_removal)", RARE },
	/* A Call that was given up is the root of many a lost connection. */
	{ MODULE,   RECORDED,   "xprtrdma_mrs_zap", RARE },
	{ OURS,     ALL,        "rpcrdma_@(conn_close|cm_event|qp_event|device_event)", RARE },

	{ SUMMING,  SUMMED,     "@(rpcrdma_stats|*_rpc_unusual)", BULK },
	{ SUMMING,  BIT(PROFILE_PHASES), "rpcrdma_phase_stats", BULK },
	{ SUMMING,  WATCH,      "*_rpc_done", FLIGHT },
	/* Under load every Call waits for a credit. */
	{ SUMMING,  WATCH,      "rpcrdma_wait*", { CLASS_BULK, "what != 1", "what == 1" } },
	{ OURS,     SUMMARY_UP, "@(*_rpc_done|rpcrdma_wait*)", BULK },
	{ OURS_1_0, SUMMED,     "*_rpc_done", BULK },

	{ STOCK,    PER_RPC,    "xprtrdma_@(marshal|reply)", BULK },
	{ STOCK,    PER_RPC,    "svcrdma_decode_rqst", BULK },
	{ STOCK,    SUMMARY_UP, "*_@(post_send|post_recvs)", BULK },
	{ STOCK,    SUMMARY_UP, "svcrdma_wc_@(recv|send|read)?(_flush)", BULK },
	{ STOCK,    SUMMARY_UP, "svcrdma_@(post_read_chunk|read_finished)", BULK },
	{ NOT_OURS, SUMMARY_UP, "svcrdma_sq_@(full|retry)", BULK },
	/* Nothing else shows at once that a connect could not make its queues. */
	{ NOT_OURS, SUMMARY_UP, "rpcrdma_client_@(register|unregister)", RARE },

	{ MODULE,   FULL,       "!(*_stats|*_unusual)", BULK },
	/* The order of the two sides' flushes tells which of them closed. */
	{ STOCK,    SUMMARY_UP, "xprtrdma_wc_receive", ONLY(RARE, "status != 0") },
	{ STOCK,    ALL,        "xprtrdma_wc_*", ONLY(RARE, FAILED) },
};

/* Stock events need these to name a procedure or tell a connect's fate. */
static const struct profile_rule sunrpc_rules[] = {
	{ ANY,      ALL,        "rpc__@(auth_tooweak|bad_creds)", RARE },
	{ NOT_OURS | NO_MODULE, FULL, "*", BULK },
	/* Each LOOKUP of a name that is not there ends so. */
	{ STOCK,    PER_RPC,    "rpc_task_end", ONLY(BULK, "status < 0") },
};

static const struct profile_rule rdma_cma_rules[] = {
	{ NOT_OURS, FULL,       "*", BULK },
};

/* Kernels differ in which of these they have. The state is NFSD4_CB_FAULT. */
static const struct profile_rule nfsd_rules[] = {
	/* Without it a stock server knows each NFSv4 Call only as COMPOUND. */
	{ NOT_OURS, FULL,       "nfsd_compound_status", BULK },
	{ ANY,      ALL,        "nfsd_cb_?(recall_)done", ONLY(RARE, "status != 0") },
	{ ANY,      ALL,        "nfsd_cb_?(new_)state", ONLY(RARE, "state == 3") },
};
/* clang-format on */

/* The tracer watches the first rare event to see the module go. */
static const struct system_rules systems[] = {
	{ "rpcrdma", rpcrdma_rules, ARRAY_SIZE(rpcrdma_rules) },
	{ "sunrpc", sunrpc_rules, ARRAY_SIZE(sunrpc_rules) },
	{ "rdma_cma", rdma_cma_rules, ARRAY_SIZE(rdma_cma_rules) },
	{ "nfsd", nfsd_rules, ARRAY_SIZE(nfsd_rules) },
};

static const struct trace_rule bulk = BULK;

/* In stock kernels each of these follows a NULL pointer on its error path. */
static bool would_crash(unsigned int module, const char *event)
{
	return module & NOT_OURS &&
	       (!strcmp(event, "xprtrdma_frwr_alloc") ||
		!strcmp(event, "xprtrdma_prepsend_failed"));
}

static const struct trace_rule *choose_by_rules(const char *event, void *arg)
{
	const struct choice *choice = arg;

	if (would_crash(choice->module, event))
		return NULL;
	for (size_t i = 0; i < choice->system->count; i++) {
		const struct profile_rule *rule = &choice->system->rules[i];

		if (rule->modules & choice->module &&
		    rule->profiles & choice->profiles &&
		    !fnmatch(rule->pattern, event, FNM_EXTMATCH))
			return &rule->how;
	}
	return NULL;
}

static const struct trace_rule *choose_by_pattern(const char *event, void *arg)
{
	struct choice *choice = arg;

	if (fnmatch(choice->pattern, event, 0))
		return NULL;
	choice->matched = true;
	if (!would_crash(choice->module, event))
		return &bulk;
	print_warning("leaving out %s, which can crash a stock kernel", event);
	return NULL;
}

static unsigned int module_of(const struct tracer *tracer)
{
	if (tracer->module == MODULE_OURS)
		return host_has_event("rpcrdma", "rpcrdma_stats") ? SUMMING :
								    OURS_1_0;
	if (tracer->module == MODULE_STOCK)
		return tracer->annex ? ATTACHED : STOCK;
	return NO_MODULE;
}

bool profile_can_sum(const struct tracer *tracer)
{
	return module_of(tracer) & (SUMMING | ATTACHED);
}

const struct trace_rule *profile_rule(unsigned int profiles, const char *event)
{
	struct choice choice = { .system = systems,
				 .module = SUMMING,
				 .profiles = profiles };

	return choose_by_rules(event, &choice);
}

int profile_enable(struct tracer *tracer, unsigned int profiles,
		   struct error *err)
{
	struct choice choice = { .module = module_of(tracer),
				 .profiles = profiles };
	int code = 0;

	for (size_t i = 0; !code && i < ARRAY_SIZE(systems); i++) {
		choice.system = &systems[i];
		code = tracer_enable(tracer, systems[i].name, choose_by_rules,
				     &choice, err);
	}
	return code;
}

int profile_enable_extra(struct tracer *tracer, const char *spec,
			 struct error *err)
{
	char *pattern = xstrdup(spec);
	char *system = strsep(&pattern, ":");
	struct choice choice = { .module = module_of(tracer),
				 .pattern = pattern ?: "*" };
	int code;

	code = tracer_enable(tracer, system, choose_by_pattern, &choice, err);
	free(system);
	if (!choice.matched)
		return error_set(
			err, -ENOENT,
			"no event matches '%s'; %s/available_events lists them",
			spec, host_tracefs());
	return code;
}
