use std::path::PathBuf;

use anyhow::{Result, ensure};
use boardjudge_reports::pages::Part;
use boardjudge_reports::record::Command;

use super::Outcome;
use crate::bench::{Benchmark, Counting, Suite};
use crate::input::DatasetOptions;
use crate::options::{BuildFlags, RunOptions, SandboxOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_measure::summary;
use boardjudge_store::results;

/// Time the solvers, and any programs of your own, checking every answer
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge bench
  boardjudge bench --dataset games.pgn --solver table --solver simd --out runs/today
  boardjudge bench first.c second.rs
  boardjudge bench mine.c --cc gcc --cc clang --cflags=-O3
  boardjudge bench mine.c --profile")]
pub(super) struct Args {
    /// A TOML file that describes the benchmark; flags override it
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    boards: DatasetOptions,
    #[command(flatten)]
    flags: Suite,
    /// Also count the solvers' instructions, with valgrind. Function entries are always counted
    #[arg(long)]
    instructions: bool,
    /// Show where each function entry's instructions go: by line, by function and by kind of board
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    sandbox: SandboxOption,
    /// Do not save a run folder
    #[arg(long, conflicts_with = "out")]
    no_save: bool,
    #[command(flatten)]
    output: RunOptions,
    #[command(flatten, next_help_heading = "Building (a repeated --cc or --cflags gives one row for each)")]
    build: BuildFlags,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let file = args.suite.as_deref().map(Suite::open).transpose()?;
    let suite = args.flags.or(file.unwrap_or_default());
    ensure!(!args.profile || suite.has_entries(), "--profile needs an entry; name a source file or a folder");
    let counting = Counting::new(args.instructions, args.profile, !args.no_save)?;
    let folder = (!args.no_save).then(|| args.output.folder_or_next(Command::Bench)).transpose()?;
    let counts = args.instructions || counting.is_some() && suite.has_entries();
    let parts = [counts.then_some(Part::Instructions), args.profile.then_some(Part::Profile)];
    let files: Vec<_> = parts.into_iter().flatten().flat_map(Part::files).collect();
    folder.iter().try_for_each(|folder| folder.reserve(&files))?;
    let run = Benchmark::new(suite, args.boards, &args.build, args.sandbox)?.measure(counting)?;
    if let Some(folder) = &folder {
        results::save(&run, folder)?;
    }
    let bench = run.bench.as_ref().expect("a benchmark was measured");
    if args.output.json { terminal::print_json(&summary::of(&run, bench)) } else { results::print(&run, false) }?;
    bench.cautions().into_iter().for_each(terminal::warn);
    Ok(if bench.is_sound() {
        Outcome::Done
    } else if bench.series.iter().all(|series| series.is_sound() || series.is_unavailable()) {
        Outcome::Undecided
    } else {
        Outcome::GateFailed
    })
}
