//! Writing a run folder.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fs;

use anyhow::Result;
use boardjudge_datasets::Dataset;
use boardjudge_reports::analysis::Evidence;
use boardjudge_reports::pages;
use boardjudge_reports::record::{Record, StoredFile, file_stem};

use super::{BOARDS, RECORD, Saved};
use crate::output::RunFolder;
use crate::provenance::sha256;
use crate::terminal;

pub(crate) fn store_boards(folder: &RunFolder, dataset: &Dataset) -> Result<()> {
    folder.write(BOARDS, dataset.crlf())
}

/// The name holds part of the hash, so new answers never replace a file that an earlier record still names.
pub(crate) fn store_answers(folder: &RunFolder, entry: &str, bytes: &[u8]) -> Result<StoredFile> {
    let sha256 = sha256(bytes);
    let path = format!("answers/{}.{}.txt", file_stem(entry), &sha256[..8]);
    folder.write(&path, bytes)?;
    Ok(StoredFile { path, sha256 })
}

/// Writes every report, then the record, and then removes what only a replaced run had.
/// A contest's boards and answers must be in the folder already.
pub(crate) fn save(run: &Record, folder: &RunFolder) -> Result<()> {
    let (replaced, json) = (Saved::open(&folder.path().join(RECORD)).ok(), serde_json::to_string_pretty(run)? + "\n");
    let mut kept =
        render(&Saved { run: run.clone(), folder: folder.path().to_owned(), sha256: sha256(&json) }, folder)?;
    folder.write(RECORD, json)?;
    kept.extend(stored_files(run));
    for stale in replaced.iter().flat_map(|old| all_files(&old.run)).filter(|path| !kept.contains(path)) {
        // A file that is gone already is as good as removed.
        let _ = fs::remove_file(folder.path().join(stale));
    }
    terminal::note(format!("results are in {0}; open {0}/index.html", folder.path().display()));
    Ok(())
}

/// Writes the reports of a run, and returns their paths.
pub(crate) fn render(saved @ Saved { run, .. }: &Saved, folder: &RunFolder) -> Result<BTreeSet<String>> {
    let boards = (run.contest.is_some() && saved.folder.join(BOARDS).exists()).then(|| saved.boards()).transpose()?;
    let evidence = boards.as_ref().map(|boards| Evidence::new(boards.lines(), run.rules));
    let mut written = BTreeSet::new();
    let answers = |entry: &_| saved.answers(entry);
    pages::files(run, evidence.as_ref(), answers, |path, content| {
        written.insert(path.to_owned());
        folder.write(path, content)
    })?;
    link_audit(run, folder)?;
    Ok(written)
}

/// Puts an audit that lies in the folder on its index, unless it is of a run that stood there earlier.
pub(crate) fn link_audit(run: &Record, folder: &RunFolder) -> Result<()> {
    let is_of_this_run = |page: String| page.contains(&run.created) && page.contains(&run.dataset.sha256);
    if fs::read_to_string(folder.path().join("audit.html")).is_ok_and(is_of_this_run) {
        folder.write("index.html", pages::index_with_audit(run))?;
    }
    Ok(())
}

fn stored_files(run: &Record) -> impl Iterator<Item = String> {
    run.answer_files().map(|file| file.path.clone())
}

fn all_files(run: &Record) -> Vec<String> {
    let mut paths: Vec<String> = stored_files(run).collect();
    let list = |path: &str, _: &str| {
        paths.push(path.to_owned());
        Ok::<(), Infallible>(())
    };
    let Ok(()) = pages::files(run, None, |_| Ok(Vec::new()), list);
    paths
}
