//! Opens the firmware named on the command line, and gives each build of it a distinct name.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use boardjudge_avr_bench::{BuiltIn, Firmware, Level, Libraries};
use boardjudge_solvers::Rules;
use itertools::Itertools;

use boardjudge_entry::names;
use boardjudge_entry::{Conditions, Failure, Languages, Runner, Submission, archive};
use boardjudge_sandbox::Sandbox;

/// One firmware at one optimisation level.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) name: String,
    pub(crate) firmware: Firmware,
    /// Absent for assembly and ELFs.
    pub(crate) level: Option<Level>,
    /// The compiler flags of its `entry.toml`.
    pub(crate) flags: Vec<String>,
}

impl Candidate {
    fn new(name: impl Into<String>, firmware: Firmware) -> Self {
        Self { name: name.into(), level: firmware.default_level(), firmware, flags: Vec::new() }
    }
}

/// The built-in firmware that can do a workload under some rules, and a sentence on each that cannot.
pub(crate) fn built_in_for(workload: &str, rules: Rules) -> (Vec<Candidate>, Vec<String>) {
    let (mut candidates, mut left_out) = (Vec::new(), Vec::new());
    for &built_in in BuiltIn::ALL.iter().filter(|built_in| built_in.workloads().contains(&workload)) {
        match built_in.check_rules(rules) {
            Ok(()) => candidates.push(Candidate::new(built_in.name(), built_in.into())),
            Err(refusal) => left_out.push(format!("{} is left out: {refusal}", built_in.name())),
        }
    }
    (candidates, left_out)
}

/// Firmware goes by its file's or folder's name, or by its whole path if another has that name too.
pub(crate) fn open_candidates(
    given: &[PathBuf],
    workload: &str,
    conditions: Conditions,
    libraries: &Libraries,
    sandbox: Option<&Sandbox>,
) -> Result<Vec<Candidate>> {
    let runner = sandbox.map(|sandbox| Runner::new(sandbox.clone(), Languages::built_in(), conditions)).transpose()?;
    let names = names::distinct(given.iter().unique().map(|path| [names::of_path(path), path.display().to_string()]));
    let open = |(path, name): (&PathBuf, String)| match (built_in_at(path), &runner) {
        (Some(built_in), _) => {
            if !built_in.workloads().contains(&workload) {
                let workloads = built_in.workloads().join(" or --workload ");
                bail!("{} has no `{workload}` function; measure it with --workload {workloads}", built_in.name());
            }
            built_in.check_rules(conditions.rules)?;
            Ok(Candidate::new(name, built_in.into()))
        }
        (None, Some(runner)) if path.exists() => {
            let (firmware, flags) = open_entry(path, runner)?;
            Ok(Candidate { flags, ..Candidate::new(name, firmware.with_libraries(libraries, path)?) })
        }
        (None, _) => {
            let names = BuiltIn::ALL.iter().map(|built_in| built_in.name()).join(", ");
            bail!("{} is neither a file nor a folder, nor built-in firmware ({names})", path.display());
        }
    };
    given.iter().unique().zip(names).map(open).collect()
}

pub(crate) fn built_in_at(path: &Path) -> Option<BuiltIn> {
    BuiltIn::by_name(path.to_str()?)
}

/// Builds what has a level at each of these. Where that is several, the level becomes part of the name.
pub(crate) fn at_levels(candidates: Vec<Candidate>, levels: &[Level]) -> Result<Vec<Candidate>> {
    let levels = levels.iter().copied().unique_by(|level| level.flag()).collect_vec();
    let mut all = Vec::new();
    for candidate in candidates {
        match levels[..] {
            [level] => all.push(Candidate { level: candidate.level.and(Some(level)), ..candidate }),
            [_, _, ..] if candidate.level.is_some() => all.extend(levels.iter().map(|&level| Candidate {
                name: format!("{}{}", candidate.name, level.flag()),
                level: Some(level),
                ..candidate.clone()
            })),
            _ => all.push(candidate),
        }
    }
    if let Some(name) = all.iter().map(|candidate| &candidate.name).duplicates().next() {
        bail!("two firmware would be called {name}; rename one of the files");
    }
    Ok(all)
}

/// Takes the files that `judge` and `check` would build.
fn open_entry(path: &Path, runner: &Runner) -> Result<(Firmware, Vec<String>)> {
    if path.is_file() && archive::stem(&path.to_string_lossy()).is_none() {
        // This has the better message for a file of the wrong kind.
        Firmware::open(path)?;
    }
    runner.firmware_sources(&Submission::open_named(path)?).map_err(|error| match error.downcast::<Failure>() {
        Ok(Failure { reason, log, .. }) if log.is_empty() => anyhow!("{}: {reason}", path.display()),
        Ok(Failure { log, .. }) => anyhow!("{}: {log}", path.display()),
        Err(other) => other,
    })
}
