#!/usr/bin/env bash
# Formatting, lints and types, for the workspace and for the sources that it ships or tests with.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
set -x

cargo fmt --all --check
cargo clippy --locked --workspace --all-targets -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --locked --workspace --lib --no-deps --quiet

drivers=harness/entry/kit/drivers
rustfmt --check --edition 2024 harness/entry/kit/starters/starter.rs $drivers/main.rs .fuzz/*/*.rs
clippy-driver --edition 2021 -D warnings --crate-type rlib --crate-name entry --out-dir "$scratch" harness/entry/kit/starters/starter.rs
clippy-driver --edition 2021 -D warnings --emit=metadata --extern entry="$scratch/libentry.rlib" --out-dir "$scratch" $drivers/main.rs
cp harness/entry/kit/starters/starter.c "$scratch/starter.h"
strict=(-O2 -Wall -Wextra -Werror -fsyntax-only -I "$drivers" -I "$scratch")
gcc "${strict[@]}" harness/entry/kit/starters/starter.c $drivers/{,*/}*.c harness/tests/misbehaving/{,*/}*.c scripts/*.c
g++ "${strict[@]}" -std=gnu++20 -x c++ harness/entry/kit/starters/starter.cpp $drivers/{,*/}*.c
javac -Xlint:all -Werror -d "$scratch" harness/entry/kit/starters/Starter.java $drivers/Driver.java
mcs -warnaserror -unsafe -out:"$scratch/starter.exe" harness/entry/kit/starters/Starter.cs $drivers/Driver.cs
testing=harness/entry/kit/testing
for mode in FUNCTION PIPED FIRMWARE; do gcc "${strict[@]}" -std=c99 -pedantic "-D$mode" $testing/test.c; done
g++ "${strict[@]}" -x c++ $testing/test.c
rustfmt --check --edition 2024 $testing/test.rs
clippy-driver --edition 2021 -D warnings --emit=metadata --extern entry="$scratch/libentry.rlib" --out-dir "$scratch" $testing/test.rs
skeletons=harness/entry/kit/skeletons
rustfmt --check --edition 2024 $skeletons/*.rs
gcc "${strict[@]}" $skeletons/*.c harness/kit/kattis/*.c
g++ "${strict[@]}" -std=gnu++20 $skeletons/*.cpp
.tools/python/bin/ruff check --no-cache --line-length 120 harness/entry/kit
.tools/python/bin/ruff format --check --no-cache --line-length 120 harness/entry/kit
.tools/python/bin/mypy --strict --cache-dir "$scratch" harness/entry/kit/starters/starter.py $drivers/driver.py $skeletons/*.py
.tools/python/bin/ruff check --no-cache --line-length 120 scripts
.tools/python/bin/ruff format --check --no-cache --line-length 120 scripts
.tools/python/bin/mypy --strict --ignore-missing-imports --cache-dir "$scratch" scripts/{make-openings,replay-games,mutation-study,rush}.py
gcc -O2 -Wall -Wextra -Werror -fsyntax-only -Iavr-bench/firmware/{engine,player/src} avr-bench/firmware/tuner/*.c
avr-gcc -mmcu=atmega328p -std=gnu11 -Os -Wall -Wextra -Werror -fsyntax-only -Iavr-bench/firmware/{engine,player/src} \
    avr-bench/firmware/player/src/*.c
python3 -m json.tool .devcontainer/devcontainer.json >/dev/null
shellcheck -x .ci/run scripts/*.sh

# actionlint reads an action through a workflow that uses it, so the manual's workflow is pointed at action.yml. The
# action's steps are then checked as those of a workflow with the same inputs.
mkdir -p "$scratch/action/.github/workflows" "$scratch/action/.git"
cp action.yml "$scratch/action/"
cp .github/workflows/*.yml "$scratch/action/.github/workflows/"
sed -n '/^on: pull_request/,/^```/p' docs/regressions.md | sed '$d; s|uses: OWNER/boardjudge@.*|uses: ./|' \
    >"$scratch/action/.github/workflows/manual.yml"
{
    printf 'on:\n  workflow_call:\n    inputs:\n'
    sed -n '/^inputs:/,/^outputs:/s/^  \([a-z0-9]*\):$/      \1: { type: string }/p' action.yml
    printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n'
    sed -n '/^  steps:/,$s/^/  /p' action.yml
} >"$scratch/action/.github/workflows/steps.yml"
env --chdir="$scratch/action" "$PWD/.tools/actionlint/bin/actionlint"
