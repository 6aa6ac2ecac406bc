// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "diagnose/tally.h"
#include "source/system/mounts.h"
#include "util/hist.h"

/* How long a closed connection is still shown. */
#define LINGER (10 * NSEC_PER_SEC)

/* Past this many rows numbered 0, further peers go unnamed. */
#define LOOSE_MAX 256

/*
 * A connection's ->user. Histograms are large, so it has them only from an
 * interval's first RPC: one for the total, and one for each phase of its side.
 */
struct counter {
	struct row_counts counts;
	unsigned int nr_hists;
	struct hist hists[];
};

/* A row numbered 0, whose state and levels are gathered for each frame. */
struct loose {
	struct row row;
	void *counter;
};

static u64 loose_key(enum side side, const struct address *peer)
{
	return map_mix(address_hash(peer), map_key(side, peer->port));
}

static struct loose *loose_of(struct tally *tally, enum side side,
			      const struct address *named)
{
	struct address peer = {};
	struct loose *loose;

	if (named && !tally->coarse)
		peer = *named;
	/* A client comes from another port each time. */
	if (side == SIDE_SERVER)
		peer.port = 0;
	loose = map_get(&tally->loose, loose_key(side, &peer));
	if (!loose && tally->loose.count >= LOOSE_MAX) {
		peer = (struct address){};
		loose = map_get(&tally->loose, loose_key(side, &peer));
	}
	if (!loose) {
		loose = xzalloc(sizeof(*loose));
		loose->row.side = side;
		loose->row.identity.peer = peer;
		map_put(&tally->loose, loose_key(side, &peer), loose);
	}
	return loose;
}

static bool has_own_row(const struct conn *conn)
{
	return conn && conn->identity.number && conn->state != CONN_NEVER_UP;
}

static struct counter *resize(void **slot, unsigned int nr_hists)
{
	struct counter *counter = *slot ?: xzalloc(sizeof(*counter));
	size_t size = nr_hists * sizeof(struct hist);

	if (counter->nr_hists != nr_hists) {
		counter = xreallocarray(counter, 1, sizeof(*counter) + size);
		memset(counter->hists, 0, size);
		counter->nr_hists = nr_hists;
	}
	*slot = counter;
	return counter;
}

static struct counter *counter_in(void **slot)
{
	return *slot ?: resize(slot, 0);
}

static void **slot_of(struct tally *tally, enum side side, struct conn *conn,
		      const struct address *peer)
{
	return has_own_row(conn) ? &conn->user :
				   &loose_of(tally, side, peer)->counter;
}

bool tally_takes(const struct half *half)
{
	/* A stock server shows that it took a Call, and perhaps no more. */
	if (half->fact.outcome == OUTCOME_UNKNOWN)
		return half->side == SIDE_SERVER;
	return half->fact.outcome != OUTCOME_OPEN;
}

static unsigned int hists_for(enum side side)
{
	unsigned int count = 1;

	for (enum phase phase = 0; phase < PHASE_NR; phase++)
		count += phase_types[phase].measured_by == side;
	return count;
}

void tally_rpc(struct tally *tally, const struct half *half)
{
	void **slot = slot_of(tally, half->side, half->place.conn, NULL);
	const struct rpc_fact *rpc = &half->fact;
	struct row_counts *counts = &counter_in(slot)->counts;
	struct hist *hist;

	counts->rpcs++;
	counts->rpcs_total++;
	counts->failed += rpc->outcome == OUTCOME_FAILED;
	counts->bytes += (u64)rpc->call_bytes + rpc->reply_bytes;
	if (!half_is_timed(half))
		return;

	hist = resize(slot, hists_for(half->side))->hists;
	hist_add(hist++, half_total(half));
	if (half->basis != BASIS_MEASURED || rpc->partial)
		return;
	for (enum phase phase = 0; phase < PHASE_NR; phase++)
		if (phase_types[phase].measured_by == half->side)
			hist_add(hist++, rpc->phases.ns[phase]);
}

void tally_summed(struct tally *tally, const struct summed *summed)
{
	void **slot = slot_of(tally, summed->side, summed->place.conn, NULL);
	struct counter *counter = resize(slot, hists_for(summed->side));
	const u64 *sums = summed->fact->sums.of;
	struct hist *hist = counter->hists;

	counter->counts.rpcs += sums[RPCRDMA_SUM_RPCS];
	counter->counts.rpcs_total += sums[RPCRDMA_SUM_RPCS];
	counter->counts.failed += sums[RPCRDMA_SUM_FAILED];
	counter->counts.bytes +=
		sums[RPCRDMA_SUM_CALL_BYTES] + sums[RPCRDMA_SUM_REPLY_BYTES];
	if (sums_are_steady(&summed->fact->sums))
		sums_add(&tally->sums[summed->side], &summed->fact->sums);
	if (summed->fact->phase != PHASE_NR)
		for (enum phase phase = 0; phase <= summed->fact->phase;
		     phase++)
			hist += phase_types[phase].measured_by == summed->side;
	summed_fill_hist(summed, hist);
}

void tally_alert(struct tally *tally, const struct alert *alert)
{
	struct counter *counter = counter_in(
		slot_of(tally, alert->side, alert->conn, alert->peer));

	if (alert->kind == ALERT_STALL)
		return;
	counter->counts.errors++;
	counter->counts.errors_total++;
}

void tally_nfs_fault(struct tally *tally, const struct fault *fault,
		     unsigned int which)
{
	void **slot = slot_of(tally, fault->side, fault->place.conn,
			      fault_peer(fault));

	counter_in(slot)->counts.nfs_faults[which]++;
}

