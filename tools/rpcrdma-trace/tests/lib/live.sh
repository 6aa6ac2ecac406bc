# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the tests of the live commands share, on top of the selftests' library.
# Each case runs in an empty directory of its own.

# shellcheck source=selftests/lib/lib.sh
. "${BASH_SOURCE[0]%/*}/../../../../selftests/lib/lib.sh"

need_commands rpcrdma-trace trace-cmd jq

# live_case NAME COMMAND...
live_case()
{
	test_case "$1" in_new_directory "${@:2}"
}

in_new_directory()
{
	mkdir "$TEST_TMP/$BASHPID"
	cd "$TEST_TMP/$BASHPID" || fail "no directory to work in"
	"$@"
	expect_eq "the instances that are left" "$(our_instances)" ""
}

# serve [SETUP [OPTIONS]]: an export that holds the file "data", and a mount of it
serve()
{
	"${1:-rdma_setup}"
	nfs_server_start
	make_file "$EXPORT/data" $((8 << 20))
	nfs_mount 3 "${2:-}"
}

# read_blocks COUNT: that many READs of 4 KiB, one at a time
read_blocks()
{
	dd if="$MNT/data" of=/dev/null bs=4k count="$1" iflag=direct status=none
}

our_instances()
{
	compgen -G "$TRACEFS/instances/rpcrdma-trace*" || true
}

# file_has FILE REGEX
file_has()
{
	[[ -f $1 && $(<"$1") =~ $2 ]]
}

# live_start ARG...: start rpcrdma-trace as $live, writing to "out" and "err"
live_start()
{
	: >out 2>err
	background rpcrdma-trace "$@" >out 2>err
	live=$!
	case $1 in
	top) wait_until test -s out ;;
	*) wait_until file_has err ': (recording|watching) ' ;;
	esac
}

has_ended()
{
	! kill -0 "$1" 2>/dev/null
}

# live_wait [STATUS]
live_wait()
{
	local status=0

	wait_until has_ended "$live"
	wait "$live" || status=$?
	((status == ${1:-0})) || fail "exit status $status after: $(<err)"
}

# live_stop [SIGNAL]
live_stop()
{
	kill "-${1:-TERM}" "$live"
	live_wait
}

# refused REGEX COMMAND...: it exits with 2, says why, and prints no result
refused()
{
	local status=0

	"${@:2}" >out 2>err || status=$?
	expect_eq "the status of '${*:2}'" "$status" 2
	expect_match "the message" "$(<err)" "$1"
	expect_eq "the output" "$(<out)" ""
}

# load_recording FILE: have trace-cmd print it, for expect_event and its kin
load_recording()
{
	TRACE=$PWD/trace.txt
	trace-cmd report -N "$1" >"$TRACE"
}

# expect_json FILE FILTER: the jq filter holds for the file's values, as a list
expect_json()
{
	jq -es "length > 0 and ($2)" "$1" >/dev/null || fail "not true: $2, in: $(tail -c 2000 "$1")"
}

# metric NAME-AND-LABELS: its value in $metrics
metric()
{
	awk -v name="rpcrdma_$1" '$1 == name { print $2 }' "${metrics:?}"
}

# metric_exceeds NAME-AND-LABELS NUMBER
metric_exceeds()
{
	[[ -f $metrics ]] && awk -v least="$2" '{ exit $1 + 0 <= least }' <<<"$(metric "$1")"
}

# small_disk SIZE: a tmpfs on "disk"
small_disk()
{
	mkdir disk
	mount -t tmpfs -o "size=$1" tmpfs disk
	defer umount -l "$PWD/disk"
}

# read_slowly SECONDS: a read whose first RPC waits so long for an nfsd thread
read_slowly()
{
	local sent

	nfsd_freeze
	sent=$(calls_sent)
	read_blocks 1 &
	wait_until has_sent_more_than "$sent"
	pause "$1"
	nfsd_thaw
	wait $!
}

# A name that is not there, and three READs of a file that is gone. Then "top",
# which is running as $live, has counted them.
expect_nfs_errors()
{
	make_file "$EXPORT/gone" 4096
	exec 3<"$MNT/gone"
	rm "$EXPORT/gone"
	test ! -e "$MNT/never"
	wait_until read_is_stale
	read_is_stale
	read_is_stale
	exec 3<&-
	live_stop
	expect_json out 'last.rpc_errors | any(.side == "client" and .error == "ENOENT")'
	# shellcheck disable=SC2016 # jq's variable
	expect_json out 'last | ([.rpc_errors[] | select(.error == "ESTALE").count] | add) as $stale |
		$stale >= 3 and ([.connections[].nfs_error_total] | add) == $stale and
		all(.connections[]; .errors_total == 0)'
}

read_is_stale()
{
	[[ $(dd of=/dev/null bs=4k count=1 iflag=direct <&3 2>&1) == *Stale* ]]
}

calls_sent()
{
	awk '$1 == "xprt:" && $2 == "rdma" { print $8 }' /proc/self/mountstats
}

has_sent_more_than()
{
	(($(calls_sent) > $1))
}

# The client loses its connection, and has another by the time this returns.
restart_server()
{
	nfsd_stop
	nfsd_start
	read_blocks 1
}
