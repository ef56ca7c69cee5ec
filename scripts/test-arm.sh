#!/usr/bin/env bash
# Runs the solvers' tests, and so the conformance suite on the NEON back end, for 64-bit Arm under qemu.
# Arguments go to the test programs: with BOARDJUDGE_CORPUS set, --include-ignored adds the corpus.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/arm-tools.sh
source scripts/arm-tools.sh

[[ $(uname -m) == aarch64 ]] || use_arm_tools
exec cargo test --locked -p boardjudge-solvers --lib --test solvers --target $arm -- "$@"
