// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "observe/client/tasks.h"
#include "observe/closes.h"

/* An error in a Reply is traced within this time of the Reply. */
#define REPLY_ERROR_TIME (10 * NSEC_PER_MSEC)

/* Live tracing has only the ends of tasks that fail, so most RPCs wait in vain. */
#define LIVE_EXIT_TIME (200 * NSEC_PER_MSEC)

/* How long an answered RPC waits for the module's own record of it. */
#define RECORD_PATIENCE (5 * HINDSIGHT)

/* A task starts in its caller's thread, unless the kernel works on its own account. */
static void note_caller(struct observer *o, struct task *task,
			const struct event *ev)
{
	struct client_thread *thread = client_thread(o);
	char comm[COMM_SIZE];

	if (unlikely(!thread->named)) {
		thread->named = true;
		if (strncmp(event_comm(ev, comm), "kworker/", 8) && o->pid > 0)
			thread->process =
				process_name(o->options.procedures, comm);
	}
	task->rpc.fact.process = thread->process;
	task->rpc.fact.pid = thread->process ? o->pid : 0;
}

struct task *task_start(struct observer *o, const struct event *ev,
			enum phase phase)
{
	struct client_tracker *t = o->client;
	struct task *task = rpc_start(o, &t->tasks, phase), *old;

	event_keep(&task->rpc.evidence, ev);
	if (!event_has(ev, F_TASK_ID))
		return task;
	task->key = task_key_of(ev);
	task->has_key = true;
	old = map_put(&t->by_key, task->key, task);
	if (ev->id != EV_XPRTRDMA_REPLY && ev->id != EV_XPRTRDMA_POST_SEND)
		note_caller(o, task, ev);
	/* The NFS layer has started the same task over. */
	if (old && ev->id == EV_RPC_REQUEST && !task->rpc.fact.pid) {
		task->rpc.fact.process = old->rpc.fact.process;
		task->rpc.fact.pid = old->rpc.fact.pid;
	}

	/* Task numbers wrap, and an RPC that hangs may outlast its number. */
	if (old && !(old->rpc.wanted && !task_has_ended(old) &&
		     t->tasks.silence(o, &old->rpc) != SILENCE_IS_NOTHING))
		rpc_give_up(o, &t->tasks, &old->rpc);
	return task;
}

struct task *task_find(struct observer *o, const struct event *ev)
{
	u32 xid = event_num(ev, F_XID);
	struct task *task;

	if (!event_has(ev, F_TASK_ID))
		return xid ? map_get(&o->client->by_xid, xid) : NULL;
	task = map_get(&o->client->by_key, task_key_of(ev));
	if (!xid ||
	    (task && (!task->rpc.fact.has_xid || task->rpc.fact.xid == xid)))
		return task;
	task = map_get(&o->client->by_xid, xid);
	return task && task->key == task_key_of(ev) ? task : NULL;
}

struct task *task_get(struct observer *o, const struct event *ev,
		      enum phase phase)
{
	struct task *task = task_find(o, ev);

	return task && !task_has_ended(task) ? task : task_start(o, ev, phase);
}

void task_set_xid(struct observer *o, struct task *task, u32 xid)
{
	if (task->rpc.fact.has_xid || !xid)
		return;
	task->rpc.fact.xid = xid;
	task->rpc.fact.has_xid = true;
	map_put(&o->client->by_xid, xid, task);
}

void task_set_name(struct observer *o, struct task *task,
		   const struct event *ev)
{
	const struct procedure **proc = &task->rpc.fact.proc;

	if (*proc && (*proc)->detail == PROCEDURE_NAMED)
		return;
	*proc = procedure_best(*proc,
			       procedure_by_name(o->options.procedures,
						 event_str(ev, S_PROGRAM),
						 event_num(ev, F_VERS),
						 event_str(ev, S_PROCEDURE)));
}

void task_withdraw(struct observer *o, struct task *task)
{
	struct tracked_rpc *rpc = &task->rpc;

	if (rpc->counted && rpc->conn->closed && !rpc_spans_gap(o, rpc))
		rpc->conn->cut_off++;
	rpc_uncount(o, rpc);
}

/* How long to wait for those of an RPC's last events that have not come. */
static u64 time_to_hold(struct observer *o, const struct task *task)
{
	const struct rpc_table *tasks = &o->client->tasks;

	if (!task->rpc.wanted)
		return 0;
	if (o->observed->numbered &&
	    rpcs_expect(o, tasks, EV_XPRTRDMA_RPC_DONE))
		return RECORD_PATIENCE;
	if ((!task->exited && rpcs_expect(o, tasks, EV_RPC_TASK_END)) ||
	    (!task->accounted && rpcs_expect(o, tasks, EV_RPC_STATS_LATENCY)))
		return o->options.live ? LIVE_EXIT_TIME : HINDSIGHT;
	return task->exited || task->accounted ? 0 : REPLY_ERROR_TIME;
}

void task_end(struct observer *o, struct task *task, enum outcome outcome)
{
	task_withdraw(o, task);
	rpc_stop(o, &task->rpc, outcome);
	rpc_end(o, &o->client->tasks, &task->rpc, time_to_hold(o, task));
}

void client_note_abandoned(struct client_tracker *t, u32 xid)
{
	t->abandoned[t->nr_abandoned++ % ABANDONED_SLOTS] = xid;
}

bool client_was_abandoned(const struct client_tracker *t, u32 xid)
{
	for (u32 i = 0; i < min_u64(t->nr_abandoned, ABANDONED_SLOTS); i++)
		if (t->abandoned[i] == xid)
			return true;
	return false;
}

void task_abandon(struct observer *o, struct task *task, s32 status)
{
	/* Its Reply may be among the events that were lost. */
	if (rpc_spans_gap(o, &task->rpc)) {
		rpc_give_up(o, &o->client->tasks, &task->rpc);
		return;
	}
	if (task->rpc.fact.calls)
		client_note_abandoned(o->client, task->rpc.fact.xid);
	if (!task->rpc.fact.status)
		task->rpc.fact.status = status;
	task_end(o, task, OUTCOME_FAILED);
}

void client_note_call(struct observer *o, struct tracked_conn *conn, u32 xid)
{
	if (!conn->xids.known)
		close_note_first_call(o, xid);
	coverage_note_oddity(&o->coverage,
			     xids_note_call(&conn->xids, xid, o->now));
	o->client->skipped_xids |= conn->xids.skipped_at != 0;
}
