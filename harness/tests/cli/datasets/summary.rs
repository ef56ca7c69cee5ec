use super::{GAME, START_LINE};
use crate::scratch::Scratch;

#[test]
fn verdicts_faults_and_men_are_counted() {
    let scratch = Scratch::new();
    scratch.write("game.pgn", GAME);
    let summary: serde_json::Value =
        serde_json::from_str(&scratch.ok(&["summary", "game.pgn", "--json"]).stdout).unwrap();
    assert_eq!([&summary["invalid"], &summary["valid"], &summary["check"]], [2, 16, 1]);
    assert_eq!(summary["faults"], serde_json::json!({ "material": 2 }));
    assert_eq!(summary["men"], serde_json::json!({ "28": 2, "29": 5, "30": 4, "31": 4, "32": 4 }));
    let shown = scratch.ok(&["summary", "game.pgn"]).stdout;
    assert!(["19 boards", "material", "29 to 32"].iter().all(|text| shown.contains(text)), "{shown}");
}

#[test]
fn promotion_is_named_with_its_remedy() {
    let scratch = Scratch::new();
    scratch.write("game.pgn", GAME);
    let hint = scratch.ok(&["summary", "game.pgn"]).stderr;
    assert!(hint.contains("2 of 19 boards") && hint.contains("--rules standard"), "{hint}");
    assert_eq!(scratch.ok(&["summary", "game.pgn", "--rules", "standard"]).stderr, "");
}

#[test]
fn lines_that_may_not_be_meant_as_boards_are_noted() {
    let scratch = Scratch::new();
    scratch.write("boards.txt", format!("Boards for the final\n{START_LINE}\n\n\n"));
    let ran = scratch.ok(&["summary", "boards.txt"]);
    assert!(
        ran.stdout.contains("4 boards") && ran.stderr.contains("title") && ran.stderr.contains("2 lines are empty")
    );
}

#[test]
fn a_dataset_that_has_changed_loses_its_manifest() {
    let scratch = Scratch::new();
    scratch.ok(&["generate", "--count", "50", "--out", "boards.txt"]);
    scratch.write("boards.txt", scratch.read("boards.txt").replacen('K', "Q", 1));
    assert!(scratch.ok(&["summary", "boards.txt"]).stderr.contains("has changed since it was generated"));
}
