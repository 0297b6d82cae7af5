#!/bin/sh
# Runs fuzzers side by side. Usage: run.sh SECONDS FOLDER..., each with a fuzzer and its corpus.
set -u

fuzz() {
    if "$1/fuzzer" -max_total_time="$seconds" -max_len=8192 -timeout=60 -print_final_stats=1 \
        -artifact_prefix="$1/" "$1/corpus" >"$1/log" 2>&1; then
        echo "ok   $1: $(grep '^Done' "$1/log")"
    else
        tail -n 60 "$1/log"
        echo "FAIL $1: see $1/log"
        return 1
    fi
}

seconds=$1
shift
jobs=
for folder; do
    fuzz "$folder" &
    jobs="$jobs $!"
done

status=0
for job in $jobs; do wait "$job" || status=1; done
exit $status
