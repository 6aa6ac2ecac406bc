#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each way in which a Reply can be wrong has its event on the client, with the
# bytes that the peer sent.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/peer.sh
. "$SELFTEST_LIB/peer.sh"

peer_setup ours
steps=()
for step in short bad-version unknown-xid bad-proc read-list truncated \
	err-vers err-chunk err-unknown garbage; do
	steps+=(pause "$step")
done
trace_start
peer_mount 3 "${steps[@]}"

# After the first three the peer sends the true Reply. The rest may fail.
for step in {1..10}; do
	peer_resume
	read_once 2>/dev/null || ((step > 3))
done
peer_load
trace_wait xprtrdma_rpc_done "@xid == ${peer[received.10.xid]}"

# receive_of N: the ids and the xid of the Receive that took the Nth message
receive_of()
{
	local xid="@xid == ${peer[sent.$1.xid]}"

	echo "$xid && $(ids_of xprtrdma_wc_receive "$xid && @received == ${peer[sent.$1.bytes]} &&
		!seen[@xid]++")"
}

# reported N EVENT: sets $ids
reported()
{
	ids=$(receive_of "$1")
	expect_count 1 "xprtrdma_reply_$2_err" "$ids && $(at_server) &&
		@version == ${peer[sent.$1.vers]} && @proc == ${peer[sent.$1.proc]} &&
		@received == ${peer[sent.$1.bytes]}"
}

dropped()
{
	reported "$@"
	expect_count 1 xprtrdma_rpc_done "@xid == ${peer[received.$1.xid]} && @status == 0 &&
		@retrans == 0"
}

# fatal N [EVENT CONDITION]: the RPC fails, unless the Reply came before its
# task slept. The RPC layer then forgets the error, and sends the Call again.
fatal()
{
	reported "$1" hdr
	expect_count 1 xprtrdma_rpc_done "@xid == ${peer[sent.$1.xid]} &&
		(@status == -5 && @retrans == 0 || @status == 0 && @retrans > 0)"
	[[ ! ${2:-} ]] || expect_all "$2" "$ids && ${3:-1}"
}

# The RPC layer sends such a Call again, and one connection cannot carry both.
garbage()
{
	local xid=${peer[received.10.xid]} conn

	conn=$(event_field xprtrdma_post_send conn "@xid == $xid && !k++")
	expect_close "$conn" retransmit local 0 "$xid"
	expect_count 1 xprtrdma_rpc_done "@xid == $xid && @status == 0 && @retrans == 1 && @conn > $conn"
}

survives()
{
	expect_count 9 'xprtrdma_reply_.*_err'
	nfs_verify_io
}

test_case "less than a header" dropped 1 short
test_case "an unknown version" dropped 2 vers
test_case "an unknown xid" dropped 3 rqst
test_case "an unknown procedure" fatal 4
test_case "a Read list" fatal 5
test_case "a header cut in its Write list" fatal 6
test_case "ERR_VERS" fatal 7 xprtrdma_err_vers \
	"index(line, \"versions=[${peer[sent.7.low]}, ${peer[sent.7.high]}]\")"
test_case "ERR_CHUNK" fatal 8 xprtrdma_err_chunk
test_case "an unknown error" fatal 9 xprtrdma_err_unrecognized "@procedure == ${peer[sent.9.error]}"
test_case "GARBAGE_ARGS" garbage
test_case "nothing else was wrong, and I/O goes on" survives
test_run
