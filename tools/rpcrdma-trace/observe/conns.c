// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "observe/conns.h"
#include "util/text.h"

/* How many of the latest connections are searched. */
#define SEARCH_MAX 512

/* The module announces a live connection far more often than this. */
#define ANNOUNCE_PATIENCE (30 * NSEC_PER_SEC)

/* How many connections are checked for that each time the clock advances. */
#define REVIEW_BATCH 64

TAILQ_HEAD(conn_list, tracked_conn);

/**
 * struct conn_tracker - the connections being followed
 * @all: oldest first
 * @setup: what other subsystems said, in the thread @setup_pid, of a connection
 *	that is about to appear
 * @guessed: the latest result of conn_by_xid()
 * @review: where the check for connections that have gone unseen goes on
 */
struct conn_tracker {
	struct conn_list all;
	unsigned int count;
	u64 keys;
	struct map by_number, by_cq, by_pointer;
	struct conn_fact setup;
	int setup_pid;
	u64 setup_time;
	struct tracked_conn *guessed, *review;
};

static u64 cq_key(enum side side, enum queue queue, u32 cq)
{
	return map_key(side * QUEUE_NR + queue, cq);
}

static bool is_followed(const struct tracked_conn *conn)
{
	return conn->link.tqe_prev;
}

struct fact fact_about(struct observer *o, enum fact_kind kind,
		       const struct tracked_conn *conn)
{
	return (struct fact){ .kind = kind,
			      .side = conn ? conn->side : SIDE_CLIENT,
			      .time = o->now,
			      .conn = conn ? conn->key : 0 };
}

static void announce(struct observer *o, struct tracked_conn *conn)
{
	struct fact fact = fact_about(o, FACT_CONN, conn);

	fact.basis = conn->identity.number ? BASIS_MEASURED : BASIS_INFERRED;
	fact.identity = &conn->identity;
	if (is_followed(conn))
		emit(o, &fact);
}

void conn_hold(struct tracked_conn **slot, struct tracked_conn *conn)
{
	if (conn)
		conn->users++;
	if (*slot && !--(*slot)->users)
		free(*slot);
	*slot = conn;
}

static void unbind_cq(struct conn_tracker *t, struct tracked_conn *conn,
		      enum queue queue)
{
	if (conn->has_cq[queue])
		map_remove_if(&t->by_cq,
			      cq_key(conn->side, queue, conn->cq[queue]), conn);
}

void conn_forget(struct observer *o, struct tracked_conn *conn)
{
	struct conn_tracker *t = o->conns;

	if (!is_followed(conn))
		return;
	if (t->guessed == conn)
		t->guessed = NULL;
	if (t->review == conn)
		t->review = TAILQ_NEXT(conn, link);
	unbind_cq(t, conn, QUEUE_SEND);
	unbind_cq(t, conn, QUEUE_RECV);
	map_remove_if(&t->by_number, conn->identity.number, conn);
	map_remove_if(&t->by_pointer, conn->pointer, conn);
	TAILQ_REMOVE(&t->all, conn, link);
	conn->link.tqe_prev = NULL;
	t->count--;
	conn_hold(&conn, NULL);
}

void conn_drop(struct observer *o, struct tracked_conn *conn, enum conn_end end)
{
	struct fact fact = fact_about(o, FACT_CLOSE, conn);

	fact.close = &(struct close_fact){ .end = end };
	if (!conn->closed)
		emit(o, &fact);
	conn_forget(o, conn);
}

static struct tracked_conn *create(struct observer *o, enum side side,
				   u32 number)
{
	struct tracked_conn *conn = xzalloc(sizeof(*conn));
	struct conn_tracker *t = o->conns;

	if (t->count >= OBSERVER_MAX_CONNS) {
		conn_drop(o, TAILQ_FIRST(&t->all), END_UNSEEN);
		o->observed->shed_conns++;
	}
	if (t->setup_pid == o->pid && t->setup_time &&
	    o->now < t->setup_time + HINDSIGHT)
		conn->identity = t->setup;
	if (t->setup_pid == o->pid)
		t->setup_time = 0;
	conn->identity.number = number;
	conn->key = ++t->keys;
	conn->side = side;
	conn->creator = o->pid;
	conn->gaps = o->coverage.gaps;
	conn->users = 1;
	TAILQ_INSERT_TAIL(&t->all, conn, link);
	t->count++;
	if (number)
		map_put(&t->by_number, number, conn);
	announce(o, conn);
	return conn;
}

struct tracked_conn *conn_new(struct observer *o, enum side side)
{
	return create(o, side, 0);
}

