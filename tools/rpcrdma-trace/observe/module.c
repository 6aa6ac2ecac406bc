// SPDX-License-Identifier: GPL-2.0
#include "observe/client.h"
#include "observe/connects.h"
#include "observe/faults.h"
#include "observe/module.h"
#include "observe/results.h"
#include "observe/server.h"
#include "observe/sums.h"

static void read_phases(struct phases *phases, const struct event *ev,
			u64 total)
{
#define PHASE_FIELD(id, ...) { PHASE_##id, F_##id##_US },
	static const struct {
		enum phase phase;
		enum number_field field;
	} fields[] = { PHASES(PHASE_FIELD, PHASE_FIELD, PHASE_IGNORE) };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		enum phase phase = fields[i].phase;

		if (!event_has(ev, fields[i].field))
			continue;
		phases->ns[phase] =
			min_u64(event_duration(ev, fields[i].field), total);
		phases->known |= BIT(phase);
		total -= phases->ns[phase];
	}
}

static void read_rpc(struct observer *o, const struct event *ev,
		     struct rpc_fact *rpc)
{
	u64 total = event_duration(ev, F_TOTAL_US);

	*rpc = (struct rpc_fact){
		.start = max_u64(sub_or_zero(o->now, total), 1),
		.xid = event_num(ev, F_XID),
		.has_xid = event_has(ev, F_XID),
		.status = event_int(ev, F_STATUS),
		.call_bytes = event_num(ev, F_CALL_BYTES),
		.reply_bytes = event_num(ev, F_REPLY_BYTES),
		.timed = event_has(ev, F_TOTAL_US),
		.partial = event_num(ev, F_PARTIAL),
	};
	rpc->end = rpc->start + total;
	rpc->outcome = rpc->status ? OUTCOME_FAILED : OUTCOME_DONE;
	read_phases(&rpc->phases, ev, total);
	if (event_num(ev, F_PROG))
		rpc->proc = procedure_by_number(o->options.procedures,
						event_num(ev, F_PROG),
						event_num(ev, F_VERS),
						event_num(ev, F_PROC),
						event_num(ev, F_OP));
}

/* What the client's event has that the server's has not */
static void read_task(struct observer *o, const struct event *ev,
		      struct rpc_fact *rpc)
{
	if (event_int(ev, F_RESULT) < 0 && !rpc->status)
		rpc->result = event_int(ev, F_RESULT);
	if (!event_has(ev, F_OWNER))
		return;
	rpc->queue_measured = true;
	rpc->pid = event_num(ev, F_OWNER);
	rpc->uid = event_num(ev, F_UID);
	rpc->has_uid = event_has(ev, F_UID) && rpc->uid != UINT32_MAX;
	if (event_str(ev, S_COMM))
		rpc->process = process_name(o->options.procedures,
					    event_str(ev, S_COMM));
	rpc->queued[QUEUED_CREDIT] = event_duration(ev, F_CREDIT_US);
	rpc->queued[QUEUED_SESSION] = event_duration(ev, F_SESSION_US);
	rpc->queued[QUEUED_CONNECT] = event_duration(ev, F_CONNECT_US);
	rpc->queued[QUEUED_BACKOFF] = event_duration(ev, F_BACKOFF_US);
}

static void state_rpc(struct observer *o, const struct event *ev, bool summed)
{
	struct tracked_conn *conn;
	struct fault_fact fault;
	struct rpc_fact rpc;
	struct fact fact;

	read_rpc(o, ev, &rpc);
	rpc.summed = summed;
	conn = conn_get_live(o, ev, QUEUE_SEND, rpc.status ? 0 : rpc.start);
	if (event_side(ev) == SIDE_CLIENT) {
		rpc.posted = rpc.start + rpc.phases.ns[PHASE_QUEUE] +
			     rpc.phases.ns[PHASE_MARSHAL];
		rpc.replies = !rpc.status;
		if (!rpc.status || rpc.phases.ns[PHASE_REMOTE])
			rpc.calls = 1 + min_u64(event_num(ev, F_RETRANS),
						UINT16_MAX);
		read_task(o, ev, &rpc);
		client_supersede(o, conn, &rpc);
	} else {
		if (!rpc.status || rpc.phases.ns[PHASE_SEND])
			rpc.posted = rpc.start + rpc_time_before_post(&rpc);
		/* What was never decoded is a Call only if it was served. */
		rpc.calls = rpc.proc || !rpc.status;
		server_supersede(o, conn, &rpc);
	}
	if (conn && !rpc.status) {
		connect_note_up(o, conn);
		conn->active = o->now;
		conn->answered = o->now;
		if (conn->side == SIDE_CLIENT) {
			conn->overtaken = max_u64(conn->overtaken, rpc.posted);
			if (!coverage_saw(&o->coverage, EV_XPRTRDMA_POST_SEND))
				xids_note_call(&conn->xids, rpc.xid, 0);
		}
	}
	if (unlikely(rpc.status || rpc.calls > 1)) {
		fault = fault_from(rpc.status ? FAULT_RPC_FAILED :
						FAULT_RPC_RESENT,
				   ev);
		fault_emit(o, conn, ev, &fault);
	}

	fact = fact_about(o, FACT_RPC, conn);
	fact.basis = BASIS_MEASURED;
	fact.side = event_side(ev);
	fact.evidence = evidence_of(o, ev);
	fact.rpc = &rpc;
	if (rpc.calls || fact.side == SIDE_CLIENT) {
		result_judge(o, &fact);
		emit(o, &fact);
	}
}

