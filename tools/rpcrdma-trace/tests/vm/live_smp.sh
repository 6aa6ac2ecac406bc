#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# On a guest with several CPUs, "top" and "record" count what mountstats counts,
# even on one that was offline at first, over which they rest meanwhile;
# and promtool accepts the metrics and the alert rules.

# shellcheck source=tools/rpcrdma-trace/tests/lib/tap.sh
. "${0%/*}/../lib/tap.sh"
# shellcheck source=tools/monitoring/tests/lib.sh
. "$TESTS/../../monitoring/tests/lib.sh"

promtool_accepts()
{
	grep -q '^rpcrdma_rpcs_total{' "$1" && "$MONITORING_BIN/promtool" check metrics <"$1"
}

# unknown_metrics FILE: those that the rules or the dashboard name, and FILE lacks
unknown_metrics()
{
	grep -ohE 'rpcrdma_[a-z_]+' "$TOP"/tools/monitoring/{alerts.yml,dashboard.json} | sed 's/_bucket$//' |
		sort -u | comm -23 - <(awk '$2 == "TYPE" { print $3 }' "$1" | sort)
}

need_monitoring
check "every RPC is counted, whichever CPU it is on" \
	"$TOP/tools/vm/run" --cpus 3 --append maxcpus=2 --out "$TMP/out" -- "$TESTS/vm/live_smp.guest"
check "promtool accepts our module's metrics" promtool_accepts "$TMP/out/ours.prom"
check "promtool accepts the stock module's metrics" promtool_accepts "$TMP/out/stock.prom"
check "promtool accepts the probes' metrics" promtool_accepts "$TMP/out/attached.prom"
check "the alert rules pass their tests" "$MONITORING_BIN/promtool" test rules \
	"$TOP/tools/monitoring/tests/alerts.yml"
for source in ours attached; do
	check_equal "the rules and the dashboard name only metrics that $source has" \
		"$(unknown_metrics "$TMP/out/$source.prom")" ""
done
tap_done
