//! No command loses a user's file or gives away a secret, and the judge's own trouble is never a contestant's zero.

mod first_release;
mod interrupted;
mod look_alikes;
mod other_systems;
mod overlap;
mod publishing;
mod room;
mod secrets;
mod slurm;
mod suspended;
mod unlisted;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::Scratch;

const ALL_VALID: &str = "#!/bin/sh\nsed 's/.*/V/'\n";

/// A scratch folder with a contest `cup` of 20 boards, one entry and no speed round.
fn contest() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&["init", "cup", "--solutions", "--seed", "918273645546372819"]);
    set(&scratch, "count = 10000", "count = 20");
    set(&scratch, "tiebreak = \"measured\"", "tiebreak = \"claimed\"");
    scratch.write("cup/entries/ann.sh", ALL_VALID);
    scratch
}

#[track_caller]
fn set(scratch: &Scratch, from: &str, to: &str) {
    let text = scratch.read("cup/contest.toml");
    assert!(text.contains(from), "{from:?} is not in contest.toml");
    scratch.write("cup/contest.toml", text.replace(from, to));
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// The content of every file under a folder, and the target of every link.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| !entry.file_type().is_dir()).map(|entry| {
        let content = match fs::read_link(entry.path()) {
            Ok(target) => format!("a link to {}", target.display()),
            Err(_) => String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned(),
        };
        (entry.path().strip_prefix(folder).unwrap().to_owned(), content)
    });
    files.collect()
}

/// Waits for up to half a minute.
#[track_caller]
fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if is_so() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}
