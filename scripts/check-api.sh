#!/usr/bin/env bash
# Fails if a program written for the released libraries would no longer compile.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly release=d20ad2a

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "check-api: this copy lacks the release's commit, $release." \
        "Run 'git fetch --unshallow' in a shallow clone, or clone the whole repository." >&2
    exit 2
fi

scripts/setup.sh rust api
# A minor release may add to the API, but may not break it.
.tools/semver/bin/cargo-semver-checks semver-checks --baseline-rev "$release" --release-type minor \
    -p boardjudge-solvers -p boardjudge-datasets -p boardjudge-reports -p boardjudge-avr-bench
