#!/usr/bin/env bash
# Whether grades are fair and stay put: grade-experiment.sh BOARDJUDGE TRIES ENTRY.c [OTHER.c...]
# ENTRY.c is a correct function entry, best one halfway between the pace-setters. Each try is a fresh judging of twelve
# copies of it, the starter, the starter without one rule, and the others. Every second try has two busy loops beside it.
set -euo pipefail
tries=${2:?give the number of tries}
mapfile -t entries < <(realpath "${3:?give a correct function entry in C}" "${@:4}")
# shellcheck source=scripts/contests.sh
source "$(dirname "$0")/contests.sh"

"$boardjudge" init cup >/dev/null
echo '[grading]' >>cup/contest.toml
for number in $(seq -w 12); do
    sed "\$a /* $number */" "${entries[0]}" >"cup/entries/copy-$number.c"
done
cp cup/solutions/starter-c.c cup/entries/starter.c
sed 's/BACK_RANK_PAWN = true/BACK_RANK_PAWN = false/' cup/solutions/starter-c.c >cup/entries/no-rule.c
for entry in "${entries[@]:1}"; do
    cp "$entry" "cup/entries/other-$(basename "$entry")"
done

# grade RUN: judges into that folder, and writes RUN.csv.
grade() {
    "$boardjudge" judge cup --out "$1" >/dev/null 2>judge.log || fail "$(cat judge.log)"
    "$boardjudge" grades "$1" --out "$1.csv" --force >/dev/null
}

# spread FILE...: the copies' highest grade less their lowest.
spread() {
    awk -F, '$1 ~ /^copy/ { print $3 }' "$@" | sort -n | awk 'NR == 1 { low = $1 } END { printf "%.2f", $1 - low }'
}

at_most() {
    awk -v value="$1" -v most="$2" 'BEGIN { exit !(value <= most) }'
}

problems=()
for try in $(seq "$tries"); do
    loops=()
    if ((try % 2 == 0)); then
        for _ in 1 2; do
            # Each loop ends by itself when this script has gone.
            (while kill -0 $$ 2>/dev/null; do :; done) &
            loops+=($!)
        done
    fi
    sed -i "s/^seed = .*/seed = 1$RANDOM$RANDOM$RANDOM/" cup/contest.toml
    grade "run-$try"
    ((${#loops[@]} == 0)) || kill "${loops[@]}"
    echo "try $try, beside ${#loops[@]} busy loops: the copies lie within $(spread "run-$try.csv");" \
        "$(awk -F, 'NR > 1 && $1 !~ /^copy-(0[2-9]|1)/ { printf "%s %s; ", $1, $3 }' "run-$try.csv")"
    at_most "$(spread "run-$try.csv")" 1 || problems+=("in try $try, the copies lie more than 1 mark apart")
    at_most "$(awk -F, '$1 == "no-rule" { print $3 }' "run-$try.csv")" 55 || problems+=("a missing rule earns over 55")
done
echo "Across all tries, the copies lie within $(spread run-*.csv)."
at_most "$(spread run-*.csv)" 2 || problems+=("across the tries, the copies lie more than 2 marks apart")

cp "run-$tries.csv" before.csv
echo '/* A second version. */' >>cup/entries/copy-12.c
grade "run-$tries"
if cmp -s <(grep -v ^copy-12, before.csv) <(grep -v ^copy-12, "run-$tries.csv"); then
    echo "After one resubmission, every other row is the same."
else
    problems+=("a resubmission changed another row")
fi

for entry in cup/entries/{copy-01,starter,no-rule}.c cup/entries/other-*; do
    [[ -f $entry ]] || continue
    predicted=$("$boardjudge" check "$entry" --kit cup/kit --seconds 0 | awk '/^Predicted grade/ { print $3 }') || true
    given=$(awk -F, -v id="$(basename "${entry%.*}")" '$1 == id { print $3 }' run-1.csv)
    echo "$(basename "$entry"): check predicts $predicted, and the first try gave $given"
    at_most "$(awk -v a="$predicted" -v b="$given" 'BEGIN { print (a > b ? a - b : b - a) }')" 2 ||
        problems+=("the prediction for $entry is more than 2 marks off")
done
((${#problems[@]} == 0)) || fail "$(printf '%s; ' "${problems[@]}")"
