#!/usr/bin/env bash
# Fits the player's evaluation to positions that Stockfish has played and scored, and rewrites its weights.c.
# Usage: tune-player.sh [POSITIONS:DEPTH:SEED...]. Each argument is one Stockfish, and they run side by side.
# With LABELS=FILE, the positions are kept there and used again.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
labels=$(realpath "${LABELS:-$scratch/labels}")
(($# > 0)) || set -- 450000:4:1 450000:6:1 750000:4:2 750000:4:3
cd "$(dirname "$0")/../avr-bench/firmware"

build() {
    cc -std=gnu11 -O2 -Wall -Wextra -Werror -ffunction-sections -Wl,--gc-sections -Iengine -Iplayer/src \
        engine/{attacks,board,fen,legality,moves,play,san}.c player/src/{attack_map,game,position}.c "$@" -lm
}
if [[ ! -s $labels ]]; then
    build tuner/label.c player/src/notation.c -o "$scratch/label"
    labellers=()
    for batch; do
        IFS=: read -ra settings <<<"$batch"
        PATH=$PATH:/usr/games "$scratch/label" stockfish "${settings[@]}" >"$scratch/$batch" &
        labellers+=($!)
    done
    for labeller in "${labellers[@]}"; do
        wait "$labeller"
    done
    (cd "$scratch" && cat "$@" >new)
    mv "$scratch/new" "$labels"
fi
build tuner/fit.c player/src/{evaluate,pawns}.c -o "$scratch/fit"
{
    echo "/* Written by scripts/tune-player.sh, from $(wc -l <"$labels") positions that Stockfish labelled. */"
    "$scratch/fit" <"$labels"
} >"$scratch/weights.c"
cp "$scratch/weights.c" player/src/weights.c
