# bash completion for gputrace, which itself says what may come next: see cli/complete.c.

_gputrace() {
    # COMP_WORDS splits at "=", which values such as resolution=0.5 contain.
    local line=${COMP_LINE:0:COMP_POINT} current=${COMP_WORDS[COMP_CWORD]} words answer
    read -a words <<<"$line"
    [[ $line == *[^\\][[:space:]] ]] && words+=("")
    [[ $current == = ]] && current=
    mapfile -t answer < <("${words[0]/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)

    COMPREPLY=()
    case ${answer[0]-} in
    words)
        local word typed=${words[-1]}
        for word in "${answer[@]:1}"; do
            word=${word%%$'\t'*}
            COMPREPLY+=("${word:${#typed}-${#current}}")
        done
        [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace
        ;;
    directories)
        compopt -o dirnames
        ;;
    "program $((${#words[@]} - 1))")
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -c -- "$current")
        ;;
    *)
        compopt -o default
        ;;
    esac
    return 0
}

complete -F _gputrace gputrace
