//! Run folders: saving a record with its reports, and opening it again.

mod earlier;
mod layout;
mod marking;
mod report_folder;
mod revealed;
mod saved;
mod store;

use anyhow::Result;
use boardjudge_reports::pages;
use boardjudge_reports::record::Record;
pub use layout::{claim, keep_secret, refuse_for_run};
pub use marking::mark;
pub use report_folder::ReportFolder;
pub use revealed::reveal;
pub use saved::Saved;
pub(crate) use store::page_digests;
pub use store::{link_reports, render, save, store_answers, store_boards};

use boardjudge_base::terminal;

/// The record in a run folder.
pub const RECORD: &str = "run.json";

/// The boards in a contest's run folder.
pub const BOARDS: &str = "boards.txt";

/// The subfolders in which a comparison keeps its two runs.
pub const SIDES: [&str; 2] = ["old", "new"];

pub(crate) const INDEX: &str = "index.html";

/// Prints a run's tables, or its record and leaderboard as JSON.
pub fn print(run: &Record, json: bool) -> Result<()> {
    if json { terminal::print_json(&pages::json(run)) } else { terminal::print(pages::terminal(run)) }
}
