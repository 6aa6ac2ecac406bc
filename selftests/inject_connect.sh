#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each step of the client's connect can fail, and rpcrdma_connect_err names it.

# shellcheck source=selftests/lib/lib.sh
. "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/inject.sh
. "$SELFTEST_LIB/inject.sh"

peer_setup inject

# expect_step STEP
expect_step()
{
	expect_count 1 rpcrdma_connect_err '@side == "client"'
	expect_event rpcrdma_connect_err "@side == \"client\" && @step == \"$1\" &&
		@status == -12 && @conn > 0 && @addr == \"$SERVER_ADDR\" &&
		@port == $NFS_PORT && @reject == 0"
	conn=$(event_field rpcrdma_connect_err conn '@side == "client"')
	expect_none 'rpcrdma_conn|rpcrdma_conn_close' "@conn == $conn"
	expect_event rpcrdma_conn "@side == \"client\" && @conn > $conn"
}

# step POINT STEP
step()
{
	inject_at_mount "$1"
	expect_step "$2"
}

# The stock kernel has no event for this post.
write_pad()
{
	[[ -d $TRACEFS/events/rpcrdma/xprtrdma_chunk_wp ]] ||
		skip "this kernel's client has no write pad"
	inject_at_mount client_post_pad
	if (($(event_count rpcrdma_conn "@conn == $conn"))); then
		expect_older_kernel "connects though its write pad fails"
		expect_none rpcrdma_connect_err
	else
		expect_step write_pad
	fi
	expect_all xprtrdma_post_send_err "@rc == -12 && @accepted == 0 && @wrs == 1 &&
		@xid == 0 && $(ids_of xprtrdma_mr_fastreg "@conn == $conn")"
}

for point in client_address client_route client_device client_cq client_pd \
	client_qp client_connect client_buffers; do
	test_case "the ${point#*_} step" step "$point" "${point#*_}"
done
test_case "the write pad's registration" write_pad
test_run
