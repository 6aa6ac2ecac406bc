// SPDX-License-Identifier: GPL-2.0
/*
 * A server's RPC between its Receive and its Reply: what it is, what can go
 * wrong with it, and its one record at the end. Only the thread or handler
 * that holds the Receive context calls these.
 */
#include "trace.h"

/* Some kernels write a chunk from code that knows the chunk and not its Call. */
static void adopt_chunks(struct svc_rdma_recv_ctxt *rctxt,
			 const struct svc_rdma_pcl *list)
{
	struct svc_rdma_chunk *chunk;

	pcl_for_each_chunk(chunk, list)
		chunk->ch_rctxt = rctxt;
}

/* The whole Call is in @rqstp, and goes to the RPC layer. */
void svcrdma_trace_dispatch(struct svc_rdma_recv_ctxt *rctxt,
			    const struct svc_rqst *rqstp)
{
	struct rpcrdma_summary *summary = &rctxt->rc_rpc.summary;
	const __be32 *call = rqstp->rq_arg.head[0].iov_base;

	if (rqstp->rq_arg.head[0].iov_len / sizeof(*call) > SVCRDMA_CALL_PROC) {
		summary->prog = be32_to_cpu(call[SVCRDMA_CALL_PROG]);
		summary->vers = be32_to_cpu(call[SVCRDMA_CALL_VERS]);
		summary->proc = be32_to_cpu(call[SVCRDMA_CALL_PROC]);
	}
	summary->call_bytes = rqstp->rq_arg.len;
	rctxt->rc_rpc.thread = current->pid;
	if (rpcrdma_stats_enabled())
		rpcrdma_stats_limit(&rctxt->rc_rpc.rdma->sc_stats,
				    READ_ONCE(rqstp->rq_server->sv_nrthreads));
	if (summary->clock.phase != SVCRDMA_PHASE_SERVICE)
		svcrdma_trace_phase(&rctxt->rc_rpc, SVCRDMA_PHASE_SERVICE);
	adopt_chunks(rctxt, &rctxt->rc_write_pcl);
	adopt_chunks(rctxt, &rctxt->rc_reply_pcl);
}

/*
 * What arrived was no Call, so it gets no record. @call is the callback that it
 * answers, or NULL. The caller holds the backchannel's queue_lock.
 */
void svcrdma_trace_callback_reply(struct svc_rdma_recv_ctxt *rctxt,
				  const struct rpc_rqst *call)
{
	struct rpcrdma_conn *conn = &rctxt->rc_rpc.rdma->sc_conn;

	rctxt->rc_rpc.open = false;
	WRITE_ONCE(conn->callback_replies, conn->callback_replies + 1);
	if (!call)
		svcrdma_trace_xprt_err(rctxt, RPCRDMA_ERR_CALLBACK_UNMATCHED,
				       -ENOENT);
}

void svcrdma_trace_xprt_err(struct svc_rdma_recv_ctxt *rctxt, u32 cause,
			    int status)
{
	trace_rpcrdma_xprt_err(&rctxt->rc_rpc.rdma->sc_conn, &rctxt->rc_cid,
			       cause, status);
}

/* The transport gives up the connection over this Call. */
static void blame_call(struct svc_rdma_recv_ctxt *rctxt, int rc)
{
	bool ours = rc == -ENOMEM || rc == -EIO;

	rctxt->rc_rpc.summary.status = rc;
	if (rc != -ENOTCONN)
		rpcrdma_conn_blame(&rctxt->rc_rpc.rdma->sc_conn,
				   ours ? RPCRDMA_CLOSE_NO_RESOURCES :
					  RPCRDMA_CLOSE_PROTOCOL_ERROR,
				   rc, rctxt->rc_cid.ci_tag.xid);
}

void svcrdma_trace_read_list_failed(struct svc_rdma_recv_ctxt *rctxt, int rc)
{
	/* Where the thread waits for its Reads, their completion has told. */
	if (rctxt->rc_rpc.summary.status)
		return;
	if (rc != -ENOTCONN)
		svcrdma_trace_xprt_err(rctxt, RPCRDMA_ERR_READ_LIST, rc);
	blame_call(rctxt, rc);
}

/* This is found before the chunk has a context, so the Receive names it. */
void svcrdma_trace_payload_too_long(struct svc_rdma_recv_ctxt *rctxt,
				    const struct svc_rdma_chunk *chunk,
				    unsigned int length)
{
	trace_svcrdma_small_wrch_err(rctxt->rc_rpc.rdma, &rctxt->rc_cid,
				     length - chunk->ch_length,
				     chunk->ch_segcount, chunk->ch_segcount);
}

void svcrdma_trace_send_failed(struct svc_rdma_recv_ctxt *rctxt, int rc)
{
	trace_svcrdma_send_err(rctxt->rc_rpc.rdma, &rctxt->rc_cid, rc);
	blame_call(rctxt, rc);
}

static void add_to_stats(const struct svcrdma_rpc *rpc, u32 xid)
{
	struct rpcrdma_stats_state *stats = &rpc->rdma->sc_stats;
	const struct rpcrdma_clock *clock = &rpc->summary.clock;
	const u64 *spent = clock->spent;

	if (spent[SVCRDMA_PHASE_PICKUP] >
	    spent[SVCRDMA_PHASE_SERVICE] + spent[SVCRDMA_PHASE_SQ_WAIT])
		rpcrdma_stats_add(stats, RPCRDMA_SUM_QUEUED, !clock->partial);
	rpcrdma_stats_count(stats, &rpc->summary, xid,
			    clock->since - spent[SVCRDMA_PHASE_SEND]);
}

/* The first failure is the one that the record keeps. */
void svcrdma_rpc_close(struct svcrdma_rpc *rpc, const struct rpcrdma_tag *tag,
		       int status)
{
	struct rpcrdma_summary *summary = &rpc->summary;

	rpc->open = false;
	if (!svcrdma_timed())
		return;
	if (!summary->status)
		summary->status = status;
	rpcrdma_clock_enter(&summary->clock, SVCRDMA_PHASE_SEND,
			    ktime_get_ns());
	if (rpcrdma_stats_enabled())
		add_to_stats(rpc, tag->xid);
	trace_svcrdma_rpc_done(tag, summary);
	if (summary->status || summary->reply_bytes == RPCRDMA_AUTH_ERROR_BYTES)
		trace_svcrdma_rpc_unusual(tag, summary);
}

/* The Receive context is going back to its pool, and no Reply was posted. */
void svcrdma_trace_unanswered(struct svc_rdma_recv_ctxt *rctxt)
{
	struct svcxprt_rdma *rdma = rctxt->rc_rpc.rdma;
	bool closed = test_bit(XPT_CLOSE, &rdma->sc_xprt.xpt_flags);

	atomic_inc(&rdma->sc_conn.unanswered);
	rctxt->rc_rpc.summary.reply_bytes = 0;
	svcrdma_rpc_close(&rctxt->rc_rpc, &rctxt->rc_cid.ci_tag,
			  closed ? -ENOTCONN : -ECANCELED);
}
