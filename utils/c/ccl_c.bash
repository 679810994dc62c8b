# shellcheck shell=bash
# Completion for ccl_c.

_ccl_c() {
  local cur=$2 prev=$3 how

  # Bash splits --name=value into three words.
  [[ $prev == = ]] && prev=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $cur == = ]] && cur=

  case $prev in
  --device | -d) how=(-W "cpu gpu $("$1" -l 2>/dev/null | cut -d. -f1)") ;;
  --task | -t) how=(-W "0 1 2") ;;
  --include-dir | -I) how=(-d) ;;
  --options | --define | --variable | --constant | --kernel-info | --header-include-names | -[0Dkn])
    how=(-W "")
    ;;
  *)
    how=(-f)
    [[ $cur == -* ]] && how=(-W "$("$1" --help | grep -oE -- '--[a-z-]+' | sort -u)")
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen "${how[@]}" -- "$cur")
}

complete -o filenames -F _ccl_c ccl_c
