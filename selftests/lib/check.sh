# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Assertions and waits.

# Seconds for which a wait lasts before it fails; long, for loaded machines
DEADLINE=${DEADLINE:-60}

# diag TEXT: a KTAP diagnostic
diag()
{
	local text=$*

	echo "# ${text//$'\n'/$'\n'# }" >&"$KTAP_FD"
}

# fail TEXT: end the case, or outside a case the test
fail()
{
	local frame=0

	while [[ ${BASH_SOURCE[frame + 1]:-} == "$SELFTEST_LIB"/* ]]; do
		frame=$((frame + 1))
	done
	diag "FAIL: ${0##*/}:${BASH_LINENO[frame]}: $*"
	exit 1
}

# expect_eq WHAT ACTUAL EXPECTED
expect_eq()
{
	[[ $2 == "$3" ]] || fail "$1 is '$2', not '$3'"
}

# expect_match WHAT TEXT REGEX
expect_match()
{
	[[ $2 =~ $3 ]] || fail "$1 does not match /$3/: $2"
}

# expect_true ARITHMETIC: as in expect_true "$calls >= 10"
expect_true()
{
	(($1)) || fail "not true: $1"
}

# expect_failure COMMAND...
expect_failure()
{
	! "$@" || fail "succeeded, but should not have: $*"
}

# pause SECONDS: sleep(1) without the cost of starting it
pause()
{
	[[ ${pause_fd:-} ]] || exec {pause_fd}<> <(:)
	read -rt "$1" -u "$pause_fd" || true
}

# poll COMMAND...: true once COMMAND succeeds, false after $DEADLINE seconds
poll()
{
	local poll_end=$((SECONDS + DEADLINE))

	until "$@"; do
		((SECONDS < poll_end)) || return 1
		pause 0.1
	done
}

# wait_until COMMAND...: poll, and fail at the deadline
wait_until()
{
	poll "$@" || fail "still false after $DEADLINE s: $*"
}

# file_is FILE TEXT: whether FILE has a line that is TEXT
file_is()
{
	[[ $'\n'$(<"$1")$'\n' == *$'\n'"$2"$'\n'* ]]
}

# expect_older_kernel TEXT: the kernel has done what only some do. These releases of
# each series do not, and nor does any series after the last.
expect_older_kernel()
{
	local mended=(6.1.195 6.12.122 7.3.0) release first

	# Debian's 6.1 calls itself 6.1.0, and has its release near the end.
	release=$(grep -oP '(^Linux version|#.* Debian) \K\d+\.\d+\.\d+' /proc/version | tail -n 1)
	for first in "${mended[@]}"; do
		[[ $release == "${first%.*}".* || $first == "${mended[-1]}" ]] || continue
		! printf '%s\n' "$first" "$release" | sort -CV || fail "Linux $release $1"
	done
	diag "this kernel $1"
}