static void take_latency(struct row *row, const char *name,
			 const struct hist *hist)
{
	if (hist->count)
		row->latency[row->latency_count++] =
			(struct row_latency){ name, hist_percentile(hist, 50),
					      hist_percentile(hist, 99) };
}

/* Append @head to the frame, with the counts that are in *@slot. */
static void add_row(struct frame *frame, const struct row *head, void **slot)
{
	struct counter *counter = counter_in(slot);
	const struct hist *hist = counter->hists;
	struct row *row;

	if (frame->count == frame->room) {
		frame->room = 2 * frame->room + 8;
		frame->rows =
			xreallocarray(frame->rows, frame->room, sizeof(*row));
	}
	row = &frame->rows[frame->count++];
	*row = *head;
	row->counts = counter->counts;
	counter->counts.rpcs = 0;
	counter->counts.failed = 0;
	counter->counts.errors = 0;
	counter->counts.bytes = 0;
	if (!counter->nr_hists)
		return;

	row->latency = xzalloc(counter->nr_hists * sizeof(*row->latency));
	take_latency(row, "total", hist++);
	for (enum phase phase = 0; phase < PHASE_NR; phase++)
		if (phase_types[phase].measured_by == row->side)
			take_latency(row, phase_types[phase].name, hist++);
	resize(slot, 0);
}

static void add_conn(struct frame *frame, struct conn *conn, u64 since)
{
	struct row row = { .side = conn->side,
			   .identity = conn->identity,
			   .close_reason = conn_close_reason(conn),
			   .stalled = conn->stalls };

	if (conn->state == CONN_OPEN)
		row.levels = conn->levels;
	else if (conn->closed + LINGER < since && !row.stalled)
		return;
	add_row(frame, &row, &conn->user);
}

/* Only a client's Replies tell the credits, and so what is in flight. */
static void merge_conn(struct tally *tally, const struct conn *conn)
{
	struct levels_fact *sum;

	if (conn->state != CONN_OPEN || conn->side != SIDE_CLIENT)
		return;
	sum = &loose_of(tally, conn->side, NULL)->row.levels;
	sum->in_flight += conn->levels.in_flight;
	sum->credits = max_u64(sum->credits, conn->levels.credits);
}

static void add_rows(struct tally *tally, const struct feed *feed, u64 since,
		     struct frame *frame)
{
	const struct map *stalls = &feed->analysis->model->stalls.by_key;
	const struct stall *stall;
	struct loose *loose;
	struct conn *conn;

	for (size_t i = 0; (conn = map_next(&feed->trace->conns, &i));)
		if (has_own_row(conn))
			add_conn(frame, conn, since);
		else if (tally->coarse)
			merge_conn(tally, conn);
	for (size_t i = 0; (stall = map_next(stalls, &i));)
		if (!has_own_row(stall->place.conn))
			loose_of(tally, stall->side, &stall->fact.peer)
				->row.stalled = true;
	for (size_t i = 0; (loose = map_next(&tally->loose, &i));) {
		add_row(frame, &loose->row, &loose->counter);
		loose->row.stalled = false;
		loose->row.levels = (struct levels_fact){};
	}
}

/* Trouble comes first. Rates are compared roughly, so that rows keep still. */
static int rank(const struct row *row)
{
	if (row->stalled || row->counts.errors)
		return -1;
	return __builtin_clzll(2 * row->counts.rpcs + 1);
}

static int compare_rows(const void *a, const void *b)
{
	const struct row *x = a, *y = b;

	if (rank(x) != rank(y))
		return rank(x) - rank(y);
	if (x->identity.number != y->identity.number)
		return x->identity.number < y->identity.number ? -1 : 1;
	if (x->side != y->side)
		return (int)x->side - (int)y->side;
	return memcmp(&x->identity.peer, &y->identity.peer,
		      sizeof(x->identity.peer));
}

static void drop_rows(struct frame *frame)
{
	while (frame->count)
		free(frame->rows[--frame->count].latency);
}

static void take_spent(struct tally *tally, struct frame *frame)
{
	for (enum side side = 0; side < SIDE_NR; side++) {
		u64 spent[CODE_NR] = {}, time = sums_time(&tally->sums[side]);

		sums_spend(&tally->sums[side], spent);
		for (enum code code = 0; code < CODE_NR; code++)
			frame->spent[side][code] =
				percent(min_u64(spent[code], time), time) / 100;
		tally->sums[side] = (struct sums){};
	}
}

void tally_take(struct tally *tally, const struct feed *feed, u64 since,
		u64 now, struct frame *frame)
{
	drop_rows(frame);
	frame->time = host_date(DATE_ISO);
	frame->module = tally->module;
	frame->coarse = tally->coarse;
	take_spent(tally, frame);
	frame->elapsed = max_u64(now - since, 1);
	frame->tcp_mounts = mounts_count_tcp();
	if (feed)
		add_rows(tally, feed, since, frame);
	if (frame->count)
		qsort(frame->rows, frame->count, sizeof(*frame->rows),
		      compare_rows);
}

static void free_loose(void *loose)
{
	free(((struct loose *)loose)->counter);
	free(loose);
}

void tally_release(struct tally *tally)
{
	map_clear(&tally->loose, free_loose);
	*tally = (struct tally){};
}

void frame_release(struct frame *frame)
{
	drop_rows(frame);
	free(frame->rows);
	*frame = (struct frame){};
}

const char *row_state(const struct row *row)
{
	if (row->stalled)
		return "stalled";
	return row->close_reason ? "closed" : "open";
}
