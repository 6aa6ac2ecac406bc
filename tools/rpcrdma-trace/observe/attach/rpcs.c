// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "observe/attach/rpcs.h"
#include "observe/fact.h"

#define take(address) __atomic_exchange_n(address, 0, __ATOMIC_SEQ_CST)
#define US(ns) NUM((ns) / NSEC_PER_USEC)
#define RPC_VALUES(record, rpc)                                             \
	NUM((record)->number), NUM(0), NUM((rpc)->xid), NUM((rpc)->prog),   \
		NUM((rpc)->vers), NUM((rpc)->proc), NUM((rpc)->call_bytes), \
		NUM((rpc)->reply_bytes), NUM((rpc)->status),                \
		NUM((rpc)->partial), US((rpc)->total), US((rpc)->spent[0]), \
		US((rpc)->spent[1]), US((rpc)->spent[2]), US((rpc)->spent[3])

void attached_rpc(struct attached *a, const struct probe_record *record)
{
	bool unusual = record->kind == RECORD_UNUSUAL;
	const struct ended_rpc *rpc = &record->rpc;
	char comm[RPCRDMA_COMM_LEN];

	if (record->side == RPCRDMA_SIDE_SERVER)
		outlet_make(&a->outlet,
			    unusual ? EV_SVCRDMA_RPC_UNUSUAL :
				      EV_SVCRDMA_RPC_DONE,
			    RPC_VALUES(record, rpc), US(rpc->spent[4]));
	else
		outlet_make(&a->outlet,
			    unusual ? EV_XPRTRDMA_RPC_UNUSUAL :
				      EV_XPRTRDMA_RPC_DONE,
			    RPC_VALUES(record, rpc), NUM(rpc->op),
			    NUM(rpc->retrans), NUM(rpc->result),
			    NUM(rpc->owner), NUM(rpc->uid), US(rpc->queued[0]),
			    US(rpc->queued[1]), US(rpc->queued[2]),
			    US(rpc->queued[3]),
			    STR(clean_comm(comm, rpc->comm)));
}

/* Move buckets from @first on into @text. Returns the first that is left. */
static unsigned int take_hist(char text[RPCRDMA_HIST_TEXT_MAX], u32 *hist,
			      unsigned int first)
{
	size_t len = 0;
	unsigned int i;

	sprintf(text, "-");
	for (i = first; i < RPCRDMA_NR_BUCKETS &&
			len + RPCRDMA_BUCKET_TEXT_MAX <= RPCRDMA_HIST_TEXT_MAX;
	     i++)
		if (hist[i])
			len += sprintf(text + len, "%s%llu:%u", len ? "," : "",
				       bucket_limits[i], take(&hist[i]));
	return i;
}

static unsigned int part_of_phase(u32 phase)
{
	if (phase == RPCRDMA_PENDING_PICKUP || phase == RPCRDMA_PENDING_READ)
		return PART_READS;
	return phase == RPCRDMA_PENDING_SQ_WAIT ? PART_SQ_WAIT : 0;
}

static void take_phase_hists(struct attached *a, const struct link *link)
{
	u32 slot = slot_of_link(a, link);
	u32 base = link->side == RPCRDMA_SIDE_CLIENT ? RPCRDMA_PENDING_QUEUE :
						       RPCRDMA_PENDING_PICKUP;
	char text[RPCRDMA_HIST_TEXT_MAX];

	if (!a->phase_hists || slot >= PHASE_SLOTS_MAX)
		return;
	for (u32 i = 0; i < rpcrdma_phases_of(link->side); i++) {
		bool known = !(a->lacking & part_of_phase(base + i));

		for (unsigned int next = 0; next < RPCRDMA_NR_BUCKETS;) {
			next = take_hist(text, a->phase_hists[slot].of[i],
					 next);
			if (known && *text != '-')
				outlet_make(&a->outlet, EV_RPCRDMA_PHASE_STATS,
					    NUM(link->number), NUM(link->side),
					    NUM(base + i), STR(text));
		}
	}
}

/* What was taken from a slot for one event */
struct taken {
	u64 period, slowest, sums[RPCRDMA_NR_SUMS];
	u64 spent[SIDE_NR][RPCRDMA_NR_PHASES];
	u32 limit[SIDE_NR];
};

static void put_stats(struct attached *a, const struct link *link,
		      const struct taken *t, const char *hist)
{
#define SUM(name) NUM(t->sums[RPCRDMA_SUM_##name])
	const u64 *client = t->spent[SIDE_CLIENT],
		  *server = t->spent[SIDE_SERVER];

	outlet_make(&a->outlet, EV_RPCRDMA_STATS, NUM(link->number),
		    NUM(link->side), NUM(t->period), SUM(RPCS), SUM(FAILED),
		    SUM(ERRORS), SUM(RETRANS), SUM(PARTIAL), SUM(CALL_BYTES),
		    SUM(REPLY_BYTES), SUM(TOTAL), SUM(BUSY),
		    NUM(t->slowest >> 32), NUM((u32)t->slowest), NUM(client[0]),
		    NUM(client[1]), NUM(client[2]), NUM(client[3]), SUM(CREDIT),
		    SUM(SESSION), SUM(CONNECT), SUM(BACKOFF), NUM(server[0]),
		    NUM(server[1]), NUM(server[2]), NUM(server[3]),
		    NUM(server[4]), SUM(QUEUED), NUM(t->limit[SIDE_SERVER]),
		    NUM(t->limit[SIDE_CLIENT]), NUM(link->identity.max_credits),
		    LOCAL_VALUES(link), PEER_VALUES(link), STR(hist));
}

void attached_sums(struct attached *a, struct link *link)
{
	struct slot *slot = &a->slots[slot_of_link(a, link)];
	u64 period = sub_or_zero(a->outlet.next.ts, link->since);
	char text[RPCRDMA_HIST_TEXT_MAX];
	struct taken taken;

	link->since += period;
	if (!__atomic_load_n(&slot->sums[RPCRDMA_SUM_RPCS], __ATOMIC_RELAXED))
		return;
	taken = (struct taken){ .period = period };
	for (enum rpcrdma_sum sum = 0; sum < RPCRDMA_NR_SUMS; sum++)
		taken.sums[sum] = take(&slot->sums[sum]);
	for (unsigned int i = 0; i < RPCRDMA_NR_PHASES; i++)
		taken.spent[link->side][i] = take(&slot->spent[i]);
	taken.slowest = take(&slot->slowest);
	taken.limit[link->side] = slot->limit;
	for (unsigned int next = 0; next < RPCRDMA_NR_BUCKETS;) {
		next = take_hist(text, slot->hist, next);
		put_stats(a, link, &taken, text);
		taken = (struct taken){};
	}
	take_phase_hists(a, link);
}
