#compdef sleetgarden
# The program knows its own commands, flags and settings. Where it offers nothing, offer files.
local -a offers
offers=(${(f)"$($words[1] --config /dev/null complete --partial=$PREFIX -- ${words[2,CURRENT-1]} \
    2>/dev/null)"})
if (( ! $#offers )); then
    _files
elif [[ $offers[1] == *= ]]; then
    compadd -S '' -a offers
else
    compadd -a offers
fi
