#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# An adapter's and a port's own events are traced, and a close that one of them
# caused is blamed on it.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scenario.sh
. "$SELFTEST_LIB/scenario.sh"

need_commands nft
scenario_setup inject rdma_setup_pair

# From enum ib_event_type
declare -A IB_EVENT=([DEVICE_FATAL]=8 [PORT_ACTIVE]=9 [PORT_ERR]=10 [LID_CHANGE]=11)

# raise EVENT [PORT]: on the client's device
raise()
{
	write_value "${INJECT}_device_event" "$CLIENT_DEV ${IB_EVENT[$1]}"
	trace_wait rpcrdma_device_event "@event == \"$1\""
	expect_count 1 rpcrdma_device_event "@event == \"$1\" && @conn == 0 &&
		@device == \"$CLIENT_DEV\" && @port_num == ${2:-1}"
}

# closes COMMAND REASON STATUS [XID]
closes()
{
	quiet_mount
	trace_start 'rpcrdma_conn*' rpcrdma_{device_event,wait} xprtrdma_rpc_done
	find_conns
	xid=0
	"$1"
	trace_wait rpcrdma_conn_close "@conn == $client"
	expect_close "$client" "$2" local "$3" "$xid"
	expect_none rpcrdma_conn_close "@conn == $server && @reason ~ /^(device|port)_error/"
}

fail_then_flush()
{
	raise DEVICE_FATAL 0
	inject client_break_send
	read_once
}

# As mlx5 does: its QPs are flushed before it says why.
flush_then_fail()
{
	need_rxe "MR small enough to need two for a READ"
	inject hold_drain "$UNTIL_DISARMED"
	inject client_break_inv
	read_behind 262144
	wait_until inject_has_hit hold_drain
	raise DEVICE_FATAL 0
	write_value "$INJECT" none
	wait "$reader"
}

# Only packets for the server's QP are lost, so the next connection works.
lose_packets()
{
	need_rxe "transport retries"
	rdma_drop_for_qp "$SERVER_ADDR" "$(event_field rpcrdma_conn qpn "@conn == $server && !n++")"
	read_once
	trace_wait xprtrdma_rpc_done
	xid=$(event_field xprtrdma_rpc_done xid)
}

port_down()
{
	raise PORT_ERR
	lose_packets
}

port_back()
{
	raise PORT_ERR
	raise PORT_ACTIVE
	lose_packets
}

unmount()
{
	raise LID_CHANGE
	raise PORT_ERR
	nfs_umount
}

test_case "an adapter fails" closes fail_then_flush device_error -5
test_case "an adapter says so after its flushes" closes flush_then_fail device_error -5
test_case "retries run out while the port is down" closes port_down port_error -100
test_case "retries run out after it is back" closes port_back completion_error 12
test_case "an unmount while the port is down" closes unmount unmount 0
test_run
