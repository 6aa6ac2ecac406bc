#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A filter and a hist trigger make a latency monitor of either rpc_done event.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scenario.sh
. "$SELFTEST_LIB/scenario.sh"

scenario_setup ours
TRACE_INSTANCE+=-monitor
EVENTS=$TRACE_INSTANCE/events/rpcrdma

# monitor EVENT: 20 READs at full speed, and one that is held up
monitor()
{
	quiet_mount
	trace_start rpcrdma_conn
	wait_until conn_is '@side == "server" && !@in_flight'
	write_value "$EVENTS/$1/filter" "total_us > $HOLD_US"
	write_value "$EVENTS/$1/trigger" 'hist:keys=proc:vals=reply_bytes,total_us'
	trace_enable "$1"
	read_many 4096 20
	wait_until histogram_has "$1" 20
	nfsd_freeze
	trace_enable svcrdma_wc_recv
	read_behind 8192
	trace_wait svcrdma_wc_recv
	hold
	nfsd_thaw
	trace_wait "$1" '@reply_bytes > 8192'
	expect_all "$1" "@total_us > $HOLD_US"
	wait_until histogram_has "$1" 21
	# The Reply to a READ has 128 bytes besides the data.
	expect_eq "the histogram's bytes" "${BASH_REMATCH[1]}" $((20 * 4096 + 8192 + 21 * 128))
	expect_true "${BASH_REMATCH[2]} > $HOLD_US"
}

histogram_has()
{
	[[ $(<"$EVENTS/$1/hist") =~ proc:\ +${NFS3_PROC[READ]}\ \}\ hitcount:\ +$2\ +reply_bytes:\ +([0-9]+)\ +total_us:\ +([0-9]+) ]]
}

test_case "a filter and a histogram on the client" monitor xprtrdma_rpc_done
test_case "a filter and a histogram on the server" monitor svcrdma_rpc_done
test_run
