/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One event as the kernel's ring buffer holds it, on its way from a tracing
 * instance to a file or a decoder.
 */
#ifndef SOURCE_TRACEFS_RAW_H
#define SOURCE_TRACEFS_RAW_H

#include <string.h>

#include "util/base.h"

/* Flags in the commit word of a ring-buffer page. */
#define PAGE_MISSED_EVENTS BIT(31)
#define PAGE_MISSED_STORED BIT(30)

struct raw_event {
	u64 ts; /* CLOCK_MONOTONIC, in nanoseconds */
	u64 lost; /* events lost on this CPU just before this one */
	u16 cpu;
	bool flown; /* it is from the flight ring; see tracer.h */
	u32 size; /* a multiple of 4 */
	const void *data;
};

typedef void (*raw_fn)(const struct raw_event *event, void *arg);

/* The id of the event's format. */
static inline u16 raw_type(const struct raw_event *event)
{
	u16 type;

	memcpy(&type, event->data, sizeof(type));
	return type;
}

/* The task that it happened in, or 0. */
static inline u32 raw_pid(const struct raw_event *event)
{
	u32 pid;

	memcpy(&pid, (const u8 *)event->data + sizeof(u32), sizeof(pid));
	return pid;
}

#endif
