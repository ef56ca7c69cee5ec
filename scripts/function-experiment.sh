#!/usr/bin/env bash
# How well the function clock tells noise from a difference: function-experiment.sh BOARDJUDGE [TRIES [BUSY_LOOPS]]
# Each contest has 30 copies of the C starter, and one that validates a twentieth of its boards a second time.
set -euo pipefail
# shellcheck source=scripts/contests.sh
source "$(dirname "$0")/contests.sh"
tries=${2:-20}

# Each loop ends by itself when this script has gone.
for _ in $(seq "${3:-0}"); do
    (while kill -0 $$ 2>/dev/null; do :; done) &
done

# entry CONTEST NAME PERCENT: all entries have the same code, so that only the amount of work differs.
entry() {
    sed '/^void validate_boards/,$d' "$1/kit/starters/starter-c.c" >"$1/entries/$2.c"
    cat >>"$1/entries/$2.c" <<END
static volatile size_t percent = $3; /* $2 */
void validate_boards(const struct board *boards, size_t count, char *answers) {
    for (size_t done = 0, i = 0, all = count * percent / 100; done < all; done++, i = i + 1 < count ? i + 1 : 0)
        answers[i] = verdict(boards[i].line, boards[i].length);
}
END
}

"$boardjudge" init cup --solutions >/dev/null
for number in $(seq -w 30); do entry cup "copy-$number" 100; done
entry cup slower 105

shared=0 lower=0
for number in $(seq "$tries"); do
    sed -i "s/^seed = .*/seed = $RANDOM$RANDOM$RANDOM/" cup/contest.toml
    start=$SECONDS
    "$boardjudge" judge cup --out "run-$number" >/dev/null 2>&1
    worst=$(awk -F, '$2 ~ /^copy/ { print $1 }' "run-$number/leaderboard.csv" | sort -n | tail -1)
    slower=$(column "run-$number" slower 1)
    echo "try $number: the copies' worst rank is $worst, and the slower entry's is $slower, in $((SECONDS - start)) s"
    shared=$((shared + (worst == 1)))
    lower=$((lower + (slower > worst)))
done
echo "Of $tries tries, the copies shared a rank in $shared, and the slower entry ranked lower in $lower."
((shared * 20 >= tries * 19 && lower * 20 >= tries * 19)) || fail "each should be at least 19 in 20"
