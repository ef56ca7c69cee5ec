#!/usr/bin/env bash
# Tunes the player's evaluation by self-play on this machine, and rewrites its weights.c.
# Usage: tune-player.sh [ROUNDS [GAMES [NODES]]], with the games of each round and the nodes of each move.
set -euo pipefail
cd "$(dirname "$0")/../avr-bench/firmware"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cc -std=gnu11 -O2 -flto -Wall -Wextra -Werror -DTUNING -Iengine -Iplayer/src -o "$scratch/tuner" tuner/tuner.c \
    engine/{attacks,board,fen,legality,moves,order,play}.c \
    player/src/{candidates,evaluate,game,position,search,table}.c -lm
nice -n 19 "$scratch/tuner" "${1:-3}" "${2:-1000}" "${3:-600}" >"$scratch/weights.c"
cp "$scratch/weights.c" player/src/weights.c
