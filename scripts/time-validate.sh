#!/usr/bin/env bash
# Times `boardjudge validate` against `wc -l` on generated boards in the page cache, and gives its peak memory.
#
#   scripts/time-validate.sh [COUNT]...     (by default 1, 10 and 100 million; 66 bytes of TMPDIR for each)
#
# BOARDJUDGE names the binary; without it, the release build is made and used. For one core, put `taskset -c 0` first.
set -euo pipefail

readonly rounds=11 most_generated=1000000

[[ -x /usr/bin/time ]] || { echo "time-validate: install GNU time (Debian: time)" >&2; exit 2; }
if [[ -z ${BOARDJUDGE:-} ]]; then
    cd "$(dirname "$0")/.."
    cargo build --release --locked --quiet
    BOARDJUDGE=${CARGO_TARGET_DIR:-target}/release/boardjudge
fi
(($# > 0)) || set -- 1000000 10000000 100000000

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
readonly boards=$folder/boards.txt

# A larger file repeats the boards, which saves minutes. A million are far more than a branch predictor can learn.
make_boards() {
    local count=$1 part
    part=$((count < most_generated ? count : most_generated))
    "$BOARDJUDGE" generate --generator 1 --count "$part" --seed 1 --out "$folder/part.txt" --force > /dev/null 2>&1
    rm -f "$boards"
    for (( ; count > 0; count -= part)); do
        head -n "$count" "$folder/part.txt" >> "$boards"
    done
    sync "$boards"
}

microseconds() {
    local start=${EPOCHREALTIME//[!0-9]/}
    "$@" > /dev/null 2>&1
    echo $((${EPOCHREALTIME//[!0-9]/} - start))
}

median() { printf '%s\n' "$@" | sort -n | sed -n "$((($# + 1) / 2))p"; }

printf '%12s %10s %13s %7s %10s\n' boards 'wc -l, ms' 'validate, ms' ratio 'peak, MB'
for count in "$@"; do
    make_boards "$count"
    /usr/bin/time -f %M -o "$folder/peak" "$BOARDJUDGE" validate "$boards" > /dev/null 2>&1
    counting=() validating=()
    for ((round = 0; round < rounds; round++)); do
        counting+=("$(microseconds wc -l "$boards")")
        validating+=("$(microseconds "$BOARDJUDGE" validate "$boards")")
    done
    echo "$count $(median "${counting[@]}") $(median "${validating[@]}") $(< "$folder/peak")" |
        awk '{ printf "%12d %10.1f %13.1f %7.2f %10.1f\n", $1, $2 / 1000, $3 / 1000, $3 / $2, $4 / 1024 }'
done
