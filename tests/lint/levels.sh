#!/bin/sh
# A folder of src/ includes only from itself and from lower levels, and some libraries belong to
# one folder alone. Run it from the top of the tree.
set -eu

grep -rnE '^\s*#\s*include' src | awk '
BEGIN {
    split("base=0 model=1 http=1 sandbox=1 store=2 blob=2 workers=2 publish=2 scan=2 render=2 " \
          "app=3 jobs=4 api=5 cmd=6", pairs, " ")
    for (i in pairs) { split(pairs[i], pair, "="); level[pair[1]] = pair[2] }
    split("sqlite3=store llhttp=http clamav=scan seccomp=sandbox jpeglib=render png=render " \
          "webp=render stb=render libexif=render libheif=render tiffio=render jxl=render " \
          "lcms2=render", pairs, " ")
    for (i in pairs) { split(pairs[i], pair, "="); home[pair[1]] = pair[2] }
}
function complain(why) { print $0 ": " why; failed = 1 }
{
    split($0, path, "/")
    folder = path[2]
    match($0, /["<][^\/.">]+/)
    is_ours = substr($0, RSTART, 1) == "\""
    target = substr($0, RSTART + 1, RLENGTH - 1)

    if (!(folder in level)) complain(folder "/ has no level")
    else if (!is_ours) { if (target in home && home[target] != folder) complain("only " home[target] "/ may use it") }
    else if (!(target in level)) complain("write the path from src/")
    else if (target != folder && level[target] >= level[folder]) complain(target "/ is not below " folder "/")
}
END { exit failed }'
