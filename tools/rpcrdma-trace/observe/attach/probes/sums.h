/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What becomes of an RPC that has ended: it is summed, recorded, or both.
 */
#ifndef OBSERVE_ATTACH_PROBES_SUMS_H
#define OBSERVE_ATTACH_PROBES_SUMS_H

#include "observe/attach/probes/state.h"

#define NSEC_PER_USEC 1000
#define BUCKETS_IN_DECADE 20

/* The buckets of each decade are those of the first, which takes fewer steps to find. */
static __always_inline __u32 bucket_of(__u64 ns)
{
	__u64 rest = ns ? ns - 1 : 0, unit = 10;
	__u32 first = 0;

	if (rest >= 10000000) {
		unit = 100000;
		first = 4 * BUCKETS_IN_DECADE;
	}
	if (rest >= unit * 10000) {
		unit *= 100;
		first += 2 * BUCKETS_IN_DECADE;
	}
	if (rest >= unit * 1000) {
		unit *= 10;
		first += BUCKETS_IN_DECADE;
	}
	rest /= unit;
	/* So that the bound is checked on the register that is then used */
	asm volatile("" : "+r"(rest));
	return rest < sizeof(settings.buckets) ?
		       first + settings.buckets[rest] :
		       RPCRDMA_NR_BUCKETS - 1;
}

checked_once int bucket_of_phase(__u64 ns)
{
	return bucket_of(ns);
}

static __always_inline void hist_add(__u32 *hist, __u64 bucket)
{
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
static cold void note_slowest(struct slot *slot, __u64 total, __u32 xid)
{
	__u64 new = sooner(total / NSEC_PER_USEC, 0x7fffffff) << 32 | xid;

	for (int i = 0; i < 4; i++) {
		__u64 old = *(volatile __u64 *)&slot->slowest;

		if (new <= old || __sync_val_compare_and_swap(&slot->slowest,
							      old, new) == old)
			return;
	}
}

static __always_inline void sum_phase_hists(const struct slot *slot,
					    const struct ended_rpc *rpc)
{
	__u32 index = slot->index;
	struct phase_hists *hists = bpf_map_lookup_elem(&phase_hists, &index);

	if (!hists)
		return;
#pragma unroll
	for (int i = 0; i < RPCRDMA_NR_PHASES; i++)
		hist_add(hists->of[i], (__u32)bucket_of_phase(rpc->spent[i]));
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
		add(&slot->spent[i], rpc->spent[i]);
	__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_CALL_BYTES],
			     rpc->call_bytes);
	__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_REPLY_BYTES],
			     rpc->reply_bytes);
	__sync_fetch_and_add(&slot->sums[RPCRDMA_SUM_TOTAL], rpc->total);
	hist_add(slot->hist, bucket_of(rpc->total));
	if (unlikely(rpc->total >= (slot->slowest >> 32) * NSEC_PER_USEC))
		note_slowest(slot, rpc->total, rpc->xid);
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

/*
 * Whether a usual RPC gets no record. It then takes a copy of the code that ends one,
 * from which the compiler has left out all that the other RPCs need.
 */
static __always_inline bool only_sums(void)
{
	return settings.each == RING_NONE;
}

static __always_inline bool wants_record(bool unusual)
{
	return !only_sums() || (unusual && settings.sums);
}

static __always_inline void record_rpc(const struct slot *slot,
				       const struct ended_rpc *rpc, __u64 now,
				       bool unusual)
{
	if (!only_sums())
		put_rpc(settings.each == RING_FLOWN ? RING_FLOWN : RING_HEARD,
			RECORD_RPC, slot, rpc, now);
	if (unlikely(unusual) && settings.sums)
		put_rpc(RING_HEARD, RECORD_UNUSUAL, slot, rpc, now);
}

#endif
