// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "diagnose/analysis.h"
#include "diagnose/clues.h"
#include "diagnose/rules.h"
#include "diagnose/weigh.h"

/* Events move the clock on in steps of this much. */
#define CLOCK_STEP (10 * NSEC_PER_MSEC)

static void on_half(void *context, const struct half *half)
{
	const struct analysis_sink *sink = &((struct analysis *)context)->sink;

	if (sink->half)
		sink->half(sink->context, half);
}

static void on_rpc(void *context, const struct rpc *rpc)
{
	struct analysis *analysis = context;

	if (!filter_rpc(&analysis->options.filter, rpc))
		return;
	if (analysis->diagnosis)
		summary_add_rpc(&analysis->diagnosis->summary, rpc);
	if (analysis->sink.rpc)
		analysis->sink.rpc(analysis->sink.context, rpc);
}

static void on_summed(void *context, const struct summed *summed)
{
	struct analysis *analysis = context;

	if (analysis->diagnosis &&
	    filter_summed(&analysis->options.filter, summed))
		summary_add_summed(&analysis->diagnosis->summary, summed);
	if (analysis->sink.summed)
		analysis->sink.summed(analysis->sink.context, summed);
}

static void on_waiting(void *context, enum side side,
		       const struct waiting_fact *waiting)
{
	const struct analysis_sink *sink = &((struct analysis *)context)->sink;

	if (sink->waiting)
		sink->waiting(sink->context, side, waiting);
}

static void on_level(void *context, const struct conn *conn,
		     enum level_kind kind, u64 time, u32 used)
{
	struct analysis *analysis = context;

	if (!in_window(conn->trace, time) ||
	    !filter_conn(&analysis->options.filter, conn))
		return;
	if (analysis->diagnosis)
		summary_add_level(&analysis->diagnosis->summary, conn, kind,
				  time, used);
	if (analysis->sink.level)
		analysis->sink.level(analysis->sink.context, conn, kind, time,
				     used);
}

static void send_alert(struct analysis *analysis, struct alert *alert,
		       const struct place *place, enum clue clue)
{
	analysis->alerted = true;
	alert->cause = clue_cause(clue, alert->code);
	alert->conn = place->conn;
	alert->event = evidence_name(place->evidence);
	if (analysis->sink.alert)
		analysis->sink.alert(analysis->sink.context, alert);
}

static void on_stall(void *context, const struct stall *stall)
{
	const struct conn *conn = stall->place.conn;
	struct alert alert = {
		.kind = ALERT_STALL,
		.code = stall->fact.kind == OVERDUE_CONNECT ?
				CODE_CONNECT_FAILED :
				CODE_STALLED,
		.side = stall->side,
		.time = stall->fact.since,
		.peer = conn ? conn_peer(conn) : &stall->fact.peer,
		.xid = stall->fact.xid,
	};

	send_alert(context, &alert, &stall->place, CLUE_NONE);
}

/* No event tells of a hang that began before the tracing did. */
static void on_state(void *context, const struct trace *trace)
{
	static const struct address unknown;
	struct analysis *analysis = context;
	struct alert alert = { .kind = ALERT_STALL,
			       .code = CODE_STALLED,
			       .time = trace->state->began,
			       .peer = &unknown };

	if (analysis->use == ANALYSIS_LIVE && !analysis->alerted &&
	    state_has_hang(trace->state, analysis->options.stall, alert.time))
		send_alert(analysis, &alert, &(struct place){ .trace = trace },
			   CLUE_NONE);
}

static void alert_fault(struct analysis *analysis, const struct fault *fault,
			const struct rule *rule)
{
	struct alert alert = {
		.kind = fault->fact.kind == FAULT_CONN_LOST ? ALERT_LOST :
							      ALERT_ERROR,
		.code = rule->code,
		.side = fault->side,
		.time = fault->latest,
		.peer = fault_peer(fault),
		.xid = fault->fact.xid,
	};

	send_alert(analysis, &alert, &fault->place, clue_of_fault(fault));
}

static void on_fault(void *context, const struct fault *fault)
{
	struct analysis *analysis = context;
	const struct analysis_sink *sink = &analysis->sink;
	const struct rule *rule = sink->alert ? rule_for(fault) : NULL;

	for (unsigned int i = 0; rule && sink->nfs_fault && i < NFS_FAULT_NR;
	     i++)
		if (rule->code == nfs_faults[i] && !fault_is_routine(fault))
			sink->nfs_fault(sink->context, fault, i);

	/* A stall has had its alert. A want of MRs stops I/O, though it may pass. */
	if (rule && rule->code != CODE_STALLED &&
	    (rule_is_error(rule, fault) || rule->kind == FAULT_CONN_LOST ||
	     rule->code == CODE_MR_EXHAUSTED))
		alert_fault(analysis, fault, rule);
}

