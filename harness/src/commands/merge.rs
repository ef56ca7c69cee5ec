use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Outcome;
use crate::contest::shards::{self, Shards};
use crate::contest::{self, ResultsFolder, Retime, SavedTimes};
use crate::options::{RunOptions, SandboxOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_store::results;

/// Join the shards of `judge --shard K/N`, and hold the speed round on this machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge merge spring-cup/shards/* --out spring-cup/run")]
#[command(mut_arg("out", |out| out.required(true)))]
pub(super) struct Args {
    /// The shards' run folders
    #[arg(required = true, value_name = "RUN")]
    shards: Vec<PathBuf>,
    /// The contest's folder, for the speed round [default: the one that the shards were judged from]
    #[arg(long, value_name = "DIR")]
    contest: Option<PathBuf>,
    /// Keep the times that this earlier run has of unchanged entries, as well as those of the run at --out
    #[arg(long, value_name = "RUN")]
    times_from: Option<PathBuf>,
    /// Time every entry again, which can change every grade a little
    #[arg(long, conflicts_with = "times_from")]
    retime: bool,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    sandbox: SandboxOption,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let shards = Shards::open(&args.shards)?;
    let dataset = shards.first().boards()?;
    let out = args.run.out.as_deref().context("name the merged run with --out")?;
    ensure!(
        !shards.include(out),
        "{} is one of the shards, which stay as they are; choose another --out",
        out.display()
    );
    let output = ResultsFolder::open(out, args.run.force)?;
    let mut run = shards.join(&output.folder)?;
    let mut outcome = Outcome::Done;
    if shards::needs_times(&run) {
        if let Some(folder) = args.contest.or_else(|| shards.origin()) {
            let mut saved = SavedTimes::in_folder(&output.folder, if args.retime { Retime::All } else { Retime::None });
            args.times_from.iter().for_each(|earlier| saved.add_run_at(earlier));
            contest::retime(&folder, args.sandbox.no_sandbox, &mut run, shards.first().run.rules, &dataset, saved)?;
        } else {
            terminal::warn(
                "no entry is timed and no tie decided, since the contest's folder is not here; \
                 name it with --contest for a speed round",
            );
            outcome = Outcome::Undecided;
        }
    }
    output.publish(&mut run, &dataset)?;
    results::print(&run, args.run.json)?;
    Ok(outcome)
}
