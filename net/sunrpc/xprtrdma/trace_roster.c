// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/sched.h>

#include "trace_roster.h"

/* A walk pauses after tracing this many, so that a recorder can keep up. */
#define BURST_MEMBERS 128
#define BURST_PAUSE_US 1000

struct walk {
	struct list_head node;
	struct list_head *next; /* among the members; a removal keeps it so */
};

void rpcrdma_roster_add(struct rpcrdma_roster *roster, struct list_head *node)
{
	lockdep_assert_held(&roster->lock);

	list_add_tail(node, &roster->members);
	roster->count++;
}

void rpcrdma_roster_del(struct rpcrdma_roster *roster, struct list_head *node)
{
	struct walk *walk;

	lockdep_assert_held(&roster->lock);

	list_for_each_entry(walk, &roster->walks, node)
		if (walk->next == node)
			walk->next = node->next;
	list_del(node);
	roster->count--;
}

/*
 * Call @fn, under the lock, for each member that is listed throughout, oldest
 * first. New ones join at the tail, so counting those at the start makes the
 * walk end however fast they come. Sleeps.
 */
void rpcrdma_roster_walk(struct rpcrdma_roster *roster, rpcrdma_visit_fn fn,
			 void *data)
{
	unsigned int left, traced = 0;
	struct list_head *node;
	struct walk walk;

	spin_lock(&roster->lock);
	walk.next = roster->members.next;
	list_add(&walk.node, &roster->walks);
	for (left = roster->count; left && walk.next != &roster->members;
	     left--) {
		node = walk.next;
		walk.next = node->next;
		if (fn(node, data))
			traced++;
		spin_unlock(&roster->lock);

		if (traced == BURST_MEMBERS) {
			traced = 0;
			fsleep(BURST_PAUSE_US);
		}
		cond_resched();

		spin_lock(&roster->lock);
	}
	list_del(&walk.node);
	spin_unlock(&roster->lock);
}
