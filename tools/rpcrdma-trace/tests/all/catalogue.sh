#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every scenario of the fault catalogue, made live with each module and with the
# probes, on one host and on two. The recordings are left in build/catalogue/.

# shellcheck source=tools/rpcrdma-trace/tests/lib/judge.sh
. "${0%/*}/../lib/judge.sh"

out=$TESTS/../../../build/catalogue
rm -rf "$out"
for hosts in 1 2; do
	for module in ours attached stock; do
		set=$module-on-$hosts
		check "$set: every scenario is made" "$TESTS/catalogue/record" "$out/$set" "$hosts" "$module"
		judge_catalogue "$out/$set"
	done
done

# Sums have no time of a single RPC to scale, and name no process.
check "sums: the bottlenecks are made" "$TESTS/catalogue/record" "$out/sums" 1 \
	sums-{client_credits,credits,healthy,network,one_stream,one_thread,saturated,session_slots,slow_disk}
"$TESTS/catalogue/expected" "$out/sums" | awk -F '\t' -v OFS='\t' '{ $4 = "-"; print }' >"$TMP/sums.tsv"
judge "$TMP/sums.tsv" "$out/sums"
tap_done
