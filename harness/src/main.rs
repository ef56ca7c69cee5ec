//! The `boardjudge` command.

mod avr;
mod bench;
mod check;
mod commands;
mod comparison;
mod config;
mod contest;
mod count;
mod course;
mod entry;
mod games;
mod input;
mod instructions;
mod measure;
mod names;
mod options;
mod output;
mod parallel;
mod provenance;
mod results;
mod sandbox;
mod temporary;
mod terminal;
mod tree;
mod validate;

use std::io::ErrorKind;
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = match std::env::args_os().nth(1).unwrap_or_default().to_str() {
        Some(sandbox::supervisor::COMMAND) => sandbox::supervisor::main().map(|()| commands::Outcome::Done),
        Some(entry::function::COMMAND) => entry::function::main().map(|()| commands::Outcome::Done),
        _ => commands::Cli::from_arguments().run(),
    };
    match outcome {
        Ok(commands::Outcome::Done) => ExitCode::SUCCESS,
        Ok(commands::Outcome::GateFailed) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>())
        .any(|io| io.kind() == ErrorKind::BrokenPipe)
}
