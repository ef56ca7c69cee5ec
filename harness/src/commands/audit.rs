use std::path::PathBuf;

use anyhow::{Context, Result};
use boardjudge_reports::analysis::Audit;
use boardjudge_reports::analysis::Evidence;
use boardjudge_reports::document::Report;
use boardjudge_reports::pages::Separate;

use crate::contest::{self, HandIns};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_store::results::{ReportFolder, Saved};

/// Look for weaknesses in a judged contest, and for copied entries
///
/// It shows what guessing would score, and the boards on which most good entries disagree with the expected answer.
/// It shows whether the top three change under other rules or scoring, and which common bugs would cost no points.
/// Before those, it lists entrants whose code is like another's or like a built-in solution, whatever its comments, layout
/// and names, and entrants with the same unusual wrong answers.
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
    /// The contest's folder, which has the sources [default: the one that the run lies in]
    #[arg(long, value_name = "DIR")]
    contest: Option<PathBuf>,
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
    let folder = args.out.as_deref().map(|out| ReportFolder::claim(out, Separate::Audit, args.force)).transpose()?;
    folder.iter().filter(|_| saved.is_private()).for_each(ReportFolder::keep_secret);
    let _temporary = Temporary::open()?;
    let hand_ins = hand_ins(&args, &saved)?;
    if let Some(out) = &args.sources {
        let outside = || format!("{} lies in no contest's folder; name that with --contest", saved.folder.display());
        hand_ins.as_ref().with_context(outside)?.write(out, args.force)?;
    }
    let sources = hand_ins.map(|hand_ins| hand_ins.sources()).transpose()?.unwrap_or_default();
    let boards = saved.boards()?;
    let evidence = Evidence::new(boards.lines(), saved.run.rules);
    let audit = Audit::of(&saved.run, &evidence, &sources, |entry| saved.answers(entry))?;
    let report = Report { document: audit.document(&saved.run, &evidence), files: Vec::new() };
    if let Some(folder) = folder {
        folder.write(&report)?;
    }
    if args.json { terminal::print_json(&audit) } else { terminal::print(report.document.terminal()) }
}

/// The rest of the audit needs only the run. So a contest that cannot be read is an error only if it was asked for.
fn hand_ins<'a>(args: &Args, saved: &'a Saved) -> Result<Option<HandIns<'a>>> {
    let folder = args.contest.clone().or_else(|| contest::folder_around(&saved.folder));
    match folder.map(|folder| HandIns::open(&folder, &saved.run)).transpose() {
        Err(error) if args.contest.is_none() && args.sources.is_none() => {
            terminal::warn(format!("{error:#}"));
            Ok(None)
        }
        found => found,
    }
}
