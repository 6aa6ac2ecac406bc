// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "diagnose/load.h"

/* An NFS message's headers are shorter than a sector, and data comes in sectors. */
#define SECTOR 512

bool rpc_is_steady(const struct rpc *rpc)
{
	const struct rpc_fact *fact = &rpc->lead->fact;

	return fact->timed && !fact->partial && fact->outcome == OUTCOME_DONE &&
	       fact->calls < 2 && !fact->queued[QUEUED_BACKOFF];
}

static const struct rpc_fact *sized_half(const struct rpc *rpc)
{
	const struct half *server = rpc->half[SIDE_SERVER];

	return server && !rpc->lead->fact.call_bytes &&
			       rpc_bytes(&server->fact) ?
		       &server->fact :
		       &rpc->lead->fact;
}

u64 rpc_size(const struct rpc *rpc)
{
	return rpc_bytes(sized_half(rpc));
}

static u64 add_io(struct load *load, const struct rpc *rpc)
{
	bool writes = procedure_is(rpc->proc, TRAIT_WRITES);
	const struct rpc_fact *fact = sized_half(rpc);
	u64 size = writes ? fact->call_bytes : fact->reply_bytes;

	if (!procedure_is(rpc->proc, TRAIT_READS | TRAIT_WRITES) ||
	    rpc->lead->fact.outcome != OUTCOME_DONE)
		return 0;
	size = rpc->lead->fact.result ? 0 : size - size % SECTOR;
	load->ios[writes]++;
	load->bytes[writes] += size;
	if (size)
		hist_add(&load->sizes, size);
	return size;
}

static void name_share(struct share *share, enum share_kind kind,
		       const struct rpc_fact *fact, const struct address *peer)
{
	if (kind == SHARE_USER)
		snprintf(share->name, sizeof(share->name), "%u", fact->uid);
	else if (kind == SHARE_PEER)
		text_copy(share->name, sizeof(share->name),
			  address_host_text(peer).s);
	else
		text_copy(share->name, sizeof(share->name),
			  fact->process ? fact->process : "a process");
}

/* See SHARE_PEER. NULL if the RPC has no connection. */
static const struct address *peer_of(struct load *load, const struct rpc *rpc)
{
	const struct half *server = rpc->half[SIDE_SERVER];
	const struct conn *conn = (server ? server : rpc->lead)->place.conn;

	load->has_server |= !!server;
	if (!conn)
		return NULL;
	if (server || !load->has_server)
		return conn_peer(conn);
	return conn->partner ? conn_peer(conn->partner) : &conn->identity.local;
}

static void add_shares(struct load *load, const struct rpc *rpc, u64 bytes)
{
	const struct address *peer = peer_of(load, rpc);
	const struct half *lead = rpc->lead;
	const struct rpc_fact *fact = &lead->fact;
	u64 keys[SHARE_NR] = {};

	if (peer && address_known(peer))
		keys[SHARE_PEER] = address_hash(peer);
	if (fact->has_uid)
		keys[SHARE_USER] = map_key(1, fact->uid);
	if (lead->side == SIDE_CLIENT && fact->pid) {
		keys[SHARE_PID] = map_key(lead->place.trace->index, fact->pid);
		keys[SHARE_PROCESS] = fact->process ? (uintptr_t)fact->process :
						      keys[SHARE_PID];
	}
	for (enum share_kind kind = 0; kind < SHARE_NR; kind++) {
		struct map *shares = &load->shares[kind].by_key;
		struct share *share = keys[kind] ? map_get(shares, keys[kind]) :
						   NULL;

		if (!share && keys[kind] && shares->count < SHARES_MAX) {
			share = xzalloc(sizeof(*share));
			*share = (struct share){ .pid = fact->pid,
						 .quickest = UINT64_MAX,
						 .first = fact->start };
			name_share(share, kind, fact, peer);
			map_put(shares, keys[kind], share);
		}
		if (!share)
			continue;
		if (share->pid != fact->pid)
			share->pid = 0;
		share->rpcs++;
		share->bytes += bytes;
		share->time += rpc->total;
		if (rpc->total) {
			share->quickest = min_u64(share->quickest, rpc->total);
			if (rpc->total > share->longest)
				share->worst_at = fact->end - rpc->total / 2;
			share->longest = max_u64(share->longest, rpc->total);
			busy_add(&share->busy, fact->start, fact->end);
		}
	}
}

void load_add_error(struct load *load, const struct rpc *rpc)
{
	const struct half *server = rpc->half[SIDE_SERVER];
	s32 error = rpc_error_of(&rpc->lead->fact);

	if (!error && server)
		error = server->fact.result;
	if (unlikely(error))
		rpc_errors_add(&load->errors, rpc->lead->side, rpc->proc,
			       error);
}

static bool ran_out_of_credits(const struct conn *conn)
{
	return conn && conn->level[LEVEL_CREDITS].limit &&
	       conn->level[LEVEL_CREDITS].peak >=
		       conn->level[LEVEL_CREDITS].limit;
}

void load_note_credit_limit(struct load *load, struct conn *conn)
{
	u32 limit = conn->level[LEVEL_CREDITS].limit;

	if (limit && (!load->credit_limited ||
		      limit < load->credit_limited->level[LEVEL_CREDITS].limit))
		conn_keep(&load->credit_limited, conn);
}

