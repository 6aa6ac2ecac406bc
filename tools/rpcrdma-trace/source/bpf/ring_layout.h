/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Rings of records in a BPF array that the program maps.
 *
 * A writer takes the next position of its ring with an atomic add, clears the
 * stamp of the record there, fills it in, and stamps it with the position plus
 * one. It never waits, and overwrites what has not been read. A reader copies a
 * record and believes the copy if the stamp was right before and after.
 */
#ifndef SOURCE_BPF_RING_LAYOUT_H
#define SOURCE_BPF_RING_LAYOUT_H

#include <linux/types.h>

/* Each record begins so. */
struct ring_head {
	__u64 stamp, ts;
	__u32 cpu, unused;
};

/* A ring's next position, on a cache line of its own */
struct ring_position {
	__u64 next, unused[15];
};

/*
 * A set of @count rings of @size records, a power of two. CPU n writes to ring
 * n % @count. They begin at @first_record and at @first_position of two arrays.
 */
struct ring_layout {
	__u32 count, size, first_record, first_position;
};

#endif
