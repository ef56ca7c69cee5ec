//! Files as people and their programs really make them, and counts and names as people type them.

use std::fs;
use std::path::Path;

use crate::scratch::Scratch;

fn fixture(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/as-they-come").join(name).display().to_string()
}

#[track_caller]
fn json(scratch: &Scratch, args: &[&str]) -> serde_json::Value {
    serde_json::from_str(&scratch.ok(&[args, &["--json"]].concat()).stdout).unwrap()
}

#[track_caller]
fn gives(file: &str, verdicts: &str) {
    assert_eq!(json(&Scratch::new(), &["validate", &fixture(&format!("positions/{file}"))])["answers"], verdicts);
}

#[track_caller]
fn is_refused(file: &str, words: &str) {
    let (scratch, path) = (Scratch::new(), fixture(&format!("positions/{file}")));
    scratch.refused(&["validate", &path], &[file, words]);
    scratch.refused(&["convert", &path, "out.txt"], &[file, words]);
    assert!(!scratch.path("out.txt").exists());
}

#[track_caller]
fn scores_in_full(file: &str, entry: &str) {
    let scratch = Scratch::new();
    let answers = fixture(&format!("answers/{file}"));
    let ran = scratch.ok(&["score", "--dataset", &fixture("four.txt"), &answers, "--out", "run"]);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    let row = &scratch.csv("run/leaderboard.csv")[0];
    assert_eq!(["entry", "points", "status"].map(|column| &row[column]), [entry, "104", "ok"]);
}

macro_rules! cases {
    ($($name:ident: $check:ident($file:literal, $expected:literal),)*) => {
        $(#[test]
        fn $name() {
            $check($file, $expected);
        })*
    };
}

cases! {
    zstandard_may_start_with_a_skippable_frame: gives("games.pgn.zst", "VVCV"),
    bzip2_is_unpacked: gives("games.pgn.bz2", "VVCV"),
    xz_is_unpacked: gives("games.pgn.xz", "VVCV"),
    json_lines_have_a_fen_key: gives("positions.jsonl", "CV"),
    a_double_forfeit_is_not_castling: gives("forfeit.pgn", "VVVVVV"),
    a_game_may_be_only_a_fen_tag: gives("fen-only.pgn", "CV"),
    a_tag_may_hold_a_stray_return: gives("cr-in-tag.pgn", "VV"),
    a_tag_may_hold_a_quote_and_a_bracket: gives("quote-in-tag.pgn", "VVCV"),
    moves_after_a_fen_are_played: gives("moves.fen", "C"),
    a_fen_may_have_no_break_spaces: gives("nbsp.fen", "C"),
    foreign_piece_letters_are_named: is_refused("german.pgn", "piece letters"),
    a_binary_file_is_refused: is_refused("book.bin", "binary"),
    a_file_with_no_board_is_refused: is_refused("suite.perft", "no board"),
    answers_may_be_numbered: scores_in_full("numbered.csv", "numbered"),
    answers_may_stand_beside_their_boards: scores_in_full("with-boards.csv", "with-boards"),
    answers_may_end_in_nul: scores_in_full("nul-ended.txt", "nul-ended"),
    answers_may_be_compressed: scores_in_full("packed.txt.gz", "packed"),
    answers_may_be_zipped: scores_in_full("zipped.zip", "zipped"),
}

#[test]
fn any_file_can_be_declared_to_be_boards() {
    for (file, verdicts) in [("positions/book.bin", "II"), ("positions/suite.perft", "IIIIIII")] {
        assert_eq!(json(&Scratch::new(), &["validate", &fixture(file), "--from", "boards"])["answers"], verdicts);
    }
}

#[test]
fn a_line_of_prose_is_no_board_for_having_64_bytes() {
    let scratch = Scratch::new();
    scratch.write("notes.txt", "This line of a letter happens to have as many bytes as a board!!\n".repeat(3));
    scratch.refused(&["validate", "notes.txt"], &["no board", "--from boards"]);
}

#[test]
fn settings_in_a_windows_code_page_are_refused() {
    let scratch = Scratch::new();
    scratch.write("cup/contest.toml", fs::read(fixture("windows-1252.toml")).unwrap());
    scratch.refused(&["judge", "cup"], &["contest.toml, line 2", "UTF-8"]);
}

#[test]
fn counts_and_names_may_be_typed_in_any_way() {
    let scratch = Scratch::new();
    let generate = |args: &str| scratch.ok(&format!("generate --seed 1 {args}").split(' ').collect::<Vec<_>>()).stdout;
    let plain = generate("--count 1200 --rules literal+promotion --faults kings");
    assert_eq!(plain.lines().count(), 1200);
    for count in ["1_200", "1.2e3", "12E2"] {
        assert!(generate(&format!("--count {count} --rules Literal+PROMOTION --faults Kings")) == plain, "{count}");
        scratch.write("r.toml", format!("count = {count}\nrules = 'LITERAL+Promotion'\nfaults = ['KINGS']"));
        assert!(generate("--recipe r.toml") == plain, "{count}");
    }
    scratch.write("boards.txt", plain);
    assert_eq!(scratch.ok(&["convert", "boards.txt", "-", "--sample", "1e1"]).stdout.lines().count(), 10);

    scratch.refused(&["generate", "--count", "10.000"], &["whole number"]);
    scratch.write("r.toml", "seed = 1e9\nmix = { valid = 1e2 }\ncount = 1.25e1");
    scratch.refused(&["generate", "--recipe", "r.toml"], &["line 3", "count = 1.25e1"]);
    // A later complaint shows that the flags themselves were understood.
    scratch.write("s.toml", "kinds = ['Play']\nsizes = ['In-Cache', 1e3]\nrounds = 1e1\ndataset = 'gone.txt'");
    scratch.refused(&["bench", "--suite", "s.toml", "--kind", "PLAY", "--size", "1_000", "--no-save"], &["gone.txt"]);
}
