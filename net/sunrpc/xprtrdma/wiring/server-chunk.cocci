// SPDX-License-Identifier: GPL-2.0
// The server's Read, Write and Reply chunks.

virtual READ_TIME

//= svc_rdma_rw.c 0 trace_svcrdma_sq_
//= svc_rdma_rw.c 0 trace_svcrdma_dma_map_rw_err(
//= svc_rdma_rw.c 0 trace_svcrdma_wc_read_
//= svc_rdma_rw.c 0 trace_svcrdma_wc_write
//= svc_rdma_rw.c 0 trace_svcrdma_wc_reply
@moved@
identifier event = {
	trace_svcrdma_sq_full, trace_svcrdma_sq_retry, trace_svcrdma_sq_post_err,
	trace_svcrdma_dma_map_rw_err,
	trace_svcrdma_wc_read_flush, trace_svcrdma_wc_read_err,
	trace_svcrdma_wc_write, trace_svcrdma_wc_write_flush, trace_svcrdma_wc_write_err,
	trace_svcrdma_wc_reply, trace_svcrdma_wc_reply_flush, trace_svcrdma_wc_reply_err
};
@@
-	event
+	rpcrdma_traced_by_hook
	(...)

//= svc_rdma_rw.c 1 ->wi_chunk->ch_rctxt)
@bind_write@
identifier info;
statement before, first;
@@
 svc_rdma_build_writes(struct svc_rdma_write_info *info, ...)
 {
	... when != before
+	svcrdma_trace_bind_chunk(&info->wi_cc.cc_work, &info->wi_cc.cc_cid, info->wi_chunk->ch_rctxt);
	first
	... when any
 }

//= svc_rdma_rw.c 2 svcrdma_trace_bind_chunk( if !CONTIGUOUS
//= svc_rdma_rw.c 3 svcrdma_trace_bind_chunk( if CONTIGUOUS
@bind_read exists@
expression rw, rctxt, cc;
@@
+	svcrdma_trace_bind_chunk(&cc->cc_work, &cc->cc_cid, rctxt);
	rw = svc_rdma_get_rw_ctxt(...);
	... when any
	\(rctxt->rc_page_count\|rctxt->rc_pageoff\)
	... when any
	cc->cc_rwctxts

// The two helpers that can fail learn which chunk they work for.
//= svc_rdma_rw.c 2 (structsvcrdma_work*work,
@helpers@
identifier helper = { svc_rdma_get_rw_ctxt, svc_rdma_rw_ctx_init };
identifier rdma;
@@
 helper(
+	struct svcrdma_work *work,
	struct svcxprt_rdma *rdma, ...)
 {
	...
 }

//= svc_rdma_rw.c 2 svc_rdma_get_rw_ctxt(& if !CONTIGUOUS
//= svc_rdma_rw.c 3 svc_rdma_get_rw_ctxt(& if CONTIGUOUS
//= svc_rdma_rw.c 2 svc_rdma_rw_ctx_init(& if !CONTIGUOUS
//= svc_rdma_rw.c 3 svc_rdma_rw_ctx_init(& if CONTIGUOUS
@helper_calls exists@
identifier helper = { svc_rdma_get_rw_ctxt, svc_rdma_rw_ctx_init };
expression cc;
@@
	helper(
+	&cc->cc_work,
	...)
	... when any
	cc->cc_rwctxts

//= svc_rdma_rw.c 1 RPCRDMA_SPAN_MARSHAL
//= svc_rdma_rw.c 1 svcrdma_trace_rw_init(
@mapping@
typedef u32, u64;
identifier init =~ "^rdma_rw_ctx_init";
identifier rw, offset, handle;
expression list args;
@@
 svc_rdma_rw_ctx_init(..., struct svc_rdma_rw_ctxt *rw, u64 offset, u32 handle, ...)
 {
+	RPCRDMA_TRACE_SPAN(RPCRDMA_SPAN_MARSHAL, &work->cid->ci_tag);
	<...
-	init(args)
+	svcrdma_trace_rw_init(work, offset, handle, rw->rw_nents, init, args)
	...>
 }

//= svc_rdma_rw.c 1 trace_svcrdma_rwctx_empty(work,
@no_context@
identifier event = { trace_svcrdma_rwctx_empty, trace_svcrdma_no_rwctx_err };
expression count;
@@
-	event(..., count)
+	trace_svcrdma_rwctx_empty(work, count)

//= svc_rdma_rw.c 1 trace_svcrdma_page_overrun_err(&
@page_overrun exists@
expression cc, page;
@@
	svc_rdma_get_rw_ctxt(&cc->cc_work, ...)
	... when any
