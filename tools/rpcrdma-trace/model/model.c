// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "model/model.h"
#include "model/summed.h"

struct model *model_new(const struct model_sink *sink,
			const struct window *window, u64 patience)
{
	struct model *model = xzalloc(sizeof(*model));

	model->sink = sink;
	model->traces.window = *window;
	model->stalls.faults = &model->faults;
	faults_init(&model->faults, sink);
	conns_init(&model->conns, &model->stalls, patience);
	join_init(&model->join, sink);
	return model;
}

static void put_conn(void *item)
{
	struct conn *conn = item;

	conn_keep(&conn, NULL);
}

void model_free(struct model *model)
{
	if (!model)
		return;
	notes_release(&model->notes);
	join_release(&model->join);
	stalls_release(&model->stalls);
	faults_release(&model->faults);
	for (unsigned int i = 0; i < model->traces.count; i++) {
		map_clear(&model->traces.list[i]->conns, put_conn);
		state_keep(&model->traces.list[i]->state, NULL);
		free(model->traces.list[i]);
	}
	free(model->traces.list);
	free(model);
}

static void feed_rpc(struct model *model, const struct place *place,
		     const struct fact *fact)
{
	struct half half = { *fact->rpc, *place, fact->side, fact->basis };
	struct rpc alone;

	if (place->conn && fact->basis == BASIS_MEASURED &&
	    half.fact.outcome == OUTCOME_DONE)
		conns_note_reply(&model->conns, place->conn);
	model->sink->half(model->sink->context, &half);
	if (likely(!half.fact.summed)) {
		join_add(&model->join, &half);
		return;
	}
	rpc_compose(&alone, half.side == SIDE_CLIENT ? &half : NULL,
		    half.side == SIDE_SERVER ? &half : NULL);
	model->sink->rpc(model->sink->context, &alone);
}

static void feed_sums(struct model *model, const struct place *place,
		      const struct fact *fact)
{
	struct summed summed = { fact->sums, *place, fact->side, fact->time };

	if (place->conn && sums_answered(&fact->sums->sums))
		conns_note_reply(&model->conns, place->conn);
	if (place->conn && fact->sums->credits)
		place->conn->level[LEVEL_CREDITS].limit = fact->sums->credits;
	model->sink->summed(model->sink->context, &summed);
}

/* Stock events do not time an RPC that began before they were on. */
static void age_state(struct trace *trace, const struct rpc_fact *ended,
		      u64 patience)
{
	const struct pending *rpc;

	if (ended->outcome == OUTCOME_OPEN ||
	    ended->outcome == OUTCOME_UNKNOWN ||
	    (ended->timed && ended->start > trace->state->time))
		return;
	for_each_item(rpc, trace->state, ITEM_PENDING) {
		if (rpc->xid == ended->xid && pending_is_stuck(rpc, patience))
			trace->state_passed = true;
	}
}

void model_feed(struct model *model, struct trace *trace,
		const struct fact *fact)
{
	struct conn *conn = map_get(&trace->conns, fact->conn);
	struct place place = place_of(trace, conn, fact->evidence);

	if (unlikely(!trace->started) && trace->observed.start) {
		trace->started = true;
		traces_set_window(&model->traces);
	}
	switch (fact->kind) {
	case FACT_CONN:
		conns_identify(&model->conns, trace, conn, fact);
		break;
	case FACT_LEVELS:
		if (conn)
			conns_levels(&model->conns, conn, fact);
		break;
	case FACT_FLUSH:
		if (conn)
			conn->flushes++;
		break;
	case FACT_CLOSE:
		if (conn)
			conns_close(&model->conns, conn, fact);
		break;
	case FACT_RPC:
		if (trace->state)
			age_state(trace, fact->rpc, model->conns.patience);
		feed_rpc(model, &place, fact);
		break;
	case FACT_SUMS:
		feed_sums(model, &place, fact);
		break;
	case FACT_WAITING:
		model->sink->waiting(model->sink->context, fact->side,
				     fact->waiting);
		break;
	case FACT_OVERDUE:
		stalls_update(&model->stalls, trace, conn, fact);
		break;
	case FACT_FAULT:
		faults_add(&model->faults, trace, conn, fact);
		break;
	case FACT_STACK:
		if (in_window(trace, fact->time))
			notes_add_stack(&model->notes, &place, fact);
		break;
	case FACT_DEVICE:
		notes_add_device(&model->notes.devices, trace, fact->device);
		break;
	case FACT_SETTING:
		notes_add_device(&model->notes.settings, trace, fact->device);
		break;
	case FACT_STATE:
		state_keep(&trace->state, fact->state);
		trace->state_passed = false;
		model->sink->state(model->sink->context, trace);
		break;
	}
}

void model_advance(struct model *model, const struct trace *trace, u64 now)
{
	now = min_u64(common_time(trace, now), BIT(63));
	now = max_u64(now, model->faults.now);
	conns_advance(&model->conns, now);
	faults_advance(&model->faults, now);
}

void model_finish(struct model *model)
{
	struct traces *traces = &model->traces;

	traces_set_window(traces);
	join_flush(&model->join);
	stalls_finish(&model->stalls);
	conns_advance(&model->conns, UINT64_MAX);
	faults_advance(&model->faults, UINT64_MAX);
	for (unsigned int i = 0; i < traces->count; i++)
		conns_finish(&model->conns, traces->list[i]);
}
