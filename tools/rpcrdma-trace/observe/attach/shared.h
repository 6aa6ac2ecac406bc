/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the probes and the program share. Times are nanoseconds on the monotonic
 * clock, and the kernel's addresses are only ever keys to the program.
 */
#ifndef OBSERVE_ATTACH_SHARED_H
#define OBSERVE_ATTACH_SHARED_H

#include <linux/sunrpc/rpc_rdma_trace_abi.h>
#include <linux/types.h>

#include "observe/parts.h"
#include "source/bpf/ring_layout.h"

/* Further transports are not followed, and their RPCs count as lost events. */
#define SLOTS_MAX 16384

/* Only the first slots have a histogram for each phase. */
#define PHASE_SLOTS_MAX 1024

/*
 * The sizes of the tables of RPCs that are under way; see probes/claims.h. Old
 * kernels allow the probes' variables 4 MiB in all.
 */
#define REQUESTS_MAX 16384
#define CALLS_MAX 32768
#define REPLIES_MAX 8192

/* How many of a connection's Send contexts are remembered */
#define SENDS_KNOWN 8

enum ring_kind {
	RING_NOTES, /* one for all CPUs */
	RING_HEARD,
	RING_FLOWN,
	RING_KINDS,
	RING_NONE = RING_KINDS
};

/**
 * struct settings - fixed before the probes are loaded
 * @each: the ring for the record of every RPC
 * @buckets: that of each time up to 10 us, by (nanoseconds - 1) / 10
 * @sums: sum the RPCs, and put the unusual ones in RING_HEARD
 */
struct settings {
	struct ring_layout rings[RING_KINDS];
	__u32 each, sums, phase_hists, names;
	__u8 buckets[1000];
};

enum slot_state {
	SLOT_DOWN,
	SLOT_MADE, /* it has a QP, which is not yet known to be connected */
	SLOT_UP,
};

/**
 * struct slot - a transport, and its latest connection
 * @number: of the latest connection that came up, or 0
 * @id: its struct rdma_cm_id
 * @flushed: the number of the last that has had a flush
 * @limit: a client's credits, or a server's threads
 * @readied: how many Replies a server has had ready, and @replies how many it has sent
 * @refused_at: when a Call was last refused a credit, in the spell from @starved_at
 * @completed_at: when the server's Send Queue last gave back room
 * @full_at: when it last did so while it had none for another chain of Reads
 * @sends: the buffers of its Send contexts, which last as long as it does
 *
 * The probes add to the members from @slowest on, and the program takes from them.
 */
struct slot {
	__u64 transport, id, send_cq, recv_cq;
	__u32 index, side, state, number, flushed, limit, readied, replies;
	__u64 down_at, up_at, starved_at, refused_at, completed_at, full_at,
		busy_until;
	struct {
		__u64 cqe, buffer;
	} sends[SENDS_KNOWN];

	__u64 slowest; /* its microseconds, then its xid */
	__u64 sums[RPCRDMA_NR_SUMS];
	__u64 spent[RPCRDMA_NR_PHASES];
	__u32 hist[RPCRDMA_NR_BUCKETS];
};

struct phase_hists {
	__u32 of[RPCRDMA_NR_PHASES][RPCRDMA_NR_BUCKETS];
};

/* A struct sockaddr_in or sockaddr_in6 */
struct socket_address {
	__u8 bytes[28];
};

/* The parts of a client's queue phase, in the order of their sums */
#define QUEUE_PARTS (RPCRDMA_SUM_BACKOFF - RPCRDMA_SUM_CREDIT + 1)
#define QUEUE_PART(name) (RPCRDMA_SUM_##name - RPCRDMA_SUM_CREDIT)

struct ended_rpc {
	__u64 total, spent[RPCRDMA_NR_PHASES], queued[QUEUE_PARTS];
	__u32 xid, prog, vers, proc, call_bytes, reply_bytes, partial;
	__s32 status, result;
	__u16 op, retrans;
	__u32 owner, uid;
	char comm[RPCRDMA_COMM_LEN];
};

