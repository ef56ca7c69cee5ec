use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::bench::{Benchmark, Suite};
use crate::input::DatasetOptions;
use crate::measure::summary;
use crate::options::{RunOptions, SandboxOption};
use crate::temporary::Temporary;
use crate::{results, terminal};

/// Time the solvers, and any programs of your own, checking every answer
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge bench
  boardjudge bench --dataset games.pgn --solver table --solver simd --out runs/today
  boardjudge bench first.c second.rs")]
pub(super) struct Args {
    /// A TOML file that describes the benchmark; flags override it
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    boards: DatasetOptions,
    #[command(flatten)]
    flags: Suite,
    #[command(flatten)]
    sandbox: SandboxOption,
    /// Write no run folder
    #[arg(long, conflicts_with = "out")]
    no_save: bool,
    #[command(flatten)]
    output: RunOptions,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let file = args.suite.as_deref().map(Suite::open).transpose()?;
    let folder = (!args.no_save).then(|| args.output.folder_or_next("bench")).transpose()?;
    let run = Benchmark::new(args.flags.or(file.unwrap_or_default()), args.boards, args.sandbox)?.measure()?;
    if let Some(folder) = &folder {
        results::save(&run, folder)?;
    }
    let bench = run.bench.as_ref().expect("a benchmark was measured");
    if args.output.json { terminal::print_json(&summary::of(&run, bench)) } else { results::print(&run, false) }?;
    bench.cautions().into_iter().for_each(terminal::warn);
    Ok(if bench.is_sound() { Outcome::Done } else { Outcome::GateFailed })
}
