#!/bin/sh
# Fails if a folder of src/ or web/ holds more than 25 modules. Files that differ only in their
# extension, such as a .c and its .h, count as one module. Run it from the top of the tree.
set -eu

find src web -type f \( -name '*.[ch]' -o -name '*.js' -o -name '*.css' \) |
    sed 's/\.[^./]*$//' | sort -u | sed 's|/[^/]*$||' | sort | uniq -c |
    awk '$1 > 25 { print $2 "/ has " $1 " modules: give it subfolders"; failed = 1 }
         END { exit failed }'
