// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "diagnose/summary.h"

#define EXAMPLES 3
#define ABANDONED_MAX 64

static void ranking_init(struct ranking *ranking, unsigned int room)
{
	ranking->list = xreallocarray(NULL, room, sizeof(struct rpc *));
	ranking->room = room;
}

static void ranking_add(struct ranking *ranking, const struct rpc *rpc)
{
	unsigned int i = ranking->count;

	ranking->seen++;
	if (i < ranking->room)
		ranking->count++;
	else if (i && ranking->list[i - 1]->total < rpc->total)
		rpc_free(ranking->list[--i]);
	else
		return;
	for (; i && ranking->list[i - 1]->total < rpc->total; i--)
		ranking->list[i] = ranking->list[i - 1];
	ranking->list[i] = rpc_copy(rpc);
}

static void ranking_release(struct ranking *ranking)
{
	for (unsigned int i = 0; i < ranking->count; i++)
		rpc_free(ranking->list[i]);
	free(ranking->list);
}

static u64 offset_of(const struct traces *traces, u64 common)
{
	return sub_or_zero(min_u64(common, traces->to),
			   max_u64(traces->start, traces->from));
}

u64 summary_offset(const struct summary *summary, const struct trace *trace,
		   u64 time)
{
	return offset_of(summary->traces, common_time(trace, time));
}

struct conn_stats *summary_stats(struct summary *summary, struct conn *conn)
{
	bool has_hist = summary->nr_hists < CONN_HISTS_MAX;
	struct conn_stats *stats = conn->user;

	if (likely(stats))
		return stats;
	stats = xzalloc(sizeof(*stats) + (has_hist ? sizeof(struct hist) : 0));
	if (has_hist) {
		stats->total = (struct hist *)(stats + 1);
		summary->nr_hists++;
	}
	conn->user = stats;
	return stats;
}

static void count(struct counts *counts, const struct half *half)
{
	const struct rpc_fact *fact = &half->fact;

	counts->calls += fact->calls > 0;
	counts->retransmits += sub_or_zero(fact->calls, 1);
	counts->replies += half->side == SIDE_CLIENT ? fact->replies :
						       fact->posted > 0;
	counts->failed += fact->outcome == OUTCOME_FAILED;
	counts->unfinished += fact->outcome == OUTCOME_OPEN;
}

static bool has_duration(const struct half *half)
{
	return half->fact.timed && half->fact.outcome != OUTCOME_OPEN;
}

static void note_done(struct conn_stats *stats, const struct half *half,
		      const struct rpc *rpc)
{
	const struct rpc_fact *fact = &half->fact;

	if (!stats->answered || fact->end < stats->answered)
		stats->answered = fact->end;
	if (unlikely(fact->calls > 1 || fact->queued[QUEUED_CONNECT]) &&
	    fact->timed &&
	    (!stats->waited_since || fact->start < stats->waited_since))
		stats->waited_since = fact->start;
	if (rpc_size(rpc) ?
		    rpc_size(rpc) >= LARGE_MESSAGE :
		    fact->calls < 2 &&
			    procedure_is(rpc->proc, TRAIT_READS | TRAIT_WRITES))
		stats->carried_bulk = true;
}

static void add_half(struct summary *summary, const struct half *half,
		     const struct rpc *rpc)
{
	struct conn_stats *stats;

	count(&summary->counts[half->side], half);
	if (half->side == SIDE_SERVER)
		pools_add(&summary->pools, half);
	if (!half->place.conn)
		return;
	stats = summary_stats(summary, half->place.conn);
	count(&stats->counts, half);
	if (has_duration(half)) {
		stats->timed++;
		stats->time += half_total(half);
		if (stats->total)
			hist_add(stats->total, half_total(half));
	}
	if (half->fact.outcome == OUTCOME_DONE)
		note_done(stats, half, rpc);
	if (half == rpc->lead && rpc_is_steady(rpc))
		wire_add(&summary->wire, &stats->wire, rpc);
}

static struct latency *latency_of(struct summary *summary, enum side side,
				  const struct procedure *known)
{
	const struct procedure *proc = known ? known : &unknown_procedure;
	struct latency **slot = &summary->by_proc[side][proc->index];

	if (unlikely(!*slot)) {
		*slot = xzalloc(sizeof(**slot));
		(*slot)->proc = proc;
		(*slot)->side = side;
	}
	return *slot;
}

