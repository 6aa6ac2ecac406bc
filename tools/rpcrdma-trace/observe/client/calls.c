// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "observe/client.h"
#include "observe/client/calls.h"
#include "observe/client/tasks.h"
#include "observe/faults.h"

/* How many RPC clients' connections are remembered */
#define CLIENTS_MAX 4096

/* The task that sends the Reply to a callback has this for its client. */
#define NO_CLIENT UINT32_MAX

/* How xprtrdma_marshal says where the Call's and the Reply's data go */
enum {
	CHUNK_READ = 3,
	CHUNK_LONG_CALL,
	CHUNK_WRITE,
	CHUNK_REPLY
};

/* Clocks that disagree can put the Reply before its own Call. */
static bool reply_came_first(struct observer *o, const struct event *ev)
{
	struct task *task = task_find(o, ev);

	if (likely(!task || !task->rpc.fact.replies) ||
	    o->now > task->rpc.since + CPU_SKEW)
		return false;
	task->rpc.fact.calls = max_u64(task->rpc.fact.calls, 1);
	return true;
}

static void on_task_begin(struct observer *o, const struct event *ev)
{
	task_start(o, ev, PHASE_QUEUE);
}

static void end_sleep(struct observer *o, struct task *task)
{
	if (task->slept)
		task->rpc.fact.queued[task->sleep] +=
			sub_or_zero(o->now, task->slept);
	task->slept = 0;
}

/* Until its Call is sent, the queue that a task sleeps on says what it lacks. */
static void on_sleep(struct observer *o, const struct event *ev)
{
	static const char *const queues[QUEUED_NR] = {
		[QUEUED_CREDIT] = "xprt_backlog",
		[QUEUED_SESSION] = "ForeChannel Slot table",
		[QUEUED_CONNECT] = "xprt_pending",
		[QUEUED_BACKOFF] = "delayq",
	};
	struct task *task = task_find(o, ev);

	if (!task || task->rpc.fact.at != PHASE_QUEUE ||
	    !event_str(ev, S_QUEUE))
		return;
	end_sleep(o, task);
	for (enum queue_part part = 0; part < QUEUED_NR; part++) {
		if (strcmp(event_str(ev, S_QUEUE), queues[part]))
			continue;
		task->slept = o->now;
		task->sleep = part;
	}
}

static void on_request(struct observer *o, const struct event *ev)
{
	struct task *task = task_get(o, ev, PHASE_QUEUE);

	if (task->rpc.fact.has_xid)
		task = task_start(o, ev, PHASE_QUEUE);
	task->requested = true;
	end_sleep(o, task);
	task_set_name(o, task, ev);
	event_keep(&task->rpc.evidence, ev);
}

static void on_reserve(struct observer *o, const struct event *ev)
{
	struct task *task = task_get(o, ev, PHASE_QUEUE);

	end_sleep(o, task);
	task_set_xid(o, task, event_num(ev, F_XID));
	event_keep(&task->rpc.evidence, ev);
}

/* The transport takes a credit just before it marshals. */
static void on_get_cong(struct observer *o, const struct event *ev)
{
	struct client_thread *thread = client_thread(o);

	if (event_num(ev, F_CONG) >= event_num(ev, F_CWND))
		return;
	thread->credited = o->now;
	thread->credited_key = task_key_of(ev);
}

static enum call_shape shape_of(const struct event *ev)
{
	u32 rtype = event_num(ev, F_RTYPE), wtype = event_num(ev, F_WTYPE);

	if (!event_has(ev, F_RTYPE))
		return SHAPE_NONE;
	if (rtype == CHUNK_READ || rtype == CHUNK_LONG_CALL)
		return SHAPE_READ;
	if (wtype == CHUNK_WRITE)
		return SHAPE_WRITE;
	return wtype == CHUNK_REPLY ? SHAPE_REPLY : SHAPE_INLINE;
}

/*
 * A stock kernel has no event for a credit wait. With the task's start known,
 * a Call was held if it began before the Reply that made room for it. Without,
 * all that shows is that it took the last credit.
 */
static void infer_credit_wait(struct observer *o, const struct task *task,
			      const struct event *ev)
{
	const struct rpc_fact *fact = &task->rpc.fact;
	const struct tracked_conn *conn = task->rpc.conn;
	struct fault_fact wait;

	if (observed_ours(o->observed) || !conn->credits || fact->calls > 1)
		return;
	if (phases_have(&fact->phases, PHASE_QUEUE) ?
		    fact->start >= conn->window_opened :
		    conn->in_flight != conn->credits)
		return;
	wait = (struct fault_fact){ .kind = FAULT_CREDIT_WAIT,
				    .code = conn->credits,
				    .value = fact->phases.ns[PHASE_QUEUE],
				    .limit = conn->credits };
	fault_emit(o, conn, ev, &wait);
}

static void remember_conn_of_client(struct client_tracker *t,
				    const struct task *task)
{
	struct tracked_conn **used = map_get(&t->by_client, task->key >> 32);

	if (!used && t->by_client.count < CLIENTS_MAX) {
		used = xzalloc(sizeof(struct tracked_conn *));
		map_put(&t->by_client, task->key >> 32, used);
	}
	if (used)
		conn_hold(used, task->rpc.conn);
}

static void send_call(struct observer *o, struct task *task,
		      struct tracked_conn *conn, const struct event *ev)
{
	struct tracked_rpc *rpc = &task->rpc;

