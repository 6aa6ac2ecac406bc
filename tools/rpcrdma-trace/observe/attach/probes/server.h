/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A server's RPCs. A Call is known by its Receive context from its completion until
 * its Reply is ready, and then by its xid until the Send completes.
 */
#ifndef OBSERVE_ATTACH_PROBES_SERVER_H
#define OBSERVE_ATTACH_PROBES_SERVER_H

#include "observe/attach/probes/conns.h"
#include "observe/attach/probes/sums.h"

/* By struct svc_rdma_recv_ctxt. @arrived is 0 once it has been used. */
struct call {
	__u64 arrived, read;
	__u32 slot;
};

DEFINE_CACHE(calls, struct call, 131072);

static __always_inline bool can_time_reads(void)
{
	return has_member(svc_rdma_chunk_ctxt, cc_posttime) &&
	       (has_member(svc_rdma_recv_ctxt, rc_cc) ||
		has_member(svc_rdma_read_info, ri_readctxt));
}

/* Elsewhere a thread sleeps for its Send as well, and the two look alike. */
static __always_inline bool can_time_sq_waits(void)
{
	return has_member(svc_rdma_send_ctxt, sc_sqecount);
}

static __always_inline __u64 reply_key(__u32 xid)
{
	return 1ULL << 32 | xid;
}

/* An xid has two places. Those of one connection are consecutive, and never meet. */
static __always_inline struct reply *reply_place(__u32 xid, __u32 which)
{
	__u32 index = (xid + which * (REPLIES_MAX / 2)) % REPLIES_MAX;

	return bpf_map_lookup_elem(&replies, &index);
}

static __always_inline struct reply *reply_find(const void *transport,
						__u32 xid)
{
#pragma unroll
	for (__u32 which = 0; which < 2; which++) {
		struct reply *reply = reply_place(xid, which);

		if (reply && reply->key == reply_key(xid) &&
		    reply->transport == (__u64)transport)
			return reply;
	}
	return NULL;
}

static __always_inline struct reply *reply_claim(__u32 xid)
{
#pragma unroll
	for (__u32 which = 0; which < 2; which++) {
		struct reply *reply = reply_place(xid, which);

		if (reply && !__sync_val_compare_and_swap(&reply->key, 0,
							  reply_key(xid)))
			return reply;
	}
	return NULL;
}

/* One whose arrival was not seen has its total from when a thread took it. */
static __always_inline void
end_call(struct slot *slot, const struct reply *reply, __s32 status, __u64 now)
{
	struct ended_rpc rpc = { .xid = reply->xid,
				 .prog = reply->prog,
				 .vers = reply->vers,
				 .proc = reply->proc,
				 .call_bytes = reply->call_bytes,
				 .reply_bytes = reply->reply_bytes,
				 .status = status,
				 .partial = !reply->arrived };
	__u64 start = reply->arrived ?: reply->taken, *spent = rpc.spent;
	__u64 posted = sooner(later(reply->posted, reply->ready), now);
	bool unusual = status || rpc.reply_bytes == RPCRDMA_AUTH_ERROR_BYTES;

	rpc.total = since(start, now);
	if (likely(!rpc.partial)) {
		spent[SVCRDMA_PHASE_READ] = reply->read;
		spent[SVCRDMA_PHASE_PICKUP] =
			since(start + reply->read, reply->taken);
		spent[SVCRDMA_PHASE_SERVICE] =
			since(reply->taken, reply->ready);
		spent[SVCRDMA_PHASE_SQ_WAIT] = since(reply->ready, posted);
		spent[SVCRDMA_PHASE_SEND] = now - posted;
	}
	if (settings.sums) {
		if (spent[SVCRDMA_PHASE_PICKUP] >
		    spent[SVCRDMA_PHASE_SERVICE] + spent[SVCRDMA_PHASE_SQ_WAIT])
			add(&slot->sums[RPCRDMA_SUM_QUEUED], 1);
		sum_rpc(slot, &rpc, start, posted);
	}
	if (wants_record(unusual))
		record_rpc(slot, &rpc, now, unusual);
}

