/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The server's hooks.
 *
 * Every context is freed before its transport, so any of them may follow its
 * rdma pointer. A Send or chunk is bound to its RPC when it is built. Its rpc
 * pointer leads into the Receive context, which the nfsd thread holds until the
 * post; after the post only a Read keeps it, as the Call waits for that.
 */
#ifndef _RPCRDMA_TRACE_SERVER_H
#define _RPCRDMA_TRACE_SERVER_H

#include <linux/sunrpc/svc_rdma.h>
#include <rdma/rw.h>

#include "trace_clock.h"
#include "trace_latency.h"
#include "trace_stats.h"

/* The words of an RPC Call's header (RFC 5531) */
enum {
	SVCRDMA_CALL_DIRECTION = 1,
	SVCRDMA_CALL_PROG = 3,
	SVCRDMA_CALL_VERS,
	SVCRDMA_CALL_PROC
};

/* trace_server_conn.c */
void svcrdma_trace_connect_request(struct svcxprt_rdma *rdma,
				   const struct rdma_cm_id *id);
void svcrdma_trace_cm_event(const struct rdma_cm_id *id,
			    const struct rdma_cm_event *event);
void svcrdma_trace_qp_event(struct svc_xprt *xprt,
			    const struct ib_event *event);
void svcrdma_trace_unfit(struct svcxprt_rdma *rdma, u8 step, int status);
void svcrdma_trace_accepted(struct svcxprt_rdma *rdma);
void svcrdma_trace_accept_failed(struct svcxprt_rdma *rdma);
void svcrdma_trace_detach(struct svcxprt_rdma *rdma);
void svcrdma_conn_levels(const struct rpcrdma_conn *conn,
			 struct rpcrdma_levels *levels);

/* trace_server_pending.c */
void svcrdma_contexts_init(struct svcrdma_contexts *contexts);
void svcrdma_trace_recv_ctxt(struct svcxprt_rdma *rdma,
			     struct svc_rdma_recv_ctxt *rctxt);
void svcrdma_trace_send_ctxt(struct svcxprt_rdma *rdma,
			     struct svc_rdma_send_ctxt *sctxt);
void svcrdma_trace_ctxt_free(const struct svcrdma_rpc *rpc,
			     struct list_head *node);

/* trace_server_recv.c */
int svcrdma_trace_post_recv(struct svcxprt_rdma *rdma, struct ib_qp *qp,
			    struct ib_recv_wr *first,
			    const struct ib_recv_wr **bad_wr);
bool svcrdma_trace_no_recvs(struct svcxprt_rdma *rdma, bool carry_on);
struct rpcrdma_tag *svcrdma_trace_wc_receive(struct ib_cq *cq,
					     struct ib_wc *wc);

/* trace_server_rpc.c */
void svcrdma_trace_dispatch(struct svc_rdma_recv_ctxt *rctxt,
			    const struct svc_rqst *rqstp);
void svcrdma_trace_callback_reply(struct svc_rdma_recv_ctxt *rctxt,
				  const struct rpc_rqst *call);
void svcrdma_trace_xprt_err(struct svc_rdma_recv_ctxt *rctxt, u32 cause,
			    int status);
void svcrdma_trace_read_list_failed(struct svc_rdma_recv_ctxt *rctxt, int rc);
void svcrdma_trace_payload_too_long(struct svc_rdma_recv_ctxt *rctxt,
				    const struct svc_rdma_chunk *chunk,
				    unsigned int length);
void svcrdma_trace_send_failed(struct svc_rdma_recv_ctxt *rctxt, int rc);
void svcrdma_trace_unanswered(struct svc_rdma_recv_ctxt *rctxt);
void svcrdma_rpc_close(struct svcrdma_rpc *rpc, const struct rpcrdma_tag *tag,
		       int status);

/* trace_server_send.c */
void svcrdma_trace_bind_reply(struct svcxprt_rdma *rdma,
			      struct svc_rdma_send_ctxt *sctxt,
			      struct svc_rdma_recv_ctxt *rctxt);
void svcrdma_trace_bind_callback(struct svcxprt_rdma *rdma,
				 struct svc_rdma_send_ctxt *sctxt,
				 const struct rpc_rqst *rqst);
void svcrdma_trace_bind_chunk(struct svcrdma_work *work,
			      struct rpc_rdma_cid *cid,
			      struct svc_rdma_recv_ctxt *rctxt);
void svcrdma_bind_any_read(struct svcxprt_rdma *rdma);
struct ib_send_wr *svcrdma_rw_wrs(struct svcrdma_work *work,
				  struct svcrdma_silent *silent,
				  struct rdma_rw_ctx *ctx, struct ib_qp *qp,
				  u32 port_num, struct ib_cqe *cqe,
				  struct ib_send_wr *chain);
void svcrdma_trace_sq_full(struct svcrdma_work *work);
void svcrdma_trace_sq_gave_up(struct svcrdma_work *work);
int svcrdma_trace_post_send(struct svc_rdma_send_ctxt *sctxt, struct ib_qp *qp,
			    struct ib_send_wr *first,
			    const struct ib_send_wr **bad_wr);
