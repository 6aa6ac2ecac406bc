# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Situations for the kernel's own client and server, and checks that span a
# whole trace. Source after lib.sh.

# shellcheck source=selftests/lib/inject.sh
. "$SELFTEST_LIB/inject.sh"

# How long a scenario holds something up, in microseconds: six digits
HOLD_US=300000

# Procedure numbers, from RFC 1813
# shellcheck disable=SC2034 # for the tests
declare -A NFS3_PROC=([GETATTR]=1 [READ]=6 [WRITE]=7 [READDIR]=16)

# scenario_setup FLAVOUR [RDMA-SETUP]: a server that has $PEER_FILE
scenario_setup()
{
	need_module "$1"
	"${2:-rdma_setup}"
	nfs_server_start
	make_file "$PEER_FILE" "$PEER_FILE_SIZE"
}

no_connections()
{
	[[ $(rdma resource show qp) != *'type RC'* ]]
}

# The connections of the last case close some time after its unmount.
settle()
{
	wait_until no_connections
}

# quiet_mount [OPTIONS]: NFSv3, on which read_once then makes exactly one RPC
quiet_mount()
{
	settle
	nfs_mount 3 "nocto,noacl,actimeo=600${1:+,$1}"
	read_once
}

hold()
{
	pause "0.$HOLD_US"
}

# write_once BYTES: one WRITE, of the bytes that $PEER_FILE has already
write_once()
{
	dd if="$PEER_FILE" of="$MNT/${PEER_FILE##*/}" bs="$1" count=1 oflag=direct \
		conv=notrunc,nocreat status=none
}

# read_many BYTES COUNT: one READ after another
read_many()
{
	dd if="$MNT/${PEER_FILE##*/}" of=/dev/null bs="$1" count="$2" iflag=direct status=none
}

# read_behind [BYTES]: start one READ; "wait $reader" tells whether it worked
read_behind()
{
	background dd if="$MNT/${PEER_FILE##*/}" of=/dev/null bs="${1:-8192}" count=1 \
		iflag=direct status=none
	# shellcheck disable=SC2034 # for the tests
	reader=$!
}

