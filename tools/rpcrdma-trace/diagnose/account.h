/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What summed RPCs spent their time on. Sums cannot be joined RPC by RPC, so the
 * two ends of a link are paired by their addresses, and the server's mean times
 * stand in for the client's remote phase.
 */
#ifndef DIAGNOSE_ACCOUNT_H
#define DIAGNOSE_ACCOUNT_H

#include "diagnose/load.h"
#include "model/summed.h"

/* Further links are taken together, and their ends are not paired. */
#define ACCOUNT_LINKS_MAX 65536

/**
 * struct account - all zeroes is an empty one
 * @slowest: the longest RPC's time, @slowest_at its place, and so on
 * @slow: how many RPCs are known to have been slow
 */
struct account {
	struct map links;
	u64 slowest, slowest_start, slow[SIDE_NR];
	struct place slowest_at;
	enum side slowest_side;
	u32 slowest_xid;
};

/* An RPC that takes longer than @slow is slow. */
void account_add(struct account *account, const struct summed *summed,
		 u64 slow);

/* Add its RPCs to @load, which is not yet finished. */
void account_settle(const struct account *account, struct load *load);
void account_release(struct account *account);

/* The time in @sums that no outage accounts for */
u64 sums_time(const struct sums *sums);

/* Add to @spent, by bottleneck, what that went on. */
void sums_spend(const struct sums *sums, u64 spent[CODE_NR]);

#endif
