# Completion for render, render-mpi and viewer. It asks the program for its help, so it is never out of date.
# shellcheck shell=bash

_twinray() {
  local program=$1 word=$2 commands command=() choices
  commands=$("$program" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z]*\).*/\1/p')
  if ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands"; then command=("${COMP_WORDS[1]}"); fi

  if [[ $word == -* ]]; then
    choices=$("$program" "${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , '\n')
  elif ((COMP_CWORD == 1)); then
    choices=$commands
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _twinray twinray render render-mpi viewer
