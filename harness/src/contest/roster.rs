//! Lists the entrants and what is judged for each: the imported hand-ins, the entries in `entries/`, and the built-in
//! solvers that take part. Who owns an entry follows from where it lies, and never from what it holds.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_reports::record::{Course, Entrant, Participation, Person, Tiebreak};
use itertools::{Itertools, izip};
use rayon::prelude::*;
use serde::Serialize;

use super::{ENTRIES, Settings, kit, replacements};
use crate::course::entrants::{self, Imported};
use crate::course::{checksums, exceptions};
use boardjudge_base::{provenance, terminal};
use boardjudge_entry::names;
use boardjudge_entry::{Submission, is_ignored};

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

/// An entrant on the way to the roster.
struct Candidate {
    entrant: Entrant,
    /// What to judge, if anything.
    path: Option<PathBuf>,
    /// Whether only its file in `entries/` says who it is.
    by_file: bool,
}

/// Everyone to judge, in the order of their names, and the entrants behind them.
pub(super) fn gather(settings: &Settings) -> Result<(Vec<Contestant>, Course)> {
    let entries = settings.folder.join(ENTRIES);
    let terms = &settings.course;
    let mut imported = entrants::imported(&settings.folder, terms)?;
    let is_graded = settings.states_grading || !imported.is_empty();
    let files = replacements::apply(&mut imported, files_in(&entries)?)?;
    let mut candidates = imported.into_iter().map(Candidate::from).collect_vec();
    add_files(&mut candidates, files);
    ensure!(
        candidates.iter().any(|one| one.path.is_some() || one.entrant.version.is_some())
            || !settings.pace_setters.is_empty(),
        "{} is empty; put each entry in it as a file, a folder or a zip, or use `boardjudge import`",
        entries.display()
    );
    let needs_pace_setter = is_graded && settings.tiebreak == Tiebreak::Measured;
    let for_grades = terms.grading.pace_setters().into_iter().filter(|_| needs_pace_setter).map(str::to_owned);
    let pace_setters = settings.pace_setters.iter().cloned().chain(for_grades).unique().collect_vec();
    name_owners(&mut candidates, &pace_setters);

    let kit = checksums::of_hand_in(&settings.folder.join(kit::FOLDER)).into_iter().map(|file| file.sha256).collect();
    let digests: Vec<_> = candidates.par_iter_mut().map(|one| one.examine(&kit)).collect::<Result<_>>()?;
    let entry_names = entry_names(&candidates, &pace_setters);
    let reasons = exceptions::assign(&terms.disqualified, candidates.iter().map(|one| &one.entrant));
    let mut contestants = Vec::new();
    for (Candidate { entrant, path, .. }, sha256, name, reason) in izip!(&mut candidates, digests, entry_names, reasons)
    {
        if let Some(reason) = reason {
            entrant.participation = Participation::Disqualified(reason.clone());
            entrant.held = None;
        } else if let Some(sha256) = sha256 {
            entrant.participation = Participation::Judged(name.clone());
            contestants.push(Contestant { name, sha256, path: path.take() });
        }
    }
    let sha256 = provenance::sha256(env!("CARGO_PKG_VERSION"));
    contestants.extend(pace_setters.into_iter().map(|name| Contestant { name, sha256: sha256.clone(), path: None }));
    contestants.sort_by(|a, b| a.name.cmp(&b.name));

    let entrants = candidates.into_iter().map(|candidate| candidate.entrant).collect();
    let mut course = Course {
        practice: settings.practice.clone(),
        terms: terms.clone(),
        entrants,
        graded: is_graded,
        earlier: Vec::new(),
    };
    exceptions::check(&mut course)?;
    Ok((contestants, course))
}

