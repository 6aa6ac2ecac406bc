/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who made the RPCs, how much they carried, what they came to, and what their
 * time went on.
 */
#ifndef DIAGNOSE_LOAD_H
#define DIAGNOSE_LOAD_H

#include "diagnose/codes.h"
#include "diagnose/errors.h"
#include "model/rpc.h"
#include "util/hist.h"

/* Further processes, users or peers are in the totals only. */
#define SHARES_MAX 16384

/*
 * How long at least one of some RPCs was under way, and in how many unbroken spells.
 * They come roughly as they end.
 */
struct busy {
	u64 time, until, spells;
};

static inline void busy_add(struct busy *busy, u64 start, u64 end)
{
	if (start > busy->until)
		busy->spells++;
	busy->time += sub_or_zero(end, max_u64(start, busy->until));
	busy->until = max_u64(busy->until, end);
}

enum share_kind {
	SHARE_PROCESS, /* all with one name */
	SHARE_USER,
	SHARE_PEER, /* the client, or the server if only the client was recorded */
	SHARE_PID,
	SHARE_NR
};

/**
 * struct share - one party's part of the load
 * @name: a process's name, a uid or an address
 * @pid: of a process; 0 if there were several
 * @time: the sum of its RPCs' times
 * @quickest: the shortest of those times; so @longest, whose middle was @worst_at
 * @first: when its first RPC began
 */
struct share {
	char name[48];
	u32 pid;
	u64 rpcs, bytes, time, quickest, longest, worst_at, first;
	struct busy busy;
};

/* How many of its RPCs were under way at once, while any was. */
static inline u64 share_depth(const struct share *share)
{
	return share->busy.time ? share->time / share->busy.time : 0;
}

/* Once finished, @list has @count, most time first. */
struct shares {
	struct map by_key;
	struct share **list;
	unsigned int count;
};

enum direction {
	DIRECTION_READ,
	DIRECTION_WRITE,
	DIRECTION_NR
};

/**
 * struct load - the RPCs that ended
 * @bytes: of files' data, as near as the messages' lengths show it
 * @ios: READs and WRITEs, whether or not their size is known
 * @sizes: of those with data
 * @first: when the first began, on the common clock; @last is the last end
 * @spent: nanoseconds by bottleneck, of RPCs that no outage delayed
 * @time: all the time of those RPCs, of which there were @steady
 * @remote: the part of spent[CODE_NETWORK] that may be the server's instead
 * @guessed: the part of spent[CODE_SESSION_SLOTS] that was not measured as such
 * @backlog: the part of spent[CODE_CREDITS] that a stock client spent on its slots
 * @on_wire: the sum of the times from a Call's post to its Reply
 * @credit_limited: a connection with the fewest credits, of those that ran out
 * @bulk_failures: how often a large transfer failed or was sent again
 */
struct load {
	u64 rpcs, bytes[DIRECTION_NR], ios[DIRECTION_NR];
	struct hist sizes;
	u64 first, last;
	struct shares shares[SHARE_NR];
	struct rpc_errors errors;

	u64 spent[CODE_NR], time, steady;
	u64 remote, guessed, backlog, on_wire;
	struct busy busy;
	struct conn *credit_limited;
	u64 bulk_failures;
	bool has_server;
};

/* A message this long does not fit in one packet of the smallest usual RDMA MTU. */
#define LARGE_MESSAGE 2048

void load_add(struct load *load, const struct rpc *rpc);

/* Only what it came to, for one that is counted elsewhere. */
void load_add_error(struct load *load, const struct rpc *rpc);

/* @conn has run out of credits. */
void load_note_credit_limit(struct load *load, struct conn *conn);

void load_finish(struct load *load);
void load_release(struct load *load);

/* It was answered at the first try, so its time says how fast the system is. */
bool rpc_is_steady(const struct rpc *rpc);

/* The bytes of both its messages, from whichever side knows; 0 if neither does. */
u64 rpc_size(const struct rpc *rpc);

/* @amount per second of the time that the load lasted */
double load_rate(const struct load *load, u64 amount);

/* The median READ or WRITE, in bytes; 0 if unknown. */
u64 load_io_size(const struct load *load);

static inline u64 load_bytes(const struct load *load)
{
	return load->bytes[DIRECTION_READ] + load->bytes[DIRECTION_WRITE];
}

static inline u64 load_ios(const struct load *load)
{
	return load->ios[DIRECTION_READ] + load->ios[DIRECTION_WRITE];
}

#endif
