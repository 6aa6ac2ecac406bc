// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "observe/state.h"

static void item_free(struct item *item)
{
	free(item->evidence);
	free(item);
}

void state_keep(struct state **slot, struct state *state)
{
	struct state *old = *slot;

	if (state)
		state->users++;
	*slot = state;
	if (!old || --old->users)
		return;
	for (enum item_kind kind = 0; kind < ITEM_NR; kind++) {
		struct item *item, *next;

		for (item = old->items[kind].first; item; item = next) {
			next = item->next;
			item_free(item);
		}
	}
	free(old);
}

bool state_add(struct state *state, enum item_kind kind, struct item *item)
{
	struct item_list *list = &state->items[kind];

	if (list->count == STATE_ITEMS_MAX) {
		state->unlisted++;
		item_free(item);
		return false;
	}
	item->next = NULL;
	if (list->count++)
		list->last->next = item;
	else
		list->first = item;
	list->last = item;
	return true;
}

static bool has_lasted(const struct item *item, u64 patience)
{
	return item_age(item) && item_age(item) >= patience;
}

bool pending_is_stuck(const struct pending *rpc, u64 patience)
{
	return has_lasted(&rpc->item, patience);
}

bool transport_is_stuck(const struct transport *transport, u64 patience)
{
	return transport->queued && has_lasted(&transport->item, patience);
}

/* A frozen thread does not wake by itself, so two samples are enough. */
bool thread_is_stuck(const struct thread *thread, u64 patience)
{
	return thread->sleep != SLEEP_NONE &&
	       has_lasted(&thread->item,
			  thread->sleep == SLEEP_FROZEN ? 0 : patience);
}

bool state_has_hang(const struct state *state, u64 patience, u64 before)
{
	const struct transport *transport;
	const struct thread *thread;
	const struct pending *rpc;

	for_each_item(rpc, state, ITEM_PENDING) {
		if (pending_is_stuck(rpc, patience) &&
		    rpc->item.since <= before)
			return true;
	}
	for_each_item(transport, state, ITEM_TRANSPORT) {
		if (transport_is_stuck(transport, patience) &&
		    transport->item.since <= before)
			return true;
	}
	/* Any other thread may be waiting for a mount that does not use RDMA. */
	for_each_item(thread, state, ITEM_THREAD) {
		if (thread_is_stuck(thread, patience) &&
		    thread->item.since <= before &&
		    (thread->role == THREAD_NFSD ||
		     thread->sleep == SLEEP_DRAIN ||
		     thread->sleep == SLEEP_PINNED))
			return true;
	}
	return false;
}

bool state_uses_rdma(const struct state *state)
{
	const struct mount *mount;

	for_each_item(mount, state, ITEM_MOUNT) {
		if (mount->rdma)
			return true;
	}
	return state->items[ITEM_TRANSPORT].count ||
	       state->items[ITEM_ENDPOINT].count || state_listens(state, 0);
}

bool state_owns(const struct state *state, const struct address *address)
{
	const struct own_address *own;

	for_each_item(own, state, ITEM_ADDRESS) {
		if (address_same(&own->address, address))
			return true;
	}
	return false;
}

bool state_listens(const struct state *state, u16 port)
{
	for (size_t i = 0; i < ARRAY_SIZE(state->rdma_ports); i++)
		if (state->rdma_ports[i] &&
		    (!port || state->rdma_ports[i] == port))
			return true;
	return false;
}

bool state_has_transport(const struct state *state,
			 const struct address *server,
			 enum transport_stage stage)
{
	const struct transport *transport;

	for_each_item(transport, state, ITEM_TRANSPORT) {
		if (address_same(&transport->peer, server) &&
		    transport->stage == stage &&
		    (stage == TRANSPORT_CONNECTED || transport->queued))
			return true;
	}
	return false;
}
