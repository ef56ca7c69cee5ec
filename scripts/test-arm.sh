#!/usr/bin/env bash
# Runs the solvers' tests, and so the conformance suite on the NEON back end, for 64-bit Arm under qemu.
# Installs what is missing: Debian's cross compiler and qemu, and Rust's standard library for the target.
# Arguments go to the test programs: with BOARDJUDGE_CORPUS set, --include-ignored adds the corpus.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly target=aarch64-unknown-linux-gnu
readonly conda_rust=1.94.0
# A Rust installation that already has the target's standard library may be named here.
readonly own_rust=${BOARDJUDGE_ARM_RUST:-$PWD/.tools/rust-arm}

say() { echo "test-arm: $*" >&2; }
die() { say "$@"; exit 2; }
has() { command -v "$1" > /dev/null; }

install_debian_packages() {
    has apt-get || die "install your system's equivalents of: $*"
    say "installing $*"
    local as_root=(env)
    [[ $EUID == 0 ]] || as_root=(sudo env)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

need_cross_tools() {
    local missing=()
    has qemu-aarch64 || missing+=(qemu-user)
    has aarch64-linux-gnu-gcc || missing+=(gcc-aarch64-linux-gnu)
    [[ -e /usr/aarch64-linux-gnu/lib/libc.so ]] || missing+=(libc6-dev-arm64-cross)
    ((${#missing[@]} == 0)) || install_debian_packages "${missing[@]}"
}

has_target() { [[ -d $("$1" --print target-libdir --target $target 2> /dev/null) ]]; }

need_rust_target() {
    has_target rustc && return
    if ! has_target "$own_rust/bin/rustc"; then
        say "adding the Rust target $target"
        has rustup && timeout 300 rustup target add $target && return
        has micromamba || die "rustup cannot add $target; install it another way, or install micromamba and run this again"
        say "rustup cannot add it, so Rust $conda_rust from conda-forge goes into $own_rust (about 2 GB)"
        micromamba create -y -q -p "$own_rust" --override-channels -c conda-forge \
            "rust=$conda_rust" "rust-std-$target=$conda_rust"
    fi
    export PATH=$own_rust/bin:$PATH
    # Two compilers that shared a folder would rebuild each other's build scripts.
    export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/arm
}

if [[ $(uname -m) == aarch64 ]]; then
    exec cargo test --locked -p boardjudge-solvers --lib --test solvers -- "$@"
fi

need_cross_tools
need_rust_target
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
exec cargo test --locked -p boardjudge-solvers --lib --test solvers --target $target -- "$@"
