use std::collections::BTreeMap;

use super::*;
use crate::record::Cycles;
use crate::record::avr::{BoardResults, Results};

fn validator(firmware: &str, mcu: &str, answers: &str, cycles: &[u64]) -> Measured {
    let cycles = cycles.iter().copied().map(Cycles).collect();
    Measured {
        firmware: firmware.to_owned(),
        language: "c".to_owned(),
        level: None,
        mcu: mcu.to_owned(),
        failure: None,
        memory: None,
        profile: Vec::new(),
        results: Results::Boards(BoardResults { answers: answers.to_owned(), cycles }),
    }
}

fn validating(key: &str, measured: Vec<Measured>) -> Avr {
    let workload = Workload::Validate { key: key.to_owned(), quoted: BTreeMap::new() };
    Avr { workload, calibration: BTreeMap::new(), measured }
}

#[test]
fn a_spread_has_the_usual_figures() {
    let spread = Spread::of([10, 1, 4, 5]).unwrap();
    assert_eq!((spread.min, spread.median, spread.mean(), spread.max), (1, 4.5, 5.0, 10));
    assert_eq!(Spread::of([3, 9, 4]).unwrap().median, 4.0);
    assert_eq!(Spread::of([]), None);
}

#[test]
fn chips_are_ranked_apart_and_wrong_firmware_not_at_all() {
    let avr = validating(
        "IV",
        vec![
            validator("slow", "atmega328p", "IV", &[50, 50]),
            validator("wrong", "atmega328p", "I?", &[1, 1]),
            validator("fast", "atmega328p", "IV", &[10, 20]),
            validator("as fast", "atmega328p", "IV", &[20, 10]),
            validator("slowest", "atmega2560", "IV", &[90, 90]),
        ],
    );
    let summaries = avr.summaries();
    let ranks: Vec<_> = summaries.iter().map(|summary| summary.rank).collect();
    assert_eq!(ranks, [Some(3), None, Some(1), Some(1), Some(1)]);
    assert_eq!((summaries[1].status, &summaries[1].wrong[..]), (OK, &[2][..]));
}

#[test]
fn the_worst_and_the_wrong_boards_are_quoted_in_printable_form() {
    let mut avr = validating("IIII", vec![validator("a", "atmega328p", "IVVI", &[1, 1, 1, 9])]);
    let boards: [&[u8]; 4] = [b"unremarkable", b"", &[b'x'; 300], b"\x1b[2J"];
    avr.quote_boards(|index| boards.get(index).copied());
    let quotes = [1, 2, 3, 4].map(|line| avr.workload.quote(line));
    assert_eq!(quotes, ["", "(an empty line)", &format!("{}... (300 bytes)", "x".repeat(80)), r"\x1b[2J"]);
}
