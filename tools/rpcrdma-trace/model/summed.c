// SPDX-License-Identifier: GPL-2.0
#include "model/summed.h"

void summed_fill_hist(const struct summed *summed, struct hist *hist)
{
	const struct sums_fact *fact = summed->fact;
	unsigned int top = rpcrdma_bucket(bucket_limits, fact->slowest);
	u64 sum = hist->sum;

	for (unsigned int i = 0; i < RPCRDMA_NR_BUCKETS; i++) {
		u64 count = fact->buckets[i], middle;

		if (!count)
			continue;
		middle = i ? (bucket_limits[i - 1] + bucket_limits[i]) / 2 : 0;
		if (fact->slowest && i == top) {
			hist_add(hist, fact->slowest);
			middle = min_u64(middle, fact->slowest);
			count--;
		}
		if (count)
			hist_add_many(hist, middle, count);
	}
	if (fact->phase == PHASE_NR)
		hist->sum = sum + fact->sums.of[RPCRDMA_SUM_TOTAL];
}
