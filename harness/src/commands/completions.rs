use anyhow::Result;
use clap::CommandFactory;

use super::Cli;
use boardjudge_base::terminal;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge completions bash > boardjudge.bash")]
pub(super) struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "boardjudge", &mut script);
    terminal::print(String::from_utf8_lossy(&script))
}
