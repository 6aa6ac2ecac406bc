/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hooks that wiring/ plants in the transport's source, and the events
 * that they fire. No hook changes what the transport does next, and with the
 * events off none reads a clock, takes a lock or uses an atomic on the path of
 * an RPC that succeeds. A server's Call is stamped with jiffies, and a context is
 * listed under a lock where the transport allocates or frees it.
 */
#ifndef _RPCRDMA_TRACE_H
#define _RPCRDMA_TRACE_H

#include <linux/sunrpc/svc_rdma.h>

#include "xprt_rdma.h"
#include <trace/events/rpcrdma.h>

#include "compat.h"
#include "trace_client.h"
#include "trace_clock.h"
#include "trace_conn.h"
#include "trace_inject.h"
#include "trace_latency.h"
#include "trace_pending.h"
#include "trace_server.h"
#include "trace_stats.h"
#include "trace_verbs.h"

#endif /* _RPCRDMA_TRACE_H */
