use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardjudge_reports::analysis::Grades;

use super::Outcome;
use crate::contest::{self, Competition, Settings, shards};
use crate::course::gradebook::{self, Filled};
use boardjudge_base::terminal;
use boardjudge_store::output::OutputFile;
use boardjudge_store::results::Saved;

/// Give each entrant a grade, or fill in a Moodle worksheet or a Canvas gradebook
///
/// By default, correctness earns 60 marks and speed 40. `[grading]` in contest.toml changes that. The exit code is 3
/// if a grade is held.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge grades spring-cup/run --out grades.csv\n  \
                        boardjudge grades spring-cup/run --into worksheet.csv --out filled.csv")]
pub(super) struct Args {
    /// The folder of a run of judge
    run: PathBuf,
    /// The CSV file to write: the grades, or the filled gradebook
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// A Moodle grading worksheet or a Canvas gradebook; --out is a copy of it with the grades filled in. For Moodle,
    /// comments are filled in too, and NAME-feedback.zip beside it gets the private pages
    #[arg(long, value_name = "GRADEBOOK", requires = "out")]
    into: Option<PathBuf>,
    /// The Canvas assignment to fill in, if the gradebook has several
    #[arg(long, value_name = "NAME", requires = "into")]
    column: Option<String>,
    /// Replace a file that is already at --out
    #[arg(long)]
    force: bool,
    /// Grade the run as it is, although the hand-ins or the settings have changed since
    #[arg(long)]
    as_judged: bool,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let saved = Saved::open(&args.run)?;
    saved.contest()?;
    if let Some(round) = saved.run.course.as_ref().and_then(|course| course.practice.as_ref()) {
        terminal::warn(format!("these are the grades of the practice round {round}, and not of the final"));
    } else if !args.as_judged {
        refuse_if_stale(&saved)?;
    }
    let grades = Grades::of(&saved.run).with_context(|| format!("cannot grade {}", saved.folder.display()))?;
    let outcome = if grades.held() > 0 { Outcome::Undecided } else { Outcome::Done };
    if let Some(out) = &args.out {
        match &args.into {
            Some(gradebook) => {
                let contest = crate::contest::folder_around(&saved.folder)
                    .or_else(|| crate::contest::shards::origin_of(&saved.folder));
                write(
                    out,
                    gradebook::fill(gradebook, args.column.as_deref(), &grades, &saved, contest.as_deref())?,
                    args.force,
                )?
            }
            None => write(out, Filled { sheet: grades.csv().into_bytes(), feedback_zip: None }, args.force)?,
        }
        if out == Path::new("-") {
            return Ok(outcome);
        }
    }
    if args.json { terminal::print_json(&grades.json()) } else { terminal::print(grades.document().terminal()) }?;
    Ok(outcome)
}

/// The zip goes beside the sheet, as `filled-feedback.zip` for `filled.csv`. A pipe has no place for it.
fn write(out: &Path, filled: Filled, replace: bool) -> Result<()> {
    let is_file = out != Path::new("-") && !out.starts_with("/dev") && (out.is_file() || !out.exists());
    let zip_path = out.with_file_name(format!("{}-feedback.zip", out.file_stem().unwrap_or_default().display()));
    let zip = filled.feedback_zip.filter(|_| is_file);
    let mut files = Vec::new();
    for (path, bytes) in [(out, &filled.sheet)].into_iter().chain(zip.iter().map(|zip| (zip_path.as_path(), zip))) {
        let mut file = OutputFile::create(path, replace)?;
        file.write_all(bytes)?;
        files.push(file);
    }
    OutputFile::commit_all(files)?;
    if zip.is_some() {
        let zip = zip_path.display();
        terminal::note(format!(
            "the private pages are in {zip}; in Moodle, choose Upload multiple feedback files in a zip"
        ));
    }
    Ok(())
}

/// Grades come from the record alone, so a later change to the contest would not be in them.
fn refuse_if_stale(saved: &Saved) -> Result<()> {
    const OR_ELSE: &str = "or grade this run as it is with --as-judged";
    let folder = contest::folder_around(&saved.folder).or_else(|| shards::origin_of(&saved.folder));
    let Some(folder) = folder.filter(|_| saved.run.course.is_some()) else { return Ok(()) };
    let run = saved.folder.display();
    let shown = folder.display();
    let competition = Settings::read(&folder)
        .and_then(Competition::gather)
        .with_context(|| format!("cannot tell whether {run} still matches {shown}; mend the following, {OR_ELSE}"))?;
    match competition.change_since(&saved.run) {
        Some(change) => bail!("{run} is out of date: {change}; run `boardjudge judge {shown}`, {OR_ELSE}"),
        None => Ok(()),
    }
}
