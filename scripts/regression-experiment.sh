#!/usr/bin/env bash
# How often is the regression gate right, with its default flags?
#
#   scripts/regression-experiment.sh BOARDJUDGE [TRIES [ROW...]]
#
# Makes TRIES comparisons (20 by default) for each ROW (all by default), every second one beside four busy processes.
# It prints a line for each row, and exits 1 if any misses its target. The rows are in `targets` below.
#
# The row slower-build compiles these sources once more, so BOARDJUDGE must have been built from them too. SLOWER may
# name such a build instead. BRANCHES is the number of random branches that should slow the C starter by a tenth.
# BUSY is another number of busy processes, such as 0 on a machine that is busy already.
set -euo pipefail
slower=${SLOWER:+$(realpath "$SLOWER")}
# shellcheck source=scripts/contests.sh
source "$(dirname "$0")/contests.sh"
tries=${2:-20}
starters=$project/harness/entry/kit/starters

# Each row has the exit code that is right, how many tries of 20 must give it, and a code that none may give.
targets=(
    same:0:19:1 renamed:0:19:1 native:0:19:1 same-python:0:19:1 refactored:0:19:1
    more-work:1:19:- mispredictions:1:18:- fewer-instructions:1:20:-
    slower-python:1:19:0 slower-program:1:19:0
    same-build:0:19:1 slower-build:1:18:- same-stored:0:0:1
    history:0:18:- ratio:0:18:-
)
rows=("${@:3}")
((${#rows[@]})) || rows=("${targets[@]%%:*}")

loops=()
stop_loops() {
    ((${#loops[@]})) || return 0
    kill "${loops[@]}"
    wait "${loops[@]}" 2>/dev/null || true
    loops=()
}
trap 'stop_loops; rm -rf "$scratch"' EXIT

# Each loop also ends by itself when this script has gone.
start_loops() {
    for _ in $(seq "${BUSY:-4}"); do
        bash -c "while [[ -d /proc/$$ ]]; do for ((i = 0; i < 100000; i++)); do :; done; done" &
        loops+=($!)
    done
}

# c_entry PERCENT STATEMENTS: the C starter, which does so many percent of its boards twice and runs the statements for each.
c_entry() {
    sed '/^void validate_boards/,$d' "$starters/starter.c"
    cat <<END
static volatile size_t again = $1;
static volatile char sink;
void validate_boards(const struct board *boards, size_t count, char *answers) {
    for (size_t i = 0; i < count; i++) {
        answers[i] = verdict(boards[i].line, boards[i].length);
        ${2:-}
    }
    for (size_t i = 0; i < count * again / 100; i++) sink = verdict(boards[i].line, boards[i].length);
}
END
}

# Branches that cannot be predicted if the mask is 1, and always go one way if it is 0.
branches() {
    echo "static volatile unsigned long long mask = $1; static unsigned long long x = 1; unsigned long long bit = mask;
        for (int n = 0; n < ${BRANCHES:-32}; n++) {
            x = x * 6364136223846793005ull + 1442695040888963407ull;
            if (x >> 63 & bit) __asm__ volatile(\"nop\"); else __asm__ volatile(\"nop; nop\");
        }"
}

python_entry() {
    sed 's/^def validate_boards/def once/' "$starters/starter.py"
    cat <<END
def validate_boards(boards, answers):
    once(boards[: len(boards) * $1 // 100], answers)
    once(boards, answers)
END
}

program_main='
#include <stdio.h>
static char lines[20000][128], answers[20000];
static struct board boards[20000];
int main(void) {
    size_t count = 0;
    for (; count < 20000 && fgets(lines[count], sizeof *lines, stdin); count++) {
        lines[count][strcspn(lines[count], "\r\n")] = 0;
        boards[count] = (struct board){lines[count], strlen(lines[count])};
    }
    judge(boards, count, answers);
    fwrite(answers, 1, count, stdout);
}'

write_entries() {
    mkdir copy native native-copy
    c_entry 0 | tee usual.c copy/usual.c renamed.c native/usual.c >native-copy/usual.c
    echo 'flags = ["-O3", "-march=native"]' | tee native/entry.toml >native-copy/entry.toml
    c_entry 0 '__asm__ volatile("nop");' >refactored.c
    c_entry 3 >more.c
    c_entry 0 "$(branches 0)" >predictable.c
    c_entry 0 "$(branches 1)" >unpredictable.c
    c_entry 0 '__asm__ volatile(".rept 1000\nnop\n.endr");' >padded.c
    c_entry 0 'static volatile unsigned long long by = 3; unsigned long long x = i, d = by;
        for (int n = 0; n < 130; n++) x = ~x / d;
        sink = (char)x;' >dividing.c
    python_entry 0 | tee usual.py >copy/usual.py
    python_entry 30 >more.py
    for percent in 0 30; do
        { c_entry $percent | sed 's/validate_boards/judge/'; echo "$program_main"; } >program-$percent.c
    done
    cp "$boardjudge" copy/boardjudge
}

# A build whose `table` does a twentieth of each batch twice.
build_slower() {
    local work=${CARGO_TARGET_DIR:-$project/target}/regression-experiment profile=release folder=release
    if "$boardjudge" bench --quick --solver simd --rounds 1 --json --no-save 2>/dev/null | grep '"debug_build": true' >/dev/null; then
        profile=dev folder=debug
    fi
    mkdir -p "$work/sources"
    (cd "$project" && git ls-files -z | xargs -0 cp --parents --preserve=timestamps -t "$work/sources")
    sed -i '/fn solve(&self/a let again = lines.len() / 20; solve(rules, &lines[..again], &mut verdicts[..again]);' \
        "$work/sources/solvers/src/table/mod.rs"
    (cd "$work/sources" && cargo build --profile $profile --locked --quiet --target-dir "$work/target")
    slower=$work/target/$folder/boardjudge
}

# Twelve commits, of which the fourth and the ninth add work. The others change a comment, or one instruction.
write_history() {
    local percent=0
    git init --quiet history
    for number in $(seq 12); do
        [[ $number != [49] ]] || percent=$((percent + 5))
        c_entry $percent "__asm__ volatile(\".rept $((number / 2))\\nnop\\n.endr\"); /* $number */" >history/mine.c
        git -C history add mine.c
        git -C history -c user.name=test -c user.email=test@example.org commit --quiet --message "Change $number"
    done
}

compare() {
    "$boardjudge" compare "$@" --out result --force
}

compare_builds() {
    local status=0
    compare "$boardjudge" "$slower" || status=$?
    # A failure in another row alone does not count.
    ((status != 1)) || grep -q '^table,.*,yes,' result/compare.csv || status=4
    return $status
}

compare_stored() {
    [[ -d later ]] || "$boardjudge" bench --out later
    rm -rf earlier
    mv later earlier
    "$boardjudge" bench --out later && compare earlier later
}

# These two give 0 if the result is right.
history_marks_two() {
    "$boardjudge" bench history/mine.c --commits HEAD --out commits --force || (($? == 3)) || return 2
    [[ $(awk -F, '$(NF - 3) != "" && NR > 1 { print $NF }' commits/history.csv | tr -d '\r' | sort -u | paste -sd,) == "Change 4,Change 9" ]]
}

ratio_is_true() {
    "$boardjudge" generate --count 10000 --sources play=1 --mix 0,95,5 --seed "$RANDOM" --out games.txt --force
    "$boardjudge" demo --dataset games.txt --out demo --force
    "$boardjudge" bench --dataset games.txt --quick --solver table,simd --out bench --force
    awk -F, 'FNR == 1 { file++; for (i = 1; i <= NF; i++) if ($i == "ns_per_board") column = i; next }
        { ns[file, $(file == 1 ? 2 : 1)] = $column }
        END { demo = ns[1, "table"] / ns[1, "simd"]; bench = ns[2, "table"] / ns[2, "simd"]
              printf "%.2f\n", demo / bench >>"ratios"
              exit !(demo / bench >= 0.8 && demo / bench <= 1.2) }' demo/leaderboard.csv bench/bench.csv
}

once() {
    case $1 in
    same) compare usual.c copy/usual.c ;;
    renamed) compare usual.c renamed.c ;;
    native) compare native native-copy ;;
    same-python) compare usual.py copy/usual.py ;;
    refactored) compare usual.c refactored.c ;;
    more-work) compare usual.c more.c ;;
    mispredictions) compare predictable.c unpredictable.c ;;
    fewer-instructions) compare padded.c dividing.c ;;
    slower-python) compare usual.py more.py ;;
    slower-program) compare program-0.c program-30.c ;;
    same-build) compare "$boardjudge" copy/boardjudge ;;
    slower-build) compare_builds ;;
    same-stored) compare_stored ;;
    history) history_marks_two ;;
    ratio) ratio_is_true ;;
    esac
}

