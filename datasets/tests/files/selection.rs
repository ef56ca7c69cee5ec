use boardjudge_datasets::Format::{Boards, Fen};
use boardjudge_datasets::Selection;

use crate::reading::*;

/// Selects among the lines 0 to 99.
fn select(selection: Selection) -> Vec<usize> {
    let lines: String = (0..100).map(|number| format!("{number}\n")).collect();
    let written = write(&read(Boards, lines).records, Boards, selection);
    String::from_utf8(written).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_sample_is_fair_and_keeps_its_order() {
    let mut chosen = [0; 10];
    for seed in 0..200 {
        let sample = select(Selection { sample: Some(10), seed, ..Selection::default() });
        assert!(sample.len() == 10 && sample.is_sorted_by(|a, b| a < b));
        sample.into_iter().for_each(|number| chosen[number / 10] += 1);
    }
    assert!(chosen.iter().all(|count| (150..250).contains(count)), "{chosen:?}");
}

#[test]
fn a_shuffle_loses_nothing() {
    let mut shuffled = select(Selection { shuffle: true, ..Selection::default() });
    assert!(!shuffled.is_sorted());
    shuffled.sort_unstable();
    assert!(shuffled.into_iter().eq(0..100));
}

#[test]
fn a_seed_always_gives_the_same_choice() {
    assert_eq!(select(Selection { sample: Some(5), shuffle: true, seed: 7, dedupe: false }), [31, 99, 11, 94, 12]);
}

#[test]
fn duplicates_are_judged_by_what_is_written() {
    let text = [START, ENDING, &START.replace("0 1", "4 3"), &START.replace(" w ", " b ")].join("\n");
    let (records, selection) = (read(Fen, text).records, Selection { dedupe: true, ..Selection::default() });
    assert_eq!(read(Boards, write(&records, Boards, selection)).boards(), [board(START), board(ENDING)]);
    assert_eq!(read(Fen, write(&records, Fen, selection)).fens(), [START, ENDING, &START.replace(" w ", " b ")]);
}

#[test]
fn a_bare_board_gives_the_move_to_the_side_in_check() {
    let fens = ["k7/8/8/8/8/8/8/RK6 b - - 0 1", "rk6/8/8/8/8/8/8/K7 w - - 0 1", "k7/8/8/8/8/8/8/K7 w - - 0 1"];
    let records = read(Boards, fens.map(board).join("\n")).records;
    assert_eq!(read(Fen, write(&records, Fen, Selection::default())).fens(), fens);
}
