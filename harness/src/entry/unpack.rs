//! Copies a file, a folder or a zip into a private folder. Links, hidden files and build products are left out.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::DirEntry;

use super::Failure;
use crate::tree;

const MOST_MEGABYTES: u64 = 64;
const MOST_FILES: usize = 2000;
const MOST_NAME_BYTES: usize = 250;

/// What editors, archivers and build tools leave beside the work. Hidden files are passed over too.
const IGNORED: [&str; 5] = ["__MACOSX", "__pycache__", "CMakeFiles", "Thumbs.db", "desktop.ini"];

/// A folder with one of these is the work of Cargo, CMake, .NET, Python's `venv` or `boardjudge avr`.
const TOOL_MARKS: [&str; 5] = ["CACHEDIR.TAG", "CMakeCache.txt", "project.assets.json", "pyvenv.cfg", "avr.csv"];

pub(crate) fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || IGNORED.contains(&name)
}

/// `holds` says whether the folder has a file. CMake can also be run among the sources, which must stay.
fn is_tool_made(holds: impl Fn(&str) -> bool) -> bool {
    TOOL_MARKS.into_iter().any(&holds) && !holds("CMakeLists.txt")
}

fn unreadable(error: io::Error) -> Failure {
    Failure::unavailable(format!("The judge cannot read it ({error}); check its permissions."))
}

fn damaged(error: impl std::fmt::Display) -> Failure {
    Failure::build(format!("The zip cannot be unpacked ({error}); zip it again, without a password."))
}

pub(super) struct Unpacker<'a> {
    folder: &'a Path,
    room: u64,
    pub(super) files: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Unpacker<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, room: MOST_MEGABYTES << 20, files: Vec::new(), warnings: Vec::new() }
    }

    pub(super) fn unpack(&mut self, path: &Path) -> Result<()> {
        let found = path.symlink_metadata().map_err(unreadable)?;
        if found.is_dir() {
            self.take_folder(path)
        } else if !found.is_file() {
            bail!(Failure::build("It is a link or a special file, which could lead anywhere; hand in the file itself."))
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            self.take_zip(path)
        } else {
            self.take_file(path, Path::new(path.file_name().unwrap_or_default()))
        }
    }

    fn take_file(&mut self, path: &Path, name: &Path) -> Result<()> {
        let file = File::open(path).map_err(unreadable)?;
        let executable = tree::is_executable(&file.metadata().map_err(unreadable)?);
        self.add(name, file, executable, unreadable)
    }

    fn take_folder(&mut self, root: &Path) -> Result<()> {
        let is_wanted = |entry: &DirEntry| {
            let made = entry.file_type().is_dir() && is_tool_made(|file| entry.path().join(file).exists());
            !made && !is_ignored(&entry.file_name().to_string_lossy())
        };
        let mut names = Vec::new();
        for entry in tree::walk(root).into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|error| unreadable(error.into_io_error().expect("no link is followed")))?;
            if entry.file_type().is_file() {
                ensure!(names.len() < MOST_FILES, too_large());
                names.push(tree::relative(&entry, root).to_owned());
            } else if !entry.file_type().is_dir() {
                self.leave_out(tree::relative(&entry, root));
            }
        }
        let wrapper = wrapper(&names);
        names.iter().try_for_each(|name| self.take_file(&root.join(name), name.strip_prefix(&wrapper).unwrap_or(name)))
    }

    fn take_zip(&mut self, path: &Path) -> Result<()> {
        let file = File::open(path).map_err(unreadable)?;
        ensure!(file.metadata().map_err(unreadable)?.len() <= self.room, too_large());
        let mut zip = zip::ZipArchive::new(io::BufReader::new(file)).map_err(damaged)?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let member = zip.by_index_raw(index).map_err(damaged)?;
            let written = member.name().replace('\\', "/");
            let name: PathBuf = Path::new(&written).components().filter(|part| *part != Component::CurDir).collect();
            if written.contains('\0') || name.components().any(|part| !matches!(part, Component::Normal(_))) {
                bail!(Failure::build(format!("The zip has a path that leaves its folder ({written}); zip it again.")));
            }
            if member.is_symlink() {
                self.leave_out(&name);
            } else if !written.ends_with('/') && !name.iter().any(|part| is_ignored(&part.to_string_lossy())) {
                members.push((index, name));
            }
        }
        let (indexes, names): (Vec<_>, Vec<_>) = without_tools_work(members).into_iter().unzip();
        let wrapper = wrapper(&names);
        for (index, name) in indexes.into_iter().zip(&names) {
            let member = zip.by_index(index).map_err(damaged)?;
            let executable = member.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
            self.add(name.strip_prefix(&wrapper).unwrap_or(name), member, executable, damaged)?;
        }
        Ok(())
    }

    fn leave_out(&mut self, name: &Path) {
        if self.warnings.len() < 5 {
            self.warnings.push(format!("{} is a link or a special file, and was left out", name.display()));
        }
    }

    fn add(
        &mut self,
        name: &Path,
        mut from: impl Read,
        executable: bool,
        on_error: fn(io::Error) -> Failure,
    ) -> Result<()> {
        let name = name.to_string_lossy().into_owned();
        ensure!(self.files.len() < MOST_FILES, too_large());
        let path = self.folder.join(&name);
        if name.len() > MOST_NAME_BYTES || path.exists() || path.ancestors().any(Path::is_file) {
            let reason = format!("The name {name:.80} is used twice or is over {MOST_NAME_BYTES} bytes; rename it.");
            bail!(Failure::build(reason));
        }
        let mut to = tree::create(&path, executable)?;
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = from.read(&mut buffer).map_err(on_error)? {
            self.room = self.room.checked_sub(length as u64).ok_or_else(too_large)?;
            to.write_all(&buffer[..length])?;
        }
        self.files.push(name);
        Ok(())
    }
}

fn too_large() -> Failure {
    Failure::build(format!("It has over {MOST_MEGABYTES} MB or {MOST_FILES} files; hand in the sources alone."))
}

/// A zip's members, less those in the folders that a walk would not have entered.
fn without_tools_work(mut members: Vec<(usize, PathBuf)>) -> Vec<(usize, PathBuf)> {
    let names: BTreeSet<PathBuf> = members.iter().map(|(_, name)| name.clone()).collect();
    let folders: BTreeSet<&Path> = names.iter().filter_map(|name| name.parent()).collect();
    let is_made = |folder: &&Path| is_tool_made(|file| names.contains(&folder.join(file)));
    // A folder with every member in it is the entry itself.
    let has_others =
        |folder: &&Path| [names.first(), names.last()].iter().flatten().any(|name| !name.starts_with(folder));
    let made: BTreeSet<&Path> = folders.into_iter().filter(is_made).filter(has_others).collect();
    members.retain(|(_, name)| !name.ancestors().take(MOST_NAME_BYTES).any(|folder| made.contains(folder)));
    members
}

/// The folders that hold every file, as when a folder is zipped whole.
fn wrapper(names: &[PathBuf]) -> PathBuf {
    let mut around_first = names.iter().take(1).flat_map(|first| first.ancestors().skip(1));
    around_first
        .find(|folder| names.iter().all(|name| name.starts_with(folder)))
        .map(Path::to_owned)
        .unwrap_or_default()
}
