# shellcheck shell=bash
# For the scripts that build for 64-bit Arm, which source this from the top of the project.
# `use_arm_tools` installs what is missing: Debian's cross compiler and qemu, and Rust's standard library for the target.

readonly arm=aarch64-unknown-linux-gnu
readonly conda_rust=1.94.0
# A Rust installation that already has the target's standard library may be named here.
readonly own_rust=${BOARDJUDGE_ARM_RUST:-$PWD/.tools/rust-arm}

has() { command -v "$1" >/dev/null; }
has_arm_target() { [[ -d $("$1" --print target-libdir --target $arm 2>/dev/null) ]]; }

# Fails if Rust's library for the target cannot be had.
use_arm_tools() {
    scripts/setup.sh arm || return
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    has_arm_target rustc && return
    if ! has_arm_target "$own_rust/bin/rustc"; then
        echo "Adding the Rust target $arm" >&2
        has rustup && timeout 300 rustup target add $arm && return
        if ! has micromamba; then
            echo "rustup cannot add $arm. Install it another way, or install micromamba and try again." >&2
            return 2
        fi
        echo "rustup cannot add it, so Rust $conda_rust from conda-forge goes into $own_rust (about 2 GB)" >&2
        micromamba create -y -q -p "$own_rust" --override-channels -c conda-forge \
            "rust=$conda_rust" "rust-std-$arm=$conda_rust" || return
    fi
    export PATH=$own_rust/bin:$PATH
    # Two compilers that shared a folder would rebuild each other's build scripts.
    export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/arm
}
