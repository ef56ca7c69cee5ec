//! Opens the firmware named on the command line, and gives each build of it a distinct name.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use boardjudge_avr_bench::{BuiltIn, Error, Firmware, Level};
use boardjudge_solvers::Rules;
use itertools::Itertools;

use crate::entry::Submission;
use crate::{names, terminal};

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
    for &built_in in BuiltIn::LIST.iter().filter(|built_in| built_in.workloads().contains(&workload)) {
        match built_in.check_rules(rules) {
            Ok(()) => candidates.push(Candidate::new(built_in.name(), built_in.into())),
            Err(refusal) => left_out.push(format!("{} is left out: {refusal}", built_in.name())),
        }
    }
    (candidates, left_out)
}

/// Firmware goes by its file's or folder's name, or by its whole path if another has that name too.
pub(crate) fn open_candidates(given: &[PathBuf], workload: &str, rules: Rules) -> Result<Vec<Candidate>> {
    let names = names::distinct(given.iter().unique().map(|path| [names::of_path(path), path.display().to_string()]));
    given
        .iter()
        .unique()
        .zip(names)
        .map(|(path, name)| {
            open(path, workload, rules).map(|(firmware, flags)| Candidate { flags, ..Candidate::new(name, firmware) })
        })
        .collect()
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

fn open(path: &Path, workload: &str, rules: Rules) -> Result<(Firmware, Vec<String>)> {
    let Some(built_in) = path.to_str().and_then(BuiltIn::by_name) else {
        if !path.exists() {
            let names = BuiltIn::LIST.iter().map(|built_in| built_in.name()).join(", ");
            bail!("{} is neither a file nor a folder, nor built-in firmware ({names})", path.display());
        }
        let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        return if is_zip || path.is_dir() { open_as_entry(path) } else { Ok((Firmware::open(path)?, Vec::new())) };
    };
    if !built_in.workloads().contains(&workload) {
        let workloads = built_in.workloads().join(" or --workload ");
        bail!("{} has no `{workload}` function; measure it with --workload {workloads}", built_in.name());
    }
    built_in.check_rules(rules)?;
    Ok((built_in.into(), Vec::new()))
}

/// Unpacks a folder or a zip as `judge` does, so that both commands build the same files.
fn open_as_entry(path: &Path) -> Result<(Firmware, Vec<String>)> {
    let submission = Submission::open(&path.canonicalize()?)?;
    submission.warnings.iter().for_each(|warning| terminal::warn(format!("{}: {warning}", path.display())));
    if let Some(refusal) = &submission.refusal {
        bail!("{}: {refusal}", path.display());
    }
    Firmware::open(submission.folder()).map(|firmware| (firmware, submission.flags().to_vec())).map_err(|error| {
        match error {
            Error::NotFirmware { problem, .. } => anyhow!("{}: {problem}", path.display()),
            other => other.into(),
        }
    })
}
