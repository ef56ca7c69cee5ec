//! The `compact` firmware, as it is built in and as a user links it.

use std::fs;
use std::process::Command;

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{BuiltIn, Chip, Firmware, Level, RunConfig, Size};
use boardjudge_solvers::{Rules, conformance, reference};

use super::LAB;
use super::boards::{self, Line};

/// Returns the size and the mean cycles.
#[track_caller]
fn assert_right(config: &RunConfig, lines: &[Line]) -> (Size, u64) {
    let lines: Vec<&[u8]> = lines.iter().map(Vec::as_slice).collect();
    let measurement = LAB.measure(config, &Boards(&lines)).unwrap();
    let (size, calls) = (measurement.size, measurement.into_calls().unwrap());
    assert_eq!(calls.len(), lines.len());
    let (rules, chip) = (config.rules, config.chip);
    for (line, call) in lines.iter().zip(&calls) {
        assert_eq!(
            call.answer,
            Some(reference::verdict(line, rules)),
            "{} under {rules} on the {chip}",
            line.escape_ascii()
        );
    }
    (size.unwrap(), calls.iter().map(|call| call.cycles).sum::<u64>().div_ceil(calls.len() as u64))
}

#[track_caller]
fn assert_right_under(rules: Rules, lines: &[Line]) -> (Size, u64) {
    assert_right(&RunConfig::new(&BuiltIn::Compact.into(), Chip::Atmega328p, rules), lines)
}

fn cases() -> Vec<Line> {
    conformance::cases().iter().map(|case| case.line.to_vec()).collect()
}

#[test]
fn follows_all_sixteen_rule_sets() {
    for (seed, rules) in (0..).zip(conformance::every_rules()) {
        assert_right_under(rules, &[cases(), boards::seeded_boards(seed, 300)].concat());
    }
}

#[test]
fn sees_every_attacker_and_every_blocker() {
    assert_right_under(
        Rules::LITERAL,
        &[conformance::attacker_and_king_pairs(), boards::blocked_checks(), boards::bare_kings()].concat(),
    );
}

#[test]
fn counts_every_byte_on_every_square() {
    assert_right_under(Rules::CHALLENGE, &[conformance::every_byte_on_every_square(), boards::every_length()].concat());
    for rules in [Rules::LITERAL, Rules::CHALLENGE, Rules::STANDARD] {
        assert_right_under(rules, &[boards::crowds(), boards::each_man_on_each_square()].concat());
    }
}

#[test]
fn takes_at_most_900_cycles_and_4_kb() {
    let (size, cycles) = assert_right_under(Rules::CHALLENGE, &conformance::played_boards(3, 2_000));
    assert!(cycles <= 900 && size.flash_bytes <= 4_096, "{cycles} cycles, {} bytes", size.flash_bytes);
    assert_eq!(size.static_ram_bytes, 0);
}

/// The compiler chooses the registers of the assembly, and chooses others at each level.
#[test]
fn is_right_at_every_level_and_on_every_chip() {
    let (firmware, cases) = (Firmware::from(BuiltIn::Compact), cases());
    for (level, chip) in [Level::O0, Level::O1, Level::O2, Level::O3].into_iter().zip(Chip::ALL.into_iter().cycle()) {
        let mut config = RunConfig::new(&firmware, chip, Rules::STANDARD);
        config.level = Some(level);
        assert_right(&config, &cases);
    }
}

/// Built as the Arduino IDE builds for a Mega, with so much data in flash that the code lies beyond `icall`'s reach.
#[test]
fn links_into_a_large_program_with_no_macros_defined() {
    let program = r#"
        #include <stdint.h>
        extern "C" char validate(const char *line, uint8_t length);
        asm(".pushsection .progmem.data, \"a\"\n .skip 140000\n .popsection");
        char line[64];
        int main() { return validate(line, sizeof line); }
    "#;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.cpp"), program).unwrap();
    let status = Command::new("avr-gcc")
        .args([
            "-mmcu=atmega2560",
            "-Os",
            "-flto",
            "-mrelax",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-Wl,--undefined=validate",
        ])
        .args(["main.cpp", concat!(env!("CARGO_MANIFEST_DIR"), "/firmware/compact/compact.c"), "-o", "main.elf"])
        .current_dir(folder.path())
        .status();
    assert!(status.unwrap().success());
    let firmware = Firmware::open(&folder.path().join("main.elf")).unwrap();
    let (size, _) = assert_right(&RunConfig::new(&firmware, Chip::Atmega2560, Rules::CHALLENGE), &cases());
    assert!(size.flash_bytes > 140_000);
}

#[test]
#[ignore = "needs the corpus, in the folder named by BOARDJUDGE_CORPUS"]
fn corpus_is_right_under_every_preset() {
    let folder = std::env::var("BOARDJUDGE_CORPUS").unwrap();
    for name in ["games", "endgames", "puzzles", "double-checks", "illegal-double-checks", "proved-legal"] {
        let text = fs::read_to_string(format!("{folder}/{name}.expected.tsv")).unwrap();
        let lines: Vec<Line> = text.lines().skip(1).map(|row| row.as_bytes()[..64].to_vec()).collect();
        for rules in [Rules::LITERAL, Rules::STRICT, Rules::STANDARD] {
            assert_right_under(rules, &lines);
        }
        let (_, cycles) = assert_right_under(Rules::CHALLENGE, &lines);
        assert!(cycles <= 900, "{cycles} cycles a board on {name}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn follows_all_sixteen_rule_sets_on_millions_of_boards() {
    for (seed, rules) in (100..).zip(conformance::every_rules()) {
        assert_right_under(rules, &boards::seeded_boards(seed, 50_000));
    }
}
