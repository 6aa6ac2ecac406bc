/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where time goes: each RPC by phase, waits, and spans that took too long.
 */
/* clang-format off */

#define RPCRDMA_RPC_FIELDS						\
	RPCRDMA_TAG_FIELDS __field(u32, prog) __field(u32, vers)	\
	__field(u32, proc) __field(u32, call_bytes)			\
	__field(u32, reply_bytes) __field(int, status)			\
	__field(u32, partial) __field(u64, total_us)
#define RPCRDMA_RPC_FMT							\
	"conn=%u seq=%u xid=0x%08x prog=%u vers=%u proc=%u call_bytes=%u reply_bytes=%u status=%d partial=%u total_us=%llu"
#define RPCRDMA_RPC_ARGS						\
	RPCRDMA_TAG_ARGS, __entry->prog, __entry->vers, __entry->proc,	\
	__entry->call_bytes, __entry->reply_bytes, __entry->status,	\
	__entry->partial, __entry->total_us
#define rpcrdma_assign_rpc(tag, rpc)					\
	do {								\
		rpcrdma_assign_tag(*(tag));				\
		__entry->prog = (rpc)->prog;				\
		__entry->vers = (rpc)->vers;				\
		__entry->proc = (rpc)->proc;				\
		__entry->call_bytes = (rpc)->call_bytes;		\
		__entry->reply_bytes = (rpc)->reply_bytes;		\
		__entry->status = (rpc)->status;			\
		__entry->partial = (rpc)->clock.partial;		\
		__entry->total_us = div_u64((rpc)->clock.since -	\
					    (rpc)->clock.start,		\
					    NSEC_PER_USEC);		\
	} while (0)
#define rpcrdma_phase_us(rpc, phase)					\
	div_u64((rpc)->clock.spent[phase], NSEC_PER_USEC)

DECLARE_EVENT_CLASS(xprtrdma_rpc_class,
	TP_PROTO(const struct rpcrdma_tag *tag, const struct rpcrdma_summary *rpc,
		 const struct xprtrdma_task *task,
		 const struct xprtrdma_queue *queue),
	TP_ARGS(tag, rpc, task, queue),
	TP_STRUCT__entry(
		RPCRDMA_RPC_FIELDS
		__field(u64, queue_us)
		__field(u64, marshal_us)
		__field(u64, remote_us)
		__field(u64, invalidate_us)
		__field(u16, op)
		__field(u16, retrans)
		__field(int, result)
		__field(u32, owner)
		__field(u32, uid)
		__field(u64, credit_us)
		__field(u64, session_us)
		__field(u64, connect_us)
		__field(u64, backoff_us)
		__array(char, comm, RPCRDMA_COMM_LEN)
	),
	TP_fast_assign(
		rpcrdma_assign_rpc(tag, rpc);
		__entry->queue_us = rpcrdma_phase_us(rpc, XPRTRDMA_PHASE_QUEUE);
		__entry->marshal_us = rpcrdma_phase_us(rpc, XPRTRDMA_PHASE_MARSHAL);
		__entry->remote_us = rpcrdma_phase_us(rpc, XPRTRDMA_PHASE_REMOTE);
		__entry->invalidate_us = rpcrdma_phase_us(rpc, XPRTRDMA_PHASE_INVALIDATE);
		__entry->op = task->op;
		__entry->retrans = task->retrans;
		__entry->result = task->result;
		__entry->owner = task->owner;
		__entry->uid = task->uid;
		__entry->credit_us = div_u64(queue->credit, NSEC_PER_USEC);
		__entry->session_us = div_u64(queue->session, NSEC_PER_USEC);
		__entry->connect_us = div_u64(queue->connect, NSEC_PER_USEC);
		__entry->backoff_us = div_u64(queue->backoff, NSEC_PER_USEC);
		memcpy(__entry->comm, task->comm, RPCRDMA_COMM_LEN);
	),
	TP_printk(RPCRDMA_RPC_FMT
		  " queue_us=%llu marshal_us=%llu remote_us=%llu invalidate_us=%llu op=%u retrans=%u result=%d owner=%u uid=%u credit_us=%llu session_us=%llu connect_us=%llu backoff_us=%llu comm=%s",
		  RPCRDMA_RPC_ARGS, __entry->queue_us, __entry->marshal_us,
		  __entry->remote_us, __entry->invalidate_us, __entry->op,
		  __entry->retrans, __entry->result, __entry->owner, __entry->uid,
		  __entry->credit_us, __entry->session_us, __entry->connect_us,
		  __entry->backoff_us, __entry->comm)
);

