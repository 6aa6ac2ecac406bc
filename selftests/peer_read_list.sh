#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A Read list that decodes, but that the server then cannot lay out. Kernels
# differ in how much their decoder catches, and each outcome has its event.
# Some catch too little, and crash: see known-bugs.rst.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/peer.sh
. "$SELFTEST_LIB/peer.sh"

peer_setup ours

# refused: whether the decoder refused the Call, which needs no disconnect
refused()
{
	(($(event_count svcrdma_decode_parse_err "@xid == ${peer[sent.xid]}")))
}

expect_read_list_error()
{
	local xid=${peer[sent.xid]}

	expect_all rpcrdma_xprt_err "@cause == \"read_list\" && @status == -22 &&
		@conn == $conn && @xid == $xid && $(from_client)"
	expect_all svcrdma_err_chunk "@conn == $conn && @xid == $xid"
	expect_close "$conn" protocol_error local -22 "$xid"
}

position()
{
	peer_client far-position
	if (($(event_count svcrdma_post_read_chunk))); then
		expect_older_kernel "does not look at the position, and pulls the chunk"
		expect_all svcrdma_wc_read "@conn == $conn && @xid == ${peer[sent.xid]}"
		expect_none 'rpcrdma_xprt_err|svcrdma_decode_parse_err'
	else
		refused || expect_read_list_error
	fi
}

# expect_overrun CONDITION
expect_overrun()
{
	expect_all svcrdma_page_overrun_err "$1 && @cid > 0 &&
		@conn == $conn && @xid == ${peer[sent.xid]} && $(from_client)"
	expect_close "$conn" protocol_error local -22 "${peer[sent.xid]}"
}

huge()
{
	peer_client huge-read-list
	expect_none svcrdma_post_read_chunk
	expect_all svcrdma_err_chunk "@conn == $conn && @xid == ${peer[sent.xid]}"
	refused || expect_overrun "@pageno > $(<"$NFSD/max_block_size") / 4096"
}

# A request has three or four pages more than the largest payload. Two chunks
# that fill them all leave no room for the inline bytes that go first.
overrun()
{
	local pages payload=$(($(<"$NFSD/max_block_size") / 4096))

	for pages in $((payload + 4)) $((payload + 3)); do
		peer_client "split-read-list,segments=2,length=$((pages * 2048))"
		expect_none svcrdma_post_read_chunk
		refused && continue
		expect_overrun "@pageno >= $payload + 3 && @pageno <= $pages"
		return
	done
	diag "this kernel's decoder refuses whatever would overrun"
}

test_case "a position past the end of the Call" position
test_case "a Read list far past the largest Call" huge
test_case "chunks that overrun the request's pages" overrun
test_case "the server still serves" still_serves
test_run
