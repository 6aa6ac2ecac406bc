/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A histogram of durations in constant memory. Count, sum, least and greatest
 * are exact; a percentile is within 1/32 of the true one for values up to
 * 2^42 ns, about 73 minutes. All zeroes is an empty histogram.
 */
#ifndef UTIL_HIST_H
#define UTIL_HIST_H

#include "util/base.h"

/* Each power of two is cut into 2^HIST_STEP_BITS buckets. */
#define HIST_STEP_BITS 4
#define HIST_VALUE_BITS 42
#define HIST_BUCKETS ((HIST_VALUE_BITS - HIST_STEP_BITS + 1) << HIST_STEP_BITS)

struct hist {
	u64 count, sum, min, max;
	u32 buckets[HIST_BUCKETS];
};

static inline unsigned int hist_bucket(u64 value)
{
	unsigned int shift;

	if (value >= BIT(HIST_VALUE_BITS))
		return HIST_BUCKETS - 1;
	shift = 63 - __builtin_clzll(value | BIT(HIST_STEP_BITS)) -
		HIST_STEP_BITS;
	return (shift << HIST_STEP_BITS) + (value >> shift);
}

/* @count is not 0. */
static inline void hist_add_many(struct hist *hist, u64 value, u64 count)
{
	if (!hist->count || value < hist->min)
		hist->min = value;
	if (value > hist->max)
		hist->max = value;
	hist->count += count;
	hist->sum += value * count;
	hist->buckets[hist_bucket(value)] += count;
}

static inline void hist_add(struct hist *hist, u64 value)
{
	hist_add_many(hist, value, 1);
}

static inline u64 hist_mean(const struct hist *hist)
{
	return hist->count ? hist->sum / hist->count : 0;
}

void hist_merge(struct hist *into, const struct hist *from);

/* The value that @percent of the samples do not exceed; 0 when empty. */
u64 hist_percentile(const struct hist *hist, unsigned int percent);

/* These two are as near as the buckets allow. */
u64 hist_count_between(const struct hist *hist, u64 least, u64 most);
double hist_variance(const struct hist *hist);

#endif
