/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A connection's RPCs over one period, summed in the kernel.
 */
/* clang-format off */

#define rpcrdma_assign_sum(field, sum)					\
	(__entry->field = period->sums[RPCRDMA_SUM_##sum])
#define rpcrdma_limit_of(stats, which)					\
	((stats)->side == (which) ? READ_ONCE((stats)->limit) : 0)

TRACE_EVENT_FN(rpcrdma_stats,
	TP_PROTO(const struct rpcrdma_stats_state *stats,
		 const struct rpcrdma_period *period, const char *hist),
	TP_ARGS(stats, period, hist),
	TP_STRUCT__entry(
		RPCRDMA_CONN_FIELDS
		__field(u64, period_ns)
		__field(u64, rpcs)
		__field(u64, failed)
		__field(u64, errors)
		__field(u64, retrans)
		__field(u64, partial)
		__field(u64, call_bytes)
		__field(u64, reply_bytes)
		__field(u64, total_ns)
		__field(u64, busy_ns)
		__field(u32, slowest_us)
		__field(u32, slowest_xid)
		__field(u64, queue_ns)
		__field(u64, marshal_ns)
		__field(u64, remote_ns)
		__field(u64, invalidate_ns)
		__field(u64, credit_ns)
		__field(u64, session_ns)
		__field(u64, connect_ns)
		__field(u64, backoff_ns)
		__field(u64, pickup_ns)
		__field(u64, read_ns)
		__field(u64, service_ns)
		__field(u64, sq_wait_ns)
		__field(u64, send_ns)
		__field(u64, queued)
		__field(u32, threads)
		__field(u32, credits)
		__field(u32, max_credits)
		__string(local_addr, stats->local_addr)
		__field(u32, local_port)
		RPCRDMA_PEER_FIELDS(stats)
		__string(hist, hist)
	),
	TP_fast_assign(
		rpcrdma_assign_peer(stats);
		rpcrdma_assign_str(local_addr, stats->local_addr);
		rpcrdma_assign_str(hist, hist);
		__entry->local_port = stats->local_port;
		__entry->period_ns = period->ns;
		rpcrdma_assign_sum(rpcs, RPCS);
		rpcrdma_assign_sum(failed, FAILED);
		rpcrdma_assign_sum(errors, ERRORS);
		rpcrdma_assign_sum(retrans, RETRANS);
		rpcrdma_assign_sum(partial, PARTIAL);
		rpcrdma_assign_sum(call_bytes, CALL_BYTES);
		rpcrdma_assign_sum(reply_bytes, REPLY_BYTES);
		rpcrdma_assign_sum(total_ns, TOTAL);
		rpcrdma_assign_sum(busy_ns, BUSY);
		rpcrdma_assign_sum(credit_ns, CREDIT);
		rpcrdma_assign_sum(session_ns, SESSION);
		rpcrdma_assign_sum(connect_ns, CONNECT);
		rpcrdma_assign_sum(backoff_ns, BACKOFF);
		rpcrdma_assign_sum(queued, QUEUED);
		__entry->slowest_us = period->slowest_us;
		__entry->slowest_xid = period->slowest_xid;
		__entry->queue_ns = period->client[XPRTRDMA_PHASE_QUEUE];
		__entry->marshal_ns = period->client[XPRTRDMA_PHASE_MARSHAL];
		__entry->remote_ns = period->client[XPRTRDMA_PHASE_REMOTE];
		__entry->invalidate_ns = period->client[XPRTRDMA_PHASE_INVALIDATE];
		__entry->pickup_ns = period->server[SVCRDMA_PHASE_PICKUP];
		__entry->read_ns = period->server[SVCRDMA_PHASE_READ];
		__entry->service_ns = period->server[SVCRDMA_PHASE_SERVICE];
		__entry->sq_wait_ns = period->server[SVCRDMA_PHASE_SQ_WAIT];
		__entry->send_ns = period->server[SVCRDMA_PHASE_SEND];
		__entry->threads = rpcrdma_limit_of(stats, RPCRDMA_SIDE_SERVER);
		__entry->credits = rpcrdma_limit_of(stats, RPCRDMA_SIDE_CLIENT);
		__entry->max_credits = stats->max_credits;
	),
	TP_printk(RPCRDMA_CONN_FMT
		  " period_ns=%llu rpcs=%llu failed=%llu errors=%llu retrans=%llu partial=%llu call_bytes=%llu reply_bytes=%llu total_ns=%llu busy_ns=%llu slowest_us=%u slowest_xid=0x%08x queue_ns=%llu marshal_ns=%llu remote_ns=%llu invalidate_ns=%llu credit_ns=%llu session_ns=%llu connect_ns=%llu backoff_ns=%llu pickup_ns=%llu read_ns=%llu service_ns=%llu sq_wait_ns=%llu send_ns=%llu queued=%llu threads=%u credits=%u max_credits=%u local_addr=%s local_port=%u"
		  RPCRDMA_PEER_FMT " hist=%s",
		  RPCRDMA_CONN_ARGS, __entry->period_ns, __entry->rpcs,
		  __entry->failed, __entry->errors, __entry->retrans,
		  __entry->partial, __entry->call_bytes, __entry->reply_bytes,
		  __entry->total_ns, __entry->busy_ns, __entry->slowest_us,
		  __entry->slowest_xid, __entry->queue_ns, __entry->marshal_ns,
		  __entry->remote_ns, __entry->invalidate_ns, __entry->credit_ns,
		  __entry->session_ns, __entry->connect_ns, __entry->backoff_ns,
		  __entry->pickup_ns, __entry->read_ns, __entry->service_ns,
		  __entry->sq_wait_ns, __entry->send_ns, __entry->queued,
		  __entry->threads, __entry->credits, __entry->max_credits,
		  __get_str(local_addr), __entry->local_port, RPCRDMA_PEER_ARGS,
		  __get_str(hist)),
	rpcrdma_stats_event_on, NULL
);

TRACE_EVENT_FN(rpcrdma_phase_stats,
	TP_PROTO(const struct rpcrdma_stats_state *stats, u32 phase,
		 const char *hist),
	TP_ARGS(stats, phase, hist),
	TP_STRUCT__entry(
		RPCRDMA_CONN_FIELDS
		__field(u32, phase)
		__string(hist, hist)
	),
	TP_fast_assign(
		rpcrdma_assign_conn(stats);
		rpcrdma_assign_str(hist, hist);
		__entry->phase = phase;
	),
	TP_printk(RPCRDMA_CONN_FMT " phase=%s hist=%s", RPCRDMA_CONN_ARGS,
		  rpcrdma_show_pending_phase(__entry->phase), __get_str(hist)),
	rpcrdma_phase_stats_event_on, NULL
);
