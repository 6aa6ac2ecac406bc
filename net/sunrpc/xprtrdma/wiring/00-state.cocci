// SPDX-License-Identifier: GPL-2.0
// Our state in the transport's private structures, and our headers.

//= rpc_rdma_cid.h 1 ci_tag;
@tag@
@@
+#include <linux/sunrpc/rpc_rdma_trace.h>
+
 struct rpc_rdma_cid {
	...
	int ci_completion_id;
+	struct rpcrdma_tag ci_tag;
	...
 };

//= xprt_rdma.h 1 re_conn;
@endpoint@
@@
 struct rpcrdma_ep {
	...
	struct rpc_xprt *re_xprt;
+	struct rpcrdma_conn re_conn;
	...
 };

//= xprt_rdma.h 1 rl_trace;
@request@
@@
 struct rpcrdma_req {
	...
	struct list_head rl_registered;
+	struct xprtrdma_rpc rl_trace;
	...
 };

//= xprt_rdma.h 1 rx_trace;
@client@
@@
 struct rpcrdma_xprt {
	...
	struct rpcrdma_stats rx_stats;
+	struct xprtrdma_xprt_trace rx_trace;
	...
 };

//= svc_rdma.h 1 sc_conn;
@server@
@@
 struct svcxprt_rdma {
	...
	atomic_t sc_completion_ids;
+	struct rpcrdma_attempt sc_attempt;
+	struct rpcrdma_conn sc_conn;
+	struct svcrdma_silent sc_any_read;
+	struct svcrdma_contexts sc_contexts;
+	struct rpcrdma_stats_state sc_stats;
	...
 };

//= svc_rdma.h 1 rc_rpc;
@receive_context@
@@
 struct svc_rdma_recv_ctxt {
	...
	struct rpc_rdma_cid rc_cid;
+	struct svcrdma_rpc rc_rpc;
+	struct list_head rc_listed;
	...
 };

//= svc_rdma.h 1 sc_rpc;
@send_context@
@@
 struct svc_rdma_send_ctxt {
	...
	struct rpc_rdma_cid sc_cid;
+	struct svcrdma_work sc_op;
+	struct svcrdma_rpc sc_rpc;
+	struct list_head sc_listed;
	...
 };

//= svc_rdma.h,svc_rdma_rw.c 1 cc_work;
@chunk_context@
@@
 struct svc_rdma_chunk_ctxt {
	...
	struct rpc_rdma_cid cc_cid;
+	struct svcrdma_work cc_work;
	...
 };

// WRs point into this, so a chunk's release must pool it and not free it.
//= svc_rdma_rw.c 1 rw_silent;
//= svc_rdma_rw.c + llist_add_batch(
@segment_context@
@@
 struct svc_rdma_rw_ctxt {
	...
	struct rdma_rw_ctx rw_ctx;
+	struct svcrdma_silent rw_silent;
	...
 };

//= svc_rdma_pcl.h 1 ch_rctxt;
@chunk@
@@
 struct svc_rdma_chunk {
	...
	struct list_head ch_list;
+	struct svc_rdma_recv_ctxt *ch_rctxt;
	...
 };

//= backchannel.c,frwr_ops.c,rpc_rdma.c,transport.c,verbs.c 5 "trace.h"
//= svc_rdma_backchannel.c,svc_rdma_recvfrom.c,svc_rdma_rw.c 3 "trace.h"
//= svc_rdma_sendto.c,svc_rdma_transport.c 2 "trace.h"
@header@
@@
 #include <trace/events/rpcrdma.h>
+#include "trace.h"
