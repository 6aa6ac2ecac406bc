/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Transports and their connections, from the connection manager and the RPC layer.
 *
 * A transport gets a slot when it is first seen, and is known by its address. Its
 * CQs have that address as their context. Nothing here holds a kernel object, so
 * one that may be gone is only compared, or read by calls that cannot fault.
 */
#ifndef OBSERVE_ATTACH_PROBES_CONNS_H
#define OBSERVE_ATTACH_PROBES_CONNS_H

#include "observe/attach/probes/state.h"

/* A server holds at most this many Calls of a connection, for all that is counted. */
#define QUEUE_MAX 256

static __always_inline void peek_address(struct socket_address *to,
					 const void *from)
{
	bpf_probe_read_kernel(to, sizeof(*to), from);
}

static cold __u32 list_length(const struct list_head *head)
{
	__u64 at = peek_long(head);
	__u32 length = 0;

	for (; length < QUEUE_MAX && at && at != (__u64)head; length++)
		at = peek_long((void *)at);
	return length;
}

static __always_inline __u32 sq_used(const struct svcxprt_rdma *rdma)
{
	return peek(rdma, sc_sq_depth) - peek(rdma, sc_sq_avail.counter);
}

/* Counted from the kernel's own queues, so that no missed event can leave one over. */
static cold __u32 calls_in_flight(const struct slot *slot)
{
	const struct svcxprt_rdma *rdma = (void *)slot->transport;
	const struct rpc_xprt *xprt = (void *)slot->transport;
	__u32 calls;

	if (slot->side == RPCRDMA_SIDE_CLIENT)
		return peek(xprt, cong) >> RPC_CWNDSHIFT;
	calls = list_length(&rdma->sc_rq_dto_q) +
		peek(rdma, sc_xprt.xpt_nr_rqsts.counter);
	if (has_member(svcxprt_rdma, sc_read_complete_q))
		calls += list_length(&rdma->sc_read_complete_q);
	return calls ?: (__s32)sq_used(rdma) > 0;
}

static cold void blame(const struct slot *slot, __u32 reason, __u32 xid)
{
	note(NOTE_BLAME, slot, &(struct mishap){ .what = reason, .xid = xid });
}

/* @reason is why, if nothing else has been blamed. */
static cold void conn_down(struct slot *slot, __u32 reason)
{
	struct mishap close = { .what = reason };

	if (__sync_lock_test_and_set(&slot->state, SLOT_DOWN) != SLOT_UP)
		return;
	slot->down_at = bpf_ktime_get_ns();
	close.in_flight = calls_in_flight(slot);
	note(NOTE_CLOSE, slot, &close);
}

static cold void conn_made(struct slot *slot, const struct rdma_cm_id *id)
{
	const struct ib_qp *qp = peek(id, qp);

	if (slot->id == (__u64)id && slot->state != SLOT_DOWN)
		return;
	conn_down(slot, RPCRDMA_CLOSE_UNKNOWN);
	slot->id = (__u64)id;
	slot->send_cq = (__u64)peek(qp, send_cq);
	slot->recv_cq = (__u64)peek(qp, recv_cq);
	__sync_lock_test_and_set(&slot->state, SLOT_MADE);
}

static __always_inline void identify(struct identity *identity,
				     const struct slot *slot)
{
	const struct svcxprt_rdma *rdma = (void *)slot->transport;
	const struct rpcrdma_xprt *r_xprt = (void *)slot->transport;
	const struct ib_cq *send_cq = (void *)slot->send_cq;
	const struct ib_cq *recv_cq = (void *)slot->recv_cq;
	const struct rdma_cm_id *id = (void *)slot->id;
	const struct ib_device *device = peek(id, device);

	peek_address(&identity->peer, &id->route.addr.dst_addr);
	peek_address(&identity->local, &id->route.addr.src_addr);
	identity->send_cq = peek(send_cq, res.id);
	identity->recv_cq = peek(recv_cq, res.id);
	identity->qpn = peek(id, qp, qp_num);
	identity->iwarp = peek(device, node_type) == RDMA_NODE_RNIC;
	identity->max_credits = slot->side == RPCRDMA_SIDE_CLIENT ?
					peek(r_xprt, rx_ep, re_max_requests) :
					peek(rdma, sc_max_requests);
	bpf_probe_read_kernel_str(identity->device, sizeof(identity->device),
				  &device->name);
}

