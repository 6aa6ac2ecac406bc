#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The program keeps to its layers, by its #includes and its objects' symbols.
# A .c file and the .h or .def of the same name count as one file.

# shellcheck source=tools/rpcrdma-trace/tests/lib/tap.sh
. "${0%/*}/../lib/tap.sh"

LAYERS=(util source observe model diagnose view cmd)
OBJECTS=${BUILD:-$TESTS/../../../build/tools}/obj
export LC_ALL=C
cd "${PROGRAM_DIR:-$TESTS/..}" || exit

mapfile -t files < <(find -- * -path tests -prune -o -regex '.*\.\(c\|h\|def\)' -print | sort)

# Both print "USER USED HOW", with the first two as paths.
includes()
{
	grep -H '^#include "' "${files[@]}" | while IFS=':"' read -r file _ header _; do
		[[ ! -f ${file%/*}/$header ]] || header=${file%/*}/$header
		[[ -f $header && $header != *..* ]] || ! echo "$file: where is $header?" >&2 || return
		echo "$file $header #include"
	done
}

symbols()
{
	printf '%s\n' "${files[@]}" | sed -n '/\.bpf\.c$/ !s/\.c$/.o/p' | (cd "$OBJECTS" && xargs nm -APg) | awk '
		{ sub(/\.o:$/, ".c", $1) }
		$3 == "U" { used[$1 " " $2] }
		$3 != "U" { home[$2] = $1 }
		END {
			for (use in used)
				if (split(use, word, " ") && word[2] in home)
					print word[1], home[word[2]], word[2]
		}'
}

list_uses()
{
	includes >"$TMP/uses" && symbols >>"$TMP/uses" &&
		grep -q '^cmd/report.c .* #include' "$TMP/uses" && grep -q '^cmd/.* util/base.c x' "$TMP/uses"
}

# none COMMAND...: it succeeds, and prints nothing
none()
{
	"$@" >"$TMP/found" && ! grep . "$TMP/found"
}

strays()
{
	printf '%s\n' "${files[@]}" | awk -F / -v layers=" ${LAYERS[*]} " '!index(layers, " " $1 " ")'
}

upward_uses()
{
	awk -v layers=" ${LAYERS[*]} " '
		function height(path) { sub(/\/.*/, "", path); return index(layers, " " path " ") }
		height($2) > height($1)' "$TMP/uses"
}

# tsort names the files of each cycle.
has_no_cycle()
{
	awk -v layer="$1/" 'index($1, layer) == 1 && index($2, layer) == 1 { print $1, $2 }' "$TMP/uses" |
		sed -E 's/\.[a-z]+\b//g' | sort -u | tsort | grep -q .
}

views_inside()
{
	awk '$1 ~ /^view/ && $2 ~ /^(model|diagnose)/ && $3 == "#include" && $2 != "diagnose/results.h"' "$TMP/uses"
}

# words PATTERN: "FILE WORD" for each word in the matching files, but for comments
words()
{
	# shellcheck disable=SC2016 # Perl's variables
	printf '%s\n' "${files[@]}" | grep -E "$1" | xargs perl -0777 -ne '
		s{("(?:\\.|[^"\\\n])*")|/\*.*?\*/|//[^\n]*}{$1}gs;
		print "$ARGV $_\n" for /\w+/g'
}

# named LIST PATTERN: where the matching files have a word of the list
named()
{
	[[ -s $1 ]] && words "$2" | awk 'NR == FNR { listed[$1]; next } $2 in listed' "$1" - | sort -u
}

# The catalogue's own tables do not count as a use.
unused()
{
	named "$TMP/$1" '^observe/' | grep -v '^observe/\(events\|fields\)\.' | cut -d' ' -f2 | sort -u |
		comm -23 <(sort "$TMP/$1") -
}

# An event that only signals a fault is used through the rule for its kind.
kinds_without_a_rule()
{
	sed -nE 's/^(FAULT|ALSO)\(\w+, [^,]+, (\w+),.*/\2/p' observe/events.def | sort -u >"$TMP/kinds"
	[[ -s $TMP/kinds ]] && sed -nE 's/^RULE\((\w+),.*/\1/p' diagnose/rules.def | sort -u | comm -23 "$TMP/kinds" -
}

sed -nE 's/^EVENT\((\w+),.*/EV_\1/p' observe/events.def >"$TMP/followed"
sed -nE 's/^(EVENT|FAULT|ALSO)\((\w+),.*/EV_\2/p' observe/events.def >"$TMP/events"
sed -nE 's/^NUMBER\((\w+),.*/F_\1/p; s/^STRING\((\w+),.*/S_\1/p' observe/fields.def >"$TMP/fields"
sed -nE 's/^#define ((EV|F|S)_\w+) .*/\1/p' source/event.h >"$TMP/notices"
sed -nE 's/^EV_(.*)/\L\1/p' "$TMP/events" >"$TMP/event-names"

check "every #include and every object is found" list_uses
check "every file is in a layer" none strays
check "no layer reaches up" none upward_uses
for layer in "${LAYERS[@]}"; do
	check "$layer/ has no cycle of files" has_no_cycle "$layer"
done
check "view/ sees only the results" none views_inside
for list in events event-names fields; do
	check "only observe/ has the $list" none named "$TMP/$list" '^(util|source|model|diagnose|view|cmd)/'
done
check "only it and source/ have the tracer's notices" none named "$TMP/notices" '^(util|model|diagnose|view|cmd)/'
check "every event is used" none unused followed
check "or has a rule" none kinds_without_a_rule
check "every field is used" none unused fields
tap_done
