#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A second Reply that comes while the client is invalidating the Call's MRs is
# traced as a duplicate, with the ids of its own Receive.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scenario.sh
. "$SELFTEST_LIB/scenario.sh"

need_commands nft
need_program rpcrdma-peer
scenario_setup ours rdma_setup_pair

# A LocalInv cannot complete ahead of the Call's Send, which over RoCE waits for
# its ACK. Over siw, the peer's priority lets it send both copies first.
hold_invalidation()
{
	[[ $RDMA_DRIVER != rxe ]] || rdma_drop_acks "$CLIENT_ADDR" "${peer[connected.remote_qpn]}"
}

duplicate()
{
	local xid

	trace_start
	peer_start server "$PEER_PORT" pause duplicate
	peer_wait listening
	NFS_PORT=$PEER_PORT quiet_mount
	peer_load
	hold_invalidation
	peer_resume
	read_behind
	peer_wait sent 2
	trace_wait rpcrdma_xprt_err
	rdma_outage_end
	# The stock client may fail this READ, or send it again: see known-bugs.rst.
	wait "$reader" || true

	xid="@xid == ${peer[sent.xid]}"
	expect_all rpcrdma_xprt_err "$xid && $(ids_of xprtrdma_wc_receive "$xid && ++k == 2") &&
		@cause == \"duplicate_reply\" && @status == -17 &&
		@side == \"client\" && @addr == \"$SERVER_ADDR\""
	expect_none xprtrdma_reply_rqst_err
}

test_case "a Reply comes twice" duplicate
test_case "the next mount works" still_serves
test_run
