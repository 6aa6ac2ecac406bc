// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "observe/attach/dump.h"

/* The module's limits: for one connection, and past which each has only one */
#define LISTED_MAX 64
#define DUMP_MAX 4096

/* Finding the Sends takes a search, so it is done only once they stand this long. */
#define SENDS_PATIENCE (NSEC_PER_SEC / 4)

/* No list that is walked is as long. */
#define STEPS_MAX 65536

/**
 * struct survey - the unfinished RPCs that one dump has found
 * @servers: those whose threads have Calls, by their address
 * @sends_stand: some server has Sends that it is not getting on with
 */
struct survey {
	GArray *rpcs;
	struct map servers;
	bool sends_stand;
};

static enum step ask_levels(struct attached *a, const struct link *link,
			    struct levels *levels)
{
	enum step step;

	a->globals->inquiry.slot = slot_of_link(a, link);
	step = probes_run(a->ask.levels);
	*levels = a->globals->inquiry.levels;
	/* The notes may not have been read as far as its next connection. */
	if (a->slots[slot_of_link(a, link)].number != link->number)
		return STEP_END;
	return step;
}

static void put_conn(struct attached *a, const struct link *link,
		     enum rpcrdma_why why, const struct levels *levels)
{
	const struct identity *identity = &link->identity;

	outlet_make(&a->outlet, EV_RPCRDMA_CONN, NUM(link->number),
		    NUM(link->side), NUM(why), NUM(identity->send_cq),
		    NUM(identity->recv_cq), NUM(identity->qpn),
		    LOCAL_VALUES(link), PEER_VALUES(link),
		    STR(identity->device), NUM(levels->sq_used),
		    NUM(levels->sq_depth), NUM(levels->rq_posted),
		    NUM(levels->rq_depth), NUM(levels->in_flight),
		    NUM(levels->credits), NUM(identity->max_credits),
		    NUM(levels->waiting), NUM(levels->inline_send),
		    NUM(levels->inline_recv), NUM(levels->calls),
		    NUM(levels->replies));
}

/* Its levels are those of now, and not of then, so only their limits are given. */
void attached_announce(struct attached *a, struct link *link)
{
	struct levels now, limits = {};

	if (ask_levels(a, link, &now) == STEP_FOUND)
		limits = (struct levels){ .sq_depth = now.sq_depth,
					  .rq_depth = now.rq_depth,
					  .inline_send = now.inline_send,
					  .inline_recv = now.inline_recv };
	put_conn(a, link, RPCRDMA_WHY_CONNECT, &limits);
}

static void walk(struct attached *a, int asker, struct inquiry question,
		 GArray *rpcs)
{
	enum step step = STEP_AGAIN;

	a->globals->inquiry = question;
	for (unsigned int i = 0; step != STEP_END && i < STEPS_MAX; i++) {
		step = probes_run(asker);
		if (step == STEP_FOUND)
			g_array_append_val(rpcs, a->globals->inquiry.rpc);
	}
}

/* It counts from the first RPC that wanted a connection, if that came later. */
static void add_outage(const struct attached *a, const struct link *link,
		       const struct levels *levels, GArray *rpcs, u32 first)
{
	struct unfinished outage = { .since = a->outlet.next.ts,
				     .slot = slot_of_link(a, link),
				     .phase = RPCRDMA_PENDING_CONNECT };

	for (u32 i = first; i < rpcs->len; i++)
		outage.since =
			min_u64(outage.since,
				g_array_index(rpcs, struct unfinished, i).since);
	outage.since = max_u64(outage.since, link->down_at);
	if (levels->closing && link->number) {
		outage.phase = RPCRDMA_PENDING_CLOSE;
		outage.since = link->down_at;
	} else if (!levels->connecting && first == rpcs->len) {
		return;
	}
	g_array_append_val(rpcs, outage);
}

static void survey_link(struct attached *a, struct survey *survey,
			const struct link *link, const struct levels *levels)
{
	struct inquiry question = { .slot = slot_of_link(a, link) };
	bool up = link->state == LINK_UP;
	u32 first = survey->rpcs->len;

	if (up && !levels->in_flight && !levels->waiting)
		return;
	if (link->side == RPCRDMA_SIDE_CLIENT) {
		walk(a, a->ask.request, question, survey->rpcs);
		if (!up)
			add_outage(a, link, levels, survey->rpcs, first);
	} else if (up) {
		walk(a, a->ask.queued_call, question, survey->rpcs);
		if (levels->server &&
		    !map_get(&survey->servers, levels->server)) {
			map_put(&survey->servers, levels->server, survey);
			walk(a, a->ask.thread,
			     (struct inquiry){ .outer_head = levels->server },
			     survey->rpcs);
		}
		survey->sends_stand |=
			levels->sq_used > 0 &&
			a->outlet.next.ts > link->replied_at + SENDS_PATIENCE;
	}
}

