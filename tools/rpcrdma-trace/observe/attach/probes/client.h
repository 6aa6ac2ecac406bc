/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A client's RPCs. The RPC layer notes when one starts, when it is posted and when
 * its Reply comes. The probes add when it gets its credit, which begins its
 * marshaling, when it is complete, and what it slept on before it had a request.
 */
#ifndef OBSERVE_ATTACH_PROBES_CLIENT_H
#define OBSERVE_ATTACH_PROBES_CLIENT_H

#include "observe/attach/probes/claims.h"
#include "observe/attach/probes/conns.h"
#include "observe/attach/probes/sums.h"

/* By struct rpc_task, if that began at @start. It last stopped sleeping at @woken. */
struct sleeps {
	__u64 start, woken, queued[QUEUE_PARTS];
};

struct name {
	char comm[RPCRDMA_COMM_LEN];
};

DEFINE_CACHE(sleepers, struct sleeps, 32768);
DEFINE_CACHE(owners, struct name, 4096);

static __always_inline bool is_rdma(const struct rpc_xprt *xprt)
{
	return xprt->xprt_class->ident == XPRT_TRANSPORT_RDMA;
}

/* NULL for a transport of another kind, and if there are no more slots. */
static __always_inline struct slot *client_slot(const struct rpc_xprt *xprt)
{
	struct slot *slot = slot_hinted(xprt);

	if (unlikely(!slot) && is_rdma(xprt))
		slot = hint_at(adopt_client(xprt));
	return slot;
}

static __always_inline struct request *request_of(const struct rpc_rqst *rqst,
						  const struct rpc_xprt *xprt)
{
	return claimed(TABLE(requests), hash_of(rqst), (__u64)rqst,
		       (__u64)xprt);
}

/* How much of the time from @from to @to fell in the latest outage */
static __always_inline __u64 time_down(const struct slot *slot, __u64 from,
				       __u64 to)
{
	if (slot->up_at > slot->down_at)
		to = sooner(to, slot->up_at);
	return since(later(from, slot->down_at), to);
}

/*
 * Only the first Call in line asks for a credit. So one that was in line while any
 * was refused has waited for credits, since the refusals began.
 */
static __always_inline void leave_queue(struct request *request,
					const struct slot *slot,
					const struct rpc_task *task,
					__u64 start, __u64 now)
{
	const struct sleeps *sleeps = NULL;
	__u64 *queued = request->queued, from = start;

	__builtin_memset(queued, 0, sizeof(request->queued));
	request->start = start;
	request->marshaled = now;
	request->completed = 0;
	if (task->tk_waitqueue)
		sleeps = find(&sleepers, (__u64)task);
	if (sleeps && sleeps->start == start) {
		__builtin_memcpy(queued, sleeps->queued,
				 sizeof(sleeps->queued));
		from = sleeps->woken;
	}
	if (unlikely(slot->up_at > start || slot->up_at <= slot->down_at))
		queued[QUEUE_PART(CONNECT)] =
			time_down(slot, start + queued[QUEUE_PART(BACKOFF)],
				  now);
	if (unlikely(slot->refused_at >= from))
		queued[QUEUE_PART(CREDIT)] +=
			since(later(later(from, slot->starved_at), slot->up_at),
			      now);
}

/* The transport's lock is held. A callback's Reply asks too, and has no client. */
SEC("tp_btf/xprt_get_cong")
int on_credit(__u64 *args)
{
	const struct rpc_xprt *xprt = (void *)args[0];
	const struct rpc_task *task = (void *)args[1];
	const struct rpc_rqst *rqst;
	struct request *request;
	struct slot *slot;
	__u64 now;

	if (!xprt || !task)
		return 0;
	slot = client_slot(xprt);
	if (!slot || !task->tk_client)
		return 0;
	now = bpf_ktime_get_ns();
	slot->limit = xprt->cwnd >> RPC_CWNDSHIFT;
	if (unlikely(xprt->cong >= xprt->cwnd)) {
		/* A Call that began after the last refusal has found the line empty. */
		if ((__u64)task->tk_start > slot->refused_at)
			slot->starved_at = now;
		slot->refused_at = now;
		return 0;
	}
	rqst = task->tk_rqstp;
	if (unlikely(task->tk_flags & RPC_TASK_SENT) && rqst->rq_ntrans > 1)
		return 0;
	request = claim(TABLE(requests), hash_of(rqst), (__u64)rqst, slot);
	if (request)
		leave_queue(request, slot, task, task->tk_start, now);
	return 0;
}