/* A server can have its first Call before it is told that it is connected. */
static cold void conn_up(struct slot *slot)
{
	struct probe_record *record;
	__u64 stamp;

	if (__sync_val_compare_and_swap(&slot->state, SLOT_MADE, SLOT_UP) !=
	    SLOT_MADE)
		return;
	slot->number = __sync_fetch_and_add(&globals.last_number, 1) + 1;
	slot->up_at = bpf_ktime_get_ns();
	record = record_begin(RING_NOTES, NOTE_UP, slot, slot->up_at, &stamp);
	if (!record)
		return;
	identify(&record->identity, slot);
	record_end(record, stamp);
}

static __always_inline bool take_slot(__u32 *index)
{
	if (!bpf_map_pop_elem(&free_slots, index))
		return true;
	if (globals.slots_used >= SLOTS_MAX)
		return false;
	*index = __sync_fetch_and_add(&globals.slots_used, 1);
	return true;
}

/* @peer is the address of a socket address. */
static cold struct slot *adopt(const void *transport, __u32 side,
			       const void *peer)
{
	struct slot *slot = slot_of(transport);
	struct mishap adopted = {};
	__u32 index;

	if (slot || !take_slot(&index))
		return slot;
	slot = slot_at(index);
	if (!slot)
		return NULL;
	slot->index = index;
	slot->side = side;
	slot->transport = (__u64)transport;
	peek_address(&adopted.peer, peer);
	note(NOTE_ADOPTED, slot, &adopted);
	if (!bpf_map_update_elem(&transports, &transport, &index, BPF_NOEXIST))
		return slot;
	/* Another CPU was quicker. */
	slot->transport = 0;
	note(NOTE_RETIRED, slot, &adopted);
	return slot_of(transport);
}

static cold void retire(struct slot *slot)
{
	__u64 transport = slot->transport;

	if (bpf_map_delete_elem(&transports, &transport))
		return;
	slot->transport = 0;
	note(NOTE_RETIRED, slot, &(struct mishap){});
}

/* For a transport that was there before the probes */
static cold struct slot *adopt_client(const void *transport)
{
	const struct rpcrdma_xprt *r_xprt = transport;
	const struct rpc_xprt *xprt = transport;
	const struct rdma_cm_id *id = peek(r_xprt, rx_ep, re_id);
	struct slot *slot = adopt(transport, RPCRDMA_SIDE_CLIENT, &xprt->addr);

	if (slot && !slot->id && peek(id, qp)) {
		conn_made(slot, id);
		if (peek(xprt, state) >> XPRT_CONNECTED & 1)
			conn_up(slot);
		/* No outage is known to have come before it. */
		slot->up_at = 1;
	}
	return slot;
}

static cold struct slot *adopt_server(const void *transport)
{
	const struct svcxprt_rdma *rdma = transport;
	const struct rdma_cm_id *id = peek(rdma, sc_cm_id);
	struct slot *slot;

	if (peek(rdma, sc_xprt.xpt_flags) >> XPT_CLOSE & 1)
		return NULL;
	slot = adopt(transport, RPCRDMA_SIDE_SERVER, &id->route.addr.dst_addr);
	if (slot && !slot->id) {
		conn_made(slot, id);
		conn_up(slot);
	}
	return slot;
}

static __always_inline bool is_ours(const struct rdma_cm_id *id)
{
	const struct rdma_id_private *private = (void *)id;

	return begins_with(peek_long(peek(private, res.kern_name)), 'r', 'p',
			   'c', 'r', 'd', 'm', 'a', 0);
}

/*
 * A server's id has its transport as its context, and a client's its endpoint. That is
 * the smaller, so the test is of what lies within both.
 */
static __always_inline bool is_servers(const struct rdma_cm_id *id)
{
	const struct svcxprt_rdma *rdma = peek(id, context);

	return peek(rdma, sc_xprt.xpt_class, xcl_ident) == XPRT_TRANSPORT_RDMA;
}

static __always_inline const void *transport_of(const struct rdma_cm_id *id)
{
	const struct rpcrdma_ep *ep = peek(id, context);

	return is_servers(id) ? (void *)ep : peek(ep, re_xprt);
}

static __always_inline struct slot *adopt_id(const struct rdma_cm_id *id)
{
	return adopt(transport_of(id),
		     is_servers(id) ? RPCRDMA_SIDE_SERVER : RPCRDMA_SIDE_CLIENT,
		     &id->route.addr.dst_addr);
}

