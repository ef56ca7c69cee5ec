use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boardjudge_reports::pages::{self, Separate};

use boardjudge_base::terminal;
use boardjudge_store::output::RunFolder;
use boardjudge_store::results::{self, ReportFolder, Saved};

/// Render a run's pages again, or the history of several runs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge report results --reveal --out site\n  \
                        boardjudge report monday tuesday wednesday --out history")]
pub(super) struct Args {
    /// Run folders, or their run.json files
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The folder for the pages [default: the run's own, or a new one under runs/ for a history]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the pages already in that folder
    #[arg(long)]
    force: bool,
    /// Show the secret boards and their seed. With --out, write a whole run with no personal data, for appeals
    #[arg(long)]
    reveal: bool,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    match &args.runs[..] {
        [path] => pages(path, &args),
        _ => history(&args),
    }
}

fn pages(path: &Path, args: &Args) -> Result<()> {
    let mut saved = Saved::open(path)?;
    let out = args.out.clone().unwrap_or_else(|| saved.folder.clone());
    let in_place = saved.is_in(&out);
    if !in_place {
        let is_free = !out.join(results::RECORD).exists() || Saved::open(&out).is_ok_and(|old| old.is_public_copy());
        ensure!(is_free, "{} holds another run, whose pages these would replace; choose another --out", out.display());
        results::refuse_for_run(&out)?;
    }
    let folder = RunFolder::claim(&out, args.force || in_place)?;
    if args.reveal && !in_place && saved.run.contest.is_some() {
        saved.check_answers()?;
        let copy = results::reveal(&saved, &folder)?;
        terminal::note(format!(
            "{0} has no personal data, and can be published whole; open {0}/index.html",
            out.display()
        ));
        return results::print(&copy, args.json);
    }
    if saved.is_private() {
        results::keep_secret(&folder);
    }
    if saved.run.contest.is_some() && !saved.folder.join(results::BOARDS).exists() {
        let missing = format!("{} has no {}", saved.folder.display(), results::BOARDS);
        ensure!(!in_place, "{missing}; restore it, or give --out for pages that show no boards");
        terminal::warn(format!("{missing}, so the feedback pages show no boards and no patterns"));
    } else {
        // A changed file must stop the command before it has replaced any page.
        saved.check_answers()?;
    }
    if let Some(contest) = &mut saved.run.contest {
        contest.secret &= !args.reveal;
    }
    results::render(&saved, &folder)?;
    terminal::note(format!("pages are in {0}; open {0}/index.html", out.display()));
    results::print(&saved.run, args.json)
}

fn history(args: &Args) -> Result<()> {
    ensure!(!args.reveal, "a history shows no boards; use --reveal with one run");
    let open = |path: &PathBuf| Saved::open(path).map(|saved| (saved.folder.display().to_string(), saved.run));
    let runs: Vec<_> = args.runs.iter().map(open).collect::<Result<_>>()?;
    let folder = match &args.out {
        Some(out) => ReportFolder::claim(out, Separate::History, args.force)?,
        None => ReportFolder::next(Separate::History)?,
    };
    let report = pages::history(&runs);
    folder.write(&report)?;
    if args.json {
        terminal::print_json(&runs.iter().map(|(_, run)| pages::json(run)).collect::<Vec<_>>())
    } else {
        terminal::print(report.document.terminal())
    }
}
