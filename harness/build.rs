//! Aligns the functions of a release build, so that an unrelated change cannot move a solver's loop, and its time with it.
//!
//! The linker does it, because `cargo install --git` and an install from a package ignore `.cargo/config.toml`.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=align.ld");
    let linker = ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"].map(|name| var(name).unwrap_or_default()).concat();
    // These linkers cannot add to their own script.
    let takes_script = !["mold", "gold", "wild"].iter().any(|name| linker.contains(name));
    if takes_script && var("PROFILE").is_ok_and(|profile| profile == "release") {
        let folder = var("CARGO_MANIFEST_DIR").expect("Cargo sets it for a build script");
        println!("cargo::rustc-link-arg-bins=-T{folder}/align.ld");
    }
}
