#!/bin/bash
# Runs fuzz targets side by side for SECONDS: all of them, or those named. It needs GNU time and a C++ compiler.
# Logs and the inputs that fail go to .fuzz/artifacts/.
set -euo pipefail
cd "$(dirname "$0")/../.fuzz"

seconds=${1:?usage: scripts/fuzz.sh SECONDS [TARGET]...}
shift
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(ls seeds)

# These give libFuzzer its coverage. The crate has no unsafe code, so a sanitizer would only cost speed.
coverage=(-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares})
# Naming the target keeps those flags from build scripts.
host=$(rustc --print host-tuple)
RUSTFLAGS="--cfg fuzzing ${coverage[*]}" cargo build --release --quiet --target "$host" --target-dir target \
    "${targets[@]/#/--bin=}"

mkdir -p artifacts
runs=()
for target in "${targets[@]}"; do
    mkdir -p "corpus/$target"
    command time -q -o "artifacts/$target.time" -f '%e %U %S' nice -n 19 "target/$host/release/$target" \
        "corpus/$target" "seeds/$target" -artifact_prefix="artifacts/$target-" -max_total_time="$seconds" \
        -timeout=60 -max_len=2048 -print_final_stats=1 2>"artifacts/$target.log" &
    runs+=($!)
done

status=0
printf '%-8s %8s %8s %11s  %s\n' target 'wall, s' 'CPU, s' executions findings
for index in "${!targets[@]}"; do
    target=${targets[index]} findings=none
    wait "${runs[index]}" || { findings="see .fuzz/artifacts/$target.log" status=1; }
    executions=$(sed -n 's/^stat::number_of_executed_units: *//p' "artifacts/$target.log")
    awk -v target="$target" -v executions="$executions" -v findings="$findings" \
        '{ printf "%-8s %8.0f %8.0f %11d  %s\n", target, $1, $2 + $3, executions, findings }' "artifacts/$target.time"
done
exit $status
