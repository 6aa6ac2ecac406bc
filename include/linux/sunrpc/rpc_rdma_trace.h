/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state that tracing keeps inside the transport's private structures.
 */
#ifndef _LINUX_SUNRPC_RPC_RDMA_TRACE_H
#define _LINUX_SUNRPC_RPC_RDMA_TRACE_H

#include <linux/cache.h>
#include <linux/inet.h>
#include <linux/list.h>
#include <linux/spinlock.h>
#include <linux/sunrpc/rpc_rdma_trace_abi.h>
#include <linux/types.h>
#include <rdma/ib_verbs.h>

struct rdma_cm_id;
struct rpc_rdma_cid;
struct svcxprt_rdma;

/*
 * The identity of a work request. It is a member of struct rpc_rdma_cid, so
 * it reaches every place that a completion id reaches. It is rewritten for
 * each use of a context, tracing or not, and so is never stale.
 */
struct rpcrdma_tag {
	u32 conn;
	u32 seq; /* 0 unless the post was traced */
	u32 xid;
	struct svcrdma_work *work; /* the server's Send Queue only */
};

/* One connection, from its first step until its endpoint is freed */
struct rpcrdma_conn {
	u32 id;
	u8 side;
	bool recv_unmapped; /* a Receive's buffer has just failed to map */

	/* Why it closes; see trace_close.c */
	spinlock_t blame_lock;
	u8 reason;
	u8 flush_reason;
	bool port_down;
	bool posted_in_part; /* see svcrdma_rw_wrs() */
	bool closing;
	bool close_pending;
	int status;
	u32 xid;
	u32 in_flight;
	int reject;

	/* Set when the connection is listed, and constant afterwards */
	const struct rdma_cm_id *cm_id;
	struct ib_device *device;
	u32 port_num;
	u32 gid_index;
	const char *gid_type; /* NULL if the GIDs are unknown */
	union ib_gid sgid;
	union ib_gid dgid;
	u32 send_cq;
	u32 recv_cq;
	u32 qpn;
	u16 local_port;
	u16 port;
	char local_addr[INET6_ADDRSTRLEN];
	char addr[INET6_ADDRSTRLEN];

	/* Under the lock of the list; see trace_conn.c */
	struct list_head node;
	bool listed;
	bool up;
	bool awaits_port;

	u32 callback_replies; /* under the backchannel's queue_lock */
	atomic_t unanswered; /* Calls that failed or were dropped */

	/*
	 * Every RPC writes these, from CPUs that all read @id, so each has a
	 * cache line of its own. The first two have one writer at a time: a
	 * CQ's worker or a lock's owner.
	 */
	u32 calls ____cacheline_aligned_in_smp;
	u32 replies ____cacheline_aligned_in_smp;
	atomic_t last_seq ____cacheline_aligned_in_smp;
};

/* How full a connection is, at one instant */
struct rpcrdma_levels {
	int sq_used;
	u32 sq_depth;
	int rq_posted;
	u32 rq_depth;
	u32 in_flight;
	u32 credits;
	u32 max_credits;
	u32 waiting;
	u32 inline_send;
	u32 inline_recv;
};

/* How far an attempt to connect or accept has come */
struct rpcrdma_attempt {
	u32 conn;
	u8 side;
	u8 step;
	int status;
};

/* Divides an RPC's life among its phases. Times are ns; 0 is "not read". */
struct rpcrdma_clock {
	u64 start;
	u64 since;
	u64 spent[RPCRDMA_NR_PHASES];
	u8 phase;
	bool partial; /* some time went by untimed */
};

/* What the two rpc_done events report */
struct rpcrdma_summary {
	u32 prog;
	u32 vers;
	u32 proc;
	u32 call_bytes;
	u32 reply_bytes;
	int status;
	struct rpcrdma_clock clock;
};

struct rpcrdma_wait {
	u8 what;
	u8 side;
	u32 conn;
	u32 xid;
	u64 start;
};

/* The sums of a transport's RPCs; see trace_stats.h. Times are ns. */
struct rpcrdma_stats_state {
	/* Under the lock of the roster */
	struct list_head node;
	bool listed;
	u8 side;
	u32 id; /* of the latest connection that came up, or 0 */
	u32 max_credits;
	u64 since;
	u16 port;
	u16 local_port;
	char addr[INET6_ADDRSTRLEN];
	char local_addr[INET6_ADDRSTRLEN];

