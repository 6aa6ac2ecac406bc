/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A server's RPCs. A Call is known by its Receive context from its completion until
 * its Reply is ready, and then by its xid until the Send completes.
 */
#ifndef OBSERVE_ATTACH_PROBES_SERVER_H
#define OBSERVE_ATTACH_PROBES_SERVER_H

#include "observe/attach/probes/claims.h"
#include "observe/attach/probes/conns.h"
#include "observe/attach/probes/sums.h"

/* Ten words, and the bodies of a credential and a verifier */
#define RPC_HEADER_MAX (10 * 4 + 2 * 400)
#define SMALLEST_PAGE 4096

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

/* A client counts its xids in its own byte order, so either end of them may change. */
static __always_inline __u32 hash_of_xid(__u32 xid)
{
	return xid + __builtin_bswap32(xid);
}

static __always_inline struct reply *reply_of(__u64 transport, __u32 xid)
{
	return claimed(TABLE(replies), hash_of_xid(xid), reply_key(xid),
		       transport);
}

static __always_inline struct call *call_of(__u64 transport, const void *ctxt)
{
	return claimed(TABLE(calls), hash_of(ctxt), (__u64)ctxt, transport);
}

/*
 * Fill in @rpc, and sum it. One whose arrival was not seen has its total from when a
 * thread took it.
 */
static __always_inline void sum_call(struct ended_rpc *rpc, struct slot *slot,
				     const struct reply *reply, __s32 status,
				     __u64 posted, __u64 now)
{
	__u64 start = reply->arrived ?: reply->taken, *spent = rpc->spent;

	*rpc = (struct ended_rpc){ .xid = reply->xid,
				   .prog = reply->prog,
				   .vers = reply->vers,
				   .proc = reply->proc,
				   .call_bytes = reply->call_bytes,
				   .reply_bytes = reply->reply_bytes,
				   .status = status,
				   .partial = !reply->arrived };
	posted = sooner(later(posted, reply->ready), now);
	rpc->total = since(start, now);
	if (likely(!rpc->partial)) {
		spent[SVCRDMA_PHASE_READ] = reply->read;
		spent[SVCRDMA_PHASE_PICKUP] =
			since(start + reply->blocked + reply->read,
			      reply->taken);
		spent[SVCRDMA_PHASE_SERVICE] =
			since(reply->taken, reply->ready);
		spent[SVCRDMA_PHASE_SQ_WAIT] =
			reply->blocked + posted - reply->ready;
		spent[SVCRDMA_PHASE_SEND] = now - posted;
	}
	if (settings.sums) {
		if (spent[SVCRDMA_PHASE_PICKUP] >
		    spent[SVCRDMA_PHASE_SERVICE] + spent[SVCRDMA_PHASE_SQ_WAIT])
			add(&slot->sums[RPCRDMA_SUM_QUEUED], 1);
		sum_rpc(slot, rpc, start, posted);
	}
}

static __always_inline bool is_denial(const struct reply *reply)
{
	return reply->reply_bytes == RPCRDMA_AUTH_ERROR_BYTES;
}

static __always_inline void end_call(struct slot *slot,
				     const struct reply *reply, __s32 status,
				     __u64 posted, __u64 now)
{
	bool unusual = status || is_denial(reply);
	struct ended_rpc rpc;

	sum_call(&rpc, slot, reply, status, posted, now);
	if (wants_record(unusual))
		record_rpc(slot, &rpc, now, unusual);
}

static cold void end_call_at_once(struct slot *slot, const struct reply *reply,
				  __s32 status)
{
	end_call(slot, reply, status, reply->returned, bpf_ktime_get_ns());
}

static __always_inline void call_arrived(const struct slot *slot, __u64 cqe,
					 __u64 now)
{
	const void *ctxt = holder_of(cqe, svc_rdma_recv_ctxt, rc_cqe);
	struct call *call =
		claim(TABLE(calls), hash_of(ctxt), (__u64)ctxt, slot);

	if (!call)
		return;
	call->arrived = now;
	call->blocked = 0;
	call->read = 0;
}

/* The Call whose Reads have @cqe, or NULL if it is some other chunk's. */
static __always_inline struct call *call_of_chunk(const struct slot *slot,
						  __u64 cqe)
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
	return call_of(slot->transport, ctxt);
}

