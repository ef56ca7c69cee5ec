use std::process::Command;

use super::{columns, entry, scratch, script, words};
use crate::scratch::{BINARY, Scratch};

/// Runs a comparison, and gives its exit code and each row of its CSV, but for counts and right answers that stay so.
fn compare(scratch: &Scratch, arguments: &str) -> (i32, Vec<String>) {
    let ran = scratch.run(&words(&format!("compare {arguments} --out comparison --force")));
    assert_ne!(ran.code, Some(2), "{}", ran.stderr);
    let mut rows = columns(&scratch.csv("comparison/compare.csv"), "name metric verdict");
    rows.retain(|row| {
        !row.ends_with("wrong answers unchanged") && !row.contains("instructions") && !row.contains("cost")
    });
    (ran.code.unwrap(), rows)
}

#[test]
fn stored_runs_are_compared_and_a_vanished_solver_fails() {
    let scratch = scratch();
    let bench = |flags| scratch.ok(&words(&format!("bench --quick --rounds 1 --dataset boards.txt {flags}")));
    bench("--solver simd,table --out both");
    bench("--solver simd --out one");
    bench("--solver simd --rules strict --out strict");
    assert_eq!(compare(&scratch, "one one/run.json"), (0, vec!["simd time unchanged".to_owned()]));
    let (code, rows) = compare(&scratch, "both one");
    assert_eq!((code, rows[1].as_str()), (1, "table row vanished"));
    assert_eq!(scratch.json("comparison/compare.json")["outcome"], "regression");
    assert!(scratch.read("comparison/compare.html").contains("vanished"));
    assert!(scratch.json("comparison/github-benchmark.json")[0]["value"].is_f64());
    assert_eq!(scratch.run(&words("compare both one --markdown")).stdout, scratch.read("comparison/compare.md"));
    scratch.refused(&words("compare one strict"), &["rules differ", "--rules"]);
    scratch.refused(&words("compare one boards.txt"), &["one is a run and boards.txt is not"]);
    scratch.refused(&words("compare one/bench.csv both/bench.csv"), &["name a run by its folder"]);
    scratch.refused(&words("compare one nowhere"), &["cannot read nowhere"]);
    scratch.refused(&words("compare one one --threshold fast"), &["percentage"]);
    for flag in ["--dataset boards.txt", "--rules strict", "--seed 1", "--seconds 1", "--solver simd", "--no-sandbox"] {
        scratch.refused(&words(&format!("compare one one {flag}")), &[words(flag)[0], "does nothing"]);
    }
}

#[test]
fn a_record_of_the_first_format_still_opens() {
    let scratch = scratch();
    scratch.write("old/run.json", include_str!("run-1.json"));
    let (code, rows) = compare(&scratch, "old old");
    assert_eq!((code, rows[0].as_str()), (0, "simd time unchanged"));
}

#[test]
fn a_contest_entry_that_trades_one_mistake_for_another_fails() {
    let scratch = scratch();
    for (run, answers) in [("old", "ICI"), ("new", "VCV")] {
        scratch.write("ada.txt", answers);
        scratch.ok(&words(&format!("score --dataset boards.txt ada.txt --out {run}")));
    }
    let (code, rows) = compare(&scratch, "old new");
    assert_eq!((code, rows), (1, vec!["ada wrong answers worse".to_owned(), "ada points unchanged".to_owned()]));
    assert!(scratch.read("comparison/compare.md").contains("line 3 is newly wrong"));
}

#[test]
fn entries_are_interleaved_and_their_records_give_the_same_verdict_again() {
    let scratch = scratch();
    scratch.write("quick.c", entry(r#"puts("VCI");"#));
    scratch.write("sleepy.c", entry(r#"usleep(60000); puts("VCI");"#));
    let slower = (1, vec!["sleepy time slower".to_owned()]);
    assert_eq!(compare(&scratch, "quick.c sleepy.c --dataset boards.txt"), slower);
    let again = scratch.run(&words("compare comparison/old comparison/new --json"));
    let again: serde_json::Value = serde_json::from_str(&again.stdout).unwrap();
    assert_eq!(again["rows"], scratch.json("comparison/compare.json")["rows"]);
    assert_eq!(again["times"]["method"], "interleaved");
}

#[test]
fn an_entry_that_goes_wrong_or_breaks_fails_at_any_threshold() {
    let scratch = scratch();
    scratch.write("right.c", entry(r#"puts("VCI");"#));
    scratch.write("wrong.c", entry(r#"puts("VC");"#));
    scratch.write("crash.c", entry("return 3;"));
    let flags = "--dataset boards.txt --threshold 100000";
    let (code, rows) = compare(&scratch, &format!("right.c wrong.c {flags}"));
    assert_eq!((code, rows[0].as_str()), (1, "wrong wrong answers worse"));
    assert_eq!(compare(&scratch, &format!("right.c crash.c {flags}")), (1, vec!["crash status worse".to_owned()]));
    scratch.refused(&words(&format!("compare crash.c crash.c {flags}")), &["both programs failed"]);
}

#[test]
fn two_builds_are_compared_solver_by_solver() {
    let scratch = scratch();
    let (code, rows) =
        compare(&scratch, &format!("{BINARY} {BINARY} --dataset boards.txt --solver simd,table --threshold 100000"));
    assert_eq!((code, rows), (0, vec!["table time unchanged".to_owned(), "simd time unchanged".to_owned()]));
    assert!(scratch.csv("comparison/compare.csv").iter().all(|row| row["setting"] == "whole, as a function"));
    scratch.write("entry.c", entry(""));
    scratch.refused(&["compare", "entry.c", BINARY], &["is a boardjudge executable and entry.c is not"]);
    scratch.refused(&["compare", BINARY, BINARY, "--dataset", "boards.txt", "--solver", "best"], &["neither build"]);
}

#[test]
fn a_build_that_agrees_with_itself_but_not_with_the_key_fails() {
    let scratch = scratch();
    let body = format!("if [ \"$1\" = validate ]; then {BINARY} \"$@\" | tr C V; else exec {BINARY} \"$@\"; fi");
    script(&scratch, "boardjudge-blind", &format!("# A boardjudge that never sees a check.\n{body}"));
    let flags = "--dataset boards.txt --solver validate --threshold 100000 --no-sandbox";
    let (code, rows) = compare(&scratch, &format!("{BINARY} boardjudge-blind {flags}"));
    assert_eq!((code, rows[0].as_str()), (1, "validate wrong answers worse"));
}

#[test]
fn an_executable_that_mentions_boardjudge_runs_only_in_the_sandbox() {
    let scratch = scratch();
    let marker = scratch.path("marker");
    scratch.write("telling.c", entry(&format!(r#"fopen({marker:?}, "a"); fputs("boardjudge", stderr); puts("VCI");"#)));
    let mut gcc = Command::new("gcc");
    assert!(gcc.args(["-o", "old", "telling.c"]).current_dir(scratch.path("")).status().unwrap().success());
    std::fs::copy(scratch.path("old"), scratch.path("new")).unwrap();
    assert_eq!(compare(&scratch, "old new --dataset boards.txt"), (0, vec!["new time unchanged".to_owned()]));
    assert!(!marker.exists());
}
