//! Flags that mean the same in every command.

use std::path::PathBuf;

use anyhow::Result;
use boardjudge_solvers::Rules;

pub(crate) use crate::count::Count;
use crate::output::RunFolder;
use crate::sandbox::Sandbox;

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct RulesOption {
    /// The rules: literal, challenge, strict or standard
    #[arg(long, value_name = "PRESET", default_value_t)]
    pub(crate) rules: Rules,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct SandboxOption {
    /// Run programs unconfined, with your own rights; only for programs that you trust
    #[arg(long)]
    pub(crate) no_sandbox: bool,
}

impl SandboxOption {
    pub(crate) fn open(self) -> Result<Sandbox> {
        Sandbox::unless(self.no_sandbox)
    }
}

#[derive(clap::Args, Clone)]
pub(crate) struct RunOptions {
    /// The folder for the results
    #[arg(long, value_name = "RUN")]
    pub(crate) out: Option<PathBuf>,
    /// Replace the results already in that folder
    #[arg(long)]
    pub(crate) force: bool,
    /// Print JSON instead of tables
    #[arg(long)]
    pub(crate) json: bool,
}

impl RunOptions {
    /// The folder named by `--out`, or else the next free `runs/COMMAND-N`.
    pub(crate) fn folder_or_next(&self, command: &str) -> Result<RunFolder> {
        self.folder_for(command)?.map_or_else(|| RunFolder::next(command), Ok)
    }

    /// The folder named by `--out`, for a ranking that is otherwise not written.
    pub(crate) fn folder(&self) -> Result<Option<RunFolder>> {
        self.folder_for("score")
    }

    /// The folder named by `--out`, if nothing is in the way of the files that `command` writes.
    pub(crate) fn folder_for(&self, command: &str) -> Result<Option<RunFolder>> {
        self.out.as_deref().map(|path| crate::results::claim(path, command, self.force)).transpose()
    }
}