/* Some kernels also delay a task that has waited for a request slot. */
static cold void note_sleep(const struct rpc_task *task,
			    const struct rpc_wait_queue *queue)
{
	__u64 name = peek_long(queue->name), start = task->tk_start;
	__u64 now = bpf_ktime_get_ns(), slept;
	const struct slot *slot = slot_of(task->tk_xprt);
	bool session =
		begins_with(name, 'F', 'o', 'r', 'e', 'C', 'h', 'a', 'n');
	bool backlog =
		begins_with(name, 'x', 'p', 'r', 't', '_', 'b', 'a', 'c');
	bool delay = begins_with(name & bpf_cpu_to_be64(~0xffULL), 'd', 'e',
				 'l', 'a', 'y', 'q', 0, 0) &&
		     !task->tk_rqstp;
	struct sleeps *sleeps;

	if (!slot || !(session || backlog || delay))
		return;
	sleeps = entry_of(&sleepers, task, struct sleeps);
	if (!sleeps)
		return;
	if (sleeps->start != start)
		*sleeps = (struct sleeps){ .start = start, .woken = start };
	slept = since(sleeps->woken, now);
	if (delay && sleeps->woken == start)
		sleeps->queued[QUEUE_PART(BACKOFF)] = slept;
	slept = since(time_down(slot, sleeps->woken, now), slept);
	if (session)
		sleeps->queued[QUEUE_PART(SESSION)] += slept;
	else if (backlog)
		sleeps->queued[QUEUE_PART(CREDIT)] += slept;
	sleeps->woken = now;
}

SEC("tp_btf/rpc_task_wakeup")
int on_wakeup(__u64 *args)
{
	const struct rpc_wait_queue *queue = (void *)args[1];
	const struct rpc_task *task = (void *)args[0];
	const struct rpc_xprt *xprt;
	struct request *request;

	if (!task || !queue)
		return 0;
	xprt = task->tk_xprt;
	if (queue == &xprt->pending) {
		request = request_of(task->tk_rqstp, xprt);
		if (request)
			request->completed = bpf_ktime_get_ns();
	} else if (queue != &xprt->sending && is_rdma(xprt)) {
		note_sleep(task, queue);
	}
	return 0;
}

/* A task is begun by its owner, which may have gone by the time that it ends. */
SEC("tp_btf/rpc_task_begin")
int on_task(__u64 *args)
{
	const struct task_struct *current = (void *)bpf_get_current_task();
	const struct rpc_task *task = (void *)args[0];
	__u64 owner = bpf_get_current_pid_tgid();
	const struct task_struct *leader;
	struct name *name;

	if (!task || !is_rdma(task->tk_xprt) ||
	    (__u32)task->tk_owner != owner >> 32)
		return 0;
	name = entry_of(&owners, owner >> 32, struct name);
	if (!name)
		return 0;
	if (owner >> 32 == (__u32)owner) {
		bpf_get_current_comm(name->comm, sizeof(name->comm));
	} else {
		leader = peek(current, group_leader);
		bpf_probe_read_kernel(name->comm, sizeof(name->comm),
				      &leader->comm);
	}
	return 0;
}

static __always_inline void name_owner(char *comm, __u64 owner)
{
	const struct name *name = settings.names ? find(&owners, (__u64)owner) :
						   NULL;

	if (name)
		__builtin_memcpy(comm, name->comm, sizeof(name->comm));
}

/*
 * Returns when the RPC ended. As in the module, the time from its first Send to its
 * Reply is remote, however often it was sent.
 */
static __always_inline __u64 divide(struct ended_rpc *rpc,
				    const struct request *request, __u64 posted,
				    __u64 rtt, __u64 end)
{
	__u64 sent = posted && !rpc->retrans ? posted : request->marshaled;
	__u64 replied = posted + rtt;

	if (unlikely(!rpc->reply_bytes))
		replied = end;
	else if (request->completed >= replied)
		end = request->completed;
	rpc->spent[XPRTRDMA_PHASE_QUEUE] =
		since(request->start, request->marshaled);
	rpc->spent[XPRTRDMA_PHASE_MARSHAL] = since(request->marshaled, sent);
	rpc->spent[XPRTRDMA_PHASE_REMOTE] = since(sent, replied);
	rpc->spent[XPRTRDMA_PHASE_INVALIDATE] = since(replied, end);
#pragma unroll
	for (int i = 0; i < QUEUE_PARTS; i++)
		rpc->queued[i] = request->queued[i];
	return end;
}

