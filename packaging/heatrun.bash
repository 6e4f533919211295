# shellcheck shell=bash
# Bash completion for heatrun. The options come from the program's own help.
_heatrun() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --preset) choices='quick power burn-in' ;;
    --cpu-workload) choices='mixed fma matrix memory' ;;
    --gpu-workload) choices='mixed tensor fma fp64 memory pcie' ;;
    --cpu | --gpu) choices='all none' ;;
    --format) choices='text json html csv trace' ;;
    --inject) choices=bitflip ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices='run devices watch measure report compare --help --version'
        elif [[ $word == -* ]]; then
            choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | awk '$1 ~ /^--/ { print $1 }')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _heatrun heatrun
