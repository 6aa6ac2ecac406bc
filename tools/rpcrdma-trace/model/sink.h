/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the model tells its user, as it happens. What a callback is given lasts
 * only for the call, unless it is copied or kept. None may be NULL.
 */
#ifndef MODEL_SINK_H
#define MODEL_SINK_H

#include "model/conn.h"

struct fault;
struct half;
struct rpc;
struct stall;
struct summed;

/**
 * struct model_sink - the callbacks
 * @half: one side's view of an RPC has ended
 * @rpc: the same, later, with the other side's view if there is one
 * @summed: some RPCs have ended, of which only sums are known
 * @waiting: a live dump shows something unfinished
 * @level: a queue's level was seen
 * @stall: a connection has stalled, or an attempt at one has
 * @state: a trace has a new state of its machine
 * @fault: a fault has happened, for the first time or again
 * @fault_settled: its causes, if they were recorded, are known by now
 * @fault_over: it is about to be forgotten, and its count is final
 * @conn_over: so is a connection
 */
struct model_sink {
	void *context;
	void (*half)(void *context, const struct half *half);
	void (*rpc)(void *context, const struct rpc *rpc);
	void (*summed)(void *context, const struct summed *summed);
	void (*waiting)(void *context, enum side side,
			const struct waiting_fact *waiting);
	void (*level)(void *context, const struct conn *conn,
		      enum level_kind kind, u64 time, u32 used);
	void (*stall)(void *context, const struct stall *stall);
	void (*state)(void *context, const struct trace *trace);
	void (*fault)(void *context, const struct fault *fault);
	void (*fault_settled)(void *context, struct fault *fault);
	void (*fault_over)(void *context, const struct fault *fault);
	void (*conn_over)(void *context, struct conn *conn);
};

#endif
