# shellcheck shell=bash

_ccl_plot_events() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}

  # Bash splits --name=VALUE into three words.
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=

  COMPREPLY=()
  case $option in
    -r | --row | -l | --lane | --from | --to | -t | --title) return ;;
  esac

  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W '--output --summary --row --lane --from --to --title --version --help' -- "$word")
  else
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -o filenames -F _ccl_plot_events ccl_plot_events
