// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "diagnose/clues.h"
#include "diagnose/hung_server.h"

/* Rows are tried in order, and each that some thread fits is a symptom. */
static const struct blockage {
	enum sleep sleep;
	enum code code;
	const char *where, *advice;
} blockages[] = {
	{ SLEEP_FROZEN_EXPORT, CODE_FILESYSTEM_STUCK,
	  "waiting to write to an exported file system that is frozen",
	  "RDMA is not at fault. Look for a snapshot or a backup that has not finished; 'fsfreeze --unfreeze DIRECTORY' lets the writes go on." },
	{ SLEEP_EXPORT, CODE_FILESYSTEM_STUCK,
	  "blocked in the exported file system",
	  "RDMA is not at fault. Check that the export's storage answers (iostat -x, the kernel log), and who else holds its locks (echo w > /proc/sysrq-trigger)." },
	{ SLEEP_FROZEN, CODE_NFSD_STUCK, "frozen",
	  "RDMA is not at fault. Thaw the cgroup that /proc/PID/cgroup names for an nfsd thread, or let the suspend finish." },
	{ SLEEP_UPCALL, CODE_NFSD_STUCK, "waiting for a daemon's answer",
	  "RDMA is not at fault. Check that rpc.mountd and nfsdcld run, and that the name service and the directory that they ask answer." },
	{ SLEEP_NFS, CODE_NFSD_STUCK, "blocked within nfsd",
	  "RDMA is not at fault. Look for a client that does not answer a recall (/proc/fs/nfsd/clients); else report it to linux-nfs with the bundle from 'doctor --output'." },
	{ SLEEP_TRANSPORT, CODE_STALLED, "waiting for the RDMA transport",
	  "A client has stopped acknowledging, or the device has stopped completing work. Run 'rpcrdma-trace doctor' on the client, and look for the driver's errors in the kernel log." },
	{ SLEEP_UNKNOWN, CODE_STALLED, "blocked",
	  "Run 'rpcrdma-trace doctor' as root, which can see where they sleep." },
};

/* A server has an address for each network. It is named by the one that clients wait on. */
static struct symptom server_symptom(const struct machine *m, enum code code,
				     const struct item *item)
{
	struct symptom symptom =
		machine_symptom(m, code, item, SIDE_SERVER, NULL);
	const struct traces *traces = m->trace->all;
	const struct transport *transport;
	const struct own_address *own;

	for_each_item(own, m->state, ITEM_ADDRESS) {
		if (!address_known(&symptom.local))
			symptom.local = own->address;
	}
	for (unsigned int i = 0; i < traces->count; i++) {
		if (!traces->list[i]->state)
			continue;
		for_each_item(transport, traces->list[i]->state,
			      ITEM_TRANSPORT) {
			if (transport->queued &&
			    state_owns(m->state, &transport->peer)) {
				symptom.local = transport->peer;
				return symptom;
			}
		}
	}
	if (m->state->items[ITEM_ADDRESS].count > 1)
		symptom.local = (struct address){};
	return symptom;
}

static bool tell_blockage(const struct machine *m, const struct blockage *row)
{
	const struct thread *thread, *first = NULL;
	unsigned int stuck = 0, all = 0;
	struct symptom symptom;
	GString *text;

	for_each_item(thread, m->state, ITEM_THREAD) {
		if (thread->role != THREAD_NFSD)
			continue;
		all++;
		if (thread->sleep == row->sleep &&
		    (thread_is_stuck(thread, m->patience) ||
		     explains_stall(m, thread)) &&
		    !stuck++)
			first = thread;
	}
	if (!first)
		return false;

	text = g_string_new(NULL);
	if (all == 1)
		g_string_append(text, "the server's only nfsd thread has");
	else if (stuck == all)
		g_string_append_printf(
			text, "all %u of the server's nfsd threads have", all);
	else
		g_string_append_printf(text,
				       "%u of the server's %u nfsd threads %s",
				       stuck, all, stuck == 1 ? "has" : "have");
	g_string_append_printf(text, " been %s", row->where);
	if (item_age(&first->item))
		g_string_append_printf(text, " for %s",
				       machine_age(&first->item).s);
	if (row->sleep != SLEEP_FROZEN && *first->stack)
		g_string_append_printf(text, ", in %.*s",
				       (int)strcspn(first->stack, ","),
				       first->stack);
	if (stuck == all)
		g_string_append(text,
				", so no Call is taken and no connect accepted");
	symptom = server_symptom(m, row->code, &first->item);
	symptom.sort = row->sleep;
	symptom.advice = row->advice;
	symptom.basis = row->code == CODE_STALLED ? BASIS_INFERRED :
						    BASIS_MEASURED;
	machine_report(m, &symptom, g_string_free(text, false));
	return true;
}

/* @explained: blocked threads have been told of, so these only add detail. */
static void tell_calls(const struct machine *m, enum phase phase,
		       bool explained)
{
	const struct pending *rpc, *oldest = NULL;
	struct symptom symptom;
	unsigned int count = 0;
	GString *text;

	for_each_item(rpc, m->state, ITEM_PENDING) {
		if (rpc->side != SIDE_SERVER || rpc->at != phase ||
		    !pending_is_stuck(rpc, m->patience))
			continue;
		count++;
		if (!oldest || rpc->item.since < oldest->item.since)
			oldest = rpc;
	}
	if (!oldest)
		return;

	text = g_string_new(NULL);
	g_string_append_printf(text,
			       "the server had held %s from %s for %s: %s",
			       procedure_call(oldest->proc).s,
			       address_host_text(&oldest->peer).s,
			       machine_age(&oldest->item).s,
			       phase_types[phase].stuck);
	if (count > 1)
		g_string_append_printf(text, "; %s more %s the same",
				       text_count(count - 1).s,
				       count == 2 ? "was" : "were");
	symptom = server_symptom(m, CODE_STALLED, &oldest->item);
	symptom.role = explained ? ROLE_SPARE : ROLE_PRIMARY;
	symptom.sort = phase;
	symptom.clue = clue_of_phase(phase);
	symptom.advice = phase_types[phase].advice;
	symptom.xid = oldest->xid;
	symptom.total = count;
	machine_report(m, &symptom, g_string_free(text, false));
}

void find_hung_server(const struct machine *m)
{
	bool explained = false;

	for (size_t i = 0; i < ARRAY_SIZE(blockages); i++)
		explained |= tell_blockage(m, &blockages[i]);
	for (enum phase phase = PHASE_PICKUP; phase <= PHASE_SEND; phase++)
		tell_calls(m, phase, explained);
}

bool server_is_sound(const struct state *state, u64 patience)
{
	const struct thread *thread;
	const struct pending *rpc;
	bool idle = false;

	for_each_item(thread, state, ITEM_THREAD) {
		if (thread->role != THREAD_NFSD)
			continue;
		if (thread_is_stuck(thread, patience))
			return false;
		idle |= thread->sleep == SLEEP_NONE && item_age(&thread->item);
	}
	for_each_item(rpc, state, ITEM_PENDING) {
		if (rpc->side == SIDE_SERVER && pending_is_stuck(rpc, patience))
			return false;
	}
	return idle;
}