static void add_latency(struct summary *summary, const struct rpc *rpc)
{
	const struct half *lead = rpc->lead, *server = rpc->half[SIDE_SERVER];
	struct latency *latency = latency_of(summary, lead->side, rpc->proc);

	hist_add(&latency->total, rpc->total);
	for (enum phase p = 0; p < PHASE_NR; p++)
		if (phases_have(&rpc->phases, p))
			hist_add(&latency->phase[p], rpc->phases.ns[p]);
	if (server && server != lead && has_duration(server) &&
	    phases_have(&server->fact.phases, PHASE_SEND))
		hist_add(&latency->phase[PHASE_SEND],
			 server->fact.phases.ns[PHASE_SEND]);
	timeline_add_rpc(&summary->timeline,
			 summary_offset(summary, lead->place.trace,
					lead->fact.end),
			 rpc->total);
}

static void judge(struct summary *summary, const struct rpc *rpc)
{
	struct conn *conn = rpc->lead->place.conn;
	enum phase largest;

	if (rpc->lead->fact.outcome == OUTCOME_OPEN &&
	    rpc->total >= summary->options.stall) {
		ranking_add(&summary->stalled[rpc->lead->side], rpc);
		if (conn)
			summary_stats(summary, conn)->stalled = true;
	} else if (rpc->total > summary->options.slow) {
		ranking_add(&summary->slow, rpc);
		if (conn)
			summary_stats(summary, conn)->slow = true;
		largest = phases_largest(&rpc->phases);
		if (largest != PHASE_NR)
			summary->slow_phases[largest]++;
	}
}

void summary_add_rpc(struct summary *summary, const struct rpc *rpc)
{
	const struct summary_options *options = &summary->options;
	const struct half *lead = rpc->lead, *server = rpc->half[SIDE_SERVER];

	if (lead->side == SIDE_CLIENT && lead->fact.outcome == OUTCOME_FAILED &&
	    lead->fact.calls)
		ranking_add(&summary->abandoned, rpc);
	if (unlikely(lead->fact.summed)) {
		load_add_error(&summary->load, rpc);
		judge(summary, rpc);
		return;
	}
	for (enum side side = 0; side < SIDE_NR; side++)
		if (rpc->half[side])
			add_half(summary, rpc->half[side], rpc);
	load_add(&summary->load, rpc);
	summary->joined += rpc->half[SIDE_CLIENT] && rpc->half[SIDE_SERVER];

	if (options->by_xid ?
		    lead->fact.has_xid && lead->fact.xid == options->xid :
		    has_duration(lead))
		ranking_add(&summary->slowest, rpc);
	if (has_duration(lead))
		add_latency(summary, rpc);
	if (lead->fact.timed) {
		judge(summary, rpc);
	} else if (server && server->fact.timed) {
		struct rpc alone;

		rpc_compose(&alone, NULL, server);
		judge(summary, &alone);
	}
}

static void count_sums(struct counts *counts, const struct sums *sums)
{
	counts->calls += sums->of[RPCRDMA_SUM_RPCS];
	counts->retransmits += sums->of[RPCRDMA_SUM_RETRANS];
	counts->replies += sums_answered(sums);
	counts->failed += sums->of[RPCRDMA_SUM_FAILED];
}

void summary_add_summed(struct summary *summary, const struct summed *summed)
{
	const struct sums *sums = &summed->fact->sums;
	struct conn_stats *stats;

	/* Phases are by procedure here, and sums have none. */
	if (summed->fact->phase != PHASE_NR)
		return;
	count_sums(&summary->counts[summed->side], sums);
	summed_fill_hist(summed,
			 &latency_of(summary, summed->side, NULL)->total);
	account_add(&summary->account, summed, summary->options.slow);
	if (summed->side == SIDE_SERVER)
		pools_add_summed(&summary->pools, summed);
	if (!summed->place.conn)
		return;
	stats = summary_stats(summary, summed->place.conn);
	count_sums(&stats->counts, sums);
	stats->timed += summed_rpcs(summed);
	stats->time += sums->of[RPCRDMA_SUM_TOTAL];
	if (stats->total)
		summed_fill_hist(summed, stats->total);
	if (!stats->answered && sums_answered(sums))
		stats->answered = summed->time;
	stats->carried_bulk |=
		sums_answered(sums) &&
		sums->of[RPCRDMA_SUM_CALL_BYTES] +
				sums->of[RPCRDMA_SUM_REPLY_BYTES] >=
			LARGE_MESSAGE;
}

void summary_add_level(struct summary *summary, const struct conn *conn,
		       enum level_kind kind, u64 time, u32 used)
{
	timeline_add_level(&summary->timeline,
			   summary_offset(summary, conn->trace, time), kind,
			   used, conn->level[kind].limit);
}

