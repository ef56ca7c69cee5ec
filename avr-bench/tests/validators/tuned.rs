//! The `tuned` firmware against the reference, in the simulator.
//!
//! It has code of its own for each man on each square, and for each usual place of a king, so the tests are
//! exhaustive over those rather than sampled.
//!
//! `cargo test -p boardjudge-avr-bench -- --ignored tuned::follows` runs 5.4 million more seeded boards, in a few
//! minutes.

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{BuiltIn, Call, Calls, Chip, Firmware, Measurement, RunConfig};
use boardjudge_solvers::{Rules, Verdict, conformance, reference};

use super::LAB;
use super::boards::{self, Line, seeded_boards};

/// Each rule set that it follows.
const RULES: [Rules; 4] = [
    Rules::LITERAL,
    Rules { back_rank_pawn: true, ..Rules::LITERAL },
    Rules { both_in_check: true, ..Rules::LITERAL },
    Rules::CHALLENGE,
];

fn measure(chip: Chip, rules: Rules, lines: &[Line]) -> Measurement<Calls<Option<Verdict>>> {
    let lines: Vec<&[u8]> = lines.iter().map(Vec::as_slice).collect();
    LAB.measure(&RunConfig::new(&Firmware::from(BuiltIn::Tuned), chip, rules), &Boards(&lines)).unwrap()
}

#[track_caller]
fn assert_key(chip: Chip, rules: Rules, lines: &[Line], key: &[Verdict]) -> Vec<Call<Option<Verdict>>> {
    let calls = measure(chip, rules, lines).into_calls().unwrap();
    assert_eq!(calls.len(), lines.len());
    for ((line, call), verdict) in lines.iter().zip(&calls).zip(key) {
        assert_eq!(call.answer, Some(*verdict), "{} under {rules} on the {chip}", line.escape_ascii());
    }
    calls
}

#[track_caller]
fn assert_right(chip: Chip, rules: Rules, lines: &[Line]) -> Vec<Call<Option<Verdict>>> {
    let key: Vec<Verdict> = lines.iter().map(|line| reference::verdict(line, rules)).collect();
    assert_key(chip, rules, lines, &key)
}

#[track_caller]
fn assert_right_under_both_presets(lines: &[Line]) {
    assert_right(Chip::Atmega328p, Rules::LITERAL, lines);
    assert_right(Chip::Atmega328p, Rules::CHALLENGE, lines);
}

#[test]
fn matches_the_literal_and_challenge_columns_on_every_chip() {
    let cases = conformance::cases();
    let lines: Vec<Line> = cases.iter().map(|case| case.line.to_vec()).collect();
    for column in 0..2 {
        let key: Vec<Verdict> = cases.iter().map(|case| case.verdicts[column].1).collect();
        for chip in Chip::ALL {
            assert_key(chip, cases[0].verdicts[column].0, &lines, &key);
        }
    }
}

#[test]
fn follows_each_switch_on_seeded_boards() {
    let lines = seeded_boards(1, 10_000);
    for rules in RULES {
        assert_right(Chip::Atmega328p, rules, &lines);
    }
    assert_right(Chip::Atmega1280, Rules::LITERAL, &lines);
    assert_right(Chip::Atmega2560, Rules::CHALLENGE, &lines);
}

#[test]
fn knows_every_byte_on_every_square() {
    assert_right_under_both_presets(&conformance::every_byte_on_every_square());
}

#[test]
fn refuses_every_other_length() {
    assert_right(Chip::Atmega328p, Rules::CHALLENGE, &boards::every_length());
}

#[test]
fn sees_every_attacker_of_every_king() {
    assert_right_under_both_presets(&conformance::attacker_and_king_pairs());
}

#[test]
fn finds_kings_that_touch_or_are_missing() {
    assert_right(Chip::Atmega328p, Rules::CHALLENGE, &boards::bare_kings());
}

#[test]
fn stops_at_every_blocker() {
    assert_right(Chip::Atmega328p, Rules::LITERAL, &boards::blocked_checks());
}

#[test]
fn no_crowd_wraps_a_count_round() {
    assert_right_under_both_presets(&boards::crowds());
}

#[test]
fn counts_each_man_on_each_square() {
    assert_right_under_both_presets(&boards::each_man_on_each_square());
}

#[test]
fn counts_the_pawns_of_any_position_exactly() {
    assert_right_under_both_presets(&boards::eight_or_nine_pawns());
}

#[test]
fn leaves_room_for_a_boot_loader_and_uses_no_ram() {
    for rules in RULES {
        let measurement = measure(Chip::Atmega328p, rules, &conformance::played_boards(3, 100));
        let size = measurement.size.unwrap();
        assert!(size.flash_bytes <= 32_768 - 512, "{} bytes under {rules}", size.flash_bytes);
        assert_eq!(size.static_ram_bytes, 0);
        assert!(measurement.into_calls().unwrap().iter().all(|call| call.stack_bytes == 2));
    }
}

#[test]
fn refuses_other_switches_by_name() {
    let tuned = Firmware::from(BuiltIn::Tuned);
    for (rules, switch) in
        [("strict", "impossible-check"), ("standard", "impossible-check"), ("literal+promotion", "promotion")]
    {
        let config = RunConfig::new(&tuned, Chip::Atmega328p, rules.parse().unwrap());
        let refusal = LAB.measure(&config, &Boards(&[b""])).err().unwrap().to_string();
        assert!(refusal.contains(switch) && refusal.contains("challenge"), "{refusal}");
    }
}

#[test]
#[ignore = "needs the corpus, in the folder named by BOARDJUDGE_CORPUS"]
fn corpus_games_are_right_and_no_slower_than_documented() {
    let folder = std::env::var("BOARDJUDGE_CORPUS").unwrap();
    for name in ["games", "endgames"] {
        let text = std::fs::read_to_string(format!("{folder}/{name}.boards.txt")).unwrap();
        let lines: Vec<Line> = text.lines().map(Line::from).collect();
        let cycles: u64 = assert_right(Chip::Atmega328p, Rules::CHALLENGE, &lines).iter().map(|call| call.cycles).sum();
        let mean = cycles as f64 / lines.len() as f64;
        assert!(mean <= 480.0, "{mean} cycles a board on {name}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn follows_each_switch_on_millions_of_boards() {
    for (seed, rules) in (100..).zip(RULES.into_iter().cycle()).take(12) {
        assert_right(Chip::ALL[seed % 3], rules, &seeded_boards(seed as u64, 150_000));
    }
}
