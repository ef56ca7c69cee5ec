//! From the names and paths that a user gives to firmware with distinct names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use boardjudge_avr_bench::{BuiltIn, Firmware, Level};
use boardjudge_solvers::Rules;

/// One firmware at one optimisation level.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) name: String,
    pub(crate) firmware: Firmware,
    /// Absent for assembly and ELFs.
    pub(crate) level: Option<Level>,
}

impl Candidate {
    fn new(name: impl Into<String>, firmware: Firmware) -> Self {
        Self { name: name.into(), level: firmware.default_level(), firmware }
    }
}

/// The built-in firmware that can do a workload under some rules, and a sentence on each that cannot.
pub(crate) fn built_in_for(workload: &str, rules: Rules) -> (Vec<Candidate>, Vec<String>) {
    let (mut candidates, mut left_out) = (Vec::new(), Vec::new());
    for built_in in BuiltIn::ALL.into_iter().filter(|built_in| built_in.workloads().contains(&workload)) {
        match built_in.check_rules(rules) {
            Ok(()) => candidates.push(Candidate::new(built_in.name(), built_in.into())),
            Err(refusal) => left_out.push(format!("{} is left out: {refusal}", built_in.name())),
        }
    }
    (candidates, left_out)
}

/// Firmware goes by its file's or folder's name, or by its whole path if another has that name too.
pub(crate) fn open_candidates(given: &[PathBuf], workload: &str, rules: Rules) -> Result<Vec<Candidate>> {
    let given = without_repeats(given);
    let open = |path: &PathBuf| {
        let name = short_name(path);
        let is_taken = given.iter().filter(|other| short_name(other) == name).count() > 1;
        let name = if is_taken { path.display().to_string() } else { name };
        Ok(Candidate::new(name, open(path, workload, rules)?))
    };
    given.iter().map(open).collect()
}

/// Builds what has a level at each of these. Where that is several, the level becomes part of the name.
pub(crate) fn at_levels(candidates: Vec<Candidate>, levels: &[Level]) -> Result<Vec<Candidate>> {
    let levels = without_repeats(levels);
    let mut all = Vec::new();
    for candidate in candidates {
        match levels[..] {
            [level] => all.push(Candidate { level: candidate.level.and(Some(level)), ..candidate }),
            [_, _, ..] if candidate.level.is_some() => all.extend(levels.iter().map(|&level| Candidate {
                name: format!("{}{}", candidate.name, level.flag()),
                level: Some(level),
                firmware: candidate.firmware.clone(),
            })),
            _ => all.push(candidate),
        }
    }
    for (index, candidate) in all.iter().enumerate() {
        if all[..index].iter().any(|earlier| earlier.name == candidate.name) {
            bail!("two firmware would be called {}; rename one of the files", candidate.name);
        }
    }
    Ok(all)
}

pub(crate) fn without_repeats<T: Clone + PartialEq>(items: &[T]) -> Vec<T> {
    let firsts = items.iter().enumerate().filter(|(index, item)| !items[..*index].contains(item));
    firsts.map(|(_, item)| item.clone()).collect()
}

fn open(path: &Path, workload: &str, rules: Rules) -> Result<Firmware> {
    let Some(built_in) = path.to_str().and_then(BuiltIn::by_name) else {
        if !path.exists() {
            let names = BuiltIn::ALL.map(BuiltIn::name).join(", ");
            bail!("{} is neither a file nor a folder, nor built-in firmware ({names})", path.display());
        }
        return Ok(Firmware::open(path)?);
    };
    if !built_in.workloads().contains(&workload) {
        let workloads = built_in.workloads().join(" or --workload ");
        bail!("{} has no `{workload}` function; measure it with --workload {workloads}", built_in.name());
    }
    built_in.check_rules(rules)?;
    Ok(built_in.into())
}

fn short_name(path: &Path) -> String {
    let folder = path.is_dir().then(|| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let name = match &folder {
        Some(folder) => path.file_name().or(folder.file_name()),
        None => path.file_stem(),
    };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
