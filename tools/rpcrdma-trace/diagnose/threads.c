// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "diagnose/threads.h"

/* After this many Calls, the threads at work are counted for one in so many. */
#define COUNT_ALL 4096
#define COUNT_EVERY 64

/* A thread's next Call can seem to begin just before its last one has ended. */
static unsigned int at_work_beside(const struct pool *pool,
				   const struct stint *stint)
{
	u64 middle = stint->start + (stint->end - stint->start) / 2;
	unsigned int count = 0;

	for (unsigned int i = 0; i < RECENT_CALLS; i++)
		count += pool->recent[i].start <= middle &&
			 middle < pool->recent[i].end;
	return count;
}

static struct pool *pool_of(struct map *pools, const struct trace *trace)
{
	struct pool *pool = map_get(pools, trace->index);

	if (unlikely(!pool)) {
		pool = xzalloc(sizeof(*pool));
		pool->trace = trace;
		map_put(pools, trace->index, pool);
	}
	return pool;
}

void pools_add(struct map *pools, const struct half *server)
{
	const struct rpc_fact *fact = &server->fact;
	const u64 *ns = fact->phases.ns;
	u64 working = ns[PHASE_SERVICE] + ns[PHASE_SQ_WAIT];
	struct stint *stint;
	struct pool *pool;

	if (!fact->timed || fact->partial || fact->outcome != OUTCOME_DONE ||
	    !phases_have(&fact->phases, PHASE_PICKUP))
		return;
	pool = pool_of(pools, server->place.trace);
	stint = &pool->recent[pool->calls++ % RECENT_CALLS];
	stint->start = fact->start + ns[PHASE_PICKUP] + ns[PHASE_READ];
	stint->end = stint->start + working;
	pool->waiting += ns[PHASE_PICKUP];
	pool->working += working;
	pool->queued += ns[PHASE_PICKUP] > working;
	busy_add(&pool->busy, fact->start, stint->end);
	if (fact->pid && pool->pids.count < THREADS_MAX)
		map_put(&pool->pids, fact->pid, pool);
	if (pool->calls <= COUNT_ALL || !(pool->calls % COUNT_EVERY))
		pool->peak = max_u64(pool->peak, at_work_beside(pool, stint));
}

/* Where in its period a connection was busy is not known, so assume no overlap. */
void pools_add_summed(struct map *pools, const struct summed *server)
{
	const struct sums *sums = &server->fact->sums;
	const u64 *ns = sums->phases.ns;
	struct pool *pool;

	if (!sums_timed(sums) || !sums_are_steady(sums))
		return;
	pool = pool_of(pools, server->place.trace);
	pool->calls += sums_timed(sums);
	pool->queued += sums->of[RPCRDMA_SUM_QUEUED];
	pool->waiting += ns[PHASE_PICKUP];
	pool->working += ns[PHASE_SERVICE] + ns[PHASE_SQ_WAIT];
	pool->stated = server->fact->threads ?: pool->stated;
	busy_add(&pool->periods, server->time - server->fact->period,
		 server->time);
	pool->busy.time = min_u64(pool->busy.time + sums->of[RPCRDMA_SUM_BUSY],
				  pool->periods.time);
}

const struct pool *pools_worst(const struct map *pools)
{
	const struct pool *pool, *worst = NULL;
	size_t cursor = 0;

	while ((pool = map_next(pools, &cursor)))
		if (!worst || pool->waiting > worst->waiting)
			worst = pool;
	return worst;
}

static void free_pool(void *pool)
{
	map_clear(&((struct pool *)pool)->pids, NULL);
	free(pool);
}

void pools_release(struct map *pools)
{
	map_clear(pools, free_pool);
}
