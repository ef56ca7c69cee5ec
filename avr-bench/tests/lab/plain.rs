//! The `plain` firmware against the reference.

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{BuiltIn, Chip, Firmware, Trial};
use boardjudge_solvers::{Rules, conformance, reference};

use crate::LAB;

#[track_caller]
fn assert_right(chip: Chip, rules: Rules, lines: &[&[u8]], key: impl Fn(usize) -> boardjudge_solvers::Verdict) {
    let plain = Firmware::from(BuiltIn::Plain);
    let calls = LAB.measure(&Trial::new(&plain, chip, rules), &Boards(lines)).unwrap().into_calls().unwrap();
    assert_eq!(calls.len(), lines.len());
    for (index, call) in calls.iter().enumerate() {
        assert_eq!(call.answer, Some(key(index)), "{} under {rules} on the {chip}", lines[index].escape_ascii());
    }
}

#[test]
fn matches_every_column_of_the_cases_on_every_chip() {
    let cases = conformance::cases();
    let lines: Vec<&[u8]> = cases.iter().map(|case| case.line).collect();
    for chip in Chip::ALL {
        for (column, (rules, _)) in cases[0].verdicts.into_iter().enumerate() {
            assert_right(chip, rules, &lines, |index| cases[index].verdicts[column].1);
        }
    }
}

#[test]
fn follows_each_switch_alone() {
    let lines: Vec<&[u8]> = conformance::cases().iter().map(|case| case.line).collect();
    for switch in ["back-rank-pawn", "both-in-check", "impossible-check", "promotion", "impossible-check+promotion"] {
        let rules = format!("literal+{switch}").parse().unwrap();
        assert_right(Chip::Atmega328p, rules, &lines, |index| reference::verdict(lines[index], rules));
    }
}