#define DEFINE_XPRTRDMA_RPC_EVENT(name)					\
	DEFINE_EVENT(xprtrdma_rpc_class, name,				\
		TP_PROTO(const struct rpcrdma_tag *tag,			\
			 const struct rpcrdma_summary *rpc,		\
			 const struct xprtrdma_task *task,		\
			 const struct xprtrdma_queue *queue),		\
		TP_ARGS(tag, rpc, task, queue))

DEFINE_XPRTRDMA_RPC_EVENT(xprtrdma_rpc_done);
DEFINE_XPRTRDMA_RPC_EVENT(xprtrdma_rpc_unusual);

DECLARE_EVENT_CLASS(svcrdma_rpc_class,
	TP_PROTO(const struct rpcrdma_tag *tag, const struct rpcrdma_summary *rpc),
	TP_ARGS(tag, rpc),
	TP_STRUCT__entry(
		RPCRDMA_RPC_FIELDS
		__field(u64, pickup_us)
		__field(u64, read_us)
		__field(u64, service_us)
		__field(u64, sq_wait_us)
		__field(u64, send_us)
	),
	TP_fast_assign(
		rpcrdma_assign_rpc(tag, rpc);
		__entry->pickup_us = rpcrdma_phase_us(rpc, SVCRDMA_PHASE_PICKUP);
		__entry->read_us = rpcrdma_phase_us(rpc, SVCRDMA_PHASE_READ);
		__entry->service_us = rpcrdma_phase_us(rpc, SVCRDMA_PHASE_SERVICE);
		__entry->sq_wait_us = rpcrdma_phase_us(rpc, SVCRDMA_PHASE_SQ_WAIT);
		__entry->send_us = rpcrdma_phase_us(rpc, SVCRDMA_PHASE_SEND);
	),
	TP_printk(RPCRDMA_RPC_FMT
		  " pickup_us=%llu read_us=%llu service_us=%llu sq_wait_us=%llu send_us=%llu",
		  RPCRDMA_RPC_ARGS, __entry->pickup_us, __entry->read_us,
		  __entry->service_us, __entry->sq_wait_us, __entry->send_us)
);

#define DEFINE_SVCRDMA_RPC_EVENT(name)					\
	DEFINE_EVENT(svcrdma_rpc_class, name,				\
		TP_PROTO(const struct rpcrdma_tag *tag,			\
			 const struct rpcrdma_summary *rpc),		\
		TP_ARGS(tag, rpc))

DEFINE_SVCRDMA_RPC_EVENT(svcrdma_rpc_done);
DEFINE_SVCRDMA_RPC_EVENT(svcrdma_rpc_unusual);

#define rpcrdma_show_pending_phase(x) rpcrdma_show(x, RPCRDMA_PENDING_PHASES)
#define rpcrdma_show_pending_step(x) rpcrdma_show(x, RPCRDMA_PENDING_STEPS)

TRACE_EVENT(rpcrdma_pending,
	TP_PROTO(const struct rpcrdma_pending_peer *peer,
		 const struct rpcrdma_pending *rpc, const char *comm),
	TP_ARGS(peer, rpc, comm),
	TP_STRUCT__entry(
		RPCRDMA_CONN_FIELDS
		__field(u32, xid)
		__field(u32, prog)
		__field(u32, vers)
		__field(u32, proc)
		__field(u32, op)
		__field(u32, phase)
		__field(u32, step)
		__field(int, status)
		__field(u64, age_us)
		__field(u32, total)
		RPCRDMA_PEER_FIELDS(peer)
		__field(u32, owner)
		__array(char, comm, RPCRDMA_COMM_LEN)
	),
	TP_fast_assign(
		rpcrdma_assign_peer(peer);
		__entry->xid = rpc->xid;
		__entry->prog = rpc->prog;
		__entry->vers = rpc->vers;
		__entry->proc = rpc->proc;
		__entry->op = rpc->op;
		__entry->phase = rpc->phase;
		__entry->step = rpc->phase == RPCRDMA_PENDING_CONNECT ?
				rpc->step : RPCRDMA_STEP_NONE;
		__entry->status = rpc->status;
		__entry->age_us = div_u64(rpc->age, NSEC_PER_USEC);
		__entry->total = peer->total;
		__entry->owner = rpc->owner;
		memcpy(__entry->comm, comm, RPCRDMA_COMM_LEN);
	),
	TP_printk(RPCRDMA_CONN_FMT
		  " xid=0x%08x prog=%u vers=%u proc=%u op=%u phase=%s step=%s status=%d age_us=%llu total=%u"
		  RPCRDMA_PEER_FMT " owner=%u comm=%s",
		  RPCRDMA_CONN_ARGS, __entry->xid, __entry->prog, __entry->vers,
		  __entry->proc, __entry->op,
		  rpcrdma_show_pending_phase(__entry->phase),
		  rpcrdma_show_pending_step(__entry->step), __entry->status,
		  __entry->age_us, __entry->total, RPCRDMA_PEER_ARGS,
		  __entry->owner, __entry->comm)
);

