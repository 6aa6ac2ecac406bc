#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# With stock events alone, each live command does what it can and says what it cannot.

# shellcheck source=tools/rpcrdma-trace/tests/lib/live.sh
. "${0%/*}/../lib/live.sh"

need_module stock
serve

status_says_so()
{
	rpcrdma-trace status --json >out
	expect_json out '.[0] | .module.loaded == "stock" and .obstacles == [] and
		any(.notes[]; .code == "not_loaded" or .code == "stock_module")'
}

record()
{
	live_start record --attach none
	expect_match "the note" "$(<err)" 'stock rpcrdma module'
	expect_eq "events that can crash it" \
		"$(cat "$TRACEFS"/instances/rpcrdma-trace-*/events/rpcrdma/xprtrdma_{frwr_alloc,prepsend_failed}/enable | sort -u)" 0
	read_blocks 20
	live_stop
	load_recording trace.dat
	expect_count 20 rpc_request 'line ~ /READ/'
	expect_event rpc_task_run_action '@action == "call_transmit"'
	expect_event print "line ~ /device name=$SERVER_DEV /"
	rpcrdma-trace report --json trace.dat >out
	expect_json out ".[0] | .verdict == \"healthy\" and .client.replies == $(event_count xprtrdma_reply)"
}

top()
{
	live_start top --attach none --json --interval 250ms
	expect_match "the note" "$(<err)" 'stock rpcrdma module'
	read_blocks 100
	live_stop
	expect_json out 'last.connections | length == 2 and
		all(.conn == 0 and .bytes_per_s == null and .rpcs_total >= 100 and .rpcs_total < 105)'
	expect_json out 'any(.[].connections[]; .side == "client" and .total_p50_us > 0 and .credits > 0)'
}

top_nfs_errors()
{
	live_start top --attach none --json --interval 250ms
	expect_nfs_errors
}

# diagnosed REASON CODE: sets $capture
diagnosed()
{
	wait_until file_has out "[^[:space:]]*-($1)\\.dat"
	capture=${BASH_REMATCH[0]}
	rpcrdma-trace report --json "$capture" >report.json
	expect_json report.json "any(.[0].findings[]; .code == \"$2\")"
	test -s "${capture%.dat}.txt"
}

watch_slow_and_lost()
{
	live_start watch --attach none --after 500ms --count 2
	expect_match "the note" "$(<err)" 'stock rpcrdma module'
	expect_match "the events" "$(cat "$TRACEFS"/instances/rpcrdma-trace-*/set_event)" svcrdma_sq_full
	read_slowly 1.2
	diagnosed slow slow_rpc
	# The loss must show without a new connection to give it away.
	defer read_blocks 1
	defer nfsd_start
	nfsd_stop
	diagnosed 'connection_lost|error' connection_lost
	live_wait
	load_recording "$capture"
	expect_event xprtrdma_wc_receive 'line ~ /WR_FLUSH_ERR/'
}

watch_stall()
{
	live_start watch --attach none --stall 3s --after 0 --count 1
	nfsd_freeze
	background read_blocks 1
	diagnosed stall stalled
	live_wait
}

live_case "status" status_says_so
live_case "record" record
live_case "top" top
live_case "top: NFS errors" top_nfs_errors
live_case "watch: a slow RPC and a lost connection" watch_slow_and_lost
live_case "watch: a stall" watch_stall
test_run
