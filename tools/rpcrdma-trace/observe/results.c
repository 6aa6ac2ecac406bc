// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "observe/faults.h"
#include "observe/results.h"

#define NFS_PORT 2049

static enum fault_kind kind_of(struct observer *o, const struct rpc_fact *rpc)
{
	if (rpc->reply_bytes == RPCRDMA_AUTH_ERROR_BYTES)
		return FAULT_DENIED;
	switch (-rpc->result) {
	case ESTALE:
	case EIO:
	case ENOSPC:
	case EDQUOT:
	case EREMOTEIO:
	case NFS_EBADHANDLE:
	case NFS_ESERVERFAULT:
	case NFS4ERR_BADHANDLE:
	case NFS4ERR_SERVERFAULT:
		return FAULT_NFS_ERROR;
	case NFS_EJUKEBOX:
	case NFS4ERR_DELAY:
	case NFS4ERR_GRACE:
		return FAULT_SERVER_DELAY;
	}
	/* The client may have dealt with the status before the module saw it. */
	if (rpc->queued[QUEUED_BACKOFF] >
		    sub_or_zero(rpc->end, rpc->start) / 2 &&
	    !coverage_saw(&o->coverage, EV_RPC_TASK_END))
		return FAULT_BACKED_OFF;
	return procedure_is(rpc->proc, TRAIT_REBINDS) ? FAULT_REBIND :
							FAULT_NONE;
}

void result_judge(struct observer *o, const struct fact *fact)
{
	const struct rpc_fact *rpc = fact->rpc;
	enum fault_kind kind = kind_of(o, rpc);
	struct fault_fact fault;
	struct fact about;

	if (likely(!kind) || rpc->outcome != OUTCOME_DONE)
		return;
	fault = (struct fault_fact){ .kind = kind,
				     .xid = rpc->xid,
				     .proc = rpc->proc,
				     .value = rpc->queued[QUEUED_BACKOFF] };
	if (kind == FAULT_NFS_ERROR || kind == FAULT_SERVER_DELAY)
		fault.code = rpc->result;
	about = *fact;
	about.kind = FACT_FAULT;
	about.time = rpc->end;
	about.fault = &fault;
	emit(o, &about);
}

s32 result_from_nfsstat(u32 status)
{
	/* The other small ones are Linux's own numbers. */
	static const u16 errnos[][2] = { { 63, ENAMETOOLONG },
					 { 66, ENOTEMPTY },
					 { 69, EDQUOT },
					 { 70, ESTALE } };

	for (size_t i = 0; i < ARRAY_SIZE(errnos); i++)
		if (status == errnos[i][0])
			return -errnos[i][1];
	return -(s32)(status & INT32_MAX);
}

void result_note_tcp(struct observer *o, const struct event *ev,
		     const struct procedure *proc)
{
	struct fault_fact fault = { .kind = FAULT_TCP,
				    .peer = event_address(ev, S_PEER) };

	/* Mounting over RDMA begins with other programs and a ping, over TCP. */
	if (proc ? !procedure_is(proc, TRAIT_NFS) : fault.peer.port != NFS_PORT)
		return;
	fault_emit(o, NULL, ev, &fault);
}

static void callback_failed(struct observer *o, const struct event *ev)
{
	struct fault_fact fault = fault_from(FAULT_CALLBACK, ev);
	struct fact fact = fact_about(o, FACT_FAULT, NULL);

	fact.side = SIDE_SERVER;
	fact.evidence = evidence_of(o, ev);
	fact.fault = &fault;
	emit(o, &fact);
}

void result_note_callback(struct observer *o, const struct event *ev)
{
	s64 status = event_int(ev, F_STATUS);

	if (status == -ETIMEDOUT || status == -ENOTCONN || status == -EIO)
		callback_failed(o, ev);
}

/* DOWN says nothing, as every unmount passes through it. */
static void on_callback_state(struct observer *o, const struct event *ev)
{
	if (event_num(ev, F_CB_STATE) == NFSD4_CB_FAULT)
		callback_failed(o, ev);
}

static void on_refusal(struct observer *o, const struct event *ev)
{
	struct fault_fact fault = fault_from(FAULT_DENIED, ev);

	fault_emit(o, NULL, ev, &fault);
}

const struct tracker result_tracker = {
	.follow = {
		[EV_RPC__BAD_CREDS] = on_refusal,
		[EV_RPC__AUTH_TOOWEAK] = on_refusal,
		[EV_NFSD_CB_DONE] = result_note_callback,
		[EV_NFSD_CB_STATE] = on_callback_state,
	},
};
