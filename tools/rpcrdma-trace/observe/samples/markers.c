// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "observe/pending.h"
#include "observe/samples/markers.h"
#include "observe/sleeps.h"

#define RDMA_LISTENER "rdma:"

static void on_task(const struct record *r)
{
	struct pending *rpc = record_add(r, ITEM_PENDING, sizeof(*rpc),
					 KEYS("client", "id", "xid", "proc"));

	if (!rpc)
		return;
	rpc->xid = record_number(r, "xid");
	rpc->peer = record_address(r, "peer");
	rpc->proc = procedure_by_name(r->o->options.procedures,
				      record_word(r, "program"),
				      record_number(r, "vers"),
				      record_word(r, "proc"));
	rpc->left = min_u64(record_number(r, "left_ms"), UINT32_MAX) *
		    NSEC_PER_MSEC;
	rpc->queued = QUEUED_NR;
	record_copy(rpc->dev, r, "dev");
	pending_locate(rpc, record_word(r, "action"), record_word(r, "queue"));
}

static void on_call(const struct record *r)
{
	struct pending *rpc = record_add(r, ITEM_PENDING, sizeof(*rpc), NULL);

	if (!rpc)
		return;
	item_measure(&rpc->item, record_number(r, "age_us") * NSEC_PER_USEC);
	rpc->side = SIDE_SERVER;
	rpc->at = PHASE_SERVICE;
	rpc->queued = QUEUED_NR;
	rpc->xid = record_number(r, "xid");
	rpc->peer = record_address(r, "peer");
	rpc->proc = procedure_by_number(r->o->options.procedures,
					record_number(r, "prog"),
					record_number(r, "vers"),
					record_number(r, "proc"), 0);
}

/* One that is between two attempts to connect calls itself closed. */
static void on_transport(const struct record *r)
{
	bool connected = record_says(r, "state", "connected");
	const char *const *keys = connected ? KEYS("name", "last_used") :
					      KEYS("name");
	u32 queued = record_number(r, "queued");
	struct transport *transport = record_add(r, ITEM_TRANSPORT,
						 sizeof(*transport),
						 queued ? keys : NULL);

	if (!transport)
		return;
	transport->peer = record_address(r, "peer");
	transport->queued = queued;
	transport->stage = connected ? TRANSPORT_CONNECTED :
				       TRANSPORT_CONNECTING;
}

static void on_thread(const struct record *r)
{
	size_t size = strlen(record_word(r, "stack")) + 1;
	struct thread *thread = record_add(r, ITEM_THREAD,
					   sizeof(*thread) + size,
					   KEYS("pid", "switches", "state"));

	if (!thread)
		return;
	thread->pid = record_number(r, "pid");
	thread->mount_id = record_number(r, "mount");
	thread->name =
		process_name(r->o->options.procedures, record_word(r, "name"));
	if (!record_says(r, "role", "nfsd"))
		thread->role = record_says(r, "role", "user") ? THREAD_USER :
								THREAD_KERNEL;
	text_copy(thread->stack, size, record_word(r, "stack"));
	thread->runnable = record_says(r, "state", "R");
	thread->sleep = sleep_of_thread(thread, *record_word(r, "state"));
}

static void on_endpoint(const struct record *r)
{
	struct endpoint *endpoint =
		record_add(r, ITEM_ENDPOINT, sizeof(*endpoint),
			   KEYS("device", "id", "qp_state"));

	if (!endpoint)
		return;
	endpoint->local = record_address(r, "local");
	endpoint->peer = record_address(r, "peer");
	endpoint->listens = record_says(r, "state", "LISTEN");
	endpoint->up = record_says(r, "qp_state", "RTS");
	record_copy(endpoint->device, r, "device");
}

/* Several sources tell of a port, in any order. */
static struct port *port_of(const struct record *r, const struct port **before)
{
	const struct sample_tracker *t = r->o->samples;
	u64 key = record_key(r, ITEM_PORT, KEYS("device", "port"));
	struct port *port = map_get(&t->open.items, key);

	*before = map_get(&t->last.items, key);
	if (!port)
		port = record_add(r, ITEM_PORT, sizeof(*port),
				  KEYS("device", "port"));
	if (!port)
		return NULL;
	record_copy(port->device, r, "device");
	port->number = record_number(r, "port");
	if (*before)
		port->item.since = (*before)->item.time;
	return port;
}

static void on_link(const struct record *r)
{
	const struct port *before;
	struct port *port = port_of(r, &before);

	if (!port)
		return;
	event_keep(&port->item.evidence, r->ev);
	record_copy(port->netdev, r, "netdev");
	port->down = *record_word(r, "state") &&
		     !record_says(r, "state", "ACTIVE");
}

static struct port *count(const struct record *r, enum port_count what,
			  const char *key)
{
	const struct state *last = r->o->samples->last.state;
	const struct port *before;
	struct port *port = port_of(r, &before);

	if (!port)
		return NULL;
	port->counts[what] += record_number(r, key);
	if (before && last->read & BIT(SOURCE_COUNTERS))
		port->grown[what] =
			sub_or_zero(port->counts[what], before->counts[what]);
	return port;
}

