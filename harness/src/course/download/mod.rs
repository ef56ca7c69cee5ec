//! Finds the hand-ins in an archive or a folder from a course system. There is a file for each system's layout.

mod canvas;
mod classroom;
mod gradescope;
mod moodle;

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_reports::record::Person;
pub(super) use classroom::Hints;
use itertools::Itertools;
use tempfile::TempDir;
use walkdir::DirEntry;

use super::checksums;
use super::store::Lateness;
use boardjudge_base::temporary::no_room;
use boardjudge_base::tree;
use boardjudge_entry::{archive, is_ignored};

const MOST_GIGABYTES: u64 = 4;
const MOST_FILES: usize = 500_000;

/// How many folders and archives may wrap the hand-ins.
const MOST_WRAPPERS: usize = 3;

/// What one person or group handed in at one time.
#[derive(Default)]
pub(super) struct HandIn {
    pub(super) senders: Vec<Person>,
    /// Each file's name in the hand-in, and where it lies now.
    pub(super) files: Vec<(PathBuf, PathBuf)>,
    pub(super) time: Option<i64>,
    pub(super) file_id: Option<u64>,
    pub(super) lateness: Lateness,
}

pub(super) struct Download {
    pub(super) hand_ins: Vec<HandIn>,
    /// What belongs to no hand-in, each with the reason.
    pub(super) unplaced: Vec<String>,
    /// Of the archive, if it is one.
    pub(super) sha256: Option<String>,
    /// What the names of its clones start with.
    pub(super) assignment: Option<String>,
    unpacked: Vec<TempDir>,
    /// The bytes and files that may still be unpacked.
    room: (u64, usize),
}

impl Download {
    pub(super) fn open(path: &Path, hints: &Hints) -> Result<Self> {
        let shown = path.display();
        let found = path.metadata().with_context(|| format!("cannot read {shown}"))?;
        let mut download = Self {
            hand_ins: Vec::new(),
            unplaced: Vec::new(),
            sha256: None,
            assignment: None,
            unpacked: Vec::new(),
            room: (MOST_GIGABYTES << 30, MOST_FILES),
        };
        let mut root = path.to_owned();
        if !found.is_dir() {
            let advice =
                "name a download that is a zip, a tar archive or a folder, and give a class list with --roster";
            ensure!(found.is_file() && archive::stem(&name_of(path)).is_some(), "{shown} is no download; {advice}");
            root = download.unpack(path).with_context(|| format!("cannot unpack {shown}; download it again"))?;
            download.sha256 = Some(checksums::of_file(path)?);
        }
        let of_the_archive = download.unplaced.len();
        // Plain folders look like copies of clones, so that reading is the last to be tried.
        for plain_folders in [false, true] {
            if download.hand_ins.is_empty() {
                download.unplaced.truncate(of_the_archive);
                download.search(&root, hints, plain_folders, 0).with_context(|| format!("in {shown}"))?;
            }
        }
        ensure!(
            !download.hand_ins.is_empty(),
            "{shown} has no hand-ins from Moodle, Canvas, Gradescope or GitHub Classroom; give the download as it came, \
             add --assignment NAME for folders called NAME-LOGIN, or put single entries in the contest's entries/"
        );
        Ok(download)
    }

    fn search(&mut self, folder: &Path, hints: &Hints, plain_folders: bool, depth: usize) -> Result<()> {
        let listed = fs::read_dir(folder).and_then(|found| found.map_ok(|entry| entry.path()).try_collect());
        let mut paths: Vec<PathBuf> = listed.with_context(|| format!("cannot list {}", folder.display()))?;
        paths.retain(|path| !is_ignored(&name_of(path)));
        paths.sort();
        let (links, mut paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_symlink());
        links.iter().for_each(|link| self.pass_over(link, "it is a link"));

        let before = self.hand_ins.len();
        gradescope::take(self, folder, &mut paths)?;
        moodle::take(self, &mut paths)?;
        canvas::take(self, &mut paths);
        classroom::take(self, folder, &mut paths, hints, plain_folders)?;
        let is_wrapper = self.hand_ins.len() == before && depth < MOST_WRAPPERS;
        for path in paths {
            let (found, unplaced) = (self.hand_ins.len(), self.unplaced.len());
            if is_wrapper && path.is_dir() {
                self.search(&path, hints, plain_folders, depth + 1)?;
            } else if is_wrapper && path.is_file() && archive::stem(&name_of(&path)).is_some() {
                let inner = self.unpack(&path).with_context(|| format!("cannot unpack {}", name_of(&path)))?;
                self.search(&inner, hints, plain_folders, depth + 1)?;
            }
            if self.hand_ins.len() == found {
                self.unplaced.truncate(unplaced);
                self.pass_over(&path, "its name does not say whose it is");
            }
        }
        Ok(())
    }

    fn unpack(&mut self, path: &Path) -> Result<PathBuf> {
        let (file, folder) = (File::open(path)?, TempDir::new().with_context(no_room)?);
        let root = folder.path().to_owned();
        self.unpacked.push(folder);
        let too_large = || format!("it holds over {MOST_GIGABYTES} GB or {MOST_FILES} files; import it in parts");
        archive::read(&file, &mut |member, bytes| {
            let target = root.join(&member.name);
            if !member.is_file || target.exists() {
                self.unplaced.push(format!("{}: it is a link, or its name is used twice", member.name.display()));
                return Ok(());
            }
            let cannot = || format!("cannot unpack {}", member.name.display());
            let mut copy = tree::create(&target, member.executable).with_context(cannot)?;
            let length = io::copy(&mut bytes.take(self.room.0 + 1), &mut copy).with_context(cannot)?;
            self.room = self.room.0.checked_sub(length).zip(self.room.1.checked_sub(1)).with_context(too_large)?;
            Ok(())
        })?;
        // An empty folder is an empty hand-in, and not a missing one.
        if let Ok(mut zip) = zip::ZipArchive::new(BufReader::new(file)) {
            for index in 0..zip.len().min(MOST_FILES) {
                let member = zip.by_index_raw(index)?;
                let name = str::from_utf8(member.name_raw()).unwrap_or(member.name());
                if member.is_dir() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                    fs::create_dir_all(root.join(name)).with_context(no_room)?;
                }
            }
        }
        Ok(root)
    }

    fn pass_over(&mut self, path: &Path, reason: &str) {
        self.unplaced.push(format!("{}: {reason}", name_of(path)));
    }

    /// The files of a hand-in that is a folder, less Git's history and Cargo's builds.
    fn files_in(&mut self, folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
        let is_wanted = |entry: &DirEntry| entry.file_name() != ".git" && !entry.path().join("CACHEDIR.TAG").exists();
        let mut files = Vec::new();
        for entry in tree::walk(folder).into_iter().filter_entry(is_wanted) {
            let entry = entry.with_context(|| format!("cannot read all of {}", name_of(folder)))?;
            let name = tree::relative(&entry, folder);
            if entry.file_type().is_file() {
                files.push((name.to_owned(), entry.path().to_owned()));
            } else if !entry.file_type().is_dir() {
                self.unplaced.push(format!("{}/{}: it is a link or a special file", name_of(folder), name.display()));
            }
        }
        Ok(files)
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
