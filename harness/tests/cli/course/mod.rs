//! A course from the download of hand-ins to the gradebook: `import`, `judge`, `standings`, `grades` and `audit`.

mod feedback_files;
mod gradebooks;
mod grading;
mod importing;
mod lateness;
mod layouts;
mod leads;
mod order;
mod season;
mod staying_put;
mod versions;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::ops::Deref;
use std::process::Command;

use serde_json::Value;

use crate::scratch::{Ran, Scratch};

/// Entries that need no build: one gives every board the same answer.
const ALL_CHECK: &str = "#!/bin/sh\nsed 's/.*/C/'\n";
const ALL_VALID: &str = "#!/bin/sh\nsed 's/.*/V/'\n";

type Rows = BTreeMap<String, BTreeMap<String, String>>;

/// A small contest in the folder `cup` of a scratch folder.
struct Class(Scratch);

impl Deref for Class {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Class {
    fn new() -> Self {
        let class = Self(Scratch::new());
        class.ok(&["init", "cup", "--solutions", "--seed", "738291046573829104"]);
        class.set("count = 10000", "count = 200");
        class.set("[speed]", "[speed]\nbudget_seconds = 0\ncount = 2000");
        class
    }

    /// With no speed round, and all 100 marks for correctness.
    fn untimed() -> Self {
        let class = Self::new();
        class.set("tiebreak = \"measured\"", "tiebreak = \"claimed\"");
        class.add("[grading]\ncorrectness = 100\ntiers = []");
        class
    }

    #[track_caller]
    fn set(&self, from: &str, to: &str) {
        let text = self.read("cup/contest.toml");
        assert!(text.contains(from), "{from:?} is not in contest.toml");
        self.write("cup/contest.toml", text.replacen(from, to, 1));
    }

    fn add(&self, table: &str) {
        self.write("cup/contest.toml", format!("{}\n{table}\n", self.read("cup/contest.toml")));
    }

    fn set_deadline(&self) {
        self.set("format = 2", "format = 2\ndeadline = 2030-03-01T23:59:00+01:00");
    }

    /// The C starter, which is a perfect entry, made distinct by a comment.
    fn perfect(&self, comment: &str) -> String {
        format!("/* {comment} */\n{}", self.read("cup/kit/starters/starter-c.c"))
    }

    /// The right answers to the final boards, with those on these lines made wrong.
    fn answers(&self, wrong: impl IntoIterator<Item = usize>) -> String {
        if !self.path("key.txt").exists() {
            self.write("cup/entries/first.txt", "V\n");
            self.ok(&["judge", "cup", "--out", "first"]);
            std::fs::remove_file(self.path("cup/entries/first.txt")).unwrap();
            self.write("key.txt", self.ok(&["validate", "first/boards.txt"]).stdout);
        }
        let mut letters: Vec<char> = self.read("key.txt").lines().skip(1).flat_map(str::chars).collect();
        wrong.into_iter().for_each(|line| letters[line - 1] = if letters[line - 1] == 'I' { 'V' } else { 'I' });
        letters.into_iter().flat_map(|letter| [letter, '\n']).collect()
    }

    #[track_caller]
    fn import(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[&["import", "cup", "--json"], args].concat()).stdout).unwrap()
    }

    /// An import after which some entrant cannot be judged.
    #[track_caller]
    fn undecided(&self, args: &[&str]) -> Value {
        let ran = self.run(&[&["import", "cup", "--json"], args].concat());
        assert_eq!(ran.code, Some(3), "{ran:?}");
        serde_json::from_str(&ran.stdout).unwrap()
    }

    /// Judges, whether or not everyone can be judged, and gives the record's entrants by ID.
    #[track_caller]
    fn entrants(&self) -> BTreeMap<String, Value> {
        let ran = self.run(&["judge", "cup"]);
        let entrants = self.json("cup/run/run.json")["course"]["entrants"].as_array().unwrap().clone();
        let is_left_out = |entrant: &Value| entrant["held"].is_string() && entrant["participation"] == "missing";
        assert_eq!(ran.code, Some(if entrants.iter().any(is_left_out) { 3 } else { 0 }), "{ran:?}");
        entrants.into_iter().map(|entrant| (entrant["id"].as_str().unwrap().to_owned(), entrant)).collect()
    }

    /// Judges, and gives the text of the stored file that was judged for this entrant.
    #[track_caller]
    fn judged_file(&self, id: &str) -> String {
        let entrant = &self.entrants()[id];
        assert!(entrant["held"].is_null(), "{entrant:#}");
        let files = walkdir::WalkDir::new(self.path("cup/handins")).into_iter().map(Result::unwrap);
        let mut texts = files.filter_map(|file| std::fs::read_to_string(file.path()).ok());
        texts.find(|text| entrant["files"][0]["sha256"] == boardjudge_datasets::sha256(text)).unwrap()
    }

    #[track_caller]
    fn shell(&self, script: &str) {
        let ran = Ran::of(Command::new("sh").args(["-c", script]).current_dir(self.path("")));
        assert_eq!(ran.code, Some(0), "{script}: {ran:?}");
    }

    /// Judges, and gives the leaderboard by `entrant_id`.
    #[track_caller]
    fn judge(&self) -> Rows {
        self.ok(&["judge", "cup"]);
        self.rows("cup/run/leaderboard.csv", "entrant_id")
    }

    #[track_caller]
    fn grades(&self) -> Rows {
        self.ok(&["grades", "cup/run", "--out", "grades.csv", "--force"]);
        self.rows("grades.csv", "id")
    }

    #[track_caller]
    fn rows(&self, file: &str, key: &str) -> Rows {
        self.csv(file).into_iter().map(|row| (row[key].clone(), row)).collect()
    }

    /// All that is in a folder, as one text.
    fn contents(&self, folder: &str) -> String {
        let files = walkdir::WalkDir::new(self.path(folder)).into_iter().map(Result::unwrap);
        let text = |file: walkdir::DirEntry| {
            let bytes = if file.file_type().is_file() { std::fs::read(file.path()).unwrap() } else { Vec::new() };
            format!("{}\n{}\n", file.file_name().display(), String::from_utf8_lossy(&bytes))
        };
        files.map(text).collect()
    }
}

/// Of those whose work an import changed.
fn ids(report: &Value) -> Vec<&str> {
    report["entrants"].as_array().unwrap().iter().map(|entrant| entrant["id"].as_str().unwrap()).collect()
}

/// A name that ends in a slash is a folder.
fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_on(1, files)
}

/// With files that are dated this day of January 2024.
fn zip_on(day: u8, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let date = zip::DateTime::from_date_and_time(2024, 1, day, 0, 0, 0).unwrap();
    let options = zip::write::SimpleFileOptions::default().last_modified_time(date);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        if name.as_ref().ends_with('/') {
            zip.add_directory(name.as_ref(), options).unwrap();
        } else {
            zip.start_file(name.as_ref(), options).unwrap();
            zip.write_all(bytes.as_ref()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}
