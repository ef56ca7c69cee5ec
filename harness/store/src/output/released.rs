//! Recognises boardjudge's files by their content, in a folder that has no inventory.
//!
//! The first release kept none, and a copy of a folder may have lost it, since its name starts with a dot. A file that
//! cannot be recognised counts as the user's.

use std::fs;
use std::path::Path;

use boardjudge_reports::record::{Command, Record};
use itertools::Itertools;
use regex_lite::Regex;

use super::inventory::digest_of;
use boardjudge_base::provenance::sha256;

/// The start of the SHA-256 of each starter of the first release, with all its switches off.
const STARTERS: [(&str, &str); 7] = [
    ("kit/avr/starter-avr.c", "db26e16f65ae3913"),
    ("kit/starters/starter-c.c", "1771e98afd723ada"),
    ("kit/starters/starter-cpp.cpp", "8168c135543255bc"),
    ("kit/starters/starter-csharp.cs", "609650dfc12d752e"),
    ("kit/starters/starter-java.java", "25774c43caf6ce8a"),
    ("kit/starters/starter-python.py", "32a4d89bbf54fe52"),
    ("kit/starters/starter-rust.rs", "6ac634f3d45bdb0f"),
];

/// The same for its statement, without what [`SETTINGS_IN_STATEMENT`] matches.
const STATEMENT: &str = "fa6706e781dcbc36";
const SETTINGS_IN_STATEMENT: &str =
    r"(?m)^(This contest has `.*|Equal points are split .*|- `[a-z-]+`: .*|- \S+ \(`\..*)\n|-?\d+(\.\d+)?p?";

/// No page, record or step of judging is larger, and a user's huge file should not be read.
const MOST_BYTES: u64 = 256 << 20;

/// The files of a run and of a kit.
pub(super) fn data_in(folder: &Path) -> Vec<String> {
    let folder = Folder(folder);
    [folder.run(), folder.kit()].concat()
}

/// The files that have the look of boardjudge's pages, edited or not.
pub(super) fn pages_in(folder: &Path) -> Vec<String> {
    let folder = Folder(folder);
    let places = ["", "public/", "feedback/", "public/feedback/", "private/"];
    let mut pages: Vec<String> = places.into_iter().flat_map(|place| folder.reports(place)).collect();
    let has_private_pages = pages.iter().any(|name| name.starts_with("private/"));
    if has_private_pages && folder.text("private.csv").trim_start_matches('\u{feff}').starts_with("id,name,email,page")
    {
        pages.push("private.csv".to_owned());
    }
    pages
}

struct Folder<'a>(&'a Path);

impl Folder<'_> {
    /// The paths of the regular files in a subfolder.
    fn list(&self, place: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(place)).into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        files.filter_map(|file| Some(format!("{place}{}", file.file_name().to_str()?))).collect()
    }

    fn text(&self, name: &str) -> String {
        let path = self.0.join(name);
        let is_readable = fs::symlink_metadata(&path).is_ok_and(|found| found.is_file() && found.len() <= MOST_BYTES);
        let bytes = is_readable.then(|| fs::read(path).ok()).flatten().unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The record and its boards, the answers, which are named by their digest, and the steps of judging.
    fn run(&self) -> Vec<String> {
        let digest = |name: &str| digest_of(&self.0.join(name));
        let record = Record::from_json(&self.text("run.json")).ok();
        let mut files = Vec::new();
        if let Some(run) = &record {
            files.push("run.json".to_owned());
            let has_boards = run.contest.is_some() && digest("boards.txt").as_ref() == Some(&run.dataset.sha256);
            files.extend(has_boards.then(|| "boards.txt".to_owned()));
        }
        let answers = pattern(r"\.([0-9a-f]{8})\.txt$");
        files.extend(self.list("answers/").into_iter().filter(|name| {
            answers.captures(name).is_some_and(|part| digest(name).is_some_and(|digest| digest.starts_with(&part[1])))
        }));

        let (progress, step) = (self.list("progress/"), pattern(r"^progress/[0-9a-f]{32}\.json$"));
        let is_judged = record.is_some_and(|run| run.command == Command::Judge);
        let is_step =
            |name: &&String| step.is_match(name) && (is_judged || self.text(name).starts_with("{\"entry\":{"));
        files.extend(progress.iter().filter(is_step).cloned());
        // An empty lock and a note of the contest's folder are all that a judge leaves if it is stopped early.
        if fs::symlink_metadata(self.0.join("progress/lock")).is_ok_and(|lock| lock.is_file() && lock.len() == 0) {
            files.push("progress/lock".to_owned());
            files.extend(self.text("shards/job").parse::<u64>().is_ok().then(|| "shards/job".to_owned()));
            let origin = self.text("progress/contest-folder");
            if origin.starts_with('/') && (is_judged || Path::new(&origin).join("contest.toml").exists()) {
                files.push("progress/contest-folder".to_owned());
            }
        }
        files
    }

    /// The pages, which bear the program's name, and the Markdown, CSV and JSON that were written with each.
    fn reports(&self, place: &str) -> Vec<String> {
        let is_page = |name: &String| {
            let page = if name.ends_with(".html") { self.text(name) } else { String::new() };
            page.contains("<span class=\"brand\">") && page.contains("boardjudge</span>")
        };
        let (pages, others): (Vec<_>, Vec<_>) = self.list(place).into_iter().partition(is_page);
        let has_page = |stem: &str| pages.contains(&format!("{place}{stem}.html"));
        let companion = pattern(r"^([a-z]+)(-profile|-boards|-positions|-moves)?\.(md|csv|json)$");
        let header = pattern(r"^[a-z0-9_]+(,[a-z0-9_]+){4,}\r?\n");
        let is_companion = |name: &String| match &name[place.len()..] {
            "github-benchmark.json" | "bencher.json" => {
                ["bench", "avr", "compare"].into_iter().any(has_page) && self.text(name).contains("\"value\": ")
            }
            file => companion.captures(file).filter(|part| has_page(&part[1])).is_some_and(|part| match &part[3] {
                "md" => &part[1] != "index" && self.text(name).starts_with("## "),
                "csv" => header.is_match(&self.text(name)),
                _ => file == "compare.json" && self.text(name).contains("\"rows\""),
            }),
        };
        others.into_iter().filter(is_companion).chain(pages.clone()).collect()
    }

    fn kit(&self) -> Vec<String> {
        let is_starter = |(name, digest): &(&str, &str)| {
            sha256(self.text(name).replace("true", "false").replace("True", "False")).starts_with(digest)
        };
        let mut files = STARTERS.into_iter().filter(is_starter).map(|(name, _)| name).collect_vec();

        let statement = self.text("kit/STATEMENT.md");
        if let Some((title, body)) = statement.strip_prefix("# ").and_then(|text| text.split_once('\n'))
            && (title == "Validate Chess Positions" || self.text("contest.toml").contains(title))
            && sha256(&*pattern(SETTINGS_IN_STATEMENT).replace_all(body, "")).starts_with(STATEMENT)
        {
            files.push("kit/STATEMENT.md");
        }

        let answers = self.text("kit/answers.txt");
        let letters = answers.strip_prefix("Time To Validate = 0.000000000 seconds\n").map(str::trim_end);
        if letters.is_some_and(|letters| letters.matches(['I', 'V', 'C']).count() == 1000) {
            files.push("kit/answers.txt");
            files.extend((self.text("kit/boards.txt").matches("\r\n").count() == 1000).then_some("kit/boards.txt"));
        }
        files.into_iter().map(str::to_owned).collect()
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constants")
}
