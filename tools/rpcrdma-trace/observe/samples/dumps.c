// SPDX-License-Identifier: GPL-2.0
#include "observe/samples/dumps.h"

/* A sample has one dump. Where there are no samples, each dump stands for one. */
static struct state *state_for_dump(struct observer *o, const struct event *ev)
{
	struct sample *open = &o->samples->open;
	u64 key = map_mix(map_key(event_num(ev, F_CONN), event_num(ev, F_XID)),
			  event_num(ev, F_PHASE));

	if (open->dumped)
		open->redumped |=
			o->now - open->dumped > DUMP_GAP ||
			(key == open->first_dumped && event_num(ev, F_XID));
	if (!o->samples->marked && (!open->state || open->redumped))
		sample_open(o->samples);
	if (!open->state || open->redumped)
		return NULL;
	if (!open->dumped)
		open->first_dumped = key;
	open->dumped = o->now;
	return open->state;
}

static void add_dumped_transport(const struct record *r, bool connecting)
{
	struct transport *transport =
		record_add(r, ITEM_TRANSPORT, sizeof(*transport), NULL);

	if (!transport)
		return;
	item_measure(&transport->item, event_duration(r->ev, F_AGE_US));
	transport->peer = event_address(r->ev, S_PEER);
	transport->stage = connecting ? TRANSPORT_CONNECTING :
					TRANSPORT_CLOSING;
	transport->queued = max_u64(event_num(r->ev, F_TOTAL), 1);
	transport->step = event_num(r->ev, F_STEP);
	transport->status = event_int(r->ev, F_STATUS);
}

static void state_waiting(struct observer *o, const struct event *ev, u64 phase)
{
	struct fact fact = { .kind = FACT_WAITING,
			     .basis = BASIS_MEASURED,
			     .side = event_side(ev),
			     .time = o->now };

	fact.waiting = &(struct waiting_fact){
		.peer = event_address(ev, S_PEER),
		.age = event_duration(ev, F_AGE_US),
		.connecting = phase == RPCRDMA_PENDING_CONNECT,
	};
	if (phase != RPCRDMA_PENDING_CLOSE)
		emit(o, &fact);
}

void dump_note_pending(struct observer *o, const struct event *ev)
{
	struct procedures *procedures = o->options.procedures;
	u64 phase = event_num(ev, F_PHASE);
	struct record r = { o, ev, .state = NULL };
	struct pending *rpc;

	/* Live tracing that takes no samples dumps only to see what waits now. */
	if (o->options.live && !o->samples->marked)
		state_waiting(o, ev, phase);
	else
		r.state = state_for_dump(o, ev);
	if (!r.state)
		return;
	if (phase == RPCRDMA_PENDING_CONNECT ||
	    phase == RPCRDMA_PENDING_CLOSE) {
		add_dumped_transport(&r, phase == RPCRDMA_PENDING_CONNECT);
		return;
	}
	rpc = record_add(&r, ITEM_PENDING, sizeof(*rpc), NULL);
	if (!rpc)
		return;
	item_measure(&rpc->item, event_duration(ev, F_AGE_US));
	rpc->side = event_side(ev);
	rpc->at = phase_by_number(phase);
	rpc->xid = event_num(ev, F_XID);
	rpc->queued = rpc->xid ? QUEUED_NR : QUEUED_CREDIT;
	rpc->conn = event_num(ev, F_CONN);
	rpc->pid = event_num(ev, F_OWNER);
	rpc->peer = event_address(ev, S_PEER);
	if (event_str(ev, S_COMM))
		rpc->process = process_name(procedures, event_str(ev, S_COMM));
	if (event_num(ev, F_PROG))
		rpc->proc = procedure_by_number(procedures,
						event_num(ev, F_PROG),
						event_num(ev, F_VERS),
						event_num(ev, F_PROC),
						event_num(ev, F_OP));
}
