#!/usr/bin/env bash
# Checks the licences of the dependencies, then installs the last commit from a git URL and from its packages,
# and uses each binary with the sources gone.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The installs share their compiled dependencies. Each still compiles this project's crates from its own sources.
export CARGO_TARGET_DIR=$PWD/target/install

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# A licence may offer a choice, so each alternative that names a GPL is struck out and something must remain.
check_licences() {
    local crate licence
    cargo tree --locked --workspace --edges normal,build,dev --prefix none --format '{p}|{l}' | sort -u >"$scratch/tree"
    grep -q '^cozy-chess ' "$scratch/tree" || fail "cargo tree listed no dependencies"
    while IFS='|' read -r crate licence; do
        [[ -n $crate ]] || continue
        [[ -n ${licence% (\*)} ]] || fail "$crate states no licence"
        [[ $licence == *GPL* ]] || continue
        [[ $licence != *' AND '* ]] && grep -qv GPL <<<"${licence// OR /$'\n'}" && continue
        fail "$crate is under $licence"
    done <"$scratch/tree"
    echo "No dependency is under a GPL."
}

use() {
    local boardjudge=$scratch/$1/bin/boardjudge
    scripts/check-alignment.sh "$boardjudge"
    mkdir "$scratch/$1/work"
    cd "$scratch/$1/work"
    "$boardjudge" demo --out demo >/dev/null
    "$boardjudge" init cup --solutions >/dev/null
    cp cup/kit/starters/* cup/entries/
    sed -i 's/^\[speed\]/&\nbudget_seconds = 0/' cup/contest.toml
    "$boardjudge" judge cup >/dev/null
    "$boardjudge" avr plain tuned --out avr >/dev/null
    "$boardjudge" avr engine --workload mate --out mate >/dev/null
    [[ $(awk -F, '$4 == "ok" && $5 == $6' demo/leaderboard.csv cup/run/leaderboard.csv | wc -l) == 16 ]] ||
        fail "the install from $1 does not give the solvers and starters full points"
    [[ $(awk -F, '$4 == "ok" && $6 == 0' demo/avr.csv avr/avr.csv mate/avr.csv | wc -l) == 6 ]] ||
        fail "the install from $1 does not measure the firmware"
    echo "The install from $1 works."
}

check_licences
git clone --quiet . "$scratch/checkout"
# Cargo would read .cargo/config.toml in this folder, which a user does not have.
env --chdir="$scratch" cargo install --quiet --locked --git "file://$scratch/checkout" --root "$scratch/git"

# Nothing is published, so the unpacked packages stand in for the registry.
(cd "$scratch/checkout" && cargo package --quiet --locked --workspace --no-verify --target-dir "$scratch/packed")
rm -rf "$scratch/checkout"
mkdir "$scratch/unpacked"
patches=()
for package in "$scratch"/packed/package/*.crate; do
    name=$(basename "$package" .crate)
    tar -xmzf "$package" -C "$scratch/unpacked"
    [[ -s $scratch/unpacked/$name/LICENSE-MIT ]] || fail "$name has no licence text"
    [[ ${name%-*} == boardjudge ]] || patches+=(--config "patch.crates-io.${name%-*}.path='$scratch/unpacked/$name'")
done
env --chdir="$scratch" cargo install --quiet "${patches[@]}" --path "$scratch"/unpacked/boardjudge-[0-9]* --root "$scratch/packages"
rm -rf "$scratch/unpacked"

(use git)
(use packages)
