//! Positions with known answers, and what both builds of the engine must say about them.
//!
//! `perft.tsv` and `mates.tsv` are the figures published in 2009 for Myopic.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use boardjudge_avr_bench::chess::{Answer, Refusal, Task, TestPosition};

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub(crate) const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
pub(crate) const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
/// Each side has five queens, so the lists of a few plies fill the move stack.
const CROWDED: &str = "krb4q/pn2q3/nr4q1/2Q4q/Q4q2/1Q4RN/3Q2NP/Q4BRK w - - 0 1";

/// Each side has one move for ever, so the deepest searches are quick.
pub(crate) const LOCKED: &str = "k1b5/1p1p4/1P1P4/8/8/1p1p4/1P1P4/K1B5 w - - 0 1";

/// Between them these have castling, en passant, promotions and pins of every sort.
pub(crate) const RICH: [&str; 7] = [
    KIWIPETE,
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "r3k2r/p1p1p1p1/8/1P1P1P1P/1p1p1p1p/8/P1P1P1P1/R3K2R w KQkq - 0 1",
    "r3k2r/1b4bq/8/8/8/8/7B/R3K2R w KQkq - 0 1",
];

/// Problems whose only key is of a kind that a careless search misses.
const UNUSUAL_KEYS: [(&str, u8, &str); 8] = [
    ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 2, "Ra6"),
    ("r7/8/8/8/8/1p6/PP6/KBk5 b - -", 2, "Ra3"),
    ("r4rk1/ppp2p1p/3p1Pp1/8/8/1P2Q3/P1P3PP/5RK1 w - -", 2, "Qh6"),
    ("8/5P1k/5K2/8/8/8/8/8 w - -", 2, "f8=R"),
    ("6nr/5Ppk/6pp/8/8/8/8/K7 w - -", 1, "f8=N#"),
    ("4R3/8/8/1N6/8/1P1k4/8/R3K3 w Q -", 1, "O-O-O#"),
    ("r1bq1r2/pp2n3/4N2k/3pPppP/1b1n2Q1/2N5/PP3PP1/R1B1K2R w KQ g6", 1, "hxg6#"),
    ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - -", 3, "Ra6+"),
];

const WITHOUT_MATE: [(&str, u8); 7] = [
    (START, 2),
    (KIWIPETE, 3),
    ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 1),
    ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 0),
    // Only a capture en passant answers g4+.
    ("8/8/6pp/6pk/7p/7K/6P1/8 w - -", 1),
    // White can do no better than stalemate.
    ("k7/P7/8/1K6/8/8/8/8 w - -", 3),
    // The side to move is mated already.
    ("R5k1/5ppp/8/8/8/8/8/K7 b - -", 2),
];

const ILLEGAL: [&str; 19] = [
    "8/8/8/8/8/8/8/8 w - -",
    "8/8/8/8/8/8/8/4K3 w - -",
    "4k3/8/8/8/8/8/8/K3K3 w - -",
    "8/8/8/3kK3/8/8/8/8 w - -",
    "4k3/8/8/8/8/8/8/K3R3 w - -",
    "P3k3/8/8/8/8/8/8/4K3 w - -",
    "4k3/8/8/8/8/8/8/p3K3 w - -",
    "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -",
    "4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - -",
    "QQQQQQQk/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/KQQQQQQQ b - -",
    "4k3/8/8/8/8/8/8/4K3 w K -",
    "4k3/8/8/8/8/8/8/3K3R w K -",
    "4k3/8/8/8/8/8/8/4K3 w - e6",
    "4k3/8/8/4p3/8/8/8/4K3 w - e3",
    "r3k3/8/8/4p3/8/8/8/K7 w - e6",
    "4k3/8/3N1N2/8/8/8/8/4K3 b - -",
    "4k3/4Q3/8/7Q/8/8/8/4K3 b - -",
    "R3k2R/8/8/8/8/8/8/4K3 b - -",
    "4k3/8/3N4/7B/8/8/8/K3R3 b - -",
];

const MALFORMED: [&str; 12] = [
    "",
    "checkmate",
    "4k3/8/8/8/8/8/8/4K3",
    "4k3/8/8/8/8/8/4K3 w - -",
    "4k3/8/8/8/8/8/8/4K3/8 w - -",
    "4k4/8/8/8/8/8/8/4K3 w - -",
    "4k3/8/8/8/8/8/8/4X3 w - -",
    "4k3/8/8/8/8/8/8/4K3 x - -",
    "4k3/8/8/8/8/8/8/4K2R w KK -",
    "4k3/8/8/8/8/8/8/4K2R w H -",
    "4k3/8/8/8/8/8/8/4K3 w - e9",
    "4k3/8/8/8/8/8/8/4K3 w - - 0 1 2",
];

