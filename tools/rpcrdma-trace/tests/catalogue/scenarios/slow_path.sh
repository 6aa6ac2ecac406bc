# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# One of a mount's four connections is delayed by 60 ms.
#
# verdict: degraded
# answer: slow_path
# alone: client

start_server rdma_setup_pair
nfs_mount 3 nconnect=4
read_blocks 8
qpn=$(rdma -j resource show qp link "$CLIENT_DEV/1" | jq -e 'map(select(.type == "RC")) | last.rqpn')
# RoCEv2 has the destination QP in bytes 33 to 35 of the IPv4 packet.
delay_client 60 match u32 "$qpn" 0xffffff at 32
begin
# The client steers most Calls around it, and the more the faster it runs.
streams 2 4096 200
end
expect_delayed 30 500
