/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A connection as tracing sees it, on either side: its id, the steps that
 * bring it up, the list of live ones, and why it closes.
 */
#ifndef _RPCRDMA_TRACE_CONN_H
#define _RPCRDMA_TRACE_CONN_H

#include <linux/sunrpc/rpc_rdma_cid.h>
#include <rdma/rdma_cm.h>

/* trace_announce.c */
void rpcrdma_trace_init(void);
void rpcrdma_trace_exit(void);
void rpcrdma_conn_announce(struct rpcrdma_conn *conn, u32 why, bool details);
void rpcrdma_schedule_stats(void);

/* trace_conn.c */

/* Returns whether it traced anything. */
typedef bool (*rpcrdma_conn_fn)(struct rpcrdma_conn *conn, void *data);

void rpcrdma_attempt_begin(struct rpcrdma_attempt *attempt, u8 side);
int rpcrdma_attempt_step(struct rpcrdma_attempt *attempt, u8 step);
void rpcrdma_attempt_failed(const struct rpcrdma_attempt *attempt,
			    const struct sockaddr *peer, int reject,
			    const char *reject_msg);
void rpcrdma_conn_init(struct rpcrdma_conn *conn,
		       const struct rpcrdma_attempt *attempt,
		       const struct sockaddr *peer);
void rpcrdma_conn_list(struct rpcrdma_conn *conn, struct rdma_cm_id *id);
bool rpcrdma_conn_down(struct rpcrdma_conn *conn);
void rpcrdma_conn_unlist(struct rpcrdma_conn *conn);
void rpcrdma_conn_levels(const struct rpcrdma_conn *conn,
			 struct rpcrdma_levels *levels);
void rpcrdma_conns_walk(rpcrdma_conn_fn fn, void *data);

/* trace_close.c */
void rpcrdma_conn_blame(struct rpcrdma_conn *conn, u8 reason, int status,
			u32 xid);
void rpcrdma_conn_wc_failed(struct rpcrdma_conn *conn, const struct ib_cq *cq,
			    const struct ib_wc *wc,
			    const struct rpc_rdma_cid *cid);
void rpcrdma_conn_cm_event(struct rpcrdma_conn *conn,
			   const struct rdma_cm_id *id,
			   const struct rdma_cm_event *event);
bool rpcrdma_conn_qp_event(struct rpcrdma_conn *conn,
			   const struct ib_event *event);
void rpcrdma_conn_device_event(struct rpcrdma_conn *conn,
			       const struct ib_event *event);
void rpcrdma_conn_close(struct rpcrdma_conn *conn, u8 fallback);
void rpcrdma_conn_drained(struct rpcrdma_conn *conn);

/* trace_device.c */
void rpcrdma_devices_init(void);
void rpcrdma_devices_exit(void);
void rpcrdma_details_init(struct rpcrdma_conn *conn, struct rdma_cm_id *id);
void rpcrdma_details_announce(struct rpcrdma_conn *conn);
void rpcrdma_details_flush(void);

/* Make @call, which gives 0 or an errno, as step @which of @attempt. */
#define rpcrdma_trace_step(attempt, which, call)                            \
	({                                                                  \
		struct rpcrdma_attempt *__attempt = (attempt);              \
		__attempt->status = rpcrdma_attempt_step(__attempt, which); \
		if (!__attempt->status)                                     \
			__attempt->status = (call);                         \
		__attempt->status;                                          \
	})

/* The same for a call that gives a pointer or an ERR_PTR */
#define rpcrdma_trace_step_ptr(attempt, which, call)                         \
	({                                                                   \
		void *__ptr = NULL;                                          \
		int __rc =                                                   \
			rpcrdma_trace_step(attempt, which,                   \
					   PTR_ERR_OR_ZERO(__ptr = (call))); \
		__rc ? ERR_PTR(__rc) : __ptr;                                \
	})

/* Give a post its number, once, if @traced says that an event will show it. */
static __always_inline void rpcrdma_tag_number(struct rpcrdma_tag *tag,
					       struct rpcrdma_conn *conn,
					       bool traced)
{
	/* Once in 2^32 posts the counter passes through "unknown". */
	while (traced && !tag->seq)
		tag->seq = atomic_inc_return(&conn->last_seq);
}

/* An identity for a failure that comes before any context exists */
static inline struct rpc_rdma_cid rpcrdma_cq_cid(const struct ib_cq *cq,
						 u32 conn, u32 xid)
{
	return (struct rpc_rdma_cid){
		.ci_queue_id = cq->res.id,
		.ci_tag = { .conn = conn, .xid = xid },
	};
}

#endif /* _RPCRDMA_TRACE_CONN_H */
