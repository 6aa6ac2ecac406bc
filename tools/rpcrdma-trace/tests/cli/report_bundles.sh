#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Bundles that "doctor" wrote in ../all/doctor.sh get their answers: alone, joined,
# and as a mailer or a full disk leaves them.

# shellcheck source=tools/rpcrdma-trace/tests/lib/report.sh
. "${0%/*}/../lib/report.sh"
# shellcheck source=tools/rpcrdma-trace/tests/lib/bundles.sh
. "$TESTS/lib/bundles.sh"

unpack bundles
cd "$TMP/bundles" || exit

for module in stock ours; do
	judge_pairs . "$module"
done
while read -r name cause; do
	check_equal "$name" "$(ask .cause.code "$name.txt")" "$cause"
done <<'END'
busy-stock	null
core-ours	module_mismatch
listener-stock	no_listener
nobody-stock	no_reply
port-stock	device_failed
route-stock	no_rdma_route
tcp-stock	not_rdma
END

check "no line of a bundle is misread" flawless '.files[].warnings[]' ./*-ours.txt
check_equal "a pause between connects is no age" \
	"$(ask '[.pending[] | .age_us < 10e6]' refused-client-stock.txt)" '[true]'

tar -czf both.tar.gz frozen-{client,server}-stock.txt
{
	printf 'From: a@example.org\nSubject: hung\nMIME-Version: 1.0\n'
	printf 'Content-Type: multipart/mixed; boundary=x\n\n--x\n\nIt hangs.\n'
	for side in client server; do
		printf -- '--x\nContent-Disposition: attachment; filename=%s\n' $side
		printf 'Content-Transfer-Encoding: base64\n\n'
		base64 "frozen-$side-stock.txt"
	done
	echo --x--
} >both.eml
for file in both.{tar.gz,eml}; do
	check_equal "two in $file" "$(ask '[.cause.code, .pending[].side]' "$file")" '["nfsd_stuck","client"]'
done

hang=filesystem-server-ours.txt
sed 's/^/> /; s/$/\r/' "$hang" >quoted
check_equal "quoted, with CRLF" "$(ask .cause.summary quoted)" "$(ask .cause.summary "$hang")"
sed '1,/ sample purpose=verdict/ s/state=D/state=I/' frozen-server-stock.txt >idle
check "a thread that was idle a sample ago was not stuck then" test "$(ask .cause.code idle)" != nfsd_stuck
check_equal "but beside a stall, a capture's one sample is enough" \
	"$(ask .cause.code "$FIXTURES/recordings/frozen-once.dat.xz")" nfsd_stuck
sed '/ sample purpose=verdict/,$d' busy-stock.txt >half
check_equal "half a bundle is not healthy" "$(verdict half)" unknown:
check_equal "a whole one is" "$(verdict busy-stock.txt)" healthy:
tap_done
