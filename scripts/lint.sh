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

rustfmt --check --edition 2024 harness/kit/starter.rs .fuzz/*/*.rs
clippy-driver --edition 2021 -D warnings --emit=metadata --out-dir "$scratch" harness/kit/starter.rs
gcc -O2 -Wall -Wextra -Werror -fsyntax-only harness/kit/starter.c harness/tests/misbehaving/*.c scripts/*.c
g++ -O2 -Wall -Wextra -Werror -fsyntax-only -std=gnu++20 harness/kit/starter.cpp
javac -Xlint:all -Werror -d "$scratch" harness/kit/Starter.java
mcs -warnaserror -out:"$scratch/starter.exe" harness/kit/Starter.cs
.tools/python/bin/ruff check --no-cache --line-length 120 harness/kit
.tools/python/bin/ruff format --check --no-cache --line-length 120 harness/kit
.tools/python/bin/mypy --strict --cache-dir "$scratch" harness/kit/starter.py
shellcheck -x .ci/run scripts/*.sh
