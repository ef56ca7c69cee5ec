//! What a stored run gives, word for word. After an intended change, run with `INSTA_UPDATE=always`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use boardjudge_reports::analysis::{Audit, Evidence};
use boardjudge_reports::pages;
use boardjudge_reports::record::{Confinement, Entry, Record, Shard};
use boardjudge_solvers::Verdict;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn run() -> Record {
    Record::from_json(&fs::read_to_string(fixture("run.json")).unwrap()).unwrap()
}

/// The fixture's files have their answers on the last line.
fn answers(entry: &Entry) -> io::Result<Vec<Option<Verdict>>> {
    let Some(file) = &entry.answers else { return Ok(Vec::new()) };
    Ok(fs::read_to_string(fixture(&file.path))?.lines().last().unwrap().bytes().map(Verdict::from_letter).collect())
}

fn files(run: &Record) -> BTreeMap<String, String> {
    let boards = fs::read_to_string(fixture("boards.txt")).unwrap();
    let evidence = Evidence::new(boards.lines().map(str::as_bytes).collect(), run.rules);
    let mut files = BTreeMap::new();
    let keep = |path: &str, content: &dyn Display| {
        assert!(files.insert(path.to_owned(), content.to_string()).is_none(), "{path} is written twice");
        Ok(())
    };
    pages::files(run, Some(&evidence), answers, keep).unwrap();
    files
}

/// The words of a page, a line for each block, without its style and drawings.
fn words(page: &str) -> String {
    let mut body = page.split_once("<main>").unwrap().1.split_once("</main>").unwrap().0.to_owned();
    while let Some(start) = body.find("<svg") {
        body.replace_range(start..body.find("</svg>").unwrap() + "</svg>".len(), "");
    }
    let line = |line: &str| {
        let texts = line.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" | ")
    };
    let body = ["<dt>", "<li>", "<figure>"].iter().fold(body, |body, tag| body.replace(tag, "\n"));
    body.lines().map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_leaderboard() {
    let files = files(&run());
    insta::assert_snapshot!("terminal", pages::terminal(&run()));
    insta::assert_snapshot!("csv", files["leaderboard.csv"]);
    insta::assert_snapshot!("markdown", files["leaderboard.md"]);
    insta::assert_snapshot!("page", words(&files["leaderboard.html"]));
}

#[test]
fn feedback() {
    let files = files(&run());
    insta::assert_snapshot!("feedback", words(&files["feedback/literal.html"]));
    insta::assert_snapshot!("public_feedback", words(&files["public/feedback/literal.html"]));
    assert!(
        files["feedback/typo.html"].contains("main.c:3:1") && !files["public/feedback/typo.html"].contains("main.c")
    );
}

#[test]
fn every_file_is_one_that_its_command_announces() {
    let patterns = run().command.files();
    for path in files(&run()).keys() {
        let matches = |pattern: &String| match pattern.split_once('*') {
            Some((start, end)) => path.starts_with(start) && path.ends_with(end),
            None => path == pattern,
        };
        assert!(patterns.iter().any(matches) && pages::is_page(path), "{path}");
    }
}

#[test]
fn the_audit_describes_the_speed_round() {
    let run = run();
    let boards = fs::read_to_string(fixture("boards.txt")).unwrap();
    let evidence = Evidence::new(boards.lines().map(str::as_bytes).collect(), run.rules);
    let page = Audit::of(&run, &evidence, &Default::default(), answers).unwrap().document(&run, &evidence).html();
    assert!(words(&page).contains("Speed round | up to"), "{page}");
}

#[test]
fn a_record_reads_back_as_it_was_written() {
    assert_eq!(Record::from_json(&serde_json::to_string(&run()).unwrap()).unwrap(), run());
}

#[test]
fn a_shard_and_a_missing_sandbox_are_flagged_on_every_report() {
    let mut run = run();
    let contest = run.contest.as_mut().unwrap();
    contest.confinement = Confinement::Unconfined;
    contest.shard = Some(Shard { index: 2, of: 3, contest_sha256: String::new() });
    for (path, content) in files(&run).into_iter().chain([(String::new(), pages::terminal(&run))]) {
        let flags = if path.ends_with(".csv") { ["unconfined", "2 of 3"] } else { ["no sandbox", "shard 2 of 3"] };
        assert!(flags.iter().all(|flag| content.contains(flag)), "{path}");
    }
}
