#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A client closes a connection that carries nothing, and the next RPC makes a new
# one. The test build shortens the wait, which is five minutes.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scenario.sh
. "$SELFTEST_LIB/scenario.sh"

scenario_setup inject

idle()
{
	trace_start 'rpcrdma_conn*' xprtrdma_rpc_done
	inject client_idle
	quiet_mount
	trace_wait xprtrdma_rpc_done "@proc == ${NFS3_PROC[READ]}"
	conn=$(event_field xprtrdma_rpc_done conn "@proc == ${NFS3_PROC[READ]}")
	trace_wait rpcrdma_conn_close "@conn == $conn"
	expect_close "$conn" idle local 0 0
	expect_event rpcrdma_conn_close "@conn == $conn && @in_flight == 0"
	nfs_verify_io
	trace_wait rpcrdma_conn "@side == \"client\" && @why == \"connect\" && @conn > $conn"
}

test_case "an idle connection" idle
test_run
