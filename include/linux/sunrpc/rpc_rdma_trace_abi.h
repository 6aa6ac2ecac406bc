/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The numbers that events record, and the names that they are printed as.
 *
 * They are part of the event contract: add to a list, never renumber or rename.
 * Each list calls X(constant, number, name) for each of its entries. This file
 * includes nothing, so that programs which read the events can use it too.
 */
#ifndef _LINUX_SUNRPC_RPC_RDMA_TRACE_ABI_H
#define _LINUX_SUNRPC_RPC_RDMA_TRACE_ABI_H

/* clang-format off */

#define RPCRDMA_ENUMERATOR(constant, number, name) constant = (number),

/* The two ends of a connection */
#define RPCRDMA_SIDES(X) \
	X(RPCRDMA_SIDE_CLIENT, 0, "client") \
	X(RPCRDMA_SIDE_SERVER, 1, "server")

enum rpcrdma_side { RPCRDMA_SIDES(RPCRDMA_ENUMERATOR) };

/* Why rpcrdma_conn fired */
#define RPCRDMA_WHYS(X) \
	X(RPCRDMA_WHY_CONNECT, 0, "connect") \
	X(RPCRDMA_WHY_PERIODIC, 1, "periodic") \
	X(RPCRDMA_WHY_DUMP, 2, "dump")

enum rpcrdma_why { RPCRDMA_WHYS(RPCRDMA_ENUMERATOR) };

/* Why a connection closed */
#define RPCRDMA_CLOSE_REASONS(X) \
	X(RPCRDMA_CLOSE_UNMOUNT, 1, "unmount") \
	X(RPCRDMA_CLOSE_IDLE, 2, "idle") \
	X(RPCRDMA_CLOSE_PEER, 3, "peer") \
	X(RPCRDMA_CLOSE_COMPLETION_ERROR, 4, "completion_error") \
	X(RPCRDMA_CLOSE_POST_ERROR, 5, "post_error") \
	X(RPCRDMA_CLOSE_PROTOCOL_ERROR, 6, "protocol_error") \
	X(RPCRDMA_CLOSE_DEVICE_REMOVAL, 7, "device_removal") \
	X(RPCRDMA_CLOSE_TIMEOUT, 8, "timeout") \
	X(RPCRDMA_CLOSE_SHUTDOWN, 9, "shutdown") \
	X(RPCRDMA_CLOSE_QP_ERROR, 10, "qp_error") \
	X(RPCRDMA_CLOSE_FLUSHED, 11, "flushed") \
	X(RPCRDMA_CLOSE_ADDRESS_CHANGE, 12, "address_change") \
	X(RPCRDMA_CLOSE_NO_RESOURCES, 13, "no_resources") \
	X(RPCRDMA_CLOSE_RETRANSMIT, 14, "retransmit") \
	X(RPCRDMA_CLOSE_REQUESTED, 15, "requested") \
	X(RPCRDMA_CLOSE_DEVICE_ERROR, 16, "device_error") \
	X(RPCRDMA_CLOSE_PORT_ERROR, 17, "port_error") \
	X(RPCRDMA_CLOSE_UNKNOWN, 18, "unknown")

enum rpcrdma_close_reason {
	RPCRDMA_CLOSE_NONE = 0, /* in no event */
	RPCRDMA_CLOSE_REASONS(RPCRDMA_ENUMERATOR)
};

/* Which end began a close */
#define RPCRDMA_CLOSERS(X) \
	X(RPCRDMA_BY_UNKNOWN, 0, "unknown") \
	X(RPCRDMA_BY_LOCAL, 1, "local") \
	X(RPCRDMA_BY_PEER, 2, "peer")

enum rpcrdma_closer { RPCRDMA_CLOSERS(RPCRDMA_ENUMERATOR) };

/* The steps of connecting and accepting */
#define RPCRDMA_STEPS(X) \
	X(RPCRDMA_STEP_ENDPOINT, 0, "endpoint") \
	X(RPCRDMA_STEP_ADDRESS, 1, "address") \
	X(RPCRDMA_STEP_ROUTE, 2, "route") \
	X(RPCRDMA_STEP_DEVICE, 3, "device") \
	X(RPCRDMA_STEP_CQ, 4, "cq") \
	X(RPCRDMA_STEP_PD, 5, "pd") \
	X(RPCRDMA_STEP_QP, 6, "qp") \
	X(RPCRDMA_STEP_CONNECT, 7, "connect") \
	X(RPCRDMA_STEP_ACCEPT, 8, "accept") \
	X(RPCRDMA_STEP_BUFFERS, 9, "buffers") \
	X(RPCRDMA_STEP_WRITE_PAD, 10, "write_pad")

/* The same in rpcrdma_pending, where most records are about no connect */
#define RPCRDMA_PENDING_STEPS(X) \
	RPCRDMA_STEPS(X) \
	X(RPCRDMA_STEP_NONE, 255, "none")

