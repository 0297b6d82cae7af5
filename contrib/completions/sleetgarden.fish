# The program knows its own commands, flags and settings. Where it offers nothing, offer files.
function __sleetgarden_complete
    set -l words (commandline -opc)
    set -l partial (commandline -ct)
    $words[1] --config /dev/null complete --partial="$partial" -- $words[2..-1] 2>/dev/null |
        string match '*'
    or __fish_complete_path "$partial"
end
complete -c sleetgarden -f -a '(__sleetgarden_complete)'
