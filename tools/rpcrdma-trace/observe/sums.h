/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The RPCs that the kernel has summed. They are stated only where nothing records
 * the same RPCs one by one.
 */
#ifndef OBSERVE_SUMS_H
#define OBSERVE_SUMS_H

#include "observe/tracker.h"

extern const struct tracker sum_tracker;

/* Whether @side's RPCs are known only from sums, and from those that are unusual. */
bool sums_stand_alone(const struct observer *o, enum side side);

#endif
