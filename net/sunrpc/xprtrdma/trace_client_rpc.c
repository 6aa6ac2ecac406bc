// SPDX-License-Identifier: GPL-2.0
/*
 * What holds up a client's RPC, and its one record at the end.
 *
 * A request's wait is touched under the send lock, and at the request's
 * release, when it has left the transmit queue and no sender has it pinned.
 */
#include <linux/nfs4.h>
#include <uapi/linux/nfs.h>

#include "trace.h"

static struct rpcrdma_xprt *xprt_of(const struct rpcrdma_req *req)
{
	return rpcx_to_rdmax(req->rl_slot.rq_xprt);
}

/* A request that has no send context yet, or has given it back */
static struct rpc_rdma_cid cid_of(const struct rpcrdma_req *req)
{
	const struct rpcrdma_tag *tag = &req->rl_trace.tag;

	return rpcrdma_cq_cid(xprt_of(req)->rx_ep->re_attr.send_cq, tag->conn,
			      tag->xid);
}

void xprtrdma_trace_wait(struct rpcrdma_req *req, u8 what)
{
	const struct rpcrdma_xprt *r_xprt = xprt_of(req);
	u32 limit = r_xprt->rx_buf.rb_sc_last;

	if (what == RPCRDMA_WAIT_CREDITS)
		limit = READ_ONCE(r_xprt->rx_buf.rb_credits);
	else if (what == RPCRDMA_WAIT_MRS)
		limit = READ_ONCE(r_xprt->rx_stats.mrs_allocated);
	rpcrdma_wait_begin(&req->rl_trace.wait, what, RPCRDMA_SIDE_CLIENT,
			   &req->rl_trace.tag, limit);
}

void xprtrdma_trace_prepare_failed(struct rpcrdma_req *req, int rc)
{
	struct rpc_rdma_cid cid = cid_of(req);

	trace_xprtrdma_prepsend_failed(req->rl_slot.rq_task, &cid, rc);
	if (rc == -EAGAIN)
		xprtrdma_trace_wait(req, RPCRDMA_WAIT_SEND_CTXT);
}

void xprtrdma_trace_no_pages(struct rpc_rqst *rqst, int rc)
{
	struct rpcrdma_req *req = rpcr_to_rdmar(rqst);
	struct rpc_rdma_cid cid = cid_of(req);

	trace_rpcrdma_xprt_err(&xprt_of(req)->rx_ep->re_conn, &cid,
			       RPCRDMA_ERR_NO_PAGES, rc);
}

/* A Call that was sent again still holds its last Reply, and is owed another. */
void xprtrdma_trace_second_reply(struct rpcrdma_xprt *r_xprt,
				 const struct rpcrdma_req *req,
				 const struct rpcrdma_rep *rep)
{
	if (req->rl_trace.summary.clock.phase != XPRTRDMA_PHASE_REMOTE)
		xprtrdma_trace_xprt_err(r_xprt, rep,
					RPCRDMA_ERR_DUPLICATE_REPLY, -EEXIST);
}

/* A task that is to run again has had its status cleared. */
static int result(const struct rpc_task *task)
{
	return task->tk_status ?: task->tk_action ? -EAGAIN : 0;
}

/* What the transport made of the RPC, whatever the server's answer said */
static int outcome(const struct rpc_rqst *rqst)
{
	const struct rpc_task *task = rqst->rq_task;

	if (rqst->rq_reply_bytes_recvd)
		return 0;
	return task->tk_rpc_status ?: result(task);
}

/* A request that has no buffer has given its credential back. */
static u32 uid_of(const struct rpc_rqst *rqst)
{
	const struct cred *cred = rqst->rq_task->tk_msg.rpc_cred;

	if (rqst->rq_buffer && rqst->rq_cred && rqst->rq_cred->cr_cred)
		cred = rqst->rq_cred->cr_cred;
	return cred ? from_kuid(&init_user_ns, cred->fsuid) : U32_MAX;
}

static u16 retransmissions(const struct rpc_rqst *rqst)
{
	return clamp(rqst->rq_ntrans - 1, 0, (int)U16_MAX);
}

static void describe_task(const struct rpc_rqst *rqst,
			  struct xprtrdma_task *about)
{
	const struct rpc_task *task = rqst->rq_task;

	about->op = task->tk_msg.rpc_proc->p_statidx;
	about->retrans = retransmissions(rqst);
	about->result = result(task);
	about->owner = task->tk_owner;
	about->uid = uid_of(rqst);
	rpcrdma_process_name(about->comm, task->tk_owner,
			     ktime_to_ns(task->tk_start));
}

