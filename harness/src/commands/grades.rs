use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardjudge_reports::analysis::Grades;

use crate::contest::{self, Settings};
use crate::course::gradebook;
use boardjudge_base::terminal;
use boardjudge_store::output::OutputFile;
use boardjudge_store::results::Saved;

/// Give each entrant a grade, or fill in a Moodle worksheet or a Canvas gradebook
///
/// By default, correctness earns 80 marks and speed 20. `[grading]` in contest.toml changes that.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge grades spring-cup/run --out grades.csv\n  \
                        boardjudge grades spring-cup/run --into worksheet.csv --out filled.csv")]
pub(super) struct Args {
    /// The folder of a run of judge
    run: PathBuf,
    /// The CSV file to write: the grades, or the filled gradebook
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// A Moodle grading worksheet or a Canvas gradebook; --out is a copy of it with the grades filled in
    #[arg(long, value_name = "GRADEBOOK", requires = "out")]
    into: Option<PathBuf>,
    /// The Canvas assignment to fill in, if the gradebook has several
    #[arg(long, value_name = "NAME", requires = "into")]
    column: Option<String>,
    /// Replace a file that is already at --out
    #[arg(long)]
    force: bool,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let saved = Saved::open(&args.run)?;
    saved.contest()?;
    let grades = Grades::of(&saved.run).with_context(|| format!("cannot grade {}", saved.folder.display()))?;
    warn_if_not_final(&saved);
    if let Some(out) = &args.out {
        let bytes = match &args.into {
            Some(gradebook) => gradebook::fill(gradebook, args.column.as_deref(), &grades)?,
            None => grades.csv().into_bytes(),
        };
        let mut file = OutputFile::create(out, args.force)?;
        file.write_all(&bytes)?;
        file.commit()?;
        if out == Path::new("-") {
            return Ok(());
        }
    }
    if args.json { terminal::print_json(&grades.json()) } else { terminal::print(grades.document().terminal()) }
}

/// Grades come from the record alone, so a later change to the contest is not in them.
fn warn_if_not_final(saved: &Saved) {
    let Some(course) = saved.run.course.as_ref() else { return };
    if let Some(round) = &course.practice {
        terminal::warn(format!("these are the grades of the practice round {round}, and not of the final"));
    }
    let settings = contest::folder_around(&saved.folder).and_then(|folder| Settings::read(&folder).ok());
    if settings.is_some_and(|settings| settings.course != course.terms) {
        terminal::warn("contest.toml now has other terms for the course than this run; judge again to apply them");
    }
}