void summary_add_conn(struct summary *summary, struct conn *conn)
{
	unsigned int *listed = &summary->listed[conn->state == CONN_LOST];

	summary->flushes += conn->flushes;
	if (*listed == CONNS_LISTED) {
		summary->unlisted++;
		return;
	}
	++*listed;
	if (!conn->user)
		conn->user = xzalloc(sizeof(struct conn_stats));
	conn_keep(&summary->conns[summary->nr_conns++], conn);
}

void summary_init(struct summary *summary,
		  const struct summary_options *options,
		  const struct traces *traces)
{
	summary->options = *options;
	summary->traces = traces;
	summary->conns = xzalloc(2 * CONNS_LISTED * sizeof(struct conn *));
	ranking_init(&summary->slowest, options->slowest);
	ranking_init(&summary->slow, EXAMPLES);
	ranking_init(&summary->abandoned, ABANDONED_MAX);
	for (enum side side = 0; side < SIDE_NR; side++)
		ranking_init(&summary->stalled[side], EXAMPLES);
}

static int most_time_first(const void *a, const void *b)
{
	const struct latency *x = *(struct latency **)a;
	const struct latency *y = *(struct latency **)b;
	int order = compare_u64(y->total.sum, x->total.sum);

	return order ? order : strcmp(x->proc->name, y->proc->name);
}

static void list_side(struct summary *summary, enum side side)
{
	struct latency **list = summary->latencies + summary->nr_latencies;
	struct latency *all = xzalloc(sizeof(*all));
	unsigned int count = 0;

	all->side = side;
	for (unsigned int i = 0; i <= PROCEDURE_MAX; i++) {
		struct latency *latency = summary->by_proc[side][i];

		if (!latency)
			continue;
		summary->by_proc[side][i] = NULL;
		list[++count] = latency;
		hist_merge(&all->total, &latency->total);
		for (enum phase p = 0; p < PHASE_NR; p++)
			hist_merge(&all->phase[p], &latency->phase[p]);
	}
	if (!count) {
		free(all);
		return;
	}
	list[0] = all;
	qsort(list + 1, count, sizeof(struct latency *), most_time_first);
	summary->nr_latencies += count + 1;
}

static int conn_order(const void *a, const void *b)
{
	const struct conn *x = *(struct conn **)a, *y = *(struct conn **)b;
	bool lost = x->state == CONN_LOST;
	const u64 keys[][2] = {
		{ y->state == CONN_LOST, lost },
		{ lost ? 0 : conn_stats(y)->counts.calls,
		  lost ? 0 : conn_stats(x)->counts.calls },
		{ x->serial, y->serial },
	};

	return compare_keys(keys, ARRAY_SIZE(keys));
}

void summary_finish(struct summary *summary)
{
	for (enum side side = 0; side < SIDE_NR; side++)
		list_side(summary, side);
	account_settle(&summary->account, &summary->load);
	load_finish(&summary->load);
	qsort(summary->conns, summary->nr_conns, sizeof(struct conn *),
	      conn_order);
	timeline_finish(&summary->timeline,
			offset_of(summary->traces,
				  traces_end(summary->traces)));
}

unsigned int summary_latencies(const struct summary *summary, enum side side,
			       struct latency *const **list)
{
	unsigned int clients = 0;

	while (clients < summary->nr_latencies &&
	       summary->latencies[clients]->side == SIDE_CLIENT)
		clients++;
	*list = summary->latencies + (side == SIDE_CLIENT ? 0 : clients);
	return side == SIDE_CLIENT ? clients : summary->nr_latencies - clients;
}

enum phase latency_largest(const struct latency *latency)
{
	struct phases sums = {};

	for (enum phase p = 0; p < PHASE_NR; p++) {
		sums.ns[p] = latency->phase[p].sum;
		if (sums.ns[p] && !latency_overlaps(latency, p))
			sums.known |= BIT(p);
	}
	return phases_largest(&sums);
}

void summary_release(struct summary *summary)
{
	for (enum side side = 0; side < SIDE_NR; side++) {
		for (unsigned int i = 0; i <= PROCEDURE_MAX; i++)
			free(summary->by_proc[side][i]);
		ranking_release(&summary->stalled[side]);
	}
	for (unsigned int i = 0; i < summary->nr_latencies; i++)
		free(summary->latencies[i]);
	for (unsigned int i = 0; i < summary->nr_conns; i++)
		conn_keep(&summary->conns[i], NULL);
	free(summary->conns);
	ranking_release(&summary->slowest);
	ranking_release(&summary->slow);
	ranking_release(&summary->abandoned);
	load_release(&summary->load);
	account_release(&summary->account);
	wire_release(&summary->wire);
	pools_release(&summary->pools);
}
