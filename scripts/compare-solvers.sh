#!/usr/bin/env bash
# Times the solvers of the working tree against those of a git revision, linked into one program and run by turns.
#
#   scripts/compare-solvers.sh REVISION SOLVERS LENGTHS FILE...
#   scripts/compare-solvers.sh HEAD avx512,avx2 1,16,2000,10000 games.txt mix.txt
#
# LENGTHS are the numbers of lines in a call. The program is solvers/benches/ratios.rs, built in target/compare-solvers.
set -euo pipefail

(($# >= 4)) || { echo "usage: $0 REVISION SOLVERS LENGTHS FILE..." >&2; exit 2; }
project=$(cd "$(dirname "$0")/.." && pwd)
commit=$(git -C "$project" rev-parse --verify --quiet "$1^{commit}") || { echo "$0: git has no revision $1" >&2; exit 2; }
shift

readonly folder=$project/target/compare-solvers
readonly old=$folder/$commit
if [[ ! -d $old ]]; then
    mkdir -p "$old.part"
    git -C "$project" archive "$commit" Cargo.toml solvers | tar -x -C "$old.part"
    # Two packages of one name need different versions.
    sed -i 's/^version.workspace = true/version = "0.0.0"/' "$old.part/solvers/Cargo.toml"
    mv "$old.part" "$old"
fi

mkdir -p "$folder/ratios/src"
sed '/^use boardjudge_solvers as baseline;$/d' "$project/solvers/benches/ratios.rs" > "$folder/ratios/src/main.rs"
cp "$project/Cargo.lock" "$folder/ratios/"
cat > "$folder/ratios/Cargo.toml" << END
[workspace]

[package]
name = "ratios"
edition = "2024"

[dependencies]
baseline = { path = "../$commit/solvers", package = "boardjudge-solvers" }
boardjudge-solvers = { path = "../../../solvers" }
rand_chacha = { version = "0.9", default-features = false }

[profile.release]
codegen-units = 1
lto = "off"
END

# Cargo finds the project's .cargo/config.toml from there, so both are compiled as in a release.
(cd "$folder/ratios" && cargo build --release --quiet --target-dir ../build)
exec "$folder/build/release/ratios" "$@"
