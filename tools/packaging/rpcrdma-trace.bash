# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Bash completion for rpcrdma-trace.  Commands and options are read from the
# program's own help, so they cannot fall out of step with it.

_rpcrdma_trace()
{
	local cur=${COMP_WORDS[COMP_CWORD]} prev=${COMP_WORDS[COMP_CWORD - 1]}
	local command=${COMP_WORDS[1]} words i

	for ((i = 2; i < COMP_CWORD; i++)); do
		[[ $command == record && ${COMP_WORDS[i]} == -- ]] || continue
		if ((i + 1 == COMP_CWORD)); then
			mapfile -t COMPREPLY < <(compgen -c -- "$cur")
		fi
		return
	done

	if ((COMP_CWORD == 1)); then
		words="--help --version $("$1" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p')"
	elif [[ $command == record && ($prev == -p || $prev == --profile) ]]; then
		words="errors sums summary full"
	elif [[ $prev == --attach ]]; then
		words="auto bpf none"
	elif [[ $cur == -* ]]; then
		words=$("$1" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
	else
		return
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$cur")
}

complete -o default -F _rpcrdma_trace rpcrdma-trace
