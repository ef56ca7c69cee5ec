//! Writing a run folder. Its files are held back until all are complete, and then take their names together.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::BufReader;
use std::path::Path;

use anyhow::Result;
use boardjudge_datasets::Dataset;
use boardjudge_reports::analysis::Evidence;
use boardjudge_reports::pages::{self, Separate};
use boardjudge_reports::record::{Command, FORMAT, Record, StoredFile, file_stem};

use super::{BOARDS, INDEX, RECORD, SIDES, Saved, earlier};
use crate::output::{RunFolder, digest_of};
use boardjudge_base::provenance::sha256;
use boardjudge_base::terminal;

/// The boards appear in the folder when the run is saved.
pub fn store_boards(folder: &RunFolder, dataset: &Dataset) -> Result<()> {
    folder.hold(BOARDS, dataset.crlf())
}

/// The name holds part of the hash, so new answers never replace a file that an earlier record still names.
pub fn store_answers(folder: &RunFolder, entry: &str, bytes: &[u8]) -> Result<StoredFile> {
    let sha256 = sha256(bytes);
    let path = format!("answers/{}.{}.txt", file_stem(entry), &sha256[..8]);
    folder.write_by_digest(&path, bytes)?;
    Ok(StoredFile { path, sha256 })
}

/// Writes the record and every report, and removes what only a replaced run had. A judged contest is kept aside.
/// A contest's boards and answers must have been stored.
pub fn save(run: &Record, folder: &RunFolder) -> Result<()> {
    let (path, json) = (folder.path().join(RECORD), serde_json::to_string_pretty(run)? + "\n");
    let digest = sha256(&json);
    let replaces_another = digest_of(&path).is_some_and(|old| old != digest);
    // A record can be tens of megabytes, so each copy of it goes as soon as it has served.
    folder.hold(RECORD, json)?;
    let saved = Saved { run: run.clone(), folder: folder.path().to_owned(), sha256: digest };
    let boards = run.contest.as_ref().map(|_| saved.boards_in(&folder.source_of(BOARDS))).transpose()?;
    let has_audit = !replaces_another && has_audit_of(run, folder);
    hold_pages(&saved, boards.as_ref(), has_audit, folder)?;
    drop(saved);
    if replaces_another && (run.command == Command::Judge || !is_without_contest(&path)) {
        let old = Saved::open(&path).ok().map(|saved| saved.run);
        if run.command == Command::Judge || old.as_ref().is_none_or(|old| old.command == Command::Judge) {
            earlier::keep(folder, old.as_ref())?;
        }
    }
    let answers: BTreeSet<&str> = run.answer_files().map(|file| file.path.as_str()).collect();
    folder.publish(Some(RECORD), |name| {
        is_data(name) && !answers.contains(name)
            || pages::EXPORTS.contains(&name)
            || pages::is_page(name)
            || is_audit(name) && !has_audit
    })?;
    terminal::note(format!("results are in {0}; open {0}/index.html", folder.path().display()));
    Ok(())
}

/// Whether the file is a sound record with no contest in it. Unlike [`Saved::open`], this never holds its text.
fn is_without_contest(path: &Path) -> bool {
    let run =
        fs::File::open(path).ok().and_then(|file| serde_json::from_reader::<_, Record>(BufReader::new(file)).ok());
    run.is_some_and(|run| run.format <= FORMAT && run.contest.is_none() && run.command != Command::Judge)
}

/// Writes the reports of a saved run, and removes the pages of any other. A revealed copy that was there goes too.
pub fn render(saved @ Saved { run, .. }: &Saved, folder: &RunFolder) -> Result<()> {
    let boards = (run.contest.is_some() && saved.folder.join(BOARDS).exists()).then(|| saved.boards()).transpose()?;
    let has_audit = has_audit_of(run, folder);
    hold_pages(saved, boards.as_ref(), has_audit, folder)?;
    let in_place = saved.is_in(folder.path());
    let replaces_copy = !in_place && folder.owns(RECORD);
    folder.publish(None, |name| {
        let is_of_copy = replaces_copy && (name == RECORD || is_data(name));
        is_of_copy || pages::is_page(name) && !name.starts_with("games.") || is_audit(name) && !has_audit && !in_place
    })
}

/// The name and the SHA-256 of each page that this release would write for the run in a folder. A name can come up
/// several times, since `report --reveal` and `audit` change some pages.
pub(crate) fn page_digests(folder: &Path) -> Result<Vec<(String, String)>> {
    let mut saved = Saved::open(folder)?;
    let boards = saved.run.contest.as_ref().map(|_| saved.boards()).transpose()?;
    let evidence = boards.as_ref().map(|boards| Evidence::new(boards.lines(), saved.run.rules));
    let mut digests = Vec::new();
    loop {
        digests.push((INDEX.to_owned(), sha256(pages::index_with(&saved.run, &[Separate::Audit]))));
        let note = |name: &str, content: &dyn Display| {
            digests.push((name.to_owned(), sha256(content.to_string())));
            Ok(())
        };
        pages::files(&saved.run, evidence.as_ref(), |entry| saved.answers(entry), note)?;
        match &mut saved.run.contest {
            Some(contest) if contest.secret => contest.secret = false,
            _ => return Ok(digests),
        }
    }
}

pub(super) fn hold_pages(
    saved @ Saved { run, .. }: &Saved,
    boards: Option<&Dataset>,
    has_audit: bool,
    folder: &RunFolder,
) -> Result<()> {
    let evidence = boards.map(|boards| Evidence::new(boards.lines(), run.rules));
    pages::files(
        run,
        evidence.as_ref(),
        |entry| saved.answers(entry),
        |path, content| folder.hold_text(path, content),
    )?;
    let reports = reports_beside(folder, has_audit);
    if reports.is_empty() { Ok(()) } else { folder.hold(INDEX, pages::index_with(run, &reports)) }
}

/// Puts the reports that belong with a run on its index, unless the user has made that page their own.
pub fn link_reports(run: &Record, folder: &RunFolder) -> Result<()> {
    if folder.owns(INDEX) {
        folder.write(INDEX, pages::index_with(run, &reports_beside(folder, has_audit_of(run, folder))))?;
    }
    Ok(())
}

/// A history is left out, since a run's own pages replace it.
fn reports_beside(folder: &RunFolder, has_audit: bool) -> Vec<Separate> {
    let is_here = |report: &Separate| match report {
        Separate::Audit => has_audit,
        Separate::ComparisonAbove => {
            SIDES.iter().any(|side| folder.path().ends_with(side)) && folder.path().join(report.page()).is_file()
        }
        _ => folder.owns(&report.page()),
    };
    [Separate::Audit, Separate::Comparison, Separate::ComparisonAbove, Separate::Standings]
        .into_iter()
        .filter(is_here)
        .collect()
}

fn has_audit_of(run: &Record, folder: &RunFolder) -> bool {
    let page = fs::read_to_string(folder.path().join(Separate::Audit.page()));
    page.is_ok_and(|page| page.contains(&run.created) && page.contains(&run.dataset.sha256))
}

/// Whether one of boardjudge's own files is part of a run's data, other than its record.
pub(super) fn is_data(name: &str) -> bool {
    name == BOARDS || name.starts_with("firmware/") || name.starts_with("answers/")
}

pub(super) fn is_audit(name: &str) -> bool {
    name.starts_with("audit.")
}
