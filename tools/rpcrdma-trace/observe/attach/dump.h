/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The events that say how things stand: each connection's levels, and its
 * unfinished RPCs.
 */
#ifndef OBSERVE_ATTACH_DUMP_H
#define OBSERVE_ATTACH_DUMP_H

#include "observe/attach/attached.h"

/* Say who @link is, which has just come up. */
void attached_announce(struct attached *a, struct link *link);

/* The same for all that are up. With RPCRDMA_WHY_DUMP, list the RPCs too. */
void attached_dump(struct attached *a, enum rpcrdma_why why);

#endif
