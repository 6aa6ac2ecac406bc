/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Completions, as the RDMA core polls them. That is before their handlers run, so
 * their contexts are still there, and it includes those that have no handler.
 */
#ifndef OBSERVE_ATTACH_PROBES_COMPLETIONS_H
#define OBSERVE_ATTACH_PROBES_COMPLETIONS_H

#include "observe/attach/probes/server.h"

/* The RDMA core polls no more at a time. */
#define POLL_BATCH 16

/* A failed completion has no opcode, but a Send's context points to its own handler. */
static __always_inline bool is_send(__u64 cqe)
{
	const struct svc_rdma_send_ctxt *ctxt =
		holder_of(cqe, svc_rdma_send_ctxt, sc_cqe);

	return cqe && peek(ctxt, sc_send_wr.wr_id) == cqe;
}

static __always_inline const struct ib_cq *cq_of(const struct slot *slot,
						 bool receives)
{
	return (void *)(receives ? slot->recv_cq : slot->send_cq);
}

static cold void failed(struct slot *slot, bool receives,
			const struct ib_wc *wc)
{
	const struct ib_cq *queue = cq_of(slot, receives);
	struct mishap mishap = { .what = RPCRDMA_WORK_UNKNOWN,
				 .status = peek(wc, status),
				 .vendor_err = peek(wc, vendor_err),
				 .cq_id = peek(queue, res.id) };
	bool flushed = mishap.status == WC_FLUSHED;
	bool server = slot->side == RPCRDMA_SIDE_SERVER;
	__u64 cqe = peek(wc, wr_id);

	if (receives) {
		mishap.what = RPCRDMA_WORK_RECEIVE;
	} else if (server && is_send(cqe)) {
		mishap.what = RPCRDMA_WORK_SEND;
		mishap.xid = xid_of_send(slot, cqe);
	} else if (server && cqe && call_of_chunk(slot, cqe)) {
		mishap.what = RPCRDMA_WORK_READ;
	}
	if (!flushed || slot->flushed != slot->number)
		note(NOTE_COMPLETION, slot, &mishap);
	if (flushed)
		slot->flushed = slot->number;
	if (mishap.what == RPCRDMA_WORK_SEND)
		send_completed(slot->index, cqe, flushed ? -ENOTCONN : -EIO,
			       bpf_ktime_get_ns());
}

static __always_inline void succeeded(struct slot *slot, bool receives,
				      __u64 cqe, __u32 opcode, __u64 now)
{
	if (receives) {
		if (unlikely(slot->state == SLOT_MADE))
			conn_up(slot);
		call_arrived(slot, cqe, now);
		return;
	}
	if (opcode == WC_SEND) {
		slot->replies++;
		if (!only_sums() || !sent_plainly(slot, cqe, now))
			send_completed(slot->index, cqe, 0, now);
	} else if (opcode != WC_RDMA_WRITE) {
		chunk_completed(slot, cqe, now);
	}
	slot->completed_at = now;
}

checked_once int complete(__u32 index, __u32 receives, __u64 address, __u64 now)
{
	const struct ib_wc *wc = (void *)address;
	struct slot *slot = slot_at(index);

	if (!slot)
		return 0;
	if (unlikely(peek(wc, status) != WC_SUCCESS))
		failed(slot, receives, wc);
	else if (slot->side == RPCRDMA_SIDE_SERVER)
		succeeded(slot, receives, peek(wc, wr_id), peek(wc, opcode),
			  now);
	return 0;
}

static cold void complete_from(const struct slot *slot, bool receives,
			       int first, int count, __u64 now)
{
	const struct ib_cq *queue = cq_of(slot, receives);
	__u64 batch = (__u64)peek(queue, wc);

	for (int i = first; i < count && i < POLL_BATCH; i++)
		complete(slot->index, receives,
			 batch + i * bpf_core_type_size(struct ib_wc), now);
}

/* Only the first of a batch can be read directly, which is much quicker. */
SEC("tp_btf/cq_poll")
int on_poll(__u64 *args)
{
	const struct ib_cq *queue = (void *)args[0];
	int count = args[2], first = 0;
	const struct ib_wc *wc;
	struct slot *slot;
	__u64 now = 0;
	bool receives;

	if (count <= 0 || !queue)
		return 0;
	slot = slot_hinted(queue->cq_context);
	if (unlikely(!slot))
		slot = hint_at(slot_of(queue->cq_context));
	if (!slot)
		return 0;
	receives = slot->recv_cq == (__u64)queue;
	if (!receives && slot->send_cq != (__u64)queue)
		return 0;
	wc = queue->wc;
	if (slot->side == RPCRDMA_SIDE_SERVER)
		now = bpf_ktime_get_ns();
	if (likely(wc->status == WC_SUCCESS)) {
		if (now)
			succeeded(slot, receives, wc->wr_id, wc->opcode, now);
		first = 1;
	}
	if (count > first)
		complete_from(slot, receives, first, count, now);
	return 0;
}

#endif
