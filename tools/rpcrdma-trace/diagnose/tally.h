/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What 'top' shows: each connection's counts and latency over one interval, with
 * its levels at the end. A frame is a copy, and outlasts the model.
 *
 * A row numbered 0 is for what has no connection, such as a connect that fails
 * or hangs. Stock events name no connection, so with them alone it has all of a
 * side.
 */
#ifndef DIAGNOSE_TALLY_H
#define DIAGNOSE_TALLY_H

#include "diagnose/analysis.h"
#include "source/system/host.h"

struct row_latency {
	const char *name; /* "total" or a phase */
	u64 p50, p99; /* nanoseconds */
};

struct row_counts {
	u64 rpcs, failed, errors, bytes; /* in this interval */
	u64 rpcs_total, errors_total; /* since the module was first seen */
	u64 nfs_faults[NFS_FAULT_NR]; /* likewise */
};

struct row {
	enum side side;
	struct conn_fact identity;
	const char *close_reason; /* NULL unless it is closed */
	bool stalled;
	struct levels_fact levels; /* a limit of 0 is not known */
	struct row_counts counts;
	struct row_latency *latency; /* those with samples */
	unsigned int latency_count;
};

/* The rows are in order: trouble first, then the busiest. */
struct frame {
	struct label time;
	enum module_kind module;
	bool coarse; /* see tracer_is_coarse() */
	double spent[SIDE_NR]
		    [CODE_NR]; /* the share of the RPCs' time, by bottleneck */
	u64 elapsed; /* nanoseconds, and never 0 */
	u64 lost; /* events, since the start */
	struct rpc_errors errors; /* since the start */
	u64 tcp_mounts;
	struct row *rows;
	size_t count, room;
};

/* All zeroes is one with no module. It uses each connection's ->user. */
struct tally {
	enum module_kind module;
	bool coarse;
	struct sums sums[SIDE_NR]; /* of this interval */
	struct map loose; /* the rows numbered 0 */
};

/* Whether @half counts as an RPC that ended. */
bool tally_takes(const struct half *half);

void tally_rpc(struct tally *tally, const struct half *half);
void tally_summed(struct tally *tally, const struct summed *summed);
void tally_alert(struct tally *tally, const struct alert *alert);
void tally_nfs_fault(struct tally *tally, const struct fault *fault,
		     unsigned int which);

/*
 * Fill in @frame for the time from @since to @now, and begin to count afresh.
 * @feed is NULL if there is no module.
 */
void tally_take(struct tally *tally, const struct feed *feed, u64 since,
		u64 now, struct frame *frame);

/* Each leaves all zeroes. */
void tally_release(struct tally *tally);
void frame_release(struct frame *frame);

/* Whether the events name connections, and have bytes and phases. */
static inline bool frame_is_exact(const struct frame *frame)
{
	return frame->module != MODULE_NONE && !frame->coarse;
}

/* "open", "stalled" or "closed" */
const char *row_state(const struct row *row);

static inline double frame_rate(const struct frame *frame, u64 count)
{
	return (double)count * NSEC_PER_SEC / (double)frame->elapsed;
}

#endif
