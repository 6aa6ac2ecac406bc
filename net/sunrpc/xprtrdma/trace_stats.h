/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sums of each connection's RPCs.
 *
 * An RPC that ends adds to its own connection's counters, with no lock. A report
 * takes each counter and leaves zero, so nothing is lost or counted twice, and
 * every reader of the event sees the same records. An RPC that ends during a
 * report can have some of its figures in that record and the rest in the next.
 */
#ifndef _RPCRDMA_TRACE_STATS_H
#define _RPCRDMA_TRACE_STATS_H

#include <trace/events/rpcrdma.h>

void rpcrdma_stats_list(struct rpcrdma_stats_state *stats, u8 side,
			const struct sockaddr *peer);
void rpcrdma_stats_identify(struct rpcrdma_stats_state *stats,
			    const struct rpcrdma_conn *conn, u32 max_credits);
void rpcrdma_stats_report(struct rpcrdma_stats_state *stats);
void rpcrdma_stats_unlist(struct rpcrdma_stats_state *stats);
void rpcrdma_stats_report_all(void);

static __always_inline bool rpcrdma_stats_enabled(void)
{
	return trace_rpcrdma_stats_enabled() ||
	       trace_rpcrdma_phase_stats_enabled();
}

static __always_inline void rpcrdma_stats_add(struct rpcrdma_stats_state *stats,
					      enum rpcrdma_sum sum, u64 amount)
{
	if (amount)
		atomic64_add(amount, &stats->sums[sum]);
}

/* See ->limit. */
static inline void rpcrdma_stats_limit(struct rpcrdma_stats_state *stats,
				       u32 limit)
{
	if (unlikely(READ_ONCE(stats->limit) != limit))
		WRITE_ONCE(stats->limit, limit);
}

/*
 * Count an RPC that has ended, after rpcrdma_stats_add() of what only its side
 * knows. Its side was busy with it until @busy_until.
 */
void rpcrdma_stats_count(struct rpcrdma_stats_state *stats,
			 const struct rpcrdma_summary *rpc, u32 xid,
			 u64 busy_until);

#endif /* _RPCRDMA_TRACE_STATS_H */
