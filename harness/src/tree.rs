//! Looking through and copying folders without following links.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Copies are dated this long after the epoch, so that one with any other date has been written to.
const COPIED_AT: Duration = Duration::from_secs(1_000_000_000);

/// Shows `visit` everything below `root`, by relative path and in order. It returns whether to enter a folder.
pub(crate) fn walk(root: &Path, visit: &mut dyn FnMut(&Path, &Metadata) -> io::Result<bool>) -> io::Result<()> {
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        let mut entries = fs::read_dir(root.join(&folder))?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (name, found) = (folder.join(entry.file_name()), entry.metadata()?);
            if visit(&name, &found)? && found.is_dir() {
                folders.push(name);
            }
        }
    }
    Ok(())
}

/// Copies a file, or the regular files of a folder, making the folders on the way.
pub(crate) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return walk(from, &mut |name, found| {
            if found.is_file() {
                copy(&from.join(name), &to.join(name))?;
            }
            Ok(true)
        });
    }
    if to.is_dir() {
        fs::remove_dir_all(to)?;
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    let (mut original, mut file) = (File::open(from)?, File::create(to)?);
    io::copy(&mut original, &mut file)?;
    file.set_permissions(Permissions::from_mode(if is_executable(&original.metadata()?) { 0o755 } else { 0o644 }))?;
    file.set_modified(SystemTime::UNIX_EPOCH + COPIED_AT)
}

pub(crate) fn is_untouched_copy(found: &Metadata) -> bool {
    found.modified().is_ok_and(|date| date == SystemTime::UNIX_EPOCH + COPIED_AT)
}

/// The room that a copy of this file or folder takes, in whole pages.
pub(crate) fn disk_bytes(path: &Path) -> io::Result<u64> {
    let pages = |found: &Metadata| found.len().max(1).next_multiple_of(rustix::param::page_size() as u64);
    let found = fs::metadata(path)?;
    let mut bytes = pages(&found);
    if found.is_dir() {
        walk(path, &mut |_, found| {
            bytes += pages(found);
            Ok(true)
        })?;
    }
    Ok(bytes)
}

pub(crate) fn is_executable(found: &Metadata) -> bool {
    found.is_file() && found.permissions().mode() & 0o111 != 0
}

pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Where a shell with this `PATH` would find the program.
pub(crate) fn find_program(name: &str, path: &OsStr) -> Option<PathBuf> {
    let candidates = std::env::split_paths(path).map(|folder| folder.join(name));
    candidates
        .filter(|found| found.is_absolute())
        .find(|found| found.metadata().is_ok_and(|found| is_executable(&found)))
}
