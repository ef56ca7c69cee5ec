//! One file for each command. A command's help is the documentation of its `Args`.

mod audit;
mod avr;
mod bench;
mod compare;
mod completions;
mod convert;
mod demo;
mod doctor;
mod explain;
mod generate;
mod init;
mod judge;
mod merge;
mod rejudge;
mod report;
mod score;
mod summary;
mod validate;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// How a command ended, when the judge itself did not fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    GateFailed,
}

/// Benchmarks and grades validators that say whether a chess board is Invalid, Valid or in Check.
#[derive(Parser)]
#[command(name = "boardjudge", version, max_term_width = 110, after_help = "Example:\n  boardjudge demo")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    Generate(generate::Args),
    Convert(convert::Args),
    Summary(summary::Args),
    Validate(validate::Args),
    Explain(explain::Args),
    Score(score::Args),
    Init(init::Args),
    Judge(judge::Args),
    Merge(merge::Args),
    Rejudge(rejudge::Args),
    Audit(audit::Args),
    Bench(Box<bench::Args>),
    Compare(compare::Args),
    Avr(avr::Args),
    Report(report::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

impl Cli {
    pub(crate) fn run(self) -> Result<Outcome> {
        match self.command {
            Command::Demo(args) => demo::run(args),
            Command::Generate(args) => generate::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Summary(args) => summary::run(args),
            Command::Validate(args) => validate::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Score(args) => score::run(args),
            Command::Init(args) => init::run(args),
            Command::Judge(args) => judge::run(args),
            Command::Merge(args) => merge::run(args),
            Command::Rejudge(args) => rejudge::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Bench(args) => bench::run(*args),
            Command::Compare(args) => compare::run(args),
            Command::Avr(args) => avr::run(args),
            Command::Report(args) => report::run(args),
            Command::Doctor(args) => doctor::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
