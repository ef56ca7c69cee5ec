//! Walks, copies and measures folders without following links, and finds programs on the `PATH`.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

/// Copies are dated this long after the epoch, so that one with any other date has been written to.
const COPIED_AT: Duration = Duration::from_secs(1_000_000_000);

/// Everything below `root`: each folder's files by name, and then its subfolders.
pub fn walk(root: &Path) -> WalkDir {
    WalkDir::new(root).min_depth(1).sort_by_key(|entry| (entry.file_type().is_dir(), entry.file_name().to_owned()))
}

/// Creates a file and the folders above it.
pub fn create(path: &Path, executable: bool) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::create(path)?;
    file.set_permissions(Permissions::from_mode(if executable { 0o755 } else { 0o644 }))?;
    Ok(file)
}

/// Copies a file, or the regular files of a folder.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return walk(from).into_iter().try_for_each(|entry| match entry? {
            file if file.file_type().is_file() => copy(file.path(), &to.join(relative(&file, from))),
            _ => Ok(()),
        });
    }
    if to.is_dir() {
        fs::remove_dir_all(to)?;
    }
    let mut original = File::open(from)?;
    let mut file = create(to, is_executable(&original.metadata()?))?;
    io::copy(&mut original, &mut file)?;
    file.set_modified(SystemTime::UNIX_EPOCH + COPIED_AT)
}

/// The path of something that [`walk`] found, from the folder in which the walk began.
pub fn relative<'a>(entry: &'a DirEntry, root: &Path) -> &'a Path {
    entry.path().strip_prefix(root).expect("a walk stays below its root")
}

pub fn is_untouched_copy(found: &Metadata) -> bool {
    found.modified().is_ok_and(|date| date == SystemTime::UNIX_EPOCH + COPIED_AT)
}

/// The room that a copy of this file or folder takes, in whole pages.
pub fn disk_bytes(path: &Path) -> io::Result<u64> {
    let pages = |found: &Metadata| found.len().max(1).next_multiple_of(rustix::param::page_size() as u64);
    let own = pages(&fs::metadata(path)?);
    walk(path).into_iter().try_fold(own, |bytes, entry| Ok(bytes + pages(&entry?.metadata()?)))
}

pub fn is_executable(found: &Metadata) -> bool {
    found.is_file() && found.permissions().mode() & 0o111 != 0
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Looks on the `PATH`, but not in its relative folders, which may hold an entry's files.
pub fn find_program(name: &str) -> Option<PathBuf> {
    which::which_all(name).ok()?.find(|found| found.is_absolute())
}
