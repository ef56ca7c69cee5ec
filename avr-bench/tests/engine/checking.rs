//! The host's check must catch each way in which an engine can be wrong.

use boardjudge_avr_bench::chess::{self, Answer, Refusal, Task, TestPosition};

use super::cases::{self, RICH, START};

const THREE_MOVES: &str = "7k/8/8/8/8/8/8/K7 w - -";
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/KR6 w - -";

/// The mistake in words, or "right".
fn verdict(task: Task, fen: &str, depth: u8, answer: &Answer) -> String {
    let checked = chess::check(task, &TestPosition { fen: fen.to_owned(), depth }, answer);
    checked.map_or_else(|mistake| mistake.to_string(), |()| "right".to_owned())
}

fn paths(counts: &[(&str, u32)]) -> Answer {
    Answer::Paths(counts.iter().map(|&(name, paths)| (name.to_owned(), paths)).collect())
}

fn mate(line: &str) -> Answer {
    chess::decode(Task::Mate, 0, &[(line.to_owned(), 7)]).unwrap()
}

#[test]
fn the_default_problems_are_the_published_ones() {
    let published: Vec<_> =
        cases::published_mates().into_iter().map(|(fen, moves, _)| cases::position(fen, moves)).collect();
    assert_eq!(Task::Mate.default_positions(), published);
    assert_eq!(Task::Perft.default_positions(), [TestPosition { fen: START.to_owned(), depth: 4 }]);
}

#[test]
fn counts_are_checked_by_first_move() {
    let verdict = |depth, counts: &[_]| verdict(Task::Perft, THREE_MOVES, depth, &paths(counts));
    assert_eq!(verdict(2, &[("Kb2", 3), ("a1a2", 3), ("Kb1", 3)]), "right");
    assert_eq!(verdict(2, &[("Kb2", 4), ("Ka2", 2), ("Kb1", 3)]), "counted 4 paths after Kb2, but there are 3");
    assert_eq!(verdict(2, &[("Kb2", 3), ("Ka2", 3)]), "left out the move Kb1");
    assert!(verdict(2, &[("Kb2", 3), ("a1b2", 3), ("Kb1", 3)]).contains("came twice"));
    assert!(verdict(2, &[("Kc3", 3)]).contains("not a legal move"));
    assert_eq!(verdict(0, &[("", 1)]), "right");
    assert!(verdict(0, &[]).contains("empty path"));
    assert_eq!(
        verdict(2, &[("Kb2", 2)]),
        "left out the moves Ka2 and Kb1, and counted 2 paths after Kb2, but there are 3"
    );
    assert_eq!(
        verdict(255, &[("Kb2", 1), ("Ka2", 1), ("Kb1", 1)]),
        "counted 1 paths after Kb2, but there are over 1000002"
    );
}

#[test]
fn a_mate_must_be_legal_well_written_forced_and_shortest() {
    for (fen, depth, line, expected) in [
        (MORPHY, 2, "Ra6 bxa6 b7#", "right"),
        (MORPHY, 5, "Ra6 Bc7 Rxa7#", "right"),
        (MORPHY, 2, "a1a6 b7a6 b6b7", "right"),
        (MORPHY, 2, "a1a5 b8c7 a5a7", "played a1a5, which does not force mate in 2"),
        (MORPHY, 1, "", "right"),
        (MORPHY, 3, "", "found no mate, but Ra6 mates in 2"),
        (MORPHY, 1, "Ra6 bxa6 b7#", "gave a mate in 2, but was asked for one in at most 1"),
        (MORPHY, 2, "Ra6 bxa6 b7+", "wrote \"b7+\" for the move b7#"),
        (MORPHY, 2, "Ra6 bxa6 b8#", "played \"b8#\", which is not the SAN of a legal move"),
        (MORPHY, 2, "Ra6 bxa6 Kd7", "gave a line that does not end in mate by the side to move"),
        (START, 2, "f3 e5 g4 Qh4#", "gave a line that does not end in mate by the side to move"),
        (MORPHY, 2, "Ra5 Bc7 Rxa7#", "played Ra5, which does not force mate in 2"),
        (BACK_RANK, 2, "Rb2 Kh8 Rb8#", "gave a mate in 2, but Rb8# mates in 1"),
    ] {
        assert_eq!(verdict(Task::Mate, fen, depth, &mate(line)), expected);
    }
}

#[test]
fn only_an_illegal_position_may_be_called_so() {
    let illegal = Answer::Refused(Refusal::IllegalPosition);
    for fen in [START, "4k3/8/8/8/8/8/8/4K3  w  -  -  150  0"] {
        assert_eq!(verdict(Task::Perft, fen, 1, &illegal), "refused the position, but it is legal");
    }
    assert_eq!(verdict(Task::Perft, START, 1, &Answer::Refused(Refusal::MoveStackFull)), "right");
}

#[test]
fn a_position_without_defined_moves_must_be_refused() {
    for (fen, reason) in [
        ("8/8/8/3kK3/8/8/8/8 w - -", "the kings touch"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "the side that has just moved is in check"),
        ("4k3/8/8/8/8/8/8/3K3R w K -", "the castling rights are not those of kings and rooks at home"),
        ("4k3/8/8/8/8/8/4K3 w - -", "the pieces are not written as eight ranks of eight squares"),
    ] {
        assert_eq!(chess::why_illegal(fen).as_deref(), Some(reason));
        assert_eq!(verdict(Task::Mate, fen, 1, &mate("")), format!("searched an illegal position: {reason}"));
    }
}

#[test]
fn an_unreachable_position_may_be_refused_or_searched() {
    let fen = RICH[2];
    assert_eq!(chess::why_illegal(fen).unwrap(), "no last move can have given the check from b6");
    assert_eq!(verdict(Task::Mate, fen, 1, &Answer::Refused(Refusal::IllegalPosition)), "right");
    assert_eq!(verdict(Task::Mate, fen, 1, &mate("")), "right");
}

#[test]
fn a_breach_of_the_interface_is_a_mistake() {
    assert!(chess::decode(Task::Perft, 6, &[]).unwrap_err().to_string().starts_with("returned 6"));
    assert_eq!(chess::decode(Task::Mate, 0, &[]).unwrap_err().to_string(), "called `report` 0 times instead of once");
    assert_eq!(verdict(Task::Perft, START, 1, &mate("")), "gave an answer that is not one of `perft`");
}

#[test]
fn answers_read_as_results() {
    assert_eq!(paths(&[("a3", u32::MAX), ("a4", 1)]).to_string(), "4294967296 paths");
    assert_eq!(mate("Ra6 bxa6 b7#").to_string(), "mate in 2: Ra6 bxa6 b7#");
    assert_eq!(mate("").to_string(), "no mate");
}
