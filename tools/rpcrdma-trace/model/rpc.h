/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An RPC as the model hands it on. Each side's view of it is a half, and the
 * two halves, where both were recorded, make one account of its time.
 */
#ifndef MODEL_RPC_H
#define MODEL_RPC_H

#include "model/conn.h"

/* @place has the connection on which it was last sent or received. */
struct half {
	struct rpc_fact fact;
	struct place place;
	enum side side;
	enum basis basis;
};

/**
 * struct rpc - both halves, or the one that was recorded
 * @lead: the client's half if there is one, else the server's
 * @phases: add up to @total. With both halves, network and the server's phases
 *	stand in for remote; send is then left out, as it overlaps network.
 */
struct rpc {
	const struct half *half[SIDE_NR];
	const struct half *lead;
	const struct procedure *proc;
	struct phases phases;
	u64 total;
};

static inline u64 half_total(const struct half *half)
{
	return sub_or_zero(half->fact.end, half->fact.start);
}

/* It was seen to end, and half_total() is how long it took. */
static inline bool half_is_timed(const struct half *half)
{
	return half->fact.timed && (half->fact.outcome == OUTCOME_DONE ||
				    half->fact.outcome == OUTCOME_FAILED);
}

const char *outcome_name(enum outcome outcome);

/* The phase that took longest, or PHASE_NR if none is known. */
enum phase phases_largest(const struct phases *phases);

/*
 * Put the @server's phases and the network in place of a client's remote. They are
 * durations, so the two hosts' clocks need not agree.
 */
void phases_split_remote(struct phases *phases, const struct phases *server);

/* One of @client and @server may be NULL. @rpc points to them. */
void rpc_compose(struct rpc *rpc, const struct half *client,
		 const struct half *server);

/* Make @to, which is zeroes or an earlier copy, last as long as its trace. */
void half_copy(struct half *to, const struct half *from);

/* Likewise a whole RPC. NULL may be freed. */
struct rpc *rpc_copy(const struct rpc *rpc);
void rpc_free(struct rpc *copy);

#endif
