#compdef gputrace
# zsh completion for gputrace, which itself says what may come next: see cli/complete.c.

local -a answer choices
answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")

case $answer[1] in
words)
    choices=("${(@)${(@)answer[2,-1]//:/\\:}/$'\t'/:}")
    local -a whole=("${(@)choices:#[^:]#=:*}") awaiting_value=("${(@M)choices:#[^:]#=:*}")
    _describe choice whole -- awaiting_value -S ''
    ;;
directories)
    _files -/
    ;;
program*)
    local skipped=${answer[1]#program }
    shift $skipped words
    (( CURRENT -= skipped ))
    _normal
    ;;
*)
    _files
    ;;
esac
