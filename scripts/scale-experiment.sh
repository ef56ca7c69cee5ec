#!/usr/bin/env bash
# The judge's time and own memory on large and on misbehaving contests:
# scale-experiment.sh BOARDJUDGE [CLASS_SIZE [EARLIER_BOARDJUDGE]]
# An earlier build judges the same class for comparison.
set -euo pipefail
size=${2:-500}
earlier=${3:+$(realpath "$3")}
# shellcheck source=scripts/contests.sh
source "$(dirname "$0")/contests.sh"

# measure CONTEST [LABEL]: judges it, and leaves the milliseconds in `took`.
# Reads the high-water mark of the judge's own process, since `time` would report its largest compiler or entry.
measure() {
    local start=${EPOCHREALTIME/./} judge peak=0 now
    "$boardjudge" judge "$1" >/dev/null 2>"$1.log" &
    judge=$!
    while now=$(awk '/^VmHWM/ { print $2 }' "/proc/$judge/status" 2>/dev/null) && [[ -n $now ]]; do
        peak=$now
        sleep 0.1
    done
    wait "$judge" || fail "$(cat "$1.log")"
    took=$(((${EPOCHREALTIME/./} - start) / 1000))
    printf '%-20s %4d entries %5d.%d s %4d MB   %s\n' "${2:-$1}" "$(($(wc -l <"$1/run/leaderboard.csv") - 1))" \
        $((took / 1000)) $((took / 100 % 10)) $((peak / 1024)) \
        "$(tail -n +2 "$1/run/leaderboard.csv" | cut -d, -f4 | sort | uniq -c | xargs)"
}

"$boardjudge" init misbehaving >/dev/null
sed -i 's/^wall_seconds = .*/wall_seconds = 5/; s/^memory_mb = .*/memory_mb = 100/' misbehaving/contest.toml
for source in "$project"/harness/tests/misbehaving/*.c; do
    entry=misbehaving/entries/$(basename "$source" .c)
    mkdir "$entry"
    cp "$source" "$project/harness/tests/misbehaving/common.h" "$entry"
done
measure misbehaving

"$boardjudge" init ordinary --solutions >/dev/null
for number in $(seq 30); do
    sed "\$a /* $number */" ordinary/kit/starters/starter-c.c >"ordinary/entries/entry-$number.c"
done
measure ordinary

# resubmit CONTEST: changes one right entry, and judges again.
resubmit() {
    local whole=$took entries=("$1"/entries/*1.c)
    echo '/* A second version. */' >>"${entries[0]}"
    measure "$1" "  one resubmission"
    echo "  That is $((took * 100 / whole)).$((took * 1000 / whole % 10))% of the first judging."
}

class class "$size"
measure class
ours=$took
resubmit class

if [[ -n $earlier ]]; then
    boardjudge=$earlier class earlier-class "$size"
    boardjudge=$earlier measure earlier-class
    echo "This build judges the class in $((ours * 100 / took))% of the earlier one's time."
fi

class graded-class $((size / 10))
echo '[grading]' >>graded-class/contest.toml
measure graded-class
resubmit graded-class

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$scratch/chromium")
((EUID != 0)) || flags+=(--no-sandbox)

draw() {
    local start=${EPOCHREALTIME/./}
    chromium "${flags[@]}" --screenshot=page.png "$1" >/dev/null 2>&1
    echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

# The first start also makes Chromium's profile.
draw about:blank >/dev/null
echo "Chromium starts and draws a blank page in $(draw about:blank) ms," \
    "and the leaderboard of $size in $(draw "file://$scratch/class/run/leaderboard.html") ms."
