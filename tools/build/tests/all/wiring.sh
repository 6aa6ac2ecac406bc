#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The rules wire the oldest and the newest source of every series in Debian's
# archive, to the same code under the Coccinelle of Debian 12 and of Debian 13,
# and our events come out as the contract has them. RELEASES narrows the list.

# shellcheck source=tools/rpcrdma-trace/tests/lib/tap.sh
. "${0%/*}/../../../rpcrdma-trace/tests/lib/tap.sh" || exit
# shellcheck source=tools/build/lib.sh
. "${0%/*}/../../lib.sh" || exit
# shellcheck source=tools/build/apt.sh
. "$TOP/tools/build/apt.sh" || exit
# shellcheck source=tools/build/root.sh
. "$TOP/tools/build/root.sh" || exit

ROOT=$BUILD/roots/trixie-coccinelle
ROOT_PACKAGES=(coccinelle make)
CONTRACT=$TOP/selftests/contract/events

in_trixie()
{
	(root_exec "$ROOT" "$@")
}

# wires NAME [WRAPPER]
wires()
{
	local source

	source=$("$TOP/tools/build/sources" "$suite" "$package") &&
		"${@:2}" make -C "$TOP" wire KSRC="$source" WIRE_DIR="$work/$1"
}

# code NAME: the wired tree, a token a line. The two versions lay code out differently,
# and put an addition on either side of a comment.
code()
(
	cd "$work/$1/wired" &&
		find . -name '*.[ch]' -exec sed -i -zE 's,/\*([^*]|\*+[^*/])*\*+/, ,g' {} + &&
		find . -type f -print0 | sort -z | xargs -0 grep -oHE '\w+|\S'
)

same_code()
{
	code host >"$work/host.code" && code trixie >"$work/trixie.code" &&
		diff -U 8 "$work"/{host,trixie}.code
}

# The wired tree's events. The kernel's other headers are not there, and have no say.
schema()
{
	local tree=$work/host/wired

	sed -i '/^#include/{/trace\/events\/rpcrdma/!d}' "$tree"/include/trace/events/rpcrdma{,/*}.h &&
		cpp -P -w -I "$tree/include" -include "$tree/net/sunrpc/xprtrdma/trace_features.h" \
			-include "${0%/*}/schema.macros" "$tree/include/trace/events/rpcrdma.h" |
		awk -f "${0%/*}/schema.awk"
}

has_contract()
{
	schema >"$work/schema" &&
		diff <(grep '^[a-z]' "$CONTRACT" | sed -E 's/\[[0-9]+\]/[]/g' | sort) \
			<(awk 'NR == FNR { ours[$1]; next } $1 in ours' "$CONTRACT" "$work/schema" | sort)
}

need coccinelle cpp
(
	set -e
	once "$ROOT.stamp" "${ROOT_PACKAGES[*]}" root_unpack "$ROOT" trixie "${ROOT_PACKAGES[@]}"
)
sources=$("$TOP/tools/build/sources") || exit
echo "# $(spatch --version | head -n 1)"
echo "# $(in_trixie spatch --version | head -n 1)"

while read -r release suite package; do
	[[ " ${RELEASES:-$release} " == *" $release "* ]] || continue
	work=$TMP/$release
	check "$release: wires" wires host
	check "$release: wires under Debian 13's Coccinelle" wires trixie in_trixie
	check "$release: both give the same code" same_code
	check "$release: our events are the contract's" has_contract
	rm -rf "$work"
done <<<"$sources"
tap_done
