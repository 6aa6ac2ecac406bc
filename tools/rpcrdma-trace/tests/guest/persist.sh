#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# With --persist, "watch" and "top" wait for the module, do not hold it, and go
# on with the next. "record" says that an unload may have cost it events.

# shellcheck source=tools/rpcrdma-trace/tests/lib/live.sh
. "${0%/*}/../lib/live.sh"

need_module ours stock

# began COUNT: both have begun to trace that many times
began()
{
	file_has metrics 'module="ours"' && (($(grep -c ': watching ' err) == $1))
}

# One RPC is slow, and the connection is closed again.
one_round()
{
	nfsd_start
	nfs_mount 3
	read_blocks 20
	read_slowly 0.6
	calls=$((calls + $(calls_sent)))
	nfs_umount
	nfsd_stop
}

reload()
{
	local metrics=metrics calls=0 labels round top capture

	rdma_setup
	labels="{side=\"client\",peer=\"$SERVER_ADDR\"}"
	nfs_server_start
	make_file "$EXPORT/data" $((1 << 20))
	nfsd_stop
	module_unload
	background rpcrdma-trace top --attach none --persist --interval 200ms --prometheus metrics 2>top.err
	top=$!
	background rpcrdma-trace watch --attach none --persist --slow 500ms --after 1m --interval 1s >out 2>err
	live=$!
	wait_until file_has err 'waiting for the rpcrdma module'
	wait_until file_has metrics 'module="none"'

	for round in 1 2; do
		module_load ours
		wait_until began "$round"
		pause 1
		one_round
		wait_until has_counted "rpcs_total$labels" "$calls"
		wait_until file_has err "(capturing: .*){$round}"
		module_unload
		wait_until file_has metrics 'module="none"'
		wait_until file_has out "(\\.dat.*){$round}"
	done
	expect_true "$(metric "rpcs_total$labels") >= $calls && $(metric "reply_bytes_total$labels") > 40 * 4096"
	expect_eq "the connections" "$(metric "connections$labels")" 0
	expect_eq "the gaps" "$(metric trace_lost_events_total)" 2
	rm metrics
	wait_until test -s metrics
	for capture in $(<out); do
		load_recording "$capture"
		expect_event xprtrdma_rpc_done '@total_us > 500000'
		expect_count 21 xprtrdma_rpc_done '@proc == 6'
	done

	module_load stock
	wait_until file_has metrics 'module="stock"'
	wait_until file_has err 'stock rpcrdma module.*: watching '
	expect_true "$(metric "reply_bytes_total$labels") > 40 * 4096"
	expect_eq "a gauge that stock events cannot show" "$(metric "connections$labels")" ""
	live_stop
	live=$top
	live_stop
}

has_counted()
{
	(($(metric "$1") + 0 >= $2))
}

unread_events()
{
	module_load ours
	live_start record --profile errors
	kill -STOP "$live"
	module_load ours
	kill -CONT "$live"
	live_wait
	expect_match "the warning" "$(<err)" 'unloaded, .* discarded any events'
	load_recording trace.dat
	expect_match "the end" "$(tail -n 2 "$TRACE")" 'EVENTS DROPPED.*rpcrdma-trace: unload '
}

live_case "watch and top outlive reloads" reload
live_case "an unload leaves a marked gap" unread_events
test_run
