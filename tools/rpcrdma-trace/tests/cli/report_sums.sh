#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A report from nothing but the lines of rpcrdma_stats, as trace_pipe has them.
#
# sums.tar.xz has those lines of the catalogue's scenarios of the same names.

# shellcheck source=tools/rpcrdma-trace/tests/lib/report.sh
. "${0%/*}/../lib/report.sh"

unpack sums
cd "$TMP/sums" || exit

# total SIDE KEY FILE
total()
{
	sed -nE "s/.* side=$1 (.* )?$2=([0-9]+) .*/\\2/p" "$3" | awk '{ sum += $1 } END { print sum }'
}

while read -r name answer; do
	check_equal "$name" "$(ask '"\(.verdict) \(.bottleneck.code)"' "$name.txt")" "$answer"
	check_equal "$name: the counts" "$(ask counts "$name.txt")" \
		"$(total client rpcs "$name.txt") $(total client rpcs "$name.txt") $(total server rpcs "$name.txt")"
done <<-EOF
	credits degraded credits
	one_thread degraded nfsd_threads
	session_slots degraded session_slots
	slow_disk healthy storage
	saturated healthy network
EOF

check "it says who limits the credits" prints "has 4: the server's" report credits.txt
grep side=server one_thread.txt >server.txt
grep side=client one_thread.txt >client.txt
check "a server's are enough" prints 'ran one thread' report server.txt
check "a client's cannot tell the network from the server" prints 'cannot tell which' report client.txt
check_equal "two files are paired by their addresses" \
	"$(ask .bottleneck.code client.txt server.txt)" nfsd_threads
check_equal "sums have no procedure" "$(ask .client.calls --proc READ client.txt)" 0

# One RPC in each of the 60 buckets from 1 ms to 0.9 s. That is 700 bytes of text.
limits=({100,112,125,140,160,180,200,224,250,280,315,355,400,450,500,560,630,710,800,900}{0000,00000,000000})
hist=$(printf '%s:1\n' "${limits[@]}" | sort -n | paste -sd,)
head -n 1 client.txt | sed -E "s/ rpcs=[0-9]+/ rpcs=60/; s/slowest_us=[0-9]+/slowest_us=850000/; s/hist=.*/hist=$hist/" >wide.txt
check_equal "a long histogram is read whole" \
	"$(ask '.latency[0] | [.count, .max_us, .p50_us > 24000 and .p50_us < 29000]' wide.txt)" '[60,850000,true]'
check "a slow RPC shows in the sums" prints 'An RPC took 850 ms, and at least 5 took over 500 ms' \
	report --slow 500ms wide.txt

# With every event on, the same RPCs have records of their own too.
{
	echo ' dd-1 [000] 1.000000: xprtrdma_rpc_done: conn=13 seq=0 xid=0x1 prog=100003 vers=3 proc=6 call_bytes=100' \
		'reply_bytes=100 status=0 partial=0 total_us=9 queue_us=1 marshal_us=1 remote_us=6 invalidate_us=1 op=6 retrans=0 result=-2' |
		sed 'p; s/rpc_done/rpc_unusual/'
	cat client.txt
} >both.txt
check_equal "no RPC is counted twice" "$(ask '[.client.calls, .load.errors[].count]' both.txt)" '[1,1]'
tap_done
