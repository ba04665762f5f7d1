# shellcheck shell=bash
# Completion for cxxremap, in bash or after zsh's bashcompinit. The words come from its own help.

_cxxremap() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=''
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("${COMP_WORDS[0]}" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')"
  elif [[ $previous == --format ]]; then
    choices='text indexed binary extbinary'
  elif [[ $word == -* ]]; then
    choices=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -nE 's/^  ((-.), |    )(-[^ ]+).*/\2 \3/p')
  fi
  # shellcheck disable=SC2207  # No choice has a blank, and zsh has no mapfile.
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _cxxremap cxxremap
