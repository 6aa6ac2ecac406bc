/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probes on a stock rpcrdma module, which give a tracer the events that ours would.
 */
#ifndef OBSERVE_ATTACH_H
#define OBSERVE_ATTACH_H

#include "source/tracefs/tracer.h"

/*
 * Attach them for @profiles, as the annex of @tracer, which is open and has no event
 * enabled. Say what they lack on this kernel. Returns 0, or -errno and no annex.
 */
int attach(struct tracer *tracer, unsigned int profiles, struct error *err);

/* Trace a marker which says that @tracer's events come from them. */
void attach_mark(struct tracer *tracer);

#endif