for row in "${rows[@]}"; do
    [[ " ${targets[*]} " == *" $row:"* ]] || fail "there is no row $row; choose among ${targets[*]%%:*}"
done
write_entries
write_history
[[ " ${rows[*]} " != *" slower-build "* || -n $slower ]] || build_slower

missed=0
printf '%-19s %5s %6s %6s %6s %6s %8s %7s  %s\n' row tries 'exit 0' 'exit 1' 'exit 3' other longest ratio target
for row in "${rows[@]}"; do
    IFS=: read -r _ right needed never < <(printf '%s\n' "${targets[@]}" | grep "^$row:")
    seen=(0 0 0 0 0) longest=0
    : >ratios
    for ((try = 0; try < tries; try++)); do
        # `bench` reads wall time, so its own ratio holds only on a quiet machine.
        [[ $row == ratio ]] || ((try % 2 == 0)) || start_loops
        start=$SECONDS status=0
        rm -f result/compare.csv
        once "$row" >log 2>&1 || status=$?
        stop_loops
        ((status != 2 && status <= 4)) || fail "$row: $(cat log)"
        seen[status]=$((seen[status] + 1))
        longest=$((SECONDS - start > longest ? SECONDS - start : longest))
        [[ ! -f result/compare.csv ]] || sed -E 's/"[^"]*"//g' result/compare.csv |
            awk -F, -v row="$row" '$3 == "time" && $7 && (row != "slower-build" || $1 == "table") { print $7 }' >>ratios
    done
    verdict=met
    ((seen[right] * 20 >= needed * tries)) || verdict=MISSED
    [[ $never == - ]] || ((seen[never] == 0)) || verdict=MISSED
    [[ $verdict == met ]] || missed=1
    median=$(sort -n ratios | awk '{ all[NR] = $1 } END { if (NR) printf "%.3f", all[int((NR + 1) / 2)] }')
    printf '%-19s %5d %6d %6d %6d %6d %6d s %7s  %s\n' "$row" "$tries" "${seen[0]}" "${seen[1]}" "${seen[3]}" "${seen[4]}" \
        "$longest" "$median" "$verdict"
done
exit $missed