/// A build of the engine.
pub(crate) trait Engine {
    /// Its answers, each of which the host's check has confirmed.
    fn answers(&self, task: Task, positions: &[TestPosition]) -> Vec<Answer>;

    fn answer(&self, task: Task, fen: &str, depth: u8) -> Answer {
        self.answers(task, &[position(fen, depth)]).remove(0)
    }
}

pub(crate) fn position(fen: &str, depth: u8) -> TestPosition {
    TestPosition { fen: fen.to_owned(), depth }
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|row| row.split('\t').collect())
}

/// The nine problems, each with the length of its mate and its key.
pub(crate) fn published_mates() -> Vec<(&'static str, u8, &'static str)> {
    rows(include_str!("mates.tsv")).map(|row| (row[0], row[1].parse().unwrap(), row[2])).collect()
}

pub(crate) fn matches_published_paths(engine: &impl Engine, depths: RangeInclusive<u8>) {
    let starts: Vec<_> = depths.clone().map(|depth| position(START, depth)).collect();
    for (depth, answer) in depths.zip(engine.answers(Task::Perft, &starts)) {
        let published: BTreeMap<&str, u64> = rows(include_str!("perft.tsv"))
            .filter(|row| row[0] == depth.to_string())
            .map(|row| (row[1], row[2].parse().unwrap()))
            .collect();
        let Answer::Paths(counts) = &answer else { panic!("depth {depth}: {answer}") };
        let moves = counts.iter().filter(|(name, _)| !name.is_empty());
        let counted = moves.map(|(name, paths)| (name.as_str(), u64::from(*paths))).chain([("total", answer.nodes())]);
        assert_eq!(counted.collect::<BTreeMap<_, _>>(), published, "depth {depth}");
    }
}

fn finds_keys(engine: &impl Engine, problems: &[(&str, u8, &str)]) {
    let positions: Vec<_> = problems.iter().map(|&(fen, moves, _)| position(fen, moves)).collect();
    for (&(fen, moves, key), answer) in problems.iter().zip(engine.answers(Task::Mate, &positions)) {
        let Answer::Mate { line, .. } = answer else { panic!("{fen}: {answer}") };
        assert_eq!((line[0].as_str(), line.len()), (key, 2 * usize::from(moves) - 1), "{fen}");
    }
}

pub(crate) fn solves_published_mates(engine: &impl Engine) {
    finds_keys(engine, &published_mates());
}

pub(crate) fn finds_unusual_keys(engine: &impl Engine) {
    finds_keys(engine, &UNUSUAL_KEYS);
}

pub(crate) fn finds_no_false_mate(engine: &impl Engine) {
    let positions = WITHOUT_MATE.map(|(fen, moves)| position(fen, moves));
    for (position, answer) in positions.iter().zip(engine.answers(Task::Mate, &positions)) {
        assert!(matches!(answer, Answer::NoMate { .. }), "{position:?}: {answer}");
    }
}

fn refuses(engine: &impl Engine, task: Task, fens: &[&str], depth: u8, refusal: Refusal) {
    let positions: Vec<_> = fens.iter().map(|fen| position(fen, depth)).collect();
    for (fen, answer) in fens.iter().zip(engine.answers(task, &positions)) {
        assert_eq!(answer, Answer::Refused(refusal), "{fen} at depth {depth}");
    }
}

pub(crate) fn refuses_bad_positions(engine: &impl Engine) {
    for task in [Task::Perft, Task::Mate] {
        refuses(engine, task, &ILLEGAL, 2, Refusal::IllegalPosition);
        refuses(engine, task, &MALFORMED, 2, Refusal::BadFen);
    }
}

pub(crate) fn refuses_what_it_has_no_room_for(engine: &impl Engine) {
    refuses(engine, Task::Perft, &[START], 16, Refusal::DepthLimit);
    refuses(engine, Task::Mate, &[START], 9, Refusal::DepthLimit);
    refuses(engine, Task::Perft, &[CROWDED], 15, Refusal::MoveStackFull);
}
