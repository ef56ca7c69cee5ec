//! The folder `handins/` of a contest: every version as it was delivered, and their [`Index`].
//!
//! Whatever receives work opens the [`Store`], calls [`Store::add`] for each hand-in, and commits.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions, TryLockError};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use boardjudge_base::{provenance, tree};
use boardjudge_entry::is_ignored;
use boardjudge_reports::record::{Person, file_stem};
use boardjudge_store::output::RunFolder;
use itertools::Itertools;
use rayon::prelude::*;

use super::checksums;
use super::dates::FileDate;
use super::index::{self, Arrival, Commit, Index, Lateness, Origin, Version, joint_id};
use super::order::is_older;

/// Four times what an entry may hold, since a hand-in also has what the judge passes over.
pub(super) const MOST_MEGABYTES: u64 = 256;

/// Git's settings for a contest's folder. Line ends must stay as they are, or no digest would match after a checkout.
pub(crate) const GIT_ATTRIBUTES: (&str, &str) =
    (".gitattributes", "# boardjudge checks these files by their digests, so git must not change them.\n* -text\n");

const GIT_IGNORE: (&str, &str) =
    (".gitignore", "# A hand-in needs all of its files, whatever is ignored elsewhere.\n!*\n/.partial-*\n");

/// Added to the name of a student's `.gitignore` or `.gitattributes`, so that git does not obey it.
const DISARMED: &str = ".as-sent";

/// How long to wait for another import, or for the server, to finish writing.
const PATIENCE: Duration = Duration::from_secs(30);

/// What one person or group handed in at one time.
#[derive(Default)]
pub(super) struct HandIn {
    pub(super) senders: Vec<Person>,
    pub(super) origin: Origin,
    /// Each file's name in the hand-in, and where it lies now.
    pub(super) files: Vec<(PathBuf, PathBuf)>,
    // The remaining fields are as in a `Version`.
    pub(super) uploader: Option<usize>,
    pub(super) time: Option<i64>,
    pub(super) local_time: Option<i64>,
    pub(super) lateness: Lateness,
    pub(super) file_id: Option<u64>,
    pub(super) commit: Option<Commit>,
    pub(super) date: Option<FileDate>,
}

/// A hand-in, and the digest of its files.
pub(super) struct Digested<'a> {
    pub(super) hand_in: &'a HandIn,
    pub(super) sha256: String,
    bytes: u64,
}

/// The version that a hand-in is.
#[derive(Clone, Copy)]
pub(super) struct Received {
    /// Its place in the index.
    pub(super) at: usize,
    pub(super) novelty: Novelty,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Novelty {
    New,
    /// The same files were in the store, from an earlier download.
    LaterCopy,
    /// The same files were in the store, from a later download.
    EarlierCopy,
    Same,
}

/// Only one is open for a contest at a time. Nothing in its folder changes until [`Store::commit`].
pub(super) struct Store {
    pub(super) index: Index,
    /// The files to write: each one's name in `handins/`, and where it lies now.
    copies: Vec<(PathBuf, PathBuf)>,
    folder: RunFolder,
    _lock: File,
}

impl HandIn {
    pub(super) fn digested(&self) -> Result<Digested<'_>> {
        let length = |source: &Path| source.metadata().map_or(0, |found| found.len());
        let bytes = self.files.iter().map(|(_, source)| length(source)).sum();
        Ok(Digested { hand_in: self, sha256: digest(&self.files)?, bytes })
    }
}

impl Store {
    pub(super) fn open(contest: &Path) -> Result<Self> {
        Self::open_with(contest, || Index::read(contest))
    }

