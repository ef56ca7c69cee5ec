//! Finds the hand-ins in an archive or a folder from a course system. There is a file for each system's layout.
//!
//! Each folder is read in one layout, and the result must then make sense: see [`Download::check`].

mod blackboard;
mod canvas;
mod clones;
mod gradescope;
mod hints;
mod history;
mod moodle;
mod plain;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_reports::text::listed;
pub(super) use hints::Hints;
use itertools::Itertools;
use tempfile::TempDir;
use walkdir::DirEntry;

use super::dates::FileDate;
use super::index::Origin;
use super::store::HandIn;
use super::{checksums, spelling};
use boardjudge_base::temporary::no_room;
use boardjudge_base::tree;
use boardjudge_entry::{archive, is_ignored};

const MOST_GIGABYTES: u64 = 4;
const MOST_FILES: usize = 500_000;

/// How many folders and archives may wrap the hand-ins.
const MOST_WRAPPERS: usize = 3;

/// The way out for any download that cannot be read.
const ONE_ITEM_EACH: &str = "make a folder with one file, folder or zip for each student, named by the student's ID";

const NAMELESS: &str = "its name does not say whose it is";

/// Which layouts to look for. Any folder could pass for a plain one, so that reading is the last to be tried.
#[derive(Clone, Copy, PartialEq)]
enum Layouts {
    OfCourseSystems,
    Plain,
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
    /// The folder into which each archive was unpacked.
    opened: HashMap<PathBuf, PathBuf>,
    /// The dates of the unpacked files, as their archives give them.
    dates: HashMap<PathBuf, Option<FileDate>>,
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
            opened: HashMap::new(),
            dates: HashMap::new(),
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
        for layouts in [Layouts::OfCourseSystems, Layouts::Plain] {
            if download.hand_ins.is_empty() {
                download.unplaced.truncate(of_the_archive);
                download.search(&root, hints, layouts, 0).with_context(|| format!("in {shown}"))?;
            }
        }
        let whom = if hints.has_roster() { ", and its names match nobody on the roster" } else { "" };
        ensure!(
            !download.hand_ins.is_empty(),
            "{shown} has no hand-ins from Moodle, Canvas, Blackboard, Gradescope or git clones{whom}; give the download \
             as it came, add --assignment NAME for folders called NAME-LOGIN, or {ONE_ITEM_EACH}, \
             and list those IDs in a roster"
        );
        download.check().with_context(|| format!("cannot tell whose the files in {shown} are"))?;
        for hand_in in &mut download.hand_ins {
            let date = |file: &PathBuf| download.dates.get(file).copied().unwrap_or_else(|| FileDate::on_disk(file));
            hand_in.date = hand_in.files.iter().filter_map(|(_, file)| date(file)).max_by_key(|date| date.nanoseconds);
        }
        Ok(download)
    }

    /// One ID with several names shows that the download was misread, whatever its layout.
    fn check(&self) -> Result<()> {
        let senders = self.hand_ins.iter().flat_map(|hand_in| &hand_in.senders);
        let by_id = senders.map(|sender| (&sender.id, &sender.name)).into_group_map();
        for (id, names) in by_id.into_iter().sorted() {
            check_names(id, names.into_iter().map(String::as_str))?;
        }
        Ok(())
    }

    fn search(&mut self, folder: &Path, hints: &Hints, layouts: Layouts, depth: usize) -> Result<()> {
        let (links, mut paths): (Vec<_>, Vec<_>) = items_in(folder)?.into_iter().partition(|path| path.is_symlink());
        links.iter().for_each(|link| self.pass_over(link, "it is a link"));
        let items = paths.len();
        let before = self.hand_ins.len();
        let readers: &[Reader] = match layouts {
            Layouts::OfCourseSystems => &[gradescope::take, blackboard::take, moodle::take, canvas::take, clones::take],
            Layouts::Plain => &[clones::take_copies, plain::take],
        };
        for reader in readers {
            if paths.len() == items {
                reader(self, folder, &mut paths, hints)?;
            }
        }
        // Among a student's own files there may be anything, also names that look like a course system's.
        let holds_work = layouts == Layouts::OfCourseSystems && plain::are_hand_ins(&paths, hints);
        if self.hand_ins.len() == before && depth < MOST_WRAPPERS && !holds_work {
            return self.search_wrappers(&paths, hints, layouts, depth + 1);
        }
        paths.iter().for_each(|path| self.pass_over(path, NAMELESS));
        Ok(())
    }

    /// Looks inside each of the items, such as the downloads of several sections.
    fn search_wrappers(&mut self, paths: &[PathBuf], hints: &Hints, layouts: Layouts, depth: usize) -> Result<()> {
        let before = self.hand_ins.len();
        let mut fruitful = 0;
        let mut unpacked = Ok(());
        for path in paths {
            let found = self.hand_ins.len();
            let unplaced = self.unplaced.len();
            let folder = if is_archive(path) { self.unpack(path) } else { Ok(path.clone()) };
            match folder.with_context(|| format!("cannot unpack {}", name_of(path))) {
                Ok(folder) if folder.is_dir() => self.search(&folder, hints, layouts, depth)?,
                folder => unpacked = unpacked.and(folder.map(drop)),
            }
            if self.hand_ins.len() == found {
                self.unplaced.truncate(unplaced);
                self.pass_over(path, NAMELESS);
            } else {
                fruitful += 1;
            }
        }
        // If the items may be students' work, a damaged one is its sender's problem, and a file with numbers in its
        // name is no download from Canvas.
        let found = &self.hand_ins[before..];
        let is_chance = found.len() == fruitful && found.iter().all(|hand_in| hand_in.origin == Origin::Canvas);
        if layouts == Layouts::OfCourseSystems && is_chance && plain::look_like_hand_ins(paths) {
            self.hand_ins.truncate(before);
            return Ok(());
        }
        unpacked
    }

    fn new_folder(&mut self) -> Result<PathBuf> {
        let folder = TempDir::new().with_context(no_room)?;
        let path = folder.path().to_owned();
        self.unpacked.push(folder);
        Ok(path)
    }

    /// Writes a file of an archive or of a commit.
    fn write(&mut self, target: PathBuf, executable: bool, bytes: &mut dyn Read, date: Option<FileDate>) -> Result<()> {
        let too_large = || format!("it holds over {MOST_GIGABYTES} GB or {MOST_FILES} files; import it in parts");
        let mut copy = tree::create(&target, executable)?;
        let length = io::copy(&mut bytes.take(self.room.0 + 1), &mut copy)?;
        self.room = self.room.0.checked_sub(length).zip(self.room.1.checked_sub(1)).with_context(too_large)?;
        self.dates.insert(target, date);
        Ok(())
    }

    fn unpack(&mut self, path: &Path) -> Result<PathBuf> {
        if let Some(root) = self.opened.get(path) {
            return Ok(root.clone());
        }
        let file = File::open(path)?;
        let root = self.new_folder()?;
        archive::read(&file, &mut |member, bytes| {
            let target = root.join(&member.name);
            if !member.is_file || target.exists() {
                self.unplaced.push(format!("{}: it is a link, or its name is used twice", member.name.display()));
                return Ok(());
            }
            let written = self.write(target, member.executable, bytes, member.modified.and_then(FileDate::in_archive));
            written.with_context(|| format!("cannot unpack {}", member.name.display()))
        })?;
        // An empty folder is an empty hand-in, and not a missing one.
        if let Ok(mut zip) = zip::ZipArchive::new(BufReader::new(file)) {
            for index in 0..zip.len().min(MOST_FILES) {
                let member = zip.by_index_raw(index)?;
                let name = str::from_utf8(member.name_raw()).unwrap_or(member.name());
                if member.is_dir() && is_inside(Path::new(name)) {
                    fs::create_dir_all(root.join(name)).with_context(no_room)?;
                }
            }
        }
        self.opened.insert(path.to_owned(), root.clone());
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

/// Takes the items of its layout out of a folder's list, and adds their hand-ins to the download.
type Reader = fn(&mut Download, &Path, &mut Vec<PathBuf>, &Hints) -> Result<()>;

fn check_names<'a>(id: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let names = names.unique_by(|name| spelling::typed(name)).collect_vec();
    if names.len() > 1 {
        let names = listed(names.iter().take(3));
        bail!("the ID {id} would have several names ({names}); give the download as it came, or {ONE_ITEM_EACH}");
    }
    Ok(())
}

/// What a folder holds, less the clutter of editors and archivers.
fn items_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|found| found.map_ok(|entry| entry.path()).try_collect());
    let mut paths: Vec<PathBuf> = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| !is_ignored(&name_of(path)) || moodle::has_dot_name(path));
    paths.sort();
    Ok(paths)
}

fn is_archive(path: &Path) -> bool {
    path.is_file() && archive::stem(&name_of(path)).is_some()
}

fn is_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
