//! Looking through folders without following links.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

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

/// Where a shell with this `PATH` would find the program.
pub(crate) fn find_program(name: &str, path: &OsStr) -> Option<PathBuf> {
    let candidates = std::env::split_paths(path).map(|folder| folder.join(name));
    candidates
        .filter(|found| found.is_absolute())
        .find(|found| found.metadata().is_ok_and(|found| is_executable(&found)))
}