enum rpcrdma_step { RPCRDMA_PENDING_STEPS(RPCRDMA_ENUMERATOR) };

/* What a device was asked */
#define RPCRDMA_QUERIES(X) \
	X(RPCRDMA_QUERY_PORT, 0, "port") \
	X(RPCRDMA_QUERY_GID, 1, "gid")

enum rpcrdma_query { RPCRDMA_QUERIES(RPCRDMA_ENUMERATOR) };

/* What was being DMA-mapped */
#define RPCRDMA_MAPPINGS(X) \
	X(RPCRDMA_MAP_PAGE, 0, "page") \
	X(RPCRDMA_MAP_SEND_BUFFER, 1, "send_buffer") \
	X(RPCRDMA_MAP_RECV_BUFFER, 2, "recv_buffer")

enum rpcrdma_mapping { RPCRDMA_MAPPINGS(RPCRDMA_ENUMERATOR) };

/* What a work request does */
#define RPCRDMA_WORK_KINDS(X) \
	X(RPCRDMA_WORK_SEND, 0, "send") \
	X(RPCRDMA_WORK_READ, 1, "read") \
	X(RPCRDMA_WORK_WRITE, 2, "write") \
	X(RPCRDMA_WORK_REPLY, 3, "reply") \
	X(RPCRDMA_WORK_RECEIVE, 4, "receive") \
	X(RPCRDMA_WORK_FASTREG, 5, "fastreg") \
	X(RPCRDMA_WORK_LOCALINV, 6, "localinv") \
	X(RPCRDMA_WORK_UNKNOWN, 7, "unknown")

enum rpcrdma_work_kind { RPCRDMA_WORK_KINDS(RPCRDMA_ENUMERATOR) };

/* Failures that have no event of their own */
#define RPCRDMA_ERRORS(X) \
	X(RPCRDMA_ERR_CHUNK_TOO_LONG, 0, "chunk_too_long") \
	X(RPCRDMA_ERR_READ_LIST, 1, "read_list") \
	X(RPCRDMA_ERR_NO_SEND_CTXT, 2, "no_send_ctxt") \
	X(RPCRDMA_ERR_NO_RECV_BUFFER, 3, "no_recv_buffer") \
	X(RPCRDMA_ERR_NO_PAGES, 4, "no_pages") \
	X(RPCRDMA_ERR_DUPLICATE_REPLY, 5, "duplicate_reply") \
	X(RPCRDMA_ERR_CALLBACK_OVERFLOW, 6, "callback_overflow") \
	X(RPCRDMA_ERR_CALLBACK_UNMATCHED, 7, "callback_unmatched")

enum rpcrdma_error { RPCRDMA_ERRORS(RPCRDMA_ENUMERATOR) };

/* What is waited for */
#define RPCRDMA_WAITS(X) \
	X(RPCRDMA_WAIT_CREDITS, 1, "credits") \
	X(RPCRDMA_WAIT_MRS, 2, "mrs") \
	X(RPCRDMA_WAIT_SEND_CTXT, 3, "send_ctxt") \
	X(RPCRDMA_WAIT_SEND_QUEUE, 4, "send_queue") \
	X(RPCRDMA_WAIT_DRAIN, 5, "drain")

enum rpcrdma_wait_kind {
	RPCRDMA_WAIT_NONE = 0, /* in no event */
	RPCRDMA_WAITS(RPCRDMA_ENUMERATOR)
};

/* What rpcrdma_latency times */
#define RPCRDMA_SPANS(X) \
	X(RPCRDMA_SPAN_SQ_WAIT, 0, "sq_wait") \
	X(RPCRDMA_SPAN_MARSHAL, 1, "marshal") \
	X(RPCRDMA_SPAN_HANDLER, 2, "handler") \
	X(RPCRDMA_SPAN_DRAIN, 3, "drain")

enum rpcrdma_span_kind {
	RPCRDMA_SPANS(RPCRDMA_ENUMERATOR)
	RPCRDMA_NR_SPANS
};

/* The phases of an RPC on each side. An rpc_done event has NAME_us for each. */
#define XPRTRDMA_PHASES(X) \
	X(XPRTRDMA_PHASE_QUEUE, 0, "queue") \
	X(XPRTRDMA_PHASE_MARSHAL, 1, "marshal") \
	X(XPRTRDMA_PHASE_REMOTE, 2, "remote") \
	X(XPRTRDMA_PHASE_INVALIDATE, 3, "invalidate")

#define SVCRDMA_PHASES(X) \
	X(SVCRDMA_PHASE_PICKUP, 0, "pickup") \
	X(SVCRDMA_PHASE_READ, 1, "read") \
	X(SVCRDMA_PHASE_SERVICE, 2, "service") \
	X(SVCRDMA_PHASE_SQ_WAIT, 3, "sq_wait") \
	X(SVCRDMA_PHASE_SEND, 4, "send")

