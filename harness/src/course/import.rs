//! Adds downloads and class lists to a contest's `handins/`, and says what came, who is missing and what was left.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions, TryLockError};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardjudge_reports::document::{Cell, Document, Table};
use boardjudge_reports::record::{CourseTerms, Participation, file_stem};
use boardjudge_reports::units::counted;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::class_list::ClassList;
use super::download::{Download, HandIn, Hints};
use super::people::{described, merged, pair_up};
use super::store::{self, Index, Lateness, Student, Version, is_from_team, joint_id};
use super::{checksums, entrants};
use boardjudge_base::{provenance, terminal, tree};
use boardjudge_store::output::RunFolder;

/// Four times what an entry may hold, since a hand-in also has what the judge passes over.
const MOST_MEGABYTES: u64 = 256;

/// What an import did. It serialises as the JSON form of the report.
#[derive(Default, Serialize)]
pub(crate) struct Imported {
    /// How many versions were added, and how many were there already.
    added: usize,
    unchanged: usize,
    /// The entrants who have a new version.
    entrants: Vec<Changed>,
    missing: Vec<String>,
    not_on_roster: Vec<String>,
    unplaced: Vec<String>,
}

#[derive(Serialize)]
struct Changed {
    id: String,
    name: String,
    versions: usize,
    days_late: u32,
    note: String,
}

/// Everything is read before anything is written, and the index is written last.
pub(crate) fn import(
    contest: &Path,
    terms: &CourseTerms,
    downloads: &[PathBuf],
    rosters: &[PathBuf],
    assignment: Option<&str>,
) -> Result<Imported> {
    let lists: Vec<ClassList> = rosters.iter().map(|path| ClassList::read(path)).try_collect()?;
    let folder = RunFolder::claim(&contest.join(store::FOLDER), true)?;
    folder.keep_secret(|_| true);
    let lock = File::open(folder.path())?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        bail!("another import is writing to {}; wait for it", folder.path().display());
    }
    let mut index = Index::read(contest)?;
    lists.iter().for_each(|list| enrol(&mut index.students, list));
    let class = index.students.iter().map(|student| &student.person).collect();
    let hints = Hints { assignment: assignment.or(index.assignment.as_deref()), class };
    let downloads: Vec<Download> = downloads.iter().map(|path| Download::open(path, &hints)).try_collect()?;

    let (mut imported, known) = (Imported::default(), index.versions.len());
    // The latest version of each sender: of those in these downloads, if it is in one.
    let mut latest: BTreeMap<String, usize> =
        index.versions.iter().enumerate().map(|(at, version)| (joint_id(&version.senders), at)).collect();
    let mut copies = Vec::new();
    for download in &downloads {
        let is_repeat = download.sha256.as_ref().is_some_and(|sha256| index.downloads.contains(sha256));
        let digests: Vec<_> = download.hand_ins.par_iter().map(digest).collect::<Result<_>>()?;
        for (hand_in, sha256) in download.hand_ins.iter().zip(digests) {
            let Some(sha256) = sha256 else {
                let who = described(&hand_in.senders[0]);
                imported.unplaced.push(format!("the hand-in of {who}: it is over {MOST_MEGABYTES} MB"));
                continue;
            };
            let at = find(&index.versions, hand_in, &sha256, is_repeat).inspect(|_| imported.unchanged += 1);
            let at = at.unwrap_or_else(|| add(&mut index.versions, hand_in, sha256, &mut copies));
            if hand_in.lateness != Lateness::Unknown && !is_repeat {
                index.versions[at].lateness = hand_in.lateness;
            }
            latest.insert(joint_id(&hand_in.senders), at);
        }
        index.downloads.extend(download.sha256.clone().filter(|_| !is_repeat));
        index.assignment = download.assignment.clone().or(index.assignment);
        imported.unplaced.extend(download.unplaced.iter().cloned());
    }
    lists.iter().try_for_each(|list| note_times(&mut index.versions, &latest, list))?;

    copies.par_iter().try_for_each(|(name, source)| {
        let bytes = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
        folder.hold(&name.to_string_lossy(), bytes)
    })?;
    folder.publish(None, |_| false)?;
    let is_executable = |source: &Path| source.metadata().is_ok_and(|found| tree::is_executable(&found));
    for (name, _) in copies.iter().filter(|(_, source)| is_executable(source)) {
        fs::set_permissions(folder.path().join(name), Permissions::from_mode(0o700))?;
    }
    // A hand-in with no files still needs its folder.
    for path in index.versions[known..].iter().map(|new| folder.path().join(&new.path)).filter(|path| !path.exists()) {
        fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
    }
    folder.write(store::INDEX, serde_json::to_string_pretty(&index)? + "\n")?;
    imported.describe(&index, known, terms);
    Ok(imported)
}

