// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "model/rpc.h"

const char *outcome_name(enum outcome outcome)
{
	static const char *const names[] = {
		[OUTCOME_UNKNOWN] = "unknown",
		[OUTCOME_DONE] = "done",
		[OUTCOME_FAILED] = "failed",
		[OUTCOME_OPEN] = "unfinished",
	};

	return names[outcome];
}

enum phase phases_largest(const struct phases *phases)
{
	enum phase best = PHASE_NR;

	for (enum phase p = 0; p < PHASE_NR; p++)
		if (phases_have(phases, p) &&
		    (best == PHASE_NR || phases->ns[p] > phases->ns[best]))
			best = p;
	return best;
}

void phases_split_remote(struct phases *phases, const struct phases *server)
{
	u64 left = phases->ns[PHASE_REMOTE];

	for (enum phase p = PHASE_PICKUP; p < PHASE_SEND; p++) {
		phases->ns[p] = min_u64(server->ns[p], left);
		phases->known |= server->known & BIT(p);
		left -= phases->ns[p];
	}
	phases->ns[PHASE_NETWORK] = left;
	phases->ns[PHASE_REMOTE] = 0;
	phases->known ^= BIT(PHASE_REMOTE) | BIT(PHASE_NETWORK);
}

/* What is left of remote is the network's only if the server is all known. */
static bool accounts_for_server(const struct rpc_fact *server)
{
	return server->timed && !server->partial &&
	       phases_have(&server->phases, PHASE_PICKUP) &&
	       (server->posted || server->outcome != OUTCOME_UNKNOWN);
}

void rpc_compose(struct rpc *rpc, const struct half *client,
		 const struct half *server)
{
	const struct half *lead = client ? client : server;
	u64 sum = 0;

	*rpc = (struct rpc){ .half = { client, server }, .lead = lead };
	rpc->proc = procedure_best(lead->fact.proc,
				   server ? server->fact.proc : NULL);
	if (!lead->fact.timed)
		return;

	rpc->total = half_total(lead);
	rpc->phases = lead->fact.phases;
	if (client && server && phases_have(&rpc->phases, PHASE_REMOTE) &&
	    accounts_for_server(&server->fact))
		phases_split_remote(&rpc->phases, &server->fact.phases);

	for (enum phase p = 0; p < PHASE_NR; p++)
		sum += rpc->phases.ns[p];
	if (sum < rpc->total) {
		rpc->phases.ns[PHASE_OTHER] += rpc->total - sum;
		rpc->phases.known |= BIT(PHASE_OTHER);
	}
}

void half_copy(struct half *to, const struct half *from)
{
	to->fact = from->fact;
	to->side = from->side;
	to->basis = from->basis;
	place_copy(&to->place, &from->place);
}

struct rpc_copy {
	struct rpc rpc;
	struct half half[SIDE_NR];
};

struct rpc *rpc_copy(const struct rpc *rpc)
{
	struct rpc_copy *copy = xzalloc(sizeof(*copy));

	copy->rpc = *rpc;
	for (enum side side = 0; side < SIDE_NR; side++) {
		if (!rpc->half[side])
			continue;
		half_copy(&copy->half[side], rpc->half[side]);
		copy->rpc.half[side] = &copy->half[side];
	}
	copy->rpc.lead = &copy->half[rpc->lead->side];
	return &copy->rpc;
}

void rpc_free(struct rpc *rpc)
{
	struct rpc_copy *copy = (struct rpc_copy *)rpc;

	for (enum side side = 0; copy && side < SIDE_NR; side++)
		place_release(&copy->half[side].place);
	free(copy);
}
