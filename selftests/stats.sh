#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The sums in the kernel equal mountstats and the records of single RPCs, for every
# reader and through a reconnect. The unusual RPCs have a record besides.

# shellcheck disable=SC2016 # awk
# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scenario.sh
. "$SELFTEST_LIB/scenario.sh"

scenario_setup ours

# summed SIDE [TOTALS]: as mount_totals, from the trace, added to an earlier count
summed()
{
	trace_awk 'BEGIN { split(before, n) }
		event == "rpcrdma_stats" && @side == side {
			n[1] += @rpcs; n[2] += @retrans; n[3] += @reply_bytes; n[4] += @errors
		}
		END { print n[1] + 0, n[2] + 0, n[3] + 0, n[4] + 0 }' -v side="$1" -v before="${2:-}"
}

# An asynchronous task can outlive the program that started it, so this is polled.
agrees()
{
	trace_save
	[[ $(summed client "$1") == "$(mount_totals)" ]]
}

expect_mountstats()
{
	poll agrees "$1" || fail "summed $(summed client "$1"), but mountstats has $(mount_totals)"
}

parallel_io()
{
	local pids=() i

	for i in 1 2 3 4; do
		background read_many 4096 16
		pids+=($!)
	done
	nfs_verify_io 600000
	for i in "${pids[@]}"; do
		wait "$i"
	done
	[[ ! -e $MNT/absent ]]
}

# No dump is asked for, so the records are the periodic ones.
alone()
{
	local before other=$TRACEFS/instances/rpcrdma-selftest-other

	quiet_mount
	before=$(mount_totals)
	trace_start rpcrdma_stats
	mkdir "$other"
	defer rmdir "$other"
	write_value "$other/events/rpcrdma/rpcrdma_stats/enable" 1
	parallel_io
	expect_mountstats "$before"
	expect_all rpcrdma_stats "@conn && @rpcs && !@failed && !@partial && @period_ns > 0 &&
		@busy_ns > 0 && (@side == \"client\" ? @port : @local_port) == $NFS_PORT"
	expect_event rpcrdma_stats '@side == "client" && @errors && @credits && @max_credits'
	expect_event rpcrdma_stats '@side == "server" && @threads == 4'
	expect_match "the other reader's sums" "$(TRACE=$other/trace summed client "$before")" \
		"^$(mount_totals)\$"
}

# Each record rounds down to microseconds, and the sums do not.
beside_records()
{
	quiet_mount
	trace_start '*_stats' '*_rpc_done' '*_rpc_unusual'
	parallel_io
	nfs_umount
	settle
	trace_stop
	expect_silent 'function count(key, hist,  n, buckets, pair) {
			for (n = split(hist, buckets, ","); n; n--) {
				split(buckets[n], pair, ":"); held[key] += pair[2]
				if (pair[1] <= 1e6) quick[key] += pair[2]
			}
		}
		function each(side) {
			return split(side == "client" ? "total queue marshal remote invalidate" \
				: "total pickup read service sq_wait send", names)
		}
		event ~ /_rpc_done/ {
			side = event ~ /^xprt/ ? "client" : "server"; rpcs[side]++
			bytes[side] += @call_bytes; if (@total_us > top[side]) top[side] = @total_us
			took[side, @xid] = @total_us
			for (i = each(side); i; i--) {
				us[side, names[i]] += t = field(names[i] "_us")
				surely[side, names[i]] += t < 1000; perhaps[side, names[i]] += t <= 1000
			}
		}
		event == "rpcrdma_stats" {
			rpcs_summed[@side] += @rpcs; bytes[@side] -= @call_bytes
			if (@slowest_us > slowest[@side]) { slowest[@side] = @slowest_us; xid[@side] = @slowest_xid }
			for (i = each(@side); i; i--) ns[@side, names[i]] += field(names[i] "_ns")
			count(@side SUBSEP "total", text("hist"))
		}
		event == "rpcrdma_phase_stats" { count(@side SUBSEP @phase, text("hist")) }
		END {
			for (key in us) {
				split(key, part, SUBSEP); side = part[1]; n = rpcs[side]; keys++
				if (n != rpcs_summed[side] || n != held[key] || bytes[side] ||
				    slowest[side] != top[side] || took[side, xid[side]] != top[side] ||
				    ns[key] < us[key] * 1000 || ns[key] >= (us[key] + n) * 1000 ||
				    quick[key] < surely[key] || quick[key] > perhaps[key])
					print side, part[2], n, rpcs_summed[side], held[key], us[key], ns[key]
			}
			if (keys != 11) print keys " times"
		}'
	event_checked rpcrdma_phase_stats
	expect_count "$(event_count xprtrdma_rpc_done '@result < 0')" xprtrdma_rpc_unusual
	expect_all xprtrdma_rpc_unusual '@result == -2 && @owner'
	expect_none svcrdma_rpc_unusual
}

reconnect()
{
	local before

	quiet_mount timeo=20
	before=$(mount_totals)
	trace_start rpcrdma_stats '*_rpc_unusual' 'rpcrdma_conn*'
	find_conns
	read_many 4096 4
	nfsd_freeze
	read_behind
	trace_wait rpcrdma_conn_close "@conn == $client"
	nfsd_thaw
	wait "$reader"
	expect_mountstats "$before"
	expect_event rpcrdma_stats "@conn == $client && @rpcs && !@retrans"
	expect_event rpcrdma_stats "@conn > $server && @retrans && @slowest_us > 1500000"
	expect_count 1 xprtrdma_rpc_unusual '@retrans > 0 && @status == 0'
	trace_wait rpcrdma_stats "@conn == $server && @failed == 1"
	expect_count 1 svcrdma_rpc_unusual "@conn == $server && @status == -107"
}

# What was summed but not reported when the event went off is dropped.
afresh()
{
	quiet_mount
	trace_start rpcrdma_stats
	read_many 4096 3
	trace_start xprtrdma_rpc_done
	read_many 4096 5
	trace_start rpcrdma_stats
	read_many 4096 2
	write_value "$MODULE_PARAMETERS/dump" 1
	trace_save
	expect_match "the sums" "$(summed client)" '^2 0 '
}

test_case "alone, against mountstats, for two readers" alone
test_case "against the records of single RPCs" beside_records
test_case "through a reconnect" reconnect
test_case "turned on again" afresh
test_run
