#!/bin/sh
# Runs fuzzers side by side, each until it has had SECONDS of processor time or is stopped.
# Usage: run.sh SECONDS FOLDER..., each with a fuzzer and its corpus.
set -u

INTERRUPTED=72 # libFuzzer's status after SIGINT or SIGTERM

# The last line of the log is from `times`, such as "9m58.5s 0m1.5s".
figures() {
    awk -F '[ ms]+' -v wanted="$seconds" '
        sub(/^stat::number_of_executed_units: */, "") { inputs = $0 }
        { used = 60 * ($1 + $3) + $2 + $4 }
        END { printf "%d inputs in %.0f of %d s", inputs, used, wanted }' "$1"
}

fuzz() {
    ulimit -S -t "$seconds"
    "$1/fuzzer" -max_len=8192 -timeout=0 -print_final_stats=1 \
        -artifact_prefix="$1/" "$1/corpus" >"$1/log" 2>&1
    status=$?
    times >>"$1/log"
    case $status in
    0) echo "ok   $1: $(figures "$1/log")" ;;
    "$INTERRUPTED") echo "stop $1: $(figures "$1/log")" ;;
    *) tail -n 60 "$1/log" && echo "FAIL $1: see $1/log" ;;
    esac
    return $status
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