#define rpcrdma_show_wait(x) rpcrdma_show(x, RPCRDMA_WAITS)

#define RPCRDMA_WAIT_FIELDS	RPCRDMA_CONN_FIELDS __field(u32, xid) __field(u32, what)
#define RPCRDMA_WAIT_FMT	RPCRDMA_CONN_FMT " xid=0x%08x what=%s"
#define RPCRDMA_WAIT_ARGS	RPCRDMA_CONN_ARGS, __entry->xid, rpcrdma_show_wait(__entry->what)
#define rpcrdma_assign_wait(wait)					\
	do {								\
		__entry->conn = (wait)->conn;				\
		__entry->side = (wait)->side;				\
		__entry->xid = (wait)->xid;				\
		__entry->what = (wait)->what;				\
	} while (0)

TRACE_EVENT(rpcrdma_wait,
	TP_PROTO(const struct rpcrdma_wait *wait, u32 limit),
	TP_ARGS(wait, limit),
	TP_STRUCT__entry(RPCRDMA_WAIT_FIELDS __field(u32, limit)),
	TP_fast_assign(
		rpcrdma_assign_wait(wait);
		__entry->limit = limit;
	),
	TP_printk(RPCRDMA_WAIT_FMT " limit=%u", RPCRDMA_WAIT_ARGS, __entry->limit)
);

TRACE_EVENT(rpcrdma_wait_done,
	TP_PROTO(const struct rpcrdma_wait *wait, u64 wait_us, int status),
	TP_ARGS(wait, wait_us, status),
	TP_STRUCT__entry(
		RPCRDMA_WAIT_FIELDS
		__field(u64, wait_us)
		__field(int, status)
	),
	TP_fast_assign(
		rpcrdma_assign_wait(wait);
		__entry->wait_us = wait_us;
		__entry->status = status;
	),
	TP_printk(RPCRDMA_WAIT_FMT " wait_us=%llu status=%d", RPCRDMA_WAIT_ARGS,
		  __entry->wait_us, __entry->status)
);

#define rpcrdma_show_span(x) rpcrdma_show(x, RPCRDMA_SPANS)

#define RPCRDMA_FRAMES_FMT	"%pS <- %pS <- %pS <- %pS"
#define RPCRDMA_FRAMES_ARGS(a, b, c, d)					\
	(void *)__entry->caller[a], (void *)__entry->caller[b],		\
	(void *)__entry->caller[c], (void *)__entry->caller[d]

TRACE_EVENT_FN(rpcrdma_latency,
	TP_PROTO(const struct rpcrdma_tag *tag, u32 span, u64 latency_us,
		 u64 max_us, u32 threshold_us, u32 suppressed,
		 const unsigned long *stack),
	TP_ARGS(tag, span, latency_us, max_us, threshold_us, suppressed, stack),
	TP_STRUCT__entry(
		RPCRDMA_TAG_FIELDS
		__field(u32, span)
		__field(u64, latency_us)
		__field(u64, max_us)
		__field(u32, threshold_us)
		__field(u32, suppressed)
		__array(unsigned long, caller, RPCRDMA_STACK_DEPTH)
	),
	TP_fast_assign(
		rpcrdma_assign_tag(*tag);
		__entry->span = span;
		__entry->latency_us = latency_us;
		__entry->max_us = max_us;
		__entry->threshold_us = threshold_us;
		__entry->suppressed = suppressed;
		memcpy(__entry->caller, stack, sizeof(__entry->caller));
	),
	TP_printk("conn=%u seq=%u xid=0x%08x span=%s latency_us=%llu max_us=%llu threshold_us=%u suppressed=%u stack="
		  RPCRDMA_FRAMES_FMT " <- " RPCRDMA_FRAMES_FMT " <- " RPCRDMA_FRAMES_FMT,
		  RPCRDMA_TAG_ARGS, rpcrdma_show_span(__entry->span),
		  __entry->latency_us, __entry->max_us, __entry->threshold_us,
		  __entry->suppressed,
		  RPCRDMA_FRAMES_ARGS(0, 1, 2, 3), RPCRDMA_FRAMES_ARGS(4, 5, 6, 7),
		  RPCRDMA_FRAMES_ARGS(8, 9, 10, 11)),
	rpcrdma_latency_event_on, NULL
);
