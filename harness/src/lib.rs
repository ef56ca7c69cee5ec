//! The commands of boardjudge, and the contests, courses, checks and matches behind them.

mod assess;
mod avr;
mod bench;
mod check;
mod commands;
mod contest;
mod course;
mod games;
mod gate;
mod input;
mod options;
mod serve;

use std::io::ErrorKind;
use std::process::ExitCode;

/// Runs the command that the arguments of this process name.
pub fn main() -> ExitCode {
    let outcome = match std::env::args_os().nth(1).unwrap_or_default().to_str() {
        Some(boardjudge_sandbox::supervisor::COMMAND) => {
            boardjudge_sandbox::supervisor::main().map(|()| commands::Outcome::Done)
        }
        Some(boardjudge_entry::function::COMMAND) => {
            boardjudge_entry::function::main().map(|()| commands::Outcome::Done)
        }
        Some(serve::worker::COMMAND) => serve::worker::main().map(|()| commands::Outcome::Done),
        _ => commands::Cli::from_arguments().run(),
    };
    match outcome {
        Ok(commands::Outcome::Done) => ExitCode::SUCCESS,
        Ok(commands::Outcome::GateFailed) => ExitCode::from(1),
        Ok(commands::Outcome::Undecided) => ExitCode::from(3),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            boardjudge_base::terminal::error(format!("{error:#}"));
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
