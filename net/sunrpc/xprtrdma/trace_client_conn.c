// SPDX-License-Identifier: GPL-2.0
/*
 * The client's connections: coming up, their levels, and going down.
 */
#include <linux/sunrpc/addr.h>

#include "trace.h"

/*
 * An rpcbind reply frees the RPC layer's port string under any event that is
 * reading it, so events read this copy, which is never freed.
 */
void xprtrdma_trace_port(struct rpc_xprt *xprt, const struct sockaddr *peer)
{
	struct xprtrdma_xprt_trace *trace = xprtrdma_xprt(xprt);

	snprintf(trace->port, sizeof(trace->port), "%u", rpc_get_port(peer));
}

static const struct sockaddr *peer_of(const struct rpcrdma_xprt *r_xprt)
{
	return (const struct sockaddr *)&r_xprt->rx_xprt.addr;
}

void xprtrdma_trace_connecting(struct rpcrdma_xprt *r_xprt)
{
	rpcrdma_attempt_begin(&r_xprt->rx_trace.attempt, RPCRDMA_SIDE_CLIENT);
	WRITE_ONCE(r_xprt->rx_trace.reason, RPCRDMA_CLOSE_NONE);
	WRITE_ONCE(r_xprt->rx_trace.busy_at, ktime_get_ns());
	xprtrdma_pending_list(r_xprt);
	rpcrdma_stats_list(&r_xprt->rx_trace.stats, RPCRDMA_SIDE_CLIENT,
			   peer_of(r_xprt));
}

/* The QP is destroyed, and its events with it, before the endpoint is freed. */
static void qp_event_handler(struct ib_event *event, void *conn)
{
	rpcrdma_conn_qp_event(conn, event);
}

void xprtrdma_trace_endpoint(struct rpcrdma_xprt *r_xprt, struct rpcrdma_ep *ep)
{
	rpcrdma_conn_init(&ep->re_conn, &r_xprt->rx_trace.attempt,
			  peer_of(r_xprt));
	ep->re_attr.event_handler = qp_event_handler;
	ep->re_attr.qp_context = &ep->re_conn;
}

struct late_event {
	const struct rdma_cm_id *id;
	const struct rdma_cm_event *event;
	bool traced;
};

static bool trace_if_owner(struct rpcrdma_conn *conn, void *data)
{
	struct late_event *late = data;

	if (conn->cm_id != late->id)
		return false;
	trace_rpcrdma_cm_event(conn, late->event);
	late->traced = true;
	return true;
}

/* A connection that is still listed still has its endpoint. */
static void trace_late_event(const struct rdma_cm_id *id,
			     const struct rdma_cm_event *event)
{
	struct rpcrdma_attempt nobody = { .side = RPCRDMA_SIDE_CLIENT };
	struct late_event late = { .id = id, .event = event };
	struct rpcrdma_conn gone = {};

	rpcrdma_conns_walk(trace_if_owner, &late);
	if (late.traced)
		return;
	rpcrdma_conn_init(&gone, &nobody,
			  (const struct sockaddr *)&id->route.addr.dst_addr);
	trace_rpcrdma_cm_event(&gone, event);
}

/*
 * The transport frees the endpoint before it destroys @id, and gets away with
 * that by ignoring the events that come between, such as TIMEWAIT_EXIT and
 * DEVICE_REMOVAL. So @id's context is followed only for those on which every
 * kernel follows it.
 */
void xprtrdma_trace_cm_event(const struct rdma_cm_id *id,
			     const struct rdma_cm_event *event)
{
	struct rpcrdma_ep *ep = id->context;

	switch (event->event) {
	case RDMA_CM_EVENT_ADDR_RESOLVED:
	case RDMA_CM_EVENT_ADDR_ERROR:
	case RDMA_CM_EVENT_ROUTE_RESOLVED:
	case RDMA_CM_EVENT_ROUTE_ERROR:
	case RDMA_CM_EVENT_CONNECT_ERROR:
	case RDMA_CM_EVENT_UNREACHABLE:
	case RDMA_CM_EVENT_REJECTED:
	case RDMA_CM_EVENT_ESTABLISHED:
	case RDMA_CM_EVENT_DISCONNECTED:
	case RDMA_CM_EVENT_ADDR_CHANGE:
		rpcrdma_conn_cm_event(&ep->re_conn, id, event);
		break;
	default:
		if (trace_rpcrdma_cm_event_enabled())
			trace_late_event(id, event);
	}
}

void xprtrdma_trace_connected(struct rpcrdma_xprt *r_xprt, int rc)
{
	struct rpcrdma_attempt *attempt = &r_xprt->rx_trace.attempt;
	struct rpcrdma_ep *ep = r_xprt->rx_ep;
	int reject = 0;

	if (!rc) {
		WRITE_ONCE(r_xprt->rx_trace.up_at, ktime_get_ns());
		rpcrdma_conn_list(&ep->re_conn, ep->re_id);
		rpcrdma_stats_identify(&r_xprt->rx_trace.stats, &ep->re_conn,
				       ep->re_max_requests);
		return;
	}

	/* A step that fails later, in a CM event, has returned 0. */
	if (!attempt->status)
		attempt->status = rc;
	if (ep && ep->re_conn.id == attempt->conn)
		reject = ep->re_conn.reject;
	rpcrdma_attempt_failed(attempt, peer_of(r_xprt), reject,
			       reject ? rdma_reject_msg(ep->re_id, reject) :
					NULL);
}