	u32 limit; /* a client's credits, or a server's threads */
	u64 busy_until;
	atomic64_t slowest; /* its microseconds, then its xid */
	atomic64_t spent[RPCRDMA_NR_PHASES];
	atomic64_t sums[RPCRDMA_NR_SUMS];
	atomic_t hist[RPCRDMA_NR_BUCKETS];
	atomic_t phase_hist[RPCRDMA_NR_PHASES][RPCRDMA_NR_BUCKETS];
};

/* What was taken from them for one record */
struct rpcrdma_period {
	u64 ns;
	u64 sums[RPCRDMA_NR_SUMS];
	u64 client[RPCRDMA_NR_PHASES];
	u64 server[RPCRDMA_NR_PHASES];
	u32 slowest_us;
	u32 slowest_xid;
};

/* In struct rpcrdma_xprt, which outlives its connections */
struct xprtrdma_xprt_trace {
	struct rpcrdma_attempt attempt;
	u8 reason; /* for a close asked for where the endpoint is out of reach */
	u32 xid;
	char port[sizeof("65535")];

	/* The send lock's owner writes these; see trace_client_queue.c */
	u64 down_at; /* it is down unless up_at is later */
	u64 up_at;
	u64 busy_at; /* when the latest connect or close began */
	u64 starved;

	/* See trace_client_pending.c */
	struct list_head node;
	u32 dumped;
	bool listed;

	struct rpcrdma_stats_state stats;
};

/* What a client's RPC has spent its queue phase on, in ns */
struct xprtrdma_queue {
	u64 credit;
	u64 session;
	u64 connect;
	u64 backoff;
	u64 starved; /* the transport's, when this began to want a credit */
	bool wants_credit;
};

/* What xprtrdma_rpc_done reports of an RPC's task */
struct xprtrdma_task {
	u16 op;
	u16 retrans;
	int result;
	u32 owner;
	u32 uid;
	char comm[RPCRDMA_COMM_LEN];
};

/* In struct rpcrdma_req */
struct xprtrdma_rpc {
	struct rpcrdma_tag tag; /* of the latest Send */
	struct rpcrdma_wait wait;
	struct rpcrdma_summary summary;
	struct xprtrdma_queue queue;
};

/*
 * A server's RPC. It lives in the Receive context until the Reply is posted,
 * and then in the Send context, since the former can be reused before the
 * Send completes. The copy that is open is the one to report.
 */
struct svcrdma_rpc {
	struct svcxprt_rdma *rdma;
	bool open;
	bool synced; /* the CPU may read the Receive's buffer */
	u32 serial; /* its place among the connection's Calls */
	pid_t thread; /* the last that took it */
	unsigned long arrived; /* jiffies */
	struct rpcrdma_summary summary;
};

/* Every context of a server's transport; see trace_server_pending.c */
struct svcrdma_contexts {
	spinlock_t lock;
	struct list_head recvs;
	struct list_head sends;
};

/* What rpcrdma_pending reports of a connection, and of one of its RPCs */
struct rpcrdma_pending_peer {
	u32 id;
	u8 side;
	u16 port;
	u32 total;
	char addr[INET6_ADDRSTRLEN];
};

struct rpcrdma_pending {
	u64 age; /* ns */
	u32 serial; /* orders those of one age */
	u32 xid;
	u32 prog;
	u32 vers;
	u32 proc;
	u32 owner;
	u16 op;
	u8 phase;
	u8 step; /* if the phase is RPCRDMA_PENDING_CONNECT */
	int status; /* of that step */
};

/* One operation on a server's Send Queue: a Send, or the WRs of a chunk */
struct svcrdma_work {
	struct rpc_rdma_cid *cid;
	struct svcxprt_rdma *rdma;
	struct svcrdma_rpc *rpc; /* NULL for a callback; see trace_server.h */
	struct rpcrdma_wait wait;
	u8 kind;
	u8 resume_phase;
	int sqecount;
	u32 status; /* the first that a handler-less WR reported */
	u32 vendor_err;
};

/* The handler of a segment's WRs that have none; see svcrdma_rw_wrs() */
struct svcrdma_silent {
	struct ib_cqe cqe;
	struct svcrdma_work *work; /* NULL if it may be gone */
	bool read;
};

/* Called by the tracing core when an event gains its first user */
int rpcrdma_conn_event_on(void);
int rpcrdma_latency_event_on(void);
int rpcrdma_stats_event_on(void);
int rpcrdma_phase_stats_event_on(void);

#endif /* _LINUX_SUNRPC_RPC_RDMA_TRACE_H */
