use std::fs::File;

use super::{GAME, START, START_LINE};
use crate::scratch::{Ran, Scratch};

#[test]
fn fen_comes_back_from_p24_but_for_the_move_number() {
    let scratch = Scratch::new();
    scratch.write("game.pgn", GAME);
    scratch.ok(&["convert", "game.pgn", "game.fen"]);
    let packing = scratch.ok(&["convert", "game.fen", "game.p24"]);
    assert_eq!(packing.stderr.matches("move numbers are not kept").count(), 1);
    assert_eq!(scratch.path("game.p24").metadata().unwrap().len(), 19 * 24 + 72);
    let renumbered: String =
        scratch.read("game.fen").lines().map(|fen| format!("{} 1\n", fen.rsplit_once(' ').unwrap().0)).collect();
    assert_eq!(scratch.ok(&["convert", "game.p24", "-", "--to", "fen"]).stdout, renumbered);
}

#[test]
fn standard_input_is_board_lines_unless_told_otherwise() {
    let scratch = Scratch::new();
    scratch.write("input", START);
    let piped = |args: &[&str]| Ran::of(scratch.command(args).stdin(File::open(scratch.path("input")).unwrap()));
    assert_eq!(piped(&["convert", "-", "-", "--from", "fen"]).stdout, format!("{START_LINE}\r\n"));
    let untold = piped(&["convert", "-", "-"]);
    assert_eq!(untold.stdout, format!("{START}\r\n"));
    assert!(untold.stderr.contains("--from fen"));
}

#[test]
fn a_position_that_does_not_fit_stops_the_file_or_is_counted() {
    let scratch = Scratch::new();
    scratch.write("a.fen", format!("{START}\n\nP3k3/8/8/8/8/8/8/4K3 w - - 0 1\n"));
    scratch.refused(&["convert", "a.fen", "a.p24"], &["a.fen, line 3", "back rank", "write .fen"]);
    assert!(!scratch.path("a.p24").exists());
    let skipping = scratch.ok(&["convert", "a.fen", "a.p24", "--skip-bad", "--json"]);
    assert!(skipping.stderr.contains("skipped 1 position"));
    let counts: serde_json::Value = serde_json::from_str(&skipping.stdout).unwrap();
    assert_eq!(counts, serde_json::json!({ "read": 2, "refused": 1, "duplicates": 0, "written": 1 }));
}

#[test]
fn fen_saved_as_txt_gets_the_right_remedy() {
    let scratch = Scratch::new();
    scratch.write("a.txt", START);
    scratch.refused(&["convert", "a.txt", "a.p24"], &["a.txt, line 1", "--from fen"]);
    scratch.ok(&["convert", "a.txt", "a.p24", "--from", "fen"]);
}

#[test]
fn duplicates_go_before_the_sample_is_taken() {
    let scratch = Scratch::new();
    scratch.write("game.pgn", GAME);
    let ran = scratch.ok(&["convert", "game.pgn", "a.txt", "--dedupe", "--sample", "12", "--shuffle"]);
    assert!(ran.stdout.contains("removed 8 duplicates") && ran.stderr.contains("only 11"), "{ran:?}");
    let sample = |seed| scratch.ok(&["convert", "game.pgn", "-", "--sample", "5", "--seed", seed]).stdout;
    assert_eq!(sample("1"), sample("1"));
    assert_ne!(sample("1"), sample("2"));
}

#[test]
fn bad_paths_are_refused() {
    let scratch = Scratch::new();
    scratch.write("a.fen", START);
    scratch.write("empty.fen", "");
    scratch.refused(&["convert", "lost.fen", "b.txt"], &["cannot read lost.fen"]);
    scratch.refused(&["convert", "empty.fen", "b.txt"], &["empty.fen", "empty"]);
    scratch.refused(&["convert", ".", "b.txt"], &["folder"]);
    scratch.refused(&["convert", "a.fen", "a.fen"], &["--force"]);
    scratch.refused(&["convert", "a.fen", "b.xyz"], &["--to"]);
    scratch.refused(&["convert", "a.fen", "b.pgn"], &["PGN cannot be written"]);
    scratch.refused(&["convert", "a.fen", "b.txt.gz"], &["archive"]);
    scratch.refused(&["convert", "a.fen", "b.txt", "--column", "1"], &["--from csv"]);
}