void conn_bind_cq(struct observer *o, struct tracked_conn *conn,
		  enum queue queue, u32 cq)
{
	if (!is_followed(conn))
		return;
	unbind_cq(o->conns, conn, queue);
	conn->cq[queue] = cq;
	conn->has_cq[queue] = true;
	map_put(&o->conns->by_cq, cq_key(conn->side, queue, cq), conn);
}

static struct tracked_conn *find_by_cq(struct observer *o, enum side side,
				       enum queue queue, u32 cq)
{
	struct map *by_cq = &o->conns->by_cq;
	struct tracked_conn *conn = map_get(by_cq, cq_key(side, queue, cq));

	if (likely(conn))
		return conn;
	/* A connection's Send CQ is allocated just before its Receive CQ. */
	conn = map_get(by_cq, queue == QUEUE_SEND ?
				      cq_key(side, QUEUE_RECV, cq + 1) :
				      cq_key(side, QUEUE_SEND, cq - 1));
	if (!conn || conn->has_cq[queue])
		return NULL;
	conn_bind_cq(o, conn, queue, cq);
	return conn;
}

struct tracked_conn *conn_numbered(struct observer *o, const struct event *ev)
{
	return map_get(&o->conns->by_number, event_num(ev, F_CONN));
}

struct tracked_conn *conn_find(struct observer *o, const struct event *ev,
			       enum queue queue)
{
	struct tracked_conn *conn;

	if (event_has(ev, F_CONN)) {
		conn = conn_numbered(o, ev);
		return conn && conn->side == event_side(ev) ? conn : NULL;
	}
	if (!event_has(ev, F_CQ_ID))
		return NULL;
	return find_by_cq(o, event_side(ev), queue, event_num(ev, F_CQ_ID));
}

static struct tracked_conn *
get_numbered(struct observer *o, const struct event *ev, enum queue queue)
{
	u32 number = event_num(ev, F_CONN);
	struct tracked_conn *conn = NULL;

	/* An event that the module leaves as stock has it may have come first. */
	if (event_has(ev, F_CQ_ID))
		conn = map_get(&o->conns->by_cq,
			       cq_key(event_side(ev), queue,
				      event_num(ev, F_CQ_ID)));
	else if (event_has(ev, F_RECV_CQ))
		conn = find_by_cq(o, event_side(ev), QUEUE_RECV,
				  event_num(ev, F_RECV_CQ));
	if (!conn || conn->identity.number || conn->closed)
		return create(o, event_side(ev), number);
	conn->identity.number = number;
	map_put(&o->conns->by_number, number, conn);
	announce(o, conn);
	return conn;
}

struct tracked_conn *conn_get(struct observer *o, const struct event *ev,
			      enum queue queue)
{
	struct tracked_conn *conn = conn_find(o, ev, queue);

	if (unlikely(!conn)) {
		if (event_num(ev, F_CONN))
			conn = get_numbered(o, ev, queue);
		else if (!event_has(ev, F_CONN) && event_has(ev, F_CQ_ID))
			conn = conn_new(o, event_side(ev));
		else
			return NULL;
	}
	if (unlikely(!conn->has_cq[queue]) && event_has(ev, F_CQ_ID))
		conn_bind_cq(o, conn, queue, event_num(ev, F_CQ_ID));
	return conn;
}

struct tracked_conn *conn_get_live(struct observer *o, const struct event *ev,
				   enum queue queue, u64 since)
{
	struct tracked_conn *old = conn_get(o, ev, queue), *conn;

	if (likely(!old || !old->closed))
		return old;
	/* Receives complete in order, but other work may trail behind a close. */
	if (old->identity.number ? since < old->closed + HINDSIGHT :
				   !old->recv_flushed)
		return old;
	conn = create(o, old->side, old->identity.number);
	for (queue = 0; queue < QUEUE_NR && !conn->identity.number; queue++)
		if (old->has_cq[queue])
			conn_bind_cq(o, conn, queue, old->cq[queue]);
	return conn;
}

struct tracked_conn *conn_by_pointer(struct observer *o, u64 pointer,
				     bool is_live)
{
	struct tracked_conn *conn = map_get(&o->conns->by_pointer, pointer);

	if (!conn || (conn->closed && is_live)) {
		conn = conn_new(o, SIDE_CLIENT);
		conn->pointer = pointer;
		map_put(&o->conns->by_pointer, pointer, conn);
	}
	return conn;
}

struct tracked_conn *conn_search(struct observer *o, struct conn_search *search,
				 enum side side, const struct address *peer)
{
	struct tracked_conn *conn = search->conn;

	while (search->steps < SEARCH_MAX) {
		conn = search->steps++ ? TAILQ_PREV(conn, conn_list, link) :
					 TAILQ_LAST(&o->conns->all, conn_list);
		if (!conn)
			break;
		if (conn->side == side &&
		    (!peer || !address_conflict(&conn->identity.peer, peer))) {
			search->conn = conn;
			return conn;
		}
	}
	return NULL;
}