fn files_in(entries: &Path) -> Result<Vec<PathBuf>> {
    let cannot_list = || format!("cannot list {}; make that folder and put the entries in it", entries.display());
    let listing = match fs::read_dir(entries) {
        // Git keeps no empty folder.
        Err(error) if error.kind() == ErrorKind::NotFound && !entries.is_symlink() => return Ok(Vec::new()),
        listing => listing.with_context(cannot_list)?,
    };
    let mut paths = Vec::new();
    for entry in listing {
        let entry = entry.with_context(cannot_list)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if ["readme", "readme.md", "readme.txt"].contains(&name.to_lowercase().as_str()) && entry.path().is_file() {
            terminal::note(format!("{} is not taken for an entry", entry.path().display()));
        } else if !is_ignored(&name) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Each is an entrant of its own, and is on time.
fn add_files(candidates: &mut Vec<Candidate>, paths: Vec<PathBuf>) {
    let choices =
        paths.iter().map(|path| [names::of_path(path), path.file_name().unwrap_or_default().display().to_string()]);
    for (id, path) in names::distinct(choices).into_iter().zip(paths) {
        if id != names::of_path(&path) {
            terminal::warn(format!("several entries are called {}; one is listed as {id}", names::of_path(&path)));
        }
        let entrant = Entrant::new(&id, &id, vec![Person::new(&id, &id)]);
        candidates.push(Candidate { entrant, path: Some(path), by_file: true });
    }
}

/// Of two with the same public name, one gets its file's name, or a number.
fn name_owners(candidates: &mut [Candidate], pace_setters: &[String]) {
    let choices = candidates.iter().map(|Candidate { entrant, path, by_file }| {
        let file = path.as_ref().and_then(|path| path.file_name()).filter(|_| *by_file);
        [entrant.owner.clone()].into_iter().chain(file.map(|file| file.display().to_string())).collect_vec()
    });
    let owners = names::distinct(choices.chain(pace_setters.iter().map(|name| vec![name.clone()])));
    candidates.iter_mut().zip(owners).for_each(|(candidate, owner)| candidate.entrant.owner = owner);
}

impl From<Imported> for Candidate {
    fn from(Imported { mut entrant, path, obstacle, .. }: Imported) -> Self {
        if let Some(obstacle) = obstacle {
            terminal::warn(format!("{} is not judged: {obstacle}", entrant.id));
            entrant.held = Some(obstacle);
        }
        Self { entrant, path, by_file: false }
    }
}

impl Candidate {
    /// Notes the checksums and the display name, and returns the digest of the submission, if there is one.
    fn examine(&mut self, kit: &BTreeSet<String>) -> Result<Option<String>> {
        let Some(path) = &self.path else { return Ok(None) };
        let (submission, entrant) = (Submission::open(path)?, &mut self.entrant);
        (entrant.files, entrant.sources) =
            (checksums::of_hand_in(path), checksums::of_sources(submission.folder(), kit));
        let is_chosen = |name: &String| *name != names::of_path(path) && *name != entrant.owner;
        entrant.display_name = Some(submission.name.clone()).filter(is_chosen);
        Ok(Some(submission.sha256.clone()))
    }
}

/// The name of each entry in the record and in the `entry` column, which is its owner's.
///
/// An entry in `entries/` is listed under its display name instead, as scripts for the first release expect, unless
/// that name is anyone else's.
fn entry_names(candidates: &[Candidate], pace_setters: &[String]) -> Vec<String> {
    let folded = |name: &String| name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let names_of = |entrant: &Entrant| -> BTreeSet<String> {
        let members = entrant.members.iter().map(|member| &member.name);
        [&entrant.id, &entrant.owner].into_iter().chain(&entrant.display_name).chain(members).map(folded).collect()
    };
    let users =
        candidates.iter().flat_map(|one| names_of(&one.entrant)).chain(pace_setters.iter().map(folded)).counts();
    let name = |Candidate { entrant, by_file, .. }: &Candidate| match &entrant.display_name {
        Some(chosen) if users[&folded(chosen)] > 1 => {
            terminal::warn(format!("{} calls itself {chosen}, which is also another entrant's name", entrant.owner));
            entrant.owner.clone()
        }
        Some(chosen) if *by_file => chosen.clone(),
        _ => entrant.owner.clone(),
    };
    candidates.iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_goes_to_the_entry_whose_file_has_it() {
        let (mut candidates, pace_setters) = (Vec::new(), ["simd".to_owned()]);
        add_files(&mut candidates, ["ada.c", "mallory", "bob.c", "bob.py", "simd"].map(PathBuf::from).into());
        candidates[1].entrant.display_name = Some("ada".to_owned());
        name_owners(&mut candidates, &pace_setters);
        assert_eq!(entry_names(&candidates, &pace_setters), ["ada", "mallory", "bob.c", "bob.py", "simd (5)"]);
    }
}
