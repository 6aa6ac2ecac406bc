#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A client's record names who made the Call, and a wait in its queue phase shows in
# the part for that wait and in no other.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scenario.sh
. "$SELFTEST_LIB/scenario.sh"

need_commands setpriv
need_program hold-lease
scenario_setup ours
# Before any mount, or a change of the directory would cost each reader a GETATTR
cp "$PEER_FILE" "$EXPORT/leased1"
cp "$PEER_FILE" "$EXPORT/leased2"
PARTS='@credit_us + @session_us + @connect_us + @backoff_us'
SLOT_TABLE=/proc/sys/sunrpc/rdma_slot_table_entries
JUKEBOX_US=5000000
# In a sunrpc event, its task's number
TASK='substr(line, 1, index(line, "@") - 1)'

begin()
{
	trace_start xprtrdma_{rpc_done,post_send} rpcrdma_{conn,conn_close,connect_err} sunrpc:rpc_task_sleep
}

# spent COUNT PART: so many RPCs waited, all for that, and it is most of their queue
spent()
{
	expect_count "$1" xprtrdma_rpc_done "@$2_us >= $HOLD_US && @$2_us == $PARTS &&
		@$2_us > 0.8 * @queue_us"
	expect_count "$1" xprtrdma_rpc_done "$PARTS >= $HOLD_US"
	expect_all xprtrdma_rpc_done "$PARTS <= @queue_us"
}

read_from()
{
	exec dd of=/dev/null bs=$((6 * 8192)) count=1 iflag=direct status=none <&"$1"
}

# six_reads_wait QUEUE COUNT: at once, and held while COUNT of them sleep there.
# The file is opened first, so that the READs are all that the server holds up.
six_reads_wait()
{
	local file

	exec {file}<"$MNT/${PEER_FILE##*/}"
	defer eval "exec $file<&-"
	begin
	nfsd_freeze
	background read_from "$file"
	trace_wait rpc_task_sleep "line ~ /queue=$1/ && !asleep[$TASK]++" "$2"
	trace_wait xprtrdma_post_send 1 $((6 - $2))
	hold
	nfsd_thaw
	trace_wait xprtrdma_rpc_done "@reply_bytes > 8192" 6
}

# The name is one that would pass for a field.
owner()
{
	local reader name='a b=c'

	chmod a+r "$PEER_FILE"
	ln -s "$(type -P dd)" "$TEST_TMP/$name"
	quiet_mount
	begin
	background setpriv --reuid 4321 --inh-caps +dac_read_search --ambient-caps +dac_read_search \
		"$TEST_TMP/$name" if="$MNT/${PEER_FILE##*/}" of=/dev/null bs=8k count=3 iflag=direct status=none
	reader=$!
	wait "$reader"
	trace_wait xprtrdma_rpc_done "@proc == ${NFS3_PROC[READ]}" 3
	expect_all xprtrdma_rpc_done "@owner == $reader && @uid == 4321 && @comm == \"a_b_c\" && $PARTS == 0"
}

# The READ is asynchronous, and outlives its process.
owner_gone()
{
	quiet_mount
	begin
	nfsd_freeze
	read_behind
	trace_wait xprtrdma_post_send
	stop_process "$reader"
	wait_until test ! -e "/proc/$reader"
	nfsd_thaw
	trace_wait xprtrdma_rpc_done
	expect_all xprtrdma_rpc_done "@owner == $reader && @uid == 0 && @comm == \"\""
}

server_credits()
{
	set_value "$SVC_RDMA_SYSCTL/max_requests" 4
	quiet_mount rsize=8192
	six_reads_wait xprt_sending 2
	spent 2 credit
}

request_slots()
{
	local delayed

	[[ -e $SLOT_TABLE ]] || skip "the kernel has no CONFIG_SUNRPC_DEBUG"
	set_value "$SLOT_TABLE" 4
	quiet_mount rsize=8192
	# Some kernels have a spare slot, whose READ waits for a credit instead.
	six_reads_wait 'xprt_(backlog|sending)' 2
	expect_event rpc_task_sleep '@queue == "xprt_backlog"'
	delayed=$(event_count rpc_task_sleep "@queue == \"delayq\" && !delayed[$TASK]++")
	((!delayed)) || expect_older_kernel "delays a task afterwards, which hides its wait"
	spent $((2 - delayed)) credit
}

session_slots()
{
	need_kernel_modules nfsv4
	set_value /sys/module/nfs/parameters/max_session_slots 2
	settle
	nfs_mount 4.1 rsize=8192
	six_reads_wait ForeChannel 4
	spent 4 session
}

reconnect()
{
	quiet_mount
	begin
	nfsd_stop
	trace_wait rpcrdma_conn_close '@side == "client"'
	read_behind
	trace_wait rpcrdma_connect_err
	hold
	nfsd_start
	trace_wait xprtrdma_rpc_done
	spent 1 connect
}

# meet_jukebox FILE: start a READ, and return once the server has refused it. nfsd
# then keeps the file open, so it cannot be leased again.
meet_jukebox()
{
	local holder

	background hold-lease "$EXPORT/$1" >"$TEST_TMP/lease"
	holder=$!
	wait_until test -s "$TEST_TMP/lease"
	PEER_FILE=$1 read_behind
	trace_wait rpc_task_sleep '@queue == "delayq"'
	stop_process "$holder"
	rm "$TEST_TMP/lease"
}

jukebox()
{
	quiet_mount
	begin
	meet_jukebox leased1
	trace_wait xprtrdma_rpc_done "@proc == ${NFS3_PROC[READ]} && @result > 0"
	spent 1 backoff
	expect_event xprtrdma_rpc_done "@backoff_us >= 0.99 * $JUKEBOX_US"
}

jukebox_then_slot()
{
	local refused task

	[[ -e $SLOT_TABLE ]] || skip "the kernel has no CONFIG_SUNRPC_DEBUG"
	set_value "$SLOT_TABLE" 4
	quiet_mount rsize=8192
	begin
	meet_jukebox leased2
	refused=$reader
	nfsd_freeze
	read_behind $((5 * 8192))
	task=$(event_select rpc_task_sleep '@queue == "delayq" && !n++' "print $TASK")
	trace_wait rpc_task_sleep "@queue == \"xprt_backlog\" && $TASK == \"$task\""
	hold
	nfsd_thaw
	wait "$reader" "$refused"
	trace_wait xprtrdma_rpc_done "@owner == $refused && @reply_bytes > 8192"
	expect_count 1 xprtrdma_rpc_done "@owner == $refused && @result == -11 && $PARTS == 0"
	expect_count 1 xprtrdma_rpc_done "@owner == $refused && @credit_us >= $HOLD_US &&
		@backoff_us > 0.9 * $JUKEBOX_US && @backoff_us <= $JUKEBOX_US && $PARTS <= @queue_us"
}

test_case "the owner, its user and its name" owner
test_case "an owner that has exited has no name" owner_gone
test_case "the server's credits" server_credits
test_case "the client's request slots" request_slots
test_case "session slots" session_slots
test_case "a reconnect" reconnect
test_case "a back-off after JUKEBOX" jukebox
test_case "a back-off, and then a request slot" jukebox_then_slot
test_run
