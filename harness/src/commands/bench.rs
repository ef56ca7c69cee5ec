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
use boardjudge_store::output::RunFolder;
use boardjudge_store::results;

/// Time the solvers, and any programs of your own, checking every answer
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge bench
  boardjudge bench --dataset games.pgn --solver table --solver simd --out runs/today
  boardjudge bench first.c second.rs
  boardjudge bench mine.c --cc gcc --cc clang --cflags=-O3
  boardjudge bench mine.c --profile --keep kept
  boardjudge bench mine.c --commits main~10..main")]
pub(super) struct Args {
    /// A TOML file that describes the benchmark; flags override it
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    boards: DatasetOptions,
    #[command(flatten)]
    flags: Suite,
    /// Insist on instruction counts. A saved run has them anyway, if valgrind is installed and they are quick to make
    #[arg(long)]
    instructions: bool,
    /// Show where each entry's instructions and misses go: by line, function, instruction and kind of board
    #[arg(long)]
    profile: bool,
    /// Keep each entry's program in this folder, with a script that runs it under perf or gdb
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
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
    ensure!(args.keep.is_none() || suite.has_entries(), "--keep needs an entry; name a source file or a folder");
    let has_commits = suite.commits.is_some();
    ensure!(!args.profile || !has_commits, "--profile does nothing with --commits; give `compare` two of the commits");
    ensure!(
        args.keep.is_none() || args.keep != args.output.out,
        "--keep and --out name the same folder; give each its own"
    );
    let counting = Counting::new(args.instructions, args.profile, !args.no_save)?;
    let folder = (!args.no_save).then(|| args.output.folder_or_next(Command::Bench)).transpose()?;
    let parts = [(Part::Instructions, counting.is_some()), (Part::Profile, args.profile), (Part::History, has_commits)];
    let files: Vec<_> = parts.into_iter().filter(|(_, is_made)| *is_made).flat_map(|(part, _)| part.files()).collect();
    folder.iter().try_for_each(|folder| folder.reserve(&files))?;
    let kept = args.keep.as_deref().map(|path| RunFolder::claim(path, args.output.force)).transpose()?;
    let benchmark = Benchmark::new(suite, args.boards, &args.build, args.sandbox)?;
    kept.iter().try_for_each(|folder| benchmark.keep(folder))?;
    let run = benchmark.measure(counting)?;
    if let Some(folder) = &folder {
        results::save(&run, folder)?;
    }
    let bench = run.bench.as_ref().expect("a benchmark was measured");
    if args.output.json { terminal::print_json(&summary::of(&run, bench)) } else { results::print(&run, false) }?;
    bench.cautions().into_iter().for_each(terminal::warn);
    // A commit that does not build is only skipped.
    let unsound = bench.series.iter().filter(|series| !series.is_sound());
    let unsound: Vec<_> = unsound.filter(|series| !(has_commits && series.is_unbuilt())).collect();
    Ok(if !unsound.iter().all(|series| series.is_unavailable()) {
        Outcome::GateFailed
    } else if !unsound.is_empty() || run.has_undecided_commit() {
        Outcome::Undecided
    } else {
        Outcome::Done
    })
}