    /// `read` gives the index, and is called under the lock.
    pub(super) fn open_with(contest: &Path, read: impl FnOnce() -> Result<Index>) -> Result<Self> {
        let folder = RunFolder::claim(&contest.join(index::FOLDER), true)?;
        folder.keep_secret(|_| true);
        let lock = File::open(folder.path())?;
        let start = Instant::now();
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            ensure!(
                start.elapsed() < PATIENCE,
                "another import is writing to {}; wait for it",
                folder.path().display()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
        let mut index = read()?;
        if index.alias_key.is_empty() {
            index.alias_key = format!("{:016x}{:016x}", crate::input::fresh_seed()?, crate::input::fresh_seed()?);
        }
        Ok(Self { index, copies: Vec::new(), folder, _lock: lock })
    }

    /// Adds a version of its senders' work, unless the store has it. The files must stay until the commit.
    pub(super) fn add(&mut self, work: &Digested) -> Received {
        let hand_in = work.hand_in;
        // An upload is an event of its own, even in the same second as another.
        let known = if hand_in.uploader.is_some() { None } else { self.find(work) };
        let Some(at) = known.filter(|&at| !self.returns_to(at, hand_in)) else {
            return Received { at: self.push(work), novelty: Novelty::New };
        };
        let version = &mut self.index.versions[at];
        let novelty = match (hand_in.date, version.date) {
            (Some(new), Some(old)) if new.is_after(old) => Novelty::LaterCopy,
            (Some(new), Some(old)) if old.is_after(new) => Novelty::EarlierCopy,
            _ => Novelty::Same,
        };
        if novelty == Novelty::LaterCopy {
            version.date = hand_in.date;
        }
        if hand_in.lateness != Lateness::Unknown && novelty != Novelty::EarlierCopy {
            version.arrival.lateness = hand_in.lateness;
        }
        self.copy_missing_files(at, work);
        Received { at, novelty }
    }

    /// For a hand-in of a download that was seen before. It only brings back stored files that have gone.
    pub(super) fn recognise(&mut self, work: &Digested) -> Option<Received> {
        let own = self.versions_of(work.hand_in);
        let at = self.find(work).or(own.into_iter().rfind(|&at| self.index.versions[at].sha256 == work.sha256))?;
        self.copy_missing_files(at, work);
        Some(Received { at, novelty: Novelty::Same })
    }

    /// Whether this is the version that the work is, and its senders' others are all older.
    pub(super) fn is_newest(&self, at: usize, work: &Digested) -> bool {
        let is_outdone = |other: usize| other == at || is_older(&self.index.versions, other, at);
        self.find(work) == Some(at) && self.versions_of(work.hand_in).into_iter().all(is_outdone)
    }

    fn versions_of(&self, hand_in: &HandIn) -> Vec<usize> {
        let is_from = |version: &Version| {
            version.senders.len() == hand_in.senders.len()
                && version.senders.iter().all(|old| hand_in.senders.iter().any(|new| new.id == old.id))
        };
        self.index.versions.iter().positions(is_from).collect()
    }

    fn find(&self, Digested { hand_in, sha256, .. }: &Digested) -> Option<usize> {
        self.versions_of(hand_in).into_iter().rfind(|&at| {
            let version = &self.index.versions[at];
            // A commit from a clone's history has no date, and lacks the untracked files that it had as the clone's tip.
            let is_same_commit = hand_in.date.is_none() && hand_in.commit.is_some() && hand_in.commit == version.commit;
            let is_same_time = hand_in.time.is_none_or(|time| version.time == Some(time))
                && hand_in.local_time.is_none_or(|time| version.arrival.local_time == Some(time));
            is_same_commit || (version.sha256 == *sha256 && version.file_id == hand_in.file_id && is_same_time)
        })
    }

    /// Whether the senders handed in other work after that version, and have now gone back to its files.
    fn returns_to(&self, at: usize, hand_in: &HandIn) -> bool {
        let versions = &self.index.versions;
        let has_own_order = hand_in.time.is_some() || hand_in.local_time.is_some() || hand_in.file_id.is_some();
        let is_between = |other: usize| {
            let is_earlier = hand_in.date.zip(versions[other].date).is_some_and(|(new, old)| new.is_after(old));
            is_earlier && is_older(versions, at, other)
        };
        !has_own_order && self.versions_of(hand_in).into_iter().any(is_between)
    }

    fn push(&mut self, work: &Digested) -> usize {
        let Digested { hand_in, sha256, bytes } = work;
        let number = 1 + self.versions_of(hand_in).len();
        // With the digest in its name, a folder that an interrupted import left can hold no other hand-in's files.
        let folder = Path::new(&file_stem(&joint_id(&hand_in.senders))).join(format!("{number}-{sha256:.8}"));
        let path = if let [(only, _)] = &hand_in.files[..] { folder.join(disarmed(only)) } else { folder };
        self.index.versions.push(Version {
            senders: hand_in.senders.clone(),
            origin: hand_in.origin,
            uploader: hand_in.uploader,
            path,
            sha256: sha256.clone(),
            is_empty: *bytes == 0,
            is_too_large: *bytes > MOST_MEGABYTES << 20,
            time: hand_in.time,
            arrival: Arrival { local_time: hand_in.local_time, lateness: hand_in.lateness, ..Arrival::default() },
            file_id: hand_in.file_id,
            commit: hand_in.commit.clone(),
            date: hand_in.date,
            ..Version::default()
        });
        let at = self.index.versions.len() - 1;
        self.copy_missing_files(at, work);
        at
    }

    fn copy_missing_files(&mut self, at: usize, work: &Digested) {
        let version = &self.index.versions[at];
        if version.is_too_large || version.sha256 != work.sha256 {
            return;
        }
        let is_there = |name: &Path| self.folder.path().join(name).exists();
        for (name, source) in &work.hand_in.files {
            // Format 1 kept every file under its own name.
            let [own, stored] = [name.clone(), disarmed(name)].map(|name| version.folder().join(name));
            if !is_there(&own) && !is_there(&stored) {
                self.copies.push((stored, source.clone()));
            }
        }
    }

    /// Writes the new files, and then the index. When it returns, both are on the disk.
    pub(super) fn commit(self) -> Result<Index> {
        self.write()?;
        Ok(self.index)
    }

    /// As [`Store::commit`], but the store stays locked.
    pub(super) fn write(&self) -> Result<()> {
        let folder = &self.folder;
        self.copies.par_iter().try_for_each(|(name, source)| {
            let bytes = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
            folder.hold(&name.to_string_lossy(), bytes)
        })?;
        for (name, text) in [GIT_ATTRIBUTES, GIT_IGNORE] {
            if !folder.path().join(name).exists() {
                folder.hold(name, text)?;
            }
        }
        folder.publish(None, |_| false)?;
        let is_executable = |source: &Path| source.metadata().is_ok_and(|found| tree::is_executable(&found));
        for (name, _) in self.copies.iter().filter(|(_, source)| is_executable(source)) {
            fs::set_permissions(folder.path().join(&*name.to_string_lossy()), Permissions::from_mode(0o700))?;
        }
        let folders: BTreeSet<&Path> = self.copies.iter().flat_map(|(name, _)| name.ancestors().skip(1)).collect();
        folders
            .into_par_iter()
            .try_for_each(|name| sync_folder(&folder.path().join(name.to_string_lossy().as_ref())))?;
        // It was read under the lock, so nothing is lost even if a checkout has changed its line ends.
        folder.write_by_digest(index::FILE, serde_json::to_string_pretty(&self.index)? + "\n")?;
        sync_folder(folder.path())?;
        sync_folder(&folder.path().join(".."))
    }
}

/// A file's name outlasts a power cut only once its folder is on the disk too.
pub(crate) fn sync_folder(path: &Path) -> Result<()> {
    match File::open(path).and_then(|folder| folder.sync_all()) {
        // Some network file systems cannot do it.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        done => done.with_context(|| format!("cannot write {}", path.display())),
    }
}

/// The files in a version's folder: each one's name in the hand-in, and where it lies.
pub(crate) fn files_in(folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let found = tree::walk(folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    found.map(|entry| (rearmed(tree::relative(&entry, folder)), entry.into_path())).collect()
}

/// The file or folder to judge, if the stored files are still those that were handed in.
pub(super) fn intact(contest: &Path, version: &Version) -> Result<Option<PathBuf>> {
    let folder = contest.join(index::FOLDER).join(version.folder());
    let mut files = files_in(&folder);
    let matches = |files: &[(PathBuf, PathBuf)]| digest(files).is_ok_and(|sha256| sha256 == version.sha256);
    if !matches(&files) {
        // An editor or a file manager may have left something that the judge passes over.
        files.retain(|(name, _)| !is_ignored(&name.file_name().unwrap_or_default().to_string_lossy()));
        if !matches(&files) {
            return Ok(None);
        }
    }
    if files.is_empty() {
        // Git keeps no empty folder, so the store does not rely on having one.
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    Ok(Some(contest.join(index::FOLDER).join(&version.path)))
}

pub(crate) fn digest(files: &[(PathBuf, PathBuf)]) -> Result<String> {
    let files = files.iter().map(|(name, source)| Ok((name.to_string_lossy(), checksums::of_file(source)?)));
    provenance::digest(&files.collect::<Result<BTreeSet<_>>>()?)
}

fn is_for_git(name: &Path) -> bool {
    name.file_name().is_some_and(|file| file.to_string_lossy().starts_with(".git"))
}

fn disarmed(name: &Path) -> PathBuf {
    format!("{}{}", name.to_string_lossy(), if is_for_git(name) { DISARMED } else { "" }).into()
}

fn rearmed(name: &Path) -> PathBuf {
    let text = name.to_string_lossy();
    text.strip_suffix(DISARMED).filter(|_| is_for_git(name)).unwrap_or(&text).into()
}
