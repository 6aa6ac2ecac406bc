// SPDX-License-Identifier: GPL-2.0
/*
 * The server's connections: coming up, their levels, and going down.
 */
#include "trace.h"

static const struct sockaddr *peer_of(const struct rdma_cm_id *id)
{
	return (const struct sockaddr *)&id->route.addr.dst_addr;
}

/* The request is traced here, once it has a connection to belong to. */
void svcrdma_trace_connect_request(struct svcxprt_rdma *rdma,
				   const struct rdma_cm_id *id)
{
	struct rdma_cm_event event = { .event = RDMA_CM_EVENT_CONNECT_REQUEST };

	rpcrdma_attempt_begin(&rdma->sc_attempt, RPCRDMA_SIDE_SERVER);
	rpcrdma_conn_init(&rdma->sc_conn, &rdma->sc_attempt, peer_of(id));
	svcrdma_contexts_init(&rdma->sc_contexts);
	rpcrdma_conn_cm_event(&rdma->sc_conn, id, &event);
}

/* The client did not complete a connection that the server had accepted. */
static void handshake_failed(struct svcxprt_rdma *rdma,
			     const struct rdma_cm_event *event, int status)
{
	struct rpcrdma_attempt attempt = {
		.conn = rdma->sc_conn.id,
		.side = RPCRDMA_SIDE_SERVER,
		.step = RPCRDMA_STEP_ACCEPT,
		.status = status,
	};
	struct rdma_cm_id *id = rdma->sc_cm_id;
	int reject = event->event == RDMA_CM_EVENT_REJECTED ? event->status : 0;

	rpcrdma_attempt_failed(&attempt, peer_of(id), reject,
			       reject ? rdma_reject_msg(id, reject) : NULL);
	rpcrdma_conn_blame(&rdma->sc_conn, RPCRDMA_CLOSE_PEER, status, 0);
}

/* The id's transport destroys the id, and its events with it, before it goes. */
void svcrdma_trace_cm_event(const struct rdma_cm_id *id,
			    const struct rdma_cm_event *event)
{
	struct svcxprt_rdma *rdma = id->context;

	if (event->event == RDMA_CM_EVENT_CONNECT_REQUEST)
		return;
	rdma->sc_conn.side = RPCRDMA_SIDE_SERVER; /* a listener's is all zero */
	rpcrdma_conn_cm_event(&rdma->sc_conn, id, event);
	if (!rdma->sc_conn.id)
		return;

	if (event->event == RDMA_CM_EVENT_REJECTED)
		handshake_failed(rdma, event, -ECONNREFUSED);
	else if (event->event == RDMA_CM_EVENT_UNREACHABLE ||
		 event->event == RDMA_CM_EVENT_CONNECT_ERROR)
		handshake_failed(rdma, event, event->status);
}

void svcrdma_trace_qp_event(struct svc_xprt *xprt, const struct ib_event *event)
{
	struct rpcrdma_conn *conn =
		&container_of(xprt, struct svcxprt_rdma, sc_xprt)->sc_conn;

	if (rpcrdma_conn_qp_event(conn, event))
		trace_svcrdma_qp_error(conn, event);
}

/* A step fails a check, and not a call. */
void svcrdma_trace_unfit(struct svcxprt_rdma *rdma, u8 step, int status)
{
	rdma->sc_attempt.step = step;
	rdma->sc_attempt.status = status;
}

void svcrdma_trace_accepted(struct svcxprt_rdma *rdma)
{
	svcrdma_bind_any_read(rdma);
	rpcrdma_conn_list(&rdma->sc_conn, rdma->sc_cm_id);
	rpcrdma_stats_list(&rdma->sc_stats, RPCRDMA_SIDE_SERVER,
			   peer_of(rdma->sc_cm_id));
	rpcrdma_stats_identify(&rdma->sc_stats, &rdma->sc_conn,
			       rdma->sc_max_requests);
}

void svcrdma_trace_accept_failed(struct svcxprt_rdma *rdma)
{
	rpcrdma_attempt_failed(&rdma->sc_attempt, peer_of(rdma->sc_cm_id), 0,
			       NULL);
}

/*
 * The RPC layer does not say why it closes a transport. It takes one that it
 * has aged out off its list first, and it stops its threads before it closes
 * the rest.
 */
void svcrdma_trace_detach(struct svcxprt_rdma *rdma)
{
	const struct svc_xprt *xprt = &rdma->sc_xprt;
	u8 reason = RPCRDMA_CLOSE_REQUESTED;

	if (!READ_ONCE(xprt->xpt_server->sv_nrthreads))
		reason = RPCRDMA_CLOSE_SHUTDOWN;
	else if (test_bit(XPT_OLD, &xprt->xpt_flags) &&
		 list_empty(&xprt->xpt_list))
		reason = RPCRDMA_CLOSE_IDLE;
	rpcrdma_stats_report(&rdma->sc_stats);
	rpcrdma_conn_close(&rdma->sc_conn, reason);
}

void svcrdma_conn_levels(const struct rpcrdma_conn *conn,
			 struct rpcrdma_levels *levels)
{
	struct svcxprt_rdma *rdma =
		container_of(conn, struct svcxprt_rdma, sc_conn);
	u32 ended = READ_ONCE(conn->replies) +
		    READ_ONCE(conn->callback_replies) +
		    atomic_read(&conn->unanswered);

	*levels = (struct rpcrdma_levels){
		.sq_used = rdma->sc_sq_depth - atomic_read(&rdma->sc_sq_avail),
		.sq_depth = rdma->sc_sq_depth,
		.rq_posted = READ_ONCE(rdma->sc_pending_recvs),
		.rq_depth = rdma->sc_rq_cq->cqe,
		.in_flight = max_t(int, READ_ONCE(conn->calls) - ended, 0),
		.credits = be32_to_cpu(rdma->sc_fc_credits),
		.max_credits = rdma->sc_max_requests,
		.waiting = wq_has_sleeper(&rdma->sc_send_wait),
		.inline_send = rdma->sc_max_req_size,
		.inline_recv = rdma->sc_max_req_size,
	};
}
