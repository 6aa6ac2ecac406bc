/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probes that are attached to nothing. The program runs them to ask what is there
 * now, with its question in globals.inquiry.
 *
 * They take none of the kernel's locks, so a list can change under a walk. The
 * walk may then miss a node or stray, and the program bounds its steps. What it
 * finds is checked against the transport that it is supposed to belong to.
 */
#ifndef OBSERVE_ATTACH_PROBES_INQUIRIES_H
#define OBSERVE_ATTACH_PROBES_INQUIRIES_H

#include "observe/attach/probes/client.h"
#include "observe/attach/probes/server.h"

/* How many nodes of no interest one run passes over */
#define STRIDE 32

static __always_inline bool can_see_queues(void)
{
	return has_member(rpcrdma_xprt, rx_buf.rb_sc_head) &&
	       has_member(rpcrdma_xprt, rx_buf.rb_sc_tail) &&
	       has_member(rpcrdma_xprt, rx_buf.rb_sc_last) &&
	       has_member(rpcrdma_ep, re_receive_count) &&
	       has_member(svcxprt_rdma, sc_pending_recvs);
}

/* Returns the parts for which members are missing. */
SEC("raw_tp/inquiry")
int ask_lacks(void *unused)
{
	return (can_time_reads() ? 0 : PART_READS) |
	       (can_time_sq_waits() ? 0 : PART_SQ_WAIT) |
	       (can_see_queues() ? 0 : PART_QUEUES) |
	       (has_member(rdma_id_private, device_item) ? 0 : PART_DISCOVERY);
}

static __always_inline void begin_list(struct inquiry *q, const void *head)
{
	q->head = (__u64)head;
	q->at = peek_long(head);
}

/* The next node, or 0 at the end. */
static __always_inline __u64 next_node(struct inquiry *q)
{
	__u64 node = q->at;

	if (node == q->head)
		return 0;
	q->at = peek_long((void *)node);
	return node;
}

/* The connection manager's list of devices, each of which lists its ids */
SEC("syscall")
int ask_devices(void *unused)
{
	/* Some verifiers want it writable. */
	static __u8 name[] = "rdma_cm:dev_list";
	static long (*const lookup)(__u8 *, int, int, __u64 *) =
		(void *)179; /* bpf_kallsyms_lookup_name(), from Linux 5.16 */
	struct inquiry *q = &globals.inquiry;
	__u64 address = 0;

	if (lookup(name, sizeof(name), 0, &address))
		return STEP_END;
	q->outer_head = address;
	q->outer = peek_long((void *)address);
	return STEP_FOUND;
}

SEC("raw_tp/inquiry")
int ask_next_id(void *unused)
{
	struct inquiry *q = &globals.inquiry;
	const struct cma_device *device = (void *)q->outer;
	const struct rdma_cm_id *id;
	const void *transport;
	__u64 node = next_node(q);

	if (!has_member(rdma_id_private, device_item))
		return STEP_END;
	if (!node) {
		if (!device || q->outer == q->outer_head)
			return STEP_END;
		begin_list(q, &device->id_list);
		q->outer = peek_long(device);
		return STEP_AGAIN;
	}
	id = (void *)holder_of(node, rdma_id_private, device_item);
	transport = peek(id, qp, recv_cq, cq_context);
	if (!is_ours(id) || !transport || transport != transport_of(id))
		return STEP_AGAIN;
	if (is_servers(id))
		adopt_server(transport);
	else if (peek((struct rpcrdma_xprt *)transport, rx_ep, re_id) == id)
		adopt_client(transport);
	return STEP_AGAIN;
}

