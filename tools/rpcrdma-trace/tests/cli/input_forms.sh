#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# One run gives the same events in every form, and the trace.dat reader agrees
# with trace-cmd, event for event.

# shellcheck source=tools/rpcrdma-trace/tests/lib/tap.sh
. "${0%/*}/../lib/tap.sh"

DUMP=$BUILD/san/tests/tools/dump
MKDAT=$BUILD/san/tests/tools/mkdat
FIXTURES=$BUILD/input-fixtures
export LC_ALL=C

# same_events FIXTURE FILE [FILTER]: and there are some, and no warning
same_events()
{
	local mode=${MODE:-fields} kept

	kept=$TMP/$mode-$(basename "${1%/*}")-${1##*/}
	[[ -f $kept ]] || "$DUMP" "$mode" "$1" &>"$kept" || return
	"${3:-cat}" <"$kept" >"$TMP/1" &&
		"$DUMP" "$mode" "$2" 2>&1 | "${3:-cat}" >"$TMP/2" || return
	(($(wc -l <"$TMP/1") > 100)) && diff "$TMP/1" "$TMP/2"
}

# Each tracer has its own clock, so each has its own order, and times a Read itself.
across_tracers()
{
	grep -E '^(xprtrdma|svcrdma|rpcrdma|warning)' |
		sed -E '/^svcrdma_wc_read /s/latency_us=[0-9]+//' | sort
}

# perf names functions from the symbols of the machine that it runs on.
without_stacks()
{
	sed 's/ <.*//' | across_tracers
}

# "perf trace" prints a pointer in place of most strings.
strip_strings()
{
	sed -E 's/ (peer|local|device|firmware|gid_type|[sd]gid)=[^ ]*//g' | without_stacks
}

# "trace-cmd report -R" prints the address [::] as a line break, and stacks as bytes.
without_ipv6()
{
	grep -vE '^(cm_|stack)' | sed 's/ <.*//' | sort
}

# Time, CPU, pid, name and text, from either program's lines. The fixtures lack
# the symbol of the function that writes markers.
normalise()
{
	sed -nE 's/^.*-([0-9]+) +\[([0-9]+)\] +([0-9]+\.[0-9]{6})[0-9]*: +/\3 \2 \1 /p' |
		sed -E 's/ +/ /g; s/ $//; s/(kernel_stack: )?<stack trace.*/stack/; s/print: [^ ]*/print:/' | sort
}

# Ours are those of the events in events.def, but all rpcrdma's are counted.
# trace-cmd orders ties otherwise.
agrees_with_trace_cmd()
{
	"$DUMP" lines "$1" | normalise >"$TMP/ours" || return
	trace-cmd report -t "$1" | normalise | tee "$TMP/all" |
		awk 'NR == FNR { known[$4]; next } $4 in known' \
			"$TMP/ours" - >"$TMP/theirs" || return
	(($(wc -l <"$TMP/ours") > 50)) && diff "$TMP/ours" "$TMP/theirs" &&
		same "$(summary_value "$1" events)" "$(grep -cE '^([^ ]+ ){3}(xprt|svc|rpc)rdma_' "$TMP/all")"
}

# report FILE [OPTION...]: the path of trace-cmd's text
report()
{
	trace-cmd report "${@:2}" "$1" >"$TMP/report" 2>/dev/null
	echo "$TMP/report"
}

# summary_value FILE KEY
summary_value()
{
	"$DUMP" summary "$1" | sed -E "s/.* $2=([^ ]*).*/\\1/"
}

for dir in "$FIXTURES"/{ours-6.1,stock-6.1,stock-7.3}; do
	name=${dir##*/} dat=$dir/trace.dat

	for file in trace.dat instances.dat overrun.dat; do
		check "$name: $file, as trace-cmd reads it" agrees_with_trace_cmd "$dir/$file"
	done
	check "$name: report" same_events "$dat" "$(report "$dat")" sort
	check "$name: report -l" same_events "$dat" "$(report "$dat" -l)" sort
	check "$name: report -R" same_events "$dat" "$(report "$dat" -R)" without_ipv6
	MODE=events check "$name: report -t, with times" same_events "$dat" "$(report "$dat" -t)" sort
	check "$name: report of instances" same_events "$dir/instances.dat" "$(report "$dir/instances.dat")" sort
	check "$name: trace" same_events "$dat" "$dir/trace" across_tracers
	check "$name: trace_pipe" same_events "$dat" "$dir/trace_pipe" across_tracers
	check "$name: perf.data" same_events "$dat" "$dir/perf.data" without_stacks
	perf script -f -i "$dir/perf.data" >"$TMP/script" 2>/dev/null
	check "$name: perf script" same_events "$dat" "$TMP/script" without_stacks
	check "$name: perf trace" same_events "$dat" "$dir/perf-trace" strip_strings

	lost=$(awk -F '[ /]+' '/entries-written/ { print $5 - $4 }' "$dir/overrun")
	check "$name: the small ring lost events" test "$lost" -gt 100
	check_equal "$name: as many in its text" "$(summary_value "$dir/overrun" lost)" "$lost"
	# A full page has no room for the number, so a trace.dat may tell of fewer.
	check "$name: its trace.dat has gaps" test "$(summary_value "$dir/overrun.dat" gaps)" -gt 0
	check "$name: the same as its report" same_events "$dir/overrun.dat" "$(report "$dir/overrun.dat")" sort
done

dat=$FIXTURES/ours-6.1/trace.dat
for kind in '6 none' '7 zstd'; do
	trace-cmd convert --file-version "${kind% *}" --compression "${kind#* }" \
		-i "$dat" -o "$TMP/converted" &>/dev/null
	MODE=events check "converted to version $kind" same_events "$dat" "$TMP/converted"
done

for file in "$dat" "$FIXTURES/ours-6.1/trace"; do
	"$DUMP" fields "$file" >"$TMP/fields"
	check "${file##*/}: rpcrdma_latency has a stack of names" \
		grep -qE '^rpcrdma_latency .* <rpcrdma_marshal_req <xprt_rdma_send_request <' "$TMP/fields"
	check "${file##*/}: so has a stack trace" \
		grep -qE '^stack .*<rpcrdma_xprt_connect <xprt_rdma_connect_worker <' "$TMP/fields"
done

cases=${0%/*}/../fixtures/cases
check_equal "a header_page that is another instance's" "$(summary_value "$cases/subbuffer-8k.dat.xz" events)" 4366
tail -n +5 "$cases/encoded-newlines.eml" >"$TMP/pasted"
for file in "$cases/encoded-newlines.eml" "$TMP/pasted"; do
	check_equal "${file##*/}: quoted-printable with its line ends encoded" \
		"$("$DUMP" summary "$file" 2>&1 | grep -o 'events=.*damaged=.')" 'events=228 lost=0 gaps=0 damaged=0'
done

# The unit tests' made-up files mean what they are taken to mean.
for kind in '6 none big 4 1' '6 none little 8 2' '7 zstd big 8 2' '7 none little 4 1'; do
	# shellcheck disable=SC2086 # a list of arguments
	"$MKDAT" $kind 1000 >"$TMP/made"
	check "made-up file $kind, as trace-cmd reads it" agrees_with_trace_cmd "$TMP/made"
done
"$MKDAT" 6 none little 8 1 1000 shifted >"$TMP/made"
check "made-up file with TIME_SHIFT, as trace-cmd reads it" agrees_with_trace_cmd "$TMP/made"

tap_done
