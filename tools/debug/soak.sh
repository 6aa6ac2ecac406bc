#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For SOAK_SECONDS, verified I/O runs on two mounts while events are switched
# on and off, "dump" is written, connections drop and the device is removed.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/../../selftests/lib/lib.sh"

SOAK_SECONDS=${SOAK_SECONDS:-120}
# However slowly the clients recover
MIN_FAULTS=6
SIZES=(700 8192 70001 600000)
EVENT_SETS=('rpcrdma:*' rpcrdma:xprtrdma_rpc_done rpcrdma:svcrdma_rpc_done
	rpcrdma:rpcrdma_conn rpcrdma:rpcrdma_latency rpcrdma:svcrdma_post_send)

need_module ours

# repeat NAME COMMAND...: until told to stop, with a line in NAME for each round
repeat()
{
	until [[ -e $TEST_TMP/stop ]]; do
		"${@:2}"
		echo >>"$TEST_TMP/$1"
	done
}

rounds()
{
	wc -l <"$TEST_TMP/$1"
}

# One that ends before it is told to has failed, and "wait" will say so.
start()
{
	: >"$TEST_TMP/$1"
	background repeat "$@"
	workers+=($!)
}

verified_io()
{
	MNT=$1 nfs_verify_io "${SIZES[RANDOM % ${#SIZES[@]}]}"
}

switch_events()
{
	local events=${EVENT_SETS[RANDOM % ${#EVENT_SETS[@]}]}

	((RANDOM % 2)) || events=!$events
	echo "$events" >>"$TRACE_INSTANCE/set_event"
	write_value "$MODULE_PARAMETERS/latency_threshold_us" $((RANDOM % 2 * 100))
	write_value "$MODULE_PARAMETERS/dump" 1
	pause 0.3
}

dump()
{
	write_value "$MODULE_PARAMETERS/dump" 1
	pause 0.1
}

connects()
{
	awk '$1 == "xprt:" && $2 == "rdma" { sum += $5 } END { print sum }' /proc/self/mountstats
}

# connects_exceed COUNT
connects_exceed()
{
	(($(connects) > $1))
}

# nfsd closes its connections to an address when any link loses that address.
# Stopping it under clients that reconnect would meet a stock leak: see
# known-bugs.rst.
drop_connections()
{
	local before

	before=$(connects)
	ip -batch - <<-EOF
		link add rdmatest9 type dummy
		address add $SERVER_ADDR/32 dev rdmatest9
		link delete rdmatest9
	EOF
	wait_until connects_exceed "$before"
}

# nfsd's listener does not outlive the device, so the server restarts too.
replace_device()
{
	rdma_device_delete "$SERVER_DEV"
	nfsd_stop
	rdma_device_add "$SERVER_DEV" "$SERVER_LINK"
	nfsd_start
}

io_has_passed()
{
	(($(rounds v3) > $1 && $(rounds v4) > $2))
}

soak()
{
	local end=$((SECONDS + SOAK_SECONDS)) faults=0 workers=() worker

	rdma_setup
	nfs_server_start
	MNT=$MNT.3 nfs_mount 3 nconnect=2,timeo=20
	MNT=$MNT.4 nfs_mount 4.2 timeo=20
	trace_start
	start v3 verified_io "$MNT.3"
	start v4 verified_io "$MNT.4"
	start switches switch_events
	start dumps dump
	while ((SECONDS < end || faults < MIN_FAULTS)); do
		if ((faults++ % 2)); then replace_device; else drop_connections; fi
		wait_until io_has_passed $(($(rounds v3) + 1)) $(($(rounds v4) + 1))
	done
	touch "$TEST_TMP/stop"
	for worker in "${workers[@]}"; do
		wait "$worker"
	done
	diag "$(($(rounds v3) + $(rounds v4))) verified files, $(rounds switches) switches," \
		"$(rounds dumps) dumps, $((faults - faults / 2)) drops, $((faults / 2)) removals"
}

test_case "I/O stays intact under faults and changing events" soak
test_run
