//! Lists the contestants: the entries in `entries/` and the built-in solvers that take part, each with a distinct name.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::entry::{Submission, is_ignored};
use crate::{names, provenance, terminal};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Contestant {
    pub(crate) name: String,
    /// Of what was handed in.
    pub(super) sha256: String,
    /// Absent for a pace-setter, whose name is its solver's. Paths differ between machines, and identify nothing.
    #[serde(skip)]
    pub(super) path: Option<PathBuf>,
}

impl Contestant {
    /// The submission again, which must not have changed since the roster was drawn up.
    pub(super) fn open(&self, path: &Path) -> Result<Submission> {
        let submission = Submission::open(path)?;
        ensure!(submission.sha256 == self.sha256, "{} changed while it was being judged; judge again", path.display());
        Ok(submission)
    }
}

/// Everyone, in the order of their names.
pub(super) fn gather(entries: &Path, pace_setters: &[String]) -> Result<Vec<Contestant>> {
    let cannot_list = || format!("cannot list {}; make that folder and put the entries in it", entries.display());
    let mut paths = Vec::new();
    for entry in fs::read_dir(entries).with_context(cannot_list)? {
        let entry = entry.with_context(cannot_list)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if ["readme", "readme.md", "readme.txt"].contains(&name.to_lowercase().as_str()) && entry.path().is_file() {
            terminal::note(format!("{} is not taken for an entry", entry.path().display()));
        } else if !is_ignored(&name) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    let enrol = |path: PathBuf| {
        let Submission { name, sha256, .. } = Submission::open(&path)?;
        Ok(Contestant { name, sha256, path: Some(path) })
    };
    let mut contestants = paths.into_par_iter().map(enrol).collect::<Result<Vec<_>>>()?;
    let sha256 = provenance::sha256(env!("CARGO_PKG_VERSION"));
    let built_in = |name: &String| Contestant { name: name.clone(), sha256: sha256.clone(), path: None };
    contestants.extend(pace_setters.iter().unique().map(built_in));
    ensure!(
        !contestants.is_empty(),
        "{} is empty; put each entry in it as a file, a folder or a zip",
        entries.display()
    );

    tell_apart(&mut contestants);
    contestants.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(contestants)
}

/// Entries that want one name get their files' names instead. One that only chose the name in its `entry.toml`
/// gives way first, so that nobody can take or spoil another's name.
fn tell_apart(contestants: &mut [Contestant]) {
    let choices = contestants.iter().map(|Contestant { name, path, .. }| match path {
        Some(path) => {
            vec![name.clone(), names::of_path(path), path.file_name().unwrap_or_default().display().to_string()]
        }
        None => vec![name.clone()],
    });
    for (name, contestant) in names::distinct(choices).into_iter().zip(contestants) {
        if name != contestant.name {
            terminal::warn(format!("several entries are called {}; one is listed as {name}", contestant.name));
            contestant.name = name;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_goes_to_the_entry_whose_file_has_it() {
        let entries = [
            ("ada", Some("ada.c")),
            ("ada", Some("mallory")),
            ("bob", Some("bob.c")),
            ("bob", Some("bob.py")),
            ("simd", Some("simd")),
            ("simd", None),
        ];
        let mut contestants = entries.map(|(name, path)| Contestant {
            name: name.into(),
            sha256: String::new(),
            path: path.map(Into::into),
        });
        tell_apart(&mut contestants);
        assert_eq!(contestants.map(|one| one.name), ["ada", "mallory", "bob.c", "bob.py", "simd (5)", "simd"]);
    }
}
