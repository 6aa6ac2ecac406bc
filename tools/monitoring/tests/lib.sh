# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Debian's Prometheus and node_exporter, for tests. Installing their packages would
# start servers, so they are only unpacked.

# shellcheck source=tools/build/lib.sh
. "${BASH_SOURCE[0]%/*}/../../build/lib.sh"
# shellcheck source=tools/build/apt.sh
. "$TOP/tools/build/apt.sh"

export MONITORING_BIN=$BUILD/prometheus/usr/bin

unpack_monitoring()
{
	local deb

	apt_use bookworm
	for deb in $(apt_fetch prometheus prometheus-node-exporter); do
		deb_unpack "$deb" "$BUILD/prometheus" ./usr/bin || return
	done
}

need_monitoring()
{
	once "$BUILD/prometheus/.stamp" servers unpack_monitoring
}
