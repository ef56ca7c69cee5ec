//! One file for each command. A command's help is the documentation of its `Args`.

mod audit;
mod avr;
mod bench;
mod check;
mod command_list;
mod compare;
mod completions;
mod convert;
mod demo;
mod doctor;
mod explain;
mod export;
mod generate;
mod grades;
mod import;
mod init;
mod judge;
mod r#match;
mod merge;
mod play;
mod rejudge;
mod report;
mod score;
mod serve;
mod sketch;
mod standings;
mod summary;
mod validate;

use anyhow::Result;
use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

/// How a command ended, when the judge itself did not fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    GateFailed,
    /// It finished, but something could not be decided.
    Undecided,
}

/// Benchmarks and grades validators that say whether a chess board is Invalid, Valid or in Check.
#[derive(Parser)]
#[command(name = "boardjudge", version, max_term_width = 110, after_help = "Example:\n  boardjudge demo")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// Reads the program's arguments, or exits with help. A name from a flag's list may be in any letter case.
    pub(crate) fn from_arguments() -> Self {
        let any_case = |flag: Arg| if flag.get_action().takes_values() { flag.ignore_case(true) } else { flag };
        let matches =
            command_list::grouped(Self::command()).mut_subcommands(|command| command.mut_args(any_case)).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

/// A command that has no gate returns nothing.
impl From<()> for Outcome {
    fn from((): ()) -> Self {
        Self::Done
    }
}

/// Declares each command, with the module that has its `Args` and its `run`. `command_list` groups them in `--help`.
macro_rules! commands {
    ($($name:ident $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($name(Box<$module::Args>),)*
        }

        impl Cli {
            pub(crate) fn run(self) -> Result<Outcome> {
                match self.command {
                    $(Command::$name(args) => $module::run(*args).map(Outcome::from),)*
                }
            }
        }
    };
}

commands! {
    Demo demo,
    Generate generate,
    Convert convert,
    Summary summary,
    Validate validate,
    Explain explain,
    Score score,
    Init init,
    Import import,
    Serve serve,
    Judge judge,
    Merge merge,
    Rejudge rejudge,
    Export export,
    Audit audit,
    Check check,
    Standings standings,
    Grades grades,
    Bench bench,
    Compare compare,
    Avr avr,
    Play play,
    Match r#match,
    Sketch sketch,
    Report report,
    Doctor doctor,
    Completions completions,
}
