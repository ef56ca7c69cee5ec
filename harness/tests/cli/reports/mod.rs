//! Tests of `score`, `explain`, `rejudge`, `audit` and `report`, and of their pages.

mod audit;
pub(crate) mod browser;
mod explain;
mod pages;
mod rejudge;
mod replay;
mod report;
mod score;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use boardjudge_datasets::{Dataset, Recipe, answers, generate};
use boardjudge_solvers::{Rules, Solver, Verdict, buggy};

use crate::scratch::Scratch;

const SEED: u64 = 918_273_645;

/// A name full of markup, formula and escape characters. It is a file's name, so it has no slash.
const HOSTILE: &str = "=1+1,\"<img src=x onerror=console.error(1)>|*\x1b[31m";

/// A folder with `boards.txt`, to which tests add answer files under `answers/`.
struct Contest {
    scratch: Scratch,
    boards: Dataset,
    key: Vec<Verdict>,
}

impl Contest {
    fn new() -> Self {
        let scratch = Scratch::new();
        scratch.ok(&["generate", "--count", "1000", "--seed", &SEED.to_string(), "--out", "boards.txt"]);
        let boards = generate(&Recipe { count: 1000, ..Recipe::latest() }, SEED, Rules::CHALLENGE).unwrap();
        Self { scratch, key: boards.key(Rules::CHALLENGE), boards }
    }

    /// `right` follows the rules in force, and `literal` follows the other reading, faster.
    fn of_two_readings() -> Self {
        let contest = Self::new();
        contest.enter("right", 900, &contest.key);
        contest.enter("literal", 100, &contest.boards.key(Rules::LITERAL));
        contest
    }

    fn enter(&self, name: &str, claimed_micros: u64, verdicts: &[Verdict]) {
        let mut file = Vec::new();
        answers::write(&mut file, Duration::from_micros(claimed_micros), verdicts).unwrap();
        self.scratch.write(format!("answers/{name}.txt"), file);
    }

    fn enter_bug(&self, bug: &str) {
        self.enter(bug, 500, &buggy::by_name(bug).unwrap().verdicts(Rules::CHALLENGE, &self.boards.lines()));
    }

    /// Scores the answers into `run/`, and returns what was printed.
    fn score(&self) -> String {
        self.scratch.ok(&["score", "--dataset", "boards.txt", "answers", "--out", "run"]).stdout
    }

    fn first_line_with(&self, verdict: Verdict) -> usize {
        self.key.iter().position(|&found| found == verdict).unwrap() + 1
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.key.iter().filter(|&&found| found == verdict).count()
    }
}

/// What a command prints with `--json`.
#[track_caller]
fn json(scratch: &Scratch, args: &[&str]) -> serde_json::Value {
    serde_json::from_str(&scratch.ok(&[args, &["--json"]].concat()).stdout).unwrap()
}

/// The rows of a leaderboard's CSV as `RANK NAME`.
fn ranks(scratch: &Scratch, run: &str) -> Vec<String> {
    let rows = scratch.csv(&format!("{run}/leaderboard.csv"));
    rows.iter().map(|row| format!("{} {}", row["rank"], row["entry"])).collect()
}

/// Every file under a folder but its inventory, by its path from there.
fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(inner, content)| (format!("{name}/{inner}"), content)));
        } else if name != ".boardjudge-files" {
            found.insert(name, String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned());
        }
    }
    found
}

#[track_caller]
fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in:\n{text}");
    }
}
