#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make install" and "make uninstall" keep to PREFIX and DESTDIR, and the manual
# and the completion that they install know every command and option.

# shellcheck source=tools/rpcrdma-trace/tests/lib/tap.sh
. "${0%/*}/../lib/tap.sh"

TOP=$TESTS/../../..
DEST="$TMP/a root"
INSTALLED=$DEST/opt/x
PROGRAM=$INSTALLED/bin/rpcrdma-trace

# The program has been built already, in $BUILD.
top_make()
{
	env -u MAKEFLAGS make -s -C "$TOP" --old-file=tools BUILD="$TMP/build" \
		PREFIX=/opt/x DESTDIR="$DEST" "$@"
}

options_in()
{
	sed 's/\\-/-/g' | grep -oE -- '--[a-z][a-z-]*' | sort -u
}

# The options that head a paragraph of the page are those that head a line of help.
page_matches_help()
{
	local page=$INSTALLED/share/man/man1/rpcrdma-trace-$1.1 pages

	pages=("$page")
	! grep -q FILTERS "$page" || pages+=("${page%-*}.1")
	mandoc -T lint -W warning "$page" &&
		diff <("$PROGRAM" "$1" --help | grep -oE '^ +(-., )?--[a-z-]+' | options_in) \
			<(sed -n '/^\.TP/ { n; p }' "${pages[@]}" | options_in) &&
		grep -F "rpcrdma\\-trace\\-$1 (1)" "${page%-*}.1"
}

completions()
{
	COMP_WORDS=("$PROGRAM" "$@") COMP_CWORD=$# COMPREPLY=()
	_rpcrdma_trace "$PROGRAM"
	echo "${COMPREPLY[*]}"
}

refuses_ofed()
{
	mkdir -p "$TMP/modules/kernel" "$TMP/modules/updates"
	touch "$TMP"/modules/kernel/{rpcrdma,ib_core}.ko
	"$TOP/tools/packaging/check-owner" "$TMP/modules" || return
	touch "$TMP/modules/updates/ib_core.ko.xz"
	! "$TOP/tools/packaging/check-owner" "$TMP/modules" 2>"$TMP/err" &&
		grep OFED "$TMP/err"
}

mkdir "$TMP/build"
ln -s "$BUILD" "$TMP/build/tools"
check "make install" top_make install
check_equal "nothing is outside the prefix" "$(find "$DEST" -type f ! -path "$INSTALLED/*")" ""
check_equal "the units run the installed program" \
	"$(sed -n 's|^ExecStart=/opt/x/bin/rpcrdma-trace \([a-z]*\) .*|\1|p' "$INSTALLED"/lib/systemd/system/* | xargs)" \
	"top watch"
check "the alert rules and the dashboard are there" ls "$INSTALLED"/share/rpcrdma-trace/{alerts.yml,dashboard.json}
check "the main page is well formed" mandoc -T lint -W warning "$INSTALLED/share/man/man1/rpcrdma-trace.1"

# shellcheck source=tools/packaging/rpcrdma-trace.bash
. "$INSTALLED/share/bash-completion/completions/rpcrdma-trace"
check_equal "commands are completed" "$(completions re | xargs -n 1 | sort | xargs)" "record report"
check_equal "options are completed" "$(completions watch --s)" "--slow --stall"
check_equal "profiles are completed" "$(completions record -p s)" "sums summary"
for command in $(completions ''); do
	[[ $command == -* ]] || check "the page for $command has its options" page_matches_help "$command"
done

check "make uninstall" top_make uninstall
check_equal "no file is left" "$(find "$DEST" -type f)" ""
check "another RDMA stack is noticed" refuses_ofed
tap_done
