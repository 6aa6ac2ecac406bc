// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping and reporting the sums; see trace_stats.h.
 *
 * The sums are part of a transport, which is in the roster from before its first
 * RPC can be reported until just before it is freed. A report reads nothing else
 * of it. The roster's lock makes reports take turns.
 */
#include <linux/sunrpc/addr.h>

#include "trace.h"
#include "trace_roster.h"

static DEFINE_RPCRDMA_ROSTER(stats);
static char hist_text[RPCRDMA_HIST_TEXT_MAX]; /* under its lock */

static const u64 edges[] = { RPCRDMA_BUCKET_EDGES };

static void note_slowest(struct rpcrdma_stats_state *stats, u64 total, u32 xid)
{
	s64 old = atomic64_read(&stats->slowest), new;

	if (likely(total < (u64)upper_32_bits(old) * NSEC_PER_USEC))
		return;
	new = min_t(u64, div_u64(total, NSEC_PER_USEC), S32_MAX) << 32 | xid;
	while (new > old && !atomic64_try_cmpxchg(&stats->slowest, &old, new))
		;
}

/* Two RPCs that end at once on different CPUs may both count their overlap. */
static void note_busy(struct rpcrdma_stats_state *stats, u64 start, u64 end)
{
	u64 from = max(start, READ_ONCE(stats->busy_until));

	if (end <= from)
		return;
	WRITE_ONCE(stats->busy_until, end);
	atomic64_add(end - from, &stats->sums[RPCRDMA_SUM_BUSY]);
}

static void count_phases(struct rpcrdma_stats_state *stats,
			 const struct rpcrdma_clock *clock)
{
	unsigned int i;

	for (i = 0; i < RPCRDMA_NR_PHASES; i++)
		if (clock->spent[i])
			atomic64_add(clock->spent[i], &stats->spent[i]);
	if (!trace_rpcrdma_phase_stats_enabled())
		return;
	for (i = 0; i < rpcrdma_phases_of(stats->side); i++) {
		unsigned int bucket = rpcrdma_bucket(edges, clock->spent[i]);

		atomic_inc(&stats->phase_hist[i][bucket]);
	}
}

void rpcrdma_stats_count(struct rpcrdma_stats_state *stats,
			 const struct rpcrdma_summary *rpc, u32 xid,
			 u64 busy_until)
{
	const struct rpcrdma_clock *clock = &rpc->clock;
	u64 total = clock->since > clock->start ? clock->since - clock->start :
						  0;

	if (unlikely(rpc->status))
		atomic64_inc(&stats->sums[RPCRDMA_SUM_FAILED]);
	if (unlikely(clock->partial))
		atomic64_inc(&stats->sums[RPCRDMA_SUM_PARTIAL]);
	else
		count_phases(stats, clock);
	atomic64_add(rpc->call_bytes, &stats->sums[RPCRDMA_SUM_CALL_BYTES]);
	atomic64_add(rpc->reply_bytes, &stats->sums[RPCRDMA_SUM_REPLY_BYTES]);
	atomic64_add(total, &stats->sums[RPCRDMA_SUM_TOTAL]);
	atomic_inc(&stats->hist[rpcrdma_bucket(edges, total)]);
	note_slowest(stats, total, xid);
	note_busy(stats, clock->start, busy_until);

	/* A report looks no further if this is 0, and takes it first. */
	atomic64_inc_return_release(&stats->sums[RPCRDMA_SUM_RPCS]);
}

/* Move buckets from @first on into hist_text. Returns the first that is left. */
static unsigned int take_hist(atomic_t *hist, unsigned int first)
{
	size_t len = 0;
	unsigned int i;

	strscpy(hist_text, "-", sizeof(hist_text));
	for (i = first; i < RPCRDMA_NR_BUCKETS; i++) {
		if (!atomic_read(&hist[i]))
			continue;
		if (len + RPCRDMA_BUCKET_TEXT_MAX > sizeof(hist_text))
			break;
		len += sprintf(hist_text + len, "%s%llu:%u", len ? "," : "",
			       edges[i], atomic_xchg(&hist[i], 0));
	}
	return i;
}

static void take_phase_hists(struct rpcrdma_stats_state *stats, bool traced)
{
	unsigned int base = stats->side == RPCRDMA_SIDE_CLIENT ?
				    RPCRDMA_PENDING_QUEUE :
				    RPCRDMA_PENDING_PICKUP;
	unsigned int i, next;

	for (i = 0; i < rpcrdma_phases_of(stats->side); i++) {
		for (next = 0; next < RPCRDMA_NR_BUCKETS;) {
			next = take_hist(stats->phase_hist[i], next);
			if (traced && hist_text[0] != '-')
				trace_rpcrdma_phase_stats(stats, base + i,
							  hist_text);
		}
	}
}