static cold void end_call_at_once(struct slot *slot, const struct reply *reply,
				  __s32 status)
{
	end_call(slot, reply, status, bpf_ktime_get_ns());
}

/* A Send has one end: its completion, or else its thread's failure to post it. */
static __always_inline void reply_release(struct reply *reply)
{
	reply->transport = 0;
	__sync_lock_test_and_set(&reply->key, 0);
}

static __always_inline void call_arrived(const struct slot *slot, __u64 cqe,
					 __u64 now)
{
	struct call *call = entry_of(&calls,
				     holder_of(cqe, svc_rdma_recv_ctxt, rc_cqe),
				     struct call);

	if (call)
		*call = (struct call){ .arrived = now, .slot = slot->index };
}

/* The Call whose Reads have @cqe, or NULL if it is some other chunk's. */
static __always_inline struct call *call_of_chunk(__u64 cqe)
{
	const struct svc_rdma_chunk_ctxt *cc =
		holder_of(cqe, svc_rdma_chunk_ctxt, cc_cqe);
	const struct svc_rdma_read_info *info;
	const void *ctxt;

	if (!can_time_reads())
		return NULL;
	if (has_member(svc_rdma_recv_ctxt, rc_cc)) {
		ctxt = holder_of(cc, svc_rdma_recv_ctxt, rc_cc);
	} else {
		info = holder_of(cc, svc_rdma_read_info, ri_cc);
		ctxt = peek(info, ri_readctxt);
	}
	return find(&calls, (__u64)ctxt);
}

static cold void chunk_completed(__u64 cqe, __u64 now)
{
	const struct svc_rdma_chunk_ctxt *cc =
		holder_of(cqe, svc_rdma_chunk_ctxt, cc_cqe);
	struct call *call = call_of_chunk(cqe);

	if (can_time_reads() && call && call->arrived)
		call->read =
			since(later(peek(cc, cc_posttime), call->arrived), now);
}

static __always_inline __u32 xid_of_send(__u64 cqe)
{
	const struct svc_rdma_send_ctxt *ctxt =
		holder_of(cqe, svc_rdma_send_ctxt, sc_cqe);

	return bpf_ntohl(peek_word(peek(ctxt, sc_xprt_buf)));
}

/*
 * The thread may not be back yet to say that it slept. If it did, it was woken when
 * the Send Queue last gave back room.
 */
checked_once int send_completed(__u32 index, __u32 xid, __s32 status, __u64 now)
{
	struct slot *slot = slot_at(index);
	const struct task_struct *thread;
	struct reply *reply;

	reply = slot ? reply_find((void *)slot->transport, xid) : NULL;
	if (!reply)
		return 0;
	thread = (void *)reply->thread;
	if (can_time_sq_waits() && !reply->returned &&
	    slot->completed_at > reply->ready &&
	    peek(thread, nvcsw) != reply->sleeps)
		reply->posted = slot->completed_at;
	end_call(slot, reply, status, now);
	reply_release(reply);
	return 0;
}

static __always_inline bool came_by_rdma(const struct svc_rqst *rqstp)
{
	return rqstp && rqstp->rq_prot > IPPROTO_LAST;
}