/// Adds a list to the class. Its columns replace what earlier lists said, and nobody is removed.
fn enrol(students: &mut Vec<Student>, list: &ClassList) {
    let listed = list.listings.iter().map(|listing| &listing.student);
    let known = students.iter().map(|student| &student.person).collect_vec();
    let pairs = pair_up(&listed.clone().map(|student| &student.person).collect_vec(), &known);
    for (new, at) in listed.cloned().zip(pairs) {
        let Some(old) = at.map(|at| &mut students[at]) else {
            students.push(new);
            continue;
        };
        let person = merged(&old.person, &new.person);
        let (team, alias) = (new.team.or(old.team.take()), new.alias.or(old.alias.take()));
        *old = Student { person, team, alias, group: new.group.or(old.group.take()) };
    }
}

/// Nothing, if the hand-in is too large to keep.
fn digest(hand_in: &HandIn) -> Result<Option<String>> {
    let bytes: u64 = hand_in.files.iter().flat_map(|(_, source)| source.metadata()).map(|found| found.len()).sum();
    if bytes > MOST_MEGABYTES << 20 {
        return Ok(None);
    }
    let files = hand_in.files.iter().map(|(name, source)| Ok((name.to_string_lossy(), checksums::of_file(source)?)));
    provenance::digest(&files.collect::<Result<BTreeSet<_>>>()?).map(Some)
}

/// The version that this hand-in is. With no time or number to go by, a return to earlier files is a new version.
fn find(versions: &[Version], hand_in: &HandIn, sha256: &str, is_repeat: bool) -> Option<usize> {
    let (id, is_dated) = (joint_id(&hand_in.senders), is_repeat || hand_in.time.is_some() || hand_in.file_id.is_some());
    let own = versions.iter().enumerate().rev().filter(|(_, version)| joint_id(&version.senders) == id);
    let mut candidates = own.take(if is_dated { usize::MAX } else { 1 });
    let is_it = |version: &Version| {
        let same_time = is_repeat || hand_in.time.is_none_or(|time| version.time == Some(time));
        version.sha256 == sha256 && version.file_id == hand_in.file_id && same_time
    };
    candidates.find(|(_, version)| is_it(version)).map(|(at, _)| at)
}

fn add<'a>(
    versions: &mut Vec<Version>,
    hand_in: &'a HandIn,
    sha256: String,
    copies: &mut Vec<(PathBuf, &'a Path)>,
) -> usize {
    let id = joint_id(&hand_in.senders);
    let number = 1 + versions.iter().filter(|version| joint_id(&version.senders) == id).count();
    // With the digest in its name, a folder that an interrupted import left can hold no other hand-in's files.
    let place = Path::new(&file_stem(&id)).join(format!("{number}-{sha256:.8}"));
    let names = hand_in.files.iter().map(|(name, _)| place.join(&*name.to_string_lossy())).collect_vec();
    let path = if let [only] = &names[..] { only.clone() } else { place };
    copies.extend(names.into_iter().zip(hand_in.files.iter().map(|(_, source)| source.as_path())));
    let is_empty = hand_in.files.iter().all(|(_, source)| source.metadata().is_ok_and(|found| found.len() == 0));
    let (senders, time, file_id) = (hand_in.senders.clone(), hand_in.time, hand_in.file_id);
    versions.push(Version { senders, path, sha256, is_empty, time, file_id, lateness: hand_in.lateness });
    versions.len() - 1
}

