#!/bin/bash
# Runs each fuzz target for SECONDS: all of them, or those named. JOBS run at once, by default one for each core.
# It needs GNU time and a C++ compiler, and `player` needs clang with its sanitizers (Debian: clang libclang-rt-dev).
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
RUSTFLAGS="--cfg fuzzing ${coverage[*]}" cargo build --release --quiet --target "$host" --target-dir target
if [[ " ${targets[*]} " == *' player '* ]]; then
    firmware=../avr-bench/firmware
    clang -O1 -g -Wall -Wextra -Werror -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -I$firmware/{engine,player/src} -o "target/$host/release/player" player/player.c \
        $firmware/engine/{attacks,board,fen,legality,moves,play,san}.c \
        $firmware/player/src/{attack_map,captures,console,evaluate,game,hooks,notation,ordering,pawns,position}.c \
        $firmware/player/src/{search,table,terms,text,thinking,uci,weights}.c
fi

fuzz() {
    local target=$1 findings=none executions
    mkdir -p artifacts "corpus/$target"
    command time -q -o "artifacts/$target.time" -f '%e %U %S' nice -n 19 "target/$host/release/$target" \
        "corpus/$target" "seeds/$target" -artifact_prefix="artifacts/$target-" -max_total_time="$seconds" \
        -timeout=60 -max_len=2048 -print_final_stats=1 2>"artifacts/$target.log" ||
        findings="see .fuzz/artifacts/$target.log"
    executions=$(sed -n 's/^stat::number_of_executed_units: *//p' "artifacts/$target.log")
    awk -v target="$target" -v executions="$executions" -v findings="$findings" \
        '{ printf "%-8s %8.0f %8.0f %11d  %s\n", target, $1, $2 + $3, executions, findings }' "artifacts/$target.time"
    [[ $findings == none ]]
}

export -f fuzz
export host seconds
printf '%-8s %8s %8s %11s  %s\n' target 'wall, s' 'CPU, s' executions findings
# shellcheck disable=SC2016
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "${JOBS:-$(nproc)}" bash -c 'fuzz "$0"'
