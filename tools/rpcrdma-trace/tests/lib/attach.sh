# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the tests of the probes share.

# shellcheck source=tools/rpcrdma-trace/tests/lib/live.sh
. "${BASH_SOURCE[0]%/*}/live.sh"
# shellcheck source=selftests/lib/scenario.sh
. "$SELFTEST_LIB/scenario.sh"

# Kill a READDIR while the server holds it. The server then writes to its Reply chunk.
kill_listing()
{
	local sent lister

	touch "$EXPORT/entry.$RANDOM"{1..60}
	ls -d "$MNT" >/dev/null
	nfsd_freeze
	sent=$(calls_sent)
	background ls -f "$MNT" >/dev/null
	lister=$!
	wait_until has_sent_more_than "$sent"
	stop_process "$lister"
	wait_until has_ended "$lister"
	nfsd_thaw
	wait_until has_connected_again
}

qp_numbers()
{
	rdma resource show qp | awk '/type RC state RTS/ { print $4 }' | sort -n | xargs
}

connects()
{
	mount_stats | awk '$1 == "xprt:" { print $5 }'
}

has_connected_again()
{
	read_blocks 1 && (($(connects) > 1))
}

# serve_quietly [OPTIONS]: as serve, on a mount that makes no RPC of its own accord
serve_quietly()
{
	serve rdma_setup "nocto,noacl,nordirplus,actimeo=600${1:+,$1}"
	read_blocks 1
}
