/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace events of RPC-over-RDMA.
 *
 * An event defined in one of the parts below has the same fields and text on
 * every kernel: mainline's first, then ours. The build generates stock.h,
 * which holds the kernel's own events less those defined here.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_H

#include <linux/sunrpc/rpc_rdma_trace.h>
#include <linux/tracepoint.h>

#include <trace/events/rpcrdma/stock.h>

#include <trace/events/rpcrdma/common.h>
#include <trace/events/rpcrdma/completion.h>
#include <trace/events/rpcrdma/connection.h>
#include <trace/events/rpcrdma/device.h>
#include <trace/events/rpcrdma/latency.h>
#include <trace/events/rpcrdma/mapping.h>
#include <trace/events/rpcrdma/post.h>
#include <trace/events/rpcrdma/protocol.h>
#include <trace/events/rpcrdma/stats.h>

#endif /* _TRACE_RPCRDMA_H */

#include <trace/define_trace.h>
