use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boardjudge_reports::pages::{self, Separate};
use itertools::Itertools;

use crate::contest::{self, ROUNDS};
use boardjudge_base::terminal;
use boardjudge_entry::names;
use boardjudge_store::results::{RECORD, ReportFolder, Saved};

/// Show each entrant's progress across the rounds of a season
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge standings spring-cup --out site\n  \
                        boardjudge standings week-1 week-2 final")]
pub(super) struct Args {
    /// A contest's folder, for its practice rounds by date and then its final; or run folders, in their order
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Also write standings.html, .md and .csv to this folder; they can be published
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the standings already in that folder
    #[arg(long)]
    force: bool,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut runs = Vec::new();
    for folder in &args.folders {
        runs.extend(if folder.join(contest::FILE).exists() { rounds_of(folder)? } else { vec![Saved::open(folder)?] });
    }
    runs.iter().try_for_each(|saved| saved.contest().map(drop))?;
    let choices = runs.iter().map(|saved| {
        let own = saved.run.course.as_ref().map(|course| course.practice.clone().unwrap_or("final".to_owned()));
        own.into_iter().chain([names::of_path(&saved.folder), saved.folder.display().to_string()]).collect_vec()
    });
    let rounds = names::distinct(choices).into_iter().zip(runs.into_iter().map(|saved| saved.run)).collect_vec();
    let (report, rows) = pages::standings(&rounds);
    if let Some(out) = &args.out {
        ReportFolder::claim(out, Separate::Standings, args.force)?.write(&report)?;
    }
    if args.json { terminal::print_json(&rows) } else { terminal::print(report.document.terminal()) }
}

fn rounds_of(contest: &Path) -> Result<Vec<Saved>> {
    let practice = fs::read_dir(contest.join(ROUNDS)).into_iter().flatten().flatten().map(|round| round.path());
    let folders = practice.chain([contest.join("run")]).filter(|folder| folder.join(RECORD).exists());
    let mut runs: Vec<Saved> = folders.map(|folder| Saved::open(&folder)).try_collect()?;
    ensure!(!runs.is_empty(), "{} has no judged round yet; run `boardjudge judge` on it", contest.display());
    runs.sort_by_cached_key(|saved| {
        (saved.folder == contest.join("run"), saved.run.created.clone(), saved.folder.clone())
    });
    Ok(runs)
}