	rpc_enter(rpc, PHASE_REMOTE, o->now);
	rpc->fact.posted = rpc->since;
	rpc->fact.calls++;
	if (!conn && rpc->fact.has_xid)
		conn = conn_by_xid(o, rpc->fact.xid);
	conn_hold(&rpc->conn, conn);
	if (!conn)
		return;
	conn->active = o->now;
	if (rpc->fact.has_xid)
		client_note_call(o, conn, rpc->fact.xid);
	remember_conn_of_client(o->client, task);
	rpc->uncertain =
		!coverage_has(&o->coverage, EV_XPRTRDMA_REPLY, o->now) &&
		!exit_is_recorded(o, o->now);
	rpc_count(o, rpc);
	infer_credit_wait(o, task, ev);
}

/* This event ends marshaling, whose start is known only from an earlier one. */
static void on_marshal(struct observer *o, const struct event *ev)
{
	struct client_thread *thread = client_thread(o);
	u32 xid = event_num(ev, F_XID);
	struct tracked_conn *conn;
	struct tracked_rpc *rpc;
	struct task *task;
	u64 began = o->now;

	if (reply_came_first(o, ev))
		return;
	o->client->marshaled++;
	thread->marshaled_xid = xid;
	task = task_get(o, ev, PHASE_MARSHAL);
	rpc = &task->rpc;
	end_sleep(o, task);
	rpc->fact.sleeps_seen = coverage_saw(&o->coverage, EV_RPC_TASK_SLEEP);
	task->mrs = thread->mapped_xid == xid ? thread->mrs : 0;
	if (thread->credited && thread->credited_key == task_key_of(ev))
		began = min_u64(began, thread->credited);
	else if (task->mrs)
		began = min_u64(began, thread->mapped);
	thread->credited = 0;
	thread->mrs = 0;

	if (rpc->fact.at == PHASE_MARSHAL && !rpc->fact.has_xid) {
		rpc->fact.start = began;
		rpc->since = began;
	}
	task_withdraw(o, task);
	rpc_enter(rpc, PHASE_MARSHAL, began);
	rpc->wanted = true;
	rpc->fact.call_bytes = event_num(ev, F_HEADLEN) +
			       event_num(ev, F_PAGELEN) +
			       event_num(ev, F_TAILLEN);
	task_set_xid(o, task, xid);
	if (!rpc->fact.proc)
		rpc->fact.proc =
			procedure_by_shape(o->options.procedures, shape_of(ev));
	event_keep(&rpc->evidence, ev);
	if (coverage_saw(&o->coverage, EV_XPRTRDMA_POST_SEND))
		return;

	task->post_assumed = true;
	conn = conn_by_xid(o, xid);
	if (!conn && coverage_lacks(&o->coverage, EV_XPRTRDMA_POST_SEND))
		conn = conn_new(o, SIDE_CLIENT);
	send_call(o, task, conn, ev);
}

static void on_post_send(struct observer *o, const struct event *ev)
{
	struct tracked_conn *conn = conn_get(o, ev, QUEUE_SEND);
	struct task *task;

	if (fault_raise_post(o, conn, ev) ||
	    event_num(ev, F_CLIENT_ID) == NO_CLIENT || reply_came_first(o, ev))
		return;
	if (likely(event_has(ev, F_TASK_ID)))
		task = task_get(o, ev, PHASE_REMOTE);
	else
		task = map_get(&o->client->by_xid,
			       client_thread(o)->marshaled_xid);
	if (!task || task_has_ended(task))
		return;
	client_thread(o)->marshaled_xid = 0;
	task_set_xid(o, task, event_num(ev, F_XID));
	if (task->post_assumed) {
		task->rpc.fact.at = PHASE_MARSHAL;
		task->rpc.fact.calls--;
		task->post_assumed = false;
	}
	task->rpc.wanted = true;
	task_withdraw(o, task);
	event_keep(&task->rpc.evidence, ev);
	send_call(o, task, conn, ev);
}

static void on_marshal_failed(struct observer *o, const struct event *ev)
{
	struct client_thread *thread = client_thread(o);
	struct task *task = task_find(o, ev);
	s32 status = event_int(ev, F_STATUS);

	thread->credited = 0;
	thread->mrs = 0;
	if (status != -EAGAIN)
		fault_raise(o, client_conn(o, ev, QUEUE_SEND), ev);
	/* The RPC layer tries again after these, and fails the RPC otherwise. */
	if (task && status != -EAGAIN && status != -ENOBUFS &&
	    status != -ENOMEM && status != -ENOTCONN) {
		task->rpc.wanted = true;
		task->rpc.fact.status = status;
		event_keep(&task->rpc.evidence, ev);
		task_end(o, task, OUTCOME_FAILED);
	}
}

const struct tracker client_call_tracker = {
	.follow = {
		[EV_RPC_TASK_BEGIN] = on_task_begin,
		[EV_RPC_REQUEST] = on_request,
		[EV_RPC_TASK_SLEEP] = on_sleep,
		[EV_XPRT_RESERVE] = on_reserve,
		[EV_XPRT_GET_CONG] = on_get_cong,
		[EV_XPRTRDMA_MARSHAL] = on_marshal,
		[EV_XPRTRDMA_MARSHAL_FAILED] = on_marshal_failed,
		[EV_XPRTRDMA_POST_SEND] = on_post_send,
	},
};
