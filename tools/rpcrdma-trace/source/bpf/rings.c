// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "source/bpf/rings.h"

void rings_open(struct rings *rings, const struct ring_layout *layout,
		const void *records, size_t record_size,
		const struct ring_position *positions)
{
	rings->count = layout->count;
	rings->list = xzalloc((layout->count + 1) * sizeof(*rings->list));
	for (size_t i = 0; i < layout->count; i++)
		rings->list[i] = (struct ring){
			.position = &positions[layout->first_position + i],
			.records = (const u8 *)records +
				   (layout->first_record + i * layout->size) *
					   record_size,
			.record_size = record_size,
			.size = layout->size,
			.record = xzalloc(record_size),
		};
}

void rings_close(struct rings *rings)
{
	while (rings->count)
		free(rings->list[--rings->count].record);
	free(rings->list);
	rings->list = NULL;
}

static bool copy_next(struct ring *ring)
{
	const struct ring_head *head =
		(const void *)(ring->records + (ring->next & (ring->size - 1)) *
						       ring->record_size);

	if (__atomic_load_n(&head->stamp, __ATOMIC_ACQUIRE) != ring->next + 1)
		return false;
	memcpy(ring->record, head, ring->record_size);
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return __atomic_load_n(&head->stamp, __ATOMIC_RELAXED) ==
	       ring->next + 1;
}

/* A record that is not whole is still being written, or else has been overwritten. */
static bool ring_peek(struct ring *ring)
{
	while (!ring->holds) {
		u64 written, oldest;

		ring->holds = copy_next(ring);
		written = __atomic_load_n(&ring->position->next,
					  __ATOMIC_ACQUIRE);
		oldest = sub_or_zero(written, ring->size);
		if (ring->holds || oldest <= ring->next)
			break;
		ring->lost += oldest - ring->next;
		ring->next = oldest;
	}
	return ring->holds;
}

void rings_offer(struct rings *rings, struct heap *heap)
{
	for (unsigned int i = 0; i < rings->count; i++)
		if (ring_peek(&rings->list[i]))
			heap_push(heap, rings->list[i].record->ts,
				  &rings->list[i]);
}

void rings_advance(struct heap *heap)
{
	struct ring *ring = heap_top(heap);

	ring->holds = false;
	ring->lost = 0;
	ring->next++;
	if (ring_peek(ring))
		heap_replace_top(heap, ring->record->ts);
	else
		heap_pop(heap);
}
