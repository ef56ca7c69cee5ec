//! Writes a copy of a contest's run that can be published whole, and from which anyone can check the ranks.

use anyhow::{Context, Result, ensure};
use boardjudge_reports::pages;
use boardjudge_reports::record::Record;
use boardjudge_solvers::Verdict;

use super::store::{hold_pages, is_audit, is_data};
use super::{RECORD, Saved, store_answers, store_boards};
use crate::output::RunFolder;
use boardjudge_base::provenance::sha256;

/// Gives the record of the copy. It has the boards, the seed, the answers and the times, but no class list.
pub fn reveal(saved: &Saved, folder: &RunFolder) -> Result<Record> {
    let has_class_list = folder.path().join("private.csv").exists() && !folder.owns("private.csv");
    ensure!(
        !has_class_list && !folder.has_unproven_pages() && !folder.path().join("earlier").exists(),
        "{} has earlier pages that would be published with the new ones; choose a new folder for --out",
        folder.path().display()
    );
    let boards = saved.boards()?;
    let mut run = Record { course: None, ..saved.run.public() };
    folder.reserve(run.command.files().iter().map(String::as_str).chain([super::BOARDS, RECORD, "answers/"]))?;
    let contest = run.contest.as_mut().context("only a contest has boards to reveal")?;
    contest.secret = false;
    contest.public_copy_of.get_or_insert_with(|| saved.sha256.clone());
    for (entry, original) in contest.entries.iter_mut().zip(&saved.contest()?.entries) {
        if original.answers.is_some() {
            // An answer file can have a title with its author's name, so only the letters are copied.
            let letters = saved.answers(original)?.into_iter().take(boards.len());
            let row: Vec<u8> = letters.map(|answer| answer.map_or(b'?', Verdict::letter)).chain([b'\n']).collect();
            entry.answers = Some(store_answers(folder, &entry.name, &row)?);
        }
    }
    contest.entries.sort_by(|a, b| a.name.cmp(&b.name));

    let json = serde_json::to_string_pretty(&run)? + "\n";
    let copy = Saved { run, folder: folder.path().to_owned(), sha256: sha256(&json) };
    folder.hold(RECORD, json)?;
    store_boards(folder, &boards)?;
    hold_pages(&copy, Some(&boards), false, folder)?;
    let is_current = |name: &str| copy.run.answer_files().any(|file| file.path == name);
    folder
        .publish(Some(RECORD), |name| is_data(name) && !is_current(name) || pages::is_page(name) || is_audit(name))?;
    Ok(copy.run)
}