enum rpcrdma_phase {
	XPRTRDMA_PHASES(RPCRDMA_ENUMERATOR)
	XPRTRDMA_PHASE_DONE, /* in no event */
	SVCRDMA_PHASES(RPCRDMA_ENUMERATOR)
	RPCRDMA_NR_PHASES
};

static inline unsigned int rpcrdma_phases_of(unsigned int side)
{
	return side == RPCRDMA_SIDE_CLIENT ? XPRTRDMA_PHASE_DONE : RPCRDMA_NR_PHASES;
}

/* Where an unfinished RPC is, on either side; or a client's transport */
#define RPCRDMA_PENDING_PHASES(X) \
	X(RPCRDMA_PENDING_QUEUE, 0, "queue") \
	X(RPCRDMA_PENDING_MARSHAL, 1, "marshal") \
	X(RPCRDMA_PENDING_REMOTE, 2, "remote") \
	X(RPCRDMA_PENDING_INVALIDATE, 3, "invalidate") \
	X(RPCRDMA_PENDING_PICKUP, 4, "pickup") \
	X(RPCRDMA_PENDING_READ, 5, "read") \
	X(RPCRDMA_PENDING_SERVICE, 6, "service") \
	X(RPCRDMA_PENDING_SQ_WAIT, 7, "sq_wait") \
	X(RPCRDMA_PENDING_SEND, 8, "send") \
	X(RPCRDMA_PENDING_CONNECT, 9, "connect") \
	X(RPCRDMA_PENDING_CLOSE, 10, "close")

enum rpcrdma_pending_phase { RPCRDMA_PENDING_PHASES(RPCRDMA_ENUMERATOR) };

/* What rpcrdma_stats adds up, besides the time in each phase */
enum rpcrdma_sum {
	RPCRDMA_SUM_RPCS,
	RPCRDMA_SUM_CALL_BYTES,
	RPCRDMA_SUM_REPLY_BYTES,
	RPCRDMA_SUM_TOTAL,
	RPCRDMA_SUM_BUSY,
	RPCRDMA_SUM_QUEUED,
	RPCRDMA_SUM_CREDIT,
	RPCRDMA_SUM_SESSION,
	RPCRDMA_SUM_CONNECT,
	RPCRDMA_SUM_BACKOFF,
	RPCRDMA_SUM_FAILED,
	RPCRDMA_SUM_ERRORS,
	RPCRDMA_SUM_RETRANS,
	RPCRDMA_SUM_PARTIAL,
	RPCRDMA_NR_SUMS
};

/*
 * The longest time in each bucket of a histogram, in nanoseconds: the R20 series
 * of preferred numbers from 1 us to 90 s, and a last bucket for all that is longer.
 * So the round limits that monitoring systems use are exact.
 */
#define RPCRDMA_DECADE(u) \
	100 * (u), 112 * (u), 125 * (u), 140 * (u), 160 * (u), 180 * (u), 200 * (u), \
	224 * (u), 250 * (u), 280 * (u), 315 * (u), 355 * (u), 400 * (u), 450 * (u), \
	500 * (u), 560 * (u), 630 * (u), 710 * (u), 800 * (u), 900 * (u)
#define RPCRDMA_BUCKET_EDGES \
	RPCRDMA_DECADE(10ULL), RPCRDMA_DECADE(100ULL), RPCRDMA_DECADE(1000ULL), \
	RPCRDMA_DECADE(10000ULL), RPCRDMA_DECADE(100000ULL), \
	RPCRDMA_DECADE(1000000ULL), RPCRDMA_DECADE(10000000ULL), \
	RPCRDMA_DECADE(100000000ULL), 99999999999ULL
#define RPCRDMA_NR_BUCKETS 161

/* Old kernels' perf takes 2048 bytes of an event. The rest of a histogram goes in another. */
#define RPCRDMA_HIST_TEXT_MAX 1024
#define RPCRDMA_BUCKET_TEXT_MAX sizeof(",90000000000:4294967295")

/* The bucket of @ns, where @edges is an array of RPCRDMA_BUCKET_EDGES */
static inline unsigned int rpcrdma_bucket(const unsigned long long *edges,
					  unsigned long long ns)
{
	unsigned int i = ns > edges[32] ? 33 : 0;

	i += ns > edges[i + 63] ? 64 : 0;
	i += ns > edges[i + 31] ? 32 : 0;
	i += ns > edges[i + 15] ? 16 : 0;
	i += ns > edges[i + 7] ? 8 : 0;
	i += ns > edges[i + 3] ? 4 : 0;
	i += ns > edges[i + 1] ? 2 : 0;
	return i + (ns > edges[i]);
}

/* RFC 5531: AUTH_ERROR is five words, and any other Reply has at least six. */
#define RPCRDMA_AUTH_ERROR_BYTES 20

/* The size of a process's name, with its NUL */
#define RPCRDMA_COMM_LEN 16

/* How many frames rpcrdma_latency records */
#define RPCRDMA_STACK_DEPTH 12

#endif /* _LINUX_SUNRPC_RPC_RDMA_TRACE_ABI_H */
