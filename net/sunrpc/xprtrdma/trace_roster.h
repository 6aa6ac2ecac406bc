/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A list that can be walked at leisure while its members come and go.
 *
 * The lock is held for one member at a time, and nothing sleeps or allocates
 * under it: connecting and closing take it, and they must not wait for a tracer
 * or for a device's firmware.
 */
#ifndef _RPCRDMA_TRACE_ROSTER_H
#define _RPCRDMA_TRACE_ROSTER_H

#include <linux/list.h>
#include <linux/spinlock.h>

struct rpcrdma_roster {
	spinlock_t lock; /* the rest, and what a walk reads of a member */
	struct list_head members;
	struct list_head walks;
	unsigned int count;
};

#define DEFINE_RPCRDMA_ROSTER(name)                               \
	struct rpcrdma_roster name##_roster = {                   \
		.lock = __SPIN_LOCK_UNLOCKED(name##_roster.lock), \
		.members = LIST_HEAD_INIT(name##_roster.members), \
		.walks = LIST_HEAD_INIT(name##_roster.walks),     \
	}

/* Returns whether it traced anything. */
typedef bool (*rpcrdma_visit_fn)(struct list_head *node, void *data);

/* The caller holds the lock for these two. */
void rpcrdma_roster_add(struct rpcrdma_roster *roster, struct list_head *node);
void rpcrdma_roster_del(struct rpcrdma_roster *roster, struct list_head *node);

void rpcrdma_roster_walk(struct rpcrdma_roster *roster, rpcrdma_visit_fn fn,
			 void *data);

#endif /* _RPCRDMA_TRACE_ROSTER_H */