/* For callers that hold nothing which keeps the endpoint. @rqst may be NULL. */
void xprtrdma_trace_will_close(struct rpc_xprt *xprt, u8 reason,
			       const struct rpc_rqst *rqst)
{
	struct xprtrdma_xprt_trace *trace = xprtrdma_xprt(xprt);

	if (READ_ONCE(trace->reason))
		return;
	WRITE_ONCE(trace->xid, rqst ? be32_to_cpu(rqst->rq_xid) : 0);
	WRITE_ONCE(trace->reason, reason);
}

/* The connect worker has been stopped for good, and no task is left. */
void xprtrdma_trace_destroy(struct rpc_xprt *xprt)
{
	xprtrdma_pending_unlist(rpcx_to_rdmax(xprt));
	rpcrdma_stats_unlist(&xprtrdma_xprt(xprt)->stats);
	xprtrdma_trace_will_close(xprt, RPCRDMA_CLOSE_UNMOUNT, NULL);
}

/*
 * The RPC layer does not say why it closes a transport. Its idle timer, if it
 * has one, is stopped for each Call and started again when the last request is
 * released. So it has fired if it is past due and no request holds a credit.
 */
static bool is_idle(const struct rpc_xprt *xprt)
{
	return xprt->idle_timeout && !timer_pending(&xprt->timer) &&
	       time_after_eq(jiffies, xprt->timer.expires) &&
	       RB_EMPTY_ROOT(&xprt->recv_queue) && !READ_ONCE(xprt->cong);
}

void xprtrdma_trace_disconnect(struct rpcrdma_xprt *r_xprt)
{
	struct rpcrdma_conn *conn = &r_xprt->rx_ep->re_conn;
	struct xprtrdma_xprt_trace *trace = &r_xprt->rx_trace;
	u8 reason = READ_ONCE(trace->reason);

	rpcrdma_stats_report(&trace->stats);
	WRITE_ONCE(trace->busy_at, ktime_get_ns());
	if (trace->up_at > trace->down_at) {
		xprtrdma_queue_fed(trace);
		WRITE_ONCE(trace->down_at, trace->busy_at);
	}
	if (reason)
		rpcrdma_conn_blame(conn, reason, 0, READ_ONCE(trace->xid));
	rpcrdma_conn_close(conn, is_idle(&r_xprt->rx_xprt) ?
					 RPCRDMA_CLOSE_IDLE :
					 RPCRDMA_CLOSE_REQUESTED);
}

/* The Receive handler could not use @rep, whose header it has decoded. */
void xprtrdma_trace_xprt_err(struct rpcrdma_xprt *r_xprt,
			     const struct rpcrdma_rep *rep, u32 cause,
			     int status)
{
	struct rpcrdma_conn *conn = &r_xprt->rx_ep->re_conn;
	struct rpc_rdma_cid cid = rep->rr_cid;

	cid.ci_tag.xid = be32_to_cpu(rep->rr_xid);
	trace_rpcrdma_xprt_err(conn, &cid, cause, status);
	if (cause == RPCRDMA_ERR_CALLBACK_OVERFLOW)
		rpcrdma_conn_blame(conn, RPCRDMA_CLOSE_NO_RESOURCES, status,
				   cid.ci_tag.xid);
}

/* A buffer that could not be mapped has had its own event. */
void xprtrdma_trace_recvs_short(struct rpcrdma_xprt *r_xprt)
{
	struct rpcrdma_ep *ep = r_xprt->rx_ep;
	struct rpc_rdma_cid cid =
		rpcrdma_cq_cid(ep->re_attr.recv_cq, ep->re_conn.id, 0);

	if (!ep->re_conn.recv_unmapped)
		trace_rpcrdma_xprt_err(&ep->re_conn, &cid,
				       RPCRDMA_ERR_NO_RECV_BUFFER, -ENOMEM);
	ep->re_conn.recv_unmapped = false;
}

/* Sends wait for the ring of send contexts, of which one stays empty. */
void xprtrdma_conn_levels(const struct rpcrdma_conn *conn,
			  struct rpcrdma_levels *levels)
{
	const struct rpcrdma_ep *ep =
		container_of(conn, struct rpcrdma_ep, re_conn);
	const struct rpc_xprt *xprt = ep->re_xprt;
	const struct rpcrdma_buffer *buf = &rpcx_to_rdmax(xprt)->rx_buf;
	unsigned long ring = buf->rb_sc_last + 1;
	unsigned long head = READ_ONCE(buf->rb_sc_head);

	*levels = (struct rpcrdma_levels){
		.sq_used = (head + ring - READ_ONCE(buf->rb_sc_tail)) % ring,
		.sq_depth = ring - 1,
		.rq_posted = READ_ONCE(ep->re_receive_count),
		.rq_depth = ep->re_attr.cap.max_recv_wr,
		.in_flight = READ_ONCE(xprt->cong) >> RPC_CWNDSHIFT,
		.credits = READ_ONCE(buf->rb_credits),
		.max_credits = ep->re_max_requests,
		.waiting = READ_ONCE(xprt->sending.qlen) +
			   READ_ONCE(xprt->backlog.qlen),
		.inline_send = ep->re_inline_send,
		.inline_recv = ep->re_inline_recv,
	};
}
