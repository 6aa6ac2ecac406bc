#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each fixture goes down watch's path and down report's, and the two agree on
# every loss, stall and error: when watch gets all the events, and when it gets
# only those of its profile.

# shellcheck source=tools/rpcrdma-trace/tests/lib/report.sh
. "${0%/*}/../lib/report.sh"

# Other tests have these reports made under the sanitizers.
RPCRDMA_TRACE=$OPTIMISED

# A stock kernel's connections have no numbers of their own. A stall that ends
# before the recording does is a slow RPC to report, or a lost connection.
# shellcheck disable=SC2016 # jq's variables
DISAGREEMENTS='
	def differ($what; $watch; $report):
		select($watch != $report) | "\($pass), \($what): watch has \($watch), report \($report)";
	[$lines | split("\n")[] | split(" ") | select(.[0] == $pass) |
	 { kind: .[1], code: .[2], side: .[3], conn: (.[4] | tonumber) }] as $alerts |
	(.files[0].module == "rpcrdma-trace") as $ours |
	[.findings[] | select(.severity == "error" or .code == "mr_exhausted").code] as $codes |
	any($codes[]; . == "stalled") as $stalled |
	differ("losses"; [$alerts[] | select(.kind == "lost") | [.side, .conn]] | sort;
		[.connections[] | select(.state == "lost") | [.side, if $ours then .conn else 0 end]] | sort),
	differ("errors"; [$alerts[].code] - ["stalled"] | unique; $codes - ["stalled"] | sort),
	(select($stalled or all(.findings[].code; . != "slow_rpc" and . != "connection_lost")) |
	 differ("a stall"; any($alerts[]; .kind == "stall"); $stalled))'

# agree FILE PASSES
agree()
{
	local lines

	lines=$("$BUILD/san/tests/tools/alerts" "$1") || return
	echo "$lines" >>"$TMP/alerts"
	flawless "\"${lines//$'\n'/\\n}\" as \$lines | ($2) as \$pass | $DISAGREEMENTS" "$1"
}

unpack_all
for file in "$TMP"/*/*.dat "$FIXTURES"/cases/*; do
	name=${file#"${file%/*/*}"/} passes='"all", "profile"'
	case $name in
	# Events were filtered out of these, which cannot happen to watch's own.
	cases/filtered.txt | cases/one-task.txt) continue ;;
	# This ends before the module's counters have stood still for --stall.
	ours-6.12/stalled_service.dat) passes='"all"' ;;
	esac
	check "$name" agree "$file" "$passes"
done
check_equal "each kind of alert was compared" "$(cut -d' ' -f2 "$TMP/alerts" | sort -u | xargs)" \
	"error lost stall"
tap_done