/// Gives each sender's latest version the time or the late mark that a class list has for it.
fn note_times(versions: &mut [Version], latest: &BTreeMap<String, usize>, list: &ClassList) -> Result<()> {
    let senders = latest.values().map(|&at| &versions[at].senders[0]).collect_vec();
    let pairs = pair_up(&senders, &list.listings.iter().map(|listing| &listing.student.person).collect_vec());
    for (&at, paired) in latest.values().zip(pairs) {
        let version = &mut versions[at];
        let is_member =
            |student: &Student| student.group.as_ref().is_some_and(|group| is_from_team(&version.senders, group));
        let member = list.listings.iter().find(|listing| is_member(&listing.student));
        if let Some(listing) = member.or(paired.map(|at| &list.listings[at])) {
            version.lateness = listing.lateness.unwrap_or(version.lateness);
            version.time = list.time_of(listing)?.map(|time| time.as_second()).or(version.time);
        }
    }
    Ok(())
}

impl Imported {
    /// The versions from `known` on are the new ones.
    fn describe(&mut self, index: &Index, known: usize, terms: &CourseTerms) {
        self.added = index.versions.len() - known;
        let owners = entrants::of_index(index, terms);
        entrants::warn_of_unknown_times(&owners, terms);
        for owner in owners {
            let entrant = &owner.entrant;
            if owner.versions.is_empty() {
                self.missing.extend(entrant.members.iter().map(described));
            }
            if !index.students.is_empty() {
                self.not_on_roster.extend(owner.unlisted.iter().map(described));
            }
            let Some(&last) = owner.versions.last().filter(|_| owner.versions.iter().any(|&at| at >= known)) else {
                continue;
            };
            let senders = owner.versions.iter().map(|&at| joint_id(&index.versions[at].senders)).unique().count();
            let notes = [
                index.versions[last].is_empty.then(|| "empty".to_owned()),
                (entrant.days_late > 0).then(|| format!("{} late", counted(entrant.days_late.into(), "day"))),
                (entrant.participation == Participation::TooLate).then(|| "not judged".to_owned()),
                entrant
                    .version
                    .filter(|(number, of)| number < of)
                    .map(|(number, _)| format!("version {number} counts")),
                (senders > 1).then(|| format!("{senders} members handed in, and the last version is the team's")),
            ];
            self.entrants.push(Changed {
                id: entrant.id.clone(),
                name: entrant.members.iter().map(|member| &member.name).join(" + "),
                versions: owner.versions.len(),
                days_late: entrant.days_late,
                note: notes.into_iter().flatten().join("; "),
            });
        }
        if !self.not_on_roster.is_empty() {
            terminal::warn(
                "those who are not on the roster are judged, under their own names; a roster is matched by ID or email",
            );
        }
    }

    pub(crate) fn document(&self) -> Document {
        let mut document = Document::new(format!(
            "{} imported, {} unchanged, {} missing, {} not placed",
            counted(self.added as u64, "hand-in"),
            self.unchanged,
            self.missing.len(),
            self.unplaced.len()
        ));
        let mut table = Table::new(["ID", "Name", "Versions", "Note"]);
        for Changed { id, name, versions, note, .. } in &self.entrants {
            table.row([Cell::text(id), Cell::text(name), Cell::count(*versions as u64), Cell::text(note)]);
        }
        if !self.entrants.is_empty() {
            document.table(table);
        }
        let lists =
            [("Missing", &self.missing), ("Not on the roster", &self.not_on_roster), ("Not placed", &self.unplaced)];
        for (label, items) in lists {
            document.list(items.iter().map(|item| format!("{label}: {item}")));
        }
        document
    }
}
