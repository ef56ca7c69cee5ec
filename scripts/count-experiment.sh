#!/usr/bin/env bash
# Does the counted gate stay exact on a busy machine?
#
#   scripts/count-experiment.sh [COUNT]
#
# Beside four busy loops, compares the C starter COUNT times (20 by default) with a copy of itself, and as often with
# a version that does 1% more work. It exits 1 if any verdict is wrong, or if any comparison takes 15 s.
# BOARDJUDGE names the executable to try, and the default is a new release build. NICE is the loops' niceness.
set -euo pipefail
cd "$(dirname "$0")/.."

count=${1:-20}
if [[ -z ${BOARDJUDGE:-} ]]; then
    cargo build --quiet --release --locked -p boardjudge
    BOARDJUDGE=${CARGO_TARGET_DIR:-target}/release/boardjudge
fi
work=$(mktemp -d)
loops=()
trap '((${#loops[@]} == 0)) || kill "${loops[@]}"; rm -rf "$work"' EXIT

cp harness/entry/kit/starters/starter.c "$work/old.c"
cp harness/entry/kit/starters/starter.c "$work/copy.c"
{
    sed '/^void validate_boards/,$d' harness/entry/kit/starters/starter.c
    cat <<'END'
static volatile char sink;

void validate_boards(const struct board *boards, size_t count, char *answers) {
    for (size_t i = 0; i < count; i++) answers[i] = verdict(boards[i].line, boards[i].length);
    for (size_t i = 0; i < count; i += 100) sink = verdict(boards[i].line, boards[i].length);
}
END
} > "$work/more.c"

for _ in 1 2 3 4; do
    # A loop ends by itself, even if this script is killed.
    timeout $((count * 30 + 30)) nice -n "${NICE:-0}" sh -c 'while :; do :; done' &
    loops+=($!)
done

failed=0
for trial in copy:unchanged:0 more:slower:1; do
    IFS=: read -r name verdict status <<< "$trial"
    right=0 longest=0
    for ((run = 0; run < count; run++)); do
        start=${EPOCHREALTIME/[.,]/} code=0
        "$BOARDJUDGE" compare "$work/old.c" "$work/$name.c" --instructions --threshold 0.5 --fail-inconclusive \
            --out "$work/out" --force > /dev/null 2>&1 || code=$?
        took=$(((${EPOCHREALTIME/[.,]/} - start) / 1000))
        ((took < longest)) || longest=$took
        row=$(grep ',instructions,' "$work/out/compare.csv")
        [[ $code != "$status" || $row != *",$verdict,"* ]] || right=$((right + 1))
        cut -d, -f7 <<< "$row" >> "$work/$name.ratios"
    done
    ratios=$(sort -u "$work/$name.ratios" | paste -sd' ')
    echo "$name: $verdict in $right of $count; ratios seen: $ratios; the longest took $longest ms"
    ((right == count && longest < 15000)) || failed=1
done
exit $failed
