# The program knows its own commands, flags and settings. Where it offers nothing, bash offers files.
_sleetgarden() {
    local words partial='' line=${COMP_LINE:0:COMP_POINT}
    read -ra words <<<"$line" # COMP_WORDS would be cut at each = and :
    if [[ $line != *[[:space:]] ]]; then
        partial=${words[-1]}
        unset 'words[-1]'
    fi
    [[ $partial != *=* ]] || return 0
    mapfile -t COMPREPLY < <("${words[0]}" --config /dev/null complete --partial="$partial" \
        -- "${words[@]:1}" 2>/dev/null)
    [[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace
}
complete -o default -F _sleetgarden sleetgarden