/* Fill in @reply from @rqstp, and return its transport's slot; or NULL. */
static __always_inline struct slot *take_call(struct reply *reply,
					      const struct svc_rqst *rqstp)
{
	const struct svc_xprt *xprt = rqstp->rq_xprt;
	const void *ctxt = rqstp->rq_xprt_ctxt;
	struct call *call = find(&calls, (__u64)ctxt);
	struct slot *slot = call ? slot_at(call->slot) : NULL;

	reply->arrived = 0;
	if (unlikely(!call || !slot || slot->transport != (__u64)xprt)) {
		slot = slot_of(xprt) ?: adopt_server(xprt);
	} else {
		/* A thread has had a deferred Call before, and nobody saw when. */
		reply->arrived = unlikely(rqstp->rq_deferred) ? 0 :
								call->arrived;
		reply->read = call->read;
		call->arrived = 0;
	}
	if (unlikely(!slot)) {
		__sync_fetch_and_add(&globals.untracked, 1);
		return NULL;
	}
	slot->limit = rqstp->rq_server->sv_nrthreads;
	reply->slot = slot->index;
	reply->taken = rqstp->rq_stime;
	reply->ready = bpf_ktime_get_ns();
	reply->posted = 0;
	reply->call_bytes = rqstp->rq_arg.len;
	if (settings.each != RING_NONE ||
	    reply->reply_bytes <= RPCRDMA_AUTH_ERROR_BYTES) {
		reply->prog = rqstp->rq_prog;
		reply->vers = rqstp->rq_vers;
		reply->proc = rqstp->rq_proc;
	} else {
		reply->prog = 0;
		reply->vers = 0;
		reply->proc = 0;
	}
	return slot;
}

/* For a Call that gets no Reply, or whose Send cannot be awaited */
static cold void end_unsent(const struct svc_rqst *rqstp, __s32 status)
{
	struct reply reply = { .xid = bpf_ntohl(rqstp->rq_xid),
			       .reply_bytes = status ? 0 : rqstp->rq_res.len };
	struct slot *slot = take_call(&reply, rqstp);

	if (!slot)
		return;
	if (!status)
		reply.arrived = 0;
	end_call_at_once(slot, &reply, status);
}

/* The Reply is ready, and the Send may complete before this thread runs on. */
SEC("tp_btf/svc_stats_latency")
int on_reply(__u64 *args)
{
	const struct svc_rqst *rqstp = (void *)args[0];
	struct reply *reply;
	struct slot *slot;
	__u32 xid;

	if (!came_by_rdma(rqstp))
		return 0;
	xid = bpf_ntohl(rqstp->rq_xid);
	reply = reply_claim(xid);
	if (unlikely(!reply)) {
		end_unsent(rqstp, 0);
		return 0;
	}
	reply->xid = xid;
	reply->reply_bytes = rqstp->rq_res.len;
	slot = take_call(reply, rqstp);
	if (unlikely(!slot)) {
		reply_release(reply);
		return 0;
	}
	if (can_time_sq_waits()) {
		const struct task_struct *thread = rqstp->rq_task;

		reply->thread = (__u64)thread;
		reply->sleeps = thread->nvcsw;
	}
	reply->returned = false;
	reply->transport = slot->transport;
	return 0;
}

SEC("tp_btf/svc_send")
int on_sent(__u64 *args)
{
	const struct svc_rqst *rqstp = (void *)args[0];
	__s32 status = args[1];
	struct reply *reply;
	struct slot *slot;

	if (!came_by_rdma(rqstp))
		return 0;
	reply = reply_find(rqstp->rq_xprt, bpf_ntohl(rqstp->rq_xid));
	if (!reply)
		return 0;
	if (can_time_sq_waits() && rqstp->rq_task->nvcsw != reply->sleeps)
		reply->posted = bpf_ktime_get_ns();
	reply->returned = true;
	if (likely(status >= 0))
		return 0;
	slot = slot_at(reply->slot);
	if (slot)
		end_call_at_once(slot, reply, status);
	reply_release(reply);
	return 0;
}

/* A Call that is only deferred has given its context away. */
SEC("tp_btf/svc_drop")
int on_drop(__u64 *args)
{
	const struct svc_rqst *rqstp = (void *)args[0];

	if (came_by_rdma(rqstp) && peek(rqstp, rq_xprt_ctxt))
		end_unsent(rqstp, -ECANCELED);
	return 0;
}

#endif
