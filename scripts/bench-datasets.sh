#!/bin/bash
# Measures generate, and convert on one core and on two. It needs GNU time, taskset and 1.5 GB of temporary space.
# The inputs are copies of GAMES.pgn: 100 MB of it as PGN, and 200 MB as EPD.
set -euo pipefail

games=${1:?usage: scripts/bench-datasets.sh GAMES.pgn [BOARDJUDGE]}
boardjudge=${2:-target/release/boardjudge}
readonly rounds=3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# repeat FILE BYTES: whole copies of FILE, up to at least that size.
repeat() {
    local copies=$(($2 / $(stat -c %s "$1") + 1))
    for ((; copies > 0; copies--)); do printf '%s\0' "$1"; done | xargs -0 cat
}

# timed CORES ARGUMENTS...: runs boardjudge on those cores, and prints its wall seconds, CPU seconds and peak kB.
timed() {
    rm -f "$work"/out.*
    command time -o "$work/time" -f '%e %U %S %M' taskset -c "$1" "$boardjudge" "${@:2}" >/dev/null 2>"$work/log" ||
        { cat "$work/log" >&2; exit 1; }
    awk '{ print $1, $2 + $3, $4 }' "$work/time"
}

median() { sort -n "$1" | sed -n "$(((rounds + 1) / 2))p"; }

# compare LABEL IN OUT FLAGS...: converts on one core and on two by turns, and checks that a file gets the same bytes.
compare() {
    local label=$1 round cores
    shift
    rm -f "$work"/times-* "$work/sums"
    for ((round = 0; round < rounds; round++)); do
        for cores in 0 0,1; do
            timed "$cores" convert "$@" >>"$work/times-$cores"
            [[ $2 == - ]] || cksum <"$2" >>"$work/sums"
        done
    done
    [[ $2 == - || $(sort -u "$work/sums" | wc -l) == 1 ]] || { echo "$label: the bytes differ" >&2; exit 1; }
    echo "$(median "$work/times-0") $(median "$work/times-0,1")" | awk -v label="$label" \
        '{ printf "%-24s %9.2f %9.2f %8.2f %9.2f %9.2f %8.0f\n", label, $1, $4, $1 / $4, $2, $5, $6 / 1000 }'
}

timed 0,1 generate --count 1e6 --out "$work/out.txt" |
    awk '{ printf "generate: 1,000,000 boards in %.2f s on two cores, in %.0f MB\n", $1, $3 / 1000 }'

"$boardjudge" convert "$games" - --to fen --rules standard >"$work/games.fen"
repeat "$work/games.fen" 200000000 >"$work/large.epd"
repeat "$games" 100000000 >"$work/large.pgn"
sync "$work"/large.*
positions=$(wc -l <"$work/games.fen")
echo "EPD: $(wc -l <"$work/large.epd") positions;" \
    "PGN: $((positions * $(stat -c %s "$work/large.pgn") / $(stat -c %s "$games"))) positions"

printf '%-24s %9s %9s %8s %9s %9s %8s\n' convert '1 core, s' '2 cores' speed-up 'CPU on 1' 'CPU on 2' 'peak, MB'
compare "EPD to lines, discarded" "$work/large.epd" -
compare "PGN to lines, discarded" "$work/large.pgn" -
compare "EPD to a file of lines" "$work/large.epd" "$work/out.txt"
compare "PGN to a file of lines" "$work/large.pgn" "$work/out.txt"
compare "EPD to a .p24 file" "$work/large.epd" "$work/out.p24" --skip-bad
