// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "observe/closes.h"
#include "observe/closes/reason.h"
#include "observe/faults.h"

/* A closed connection is remembered this long, and at most this many are. */
#define LINGER (120 * NSEC_PER_SEC)
#define LINGER_MAX 4096

/* Either side closes an idle connection, but only after minutes. */
#define NOT_IDLE (60 * NSEC_PER_SEC)

static void free_closing(struct closing *closing)
{
	if (closing->conn)
		closing->conn->closing = NULL;
	conn_hold(&closing->conn, NULL);
	free(closing->evidence);
	free(closing);
}

static void settle_next(struct observer *o)
{
	struct closing *closing = o->closes->unsettled;

	o->closes->unsettled = TAILQ_NEXT(closing, link);
	closing_infer(o, closing);
}

static void forget_oldest(struct observer *o)
{
	struct close_tracker *t = o->closes;
	struct closing *closing = TAILQ_FIRST(&t->all);

	if (t->unsettled == closing)
		settle_next(o);
	TAILQ_REMOVE(&t->all, closing, link);
	t->count--;
	conn_forget(o, closing->conn);
	free_closing(closing);
}

static void attach_conn(struct observer *o, struct closing *closing,
			struct tracked_conn *conn, u64 time)
{
	struct close_tracker *t = o->closes;

	conn_hold(&closing->conn, conn);
	conn->closing = closing;
	conn->closed = time;
	if (t->count >= LINGER_MAX)
		forget_oldest(o);
	TAILQ_INSERT_TAIL(&t->all, closing, link);
	t->count++;
	if (!t->unsettled)
		t->unsettled = closing;
}

static void give_disconnect(struct observer *o, struct closing *closing,
			    struct tracked_conn *conn)
{
	TAILQ_REMOVE(&o->closes->unowned, closing, link);
	o->closes->nr_unowned--;
	if (!conn) {
		free_closing(closing);
		return;
	}
	conn_learn_peer(o, conn, &closing->disconnect.peer);
	attach_conn(o, closing, conn, closing->disconnect.time);
}

/* @ev is a sign that @conn has ended. NULL if that has long been settled. */
static struct closing *begin_closing(struct observer *o,
				     struct tracked_conn *conn,
				     const struct event *ev)
{
	struct closing *closing;

	if (conn->closed)
		return conn->closing;
	TAILQ_FOREACH(closing, &o->closes->unowned, link)
	{
		if (conn->side == SIDE_CLIENT &&
		    !address_conflict(&conn->identity.peer,
				      &closing->disconnect.peer)) {
			give_disconnect(o, closing, conn);
			return closing;
		}
	}
	closing = xzalloc(sizeof(*closing));
	event_keep(&closing->evidence, ev);
	attach_conn(o, closing, conn, o->now);
	return closing;
}

static void revise(struct observer *o, struct closing *closing)
{
	if (closing->settled)
		closing_infer(o, closing);
}

struct tracked_conn *close_guess_conn(struct observer *o)
{
	const struct closing *closing;
	int steps = 0;

	for_each_recent(closing, o->closes, steps)
		if (closing->conn->side == SIDE_CLIENT &&
		    o->now < closing->conn->closed + HINDSIGHT)
			return closing->conn;
	if (!conn_search(o, &(struct conn_search){}, SIDE_CLIENT, NULL))
		return conn_new(o, SIDE_CLIENT);
	return conn_only(o, SIDE_CLIENT, NULL);
}

void close_note_completion(struct observer *o, struct tracked_conn *conn,
			   const struct event *ev, enum queue queue)
{
	bool flushed = event_int(ev, F_STATUS) == WC_FLUSHED;
	struct closing *closing = begin_closing(o, conn, ev);

	if (queue == QUEUE_RECV && !conn->recv_flushed)
		conn->recv_flushed = o->now;
	if (closing && !flushed && !closing->broken) {
		closing->broken = true;
		revise(o, closing);
	}
}

