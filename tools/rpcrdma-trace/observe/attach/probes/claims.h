/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tables for what is remembered of an RPC while it is under way. A hash map costs
 * more than all else that a probe does, so these are arrays.
 *
 * A key has two places. Whoever begins an RPC claims a free one with an atomic
 * exchange, and whoever ends it gives it back, so an entry has one RPC at a time.
 * If both are taken that RPC goes without, and is partial. An RPC whose end is not
 * seen keeps its place until its key is used again or its transport is gone.
 */
#ifndef OBSERVE_ATTACH_PROBES_CLAIMS_H
#define OBSERVE_ATTACH_PROBES_CLAIMS_H

#include "observe/attach/probes/state.h"

/* An array whose @count entries, a power of two, each begin with a struct claim */
struct table {
	void *entries;
	__u32 count, size;
};

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define TABLE(name)                                              \
	((struct table){ globals.name, ARRAY_SIZE(globals.name), \
			 sizeof(globals.name[0]) })

static __always_inline struct claim *place_of(struct table table, __u32 hash,
					      __u32 which)
{
	__u64 index = (hash + which * (table.count / 2)) % table.count;

	return table.entries + index * table.size;
}

static __always_inline bool is_claim(const struct claim *claim, __u64 key,
				     __u64 transport)
{
	return claim->key == key && claim->transport == transport;
}

/* The entry that @transport has for @key, or NULL. */
static __always_inline void *claimed(struct table table, __u32 hash, __u64 key,
				     __u64 transport)
{
	struct claim *claim = place_of(table, hash, 0);

	if (likely(is_claim(claim, key, transport)))
		return claim;
	claim = place_of(table, hash, 1);
	return is_claim(claim, key, transport) ? claim : NULL;
}

/* One that has a key and no transport is being claimed, or being given back. */
static __always_inline bool take_over(struct claim *claim)
{
	const struct slot *slot = slot_at(claim->slot);
	__u64 transport = claim->transport;

	return transport && slot && slot->transport != transport &&
	       __sync_val_compare_and_swap(&claim->transport, transport, 0) ==
		       transport;
}

static __always_inline bool take_place(struct claim *claim, __u64 key)
{
	return !__sync_val_compare_and_swap(&claim->key, 0, key) ||
	       take_over(claim);
}

static __always_inline struct claim *
claim_slowly(struct table table, __u32 hash, __u64 key, __u64 transport)
{
	struct claim *claim = claimed(table, hash, key, transport);

	for (__u32 which = 0; !claim && which < 2; which++) {
		claim = place_of(table, hash, which);
		if (!take_place(claim, key))
			claim = NULL;
	}
	return claim;
}

/* An entry for @key, which may hold anything; or NULL. */
static __always_inline void *claim(struct table table, __u32 hash, __u64 key,
				   const struct slot *slot)
{
	struct claim *claim = place_of(table, hash, 0);

	if (unlikely(__sync_val_compare_and_swap(&claim->key, 0, key)))
		claim = claim_slowly(table, hash, key, slot->transport);
	if (unlikely(!claim))
		return NULL;
	claim->key = key;
	claim->slot = slot->index;
	claim->transport = slot->transport;
	return claim;
}

static __always_inline void give_back(struct claim *claim)
{
	claim->transport = 0;
	__sync_lock_test_and_set(&claim->key, 0);
}

#endif
