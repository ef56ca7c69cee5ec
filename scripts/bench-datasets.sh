#!/bin/bash
# Measures generate, and convert on a 1 GB EPD and a 200 MB PGN. It needs GNU time and 3 GB of temporary space.
set -euo pipefail

games=${1:?usage: scripts/bench-datasets.sh GAMES.pgn [BOARDJUDGE]}
boardjudge=${2:-target/release/boardjudge}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# repeat FILE BYTES: whole copies of FILE, up to at least that size.
repeat() {
    local copies=$(($2 / $(stat -c %s "$1") + 1))
    for ((; copies > 0; copies--)); do printf '%s\0' "$1"; done | xargs -0 cat
}

# measure LABEL FIELD ARGUMENTS...: runs boardjudge, whose JSON has the number of positions in FIELD.
measure() {
    local label=$1 field=$2 positions seconds kilobytes
    shift 2
    positions=$(command time -o "$work/time" -f '%e %M' "$boardjudge" "$@" --json --rules challenge 2>"$work/log" |
        sed -n "s/.*\"$field\": \([0-9]*\).*/\1/p") || { cat "$work/log" >&2; exit 1; }
    read -r seconds kilobytes <"$work/time"
    awk -v label="$label" -v n="$positions" -v s="$seconds" -v kb="$kilobytes" \
        'BEGIN { printf "%-22s %9d positions %6.1f s %9d a second %4d MB\n", label, n, s, n / s, kb / 1000 }'
    rm -f "$work"/out.*
}

measure "generate" boards generate --count 10000000 --out "$work/out.txt"

"$boardjudge" convert "$games" - --to fen --rules standard >"$work/games.fen"
repeat "$work/games.fen" 1000000000 >"$work/large.epd"
measure "1 GB EPD to lines" written convert "$work/large.epd" "$work/out.txt"
measure "1 GB EPD to .p24" written convert "$work/large.epd" "$work/out.p24" --skip-bad

repeat "$games" 200000000 >"$work/large.pgn"
measure "200 MB PGN to lines" written convert "$work/large.pgn" "$work/out.txt"