/*
 * What was not measured of a Call's time in the queue is for credits if they ran
 * out. Else only a session's slots can hold Calls for long, or the want of a CPU;
 * and a slot is waited for only while another RPC has it.
 */
static void spend_queue(struct load *load, const struct rpc *rpc)
{
	const struct half *lead = rpc->lead;
	const u64 *parts = lead->fact.queued;
	struct conn *conn = lead->place.conn;
	u64 rest = rpc->phases.ns[PHASE_QUEUE];

	for (enum queue_part part = 0; part < QUEUED_NR; part++)
		rest = sub_or_zero(rest, parts[part]);
	load->time -= min_u64(parts[QUEUED_CONNECT], rpc->total);
	load->spent[CODE_CREDITS] += parts[QUEUED_CREDIT];
	load->spent[CODE_SESSION_SLOTS] += parts[QUEUED_SESSION];
	if (!lead->fact.queue_measured)
		load->backlog += parts[QUEUED_CREDIT];

	if (ran_out_of_credits(conn)) {
		if (!lead->fact.queue_measured)
			load->spent[CODE_CREDITS] += rest;
		load_note_credit_limit(load, conn);
	} else if (!lead->fact.queue_measured && !lead->fact.sleeps_seen &&
		   procedure_is(rpc->proc, TRAIT_NFS4) &&
		   load->busy.until >
			   common_time(lead->place.trace, lead->fact.start)) {
		load->spent[CODE_SESSION_SLOTS] += rest;
		load->guessed += rest;
	}
}

static void spend(struct load *load, const struct rpc *rpc)
{
	const struct half *lead = rpc->lead;

	load->steady++;
	load->time += rpc->total;
	for (enum phase p = 0; p < PHASE_NR; p++)
		if (phase_bottleneck(p) != CODE_NR)
			load->spent[phase_bottleneck(p)] += rpc->phases.ns[p];
	load->remote += rpc->phases.ns[PHASE_REMOTE];
	if (lead->side != SIDE_CLIENT)
		return;
	spend_queue(load, rpc);
	load->on_wire += lead->fact.phases.ns[PHASE_REMOTE];
	busy_add(&load->busy, common_time(lead->place.trace, lead->fact.start),
		 common_time(lead->place.trace, lead->fact.end));
}

static void add_bulk_failures(struct load *load, const struct rpc *rpc)
{
	const struct half *server = rpc->half[SIDE_SERVER];

	if (rpc_size(rpc) < LARGE_MESSAGE &&
	    !procedure_is(rpc->proc, TRAIT_READS | TRAIT_WRITES))
		return;
	if (rpc->lead->fact.calls > 1)
		load->bulk_failures += rpc->lead->fact.calls - 1;
	else if (server && server->fact.outcome == OUTCOME_FAILED)
		load->bulk_failures++;
}

void load_add(struct load *load, const struct rpc *rpc)
{
	const struct half *lead = rpc->lead;
	u64 start = common_time(lead->place.trace, lead->fact.start);

	if (unlikely(!rpc_is_steady(rpc)))
		add_bulk_failures(load, rpc);
	else
		spend(load, rpc);
	if (lead->fact.outcome != OUTCOME_DONE &&
	    lead->fact.outcome != OUTCOME_FAILED)
		return;
	load->rpcs++;
	add_shares(load, rpc, add_io(load, rpc));
	load_add_error(load, rpc);
	if (!lead->fact.timed)
		return;
	load->first = load->last ? min_u64(load->first, start) : start;
	load->last = max_u64(load->last,
			     common_time(lead->place.trace, lead->fact.end));
}

static int most_time_first(const void *a, const void *b)
{
	const struct share *x = *(struct share **)a, *y = *(struct share **)b;
	const u64 keys[][2] = { { y->time, x->time },
				{ y->rpcs, x->rpcs },
				{ x->pid, y->pid } };
	int order = compare_keys(keys, ARRAY_SIZE(keys));

	return order ? order : strcmp(x->name, y->name);
}

void load_finish(struct load *load)
{
	for (enum share_kind kind = 0; kind < SHARE_NR; kind++) {
		struct shares *shares = &load->shares[kind];
		struct share *share;
		size_t cursor = 0;

		shares->list = xreallocarray(NULL, shares->by_key.count + 1,
					     sizeof(struct share *));
		while ((share = map_next(&shares->by_key, &cursor)))
			shares->list[shares->count++] = share;
		qsort(shares->list, shares->count, sizeof(struct share *),
		      most_time_first);
	}
}

void load_release(struct load *load)
{
	for (enum share_kind kind = 0; kind < SHARE_NR; kind++) {
		map_clear(&load->shares[kind].by_key, free);
		free(load->shares[kind].list);
	}
	conn_keep(&load->credit_limited, NULL);
}

double load_rate(const struct load *load, u64 amount)
{
	u64 time = sub_or_zero(load->last, load->first);

	return time ? (double)amount * NSEC_PER_SEC / time : 0;
}

u64 load_io_size(const struct load *load)
{
	u64 size = hist_percentile(&load->sizes, 50);

	/* The histogram gives the middle of a bucket, and usual sizes begin one. */
	return size ? size & ~0ULL << (63 - __builtin_clzll(size) -
				       HIST_STEP_BITS) :
		      0;
}
