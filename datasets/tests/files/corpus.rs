//! Other people's files, read from the folder that `BOARDJUDGE_CORPUS` names.

use std::path::PathBuf;

use boardjudge_datasets::{Format, Position, ReadSettings, Selection, Source};
use boardjudge_solvers::{Rules, Verdict, reference};

use crate::reading::{Outcome, read, write};

const FILES: [&str; 6] =
    ["double-checks.epd", "endgames.epd", "games.pgn", "illegal-double-checks.epd", "proved-legal.epd", "puzzles.csv"];

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("BOARDJUDGE_CORPUS").expect("BOARDJUDGE_CORPUS names the corpus folder")).join(name)
}

fn open(name: &str) -> Result<Outcome, String> {
    Outcome::of(Source::open(&path(name), &ReadSettings::default()).unwrap())
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_files_give_their_expected_boards_and_verdicts() {
    for name in FILES.into_iter().chain(["endgames.boards.txt", "games.boards.txt"]) {
        let expected =
            std::fs::read_to_string(path(&format!("{}.expected.tsv", name.split('.').next().unwrap()))).unwrap();
        let row = |board: &String| {
            let [challenge, standard] =
                [Rules::CHALLENGE, Rules::STANDARD].map(|rules| reference::verdict(board.as_bytes(), rules));
            format!("{board}\t{challenge}\t{standard}")
        };
        assert!(open(name).unwrap().boards().iter().map(row).eq(expected.lines().skip(1)), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_of_proved_and_illegal_positions_is_judged_as_listed() {
    let refused = |name| {
        let records = open(name).unwrap().records;
        let invalid =
            records.iter().filter(|record| reference::verdict(&record.board, Rules::STANDARD) == Verdict::Invalid);
        (invalid.count(), records.len())
    };
    assert_eq!(refused("proved-legal.epd"), (0, 269));
    assert_eq!(refused("illegal-double-checks.epd"), (142, 143));
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_pgn_shapes_are_read() {
    for (name, boards) in [("bom", 61), ("null-moves", 6), ("missing-last-end-of-game", 9), ("chess960", 105)] {
        let outcome = open(&format!("pgn-shapes/{name}.pgn")).unwrap();
        assert_eq!(outcome.records.len(), boards, "{name}");
        assert!(!outcome.remarks.contains("skipped"), "{name}");
    }
    assert!(open("pgn-shapes/horde.pgn").unwrap_err().contains("skipped 1 game of the variant \"Horde\""));
    assert!(open("pgn-shapes/linebreak-mac.pgn").unwrap_err().contains("line 3: \"e5\" is an illegal"));
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_positions_come_back_from_p24() {
    for name in FILES {
        let records = open(name).unwrap().records;
        let back = read(Format::P24, write(&records, Format::P24, Selection::default())).records;
        let expected = records.iter().map(|record| Some(Position { move_number: 1, ..record.position.unwrap() }));
        assert!(back.iter().map(|record| record.position).eq(expected), "{name}");
    }
}
