/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The client's hooks.
 *
 * Tracing's view of a connection lives in the endpoint, which CM and QP events
 * can outlive the transport with. r_xprt->rx_ep is stable for the owner of the
 * send lock, for completion handlers and under rx_unmap_rwsem; a hook that runs
 * anywhere else keeps to the transport or the request.
 */
#ifndef _RPCRDMA_TRACE_CLIENT_H
#define _RPCRDMA_TRACE_CLIENT_H

#include "trace_clock.h"
#include "trace_latency.h"
#include "trace_stats.h"
#include "xprt_rdma.h"

/* trace_client_conn.c */
void xprtrdma_trace_port(struct rpc_xprt *xprt, const struct sockaddr *peer);
void xprtrdma_trace_connecting(struct rpcrdma_xprt *r_xprt);
void xprtrdma_trace_endpoint(struct rpcrdma_xprt *r_xprt,
			     struct rpcrdma_ep *ep);
void xprtrdma_trace_cm_event(const struct rdma_cm_id *id,
			     const struct rdma_cm_event *event);
void xprtrdma_trace_connected(struct rpcrdma_xprt *r_xprt, int rc);
void xprtrdma_trace_will_close(struct rpc_xprt *xprt, u8 reason,
			       const struct rpc_rqst *rqst);
void xprtrdma_trace_destroy(struct rpc_xprt *xprt);
void xprtrdma_trace_disconnect(struct rpcrdma_xprt *r_xprt);
void xprtrdma_trace_xprt_err(struct rpcrdma_xprt *r_xprt,
			     const struct rpcrdma_rep *rep, u32 cause,
			     int status);
void xprtrdma_trace_recvs_short(struct rpcrdma_xprt *r_xprt);
void xprtrdma_conn_levels(const struct rpcrdma_conn *conn,
			  struct rpcrdma_levels *levels);

/* trace_client_post.c */
int xprtrdma_trace_post_send(struct rpcrdma_xprt *r_xprt,
			     struct rpcrdma_req *req, struct ib_qp *qp,
			     struct ib_send_wr *first,
			     const struct ib_send_wr **bad_wr);
int xprtrdma_trace_post_pad(struct rpcrdma_xprt *r_xprt, struct ib_qp *qp,
			    struct ib_send_wr *first,
			    const struct ib_send_wr **bad_wr);
int xprtrdma_trace_post_inv(struct rpcrdma_xprt *r_xprt,
			    struct rpcrdma_req *req, struct ib_qp *qp,
			    struct ib_send_wr *first,
			    const struct ib_send_wr **bad_wr);
int xprtrdma_trace_post_recv(struct rpcrdma_xprt *r_xprt, struct ib_qp *qp,
			     struct ib_recv_wr *first,
			     const struct ib_recv_wr **bad_wr);
struct rpcrdma_tag *xprtrdma_trace_wc_send(struct ib_cq *cq, struct ib_wc *wc);
struct rpcrdma_tag *xprtrdma_trace_wc_receive(struct ib_cq *cq,
					      struct ib_wc *wc);
struct rpcrdma_tag *xprtrdma_trace_wc_fastreg(struct ib_cq *cq,
					      struct ib_wc *wc);
struct rpcrdma_tag *xprtrdma_trace_wc_li(struct ib_cq *cq, struct ib_wc *wc);
struct rpcrdma_tag *xprtrdma_trace_wc_li_wake(struct ib_cq *cq,
					      struct ib_wc *wc);
struct rpcrdma_tag *xprtrdma_trace_wc_li_done(struct ib_cq *cq,
					      struct ib_wc *wc);

/* trace_client_map.c */
u64 xprtrdma_trace_map_single(struct rpcrdma_xprt *r_xprt,
			      struct ib_device *device, void *buffer,
			      size_t size, enum dma_data_direction dir);
u64 xprtrdma_trace_map_page(struct rpcrdma_req *req, struct ib_device *device,
			    struct page *page, unsigned long offset,
			    size_t size, enum dma_data_direction dir);
int xprtrdma_trace_map_sg(struct rpcrdma_mr *mr, struct ib_device *device,
			  struct scatterlist *sg, int nents,
			  enum dma_data_direction dir);
int xprtrdma_trace_map_mr(struct rpcrdma_mr *mr, struct ib_mr *ibmr,
			  struct scatterlist *sg, int nents,
			  unsigned int *offset, unsigned int page_size);
struct ib_mr *xprtrdma_trace_alloc_mr(struct rpcrdma_xprt *r_xprt,
				      struct ib_pd *pd, enum ib_mr_type type,
				      u32 depth);

/* trace_client_queue.c */
#define XPRTRDMA_STARVED_NOW 1ULL
void xprtrdma_queue_enter(const struct rpc_rqst *rqst);
void xprtrdma_queue_leave(const struct rpc_rqst *rqst, u64 now);
void xprtrdma_queue_backoff(const struct rpc_task *task);
void xprtrdma_queue_starved(struct xprtrdma_xprt_trace *trace);
void xprtrdma_queue_fed(struct xprtrdma_xprt_trace *trace);

/* trace_client_rpc.c */
void xprtrdma_trace_wait(struct rpcrdma_req *req, u8 what);
void xprtrdma_trace_prepare_failed(struct rpcrdma_req *req, int rc);
void xprtrdma_trace_second_reply(struct rpcrdma_xprt *r_xprt,
				 const struct rpcrdma_req *req,
				 const struct rpcrdma_rep *rep);
