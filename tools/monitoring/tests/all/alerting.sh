#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest, node_exporter and Prometheus take in the exporter's file on loopback.
# A real hang fires its alert, and every query of the dashboard has an answer.

# shellcheck source=tools/rpcrdma-trace/tests/lib/tap.sh
. "${0%/*}/../../../rpcrdma-trace/tests/lib/tap.sh"
# shellcheck source=tools/monitoring/tests/lib.sh
. "${0%/*}/../lib.sh"

need_monitoring
check "the program is built" make -s -C "$TOP" tools
check "with the stock module and probes" "$TOP/tools/vm/run" --module stock --timeout 600 \
	--env "MONITORING_BIN=$MONITORING_BIN" -- "$TOP/tools/monitoring/tests/all/alerting.guest"
tap_done
