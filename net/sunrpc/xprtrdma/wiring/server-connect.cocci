// SPDX-License-Identifier: GPL-2.0
// The server's connections: each step of accepting, and closing.

//= svc_rdma_transport.c 1 svcrdma_trace_connect_request(
@request@
struct rdma_cm_id *id;
expression rdma;
@@
+	svcrdma_trace_connect_request(rdma, id);
	id->context = rdma;

//= svc_rdma_transport.c 2 svcrdma_trace_cm_event(
@cm_event@
identifier handler, id, event;
statement before, first;
@@
 handler(struct rdma_cm_id *id, struct rdma_cm_event *event)
 {
	... when != before
+	svcrdma_trace_cm_event(id, event);
	first
	... when any
 }

//= svc_rdma_transport.c 1 svcrdma_trace_qp_event(
@qp_event@
identifier handler, event, xprt;
@@
 handler(struct ib_event *event, void *xprt)
 {
	<+...
-	trace_svcrdma_qp_error(...);
+	svcrdma_trace_qp_event(xprt, event);
	...+>
 }

// Finds what the new transport is called, and where a step that fails goes.
//= svc_rdma_transport.c 1 trace_svcrdma_accept_err(
@accept@
identifier rdma, failed;
@@
	trace_svcrdma_accept_err(rdma, ...);
	goto failed;

//= svc_rdma_transport.c 1 svcrdma_trace_accept_failed(
@accept_failed exists@
identifier accept.rdma, accept.failed;
@@
 svc_rdma_accept(...)
 {
	... when any
 failed:
+	svcrdma_trace_accept_failed(rdma);
	... when any
 }

//= svc_rdma_transport.c 1 RPCRDMA_STEP_PD
//= svc_rdma_transport.c 2 RPCRDMA_STEP_CQ
//= svc_rdma_transport.c 1 RPCRDMA_STEP_QP
//= svc_rdma_transport.c 1 RPCRDMA_STEP_BUFFERS
//= svc_rdma_transport.c 1 RPCRDMA_STEP_ACCEPT,rdma_accept(
//= svc_rdma_transport.c 1 RPCRDMA_STEP_DEVICE,rpcrdma_rn_register( if SERVER_REMOVAL
@steps@
identifier accept.rdma;
@@
(
+	rpcrdma_trace_step(&rdma->sc_attempt, RPCRDMA_STEP_DEVICE,
	rpcrdma_rn_register(...)
+	)
|
+	rpcrdma_trace_step_ptr(&rdma->sc_attempt, RPCRDMA_STEP_PD,
	ib_alloc_pd(...)
+	)
|
+	rpcrdma_trace_step_ptr(&rdma->sc_attempt, RPCRDMA_STEP_CQ,
	ib_alloc_cq_any(...)
+	)
|
+	rpcrdma_trace_step(&rdma->sc_attempt, RPCRDMA_STEP_QP,
	rdma_create_qp(...)
+	)
|
-	!svc_rdma_post_recvs(rdma)
+	rpcrdma_trace_step(&rdma->sc_attempt, RPCRDMA_STEP_BUFFERS, svc_rdma_post_recvs(rdma) ? 0 : -ENOMEM)
|
+	rpcrdma_trace_step(&rdma->sc_attempt, RPCRDMA_STEP_ACCEPT,
	rdma_accept(...)
+	)
)

//= svc_rdma_transport.c 2 svcrdma_trace_unfit(
@checks@
expression rdma, status;
@@
(
	trace_svcrdma_fabric_err(rdma, status);
+	svcrdma_trace_unfit(rdma, RPCRDMA_STEP_DEVICE, status);
|
	trace_svcrdma_initdepth_err(rdma, status);
+	svcrdma_trace_unfit(rdma, RPCRDMA_STEP_ACCEPT, status);
)

// The new transport is busy until this returns, so nothing can detach it yet.
//= svc_rdma_transport.c 1 svcrdma_trace_accepted(
@accepted@
identifier accept.rdma;
@@
 svc_rdma_accept(...)
 {
	<...
+	svcrdma_trace_accepted(rdma);
	return &rdma->sc_xprt;
	...>
 }

//= svc_rdma_transport.c 1 svcrdma_trace_detach(
@detach@
identifier rdma;
statement before, first;
@@
 svc_rdma_detach(...)
 {
	...
	struct svcxprt_rdma *rdma = ...;
	... when != before
+	svcrdma_trace_detach(rdma);
	first
	... when any
 }

//= svc_rdma_transport.c 1 rpcrdma_trace_drain(
@drain@
expression rdma;
@@
-	ib_drain_qp(rdma->sc_qp)
+	rpcrdma_trace_drain(&rdma->sc_conn, ib_drain_qp(rdma->sc_qp))

// No RPC outlives the Receive contexts, and the transport is freed after them.
//= svc_rdma_transport.c 1 rpcrdma_stats_unlist(
@free@
expression rdma;
@@
	svc_rdma_recv_ctxts_destroy(rdma);
+	rpcrdma_stats_unlist(&rdma->sc_stats);