static __always_inline bool client_levels(struct levels *levels,
					  const struct slot *slot)
{
	const struct rpcrdma_xprt *r_xprt = (void *)slot->transport;
	const struct rpc_xprt *xprt = (void *)slot->transport;
	const struct rpcrdma_ep *ep = peek(r_xprt, rx_ep);
	__u64 ring;

	levels->connecting = peek(xprt, state) >> XPRT_CONNECTING & 1;
	levels->closing = ep && !levels->connecting;
	levels->credits = peek(r_xprt, rx_buf.rb_credits);
	levels->waiting = peek(xprt, sending.qlen) + peek(xprt, backlog.qlen);
	levels->inline_send = peek(ep, re_inline_send);
	levels->inline_recv = peek(ep, re_inline_recv);
	levels->calls = peek(xprt, stat.sends);
	levels->replies = peek(xprt, stat.recvs);
	if (can_see_queues()) {
		ring = peek(r_xprt, rx_buf.rb_sc_last) + 1;
		levels->sq_depth = ring - 1;
		levels->sq_used = (peek(r_xprt, rx_buf.rb_sc_head) + ring -
				   peek(r_xprt, rx_buf.rb_sc_tail)) %
				  ring;
		levels->rq_posted = peek(ep, re_receive_count);
		levels->rq_depth = peek(ep, re_attr.cap.max_recv_wr);
	}
	return (__u64)peek(ep, re_id) == slot->id;
}

static __always_inline bool server_levels(struct levels *levels,
					  const struct slot *slot)
{
	const struct svcxprt_rdma *rdma = (void *)slot->transport;
	const struct ib_cq *recv_cq = (void *)slot->recv_cq;

	levels->sq_used = sq_used(rdma);
	levels->sq_depth = peek(rdma, sc_sq_depth);
	levels->credits = bpf_ntohl(peek(rdma, sc_fc_credits));
	levels->waiting = peek(rdma, sc_send_wait.head.next) !=
			  &rdma->sc_send_wait.head;
	levels->inline_send = peek(rdma, sc_max_req_size);
	levels->inline_recv = levels->inline_send;
	levels->replies = slot->replies;
	levels->calls = slot->replies + levels->in_flight;
	if (can_see_queues()) {
		levels->rq_posted = peek(rdma, sc_pending_recvs);
		levels->rq_depth = peek(recv_cq, cqe);
	}
	if (peek(rdma, sc_xprt.xpt_nr_rqsts.counter))
		levels->server = (__u64)peek(rdma, sc_xprt.xpt_server);
	return (__u64)peek(rdma, sc_cm_id) == slot->id;
}

/* STEP_FOUND if its connection was up throughout, and else STEP_AGAIN or STEP_END. */
SEC("raw_tp/inquiry")
int ask_levels(void *unused)
{
	struct levels *levels = &globals.inquiry.levels;
	const struct slot *slot = slot_at(globals.inquiry.slot);
	bool same;

	if (!slot)
		return STEP_END;
	*levels = (struct levels){ .in_flight = calls_in_flight(slot) };
	same = slot->side == RPCRDMA_SIDE_CLIENT ? client_levels(levels, slot) :
						   server_levels(levels, slot);
	if (!slot->transport)
		return STEP_END;
	return same && slot->state == SLOT_UP ? STEP_FOUND : STEP_AGAIN;
}

/* Once a Call's connection has gone, or it has timed out, it is sent again. */
static __always_inline __u32 phase_of(const struct rpc_rqst *rqst,
				      const struct slot *slot)
{
	const struct rpc_xprt *xprt = (void *)slot->transport;

	if (peek(rqst, rq_rtt))
		return RPCRDMA_PENDING_INVALIDATE;
	if (slot->state != SLOT_UP || !peek(rqst, rq_xtime) ||
	    peek(rqst, rq_connect_cookie) != peek(xprt, connect_cookie) ||
	    peek(rqst, rq_task, tk_runstate) >> RPC_TASK_NEED_XMIT & 1)
		return RPCRDMA_PENDING_QUEUE;
	return RPCRDMA_PENDING_REMOTE;
}

