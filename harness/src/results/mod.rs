//! Run folders: saving a record with its reports, and opening it again.

mod earlier;
mod layout;
mod marking;
mod report_folder;
mod saved;
mod store;

use anyhow::Result;
use boardjudge_reports::pages;
use boardjudge_reports::record::Record;
pub(crate) use layout::{EXPORTS, claim, keep_secret, refuse_for_run};
pub(crate) use marking::{ScoringOption, mark};
pub(crate) use report_folder::ReportFolder;
pub(crate) use saved::Saved;
pub(crate) use store::{link_audit, render, save, store_answers, store_boards};

use crate::terminal;

/// The record in a run folder.
pub(crate) const RECORD: &str = "run.json";

/// The boards in a contest's run folder.
pub(crate) const BOARDS: &str = "boards.txt";

/// Prints a run's tables, or its record and leaderboard as JSON.
pub(crate) fn print(run: &Record, json: bool) -> Result<()> {
    if json { terminal::print_json(&pages::json(run)) } else { terminal::print(pages::terminal(run)) }
}
