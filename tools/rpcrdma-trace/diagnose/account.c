// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "diagnose/account.h"

/* @steady has only the periods in which no RPC failed or was sent again. */
struct link {
	u64 rpcs[SIDE_NR];
	struct sums steady[SIDE_NR];
	u64 first, last;
	struct conn *client;
};

static u64 end_key(const struct address *address)
{
	return map_mix(address_hash(address), address->port);
}

static struct link *link_of(struct account *account,
			    const struct summed *summed)
{
	const struct conn *conn = summed->place.conn;
	bool client = summed->side == SIDE_CLIENT;
	u64 key = summed->side;
	struct link *link;

	if (conn && conn->identity.local.port) {
		const struct conn_fact *ends = &conn->identity;

		key = map_mix(end_key(client ? &ends->local : &ends->peer),
			      end_key(client ? &ends->peer : &ends->local));
	}
	if (account->links.count >= ACCOUNT_LINKS_MAX &&
	    !map_get(&account->links, key))
		key = summed->side;
	link = map_get(&account->links, key);
	if (!link) {
		link = xzalloc(sizeof(*link));
		map_put(&account->links, key, link);
	}
	return link;
}

static void note_slowest(struct account *account, const struct summed *summed,
			 u64 slow)
{
	const struct sums_fact *fact = summed->fact;
	u64 count = 0;

	if (fact->slowest <= slow)
		return;
	for (unsigned int i = rpcrdma_bucket(bucket_limits, slow) + 1;
	     i < RPCRDMA_NR_BUCKETS; i++)
		count += fact->buckets[i];
	account->slow[summed->side] += max_u64(count, 1);
	if (fact->slowest <= account->slowest)
		return;
	account->slowest = fact->slowest;
	account->slowest_start = summed_slowest_start(summed);
	account->slowest_side = summed->side;
	account->slowest_xid = fact->slowest_xid;
	place_copy(&account->slowest_at, &summed->place);
}

void account_add(struct account *account, const struct summed *summed, u64 slow)
{
	const struct sums *sums = &summed->fact->sums;
	struct link *link = link_of(account, summed);
	u64 end = common_time(summed->place.trace, summed->time);

	note_slowest(account, summed, slow);
	link->rpcs[summed->side] += summed_rpcs(summed);
	if (!link->last)
		link->first = sub_or_zero(end, summed->fact->period);
	link->last = max_u64(link->last, end);
	if (summed->side == SIDE_CLIENT)
		conn_keep(&link->client, summed->place.conn);
	if (sums_are_steady(sums))
		sums_add(&link->steady[summed->side], sums);
}

u64 sums_time(const struct sums *sums)
{
	u64 time = 0;

	for (enum phase p = 0; p < PHASE_NR; p++)
		time += sums->phases.ns[p];
	return sub_or_zero(time, sums->of[RPCRDMA_SUM_CONNECT]);
}

void sums_spend(const struct sums *sums, u64 spent[CODE_NR])
{
	for (enum phase p = 0; p < PHASE_NR; p++)
		if (phase_bottleneck(p) != CODE_NR)
			spent[phase_bottleneck(p)] += sums->phases.ns[p];
	spent[CODE_CREDITS] += sums->of[RPCRDMA_SUM_CREDIT];
	spent[CODE_SESSION_SLOTS] += sums->of[RPCRDMA_SUM_SESSION];
}

/* The two ends' periods differ, and so do their counts. */
static void split_by_means(struct sums *client, const struct sums *server)
{
	double scale = (double)sums_timed(client) / sums_timed(server);
	struct phases scaled = server->phases;

	for (enum phase p = 0; p < PHASE_NR; p++)
		scaled.ns[p] = scaled.ns[p] * scale;
	phases_split_remote(&client->phases, &scaled);
}

static void settle_link(const struct link *link, struct load *load)
{
	bool has_client = sums_timed(&link->steady[SIDE_CLIENT]);
	struct sums lead = link->steady[has_client ? SIDE_CLIENT : SIDE_SERVER];

	if (has_client) {
		load->on_wire += lead.phases.ns[PHASE_REMOTE];
		load->busy.time += lead.of[RPCRDMA_SUM_BUSY];
		if (sums_timed(&link->steady[SIDE_SERVER]))
			split_by_means(&lead, &link->steady[SIDE_SERVER]);
	}
	if (lead.of[RPCRDMA_SUM_CREDIT] && link->client)
		load_note_credit_limit(load, link->client);
	load->time += sums_time(&lead);
	load->steady += sums_timed(&lead);
	load->remote += lead.phases.ns[PHASE_REMOTE];
	sums_spend(&lead, load->spent);
}

void account_settle(const struct account *account, struct load *load)
{
	const struct link *link;
	size_t cursor = 0;

	/* Another recording has the same RPCs one by one. */
	if (load->steady || !account->links.count)
		return;
	while ((link = map_next(&account->links, &cursor))) {
		load->rpcs += link->rpcs[SIDE_CLIENT] ?:
							link->rpcs[SIDE_SERVER];
		load->first = load->last ? min_u64(load->first, link->first) :
					   link->first;
		load->last = max_u64(load->last, link->last);
		settle_link(link, load);
	}
	load->busy.time = min_u64(load->busy.time, load->last - load->first);
}

static void free_link(void *link)
{
	conn_keep(&((struct link *)link)->client, NULL);
	free(link);
}

void account_release(struct account *account)
{
	map_clear(&account->links, free_link);
	place_release(&account->slowest_at);
}
