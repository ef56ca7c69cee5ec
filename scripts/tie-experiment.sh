#!/usr/bin/env bash
# How well the speed round tells noise from a difference: tie-experiment.sh BOARDJUDGE [CONTESTS]
# Each contest has two copies of an entry that works for about 50 ms, and one that does 10% more work.
set -euo pipefail
# shellcheck source=scripts/contests.sh
source "$(dirname "$0")/contests.sh"
contests=${2:-20}

worker() {
    { echo "#define STEPS $3 /* $2 */" && cat "$project/scripts/worker.c"; } >"$1/entries/$2.c"
}

new_contest() {
    "$boardjudge" init "$1" --solutions >/dev/null
    sed -i 's/^count = .*/count = 100/' "$1/contest.toml"
}

new_contest trial
worker trial trial 200000000
"$boardjudge" judge trial >/dev/null 2>&1
steps=$((200000000 * 50000000 / $(column trial/run trial 10)))

shared=0 lower=0
for number in $(seq "$contests"); do
    new_contest "$number"
    worker "$number" one "$steps"
    worker "$number" copy "$steps"
    worker "$number" slower $((steps * 11 / 10))
    "$boardjudge" judge "$number" >/dev/null 2>&1
    one=$(column "$number/run" one 1) copy=$(column "$number/run" copy 1) slower=$(column "$number/run" slower 1)
    echo "contest $number: ranks $one, $copy and $slower; the first took $(($(column "$number/run" one 10) / 1000)) us"
    shared=$((shared + (one == copy)))
    lower=$((lower + (slower > one && slower > copy)))
done
echo "The copies shared a rank in $shared of $contests contests, and the slower entry ranked lower in $lower."
((shared * 20 >= contests * 19 && lower * 20 >= contests * 19)) || fail "both should be at least 19 in 20"