struct tracked_conn *conn_only(struct observer *o, enum side side,
			       const struct address *peer)
{
	struct tracked_conn *conn, *found = NULL;
	struct conn_search search = {};

	while ((conn = conn_search(o, &search, side, peer))) {
		if (conn->closed)
			continue;
		if (found)
			return NULL;
		found = conn;
	}
	return found;
}

struct tracked_conn *conn_by_xid(struct observer *o, u32 xid)
{
	struct tracked_conn *conn = o->conns->guessed;
	struct conn_search search = {};

	do {
		if (conn && !conn->closed &&
		    xids_near(&conn->xids, xid, XID_FOREIGN)) {
			o->conns->guessed = conn;
			return conn;
		}
	} while ((conn = conn_search(o, &search, SIDE_CLIENT, NULL)));
	return NULL;
}

/* Some events give an address without its port. */
static void learn_address(struct address *known, struct address told)
{
	if (address_known(&told) && !known->port &&
	    !address_conflict(known, &told))
		*known = told;
}

static void learn_identity(struct conn_fact *identity, const struct event *ev)
{
	if (event_has(ev, F_MAX_CREDITS))
		identity->max_credits = event_num(ev, F_MAX_CREDITS);
	if (!identity->peer.port)
		learn_address(&identity->peer, event_address(ev, S_PEER));
	if (!identity->local.port)
		learn_address(&identity->local, event_address(ev, S_LOCAL));
	if (event_str(ev, S_DEVICE))
		text_copy(identity->device, DEVICE_SIZE,
			  event_str(ev, S_DEVICE));
	if (event_num(ev, F_QPN))
		identity->qpn = event_num(ev, F_QPN);
}

void conn_learn(struct observer *o, struct tracked_conn *conn,
		const struct event *ev)
{
	learn_identity(&conn->identity, ev);
	announce(o, conn);
}

void conn_learn_peer(struct observer *o, struct tracked_conn *conn,
		     const struct address *peer)
{
	learn_address(&conn->identity.peer, *peer);
	announce(o, conn);
}

void conn_count(struct observer *o, struct tracked_conn *conn, int change)
{
	struct fact fact = fact_about(o, FACT_LEVELS, conn);

	/* Lost events may have held the ends of those counted so far. */
	if (unlikely(conn->gaps != o->coverage.gaps)) {
		conn->gaps = o->coverage.gaps;
		conn->in_flight = 0;
	}
	if (change > 0 || conn->in_flight)
		conn->in_flight += change;
	fact.levels = &(struct levels_fact){ .known = LEVELS_CALLS,
					     .in_flight = conn->in_flight,
					     .credits = conn->credits };
	if (!o->finished)
		emit(o, &fact);
}

void conn_prepare(struct observer *o, const struct event *ev)
{
	struct conn_tracker *t = o->conns;

	if (t->setup_pid != o->pid || !t->setup_time ||
	    ev->id == EV_CM_ID_ATTACH)
		t->setup = (struct conn_fact){};
	t->setup_pid = o->pid;
	t->setup_time = o->now;
	learn_identity(&t->setup, ev);
}

/* A connection whose close was among lost events is no longer announced. */
static void advance(struct observer *o)
{
	struct conn_tracker *t = o->conns;

	if (!o->coverage.complete || !o->coverage.gaps || o->finished)
		return;
	if (!t->review)
		t->review = TAILQ_FIRST(&t->all);
	for (int i = 0; i < REVIEW_BATCH && t->review; i++) {
		struct tracked_conn *conn = t->review;

		t->review = TAILQ_NEXT(conn, link);
		if (conn->announced && !conn->closed &&
		    has_lasted(o, max_u64(conn->announced, conn->active),
			       ANNOUNCE_PATIENCE))
			conn_drop(o, conn, END_UNSEEN);
	}
}

static void create_tracker(struct observer *o)
{
	o->conns = xzalloc(sizeof(*o->conns));
	TAILQ_INIT(&o->conns->all);
}

static void destroy(struct observer *o)
{
	struct conn_tracker *t = o->conns;
	struct tracked_conn *conn, *next;

	for (conn = TAILQ_FIRST(&t->all); conn; conn = next) {
		next = TAILQ_NEXT(conn, link);
		conn_hold(&conn, NULL);
	}
	map_clear(&t->by_number, NULL);
	map_clear(&t->by_cq, NULL);
	map_clear(&t->by_pointer, NULL);
	free(t);
}

const struct tracker conn_tracker = {
	.follow = {
		[EV_CM_QP_CREATE] = conn_prepare,
		[EV_CM_ID_ATTACH] = conn_prepare,
	},
	.create = create_tracker,
	.advance = advance,
	.destroy = destroy,
};
