/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Metrics for Prometheus, in a file for node_exporter's textfile collector.
 *
 * A series is a side and a peer's address. Connection numbers and ports change
 * at each reconnect and so are not labels. Peers past the limit share the
 * label "other", which keeps the number of series bounded for ever.
 */
#ifndef VIEW_METRICS_H
#define VIEW_METRICS_H

#include "diagnose/results.h"

#define METRICS_MAX_PEERS 256

/* All zeroes is a set with nothing counted. */
struct metrics {
	struct series *series[METRICS_MAX_PEERS + SIDE_NR];
	size_t count;
	struct map by_hash;
	u64 by_cause[SIDE_NR][CODE_NR];
	bool was_exact;
};

void metrics_rpc(struct metrics *metrics, const struct half *half);
void metrics_summed(struct metrics *metrics, const struct summed *summed);
void metrics_alert(struct metrics *metrics, const struct alert *alert);
void metrics_nfs_fault(struct metrics *metrics, const struct fault *fault,
		       unsigned int which);

/* What one dump has shown, which counts until it is forgotten */
void metrics_waiting(struct metrics *metrics, enum side side,
		     const struct waiting_fact *waiting);
void metrics_forget_waiting(struct metrics *metrics);

/* Replace @path, whole or not at all. Gauges are @frame's. Returns 0 or -errno. */
int metrics_write(struct metrics *metrics, const struct frame *frame,
		  const char *path, struct error *err);

void metrics_free(struct metrics *metrics);

#endif
