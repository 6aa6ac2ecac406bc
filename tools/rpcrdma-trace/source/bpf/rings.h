/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading a set of the rings that ring_layout.h describes.
 */
#ifndef SOURCE_BPF_RINGS_H
#define SOURCE_BPF_RINGS_H

#include "source/bpf/ring_layout.h"
#include "util/heap.h"

/**
 * struct ring - a reader of one
 * @record: a copy of the next record, if it @holds one
 * @lost: how many were overwritten just before that
 */
struct ring {
	const struct ring_position *position;
	const u8 *records;
	size_t record_size;
	u64 size, next, lost;
	struct ring_head *record;
	bool holds;
};

struct rings {
	struct ring *list;
	unsigned int count;
};

/* @records and @positions are the whole arrays. */
void rings_open(struct rings *rings, const struct ring_layout *layout,
		const void *records, size_t record_size,
		const struct ring_position *positions);
void rings_close(struct rings *rings);

/* Put each ring that has a record on @heap, by its time. */
void rings_offer(struct rings *rings, struct heap *heap);

/* The record of the ring on top of @heap has been used. */
void rings_advance(struct heap *heap);

#endif