void close_never_up(struct observer *o, struct tracked_conn *conn,
		    const struct event *ev)
{
	struct closing *closing = conn ? begin_closing(o, conn, ev) : NULL;

	if (!closing || closing->final)
		return;
	closing->final = true;
	closing_state(o, closing, event_basis(ev),
		      &(struct close_fact){ .end = END_NEVER_UP });
}

static void on_close(struct observer *o, const struct event *ev)
{
	struct tracked_conn *conn = conn_find(o, ev, QUEUE_SEND);
	struct closing *closing;

	/* A second close of one number is that of a reloaded module's connection. */
	if (conn && conn->closed && (!conn->closing || conn->closing->final))
		conn_forget(o, conn);
	conn = conn_get(o, ev, QUEUE_SEND);
	if (!conn)
		return;
	conn_learn(o, conn, ev);
	closing = begin_closing(o, conn, ev);
	closing->final = true;
	event_keep(&closing->evidence, ev);
	closing_state(o, closing, BASIS_MEASURED,
		      &(struct close_fact){
			      .reason = event_num(ev, F_REASON),
			      .in_flight = event_num(ev, F_IN_FLIGHT),
			      .xid = event_num(ev, F_XID),
			      .after_revoke = closed_after_revoke(conn) });
}

static void on_device_removal(struct observer *o, const struct event *ev)
{
	struct address peer = event_address(ev, S_PEER);
	struct tracked_conn *conn = NULL;

	if (event_side(ev) == SIDE_CLIENT)
		conn = conn_only(o, SIDE_CLIENT, &peer);
	fault_raise(o, conn, ev);
	if (conn)
		begin_closing(o, conn, ev)->removed = true;
}

/* No flush has shown whose disconnect this is: take one that has been idle since. */
static void place_disconnect(struct observer *o, struct closing *closing)
{
	const struct disconnect *disconnect = &closing->disconnect;
	struct tracked_conn *conn, *best = NULL;
	struct conn_search search = {};

	while ((conn = conn_search(o, &search, SIDE_CLIENT, &disconnect->peer)))
		if (!conn->closed && conn->active <= disconnect->time &&
		    (!best || conn->active > best->active))
			best = conn;
	if (!best && !o->observed->numbered)
		best = conn_new(o, SIDE_CLIENT);
	give_disconnect(o, closing, best);
}

/* The connection to @peer that has shown flushes and no disconnect, or NULL. */
static struct closing *awaiting_disconnect(struct observer *o,
					   const struct address *peer)
{
	struct closing *closing, *found = NULL;
	int steps = 0;

	for_each_recent(closing, o->closes, steps) {
		const struct tracked_conn *conn = closing->conn;

		if (conn->side != SIDE_CLIENT || closing->disconnect.time ||
		    address_conflict(&conn->identity.peer, peer))
			continue;
		if (!found || o->now < conn->closed + HINDSIGHT)
			found = closing;
	}
	return found;
}

static void on_disconnect(struct observer *o, const struct event *ev)
{
	struct close_tracker *t = o->closes;
	struct disconnect disconnect = {
		.time = o->now,
		.peer = event_address(ev, S_PEER),
		.status = event_int(ev, F_CONNECT_STATUS),
	};
	unsigned int slot = (u32)o->pid % INTENT_SLOTS;
	struct disconnect *expected = &t->intents[slot].expected;
	struct closing *closing;

	if (t->intents[slot].pid == o->pid &&
	    !address_conflict(&expected->peer, &disconnect.peer))
		disconnect.intent = expected->intent;
	expected->intent = INTENT_UNKNOWN;

	if (event_has(ev, F_R_XPRT))
		closing = begin_closing(o,
					conn_by_pointer(o,
							event_num(ev, F_R_XPRT),
							false),
					ev);
	else
		closing = awaiting_disconnect(o, &disconnect.peer);
	if (closing) {
		conn_learn_peer(o, closing->conn, &disconnect.peer);
	} else {
		if (t->nr_unowned >= SEARCH_MAX)
			place_disconnect(o, TAILQ_FIRST(&t->unowned));
		closing = xzalloc(sizeof(*closing));
		TAILQ_INSERT_TAIL(&t->unowned, closing, link);
		t->nr_unowned++;
	}
	closing->disconnect = disconnect;
	if (!closing->final)
		event_keep(&closing->evidence, ev);
	revise(o, closing);
}

