#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every scenario of the fault catalogue, made live with each module, on one host
# and on two. The recordings are left in build/catalogue/.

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
tap_done