/* A client's requests. One that is free has no task. */
SEC("raw_tp/inquiry")
int ask_request(void *unused)
{
	struct inquiry *q = &globals.inquiry;
	const struct slot *slot = slot_at(q->slot);
	const struct rpcrdma_xprt *r_xprt;
	const struct rpc_task *task = NULL;
	const struct rpc_rqst *rqst = NULL;

	if (!slot)
		return STEP_END;
	r_xprt = (void *)slot->transport;
	if (!q->head)
		begin_list(q, &r_xprt->rx_buf.rb_allreqs);
	for (int i = 0; !task && i < STRIDE; i++) {
		__u64 node = next_node(q);

		if (!node)
			return STEP_END;
		rqst = &holder_of(node, rpcrdma_req, rl_all)->rl_slot;
		task = peek(rqst, rq_task);
	}
	if (!task || !peek(task, tk_client) || peek(rqst, rq_reply_bytes_recvd))
		return STEP_AGAIN;
	q->rpc = (struct unfinished){
		.since = peek(task, tk_start),
		.slot = q->slot,
		.phase = phase_of(rqst, slot),
		.xid = bpf_ntohl(peek(rqst, rq_xid)),
		.prog = peek(task, tk_client, cl_prog),
		.vers = peek(task, tk_client, cl_vers),
		.proc = peek(task, tk_msg.rpc_proc, p_proc),
		.op = peek(task, tk_msg.rpc_proc, p_statidx),
		.owner = peek(task, tk_owner),
	};
	name_owner(q->rpc.comm, q->rpc.owner);
	return peek(task, tk_rqstp) == rqst && peek(rqst, rq_task) == task &&
			       (__u64)peek(rqst, rq_xprt) == slot->transport ?
		       STEP_FOUND :
		       STEP_AGAIN;
}

static __always_inline __u64 arrival_of(const void *ctxt,
					const struct slot *slot)
{
	const struct call *call = call_of(slot->transport, ctxt);

	return call ? call->arrived : 0;
}

/* The Calls that wait for a server's thread. One that has left its list is the end. */
SEC("raw_tp/inquiry")
int ask_queued_call(void *unused)
{
	struct inquiry *q = &globals.inquiry;
	const struct slot *slot = slot_at(q->slot);
	const struct svc_rdma_recv_ctxt *ctxt;
	const struct svcxprt_rdma *rdma;
	__u64 node;

	if (!slot)
		return STEP_END;
	rdma = (void *)slot->transport;
	if (!q->head)
		begin_list(q, &rdma->sc_rq_dto_q);
	node = next_node(q);
	ctxt = holder_of(node, svc_rdma_recv_ctxt, rc_list);
	if (!node || peek_long((void *)(q->at + sizeof(node))) != node)
		return STEP_END;
	q->rpc = (struct unfinished){
		.since = arrival_of(ctxt, slot),
		.slot = q->slot,
		.phase = RPCRDMA_PENDING_PICKUP,
		.xid = bpf_ntohl(peek_word(peek(ctxt, rc_recv_buf))),
	};
	return STEP_FOUND;
}

/* The threads of the struct svc_serv at ->outer_head; ->outer counts its pools. */
SEC("raw_tp/inquiry")
int ask_thread(void *unused)
{
	struct inquiry *q = &globals.inquiry;
	const struct svc_serv *serv = (void *)q->outer_head;
	const struct svc_rqst *rqstp;
	const struct task_struct *thread;
	const struct svc_pool *pool;
	const struct slot *slot;
	__u64 node = next_node(q);
	const void *ctxt;
	__u32 xid;

	if (!node) {
		pool = (void *)peek(serv, sv_pools) +
		       q->outer * bpf_core_type_size(struct svc_pool);
		if (q->seen >= peek(serv, sv_nrthreads) ||
		    peek(pool, sp_id) != q->outer++)
			return STEP_END;
		begin_list(q, &pool->sp_all_threads);
		return STEP_AGAIN;
	}
	q->seen++;
	rqstp = holder_of(node, svc_rqst, rq_all);
	slot = slot_of(peek(rqstp, rq_xprt));
	ctxt = peek(rqstp, rq_xprt_ctxt);
	xid = bpf_ntohl(peek(rqstp, rq_xid));
	/* One whose Reply is ready is among those. */
	if (!slot || !ctxt || reply_of(slot->transport, xid))
		return STEP_AGAIN;
	thread = peek(rqstp, rq_task);
	q->rpc = (struct unfinished){
		.since = arrival_of(ctxt, slot) ?: peek(rqstp, rq_stime),
		.slot = slot->index,
		.phase = RPCRDMA_PENDING_SERVICE,
		.xid = xid,
		.prog = peek(rqstp, rq_prog),
		.vers = peek(rqstp, rq_vers),
		.proc = peek(rqstp, rq_proc),
		.owner = peek(thread, pid),
	};
	bpf_probe_read_kernel(q->rpc.comm, sizeof(q->rpc.comm), &thread->comm);
	return peek(rqstp, rq_xprt_ctxt) == ctxt ? STEP_FOUND : STEP_AGAIN;
}

#endif
