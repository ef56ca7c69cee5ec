//! Every command builds the same program from an entry, with the compiler and flags that were asked for.

mod choosing;
mod compilers;
mod same_program;

use serde_json::Value;

use crate::scratch::Scratch;
use crate::tuning::{exits, planted};

/// Makes a right function about ten times as slow.
const SLOW: &str = "for (volatile int spin = 0; spin < 5000; spin++) {}";
/// Makes it miss every check.
const BUG: &str = "if (answers[i] == 'C') answers[i] = 'V';";

/// A small contest in `cup` that holds no speed round, and a small `boards.txt`.
fn contest() -> Scratch {
    let scratch = Scratch::new();
    exits(&scratch, 0, "init cup --seed 7 --solutions");
    let settings = scratch.read("cup/contest.toml").replace("count = 10000", "count = 200");
    scratch.write("cup/contest.toml", settings.replace("tiebreak = \"measured\"", "tiebreak = \"claimed\""));
    scratch.write("boards.txt", scratch.read("cup/kit/boards.txt"));
    scratch
}

fn write_all(scratch: &Scratch, folder: &str, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| scratch.write(format!("{folder}/{name}"), text));
}

/// What the contest's record says of an entry.
#[track_caller]
fn judged(scratch: &Scratch, name: &str) -> Value {
    let record = scratch.json("cup/run/run.json");
    let entries = record["contest"]["entries"].as_array().unwrap();
    entries.iter().find(|entry| entry["name"] == name).unwrap_or_else(|| panic!("no entry {name}")).clone()
}

#[track_caller]
fn assert_perfect(scratch: &Scratch, name: &str) {
    let rows = scratch.csv("cup/run/leaderboard.csv");
    let row = rows.iter().find(|row| row["entry"] == name).unwrap();
    assert!(row["status"] == "ok" && row["points"] == row["max_points"], "{:#}", judged(scratch, name));
}

#[track_caller]
fn checked(scratch: &Scratch, code: i32, arguments: &str) -> Value {
    serde_json::from_str(&exits(scratch, code, &format!("check {arguments} --seconds 0 --json")).stdout).unwrap()
}

/// The series of a `bench` run that have a build, in order.
fn timed(scratch: &Scratch, run: &str) -> Vec<Value> {
    let record = scratch.json(&format!("{run}/run.json"));
    record["bench"]["series"].as_array().unwrap().iter().filter(|series| series["build"].is_object()).cloned().collect()
}
