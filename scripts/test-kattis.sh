#!/usr/bin/env bash
# Has problemtools verify exported packages, and score their submissions as boardjudge does.
# Usage: test-kattis.sh BOARDJUDGE
set -euo pipefail
boardjudge=$(realpath "$1")
verifyproblem=$(realpath "$(dirname "$0")/..")/.tools/kattis/bin/verifyproblem
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

verify() {
    "$verifyproblem" "$1" 2>&1 | tee "$1.log" || fail "verifyproblem does not accept $1"
}

"$boardjudge" init cup --seed 8127364512983 --rules strict --scoring 2,50,1,0 >/dev/null
sed -i -e 's/^title = .*/title = "Échecs \& mat: 100% #1"/' -e 's/^tiebreak = .*/tiebreak = "claimed"/' cup/contest.toml

"$boardjudge" export cup --kattis scoring --points
# A further wrong submission, which earns some of each kind of points, in lower case and with stray characters.
cat >scoring/submissions/partially_accepted/guesses.c <<'END'
#include <stdio.h>
int main(void) {
    puts("Time To Validate = 0.5 seconds");
    for (int board = 1; board <= 9000; board++) printf("%c%s", board % 97 ? "ivcC"[board % 4] : '?', board % 50 ? "" : "\r\n");
}
END
verify scoring
cp scoring/submissions/*/*.c cup/entries/
"$boardjudge" judge cup >/dev/null
for name in starter always_valid guesses; do
    ours=$(python3 -c 'import csv, sys; print(*(row["points"] for row in csv.DictReader(sys.stdin) if row["entry"] == sys.argv[1]))' \
        "$name" <cup/run/leaderboard.csv)
    grep -qE "$name\.c.* OK: AC \($ours\)" scoring.log || fail "problemtools does not give $name.c our $ours points"
    echo "Both give $name.c $ours points."
done

"$boardjudge" export cup --kattis passfail
verify passfail
grep -qE 'always_valid\.c.* OK: WA' passfail.log || fail "the default package accepts wrong answers"