/* Until its Reads are posted, no probe sees whether a thread has the Call. */
static cold void chunk_completed(struct slot *slot, __u64 cqe, __u64 now)
{
	const struct svcxprt_rdma *rdma = (void *)slot->transport;
	const struct svc_rdma_chunk_ctxt *cc =
		holder_of(cqe, svc_rdma_chunk_ctxt, cc_cqe);
	struct call *call = call_of_chunk(slot, cqe);
	__u64 posted;

	if (!can_time_reads() || !call)
		return;
	posted = later(peek(cc, cc_posttime), call->arrived);
	call->blocked = since(call->arrived, sooner(slot->full_at, posted));
	call->read = since(posted, now);
	if (peek(rdma, sc_sq_avail.counter) <= peek(cc, cc_sqecount))
		slot->full_at = now;
}

/* A CQ's completions come one at a time, so @slot's ->sends needs no care. */
static __always_inline __u32 xid_of_send(struct slot *slot, __u64 cqe)
{
	const struct svc_rdma_send_ctxt *ctxt =
		holder_of(cqe, svc_rdma_send_ctxt, sc_cqe);
	__u64 index = hash_of(ctxt) % SENDS_KNOWN;

	if (unlikely(slot->sends[index].cqe != cqe)) {
		slot->sends[index].cqe = cqe;
		slot->sends[index].buffer = (__u64)peek(ctxt, sc_xprt_buf);
	}
	return bpf_ntohl(peek_word((void *)slot->sends[index].buffer));
}

/*
 * When the Send was posted, if it waited for room; else 0. A thread may spin for room
 * as well as sleep. One that is not back yet got it when the Send Queue last gave some.
 */
static cold __u64 end_of_wait(const struct slot *slot,
			      const struct reply *reply, __u64 cqe)
{
	const struct svc_rdma_send_ctxt *ctxt =
		holder_of(cqe, svc_rdma_send_ctxt, sc_cqe);
	const struct task_struct *thread = (void *)reply->thread;

	if (!can_time_sq_waits())
		return 0;
	if (reply->room < peek(ctxt, sc_sqecount))
		return reply->returned ?: slot->completed_at;
	if (!reply->returned && peek(thread, nvcsw) != reply->sleeps)
		return slot->completed_at;
	return 0;
}

checked_once int send_completed(__u32 index, __u64 cqe, __s32 status, __u64 now)
{
	struct slot *slot = slot_at(index);
	struct reply *reply;
	__u64 posted = 0;

	reply = slot ? reply_of(slot->transport, xid_of_send(slot, cqe)) : NULL;
	if (!reply)
		return 0;
	if (unlikely(slot->completed_at > reply->ready))
		posted = end_of_wait(slot, reply, cqe);
	end_call(slot, reply, status, posted, now);
	give_back(&reply->claim);
	return 0;
}

/*
 * The same for a Send that succeeded; see only_sums(). False if it takes more. Inlined,
 * its frame would count in the deepest chain of calls, which is near the limit.
 */
static __noinline bool sent_plainly(struct slot *slot, __u64 cqe, __u64 now)
{
	struct reply *reply = reply_of(slot->transport, xid_of_send(slot, cqe));
	struct ended_rpc rpc;

	if (unlikely(!reply || !reply->arrived || is_denial(reply) ||
		     slot->completed_at > reply->ready))
		return false;
	sum_call(&rpc, slot, reply, 0, 0, now);
	give_back(&reply->claim);
	return true;
}

static __always_inline bool came_by_rdma(const struct svc_rqst *rqstp)
{
	return rqstp && rqstp->rq_prot > IPPROTO_LAST;
}

static __always_inline struct slot *server_slot(const struct svc_rqst *rqstp)
{
	const struct svc_xprt *xprt = rqstp->rq_xprt;
	struct slot *slot = slot_hinted(xprt);

	if (unlikely(!slot))
		slot = hint_at(slot_of(xprt) ?: adopt_server(xprt));
	if (unlikely(!slot))
		__sync_fetch_and_add(&globals.untracked, 1);
	return slot;
}

/*
 * An older server has moved the head past the RPC header. That began where the transport's
 * header ended or, if it came in a Read chunk, at the start of a page.
 */
static __always_inline __u32 call_bytes_of(const struct svc_rqst *rqstp)
{
	const struct svc_rdma_recv_ctxt *ctxt = rqstp->rq_xprt_ctxt;
	const struct xdr_buf *arg = &rqstp->rq_arg;
	__u64 at, header;

	if (has_member(svc_rqst, rq_accept_statp) || rqstp->rq_deferred)
		return arg->len;
	at = (__u64)arg->head[0].iov_base;
	header = at - (__u64)peek(ctxt, rc_stream.p);
	if (header > RPC_HEADER_MAX)
		header = at % SMALLEST_PAGE;
	return header + arg->head[0].iov_len + arg->page_len +
	       arg->tail[0].iov_len;
}

