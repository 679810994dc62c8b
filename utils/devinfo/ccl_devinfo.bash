# shellcheck shell=bash
# Completion for ccl_devinfo.

_ccl_devinfo() {
  local cur=$2 prev=$3 words

  # Bash splits --name=value into three words.
  if [[ $cur == = ]]; then
    cur=
  elif [[ $prev == = ]]; then
    prev=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $prev in
  --custom | -c | -[abxonvl]*c | --get)
    words=$("$1" -lx | sed -n $'s/^\t//p')
    cur=${cur^^}
    ;;
  --device | -d | -[abxonvl]*d)
    words="cpu gpu $("$1" -o 2>/dev/null | sed -n 's/^ *\[ Device #\([0-9]*\):.*/\1/p')"
    ;;
  --platform | -p | -[abxonvl]*p)
    words=$("$1" 2>/dev/null | sed -n 's/^\* Platform #\([0-9]*\):.*/\1/p')
    ;;
  *) words=$("$1" --help | grep -oE -- '--[a-z-]+' | sort -u) ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$cur")
}

complete -F _ccl_devinfo ccl_devinfo