/* Sums do not say enough of it. */
static bool is_unusual(const struct rpc_rqst *rqst)
{
	const struct xprtrdma_rpc *rpc = xprtrdma_rpc(rqst);
	const struct rpcrdma_summary *summary = &rpc->summary;
	const struct rpc_task *task = rqst->rq_task;

	return summary->status || result(task) < 0 || rqst->rq_ntrans > 1 ||
	       rpc->queue.backoff ||
	       summary->reply_bytes == RPCRDMA_AUTH_ERROR_BYTES ||
	       (task->tk_msg.rpc_proc->p_statidx ==
			NFSPROC4_CLNT_BIND_CONN_TO_SESSION &&
		summary->prog == NFS_PROGRAM);
}

static void add_to_stats(const struct rpc_rqst *rqst)
{
	struct rpcrdma_xprt *r_xprt = rpcx_to_rdmax(rqst->rq_xprt);
	struct rpcrdma_stats_state *stats = &r_xprt->rx_trace.stats;
	const struct xprtrdma_rpc *rpc = xprtrdma_rpc(rqst);
	const struct xprtrdma_queue *queue = &rpc->queue;

	if (unlikely(rqst->rq_task->tk_status < 0))
		rpcrdma_stats_add(stats, RPCRDMA_SUM_ERRORS, 1);
	if (unlikely(rqst->rq_ntrans > 1))
		rpcrdma_stats_add(stats, RPCRDMA_SUM_RETRANS,
				  retransmissions(rqst));
	if (likely(!rpc->summary.clock.partial)) {
		rpcrdma_stats_add(stats, RPCRDMA_SUM_CREDIT, queue->credit);
		rpcrdma_stats_add(stats, RPCRDMA_SUM_SESSION, queue->session);
		rpcrdma_stats_add(stats, RPCRDMA_SUM_CONNECT, queue->connect);
		rpcrdma_stats_add(stats, RPCRDMA_SUM_BACKOFF, queue->backoff);
	}
	rpcrdma_stats_limit(stats, READ_ONCE(r_xprt->rx_buf.rb_credits));
	rpcrdma_stats_count(stats, &rpc->summary, rpc->tag.xid,
			    rpc->summary.clock.since);
}

/* The task is giving up @rqst. The RPC layer counts it if it has a client. */
void xprtrdma_trace_rpc_report(struct rpc_rqst *rqst)
{
	const struct rpc_task *task = rqst->rq_task;
	const struct rpc_procinfo *proc = task->tk_msg.rpc_proc;
	struct xprtrdma_rpc *rpc = xprtrdma_rpc(rqst);
	struct rpcrdma_summary *summary = &rpc->summary;
	struct xprtrdma_task about;
	bool unusual;

	if (!task->tk_client || !proc)
		return;
	if (summary->clock.phase != XPRTRDMA_PHASE_DONE ||
	    !summary->clock.since) {
		u64 now = ktime_get_ns();

		xprtrdma_queue_leave(rqst, now);
		rpcrdma_clock_enter(&summary->clock, XPRTRDMA_PHASE_DONE, now);
	}
	if (unlikely(RPC_IS_QUEUED(task)))
		xprtrdma_queue_backoff(task);
	rpc->tag.xid = be32_to_cpu(rqst->rq_xid);
	summary->prog = task->tk_client->cl_prog;
	summary->vers = task->tk_client->cl_vers;
	summary->proc = proc->p_proc;
	summary->call_bytes = rqst->rq_snd_buf.len;
	summary->reply_bytes = rqst->rq_reply_bytes_recvd;
	summary->status = outcome(rqst);
	if (rpcrdma_stats_enabled())
		add_to_stats(rqst);

	unusual = trace_xprtrdma_rpc_unusual_enabled() && is_unusual(rqst);
	if (!trace_xprtrdma_rpc_done_enabled() && !unusual)
		return;
	describe_task(rqst, &about);
	trace_xprtrdma_rpc_done(&rpc->tag, summary, &about, &rpc->queue);
	if (unusual)
		trace_xprtrdma_rpc_unusual(&rpc->tag, summary, &about,
					   &rpc->queue);
}

/*
 * A task can end with a slot and no buffer, for want of a credential, and
 * mountstats counts it. A slot that it never began to use has no task.
 */
void xprtrdma_trace_rpc_unbuilt(struct rpc_rqst *rqst)
{
	if (!rqst->rq_task)
		return;
	xprtrdma_trace_rpc_begin(rqst);
	xprtrdma_trace_rpc_report(rqst);
}