static bool is_recent(struct observer *o, const struct disconnect *order,
		      const struct address *peer)
{
	return order->time && o->now < order->time + HINDSIGHT &&
	       address_same(&order->peer, peer);
}

/* The RPC layer's events come just before the disconnect, in the same thread. */
static void on_rpc_layer(struct observer *o, const struct event *ev)
{
	struct disconnect order = { .time = o->now,
				    .peer = event_address(ev, S_PEER) };
	unsigned int slot = (u32)o->pid % INTENT_SLOTS;
	struct close_tracker *t = o->closes;

	if (ev->id == EV_XPRT_DISCONNECT_FORCE) {
		/* The flushes of a close that the client chose also ask for one. */
		if (!is_recent(o, &t->chosen, &order.peer))
			t->forced = order;
		return;
	}
	if (ev->id == EV_XPRT_DESTROY)
		order.intent = INTENT_UNMOUNT;
	else if (is_recent(o, &t->forced, &order.peer))
		order.intent = INTENT_FORCED;
	if (order.intent != INTENT_FORCED)
		t->chosen = order;
	t->intents[slot].pid = o->pid;
	t->intents[slot].expected = order;
}

void close_note_connect(struct observer *o, const struct address *peer)
{
	struct closing *closing;
	int steps = 0;

	for_each_recent(closing, o->closes, steps)
		if (!address_conflict(&closing->conn->identity.peer, peer))
			closing->conn->retried = true;
}

void close_note_first_call(struct observer *o, u32 xid)
{
	struct closing *closing;
	int steps = 0;

	for_each_recent(closing, o->closes, steps) {
		const struct tracked_conn *conn = closing->conn;

		if (conn->side != SIDE_CLIENT ||
		    !xids_near(&conn->xids, xid, 2 * XID_REORDER))
			continue;
		if (conn->closed < conn->active + NOT_IDLE) {
			closing->resumed = true;
			revise(o, closing);
		}
		return;
	}
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not see TAILQ_REMOVE() change a head */
static void advance(struct observer *o)
{
	struct close_tracker *t = o->closes;
	struct closing *closing;

	while ((closing = TAILQ_FIRST(&t->unowned)) &&
	       is_due(o, closing->disconnect.time, HINDSIGHT))
		place_disconnect(o, closing);
	while (t->unsettled && is_due(o, t->unsettled->conn->closed, HINDSIGHT))
		settle_next(o);
	while ((closing = TAILQ_FIRST(&t->all)) &&
	       has_lasted(o, closing->conn->closed, LINGER))
		forget_oldest(o);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

static void create(struct observer *o)
{
	o->closes = xzalloc(sizeof(*o->closes));
	TAILQ_INIT(&o->closes->all);
	TAILQ_INIT(&o->closes->unowned);
}

static void destroy(struct observer *o)
{
	struct close_tracker *t = o->closes;
	struct closing *closing, *next;

	TAILQ_CONCAT(&t->all, &t->unowned, link);
	for (closing = TAILQ_FIRST(&t->all); closing; closing = next) {
		next = TAILQ_NEXT(closing, link);
		free_closing(closing);
	}
	free(t);
}

const struct tracker close_tracker = {
	.follow = {
		[EV_RPCRDMA_CONN_CLOSE] = on_close,
		[EV_XPRTRDMA_DEVICE_REMOVAL] = on_device_removal,
		[EV_SVCRDMA_DEVICE_REMOVAL] = on_device_removal,
		[EV_XPRTRDMA_DISCONNECT] = on_disconnect,
		[EV_XPRT_DESTROY] = on_rpc_layer,
		[EV_XPRT_DISCONNECT_FORCE] = on_rpc_layer,
		[EV_XPRT_DISCONNECT_AUTO] = on_rpc_layer,
	},
	.create = create,
	.advance = advance,
	.destroy = destroy,
};
