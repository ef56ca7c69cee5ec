//! Bad usage, and machines that lack something.

use std::os::unix::fs::symlink;
use std::path::Path;

use crate::scratch::{Ran, Scratch};

#[test]
fn bad_usage_is_refused_with_the_remedy_and_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("blink.hex", ":00000001FF");
    scratch.write("plain.fen", "8/8/8/8/8/k7/8/K7 w - - 0 1\n");
    scratch.write("empty.txt", "");
    let cases: [(&[&str], &[&str]); 12] = [
        (&["plane"], &["plane", "plain, compact, tuned, engine"]),
        (&["blink.hex"], &["blink.hex", "ELF"]),
        (&["--mcu", "attiny85"], &["attiny85", "atmega328p"]),
        (&["--opt", "fast"], &["fast", "0, 1, 2, 3 or s"]),
        (&["engine"], &["--workload perft"]),
        (&["plain", "--workload", "mate"], &["plain has no `mate`"]),
        (&["--depth", "3"], &["--workload"]),
        (&["--workload", "mate", "--depth", "0"], &["--depth"]),
        (&["--workload", "mate", "--dataset", "plain.fen"], &["plain.fen, line 1", "`dm`", "--depth"]),
        (&["--workload", "perft", "--dataset", "plain.fen"], &["plain.fen, line 1", "`D4`", "--depth"]),
        (&["plain", "--dataset", "empty.txt"], &["empty.txt"]),
        (&["tuned", "--rules", "strict"], &["tuned", "impossible-check"]),
    ];
    for (args, words) in cases {
        scratch.refused(&[&["avr", "--out", "run"], args].concat(), words);
        assert!(!scratch.path("run").exists());
    }
}

/// Runs `avr` with every program of `/usr/bin` on the path but one.
fn without(program: &str, args: &[&str]) -> Ran {
    let scratch = Scratch::new();
    scratch.write("boards.txt", "Kk\n");
    scratch.write("mine.c", "char validate(void) { return 'I'; }");
    std::fs::create_dir(scratch.path("bin")).unwrap();
    for entry in Path::new("/usr/bin").read_dir().unwrap().map(Result::unwrap) {
        if entry.file_name() != program {
            symlink(entry.path(), scratch.path("bin").join(entry.file_name())).unwrap();
        }
    }
    Ran::of(scratch.command(&[&["avr", "--dataset", "boards.txt"], args].concat()).env("PATH", scratch.path("bin")))
}

#[test]
fn a_missing_compiler_is_named_with_its_package() {
    let ran = without("avr-gcc", &["plain"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("needs avr-gcc") && ran.stderr.contains("gcc-avr"), "{ran:?}");
}

#[test]
fn only_built_in_firmware_runs_without_a_sandbox() {
    let ran = without("bwrap", &["mine.c"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("--no-sandbox"), "{ran:?}");
    assert_eq!(without("bwrap", &["plain"]).code, Some(0));
}

#[test]
fn simavr_is_found_without_pkg_config() {
    assert_eq!(without("pkg-config", &["plain"]).code, Some(0));
}
