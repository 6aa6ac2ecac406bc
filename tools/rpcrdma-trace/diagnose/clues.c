// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "diagnose/clues.h"
#include "observe/kernel.h"

#define ANY INT32_MIN

/* By the fault's kind and code; the first row that fits. */
static const struct {
	enum fault_kind kind;
	s32 sort;
	enum clue clue;
} rows[] = {
	{ FAULT_MRS_REVOKED, ANY, CLUE_GAVE_UP },
	{ FAULT_RPC_FAILED, -KERNEL_ERESTARTSYS, CLUE_GAVE_UP },
	{ FAULT_RPC_FAILED, -EINTR, CLUE_GAVE_UP },
	{ FAULT_RPC_FAILED, -ETIMEDOUT, CLUE_GAVE_UP },
	{ FAULT_RPC_FAILED, -ECONNREFUSED, CLUE_REFUSED },
	{ FAULT_COMPLETION, WC_REM_ACCESS_ERR, CLUE_BAD_ACCESS },
	{ FAULT_COMPLETION, WC_RETRY_EXC_ERR, CLUE_RETRIES },
	{ FAULT_COMPLETION, WC_REM_INV_REQ_ERR, CLUE_BAD_REQUEST },
	{ FAULT_COMPLETION, WC_BAD_RESP_ERR, CLUE_BAD_REQUEST },
	{ FAULT_QP_EVENT, IB_QP_ACCESS_ERR, CLUE_BAD_ACCESS },
	{ FAULT_QP_EVENT, IB_QP_REQ_ERR, CLUE_BAD_REQUEST },
	{ FAULT_QP_EVENT, IB_DEVICE_FATAL, CLUE_DEVICE },
	{ FAULT_DEVICE_EVENT, IB_PORT_ERR, CLUE_DEVICE },
	{ FAULT_CM_EVENT, CM_ADDR_ERROR, CLUE_NO_ROUTE },
	{ FAULT_CM_EVENT, CM_ROUTE_ERROR, CLUE_NO_ROUTE },
	{ FAULT_CM_EVENT, CM_UNREACHABLE, CLUE_UNREACHABLE },
	{ FAULT_CONNECT_SILENT, -EPROTO, CLUE_NO_ROUTE },
	{ FAULT_CONNECT_SILENT, -ENODEV, CLUE_NO_ROUTE },
	{ FAULT_CONNECT_UNANSWERED, ANY, CLUE_UNANSWERED },
	{ FAULT_ACCEPT, ANY, CLUE_NOT_ACCEPTED },
	{ FAULT_FABRIC, ANY, CLUE_NOT_ACCEPTED },
	{ FAULT_NO_READS, ANY, CLUE_NOT_ACCEPTED },
	{ FAULT_NO_PD, ANY, CLUE_NOT_ACCEPTED },
	{ FAULT_NO_QP, ANY, CLUE_NOT_ACCEPTED },
	{ FAULT_NO_RW_CONTEXT, ANY, CLUE_NO_MEMORY },
	{ FAULT_TRANSPORT, RPCRDMA_ERR_NO_SEND_CTXT, CLUE_NO_MEMORY },
	{ FAULT_TRANSPORT, RPCRDMA_ERR_NO_RECV_BUFFER, CLUE_NO_MEMORY },
	{ FAULT_TRANSPORT, RPCRDMA_ERR_NO_PAGES, CLUE_NO_MEMORY },
	{ FAULT_WAIT_STUCK, RPCRDMA_WAIT_DRAIN, CLUE_IN_DRAIN },
	{ FAULT_REPLIES_STUCK, ANY, CLUE_NO_REPLY },
	{ FAULT_LOG_ANSWERED, ANY, CLUE_CAME_BACK },
};

static enum clue clue_of_close(const struct conn *conn)
{
	const struct conn *partner = conn->partner;

	if (partner && partner->close.reason == RPCRDMA_CLOSE_SHUTDOWN)
		return CLUE_SHUTDOWN;
	switch (conn->close.reason) {
	case RPCRDMA_CLOSE_SHUTDOWN:
		return CLUE_SHUTDOWN;
	case RPCRDMA_CLOSE_PEER:
	case RPCRDMA_CLOSE_FLUSHED:
		return CLUE_CLOSED;
	case RPCRDMA_CLOSE_TIMEOUT:
		return CLUE_NO_REPLY;
	case RPCRDMA_CLOSE_NO_RESOURCES:
		return CLUE_NO_MEMORY;
	case RPCRDMA_CLOSE_DEVICE_ERROR:
	case RPCRDMA_CLOSE_PORT_ERROR:
		return CLUE_DEVICE;
	default:
		return CLUE_NONE;
	}
}

/* @fact's value is the step that failed, if that is known. */
static enum clue clue_of_connect(const struct fault_fact *fact, enum side side)
{
	if (side == SIDE_SERVER)
		return CLUE_NOT_ACCEPTED;
	if (fact->value == RPCRDMA_STEP_ADDRESS ||
	    fact->value == RPCRDMA_STEP_ROUTE)
		return CLUE_NO_ROUTE;
	switch (-fact->error) {
	case ECONNREFUSED:
		return CLUE_REFUSED;
	case ENETUNREACH:
	case EHOSTUNREACH:
	case ETIMEDOUT:
		return CLUE_UNREACHABLE;
	default:
		return CLUE_NONE;
	}
}

enum clue clue_of_fault(const struct fault *fault)
{
	const struct fault_fact *fact = &fault->fact;

	if (fact->kind == FAULT_CONN_LOST)
		return clue_of_close(fault->place.conn);
	if (fact->kind == FAULT_CONNECT)
		return clue_of_connect(fact, fault->side);
	if (fact->kind == FAULT_CM_EVENT && fact->code == CM_REJECTED)
		return fact->value == CM_REJECT_BY_CONSUMER ?
			       CLUE_NOT_ACCEPTED :
			       CLUE_NONE;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i].kind == fact->kind &&
		    (rows[i].sort == ANY || rows[i].sort == fact->code))
			return rows[i].clue;
	return CLUE_NONE;
}

enum clue clue_of_phase(enum phase phase)
{
	static const enum clue clues[PHASE_NR] = {
		[PHASE_REMOTE] = CLUE_NO_REPLY,
		[PHASE_NETWORK] = CLUE_IN_NETWORK,
		[PHASE_PICKUP] = CLUE_IN_PICKUP,
		[PHASE_READ] = CLUE_IN_NETWORK,
		[PHASE_SERVICE] = CLUE_IN_SERVICE,
		[PHASE_SEND] = CLUE_IN_NETWORK,
	};

	return clues[phase];
}

enum code clue_cause(enum clue clue, enum code otherwise)
{
	switch (clue) {
	case CLUE_DEVICE:
		return CODE_DEVICE_FAILED;
	case CLUE_NO_MEMORY:
		return CODE_NO_MEMORY;
	case CLUE_SHUTDOWN:
		return CODE_SERVER_RESTART;
	case CLUE_RETRIES:
		return CODE_PATH_DOWN;
	case CLUE_NO_ROUTE:
		return CODE_NO_RDMA_ROUTE;
	case CLUE_REFUSED:
		return CODE_NO_LISTENER;
	default:
		return otherwise;
	}
}
