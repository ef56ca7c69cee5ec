#!/usr/bin/env bash
# Builds a sketch of the player as a UCI engine for this machine, with a clock that runs as an Uno's would.
# Usage: host-player.sh SKETCH_FOLDER PROGRAM [COMPILER_ARGUMENT...]. `boardjudge sketch` writes such a folder.
set -euo pipefail
(($# >= 2)) || { sed -n '2,3s/^# //p' "$0" >&2 && exit 2; }
sources=$1/src program=$2 host=$(dirname "$0")/../avr-bench/firmware/tuner/host.c
shift 2

files=("$host")
for file in "$sources"/*.c; do
    [[ $file == */ram.c ]] || files+=("$file")
done
mapfile -t wraps < <(sed -n 's/^WRAP([^,]*, \([a-z_]*\),.*/-Wl,--wrap=\1/p' "$host")
cc -std=gnu11 -O2 -Wall -Wextra -Werror -I"$sources" -o "$program" "${files[@]}" "${wraps[@]}" "$@"