SEC("raw_tp/cm_qp_create")
int on_qp(__u64 *args)
{
	const struct rdma_cm_id *id = (void *)args[0];
	struct slot *slot;

	if ((int)args[3] || !is_ours(id))
		return 0;
	slot = adopt_id(id);
	if (slot)
		conn_made(slot, id);
	return 0;
}

SEC("raw_tp/cm_event_handler")
int on_cm_event(__u64 *args)
{
	const struct rdma_cm_event *event = (void *)args[1];
	const struct rdma_cm_id *id = (void *)args[0];
	struct mishap mishap = { .what = peek(event, event),
				 .status = peek(event, status) };
	struct slot *slot;

	if (!is_ours(id) || mishap.what == CM_CONNECT_REQUEST ||
	    mishap.what == CM_TIMEWAIT_EXIT)
		return 0;
	/* A client's connect waits for these, so its transport is still there. */
	if (mishap.what <= CM_ADDR_ERROR)
		slot = adopt_id(id);
	else
		slot = slot_of(transport_of(id));
	/* The id of a connection that has closed tells nothing of the next. */
	if (!slot || (slot->state == SLOT_UP && slot->id != (__u64)id))
		return 0;
	if (mishap.what == CM_ESTABLISHED)
		conn_up(slot);
	peek_address(&mishap.peer, &id->route.addr.dst_addr);
	note(NOTE_CM_EVENT, slot, &mishap);
	return 0;
}

/* iWARP has no such event, and a close shows only when its CQs are freed. */
SEC("raw_tp/cm_disconnect")
int on_disconnect(__u64 *args)
{
	const struct rdma_cm_id *id = (void *)args[0];
	struct slot *slot = slot_of(transport_of(id));

	if (slot && slot->id == (__u64)id)
		conn_down(slot, RPCRDMA_CLOSE_UNKNOWN);
	return 0;
}

SEC("raw_tp/cq_free")
int on_cq_free(__u64 *args)
{
	const struct ib_cq *cq = (void *)args[0];
	struct slot *slot = slot_of(peek(cq, cq_context));

	if (!slot || slot->recv_cq != (__u64)cq)
		return 0;
	conn_down(slot, RPCRDMA_CLOSE_UNKNOWN);
	note(NOTE_DRAINED, slot, &(struct mishap){});
	if (slot->side == RPCRDMA_SIDE_SERVER)
		retire(slot);
	return 0;
}

SEC("raw_tp/xprt_destroy")
int on_destroy(__u64 *args)
{
	struct slot *slot = slot_of((void *)args[0]);

	if (!slot)
		return 0;
	conn_down(slot, RPCRDMA_CLOSE_UNMOUNT);
	retire(slot);
	return 0;
}

SEC("raw_tp/xprt_timer")
int on_timeout(__u64 *args)
{
	const struct slot *slot = slot_of((void *)args[0]);

	if (slot && slot->state == SLOT_UP)
		blame(slot, RPCRDMA_CLOSE_TIMEOUT, bpf_ntohl((__u32)args[1]));
	return 0;
}

/* The RPC layer closes an idle transport this way too, with nothing to send. */
SEC("raw_tp/xprt_disconnect_auto")
int on_autoclose(__u64 *args)
{
	const struct rpc_xprt *xprt = (void *)args[0];
	const struct slot *slot = slot_of(xprt);
	__u64 timeout = peek(xprt, idle_timeout);

	if (!slot || slot->state != SLOT_UP)
		return 0;
	if (timeout && !peek(xprt, cong) && !peek(xprt, pending.qlen) &&
	    bpf_jiffies64() - peek(xprt, last_used) >= timeout)
		blame(slot, RPCRDMA_CLOSE_IDLE, 0);
	note(NOTE_AUTOCLOSE, slot, &(struct mishap){});
	return 0;
}

/* A server stops its threads before its transports, and unlists one that is idle. */
SEC("raw_tp/svc_xprt_detach")
int on_detach(__u64 *args)
{
	const struct svc_xprt *xprt = (void *)args[0];
	struct slot *slot = slot_of(xprt);
	__u32 reason = RPCRDMA_CLOSE_UNKNOWN;

	if (!slot)
		return 0;
	if (!peek(xprt, xpt_server, sv_nrthreads))
		reason = RPCRDMA_CLOSE_SHUTDOWN;
	else if (peek(xprt, xpt_flags) >> XPT_OLD & 1 &&
		 peek(xprt, xpt_list.next) == &xprt->xpt_list)
		reason = RPCRDMA_CLOSE_IDLE;
	conn_down(slot, reason);
	return 0;
}

#endif
