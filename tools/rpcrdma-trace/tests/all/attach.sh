#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The probes, on each supported kernel and under lockdown.

# shellcheck source=tools/rpcrdma-trace/tests/lib/tap.sh
. "${0%/*}/../lib/tap.sh"

TOP=$(realpath "$TESTS/../../..")
RUN=("$TOP/tools/vm/run" --timeout 1200)

mapfile -t kernels < <(awk '/^[^#]/ { print $1 }' "$TOP/tools/build/kernels")
check "the program is built" make -s -C "$TOP" tools
for kernel in "${kernels[@]}"; do
	check "$kernel: our module is built" make -s -C "$TOP" module KERNEL="$kernel"
	check "$kernel: against mountstats" "${RUN[@]}" --kernel "$kernel" -- "$TESTS/guest/attach.sh"
	check "$kernel: against our module, and their manners" "${RUN[@]}" --kernel "$kernel" -- \
		"$TESTS/all/attach.guest"
done
# shellcheck disable=SC2016 # for the guest's shell
check "under lockdown's integrity mode" "${RUN[@]}" --module stock -- sh -ec '
	mount -t securityfs securityfs /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	grep -F "[integrity]" /sys/kernel/security/lockdown
	exec "$0"' "$TESTS/guest/attach.sh"
tap_done
