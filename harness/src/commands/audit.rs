use std::path::PathBuf;

use anyhow::Result;
use boardjudge_reports::analysis::Audit;
use boardjudge_reports::analysis::Evidence;
use boardjudge_reports::document::Report;

use crate::contest::write_sources;
use boardjudge_base::terminal;
use boardjudge_store::output::RunFolder;
use boardjudge_store::results::{self, ReportFolder, Saved};

/// Look for weaknesses in a judged contest, and for copied entries
///
/// It shows what guessing would score, and the boards on which most strong entries disagree with the expected answer.
/// It shows whether the top three change under other rules or scoring, and which common bugs would cost no points.
/// It also lists entrants with identical files or the same unusual wrong answers.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge audit results")]
pub(super) struct Args {
    /// The folder of a run of judge, score or demo
    run: PathBuf,
    /// Also write audit.html and audit.md to this folder. They reveal boards, so do not publish them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write the judged sources to this folder, one subfolder for each entrant, for JPlag or Dolos
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// Replace an audit already in that folder
    #[arg(long)]
    force: bool,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let saved = Saved::open(&args.run)?;
    saved.contest()?;
    let folder = args.out.as_deref().map(|out| ReportFolder::claim(out, "audit", args.force)).transpose()?;
    folder.iter().filter(|_| saved.is_private()).for_each(ReportFolder::keep_secret);
    if let Some(out) = &args.sources {
        write_sources(&saved, out, args.force)?;
    }
    let boards = saved.boards()?;
    let evidence = Evidence::new(boards.lines(), saved.run.rules);
    let audit = Audit::of(&saved.run, &evidence, |entry| saved.answers(entry))?;
    let report = Report { document: audit.document(&saved.run, &evidence), files: Vec::new() };
    if let Some(folder) = folder {
        folder.write(&report)?;
    }
    if args.out.is_some_and(|out| saved.is_in(&out)) {
        results::link_audit(&saved.run, &RunFolder::claim(&saved.folder, true)?)?;
    }
    if args.json { terminal::print_json(&audit) } else { terminal::print(report.document.terminal()) }
}
