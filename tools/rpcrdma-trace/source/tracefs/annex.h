/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Something besides tracefs that makes events. A tracer merges them with its own.
 */
#ifndef SOURCE_TRACEFS_ANNEX_H
#define SOURCE_TRACEFS_ANNEX_H

#include "source/tracefs/raw.h"

/* Which events to read: those that are always read, and those of the flight ring */
enum {
	READ_HEARD = BIT(0),
	READ_FLOWN = BIT(1),
};

/**
 * struct annex - what a tracer asks of it
 * @begin: a read of the events in @which, up to @until, is about to begin
 * @read: pass those up to @until to @fn. Returns the time of the next, or ~0.
 * @dump: describe each connection
 * @stop: the next read is the last
 * @lost: how many events it has lost, not counting the flight ring's
 */
struct annex {
	void (*begin)(struct annex *self, unsigned int which, u64 until);
	u64 (*read)(struct annex *self, u64 until, raw_fn fn, void *arg);
	void (*dump)(struct annex *self);
	void (*stop)(struct annex *self);
	void (*free)(struct annex *self);
	u64 lost;
};

#endif
