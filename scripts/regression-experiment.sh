#!/usr/bin/env bash
# How often does `compare` raise a false alarm, and how often does it catch a 5% slowdown?
#
#   scripts/regression-experiment.sh [COUNT [TRIAL...]]
#
# Makes COUNT comparisons (40 by default) for each TRIAL (all five by default), and prints one line for each trial.
# A COUNT of 0 only builds. It exits 1 if over 1 in 40 raise a false alarm, or under 36 in 40 catch the slowdown.
set -euo pipefail
cd "$(dirname "$0")/.."

count=${1:-40}
trials=("${@:2}")
((${#trials[@]})) || trials=(same-entry slower-entry same-build slower-build same-stored)
target=${CARGO_TARGET_DIR:-$PWD/target}
work=$target/regression-experiment
boardjudge=$work/boardjudge

# When `table` has answered a batch, it waits until the batch has lasted so many twentieths of the time that it took.
# Two such builds differ in one constant, so their code lies alike and nothing adds to the planted 5%.
plant() {
    local file lines='struct Wait(std::time::Instant); let _wait = Wait(std::time::Instant::now());'
    lines+=" impl Drop for Wait { fn drop(&mut self) { let end = self.0.elapsed() * std::hint::black_box($1) / 20;"
    lines+=' while self.0.elapsed() < end {} } }'
    file=$(git grep -l 'impl Solver for Table' solvers/src)
    sed "/fn solve(&self/a $lines" "$file" > "$work/sources/$file"
}

build() {
    local sources=$work/sources digest
    digest=$(git ls-files -z -- Cargo.toml Cargo.lock '*/*' ':!docs' ':!scripts' |
        xargs -0 cat scripts/regression-experiment.sh | cksum)
    [[ -x $work/boardjudge-slower && $(cat "$work/digest" 2>/dev/null) == "$digest" ]] && return
    rm -rf "$sources" "$work/digest"
    mkdir -p "$sources"
    git ls-files -z | xargs -0 cp --parents -t "$sources"
    plant 20
    compile "$boardjudge"
    plant 21
    compile "$work/boardjudge-slower"
    echo "$digest" > "$work/digest"
}

compile() {
    cargo build --release --locked --quiet --manifest-path "$work/sources/Cargo.toml" --target-dir "$work/target"
    cp "$work/target/release/boardjudge" "$1"
}

# An entry that hashes its input so many times. Its answers are equally wrong on both sides.
entry() {
    cat > "$work/$1.c" <<END
#include <stdio.h>
static unsigned char input[1 << 20];
int main(void) {
    size_t size = fread(input, 1, sizeof input, stdin), hash = 0;
    for (int pass = 0; pass < $2; pass++)
        for (size_t at = 0; at < size; at++) hash = (hash ^ input[at]) * 1099511628211u;
    for (size_t at = 0; at < size; at++)
        if (input[at] == '\n') putchar('V');
    return hash == 42;
}
END
}

record() {
    [[ -d $work/later ]] && rm -rf "$work/earlier" && mv "$work/later" "$work/earlier"
    "$boardjudge" bench --out "$work/later" > /dev/null 2>&1
}

# Prints the outcome of one comparison. A slowdown counts as caught only in the row where it was planted.
compare() {
    local row=$1 status=0
    "$boardjudge" compare "$work/$2" "$work/$3" "${@:4}" --out "$work/result" --force > "$work/log" 2>&1 || status=$?
    ((status < 2)) || { cat "$work/log" >&2; exit 2; }
    if ((status == 1)) && grep -q "^$row,.*,yes," "$work/result/compare.csv"; then
        echo regression
    elif grep -q ,inconclusive, "$work/result/compare.csv"; then
        echo inconclusive
    else
        echo passed
    fi
}

once() {
    case $1 in
        same-entry) compare '.*' usual.c usual.c --seed "$RANDOM" ;;
        slower-entry) compare slower usual.c slower.c --seed "$RANDOM" ;;
        same-build) compare '.*' boardjudge boardjudge-copy --seed "$RANDOM" ;;
        slower-build) compare table boardjudge boardjudge-slower --seed "$RANDOM" ;;
        same-stored) record && compare '.*' earlier later ;;
        *) echo "unknown trial $1" >&2; exit 2 ;;
    esac
}

build
cp "$boardjudge" "$work/boardjudge-copy"
entry usual 20
entry slower 21

missed=0
for trial in "${trials[@]}"; do
    ((count > 0)) || break
    [[ $trial == same-stored ]] && record
    start=$SECONDS
    for ((done = 0; done < count; done++)); do once "$trial"; done > "$work/outcomes"
    regressions=$(grep -c regression "$work/outcomes" || true)
    inconclusive=$(grep -c inconclusive "$work/outcomes" || true)
    echo "$trial: of $count, $regressions regressions and $inconclusive inconclusive, in $((SECONDS - start)) s"
    case $trial in
        same-*) ((regressions * 40 <= count)) || missed=1 ;;
        *) ((regressions * 40 >= count * 36)) || missed=1 ;;
    esac
done
exit $missed
