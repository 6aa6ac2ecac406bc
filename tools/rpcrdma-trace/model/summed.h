/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RPCs that the kernel has summed, as the model hands them on.
 */
#ifndef MODEL_SUMMED_H
#define MODEL_SUMMED_H

#include "model/conn.h"
#include "util/hist.h"

/* Those of one end of a connection, in the period that ends at @time */
struct summed {
	const struct sums_fact *fact;
	struct place place;
	enum side side;
	u64 time;
};

static inline u64 summed_rpcs(const struct summed *summed)
{
	return summed->fact->sums.of[RPCRDMA_SUM_RPCS];
}

/* The earliest that the slowest of them can have begun */
static inline u64 summed_slowest_start(const struct summed *summed)
{
	return sub_or_zero(summed->time,
			   summed->fact->period + summed->fact->slowest);
}

/* Add their times to @hist, each as the middle of its bucket. */
void summed_fill_hist(const struct summed *summed, struct hist *hist);

#endif
