//! `init`, `judge` and `merge`, with real toolchains in the real sandbox.

mod archives;
mod confinement;
mod forms;
mod functions;
mod hand_ins;
mod handing_out;
mod kit_alone;
mod offer;
mod resuming;
mod settings;
mod shards;
mod speed;
mod starters;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::process::Command;

use serde_json::Value;

use crate::scratch::{BINARY, Ran, Scratch};

const BOARDS: usize = 200;

/// A shell script that answers `V` for every board, and needs no build.
const ALL_VALID: &str = "#!/bin/sh\nsed 's/.*/V/'\n";

/// A small contest in the folder `cup` of a scratch folder.
struct Cup(Scratch);

impl Deref for Cup {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Cup {
    /// Ties get the shortest speed round there is.
    fn new() -> Self {
        let cup = Self(Scratch::new());
        cup.ok(&["init", "cup", "--solutions", "--seed", "7"]);
        cup.set("count = 10000", &format!("count = {BOARDS}"));
        cup.set("[speed]", "[speed]\nbudget_seconds = 0");
        cup
    }

    /// For tests that are not about time.
    fn untimed() -> Self {
        let cup = Self::new();
        cup.set("tiebreak = \"measured\"", "tiebreak = \"claimed\"");
        cup
    }

    #[track_caller]
    fn set(&self, from: &str, to: &str) {
        let text = self.read("cup/contest.toml");
        assert!(text.contains(from), "{from:?} is not in contest.toml");
        self.write("cup/contest.toml", text.replace(from, to));
    }

    fn enter(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.write(format!("cup/entries/{name}"), bytes);
    }

    fn starter(&self, name: &str) -> String {
        self.read(&format!("cup/kit/starters/{name}"))
    }

    /// A starter as a whole program. A file of `tests/programs` has its imports, then `...`, then its `main`.
    fn program(&self, name: &str) -> String {
        let parts = fs::read_to_string(format!("tests/programs/{}.txt", name.rsplit('.').next().unwrap())).unwrap();
        let (imports, main) = parts.split_once("...\n").unwrap();
        let starter = self.starter(name);
        let mut lines =
            starter.lines().map(|line| format!("{line}\n")).filter(|line| !line.to_lowercase().contains("boardjudge"));
        let heading = lines.next().unwrap();
        let body: String =
            lines.take_while(|line| !line.replace('_', "").to_lowercase().contains("validateboards")).collect();
        heading + imports + &body + main
    }

    #[track_caller]
    fn judge(&self) -> Results {
        self.ok(&["judge", "cup"]);
        self.results("cup/run")
    }

    /// Judges as `nobody` if the tests run as root. That user gets a view of the Rust toolchain, wherever it lives.
    fn judge_as_ordinary_user(&self) -> Results {
        if !rustix::process::geteuid().is_root() {
            return self.judge();
        }
        fs::copy(BINARY, self.path("boardjudge")).unwrap();
        let script = "mkdir rust && chown -R 65534:65534 . && mount --bind \"$(rustc --print sysroot)\" rust &&
            exec setpriv --reuid 65534 --regid 65534 --clear-groups \
            env -i PATH=\"$PWD/rust/bin:/usr/bin:/bin\" ./boardjudge judge cup";
        let ran = Ran::of(Command::new("unshare").args(["--mount", "sh", "-c", script]).current_dir(self.path("")));
        assert_eq!(ran.code, Some(0), "{ran:?}");
        self.results("cup/run")
    }

    fn results(&self, run: &str) -> Results {
        let rows = self.csv(&format!("{run}/leaderboard.csv")).into_iter().map(|row| (row["entry"].clone(), row));
        Results { rows: rows.collect(), record: self.json(&format!("{run}/run.json")) }
    }
}

struct Results {
    rows: BTreeMap<String, BTreeMap<String, String>>,
    record: Value,
}

impl Results {
    #[track_caller]
    fn entry(&self, name: &str) -> &Value {
        let entries = self.record["contest"]["entries"].as_array().unwrap();
        entries.iter().find(|entry| entry["name"] == name).unwrap_or_else(|| panic!("no entry {name:?}"))
    }

    #[track_caller]
    fn number(&self, name: &str, column: &str) -> u64 {
        self.rows[name][column].parse().unwrap()
    }

    /// `words` must be among what the judge or the entry said.
    #[track_caller]
    fn assert_status(&self, name: &str, status: &str, words: &str) {
        let entry = self.entry(name);
        assert_eq!(entry["status"], status, "{entry:#}");
        let said = format!("{} {} {}", entry["reason"], entry["log"], entry["warnings"]);
        assert!(said.contains(words), "{words:?} is not in {entry:#}");
    }

    #[track_caller]
    fn assert_full_points(&self, name: &str) {
        self.assert_status(name, "ok", "");
        assert_eq!(self.rows[name]["points"], self.rows[name]["max_points"], "{:#}", self.entry(name));
    }

    /// What must not depend on where or in how many goes a contest was judged.
    fn points_and_statuses(&self) -> Vec<[&str; 3]> {
        self.rows.values().map(|row| ["entry", "points", "status"].map(|column| row[column].as_str())).collect()
    }
}