int svcrdma_trace_post_chunk(struct svcrdma_work *work, struct ib_qp *qp,
			     struct ib_send_wr *first,
			     const struct ib_send_wr **bad_wr);

/* trace_server_done.c */
void svcrdma_trace_wc_silent(struct ib_cq *cq, struct ib_wc *wc);
struct rpcrdma_tag *svcrdma_trace_wc_send(struct ib_cq *cq, struct ib_wc *wc);
struct rpcrdma_tag *svcrdma_trace_wc_chunk(struct ib_cq *cq, struct ib_wc *wc,
					   struct svcrdma_work *work);

/* trace_server_map.c */
u64 svcrdma_trace_map_single(struct svcxprt_rdma *rdma,
			     struct ib_device *device, void *buffer,
			     size_t size, enum dma_data_direction dir);
u64 svcrdma_trace_map_page(struct svc_rdma_send_ctxt *sctxt,
			   struct ib_device *device, struct page *page,
			   unsigned long offset, size_t size,
			   enum dma_data_direction dir);
void svcrdma_trace_too_long(const struct svcrdma_work *work);

/* Call @init, one of the rdma_rw_ctx_init family, with the rest as arguments. */
#define svcrdma_trace_rw_init(work, offset, handle, nents, init, ...)      \
	({                                                                 \
		int __rc = -ENOMEM;                                        \
		if (!rpcrdma_inject(RPCRDMA_INJECT_SERVER_MAP_RW))         \
			__rc = init(__VA_ARGS__);                          \
		if (unlikely(__rc < 0))                                    \
			trace_svcrdma_dma_map_rw_err(work, offset, handle, \
						     nents, __rc);         \
		__rc;                                                      \
	})

/* A segment's context, which holds @ctx, is private to svc_rdma_rw.c. */
#define svcrdma_silent_of(ctx) \
	(&container_of(ctx, struct svc_rdma_rw_ctxt, rw_ctx)->rw_silent)
#define svcrdma_trace_rw_wrs(work, ctx, ...)                          \
	({                                                            \
		struct rdma_rw_ctx *__ctx = (ctx);                    \
		svcrdma_rw_wrs(work, svcrdma_silent_of(__ctx), __ctx, \
			       __VA_ARGS__);                          \
	})

/* A chunk's context is private to svc_rdma_rw.c on some kernels. */
#define svcrdma_cc_work(wc)                                              \
	(&container_of((wc)->wr_cqe, struct svc_rdma_chunk_ctxt, cc_cqe) \
		  ->cc_work)

/* Whether any event wants to know where an RPC's time goes */
static __always_inline bool svcrdma_timed(void)
{
	return rpcrdma_stats_enabled() || trace_svcrdma_rpc_done_enabled() ||
	       trace_svcrdma_rpc_unusual_enabled();
}

static __always_inline u64 svcrdma_now(void)
{
	return svcrdma_timed() ? ktime_get_ns() : 0;
}

static __always_inline void svcrdma_trace_phase(struct svcrdma_rpc *rpc,
						enum rpcrdma_phase phase)
{
	rpcrdma_clock_enter(&rpc->summary.clock, phase, svcrdma_now());
}

/* @rpc has been filled in. */
static inline void svcrdma_rpc_open(struct svcrdma_rpc *rpc)
{
	/* A dump that sees it open sees none of its context's last RPC. */
	smp_store_release(&rpc->open, true);
}

static inline void svcrdma_rpc_synced(struct svcrdma_rpc *rpc)
{
	/* A dump that sees this sees the Call in the buffer. */
	smp_store_release(&rpc->synced, true);
}

/* An nfsd thread has taken the Call, and has synced its buffer. */
static __always_inline void
svcrdma_trace_pickup(struct svc_rdma_recv_ctxt *rctxt)
{
	rctxt->rc_cid.ci_tag.xid =
		rpcrdma_header_word(rctxt->rc_recv_buf, rctxt->rc_byte_len, 0);
	rctxt->rc_rpc.thread = current->pid;
	svcrdma_rpc_synced(&rctxt->rc_rpc);
	svcrdma_trace_phase(&rctxt->rc_rpc, SVCRDMA_PHASE_SERVICE);
}

static inline void svcrdma_trace_recv_put(struct svc_rdma_recv_ctxt *rctxt)
{
	if (unlikely(rctxt->rc_rpc.open))
		svcrdma_trace_unanswered(rctxt);
}

static inline void svcrdma_trace_replying(const struct svc_rqst *rqstp)
{
	struct svc_rdma_recv_ctxt *rctxt = rqstp->rq_xprt_ctxt;

	rctxt->rc_rpc.summary.reply_bytes = rqstp->rq_res.len;
}

static inline void svcrdma_trace_refusing(struct svc_rdma_recv_ctxt *rctxt,
					  int status)
{
	rctxt->rc_rpc.summary.status = status;
	rctxt->rc_rpc.summary.reply_bytes = 0;
}

/* The chunk is built, and is traced when it is posted. */
static inline void svcrdma_trace_chunk_ready(struct svcrdma_work *work, u8 kind,
					     int sqecount)
{
	work->kind = kind;
	work->sqecount = sqecount;
}

#endif /* _RPCRDMA_TRACE_SERVER_H */
