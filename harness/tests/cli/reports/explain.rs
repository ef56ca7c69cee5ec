use std::fs::File;

use boardjudge_solvers::Verdict;

use super::{Contest, assert_has, json};
use crate::scratch::{Ran, Scratch};

const ROOK_CHECK: &str = "....k.......................................................R.K.";

#[test]
fn a_line_a_fen_and_standard_input_give_one_explanation() {
    let scratch = Scratch::new();
    let printed = scratch.ok(&["explain", ROOK_CHECK]).stdout;
    assert_has(&printed, &["8  .  .  .  . (k) .  .  .", "Verdict: C", "white rook on e1 checks the black king on e8"]);
    assert_eq!(scratch.ok(&["explain", "4k3/8/8/8/8/8/8/4R1K1 b - - 0 1"]).stdout, printed);
    scratch.write("board", format!("{ROOK_CHECK}\r\n"));
    let board = File::open(scratch.path("board")).unwrap();
    assert_eq!(Ran::of(scratch.command(&["explain", "-"]).stdin(board)).stdout, printed);
}

#[test]
fn every_fault_is_named_with_the_other_readings() {
    let (scratch, board) = (Scratch::new(), "P6k/8/8/8/8/8/8/QQK5");
    assert_eq!(json(&scratch, &["explain", board])["faults"], serde_json::json!(["material", "back-rank-pawn"]));
    let printed = scratch.ok(&["explain", "P6k/8/8/8/8/8/8/2K5"]).stdout;
    assert_has(&printed, &["8 [P]", "Verdict: I", "back-rank-pawn", "V under literal"]);
    assert_eq!(json(&scratch, &["explain", "P6k/8/8/8/8/8/8/2K5", "--rules", "literal"])["verdict"], "V");
}

#[test]
fn a_bad_line_is_a_verdict_and_no_error() {
    let scratch = Scratch::new();
    for line in ["", "abc", &ROOK_CHECK.replace('R', "\x1b"), &ROOK_CHECK.replacen('.', "-", 1)] {
        let printed = scratch.ok(&["explain", line]).stdout;
        assert!(printed.contains("Verdict: I") && !printed.contains('\x1b'), "{printed}");
    }
    assert_has(&scratch.ok(&["explain", "4k3/8/8/8/8/8/4K3"]).stderr, &["looks like a FEN"]);
}

#[test]
fn a_run_shows_what_each_entry_answered() {
    let contest = Contest::of_two_readings();
    contest.enter("always-v", 1, &[Verdict::Valid; 1000]);
    contest.enter("short", 1, &[]);
    contest.score();
    let line = contest.first_line_with(Verdict::Check).to_string();
    let from_run = json(&contest.scratch, &["explain", "--run", "run", "--line", &line]);
    let answers = serde_json::json!([
        { "entry": "right", "answer": "C", "points": 101 },
        { "entry": "literal", "answer": "C", "points": 101 },
        { "entry": "always-v", "answer": "V", "points": 1 },
        { "entry": "short", "answer": null, "points": 0 },
    ]);
    assert_eq!(from_run["answers"], answers);
    assert_has(&contest.scratch.ok(&["explain", "--run", "run", "--line", &line]).stdout, &["missed check", "2 of 4"]);
    let from_file = json(&contest.scratch, &["explain", "--dataset", "boards.txt", "--line", &line]);
    assert_eq!((&from_file["board"], &from_file["checks"]), (&from_run["board"], &from_run["checks"]));
}

#[test]
fn a_line_that_is_not_there_is_refused() {
    let Contest { scratch, .. } = Contest::new();
    for line in ["0", "1001"] {
        scratch.refused(&["explain", "--dataset", "boards.txt", "--line", line], &["boards.txt", "from 1 to 1000"]);
    }
    scratch.refused(&["explain", "boards.txt"], &["--dataset boards.txt --line"]);
    scratch.refused(&["explain", "--jsn"], &["--jsn", "--help"]);
    scratch.refused(&["explain", "--run", "absent", "--line", "1"], &["absent"]);
}
