// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <string.h>

#include "diagnose/clues.h"
#include "diagnose/delays.h"
#include "util/duration.h"

/* A new maximum this long is worth a mention, though it may be harmless. */
#define NOTABLE_SPAN (100 * NSEC_PER_MSEC)
#define EXCESSIVE_SPAN NSEC_PER_SEC

static bool lost_its_connection(const struct half *half)
{
	return half->fact.outcome == OUTCOME_OPEN && half->place.conn &&
	       half->place.conn->state != CONN_OPEN;
}

static const char *advice_for(const struct summary *summary,
			      const struct half *half, enum phase phase)
{
	if (lost_its_connection(half))
		return "The Call waits for a new connection. Find out why the client cannot connect again.";
	if (half->fact.calls > 1)
		return "The Call was sent again on a new connection, and its time includes the outage. Find out why the connection was lost.";
	if (half->fact.queued[QUEUED_BACKOFF] > half_total(half) / 2)
		return code_types[CODE_SERVER_DELAY].advice;
	if (phase == PHASE_REMOTE && summary->joined)
		return "The server's events do not show this Call, so it may not have arrived. Look for loss on the way there (rdma statistic show), and check that the server was being recorded at the time.";
	return phase_types[phase].advice;
}

/* The first RPC stands for all @total of them, and the others add detail. */
static struct symptom rpc_symptom(const struct summary *summary, enum code code,
				  const struct half *half, enum phase phase,
				  u64 total)
{
	struct symptom symptom =
		symptom_at(code, &half->place, half->fact.start);

	symptom.role = total ? ROLE_PRIMARY : ROLE_DETAIL;
	symptom.total = total;
	symptom.sort = phase;
	symptom.side = half->side;
	symptom.basis = half->basis;
	symptom.until = half->fact.end;
	if (!lost_its_connection(half) && half->fact.calls < 2)
		symptom.clue = clue_of_phase(phase);
	symptom.advice = advice_for(summary, half, phase);
	symptom.xid = half->fact.xid;
	return symptom;
}

static void add_slow(struct findings *findings, const struct summary *summary,
		     const struct rpc *rpc, u64 total)
{
	enum phase phase = min_u64(phases_largest(&rpc->phases), PHASE_OTHER);
	struct symptom symptom =
		rpc_symptom(summary, CODE_SLOW_RPC, rpc->lead, phase, total);
	bool open = rpc->lead->fact.outcome == OUTCOME_OPEN;
	GString *text = g_string_new(procedure_call(rpc->proc).s);

	g_string_append_printf(text, " %s %s, ",
			       open ? "was still under way after" : "took",
			       duration_text(rpc->total).s);
	if (rpc->lead->fact.calls > 1)
		g_string_append(text, "as it had to be sent again");
	else
		g_string_append_printf(text, "%.0f%% of it %s (%s)",
				       percent(rpc->phases.ns[phase],
					       rpc->total),
				       phase_types[phase].meaning,
				       phase_types[phase].name);
	if (total > 1)
		g_string_append_printf(text, "; %s RPCs took over %s",
				       text_count(total).s,
				       duration_round(summary->options.slow).s);
	if (total > summary->slow_phases[phase] && rpc->lead->fact.calls < 2)
		g_string_append_printf(text,
				       ", %s of them mostly in that phase",
				       text_count(summary->slow_phases[phase])
					       .s);
	findings_add(findings, &symptom, g_string_free(text, false));
}

static void add_stalled(struct findings *findings,
			const struct summary *summary, const struct rpc *rpc,
			u64 total)
{
	const struct half *half = rpc->lead, *server = rpc->half[SIDE_SERVER];
	enum phase phase = half->fact.at;
	GString *text = g_string_new(procedure_call(rpc->proc).s);
	struct symptom symptom;

	if (phase == PHASE_REMOTE && server &&
	    server->fact.outcome == OUTCOME_OPEN) {
		half = server;
		phase = half->fact.at;
	} else if (phase == PHASE_REMOTE && server &&
		   server->fact.outcome == OUTCOME_DONE) {
		phase = PHASE_NETWORK;
	}
	g_string_append_printf(text, " was still under way after %s: %s",
			       duration_text(rpc->total).s,
			       lost_its_connection(half) ?
				       "its connection was gone" :
				       phase_types[phase].stuck);
	if (total > 1)
		g_string_append_printf(text, "; %s other RPC%s stalled too",
				       text_count(total - 1).s,
				       total == 2 ? " is" : "s are");
	symptom = rpc_symptom(summary, CODE_STALLED, half, phase, total);
	findings_add(findings, &symptom, g_string_free(text, false));
}

