//! The `plain` firmware against the reference.

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{BuiltIn, Chip, Firmware, RunConfig, Testbench};
use boardjudge_solvers::{Rules, Verdict, conformance, reference};

use super::START;

#[track_caller]
fn assert_right(testbench: &Testbench, chip: Chip, rules: Rules, lines: &[&[u8]], key: impl Fn(usize) -> Verdict) {
    let plain = Firmware::from(BuiltIn::Plain);
    let calls = testbench.measure(&RunConfig::new(&plain, chip, rules), &Boards(lines)).unwrap().into_calls().unwrap();
    assert_eq!(calls.len(), lines.len());
    for (index, call) in calls.iter().enumerate() {
        assert_eq!(call.answer, Some(key(index)), "{} under {rules} on the {chip}", lines[index].escape_ascii());
    }
}

#[test]
fn matches_the_cases_on_every_chip() {
    let testbench = Testbench::open().unwrap();
    let cases = conformance::cases();
    let lines: Vec<&[u8]> = cases.iter().map(|case| case.line).collect();
    for (column, (rules, _)) in cases[0].verdicts.into_iter().enumerate() {
        let chips = if rules.impossible_check { &Chip::ALL[..1] } else { &Chip::ALL };
        for &chip in chips {
            assert_right(&testbench, chip, rules, &lines, |index| cases[index].verdicts[column].1);
        }
    }
}

#[test]
fn follows_each_switch_alone() {
    let testbench = Testbench::open().unwrap();
    let lines: Vec<&[u8]> = conformance::cases().iter().take(1000).map(|case| case.line).collect();
    for switch in ["back-rank-pawn", "both-in-check", "impossible-check", "promotion", "impossible-check+promotion"] {
        let rules = format!("literal+{switch}").parse().unwrap();
        assert_right(&testbench, Chip::Atmega328p, rules, &lines, |index| reference::verdict(lines[index], rules));
    }
}

#[test]
fn a_pawn_on_the_last_rank_did_not_make_the_last_move() {
    // Only b7-b8 could have uncovered the rook's check.
    let line = b"nP......R......kp..............................................K";
    let rules = "literal+impossible-check".parse().unwrap();
    assert_right(&Testbench::open().unwrap(), Chip::Atmega328p, rules, &[line], |_| Verdict::Invalid);
}

#[test]
fn no_other_byte_passes_for_a_man() {
    let with_byte = |byte| [&START[..27], &[byte], &START[28..]].concat();
    let boards: Vec<Vec<u8>> = (0..=u8::MAX).map(with_byte).collect();
    let lines: Vec<&[u8]> = boards.iter().map(Vec::as_slice).collect();
    let key = |index: usize| reference::verdict(lines[index], Rules::STANDARD);
    assert_right(&Testbench::open().unwrap(), Chip::Atmega328p, Rules::STANDARD, &lines, key);
}
