//! Another build of boardjudge, whose solvers are to be timed as entries are. It runs only in the sandbox.
//!
//! An executable is taken for a build if it contains the name boardjudge and prints it for `--version`. Its solvers get
//! 100,000 boards by default, and this build's reference checks their answers. If a build cannot run a solver as a
//! function, both sides' solvers are timed through `validate`, as whole programs on one thread.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardjudge_base::tree;
use boardjudge_entry::{BOARDS, function};
use boardjudge_reports::record::Limits;
use boardjudge_sandbox::{DEFAULT_LIMITS, Finished, Job, Sandbox};
use boardjudge_solvers::Rules;

use crate::{BoardFile, Pool, code, summary};

/// A boardjudge executable.
pub struct Release {
    pub path: PathBuf,
    pub version: String,
    pub code_sha256: String,
}

/// What a build can run on this machine.
pub struct Offer {
    pub solvers: Vec<String>,
    pub debug_build: bool,
    /// Whether it can run a solver as a function, which release 0.1.0 cannot.
    pub has_functions: bool,
}

fn run(sandbox: &Sandbox, path: &Path, arguments: &[&str], boards: Option<&Path>) -> Result<Finished> {
    let mut job = Job::new([&["./.entry"], arguments].concat(), Limits { processes: 1024, ..DEFAULT_LIMITS });
    job.files.push((path.to_owned(), ".entry".to_owned()));
    job.files.extend(boards.map(|boards| (boards.to_owned(), BOARDS.to_owned())));
    sandbox.run(&job)
}

impl Release {
    /// The build at this path, unless that is some other file. Only an executable that mentions boardjudge is asked.
    pub fn at(path: &Path, sandbox: &Sandbox) -> Result<Option<Self>> {
        if !fs::metadata(path).is_ok_and(|file| tree::is_executable(&file)) {
            return Ok(None);
        }
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        if memchr::memmem::find(&bytes, b"boardjudge").is_none() {
            return Ok(None);
        }
        let path = path.canonicalize()?;
        let said = run(sandbox, &path, &["--version"], None)?.stdout()?;
        let said = String::from_utf8_lossy(&said);
        let Some(version) = said.strip_prefix("boardjudge ") else { return Ok(None) };
        Ok(Some(Self { version: version.trim().to_owned(), code_sha256: code::of_file(&path)?, path }))
    }

    pub fn offer(&self, sandbox: &Sandbox, pool: &Pool, rules: Rules) -> Result<Offer> {
        let one_board = BoardFile::of(pool, 0..1)?;
        let run = |arguments: &[&str]| run(sandbox, &self.path, arguments, Some(one_board.path()));
        let finished = run(&["bench", "--dataset", BOARDS, "--rounds", "1", "--quick", "--json", "--no-save"])?;
        // After wrong answers it exits 1, and its list is still wanted.
        let json = finished.stdout()?;
        if json.is_empty() {
            bail!("its `bench` {}. {}", finished.ending.describe(&DEFAULT_LIMITS), finished.log_excerpt()?.trim());
        }
        let summary = summary::Read::parse(&json).context("cannot read what its `bench --json` printed")?;
        let solvers: Vec<String> = summary.solvers().map(str::to_owned).collect();
        let first = solvers.first().context("its `bench --json` lists no solver")?;
        let has_functions = run(&[function::COMMAND, first, &rules.to_string(), BOARDS])?.succeeded();
        Ok(Offer { solvers, debug_build: summary.debug_build, has_functions })
    }
}
