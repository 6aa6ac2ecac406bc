// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "observe/connects.h"
#include "observe/sums.h"

/* A damaged field cannot overflow a sum of many. */
#define FIELD_MAX BIT(52)

bool sums_stand_alone(const struct observer *o, enum side side)
{
	const struct coverage *coverage = &o->coverage;
	bool client = side == SIDE_CLIENT;
	enum event_id each = client ? EV_XPRTRDMA_RPC_DONE :
				      EV_SVCRDMA_RPC_DONE;

	return !coverage_saw(coverage, each) &&
	       !(coverage->complete && coverage_declares(coverage, each)) &&
	       !coverage_saw(coverage, client ? EV_XPRTRDMA_REPLY :
						EV_SVCRDMA_DECODE_RQST);
}

/* "LIMIT:COUNT,...", of which a line that was cut short keeps its beginning */
static void read_buckets(u32 *buckets, const char *text)
{
	while (text) {
		char *end;
		u64 limit = strtoull(text, &end, 10);

		if (*end != ':')
			return;
		buckets[rpcrdma_bucket(bucket_limits, limit)] +=
			strtoul(end + 1, &end, 10);
		text = *end == ',' ? end + 1 : NULL;
	}
}

static void read_sums(struct sums *sums, const struct event *ev, enum side side)
{
#define PHASE_FIELD(id, ...) [PHASE_##id] = F_##id##_NS,
	static const enum number_field phases[PHASE_NR] = {
		PHASES(PHASE_FIELD, PHASE_FIELD, PHASE_IGNORE)
	};
	static const enum number_field fields[RPCRDMA_NR_SUMS] = {
		[RPCRDMA_SUM_RPCS] = F_RPCS,
		[RPCRDMA_SUM_CALL_BYTES] = F_ALL_CALL_BYTES,
		[RPCRDMA_SUM_REPLY_BYTES] = F_ALL_REPLY_BYTES,
		[RPCRDMA_SUM_TOTAL] = F_TOTAL_NS,
		[RPCRDMA_SUM_BUSY] = F_BUSY_NS,
		[RPCRDMA_SUM_QUEUED] = F_QUEUED,
		[RPCRDMA_SUM_CREDIT] = F_CREDIT_NS,
		[RPCRDMA_SUM_SESSION] = F_SESSION_NS,
		[RPCRDMA_SUM_CONNECT] = F_CONNECT_NS,
		[RPCRDMA_SUM_BACKOFF] = F_BACKOFF_NS,
		[RPCRDMA_SUM_FAILED] = F_FAILED,
		[RPCRDMA_SUM_ERRORS] = F_ERRORS,
		[RPCRDMA_SUM_RETRANS] = F_RETRANS,
		[RPCRDMA_SUM_PARTIAL] = F_ALL_PARTIAL,
	};

	for (enum rpcrdma_sum sum = 0; sum < RPCRDMA_NR_SUMS; sum++)
		sums->of[sum] = min_u64(event_num(ev, fields[sum]), FIELD_MAX);
	for (enum phase p = 0; p < PHASE_NR; p++) {
		if (phase_types[p].measured_by != side ||
		    !event_has(ev, phases[p]))
			continue;
		sums->phases.ns[p] =
			min_u64(event_num(ev, phases[p]), FIELD_MAX);
		sums->phases.known |= BIT(p);
	}
}

static void state(struct observer *o, const struct tracked_conn *conn,
		  const struct event *ev, struct sums_fact *sums)
{
	struct fact fact = fact_about(o, FACT_SUMS, conn);

	read_buckets(sums->buckets, event_str(ev, S_HIST));
	fact.basis = BASIS_MEASURED;
	fact.side = event_side(ev);
	fact.evidence = evidence_of(o, ev);
	fact.sums = sums;
	emit(o, &fact);
}

static void on_stats(struct observer *o, const struct event *ev)
{
	struct sums_fact fact = {
		.phase = PHASE_NR,
		.period = min_u64(event_num(ev, F_PERIOD_NS), o->now),
		.slowest = event_duration(ev, F_SLOWEST_US),
		.slowest_xid = event_num(ev, F_SLOWEST_XID),
		.threads = event_num(ev, F_THREADS),
		.credits = event_num(ev, F_CREDITS),
	};
	struct tracked_conn *conn;
	bool answered;

	if (!sums_stand_alone(o, event_side(ev)))
		return;
	read_sums(&fact.sums, ev, event_side(ev));
	answered = sums_answered(&fact.sums);
	conn = conn_get_live(o, ev, QUEUE_SEND,
			     answered ? o->now - fact.period : 0);
	if (conn && !conn->identity.local.port)
		conn_learn(o, conn, ev);
	if (conn && answered && !conn->closed) {
		connect_note_up(o, conn);
		conn->active = o->now;
		conn->answered = o->now;
	}
	o->observed->has_calls |= answered;
	state(o, conn, ev, &fact);
}

static void on_phase_stats(struct observer *o, const struct event *ev)
{
	struct sums_fact fact = { .phase = phase_by_number(
					  event_num(ev, F_PHASE)) };

	if (sums_stand_alone(o, event_side(ev)) &&
	    phase_types[fact.phase].measured_by == event_side(ev))
		state(o, conn_get(o, ev, QUEUE_SEND), ev, &fact);
}

const struct tracker sum_tracker = {
	.follow = {
		[EV_RPCRDMA_STATS] = on_stats,
		[EV_RPCRDMA_PHASE_STATS] = on_phase_stats,
	},
};
