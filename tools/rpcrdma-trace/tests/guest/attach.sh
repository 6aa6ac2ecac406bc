#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Probes on the stock module, attached under a live mount, count what mountstats
# counts and give our module's events. all/attach.sh has more, on more kernels.

# shellcheck disable=SC2016 # awk
# shellcheck source=tools/rpcrdma-trace/tests/lib/attach.sh
. "${0%/*}/../lib/attach.sh"

need_module stock

# The declarations and the text of each of our events in a recording, as the contract
# has them. It may lack sq_wait, which the probes cannot time on some kernels.
expect_contract()
{
	local made

	made=$(trace-cmd report --events "$1" | awk -F '[:;]' '
		$1 == "name" { name = substr($2, 2); fields = "" }
		$1 == "ID" { ours = $2 >= 65000 }
		$1 == "\tfield" && $2 !~ /common_/ {
			fields = fields ($2 ~ /comm\[16\]/ ? "char[16] comm" : $2) ";"
		}
		ours && $1 == "print fmt" { split($0, part, "\""); print name "\t" fields "\t" part[2] }' |
		sed 's/u32 vendor_err/unsigned int vendor_err/')
	expect_true "$(wc -l <<<"$made") >= $2"
	expect_eq "formats that are not the contract's" "$(grep -vxFf <(sed -E \
		'p; s/u64 sq_wait_.s;//; s/ sq_wait_.s=%llu//' "$SELFTEST_LIB/../contract/events") <<<"$made")" ""
}

counts()
{
	local tainted before qpns recorder metrics=metrics
	local labels="{side=\"client\",peer=\"192.0.2.1\"}"

	serve_quietly
	tainted=$(</proc/sys/kernel/tainted) qpns=$(qp_numbers) before=$(mount_totals)
	mkdir recorder
	cd recorder
	live_start record --profile summary
	recorder=$live
	cd ..
	live_start top --json --prometheus metrics
	nfs_verify_io 600000
	# Many Replies that are on their way at once
	dd if="$MNT/data" of=/dev/null bs=8M iflag=direct status=none
	read_slowly 0.3
	kill_listing
	[[ ! -e $MNT/absent ]]
	live_stop
	cd recorder
	live=$recorder live_stop
	cd ..
	expect_eq "the taint" "$(</proc/sys/kernel/tainted)" "$tainted"

	load_recording recorder/trace.dat
	expect_contract recorder/trace.dat 9
	expect_event print 'line ~ /rpcrdma-trace: attached by=bpf /'
	expect_eq "the QPs that were there" "$(event_field rpcrdma_conn qpn '@conn <= 2' | sort -nu | xargs)" "$qpns"
	expect_all rpcrdma_conn "@device == \"$SERVER_DEV\" && @addr == \"$SERVER_ADDR\" &&
		(@side == \"client\" ? @port : @local_port) == $NFS_PORT"
	expect_eq "the RPCs" "$(trace_awk 'BEGIN { split(before, n) }
		event == "xprtrdma_rpc_done" { n[1]++; n[2] += @retrans; n[3] += @reply_bytes; n[4] += @result < 0 }
		END { print n[1], n[2], n[3], n[4] }' -v before="$before")" "$(mount_totals)"
	expect_eq "their sum" "$(($(metric "rpcs_total$labels") + ${before%% *}))" "$(mount_totals | cut -d' ' -f1)"
	expect_json out 'all(.module == "stock" and .attached and .lost_events == 0) and
		any(.[].connections[]; .side == "server" and .pickup_p99_us > 280000)'
	expect_event xprtrdma_rpc_done '@comm == "dd" && @uid == 0 && @remote_us > 300000 && @marshal_us < 300000'
	expect_event svcrdma_rpc_done '@pickup_us > 300000 && @service_us < 300000 && @proc == 6'
	expect_all svcrdma_rpc_done '!@partial && (@read_us > 0) == (@call_bytes > 4096)'
	expect_event 'rpcrdma_wr_err|svcrdma_wc_send_err' '@status == "REM_ACCESS_ERR" && @conn <= 2'
	expect_event rpcrdma_conn_close '@side == "server" && @reason == "completion_error" && @by == "local"'
	rpcrdma-trace report --json recorder/trace.dat >report.json
	expect_json report.json '.[0].cause | .code == "rpc_killed" and (.summary | test("^ls .*REM_ACCESS_ERR"))'
}

live_case "counts, phases, connections and a fatal completion" counts
test_run