struct identity {
	struct socket_address peer, local;
	__u32 send_cq, recv_cq, qpn, max_credits, iwarp;
	char device[64];
};

/* What befell a connection. Each kind of note has those that apply. */
struct mishap {
	struct socket_address peer;
	__u32 what; /* a close's reason, a CM event, or a kind of work */
	__s32 status;
	__u32 vendor_err, xid, cq_id, in_flight;
};

enum record_kind {
	RECORD_RPC,
	RECORD_UNUSUAL,
	NOTE_ADOPTED, /* a slot is in use, for a transport to .mishap.peer */
	NOTE_UP,
	NOTE_CM_EVENT,
	NOTE_COMPLETION, /* the first flush, or any other failure */
	NOTE_BLAME,
	NOTE_AUTOCLOSE, /* the RPC layer is about to close a client's connection */
	NOTE_CLOSE,
	NOTE_DRAINED,
	NOTE_RETIRED, /* the slot may be cleared, and used again */
};

struct probe_record {
	struct ring_head head;
	__u16 kind, side;
	__u32 slot, number, pid;
	union {
		struct ended_rpc rpc;
		struct identity identity;
		struct mishap mishap;
	};
};

/* Whose an entry of such a table is. It is free if @key is 0. */
struct claim {
	__u64 key, transport;
	__u32 slot, unused;
};

/* By struct rpc_rqst. It is of the RPC whose task began at @start. */
struct request {
	struct claim claim;
	__u64 start, marshaled, completed, queued[QUEUE_PARTS];
};

/* By struct svc_rdma_recv_ctxt. For @blocked the Send Queue had no room for its Reads. */
struct call {
	struct claim claim;
	__u64 arrived, blocked, read;
};

/**
 * struct reply - a server's RPC, from when its Reply is ready until that is sent
 * @returned: when its thread was back from posting it, if it can have waited; else 1.
 *	It is 0 until then.
 * @sleeps: how often that thread, at @thread, had slept by the time it was @ready
 * @room: what the Send Queue had free then, or ROOM_ENOUGH; -1 once the thread has slept
 */
struct reply {
	struct claim claim;
	__u64 arrived, blocked, read, taken, ready, returned, thread, sleeps;
	__s32 room;
	__u32 xid, prog, vers, proc, call_bytes, reply_bytes;
};

#define ROOM_ENOUGH 0x7fffffff

struct levels {
	__s32 sq_used, rq_posted;
	__u32 sq_depth, rq_depth, in_flight, credits, waiting;
	__u32 inline_send, inline_recv, calls, replies;
	__u32 connecting, closing; /* of a client's transport that is down */
	__u64 server; /* its struct svc_serv, if a thread has one of its Calls */
};

/* @since is 0 if it began before the probes were there. */
struct unfinished {
	__u64 since;
	__u32 slot, phase, xid, prog, vers, proc, op, owner;
	char comm[RPCRDMA_COMM_LEN];
};

/**
 * struct inquiry - the program's question, and the answer of the probe that it runs
 * @head: a list that is being walked, and @at the next node; 0 at the start
 * @outer: the same of a list of lists
 * @seen: how many nodes there have been
 */
struct inquiry {
	__u32 slot, seen;
	__u64 head, at, outer_head, outer;
	union {
		struct levels levels;
		struct unfinished rpc;
	};
};

/* What a probe that walks a list returns */
enum step {
	STEP_END,
	STEP_AGAIN,
	STEP_FOUND,
};

/**
 * struct globals - all the probes' variables, so that the program knows their layout
 * @untracked: RPCs on transports that have no slot
 * @hints: the slot that was last found for each hash of a transport's address
 */
struct globals {
	struct inquiry inquiry;
	__u64 untracked;
	__u32 slots_used, last_number;
	__u32 hints[SLOTS_MAX];
	struct request requests[REQUESTS_MAX];
	struct call calls[CALLS_MAX];
	struct reply replies[REPLIES_MAX];
};

#endif
