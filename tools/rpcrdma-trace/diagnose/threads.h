/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How busy each server's nfsd threads were. A long wait for a thread means too
 * few of them only if all were at work meanwhile; else they lacked a CPU.
 */
#ifndef DIAGNOSE_THREADS_H
#define DIAGNOSE_THREADS_H

#include "diagnose/load.h"
#include "model/summed.h"

#define THREADS_MAX 4096
#define RECENT_CALLS 128

/**
 * struct pool - the threads of the server in one recording
 * @waiting: the sum of the Calls' waits for a thread
 * @working: the sum of the times for which they had one
 * @busy: for how long there was a Call in either state
 * @periods: what sums have covered, which @busy cannot exceed
 * @queued: how many of the @calls waited longer than they were worked on
 * @pids: the threads that were seen
 * @peak: the most that were seen at work at once
 * @stated: how many there are, if sums have said
 * @recent: when the latest Calls were worked on
 */
struct pool {
	const struct trace *trace;
	u64 calls, queued, waiting, working;
	struct busy busy, periods;
	struct map pids;
	unsigned int peak, stated;
	struct stint {
		u64 start, end;
	} recent[RECENT_CALLS];
};

/* @pools has them by the recording's index. */
void pools_add(struct map *pools, const struct half *server);
void pools_add_summed(struct map *pools, const struct summed *server);
void pools_release(struct map *pools);

/* The one whose Calls waited longest in all, or NULL. */
const struct pool *pools_worst(const struct map *pools);

/* How many threads were at work, on average, while there was any Call. */
static inline double pool_at_work(const struct pool *pool)
{
	return pool->busy.time ? (double)pool->working / pool->busy.time : 0;
}

#endif