static void add_slow_sum(struct findings *findings,
			 const struct summary *summary)
{
	const struct account *account = &summary->account;
	struct symptom symptom = symptom_at(CODE_SLOW_RPC, &account->slowest_at,
					    account->slowest_start);

	symptom.total =
		max_u64(account->slow[SIDE_CLIENT], account->slow[SIDE_SERVER]);
	symptom.side = account->slowest_side;
	symptom.basis = BASIS_MEASURED;
	symptom.until = account->slowest_start + account->slowest;
	symptom.xid = account->slowest_xid;
	findings_add(findings, &symptom,
		     xasprintf("an RPC took %s, and at least %s took over %s",
			       duration_text(account->slowest).s,
			       text_count(symptom.total).s,
			       duration_round(summary->options.slow).s));
}

void find_slow_rpcs(struct findings *findings, const struct summary *summary)
{
	const struct ranking *client = &summary->stalled[SIDE_CLIENT];
	const struct ranking *server = &summary->stalled[SIDE_SERVER];
	u64 stalled = summary_stalled(summary);

	for (unsigned int i = 0; i < summary->slow.count; i++)
		add_slow(findings, summary, summary->slow.list[i],
			 i ? 0 : summary->slow.seen);
	if (!summary->slow.count && summary->account.slowest)
		add_slow_sum(findings, summary);
	/* Where a server holds a Call says more than that a client waits. */
	for (unsigned int i = 0; i < server->count; i++)
		add_stalled(findings, summary, server->list[i],
			    i ? 0 : stalled);
	for (unsigned int i = 0; i < client->count; i++)
		add_stalled(findings, summary, client->list[i],
			    i || server->count ? 0 : stalled);
}

static const char *subject_of(const struct stack_fact *stack)
{
	static const char *const subjects[][2] = {
		{ "sq_wait", "a wait for the Send Queue lasted" },
		{ "marshal", "marshaling a Call took" },
		{ "handler", "a completion handler ran for" },
		{ "drain", "draining a queue pair took" },
		{ "irqsoff", "interrupts were off for" },
		{ "preemptoff", "preemption was off for" },
		{ "preemptirqsoff", "interrupts or preemption were off for" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++)
		if (!strcmp(stack->what, subjects[i][0]))
			return subjects[i][1];
	return "the kernel was held up for";
}

static void add_stack(struct findings *findings,
		      const struct stack_sample *sample, enum role role,
		      enum severity severity)
{
	struct symptom symptom =
		symptom_at(CODE_KERNEL_LATENCY, &sample->place, sample->time);
	const char *culprit = stack_culprit_name(sample);

	symptom.role = role;
	symptom.severity = severity;
	symptom.sort = map_hash_string(0, sample->fact.what);
	symptom.stack = sample;
	symptom.xid = sample->fact.xid;
	findings_add(findings, &symptom,
		     xasprintf("%s %s%s%s", subject_of(&sample->fact),
			       duration_text(sample->fact.latency).s,
			       culprit ? ", in " : "", culprit ? culprit : ""));
}

void find_long_stacks(struct findings *findings,
		      const struct stack_sample *const *stacks,
		      unsigned int count)
{
	enum role role = ROLE_PRIMARY;

	/* The module traces every new maximum, so most of its samples are no finding. */
	for (unsigned int i = 0; i < count; i++) {
		const struct stack_fact *stack = &stacks[i]->fact;

		if (stack->source == STACK_IRQSOFF || stack->past_threshold ||
		    stack->latency > EXCESSIVE_SPAN) {
			add_stack(findings, stacks[i], role, SEVERITY_WARNING);
			role = ROLE_DETAIL;
		}
	}
	if (role == ROLE_PRIMARY && count &&
	    stacks[0]->fact.latency >= NOTABLE_SPAN)
		add_stack(findings, stacks[0], role, SEVERITY_INFO);
}
