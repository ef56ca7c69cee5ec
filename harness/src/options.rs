//! Flags that mean the same in every command.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_avr_bench::Libraries;
use boardjudge_entry::BuildOptions;
use boardjudge_reports::record::Command;
use boardjudge_reports::record::Scoring;
use boardjudge_solvers::Rules;
use itertools::Itertools;

pub(crate) use boardjudge_base::count::Count;
use boardjudge_sandbox::Sandbox;
use boardjudge_store::output::RunFolder;

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct RulesOption {
    /// The rules: literal, challenge, strict or standard
    #[arg(long, value_name = "PRESET", default_value_t)]
    pub(crate) rules: Rules,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct ScoringOption {
    /// The points: challenge, no-bluff or exact
    #[arg(long, value_name = "PRESET", default_value_t)]
    pub(crate) scoring: Scoring,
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

#[derive(clap::Args, Clone, Default)]
pub(crate) struct LibrariesOption {
    /// An Arduino library for a sketch, or a folder of them; repeat it for several [default: the sketchbook's]
    #[arg(long, value_name = "DIR")]
    libraries: Vec<PathBuf>,
}

impl LibrariesOption {
    pub(crate) fn open(&self) -> Result<Libraries> {
        Ok(Libraries::new(&self.libraries)?)
    }

    /// Refuses the flag where it would have no effect.
    pub(crate) fn check(&self, has_sketch: bool) -> Result<()> {
        ensure!(has_sketch || self.libraries.is_empty(), "--libraries is only for a sketch of your own; leave it out");
        Ok(())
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
    pub(crate) fn folder_or_next(&self, command: Command) -> Result<RunFolder> {
        self.folder_for(command)?.map_or_else(|| RunFolder::next(&command.to_string()), Ok)
    }

    /// The folder named by `--out`, if nothing is in the way of the files that `command` writes.
    pub(crate) fn folder_for(&self, command: Command) -> Result<Option<RunFolder>> {
        self.out.as_deref().map(|path| boardjudge_store::results::claim(path, command, self.force)).transpose()
    }
}

/// The flags that change how an entry is compiled.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct BuildFlags {
    /// The compiler for C and C++, such as clang, in place of gcc or the project's own
    #[arg(long, value_name = "NAME")]
    cc: Vec<String>,
    #[command(flatten)]
    flags: CompilerFlags,
}

/// Those that firmware takes too.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct CompilerFlags {
    /// Further flags for the compiler, with spaces between, as in --cflags='-DDEPTH=3 -funroll-loops'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    cflags: Vec<String>,
    /// A further folder of headers; repeat it for several
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

impl CompilerFlags {
    pub(crate) fn options(&self) -> Result<BuildOptions> {
        let cflags = shlex::split(&self.cflags.join(" ")).context("--cflags has a quote that is not closed")?;
        // The compiler sees only copies of folders.
        if let Some(flag) = cflags.iter().find(|flag| flag.starts_with("-I")) {
            bail!("--cflags cannot hold {flag}; use --include instead");
        }
        for folder in &self.include {
            ensure!(folder.is_dir(), "{} is not a folder; name the folder that holds the headers", folder.display());
        }
        Ok(BuildOptions { cflags, include: self.include.clone(), ..BuildOptions::default() })
    }
}

impl BuildFlags {
    pub(crate) fn is_empty(&self) -> bool {
        self.cc.is_empty() && self.flags.cflags.is_empty() && self.flags.include.is_empty()
    }

    /// The options of one build, which gets every `--cflags`.
    pub(crate) fn options(&self) -> Result<BuildOptions> {
        ensure!(self.cc.len() <= 1, "only `bench` takes --cc more than once; give one compiler");
        let cc = self.cc.first().map(|cc| if cc.contains('/') { std::path::absolute(cc) } else { Ok(cc.into()) });
        let cc = cc.transpose()?.map(|cc| cc.to_string_lossy().into_owned());
        Ok(BuildOptions { cc, ..self.flags.options()? })
    }

    /// The options for each `--cc` with each `--cflags`, and a label of those that differ.
    pub(crate) fn variants(&self) -> Result<Vec<(String, BuildOptions)>> {
        let each = |values: &[String]| match values {
            [] => vec![Vec::new()],
            _ => values.iter().unique().map(|value| vec![value.clone()]).collect(),
        };
        let (compilers, flags) = (each(&self.cc), each(&self.flags.cflags));
        let variant = |(cc, cflags): (&Vec<String>, &Vec<String>)| {
            let differing = cc.iter().filter(|_| compilers.len() > 1).chain(cflags.iter().filter(|_| flags.len() > 1));
            let label = differing.map(|part| if part.trim().is_empty() { "no flags" } else { part }).join(" ");
            let flags = CompilerFlags { cflags: cflags.clone(), include: self.flags.include.clone() };
            Ok((label, Self { cc: cc.clone(), flags }.options()?))
        };
        compilers.iter().cartesian_product(&flags).map(variant).collect()
    }
}
