#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The production module holds none of the fault injection: no parameter, no
# function, no name of a point. The test build shows that the search works.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/inject.sh
. "$SELFTEST_LIB/inject.sh"

need_module inject ours
mapfile -t points <"$INJECT"
points=("${points[@]%% *}")

# Each kind of trace of it in the loaded module, whose file is $1
traces()
{
	compgen -G "$MODULE_PARAMETERS/*inject*" >/dev/null && echo parameter
	grep -qE ' (rpcrdma_)?inject.*\[rpcrdma\]$' /proc/kallsyms && echo symbol
	# Debug information has the other points' names too, as the RDMA core's own.
	grep -qzxF "$(printf '%s\n' "${points[@]}" | grep -E '^(client|server)_')" "$1" && echo name
	return 0
}

test_build()
{
	expect_true "${#points[@]} > 50"
	expect_eq "what it holds" "$(traces "$RPCRDMA_KO_INJECT")" $'parameter\nsymbol\nname'
	expect_failure write_value "$INJECT" no_such_point 2>/dev/null
}

# A point that no test arms proves nothing.
each_point_is_used()
{
	local point used

	used=$(cat "$SELFTEST_DIR"/*.sh)
	for point in "${points[@]}"; do
		[[ $used =~ [^a-z_]${point}[^a-z_] ]] || fail "no test arms $point"
	done
}

production_build()
{
	module_load ours
	expect_eq "what it holds" "$(traces "${RPCRDMA_KO_OURS:-$(modinfo -n rpcrdma)}")" ''
}

test_case "the test build has injection" test_build
test_case "each point is used" each_point_is_used
test_case "the production build has none" production_build
test_run
