/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the probes remember, and how they write records.
 */
#ifndef OBSERVE_ATTACH_PROBES_STATE_H
#define OBSERVE_ATTACH_PROBES_STATE_H

#include "observe/attach/probes/kernel.h"
#include "observe/attach/shared.h"

#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)
#define cold __attribute__((__noinline__))

/* The verifier follows a function that is not static once, and not at each call. */
#define checked_once __attribute__((__noinline__))

#define DEFINE_MAP(name, kind, key_type, value_type, entries, flags) \
	struct {                                                     \
		__uint(type, BPF_MAP_TYPE_##kind);                   \
		__uint(map_flags, flags);                            \
		__uint(max_entries, entries);                        \
		__uint(key_size, sizeof(key_type));                  \
		__uint(value_size, sizeof(value_type));              \
	} name SEC(".maps")

/* The program maps these, and sets the size of those that have one entry here. */
#define DEFINE_ARRAY(name, value_type, entries) \
	DEFINE_MAP(name, ARRAY, __u32, value_type, entries, BPF_F_MMAPABLE)

#define DEFINE_CACHE(name, value_type, entries) \
	DEFINE_MAP(name, LRU_HASH, __u64, value_type, entries, 0)

DEFINE_ARRAY(records, struct probe_record, 1);
DEFINE_ARRAY(positions, struct ring_position, 1);
DEFINE_ARRAY(slots, struct slot, SLOTS_MAX);
DEFINE_ARRAY(phase_hists, struct phase_hists, 1);
DEFINE_MAP(transports, HASH, __u64, __u32, SLOTS_MAX, 0);

/* The program clears a slot that has been retired, and then puts it here. */
struct {
	__uint(type, BPF_MAP_TYPE_QUEUE);
	__uint(max_entries, SLOTS_MAX);
	__uint(value_size, sizeof(__u32));
} free_slots SEC(".maps");

const volatile struct settings settings = {};
struct globals globals;

static __always_inline __u64 since(__u64 from, __u64 to)
{
	__s64 time = to - from;

	return time > 0 ? time : 0;
}

static __always_inline __u64 later(__u64 a, __u64 b)
{
	return a > b ? a : b;
}

static __always_inline __u64 sooner(__u64 a, __u64 b)
{
	return a < b ? a : b;
}

/* The key is a copy, as the verifier forgets the type of what a helper has read. */
static __always_inline void *find(void *map, __u64 key)
{
	return bpf_map_lookup_elem(map, &key);
}

static __always_inline struct slot *slot_at(__u32 index)
{
	return bpf_map_lookup_elem(&slots, &index);
}

/* The verifier lets a pointer become a number only by a 32-bit move. */
static __always_inline __u32 hash_of(const void *address)
{
	__u32 low;

	asm("%0 = %1" : "=w"(low) : "w"((__u32)(__u64)address));
	return low * 0x61c88647 >> 16;
}

static cold struct slot *slot_of(const void *transport)
{
	const __u32 *index = find(&transports, (__u64)transport);

	return index ? slot_at(*index) : NULL;
}

/* The same for the probes that every RPC passes, if it was found before; or NULL. */
static __always_inline struct slot *slot_hinted(const void *transport)
{
	struct slot *slot =
		slot_at(globals.hints[hash_of(transport) % SLOTS_MAX]);

	return likely(slot && slot->transport == (__u64)transport) ? slot :
								     NULL;
}

/* Returns @slot, which may be NULL. */
static __always_inline struct slot *hint_at(struct slot *slot)
{
	if (slot)
		globals.hints[hash_of((void *)slot->transport) % SLOTS_MAX] =
			slot->index;
	return slot;
}

/* The entry for @key in @cache, which is all zeroes if it is new; or NULL. */
#define entry_of(cache, key, type)                                    \
	({                                                            \
		__u64 __key = (__u64)(key);                           \
		type *__entry = bpf_map_lookup_elem(cache, &__key);   \
		if (unlikely(!__entry)) {                             \
			type __blank = {};                            \
			bpf_map_update_elem(cache, &__key, &__blank,  \
					    BPF_NOEXIST);             \
			__entry = bpf_map_lookup_elem(cache, &__key); \
		}                                                     \
		__entry;                                              \
	})

/*
 * Begin a record about @slot; see ring_layout.h. Give it and *@stamp to
 * record_end(). The atomic exchanges keep the writes in order.
 */
static __always_inline struct probe_record *
record_begin(__u32 ring, __u32 kind, const struct slot *slot, __u64 now,
	     __u64 *stamp)
{
	const volatile struct ring_layout *layout = &settings.rings[ring];
	__u32 cpu = bpf_get_smp_processor_id(), which = cpu % layout->count;
	__u32 index = layout->first_position + which;
	struct ring_position *position =
		bpf_map_lookup_elem(&positions, &index);
	struct probe_record *record;

	if (!position)
		return NULL;
	*stamp = __sync_fetch_and_add(&position->next, 1) + 1;
	index = layout->first_record + which * layout->size +
		((*stamp - 1) & (layout->size - 1));
	record = bpf_map_lookup_elem(&records, &index);
	if (!record)
		return NULL;
	__sync_lock_test_and_set(&record->head.stamp, 0);
	record->head.ts = now;
	record->head.cpu = cpu;
	record->pid = bpf_get_current_pid_tgid();
	record->kind = kind;
	record->side = slot->side;
	record->slot = slot->index;
	record->number = slot->number;
	return record;
}

static __always_inline void record_end(struct probe_record *record, __u64 stamp)
{
	__sync_lock_test_and_set(&record->head.stamp, stamp);
}

static cold void note(__u32 kind, const struct slot *slot,
		      const struct mishap *mishap)
{
	__u64 stamp;
	struct probe_record *record = record_begin(RING_NOTES, kind, slot,
						   bpf_ktime_get_ns(), &stamp);

	if (!record)
		return;
	record->mishap = *mishap;
	record_end(record, stamp);
}

#endif
