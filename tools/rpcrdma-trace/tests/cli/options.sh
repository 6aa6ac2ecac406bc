#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every command's command line: the spellings that scripts rely on, help, and
# what is said of a mistake. No line here gets as far as tracing.

# shellcheck source=tools/rpcrdma-trace/tests/lib/report.sh
. "${0%/*}/../lib/report.sh"

check "--version" prints '^rpcrdma-trace [0-9.]+ $' --version
check "-V" prints '^rpcrdma-trace [0-9.]+ $' -V
check "no command" exits 2 '^Usage: .*Commands:'
for command in report explain diff export record top watch status doctor; do
	for words in "$command --help" "$command --bogus -h" "help $command"; do
		# shellcheck disable=SC2086 # several words
		check "$words" prints "^Usage: rpcrdma-trace $command .* --[a-z]+" $words
	done
done

# A line that is accepted fails later, at its file or at its last word.
while IFS='|' read -r message words; do
	# shellcheck disable=SC2086 # several words
	check "accepted: $words" exits 2 "$message" $words
done <<'END'
cannot write /no/page|report --h /no/page /no/file
/no/file: .*No such|report /no/file -v --js --che --slow=1s --slowe 3 --st 0 --pe 192.0.2.1 --co 0x1 --pro b --f +1s --t 9
--help: .*No such|report -- --help
/no/file: .*No such|report --slow 100000h /no/file
/no/file: .*No such|explain --slow 3 --j /no/file
/no/file: .*No such|explain --x 1e3045ee /no/file
/no/file: .*No such|diff -v --s 1ms --verb /no/file /no/other
cannot write /no/out|export /no/file --s 1s -o/no/out
regular file|record -fo /dev/null -p errors -e a -e b -b 1MiB -d 1s -- true --help
regular file|record --o /dev/null --f --pro full --e a --b 8k --d 1m true --bogus
argument 'end'|watch -o . -n 1 --sl 1us --st 1s --b 0 --a 0 --i 1s --m 1MB --c 2 end
argument 'end'|top -i 100ms -n 1 --i 1s --c 1 --j --pro file end
argument 'end'|status --j end
argument 'end'|doctor --json -o bundle --server ::1 --timeout 1m --check -v end
END

while IFS='|' read -r message words; do
	# shellcheck disable=SC2086 # several words
	check "refused: $words" exits 2 "^rpcrdma-trace: .*$message.* --help'\.?$" $words </dev/null
done <<'END'
not a command|frobnicate
unrecognized option '--jsn'|report --jsn
invalid option -- 'x'|report -vx
'--html' requires an argument|report file --html
'--s' is ambiguous.*--stall|report --s 1s
--slow cannot be '5'.*unit|report --slow 5
--slowest cannot be '1001'.*at most 1,000|report --slowest 1001
--peer cannot be ''.*address|report --peer=
--to cannot be '0'.*timestamp|report --to 0
--from is later|report --from 9 --to 8
cannot both go|report --json --html -
--xid cannot be 'x'|explain --xid x
not both|explain --xid 1 --slowest 1
two recordings|diff file
only one recording|diff - -
-o OUT.json|export file
--profile cannot be 'all'.*errors, sums, summary or full|record -o /dev/null --profile all
--buffer cannot be '8'.*K, M or G|record -o /dev/null --buffer 8
--buffer cannot be|record -o /dev/null --buffer 99999999999999999999G
--slow cannot be '50'.*unit|watch --slow 50 end
--stall cannot be '5ms'.*at least 1.00 s|watch --stall 5ms end
--max-size cannot be '1K'.*at least 1.0 MiB|watch --max-size 1K end
--count cannot be '0'.*above 0|watch --count 0 end
invalid option -- 's'|watch -s 1s end
--server cannot be 'nfs1'.*address|doctor --server nfs1 end
--timeout cannot be '1s'.*at least 5|doctor --timeout 1s end
unrecognized option '--yaml'|status --yaml
END

for word in $'--\e[2J' $'-\e' $'-\xff' $'--slow=\e[2J' $'--s=\e[2J' $'--json=\e[2J'; do
	check "${word@Q} cannot steer a terminal" \
		exits 2 $'^rpcrdma-trace: [[:print:]]+\nTry [[:print:]]+$' report "$word"
done
tap_done