# find_conns: dump the one live link, whose ends are $client and $server
find_conns()
{
	local ends

	write_value "$MODULE_PARAMETERS/dump" 1
	trace_save
	ends=$(event_select rpcrdma_conn '@why == "dump"' 'last[@side] = @conn' \
		'print last["client"], last["server"]')
	expect_match "the pair of connections" "$ends" '^[1-9][0-9]* [1-9][0-9]*$'
	# shellcheck disable=SC2034 # for the tests
	client=${ends% *} server=${ends#* }
}

# conn_is CONDITION: whether a connection is so now
conn_is()
{
	write_value "$MODULE_PARAMETERS/dump" 1
	event_has_fired rpcrdma_conn "@why == \"dump\" && $1"
}

# Until $client and $server have seen their last completions
wait_for_drains()
{
	trace_wait rpcrdma_wait_done "@what == \"drain\" && (@conn == $client || @conn == $server)" 2
}

# mount_stats: $MNT's part of mountstats
mount_stats()
{
	awk -v mount="$MNT" '$1 == "device" { ours = $5 == mount } ours' /proc/self/mountstats
}

# mount_totals: $MNT's operations, retransmissions, bytes received and errors
mount_totals()
{
	mount_stats | awk '/per-op/ { rows = 1 }
		rows && NF > 9 { ops += $2; again += $3 - $2; bytes += $6; errors += $10 }
		END { print ops, again, bytes, errors }'
}

# expect_silent PROGRAM [AWK-OPTION...]: as trace_awk; it prints what is wrong
expect_silent()
{
	local wrong

	wrong=$(trace_awk "$@")
	[[ -z $wrong ]] || fail "${wrong:0:3000}"
}

# expect_joins [-v midflight=1] EVENT...: every work request in the trace joins
# its post and its connection, and these events are among them
expect_joins()
{
	local options=()

	[[ $1 != -v ]] || { options=("${@:1:2}") && shift 2; }
	expect_silent "$(<"$SELFTEST_LIB/joins.awk")" "${options[@]}" -v wanted="$*"
	event_checked "$@"
}

# Each RPC's phases make its total, less a microsecond each for rounding.
expect_phases_add_up()
{
	local client='@total_us - @queue_us - @marshal_us - @remote_us - @invalidate_us'
	local server='@total_us - @pickup_us - @read_us - @service_us - @sq_wait_us - @send_us'
	local rest="(event ~ /^xprt/ ? $client : $server)"

	expect_all '(xprt|svc)rdma_rpc_done' "@partial == 0 && $rest >= 0 && $rest < 5"
}

# mount_disk: an exported ext4 that has "file", on $MNT
mount_disk()
{
	nfs_export_disk
	: >"$EXPORT/disk/file"
	EXPORT=$EXPORT/disk nfs_mount 3
}

# write_behind: start one WRITE to the disk, from the process $writer
write_behind()
{
	background dd if="$PEER_FILE" of="$MNT/file" bs=512 count=1 oflag=direct \
		conv=notrunc,nocreat status=none
	# shellcheck disable=SC2034 # for the tests
	writer=$!
}

# nfs_mount_exec: for "background". The mount may go on trying, so it must be the
# process that the cleanup kills.
nfs_mount_exec()
{
	exec mount -i -t nfs -o "vers=3,proto=rdma,port=$NFS_PORT,addr=$SERVER_ADDR,nolock,mountproto=tcp" \
		"$SERVER_ADDR:$EXPORT" "$TEST_TMP" 2>/dev/null
}

# A server with a short Send Queue, of $sq_depth, which few chunks of $SEGMENTS fill.
# Where each segment takes an MR, those would run out first.
shrink_send_queue()
{
	need_rxe "RNR retries"
	need_program rpcrdma-peer
	nfsd_stop
	set_value "$NFSD/max_block_size" 524288
	defer nfsd_stop
	set_value "$SVC_RDMA_SYSCTL/max_requests" 4
	nfsd_start
	find_sq_depth
	SEGMENTS=$((sq_depth < 360 ? sq_depth * 2 / 3 : 240))
	[[ ! ${RDMA_FORCE_MR:-} ]] || SEGMENTS=5
}

# The peer has no Receive for its first Reply, so the Send Queue stands still and
# fills with $ahead Replies. The last READ waits for $HOLD_US, until a dump. Then the
# peer takes them all.
#
# Where each segment takes an MR, NULLs do the filling: rxe would register the MRs
# again at each RNR retry, and fail.
fill_send_queue()
{
	local read=read,no-wait=1,segments=$SEGMENTS,length=64 null=null,no-wait=1
	local filler=$read count=$(((sq_depth - 1) / (SEGMENTS + 1))) fillers i

	[[ ! ${RDMA_FORCE_MR:-} ]] || filler=$null count=$((sq_depth - 9))
	mapfile -t fillers < <(seq "$count" | sed "c $filler")
	ahead=$((1 + count))
	peer_client_start --rnr-retries 7 "$null" pause "${fillers[@]}" pause "$read" pause \
		"collect,count=$((ahead + 1))" pause
	for i in 1 2; do
		peer_wait pause $i
		trace_wait svcrdma_post_send "@xid == ${peer[sent.xid]}"
		peer_resume
	done
	peer_wait pause 3
	trace_wait svcrdma_sq_full
	hold
	write_value "$MODULE_PARAMETERS/dump" 1
	peer_resume
	trace_wait svcrdma_sq_retry "@needed >= $SEGMENTS"
	peer_wait pause 4
	peer_resume
	peer_finish
}

# Kill a READDIR while the server holds it. No other RPC of a quiet mount has a
# Reply chunk. Sets $xid.
kill_readdir()
{
	local lister

	nfsd_freeze
	background ls -f "$MNT" >/dev/null
	lister=$!
	trace_wait xprtrdma_chunk_reply
	xid=$(event_select xprtrdma_mr_map 1 'xid = text("xid")' 'print xid')
	trace_wait svcrdma_wc_recv "@xid == $xid"
	stop_process "$lister"
	trace_wait xprtrdma_rpc_done "@xid == $xid"
	nfsd_thaw
}