static void survey_sends(const struct attached *a, GArray *rpcs)
{
	for (u32 i = 0; i < REPLIES_MAX; i++) {
		struct reply reply;
		struct unfinished rpc;

		if (!a->globals->replies[i].claim.transport)
			continue;
		reply = a->globals->replies[i];
		rpc = (struct unfinished){ .since = reply.arrived ?:
								    reply.taken,
					   .slot = reply.claim.slot,
					   .phase = RPCRDMA_PENDING_SEND,
					   .xid = reply.xid,
					   .prog = reply.prog,
					   .vers = reply.vers,
					   .proc = reply.proc };
		if (!reply.returned && !(a->lacking & PART_SQ_WAIT))
			rpc.phase = RPCRDMA_PENDING_SQ_WAIT;
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		if (reply.claim.transport &&
		    reply.claim.key == a->globals->replies[i].claim.key &&
		    reply.claim.slot < SLOTS_MAX &&
		    reply.claim.transport ==
			    a->slots[reply.claim.slot].transport)
			g_array_append_val(rpcs, rpc);
	}
}

static bool is_outage(const struct unfinished *rpc)
{
	return rpc->phase >= RPCRDMA_PENDING_CONNECT;
}

static int by_slot_and_age(const void *a, const void *b)
{
	const struct unfinished *x = a, *y = b;
	const u64 keys[][2] = { { x->slot, y->slot },
				{ is_outage(y), is_outage(x) },
				{ x->since, y->since } };

	return compare_keys(keys, ARRAY_SIZE(keys));
}

/* One that began before the probes were there is at least as old as they are. */
static void put_pending(struct attached *a, const struct unfinished *rpc,
			u32 total)
{
	const struct link *link = &a->links[rpc->slot];
	u64 age = sub_or_zero(a->outlet.next.ts, rpc->since ?: a->began);
	char comm[RPCRDMA_COMM_LEN];

	outlet_make(&a->outlet, EV_RPCRDMA_PENDING, NUM(link->number),
		    NUM(link->side), NUM(rpc->xid), NUM(rpc->prog),
		    NUM(rpc->vers), NUM(rpc->proc), NUM(rpc->op),
		    NUM(rpc->phase), NUM(RPCRDMA_STEP_NONE), NUM(0),
		    NUM(age / NSEC_PER_USEC), NUM(total), PEER_VALUES(link),
		    NUM(rpc->owner), STR(clean_comm(comm, rpc->comm)));
}

static void put_survey(struct attached *a, GArray *found)
{
	const struct unfinished *rpcs = (void *)found->data;
	u32 listed = 0, end;

	g_array_sort(found, by_slot_and_age);
	for (u32 first = 0; first < found->len; first = end) {
		u32 outages = is_outage(&rpcs[first]);
		u32 most = outages + (listed < DUMP_MAX ? LISTED_MAX : 1);

		for (end = first;
		     end < found->len && rpcs[end].slot == rpcs[first].slot;)
			end++;
		if (rpcs[first].slot >= a->nr_links ||
		    a->links[rpcs[first].slot].state == LINK_FREE)
			continue;
		for (u32 i = first; i < MIN(end, first + most); i++, listed++)
			put_pending(a, &rpcs[i], end - first - outages);
	}
}

void attached_dump(struct attached *a, enum rpcrdma_why why)
{
	bool lists = why == RPCRDMA_WHY_DUMP &&
		     outlet_wants(&a->outlet, EV_RPCRDMA_PENDING);
	struct survey survey = {
		.rpcs = g_array_new(false, false, sizeof(struct unfinished)),
	};

	for (struct link *link = a->links; link < a->links + a->nr_links;
	     link++) {
		enum step expected = link->state == LINK_UP ? STEP_FOUND :
							      STEP_AGAIN;
		struct levels levels;

		if (link->state == LINK_FREE ||
		    ask_levels(a, link, &levels) != expected)
			continue;
		if (link->state == LINK_UP)
			put_conn(a, link, why, &levels);
		if (levels.replies != link->replies || !levels.in_flight)
			link->replied_at = a->outlet.next.ts;
		link->replies = levels.replies;
		if (lists)
			survey_link(a, &survey, link, &levels);
	}
	if (survey.sends_stand)
		survey_sends(a, survey.rpcs);
	put_survey(a, survey.rpcs);
	g_array_unref(survey.rpcs);
	map_clear(&survey.servers, NULL);
}