static void on_fault_settled(void *context, struct fault *fault)
{
	struct analysis *analysis = context;
	const struct rule *rule = rule_for(fault);

	if (!rule || rule->role != ROLE_EFFECT)
		return;
	fault->explained = fault_is_explained(&analysis->model->faults, fault);
	if (!fault->explained && rule_severity(rule, fault) == SEVERITY_ERROR)
		alert_fault(analysis, fault, rule);
}

static void on_fault_over(void *context, const struct fault *fault)
{
	struct analysis *analysis = context;

	if (analysis->diagnosis && !fault->explained &&
	    filter_fault(&analysis->options.filter, fault))
		diagnosis_add_fault(analysis->diagnosis, fault);
}

static void on_conn_over(void *context, struct conn *conn)
{
	struct analysis *analysis = context;

	if (analysis->diagnosis &&
	    filter_lists(&analysis->options.filter, conn))
		summary_add_conn(&analysis->diagnosis->summary, conn);
	/* An RPC that waits to be joined can keep the connection for long. */
	if (analysis->use == ANALYSIS_LIVE) {
		free(conn->user);
		conn->user = NULL;
	}
}

struct analysis *analysis_new(enum analysis_use use,
			      const struct summary_options *options,
			      const struct analysis_sink *sink)
{
	struct analysis *analysis = xzalloc(sizeof(*analysis));

	analysis->use = use;
	analysis->options = *options;
	if (sink)
		analysis->sink = *sink;
	analysis->model_sink = (struct model_sink){
		.context = analysis,
		.half = on_half,
		.rpc = on_rpc,
		.summed = on_summed,
		.waiting = on_waiting,
		.level = on_level,
		.stall = on_stall,
		.state = on_state,
		.fault = on_fault,
		.fault_settled = on_fault_settled,
		.fault_over = on_fault_over,
		.conn_over = on_conn_over,
	};
	analysis->model = model_new(&analysis->model_sink,
				    &options->filter.window, options->stall);
	if (use == ANALYSIS_REPORT)
		analysis->diagnosis = diagnosis_new(options,
						    &analysis->model->traces,
						    &analysis->model->notes);
	return analysis;
}

void analysis_free(struct analysis *analysis)
{
	struct feed *feed, *next;

	if (!analysis)
		return;
	for (feed = analysis->feeds; feed; feed = next) {
		next = feed->next;
		observer_free(feed->observer);
		free(feed);
	}
	diagnosis_free(analysis->diagnosis);
	model_free(analysis->model);
	procedures_release(&analysis->procedures);
	free(analysis);
}

static void on_fact(void *context, const struct fact *fact)
{
	struct feed *feed = context;

	model_feed(feed->analysis->model, feed->trace, fact);
}

struct feed *analysis_add(struct analysis *analysis,
			  const struct recording *recording)
{
	struct feed *feed = xzalloc(sizeof(*feed));
	struct observer_options options = { .patience = analysis->options.stall,
					    .slow = analysis->options.slow,
					    .live = analysis->use ==
						    ANALYSIS_LIVE,
					    .procedures = &analysis->procedures,
					    .emit = on_fact,
					    .context = feed };

	feed->analysis = analysis;
	feed->trace = traces_add(&analysis->model->traces, recording);
	feed->observer =
		observer_new(recording, &options, &feed->trace->observed);
	feed->next = analysis->feeds;
	analysis->feeds = feed;
	return feed;
}

void analysis_advance(struct feed *feed, u64 now)
{
	feed->advanced = now;
	observer_advance(feed->observer, now);
	model_advance(feed->analysis->model, feed->trace, now);
}

void analysis_event(struct feed *feed, const struct event *ev)
{
	/* The time of a gap or a marker does not show that nothing came before it. */
	if (unlikely(ev->ts - feed->advanced >= CLOCK_STEP) &&
	    event_is_timed(ev))
		analysis_advance(feed, ev->ts);
	observer_event(feed->observer, ev);
}

void analysis_end(struct feed *feed)
{
	observer_finish(feed->observer);
	observer_free(feed->observer);
	feed->observer = NULL;
}

const struct diagnosis *analysis_finish(struct analysis *analysis)
{
	model_finish(analysis->model);
	if (analysis->diagnosis)
		diagnosis_finish(analysis->diagnosis);
	return analysis->diagnosis;
}
