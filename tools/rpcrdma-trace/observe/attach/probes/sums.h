/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What becomes of an RPC that has ended: it is summed, recorded, or both.
 */
#ifndef OBSERVE_ATTACH_PROBES_SUMS_H
#define OBSERVE_ATTACH_PROBES_SUMS_H

#include "observe/attach/probes/state.h"

#define NSEC_PER_USEC 1000

checked_once int bucket_of(__u64 ns)
{
	return rpcrdma_bucket((const __u64 *)settings.edges, ns);
}

static __always_inline void hist_add(__u32 *hist, __u64 ns)
{
	__u64 bucket = bucket_of(ns);

	/* So that the bound is checked on the register that is then used */
	asm volatile("" : "+r"(bucket));
	if (likely(bucket < RPCRDMA_NR_BUCKETS))
		__sync_fetch_and_add(&hist[bucket], 1);
}

static __always_inline void add(__u64 *sum, __u64 amount)
{
	if (amount)
		__sync_fetch_and_add(sum, amount);
}

/* A few tries are enough, as each that fails has met a longer RPC. */
static __always_inline void note_slowest(struct slot *slot,
					 const struct ended_rpc *rpc)
{
	__u64 old = slot->slowest, new;

	if (likely(rpc->total < (old >> 32) * NSEC_PER_USEC))
		return;
	new = sooner(rpc->total / NSEC_PER_USEC, 0x7fffffff) << 32 | rpc->xid;
	for (int i = 0; i < 2 && new > old; i++)
		old = __sync_val_compare_and_swap(&slot->slowest, old, new) ==
				      old ?
			      new :
			      slot->slowest;
}

static cold void sum_phase_hists(const struct slot *slot,
				 const struct ended_rpc *rpc)
{
	__u32 index = slot->index;
	struct phase_hists *hists = bpf_map_lookup_elem(&phase_hists, &index);

	if (!hists)
		return;
	for (int i = 0; i < RPCRDMA_NR_PHASES; i++)
		hist_add(hists->of[i], rpc->spent[i]);
}

/* Its side was busy with it from @start until @busy_until. */
static __always_inline void sum_rpc(struct slot *slot,
				    const struct ended_rpc *rpc, __u64 start,
				    __u64 busy_until)
{
	__u64 busy = since(later(start, slot->busy_until), busy_until);

	if (busy) {
		slot->busy_until = busy_until;
		__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_BUSY], busy);
	}
	if (unlikely(rpc->status))
		__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_FAILED], 1);
	if (unlikely(rpc->partial))
		__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_PARTIAL], 1);
	else if (settings.phase_hists)
		sum_phase_hists(slot, rpc);
#pragma unroll
	for (int i = 0; i < RPCRDMA_NR_PHASES; i++)
		__sync_fetch_and_add(&slot->spent[i], rpc->spent[i]);
	__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_CALL_BYTES],
			     rpc->call_bytes);
	__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_REPLY_BYTES],
			     rpc->reply_bytes);
	__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_TOTAL], rpc->total);
	hist_add(slot->hist, rpc->total);
	note_slowest(slot, rpc);
	/* The program looks no further if this is 0, and takes it first. */
	__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_RPCS], 1);
}

static __always_inline void put_rpc(__u32 ring, __u32 kind,
				    const struct slot *slot,
				    const struct ended_rpc *rpc, __u64 now)
{
	__u64 stamp;
	struct probe_record *record =
		record_begin(ring, kind, slot, now, &stamp);

	if (!record)
		return;
	record->rpc = *rpc;
	record_end(record, stamp);
}

static __always_inline bool wants_record(bool unusual)
{
	return settings.each != RING_NONE || (unusual && settings.sums);
}

static __always_inline void record_rpc(const struct slot *slot,
				       const struct ended_rpc *rpc, __u64 now,
				       bool unusual)
{
	if (settings.each != RING_NONE)
		put_rpc(settings.each == RING_FLOWN ? RING_FLOWN : RING_HEARD,
			RECORD_RPC, slot, rpc, now);
	if (unlikely(unusual) && settings.sums)
		put_rpc(RING_HEARD, RECORD_UNUSUAL, slot, rpc, now);
}

#endif
