#!/bin/sh
# Runs fuzzers side by side, each until it has had SECONDS of processor time.
# Usage: run.sh SECONDS FOLDER..., each with a fuzzer and its corpus.
set -u

fuzz() {
    ulimit -S -t "$seconds"
    if "$1/fuzzer" -max_len=8192 -timeout=0 -print_final_stats=1 \
        -artifact_prefix="$1/" "$1/corpus" >"$1/log" 2>&1; then
        echo "ok   $1: $(sed -n 's/^stat::number_of_executed_units: *//p' "$1/log") inputs in $seconds s"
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
