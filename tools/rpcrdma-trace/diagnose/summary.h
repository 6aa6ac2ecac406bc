/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that is kept of the RPCs and connections as they stream past: counts,
 * histograms, a few whole RPCs and a list. Its size is bounded.
 */
#ifndef DIAGNOSE_SUMMARY_H
#define DIAGNOSE_SUMMARY_H

#include "diagnose/filter.h"
#include "diagnose/account.h"
#include "diagnose/threads.h"
#include "diagnose/timeline.h"
#include "diagnose/wire.h"

#define SLOWEST_MAX 1000

/* This many connections that were lost are listed, and this many others. */
#define CONNS_LISTED 65536

/* Bulk I/O fills any window. With this many credits that is no fault. */
#define AMPLE_CREDITS 32

/* Only this many connections get a histogram. */
#define CONN_HISTS_MAX 1024

/**
 * struct summary_options - what to look for, and what to keep
 * @slow: an RPC that takes longer is slow
 * @stall: one that is unfinished for longer is stalled
 * @slowest: how many of the slowest to keep
 * @slowest_asked: the user has chosen that number
 * @by_xid: keep those with @xid instead, finished or not
 */
struct summary_options {
	struct filter filter;
	u64 slow, stall;
	unsigned int slowest;
	bool slowest_asked, by_xid;
	u32 xid;
};

/* The longest RPCs of some sort, longest first, and how many there were. */
struct ranking {
	struct rpc **list;
	unsigned int count, room;
	u64 seen;
};

struct counts {
	u64 calls, replies, failed, unfinished, retransmits;
};

/**
 * struct latency - of one procedure, or of all when @proc is NULL
 * @side: whose view the totals are. The client's includes the server's phases
 *	where both were recorded, and then send, which overlaps network.
 */
struct latency {
	const struct procedure *proc;
	enum side side;
	struct hist total;
	struct hist phase[PHASE_NR];
};

/**
 * struct conn_stats - a connection's ->user
 * @answered: when its first RPC was done, or 0
 * @waited_since: the earliest start of an RPC that began before the connection did
 * @time: the sum of the times of its @timed RPCs
 * @carried_bulk: a large RPC was done on it, or one that may have been large
 * @stalled: it has an RPC that is; so @slow
 * @total: NULL, or points just past the structure
 */
struct conn_stats {
	struct counts counts;
	u64 credit_waits, answered, waited_since, timed, time;
	bool carried_bulk, stalled, slow;
	struct conn_wire wire;
	struct hist *total;
};

static inline u64 conn_mean(const struct conn_stats *stats)
{
	return stats->timed ? stats->time / stats->timed : 0;
}

/**
 * struct summary - what the RPCs came to
 * @joined: how many were seen on both sides
 * @latencies: once finished, for each side "all" and then the procedures, most
 *	time first
 * @stalled: by the side that leads
 * @abandoned: RPCs that the client gave up
 * @pools: see threads.h
 * @slow_phases: how many of the slow ones spent longest in each phase
 * @conns: once finished, lost ones first and then the busiest
 * @listed: how many of them were not lost, and were
 * @unlisted: how many more there were
 */
struct summary {
	struct summary_options options;
	const struct traces *traces;
	struct counts counts[SIDE_NR];
	u64 joined, flushes;
	struct latency *by_proc[SIDE_NR][PROCEDURE_MAX + 1];
	struct latency *latencies[SIDE_NR * (PROCEDURE_MAX + 2)];
	unsigned int nr_latencies, nr_hists;
	struct ranking slowest, slow, stalled[SIDE_NR], abandoned;
	struct load load;
	struct account account;
	struct wire wire;
	struct map pools;
	u64 slow_phases[PHASE_NR];
	struct timeline timeline;
	struct conn **conns;
	unsigned int nr_conns, listed[2];
	u64 unlisted;
};

void summary_init(struct summary *summary,
		  const struct summary_options *options,
		  const struct traces *traces);
void summary_add_rpc(struct summary *summary, const struct rpc *rpc);
void summary_add_summed(struct summary *summary, const struct summed *summed);
void summary_add_level(struct summary *summary, const struct conn *conn,
		       enum level_kind kind, u64 time, u32 used);
void summary_add_conn(struct summary *summary, struct conn *conn);
void summary_finish(struct summary *summary);
void summary_release(struct summary *summary);

/* @conn's figures, which are made if it has none. */
struct conn_stats *summary_stats(struct summary *summary, struct conn *conn);

/* Those of a connection in the list. */
static inline const struct conn_stats *conn_stats(const struct conn *conn)
{
	return conn->user;
}

/* Point *@list to @side's latencies, and return how many there are. */
unsigned int summary_latencies(const struct summary *summary, enum side side,
			       struct latency *const **list);

/* The phase with the largest share, or PHASE_NR if none took any time. */
enum phase latency_largest(const struct latency *latency);

/* Where @trace's @time falls on the timeline, which covers the window. */
u64 summary_offset(const struct summary *summary, const struct trace *trace,
		   u64 time);

/* A stock server's Call has no xid until it is taken up, so it may be in both. */
static inline u64 summary_stalled(const struct summary *summary)
{
	return max_u64(summary->stalled[SIDE_CLIENT].seen,
		       summary->stalled[SIDE_SERVER].seen);
}

/* Whether @phase is measured within another, and so is no part of the total. */
static inline bool latency_overlaps(const struct latency *latency,
				    enum phase phase)
{
	return latency->side == SIDE_CLIENT && phase == PHASE_SEND;
}

static inline double percent(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

static inline double latency_share(const struct latency *latency,
				   enum phase phase)
{
	return percent(latency->phase[phase].sum, latency->total.sum);
}

static inline const char *latency_name(const struct latency *latency)
{
	return latency->proc ? latency->proc->name : "all";
}

#endif
