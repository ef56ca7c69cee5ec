#!/bin/bash
# Runs fuzz targets for SECONDS each: all of them, or those named. It needs nightly Rust and cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:?usage: scripts/fuzz.sh SECONDS [TARGET]...}
shift
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(ls .fuzz/seeds)

for target in "${targets[@]}"; do
    mkdir -p ".fuzz/corpus/$target"
    # The crate has no unsafe code, so a sanitizer would only cost speed.
    cargo +nightly fuzz run --fuzz-dir .fuzz --sanitizer none "$target" ".fuzz/corpus/$target" ".fuzz/seeds/$target" \
        -- -max_total_time="$seconds" -timeout=10 -max_len=2048
done