static void on_counter(const struct record *r)
{
	if (counter_shows_loss(record_word(r, "name")))
		count(r, COUNT_LOSSES, "value");
	else if (record_says(r, "name", "sent_pkts") ||
		 record_says(r, "name", "port_xmit_packets"))
		count(r, COUNT_PACKETS, "value");
}

static void on_cm(const struct record *r)
{
	struct port *port = count(r, COUNT_REJECTS, "rejects");

	count(r, COUNT_RECEIPTS, "receipts");
	if (port)
		port->has_cm = true;
}

static void on_route(const struct record *r)
{
	struct route *route = record_add(r, ITEM_ROUTE, sizeof(*route), NULL);

	if (!route)
		return;
	route->server = record_address(r, "server");
	route->wanted = record_number(r, "wanted");
	route->ipoib = record_number(r, "ipoib");
	route->no_neighbour = *record_word(r, "neighbour");
	record_copy(route->netdevs, r, "netdevs");
}

static void on_mount(const struct record *r)
{
	struct mount *mount = record_add(r, ITEM_MOUNT, sizeof(*mount), NULL);

	if (!mount)
		return;
	record_copy(mount->point, r, "point");
	record_copy(mount->dev, r, "dev");
	mount->server = record_address(r, "server");
	mount->rdma = g_str_has_prefix(record_word(r, "proto"), "rdma");
	mount->has_sessions = g_str_has_prefix(record_word(r, "vers"), "4.") &&
			      !record_says(r, "vers", "4.0");
	mount->id = record_number(r, "id");
	mount->rsize = record_number(r, "rsize");
	mount->wsize = record_number(r, "wsize");
	mount->timeout = min_u64(record_number(r, "timeo"), UINT32_MAX) *
			 (NSEC_PER_SEC / 10);
}

static void on_address(const struct record *r)
{
	struct own_address *own =
		record_add(r, ITEM_ADDRESS, sizeof(*own), NULL);

	if (own)
		own->address = record_address(r, "address");
}

static void on_symbol(const struct record *r)
{
	struct mismatch *mismatch =
		record_add(r, ITEM_MISMATCH, sizeof(*mismatch), NULL);

	if (!mismatch)
		return;
	record_copy(mismatch->symbol, r, "name");
	record_copy(mismatch->provider, r, "of");
}

static void on_setting(const struct record *r)
{
	static const char *const names[LIMIT_NR] = {
		[LIMIT_THREADS] = "nfsd_threads",
		[LIMIT_SERVER_CREDITS] = "max_requests",
		[LIMIT_CLIENT_CREDITS] = "rdma_slot_table_entries",
		[LIMIT_SESSION_SLOTS] = "max_session_slots",
	};
	struct state *state = r->state;
	const char *at = record_word(r, "value");

	for (enum limit limit = 0; limit < LIMIT_NR; limit++)
		if (record_says(r, "name", names[limit]))
			state->limits[limit] = record_number(r, "value");
	if (!record_says(r, "name", "listener"))
		return;
	state->listeners_known = true;
	for (size_t i = 0; i < ARRAY_SIZE(state->rdma_ports) &&
			   (at = strstr(at, RDMA_LISTENER));
	     i++) {
		at += strlen(RDMA_LISTENER);
		state->rdma_ports[i] = strtoul(at, NULL, 10);
	}
}

static void note_source(const struct record *r, bool late)
{
	enum state_source source = 0;
	struct unread *unread;

	while (source < SOURCE_NR &&
	       !record_says(r, "source", snapshot_source_name(source)))
		source++;
	if (source == SOURCE_NR || r->state->read & BIT(source))
		return;
	if (!late && !*record_word(r, "error")) {
		r->state->read |= BIT(source);
		return;
	}
	unread = record_add(r, ITEM_UNREAD, sizeof(*unread), NULL);
	if (!unread)
		return;
	unread->source = source;
	unread->late = late;
	unread->denied = record_says(r, "error", "EACCES") ||
			 record_says(r, "error", "EPERM");
}

static void on_read(const struct record *r)
{
	note_source(r, false);
}

static void on_late(const struct record *r)
{
	note_source(r, true);
}

static void on_unlisted(const struct record *r)
{
	r->state->unlisted += (u32)record_number(r, "count");
}

static const struct {
	const char *kind;
	void (*take)(const struct record *r);
} kinds[] = {
	{ "read", on_read },
	{ "late", on_late },
	{ "unlisted", on_unlisted },
	{ "task", on_task },
	{ "call", on_call },
	{ "transport", on_transport },
	{ "thread", on_thread },
	{ "endpoint", on_endpoint },
	{ "link", on_link },
	{ "counter", on_counter },
	{ "cm", on_cm },
	{ "route", on_route },
	{ "mount", on_mount },
	{ "address", on_address },
	{ "symbol", on_symbol },
	{ "setting", on_setting },
};

void marker_take(const struct record *r, const char *kind)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcmp(kind, kinds[i].kind))
			kinds[i].take(r);
}