-	trace_svcrdma_page_overrun_err(..., page)
+	trace_svcrdma_page_overrun_err(&cc->cc_work, page)

//= svc_rdma_rw.c 1 ->wi_cc.cc_work.rdma,
@small_chunk@
identifier info;
expression first;
@@
 svc_rdma_build_writes(struct svc_rdma_write_info *info, ...)
 {
	<...
	trace_svcrdma_small_wrch_err(
-	first,
+	info->wi_cc.cc_work.rdma, &info->wi_cc.cc_cid,
	...)
	...>
 }

//= svc_rdma_rw.c 1 trace_svcrdma_wc_read(& if READ_TIME
@read_done depends on READ_TIME@
expression wc;
@@
	trace_svcrdma_wc_read(
-	wc,
	...)

//= svc_rdma_rw.c 1 ktime_tcc_posttime; if !READ_TIME
@read_time depends on !READ_TIME@
typedef ktime_t;
@@
 struct svc_rdma_chunk_ctxt {
	...
	struct rpc_rdma_cid cc_cid;
+	ktime_t cc_posttime;
	...
 };

//= svc_rdma_rw.c 1 svcrdma_trace_read_time( if !READ_TIME
@read_posted depends on !READ_TIME exists@
expression cc, rc;
@@
	&cc->cc_cqe
	... when any
+	cc->cc_posttime = svcrdma_trace_read_time(&cc->cc_work);
	rc = ib_post_send(...);

//= svc_rdma_rw.c 1 svcrdma_trace_read_done( if !READ_TIME
@untimed_read_done depends on !READ_TIME@
expression wc, cc;
@@
-	trace_svcrdma_wc_read(wc, &cc->cc_cid)
+	svcrdma_trace_read_done(wc, &cc->cc_cid, svcrdma_read_bytes(cc), cc->cc_posttime)

//= svc_rdma_rw.c 1 svcrdma_trace_too_long( if !WRITE_CHAIN
//= svc_rdma_rw.c 2 svcrdma_trace_too_long( if WRITE_CHAIN
@too_long@
expression cc, rdma;
statement S;
@@
	if (unlikely(<+... cc->cc_sqecount ...+> > rdma->sc_sq_depth))
+	{
+		svcrdma_trace_too_long(&cc->cc_work);
		S
+	}

//= svc_rdma_rw.c 3 svcrdma_trace_chunk_ready(
@ready@
expression cc, count;
@@
(
-	trace_svcrdma_post_read_chunk(&cc->cc_cid, count);
+	svcrdma_trace_chunk_ready(&cc->cc_work, RPCRDMA_WORK_READ, count);
|
-	trace_svcrdma_post_write_chunk(&cc->cc_cid, count);
+	svcrdma_trace_chunk_ready(&cc->cc_work, RPCRDMA_WORK_WRITE, count);
|
-	trace_svcrdma_post_reply_chunk(&cc->cc_cid, count);
+	svcrdma_trace_chunk_ready(&cc->cc_work, RPCRDMA_WORK_REPLY, count);
)

//= svc_rdma_rw.c + svcrdma_trace_rw_wrs(
//= svc_rdma_rw.c 1 svcrdma_trace_post_chunk(
@post exists@
expression cc;
@@
	&cc->cc_cqe
	... when any
(
-	rdma_rw_ctx_wrs(
+	svcrdma_trace_rw_wrs(&cc->cc_work,
	...)
|
-	ib_post_send(
+	svcrdma_trace_post_chunk(&cc->cc_work,
	...)
)

//= svc_rdma_rw.c 1 svcrdma_trace_sq_full( if !SQ_WAIT
@wait exists@
expression cc;
@@
	&cc->cc_cqe
	... when any
+	svcrdma_trace_sq_full(&cc->cc_work);
	wait_event(...);

//= svc_rdma_rw.c 2 svcrdma_trace_wc_chunk( if !WR_CHAIN
//= svc_rdma_rw.c 3 svcrdma_trace_wc_chunk( if WR_CHAIN
@completions@
identifier handler = { svc_rdma_wc_read_done, svc_rdma_write_done, svc_rdma_reply_done };
identifier cq, wc;
@@
 handler(struct ib_cq *cq, struct ib_wc *wc)
 {
+	RPCRDMA_TRACE_SPAN(RPCRDMA_SPAN_HANDLER, svcrdma_trace_wc_chunk(cq, wc, svcrdma_cc_work(wc)));
	...
 }