static __always_inline void describe(struct ended_rpc *rpc,
				     const struct rpc_task *task,
				     const struct rpc_rqst *rqst)
{
	const struct rpc_clnt *clnt = task->tk_client;
	const struct cred *cred = rqst->rq_cred->cr_cred;

	rpc->prog = clnt->cl_prog;
	rpc->vers = clnt->cl_vers;
	rpc->proc = task->tk_msg.rpc_proc->p_proc;
	rpc->op = task->tk_msg.rpc_proc->p_statidx;
	rpc->owner = task->tk_owner;
	rpc->uid = cred ? cred->fsuid.val : ~0U;
	name_owner(rpc->comm, rpc->owner);
}

static __always_inline void sum_client(struct slot *slot,
				       const struct ended_rpc *rpc, __u64 start)
{
	if (unlikely(rpc->result < 0))
		add(&slot->sums[RPCRDMA_SUM_ERRORS], 1);
	add(&slot->sums[RPCRDMA_SUM_RETRANS], rpc->retrans);
#pragma unroll
	for (int i = 0; i < QUEUE_PARTS; i++)
		add(&slot->sums[RPCRDMA_SUM_CREDIT + i], rpc->queued[i]);
	sum_rpc(slot, rpc, start, start + rpc->total);
}

static __always_inline bool is_unusual(const struct ended_rpc *rpc,
				       const struct rpc_task *task)
{
	return rpc->status || rpc->result < 0 || rpc->retrans ||
	       rpc->reply_bytes == RPCRDMA_AUTH_ERROR_BYTES ||
	       task->tk_msg.rpc_proc->p_statidx == NFS4_OP_BIND_CONN_TO_SESSION;
}

/*
 * @args are the tracepoint's. With @plainly, for which see only_sums(), it does nothing
 * and returns false unless the RPC is usual and was seen whole.
 */
static __always_inline bool end_rpc(struct slot *slot,
				    const struct rpc_task *task,
				    const __u64 *args, bool plainly)
{
	const struct rpc_rqst *rqst = task->tk_rqstp;
	struct request *request = request_of(rqst, (void *)slot->transport);
	__u64 start = task->tk_start, now = start + args[3], end = now;
	__u64 posted = args[1] ? start + args[1] : 0;
	struct ended_rpc rpc = {};
	bool unusual;

	rpc.reply_bytes = rqst->rq_reply_bytes_recvd;
	rpc.retrans = since(1, rqst->rq_ntrans);
	rpc.result = task->tk_status;
	if (unlikely(!rpc.reply_bytes))
		rpc.status = task->tk_rpc_status ?: rpc.result;
	unusual = is_unusual(&rpc, task);
	if (plainly && unlikely(unusual || !rpc.reply_bytes || !posted ||
				!request || request->start != start ||
				request->queued[QUEUE_PART(BACKOFF)]))
		return false;
	rpc.xid = bpf_ntohl(rqst->rq_xid);
	rpc.call_bytes = rqst->rq_snd_buf.len;
	if (unlikely(!posted)) {
		request = request ?:
				    claim(TABLE(requests), hash_of(rqst),
					  (__u64)rqst, slot);
		if (request)
			leave_queue(request, slot, task, start, now);
	}
	rpc.partial = !request || request->start != start;
	if (likely(request)) {
		if (likely(!rpc.partial))
			end = divide(&rpc, request, posted, args[2], now);
		give_back(&request->claim);
	}
	rpc.total = since(start, end);
	if (settings.sums)
		sum_client(slot, &rpc, start);
	unusual |= !!rpc.queued[QUEUE_PART(BACKOFF)];
	if (!plainly && wants_record(unusual)) {
		describe(&rpc, task, rqst);
		record_rpc(slot, &rpc, now, unusual);
	}
	return true;
}

/*
 * This is where mountstats counts an RPC. The task is NULL if it was given a
 * request and never used it, and some verifiers take it that it cannot be.
 */
SEC("tp_btf/rpc_stats_latency")
int on_rpc_end(__u64 *args)
{
	const struct rpc_task *task = (void *)args[0];
	const struct rpc_xprt *xprt;
	struct slot *slot;

	if (!task || (unlikely(!args[2]) && !peek_long(args)))
		return 0;
	xprt = task->tk_xprt;
	slot = client_slot(xprt);
	if (unlikely(!slot)) {
		if (is_rdma(xprt))
			__sync_fetch_and_add(&globals.untracked, 1);
	} else if (!only_sums() || !end_rpc(slot, task, args, true)) {
		end_rpc(slot, task, args, false);
	}
	return 0;
}

#endif
