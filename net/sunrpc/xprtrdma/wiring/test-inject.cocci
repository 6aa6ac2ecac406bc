// SPDX-License-Identifier: GPL-2.0
// Faults in code that no hook wraps. Only the test build gets these rules.

//= verbs.c 1 RPCRDMA_INJECT_CLIENT_ALLOC_REP
//= backchannel.c 1 RPCRDMA_INJECT_CLIENT_ALLOC_CALLBACK
//= rpc_rdma.c 1 RPCRDMA_INJECT_CLIENT_SEND_CTXT
//= rpc_rdma.c 1 RPCRDMA_INJECT_CLIENT_ALLOC_PAGES
//= svc_rdma_backchannel.c,svc_rdma_recvfrom.c,svc_rdma_sendto.c 3 RPCRDMA_INJECT_SERVER_ALLOC_SEND_CTXT
@allocations@
expression result;
@@
(
	result =
+	rpcrdma_inject(RPCRDMA_INJECT_CLIENT_ALLOC_REP) ? NULL :
	rpcrdma_rep_create(...);
|
	result =
+	rpcrdma_inject(RPCRDMA_INJECT_CLIENT_ALLOC_CALLBACK) ? NULL :
	rpcrdma_bc_rqst_get(...);
|
	result =
+	rpcrdma_inject(RPCRDMA_INJECT_CLIENT_SEND_CTXT) ? NULL :
	rpcrdma_sendctx_get_locked(...);
|
	result =
+	rpcrdma_inject(RPCRDMA_INJECT_CLIENT_ALLOC_PAGES) ? -ENOBUFS :
	rpcrdma_alloc_sparse_pages(...);
|
	result =
+	rpcrdma_inject(RPCRDMA_INJECT_SERVER_ALLOC_SEND_CTXT) ? NULL :
	svc_rdma_send_ctxt_get(...);
)

//= svc_rdma_recvfrom.c 1 RPCRDMA_INJECT_SERVER_ALLOC_RECV_CTXT
@recv_ctxt@
expression rctxt;
@@
 svc_rdma_refresh_recvs(...)
 {
	<...
	rctxt =
+	rpcrdma_inject(RPCRDMA_INJECT_SERVER_ALLOC_RECV_CTXT) ? NULL :
	svc_rdma_recv_ctxt_get(...);
	...>
 }

//= svc_rdma_rw.c 1 RPCRDMA_INJECT_SERVER_ALLOC_RW
@rw_ctxt@
expression rdma;
@@
+	if (rpcrdma_inject(RPCRDMA_INJECT_SERVER_ALLOC_RW))
+		goto out_noctx;
	spin_lock(&rdma->sc_rw_ctxt_lock);

//= svc_rdma_rw.c 1 RPCRDMA_INJECT_SERVER_PAGE_OVERRUN
@page_overrun@
expression overrun;
identifier out;
@@
	if (len && overrun)
		goto out;
+	if (rpcrdma_inject(RPCRDMA_INJECT_SERVER_PAGE_OVERRUN))
+		goto out;

//= verbs.c 1 RPCRDMA_INJECT_CLIENT_QP_EVENT
@client_qp_event@
@@
+	rpcrdma_inject_qp_event(RPCRDMA_INJECT_CLIENT_QP_EVENT, wc->qp);
	rpcrdma_reply_handler(...);

// A new transport counts as idle after a second, not five minutes.
//= transport.c 1 RPCRDMA_INJECT_CLIENT_IDLE
@idle@
expression xprt;
@@
	xprt->idle_timeout =
+	rpcrdma_inject(RPCRDMA_INJECT_CLIENT_IDLE) ? HZ :
	RPCRDMA_IDLE_DISC_TO;

//= svc_rdma_recvfrom.c 1 RPCRDMA_INJECT_SERVER_QP_EVENT
@server_qp_event@
expression rctxt, wc;
@@
+	rpcrdma_inject_qp_event(RPCRDMA_INJECT_SERVER_QP_EVENT, wc->qp);
	rctxt->rc_byte_len = wc->byte_len;

// Before 7.2 a failed accept leaks its transport, and the device can then never
// be removed. Free it as later kernels do, so that tests can go on.
//= svc_rdma_transport.c 0 svc_xprt_get(
@accept_leak@
expression rdma;
@@
-	svc_xprt_get(&rdma->sc_xprt);
+	__module_get(THIS_MODULE);
-	if (...) ib_destroy_qp(...);
-	rdma_destroy_id(...);
?-	rpcrdma_rn_unregister(...);

// Those kernels also take it that the registration cannot have failed.
//= svc_rdma_transport.c 1 ->sc_rn.rn_done)rpcrdma_rn_unregister( if SERVER_REMOVAL
@unregistered@
expression rdma;
@@
+	if (rdma->sc_rn.rn_done)
	rpcrdma_rn_unregister(..., &rdma->sc_rn);

// A Send's work queues more, which one flush does not wait for. Faults that close a
// connection just as it replies would often let that work outlive the transport.
//= svc_rdma_transport.c 2 flush_workqueue( if SERVER_WORKQUEUE
@late_work@
@@
	flush_workqueue(svcrdma_wq);
+	flush_workqueue(svcrdma_wq);
