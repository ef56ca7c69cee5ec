#!/usr/bin/env bash
# Plays `player` on an Uno, at one second a move, against mcu-max on a Mega and against Stockfish 15.1 at 1800.
# Then python-chess replays every game. It exits 1 on a forfeit, or on a score below 90% and 50%.
# Usage: player-strength.sh BOARDJUDGE MCU_MAX_FOLDER OUT [MATCH_FLAG...]. Run it again to resume.
# GAMES sets the length of each match, and OPPONENTS picks from "mcu-max stockfish".
set -euo pipefail
(($# >= 3)) || { sed -n '2,5s/^# //p' "$0" >&2 && exit 2; }
boardjudge=$1 sources=$2 out=$3 scripts=$(dirname "$0")
shift 3

mkdir -p "$out/opponent/mcu-max"
cp "$scripts/../avr-bench/firmware/opponents/mcu-max/mcu-max.ino" "$sources"/mcu-max.[ch] "$out/opponent/mcu-max"
if ! "$out/python/bin/python" -c 'import chess' 2>/dev/null; then
    python3 -m venv "$out/python"
    "$out/python/bin/pip" install --quiet --disable-pip-version-check chess==1.11.2
fi

failed=0
for opponent in ${OPPONENTS:-mcu-max stockfish}; do
    case $opponent in
    mcu-max) least=0.9 side=("$out/opponent/mcu-max" --mcu "atmega328p,atmega2560" --setup-time 3600) ;;
    stockfish)
        # Later versions have another scale.
        version=$(PATH=$PATH:/usr/games stockfish quit)
        [[ $version == 'Stockfish 15.1 '* ]] || { echo "this needs Stockfish 15.1" >&2 && exit 2; }
        least=0.5 side=(uci:stockfish --option-b UCI_LimitStrength=true --option-b UCI_Elo=1800)
        ;;
    *) echo "unknown opponent: $opponent" >&2 && exit 2 ;;
    esac
    "$boardjudge" match player "${side[@]}" --games "${GAMES:-200}" --movetime 1 --out "$out/$opponent" --force "$@"
    "$out/python/bin/python" "$scripts/replay-games.py" "$out/$opponent" || failed=1
    awk -F, -v least="$least" 'NR == 2 { exit $6 < least }' "$out/$opponent/match.csv" || failed=1
done
exit "$failed"