/* The thread is done with its Call, which @reply takes the place of. */
static __always_inline void take_call(struct reply *reply, struct slot *slot,
				      const struct svc_rqst *rqstp)
{
	struct call *call = call_of(slot->transport, rqstp->rq_xprt_ctxt);

	reply->arrived = 0;
	if (likely(call)) {
		/* A thread has had a deferred Call before, and nobody saw when. */
		if (likely(!rqstp->rq_deferred))
			reply->arrived = call->arrived;
		reply->blocked = call->blocked;
		reply->read = call->read;
		give_back(&call->claim);
	}
	slot->limit = rqstp->rq_server->sv_nrthreads;
	reply->taken = rqstp->rq_stime;
	reply->ready = bpf_ktime_get_ns();
	reply->returned = 0;
	reply->xid = bpf_ntohl(rqstp->rq_xid);
	reply->prog = rqstp->rq_prog;
	reply->vers = rqstp->rq_vers;
	reply->proc = rqstp->rq_proc;
	reply->call_bytes = call_bytes_of(rqstp);
	reply->reply_bytes = rqstp->rq_res.len;
}

/* For a Call that gets no Reply, or whose Send cannot be awaited */
static cold void end_unsent(struct slot *slot, const struct svc_rqst *rqstp,
			    __s32 status)
{
	struct reply reply = {};

	take_call(&reply, slot, rqstp);
	if (status)
		reply.reply_bytes = 0;
	else
		reply.arrived = 0;
	end_call_at_once(slot, &reply, status);
}

/* The Reply is ready, and the Send may complete before this thread runs on. */
SEC("tp_btf/svc_stats_latency")
int on_reply(__u64 *args)
{
	const struct svc_rqst *rqstp = (void *)args[0];
	struct slot *slot = came_by_rdma(rqstp) ? server_slot(rqstp) : NULL;
	struct reply *reply;
	__u32 xid;

	if (!slot)
		return 0;
	xid = bpf_ntohl(rqstp->rq_xid);
	reply = claim(TABLE(replies), hash_of_xid(xid), reply_key(xid), slot);
	if (unlikely(!reply)) {
		end_unsent(slot, rqstp, 0);
		return 0;
	}
	take_call(reply, slot, rqstp);
	if (can_time_sq_waits()) {
		const struct svcxprt_rdma *rdma = (void *)slot->transport;
		const struct task_struct *thread = rqstp->rq_task;

		/* It takes long to read, and matters only behind another Reply. */
		reply->room = slot->readied++ == slot->replies ?
				      ROOM_ENOUGH :
				      peek(rdma, sc_sq_avail.counter);
		reply->thread = (__u64)thread;
		reply->sleeps = thread->nvcsw;
	}
	return 0;
}

/* A Send has one end: its completion, or else this failure to post it. */
SEC("tp_btf/svc_send")
int on_sent(__u64 *args)
{
	const struct svc_rqst *rqstp = (void *)args[0];
	__s32 status = args[1];
	struct reply *reply;
	struct slot *slot;

	if (!came_by_rdma(rqstp))
		return 0;
	reply = reply_of((__u64)rqstp->rq_xprt, bpf_ntohl(rqstp->rq_xid));
	if (!reply)
		return 0;
	if (can_time_sq_waits() && rqstp->rq_task->nvcsw != reply->sleeps)
		reply->room = -1;
	reply->returned = can_time_sq_waits() && reply->room != ROOM_ENOUGH ?
				  bpf_ktime_get_ns() :
				  1;
	if (likely(status >= 0))
		return 0;
	slot = slot_at(reply->claim.slot);
	if (slot)
		end_call_at_once(slot, reply, status);
	give_back(&reply->claim);
	return 0;
}

/* A Call that is only deferred has given its context away. */
SEC("tp_btf/svc_drop")
int on_drop(__u64 *args)
{
	const struct svc_rqst *rqstp = (void *)args[0];
	struct slot *slot = NULL;

	if (came_by_rdma(rqstp) && peek(rqstp, rq_xprt_ctxt))
		slot = server_slot(rqstp);
	if (slot)
		end_unsent(slot, rqstp, -ECANCELED);
	return 0;
}

#endif