void xprtrdma_trace_no_pages(struct rpc_rqst *rqst, int rc);
void xprtrdma_trace_rpc_report(struct rpc_rqst *rqst);
void xprtrdma_trace_rpc_unbuilt(struct rpc_rqst *rqst);

/* Whether any event wants to know where an RPC's time goes */
static __always_inline bool xprtrdma_timed(void)
{
	return rpcrdma_stats_enabled() || trace_xprtrdma_rpc_done_enabled() ||
	       trace_xprtrdma_rpc_unusual_enabled();
}

/* The id of the latest connection, which is the one that rx_ep belongs to */
static inline u32 xprtrdma_conn_id(const struct rpcrdma_xprt *r_xprt)
{
	return r_xprt->rx_trace.attempt.conn;
}

static inline struct xprtrdma_xprt_trace *xprtrdma_xprt(struct rpc_xprt *xprt)
{
	return &rpcx_to_rdmax(xprt)->rx_trace;
}

static inline struct xprtrdma_rpc *xprtrdma_rpc(const struct rpc_rqst *rqst)
{
	return &rpcr_to_rdmar(rqst)->rl_trace;
}

static __always_inline void xprtrdma_trace_phase(const struct rpc_rqst *rqst,
						 enum rpcrdma_phase phase)
{
	rpcrdma_clock_enter(&xprtrdma_rpc(rqst)->summary.clock, phase,
			    xprtrdma_timed() ? ktime_get_ns() : 0);
}

/* The RPC layer has read the clock for every task, so this costs nothing. */
static inline void xprtrdma_trace_rpc_begin(const struct rpc_rqst *rqst)
{
	struct xprtrdma_rpc *rpc = xprtrdma_rpc(rqst);

	rpc->tag = (struct rpcrdma_tag){};
	rpcrdma_clock_start(&rpc->summary.clock, XPRTRDMA_PHASE_QUEUE,
			    ktime_to_ns(rqst->rq_task->tk_start));
	rpc->queue = (struct xprtrdma_queue){};
	if (xprtrdma_timed())
		xprtrdma_queue_enter(rqst);
}

static inline void xprtrdma_trace_wait_end(const struct rpc_rqst *rqst,
					   int status)
{
	struct rpcrdma_wait *wait = &xprtrdma_rpc(rqst)->wait;
	u32 conn = xprtrdma_rpc(rqst)->tag.conn;

	if (unlikely(wait->what))
		rpcrdma_wait_end(wait, wait->conn == conn ? status : -ENOTCONN);
}

/* Asking for a credit starts each try at sending a Call or a callback Reply. */
static inline bool xprtrdma_trace_get_credit(struct rpc_xprt *xprt,
					     struct rpc_rqst *rqst)
{
	struct xprtrdma_rpc *rpc = xprtrdma_rpc(rqst);

	rpc->tag.conn = xprtrdma_conn_id(rpcx_to_rdmax(xprt));
	rpc->tag.seq = 0;
	rpc->tag.xid = be32_to_cpu(rqst->rq_xid);
	if (unlikely(!xprt_request_get_cong(xprt, rqst))) {
		xprtrdma_trace_wait(rpcr_to_rdmar(rqst), RPCRDMA_WAIT_CREDITS);
		if (xprtrdma_timed())
			xprtrdma_queue_starved(xprtrdma_xprt(xprt));
		return false;
	}
	if (unlikely(xprtrdma_xprt(xprt)->starved & XPRTRDMA_STARVED_NOW))
		xprtrdma_queue_fed(xprtrdma_xprt(xprt));
	if (rpc->wait.what == RPCRDMA_WAIT_CREDITS)
		xprtrdma_trace_wait_end(rqst, 0);
	return true;
}

static __always_inline struct rpcrdma_tag *
xprtrdma_trace_marshal(const struct rpc_rqst *rqst)
{
	struct xprtrdma_rpc *rpc = xprtrdma_rpc(rqst);
	u64 now = 0;

	if (xprtrdma_timed()) {
		now = ktime_get_ns();
		xprtrdma_queue_leave(rqst, now);
	}
	rpcrdma_clock_enter(&rpc->summary.clock, XPRTRDMA_PHASE_MARSHAL, now);
	return &rpc->tag;
}

static __always_inline void xprtrdma_trace_replied(struct rpcrdma_xprt *r_xprt,
						   const struct rpc_rqst *rqst)
{
	struct rpcrdma_conn *conn = &r_xprt->rx_ep->re_conn;

	WRITE_ONCE(conn->replies, conn->replies + 1);
	xprtrdma_trace_phase(rqst, XPRTRDMA_PHASE_INVALIDATE);
}

static __always_inline void xprtrdma_trace_rpc_end(const struct rpc_task *task)
{
	xprtrdma_trace_wait_end(task->tk_rqstp, -ECANCELED);
	if (xprtrdma_timed())
		xprtrdma_trace_rpc_report(task->tk_rqstp);
}

static __always_inline void xprtrdma_trace_slot_freed(struct rpc_rqst *rqst)
{
	if (xprtrdma_timed() && !rqst->rq_buffer)
		xprtrdma_trace_rpc_unbuilt(rqst);
}

#endif /* _RPCRDMA_TRACE_CLIENT_H */