static void on_rpc_done(struct observer *o, const struct event *ev)
{
	state_rpc(o, ev, false);
}

static void on_rpc_unusual(struct observer *o, const struct event *ev)
{
	if (sums_stand_alone(o, event_side(ev)))
		state_rpc(o, ev, true);
}

static void check_levels(struct observer *o, const struct tracked_conn *conn,
			 const struct event *ev)
{
	s64 sq_used = event_int(ev, F_SQ_USED),
	    posted = event_int(ev, F_RQ_POSTED);
	u32 rq_depth = event_num(ev, F_RQ_DEPTH);
	u32 in_flight = event_num(ev, F_IN_FLIGHT);

	if (rq_depth && posted > rq_depth)
		fault_raise_level(o, conn, ev, FAULT_RQ_OVERFULL, posted,
				  rq_depth);
	if (conn->side == SIDE_CLIENT && rq_depth && posted < in_flight)
		fault_raise_level(o, conn, ev, FAULT_FEW_RECEIVES, posted,
				  in_flight);
	if (conn->side == SIDE_SERVER && sq_used < 0)
		fault_raise_level(o, conn, ev, FAULT_SQ_UNDER_USED, sq_used,
				  event_num(ev, F_SQ_DEPTH));
}

static void on_conn(struct observer *o, const struct event *ev)
{
	struct tracked_conn *conn = conn_get_live(o, ev, QUEUE_SEND, o->now);
	struct levels_fact levels = {
		.known = LEVELS_CALLS,
		.in_flight = event_num(ev, F_IN_FLIGHT),
		.credits = event_num(ev, F_CREDITS),
		.sq_depth = event_num(ev, F_SQ_DEPTH),
		.waiting = event_num(ev, F_WAITING),
		.replies = event_num(ev, F_REPLIES),
	};
	struct fact fact;

	/* A connection keeps its QP, so the module has been reloaded. */
	if (conn && conn->announced && event_has(ev, F_QPN) &&
	    conn->identity.qpn != event_num(ev, F_QPN)) {
		conn_drop(o, conn, END_UNSEEN);
		conn = conn_get(o, ev, QUEUE_SEND);
	}
	if (!conn)
		return;
	if (!conn->announced) {
		connect_note_up(o, conn);
		conn_learn(o, conn, ev);
		conn_bind_cq(o, conn, QUEUE_SEND, event_num(ev, F_SEND_CQ));
		conn_bind_cq(o, conn, QUEUE_RECV, event_num(ev, F_RECV_CQ));
	}
	conn->announced = o->now;
	conn->credits = levels.credits;
	if (!event_has(ev, F_IN_FLIGHT))
		return;
	if (!levels.in_flight && !levels.waiting)
		conn->seen_idle = o->now;
	check_levels(o, conn, ev);

	/* A reservation that fails overstates the level for a moment. */
	if (event_int(ev, F_SQ_USED) >= 0) {
		levels.known |= LEVELS_SEND_QUEUE;
		levels.sq_used =
			min_u64(event_num(ev, F_SQ_USED), levels.sq_depth);
	}
	if (event_has(ev, F_REPLIES) && !o->coverage.recording->timeless)
		levels.known |= LEVELS_PROGRESS;
	fact = fact_about(o, FACT_LEVELS, conn);
	fact.basis = BASIS_MEASURED;
	fact.evidence = evidence_of(o, ev);
	fact.levels = &levels;
	emit(o, &fact);
}

const struct tracker module_tracker = {
	.follow = {
		[EV_XPRTRDMA_RPC_DONE] = on_rpc_done,
		[EV_SVCRDMA_RPC_DONE] = on_rpc_done,
		[EV_XPRTRDMA_RPC_UNUSUAL] = on_rpc_unusual,
		[EV_SVCRDMA_RPC_UNUSUAL] = on_rpc_unusual,
		[EV_RPCRDMA_CONN] = on_conn,
	},
};