static void take_sums(struct rpcrdma_stats_state *stats, u64 period,
		      bool traced)
{
	struct rpcrdma_period taken = { .ns = period };
	unsigned int i, next = 0;
	u64 slowest, *spent;

	spent = stats->side == RPCRDMA_SIDE_CLIENT ? taken.client :
						     taken.server;
	for (i = 0; i < RPCRDMA_NR_SUMS; i++)
		taken.sums[i] = atomic64_xchg(&stats->sums[i], 0);
	for (i = 0; i < RPCRDMA_NR_PHASES; i++)
		spent[i] = atomic64_xchg(&stats->spent[i], 0);
	slowest = atomic64_xchg(&stats->slowest, 0);
	taken.slowest_us = upper_32_bits(slowest);
	taken.slowest_xid = lower_32_bits(slowest);

	while (next < RPCRDMA_NR_BUCKETS) {
		next = take_hist(stats->hist, next);
		if (traced)
			trace_rpcrdma_stats(stats, &taken, hist_text);
		taken = (struct rpcrdma_period){};
	}
}

static u64 end_period(struct rpcrdma_stats_state *stats)
{
	u64 since = stats->since;

	stats->since = ktime_get_ns();
	return stats->since - since;
}

static bool report(struct list_head *node, void *unused)
{
	struct rpcrdma_stats_state *stats =
		list_entry(node, struct rpcrdma_stats_state, node);
	u64 period = end_period(stats);

	if (!atomic64_read(&stats->sums[RPCRDMA_SUM_RPCS]))
		return false;
	take_sums(stats, period, true);
	if (trace_rpcrdma_phase_stats_enabled())
		take_phase_hists(stats, true);
	return true;
}

void rpcrdma_stats_report_all(void)
{
	if (rpcrdma_stats_enabled())
		rpcrdma_roster_walk(&stats_roster, report, NULL);
}

void rpcrdma_stats_report(struct rpcrdma_stats_state *stats)
{
	if (!rpcrdma_stats_enabled())
		return;
	spin_lock(&stats_roster.lock);
	if (stats->listed)
		report(&stats->node, NULL);
	spin_unlock(&stats_roster.lock);
}

/* What was summed before an event went off belongs to no period of its next use. */
static bool discard_sums(struct list_head *node, void *unused)
{
	struct rpcrdma_stats_state *stats =
		list_entry(node, struct rpcrdma_stats_state, node);

	take_sums(stats, end_period(stats), false);
	return false;
}

static bool discard_phase_hists(struct list_head *node, void *unused)
{
	take_phase_hists(list_entry(node, struct rpcrdma_stats_state, node),
			 false);
	return false;
}

int rpcrdma_stats_event_on(void)
{
	rpcrdma_roster_walk(&stats_roster, discard_sums, NULL);
	rpcrdma_schedule_stats();
	return 0;
}

int rpcrdma_phase_stats_event_on(void)
{
	rpcrdma_roster_walk(&stats_roster, discard_phase_hists, NULL);
	rpcrdma_schedule_stats();
	return 0;
}

/* @stats was zeroed, and may be listed already. */
void rpcrdma_stats_list(struct rpcrdma_stats_state *stats, u8 side,
			const struct sockaddr *peer)
{
	spin_lock(&stats_roster.lock);
	if (!stats->listed) {
		stats->listed = true;
		stats->side = side;
		snprintf(stats->addr, sizeof(stats->addr), "%pISc", peer);
		stats->port = rpc_get_port(peer);
		strscpy(stats->local_addr, "-", sizeof(stats->local_addr));
		stats->since = ktime_get_ns();
		rpcrdma_roster_add(&stats_roster, &stats->node);
	}
	spin_unlock(&stats_roster.lock);
}

/* @conn has come up, and RPCs that end from now on are counted as its own. */
void rpcrdma_stats_identify(struct rpcrdma_stats_state *stats,
			    const struct rpcrdma_conn *conn, u32 max_credits)
{
	rpcrdma_stats_report(stats);

	spin_lock(&stats_roster.lock);
	stats->id = conn->id;
	stats->max_credits = max_credits;
	stats->port = conn->port;
	stats->local_port = conn->local_port;
	memcpy(stats->addr, conn->addr, sizeof(stats->addr));
	memcpy(stats->local_addr, conn->local_addr, sizeof(stats->local_addr));
	spin_unlock(&stats_roster.lock);
}

/* The transport's last RPC has ended. */
void rpcrdma_stats_unlist(struct rpcrdma_stats_state *stats)
{
	rpcrdma_stats_report(stats);

	spin_lock(&stats_roster.lock);
	if (stats->listed)
		rpcrdma_roster_del(&stats_roster, &stats->node);
	stats->listed = false;
	spin_unlock(&stats_roster.lock);
}
