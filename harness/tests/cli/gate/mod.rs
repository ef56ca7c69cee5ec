//! Tests of the regression gate with git, firmware and CI. Counts and cycles decide them, so none depends on the clock.

mod action;
mod firmware;
mod git;
mod verdicts;

use std::process::Command;

use crate::scratch::{Ran, Scratch};
use crate::tuning::planted;

/// About a quarter more instructions for each board.
const SLOW: &str = "for (volatile int spin = 0; spin < 200; spin++) {}";

/// A folder with a small `boards.txt`.
fn with_boards() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&["generate", "--count", "300", "--seed", "1", "--out", "boards.txt"]);
    scratch
}

/// The same, as a git repository with no commits.
fn repository() -> Scratch {
    let scratch = with_boards();
    git(&scratch, &["init", "--quiet", "--initial-branch=main"]);
    scratch
}

#[track_caller]
fn git(scratch: &Scratch, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgSign=false"]);
    let ran = Ran::of(git.args(arguments).current_dir(scratch.path("")));
    assert_eq!(ran.code, Some(0), "{arguments:?}: {}", ran.stderr);
    ran.stdout.trim().to_owned()
}

/// Commits the C starter with these statements as `src/mine.c`, and gives the commit's hash.
fn commit(scratch: &Scratch, subject: &str, statements: &str) -> String {
    scratch.write("src/mine.c", planted(statements));
    git(scratch, &["add", "src"]);
    git(scratch, &["commit", "--quiet", "--message", subject]);
    git(scratch, &["rev-parse", "HEAD"])
}
