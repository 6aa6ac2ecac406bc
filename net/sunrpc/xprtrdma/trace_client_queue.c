// SPDX-License-Identifier: GPL-2.0
/*
 * What a client's RPC spent its queue phase on.
 *
 * The transport first sees a task when it has a request slot. Of the time until
 * then, the task tells only which queue it last slept on. That queue is charged
 * with all of it, less a back-off that the task was seen to begin and less the
 * time that the transport had no connection. The queue for delays tells nothing,
 * as some kernels also put a task there that has waited for a request slot.
 *
 * With a slot, only the first request in line asks for a credit. So the
 * transport times how long it is out of credits, and a request is charged with
 * what that grew by while it waited.
 */
#include <linux/hash.h>
#include <linux/uaccess.h>

#include "trace.h"

/* NFSv4.1's queue for session slots */
#define SESSION_QUEUE "ForeChannel Slot table"

/*
 * A task has no request while it backs off, and no room for state of ours. So
 * the length waits here, in one word with the task's key. Another task's can
 * take its place, and then this back-off is not known.
 */
#define BACKOFF_BITS 10
static u64 backoffs[1 << BACKOFF_BITS];

static u32 key_of(const struct rpc_task *task)
{
	return hash_ptr(task, 16) << 16 | task->tk_pid;
}

static u64 *backoff_of(const struct rpc_task *task)
{
	return &backoffs[hash_32(key_of(task), BACKOFF_BITS)];
}

/* @task is giving up its request, and has been told to sleep before its next. */
void xprtrdma_queue_backoff(const struct rpc_task *task)
{
	unsigned long until = READ_ONCE(task->tk_timeout);
	long left = until - jiffies;

	if (until && left > 0)
		WRITE_ONCE(*backoff_of(task),
			   (u64)key_of(task) << 32 | jiffies_to_msecs(left));
}

static u64 take_backoff(const struct rpc_task *task)
{
	u64 *place = backoff_of(task);
	u64 word = READ_ONCE(*place);

	if (upper_32_bits(word) != key_of(task))
		return 0;
	WRITE_ONCE(*place, 0);
	return (u64)lower_32_bits(word) * NSEC_PER_MSEC;
}

/*
 * A task does not hold the queue that it has left, and a few queues, such as a
 * GSS upcall's, are freed soon after. Hence reads that cannot fault, and no name
 * is followed unless the memory still has the timer function of every queue.
 */
static bool is_queue(const struct rpc_wait_queue *queue,
		     const struct rpc_wait_queue *known)
{
	work_func_t func;

	return !copy_from_kernel_nofault(&func,
					 &queue->timer_list.dwork.work.func,
					 sizeof(func)) &&
	       func == known->timer_list.dwork.work.func;
}

static bool is_for_sessions(const struct rpc_wait_queue *queue)
{
	char copy[sizeof(SESSION_QUEUE)];
	const char *name;

	return !copy_from_kernel_nofault(&name, &queue->name, sizeof(name)) &&
	       !copy_from_kernel_nofault(copy, name, sizeof(copy)) &&
	       !memcmp(copy, SESSION_QUEUE, sizeof(copy));
}

/* How much of the time from @from to @now fell in the latest outage */
static u64 time_down(const struct xprtrdma_xprt_trace *trace, u64 from, u64 now)
{
	u64 down = READ_ONCE(trace->down_at), up = READ_ONCE(trace->up_at);

	from = max(from, down);
	if (up > down)
		now = min(now, up);
	return now > from ? now - from : 0;
}

/*
 * ->starved is a stopwatch in one word, so that any CPU can read it. Its low bit
 * says that it runs, and the time at which it started is then subtracted from
 * it. Only the owner of the send lock starts and stops it.
 */
#define RUNNING XPRTRDMA_STARVED_NOW

static u64 time_starved(u64 starved, u64 now)
{
	return starved & RUNNING ? (starved & ~RUNNING) + (now & ~RUNNING) :
				   starved;
}

void xprtrdma_queue_starved(struct xprtrdma_xprt_trace *trace)
{
	if (!(trace->starved & RUNNING))
		WRITE_ONCE(trace->starved,
			   (trace->starved - (ktime_get_ns() & ~RUNNING)) |
				   RUNNING);
}

/* If the event has gone off meanwhile, the stopwatch starts afresh. */
void xprtrdma_queue_fed(struct xprtrdma_xprt_trace *trace)
{
	u64 total = 0;

	if (xprtrdma_timed())
		total = time_starved(trace->starved, ktime_get_ns());
	WRITE_ONCE(trace->starved, total);
}

static void charge_last_queue(const struct rpc_rqst *rqst, u64 now)
{
	const struct rpc_wait_queue *backlog = &rqst->rq_xprt->backlog;
	const struct rpc_task *task = rqst->rq_task;
	const struct rpc_wait_queue *last = task->tk_waitqueue;
	struct xprtrdma_queue *queue = &xprtrdma_rpc(rqst)->queue;
	u64 from = ktime_to_ns(task->tk_start), rest;

	queue->backoff = min(take_backoff(task), now - from);
	from += queue->backoff;
	rest = now - from - time_down(xprtrdma_xprt(rqst->rq_xprt), from, now);

	/* The slots are the most credits that the client will use. */
	if (last == backlog)
		queue->credit = rest;
	else if (is_queue(last, backlog) && is_for_sessions(last))
		queue->session = rest;
}

/* The task has just got @rqst, whose ->queue is zero. */
void xprtrdma_queue_enter(const struct rpc_rqst *rqst)
{
	struct xprtrdma_queue *queue = &xprtrdma_rpc(rqst)->queue;
	u64 starved = READ_ONCE(xprtrdma_xprt(rqst->rq_xprt)->starved);
	bool slept = rqst->rq_task->tk_waitqueue;
	u64 now = slept || starved & RUNNING ? ktime_get_ns() : 0;

	if (slept)
		charge_last_queue(rqst, now);
	queue->starved = time_starved(starved, now);
	queue->wants_credit = true;
}

/* Call this before the clock leaves the phase that it is in. */
void xprtrdma_queue_leave(const struct rpc_rqst *rqst, u64 now)
{
	const struct xprtrdma_xprt_trace *trace = xprtrdma_xprt(rqst->rq_xprt);
	struct xprtrdma_rpc *rpc = xprtrdma_rpc(rqst);
	const struct rpcrdma_clock *clock = &rpc->summary.clock;
	struct xprtrdma_queue *queue = &rpc->queue;
	u64 since = READ_ONCE(clock->since);
	bool wanted_credit = queue->wants_credit;
	u64 starved;

	queue->wants_credit = false;
	if (clock->phase != XPRTRDMA_PHASE_QUEUE || !since || now < since)
		return;
	queue->connect += time_down(trace,
				    max(since, clock->start + queue->backoff),
				    now);
	starved = time_starved(READ_ONCE(trace->starved), now) - queue->starved;
	/* It is more only if the stopwatch has started afresh. */
	if (wanted_credit && starved <= now - since)
		queue->credit += starved;
}
