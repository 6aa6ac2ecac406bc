// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "observe/client.h"
#include "observe/faults.h"
#include "observe/mrs.h"

#define MRS_MAX 65536

/* The write pad is the one MR that belongs to no RPC, and it stays mapped. */
#define WRITE_PAD_LENGTH 4

/* @mapped is 0 while the MR is not. */
struct mr {
	struct kept_event *evidence;
	u64 mapped;
	u32 xid, gaps;
};

/* The task @waiter has found no MR free since @waiting_since, unless that is 0. */
struct mr_tracker {
	struct map by_id;
	u64 waiting_since, waiter;
};

/* The client puts the xid in the top half of an MR's offset, on every kernel. */
static u32 xid_of(const struct event *ev)
{
	return event_num(ev, F_OFFSET) >> 32;
}

static bool should_be_unmapped(struct observer *o, const struct mr *mr)
{
	return mr->mapped && mr->gaps == o->coverage.gaps &&
	       coverage_has(&o->coverage, EV_XPRTRDMA_MR_UNMAP, mr->mapped) &&
	       !client_knows(o, mr->xid);
}

static void on_map(struct observer *o, const struct event *ev)
{
	struct map *by_id = &o->mrs->by_id;
	struct mr *mr = map_get(by_id, event_num(ev, F_MR_ID));

	if (!event_has(ev, F_OFFSET) ||
	    (event_num(ev, F_LENGTH) == WRITE_PAD_LENGTH &&
	     !event_num(ev, F_TASK_ID)))
		return;
	client_note_map(o, xid_of(ev));
	if (!event_has(ev, F_MR_ID))
		return;
	if (!mr) {
		if (by_id->count >= MRS_MAX)
			return;
		mr = xzalloc(sizeof(*mr));
		map_put(by_id, event_num(ev, F_MR_ID), mr);
	}
	if (should_be_unmapped(o, mr))
		coverage_note_oddity(&o->coverage, o->now);
	mr->mapped = o->now;
	mr->xid = xid_of(ev);
	mr->gaps = o->coverage.gaps;
	event_keep(&mr->evidence, ev);
}

static void on_invalidate(struct observer *o, const struct event *ev)
{
	struct mr *mr = map_get(&o->mrs->by_id, event_num(ev, F_MR_ID));

	if (mr)
		mr->mapped = 0;
}

static void on_unmap(struct observer *o, const struct event *ev)
{
	on_invalidate(o, ev);
	client_note_unmap(o, xid_of(ev));
}

static void on_no_mrs(struct observer *o, const struct event *ev)
{
	u64 task =
		map_key(event_num(ev, F_CLIENT_ID), event_num(ev, F_TASK_ID));
	struct mr_tracker *t = o->mrs;

	if (!t->waiting_since || t->waiter != task) {
		t->waiting_since = o->now;
		t->waiter = task;
	}
	if (has_lasted(o, t->waiting_since, LONG_MR_WAIT) &&
	    !observed_ours(o->observed))
		fault_raise_level(o, client_conn(o, ev, QUEUE_SEND), ev,
				  FAULT_MR_WAIT, o->now - t->waiting_since, 0);
}

static void on_create(struct observer *o, const struct event *ev)
{
	if (event_num(ev, F_COUNT))
		o->mrs->waiting_since = 0;
	else if (event_has(ev, F_COUNT))
		fault_raise(o, client_conn(o, ev, QUEUE_SEND), ev);
}

static void find_leaks(struct observer *o)
{
	size_t cursor = 0;
	struct mr *mr;

	if (!o->finished || o->coverage.oddity ||
	    !coverage_saw(&o->coverage, EV_XPRTRDMA_MARSHAL))
		return;
	while ((mr = map_next(&o->mrs->by_id, &cursor))) {
		struct fault_fact leak = { .kind = FAULT_MR_LEAK,
					   .xid = mr->xid };

		if (should_be_unmapped(o, mr) &&
		    has_lasted(o, mr->mapped, o->options.patience))
			fault_emit_kept(o, conn_by_xid(o, mr->xid),
					mr->evidence, &leak);
	}
}

static void create(struct observer *o)
{
	o->mrs = xzalloc(sizeof(*o->mrs));
}

static void free_mr(void *mr)
{
	free(((struct mr *)mr)->evidence);
	free(mr);
}

static void destroy(struct observer *o)
{
	map_clear(&o->mrs->by_id, free_mr);
	free(o->mrs);
}

const struct tracker mr_tracker = {
	.follow = {
		[EV_XPRTRDMA_MR_MAP] = on_map,
		[EV_XPRTRDMA_MR_LOCALINV] = on_invalidate,
		[EV_XPRTRDMA_MR_RECYCLE] = on_unmap,
		[EV_XPRTRDMA_MR_UNMAP] = on_unmap,
		[EV_XPRTRDMA_NOMRS_ERR] = on_no_mrs,
		[EV_XPRTRDMA_CREATEMRS] = on_create,
	},
	.create = create,
	.advance = find_leaks,
	.destroy = destroy,
};
