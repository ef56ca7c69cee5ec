//! The SHA-256 of single files: for an entrant to recognise a hand-in, and for the audit to find identical sources.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_datasets::Digest;
use boardjudge_reports::record::Checksum;
use itertools::Itertools;
use walkdir::DirEntry;

use boardjudge_base::tree;
use boardjudge_entry::is_ignored;

/// A record lists so many files of one hand-in, those nearest its top first.
const MOST_LISTED: usize = 100;

/// Shorter files, such as an empty `__init__.py`, are often the same by chance.
const FEWEST_SOURCE_BYTES: u64 = 200;

/// Files with these extensions are written by tools, copied from templates, or are no code.
const NOT_SOURCES: [&str; 12] =
    ["md", "txt", "lock", "toml", "json", "xml", "yml", "yaml", "csproj", "sln", "iml", "properties"];

pub(crate) fn of_file(path: &Path) -> Result<String> {
    let mut digest = Digest::default();
    let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut digest));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(digest.finish())
}

/// Of a file, or of the files in a folder. One that cannot be read is left out; judging it says why.
pub(crate) fn of_hand_in(path: &Path) -> Vec<Checksum> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => in_folder(path, |_| true),
        Ok(found) if found.is_file() => {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            of_file(path).map(|sha256| Checksum::new(name, sha256)).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// Of the source files in an unpacked submission. `kit` holds the digests of what was handed out.
pub(crate) fn of_sources(folder: &Path, kit: &BTreeSet<String>) -> Vec<Checksum> {
    let is_source = |entry: &DirEntry| {
        let is_code = entry.path().extension().is_some_and(|kind| !NOT_SOURCES.iter().any(|other| kind == *other));
        is_code && entry.metadata().is_ok_and(|found| found.len() >= FEWEST_SOURCE_BYTES)
    };
    let mut sources = in_folder(folder, is_source);
    sources.iter_mut().for_each(|source| source.in_kit = kit.contains(&source.sha256));
    sources
}

fn in_folder(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Vec<Checksum> {
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !is_ignored(&name) && !["vendor", "node_modules"].contains(&&*name)
    };
    let files = tree::walk(folder).into_iter().filter_entry(is_own).flatten();
    let files = files.filter(|entry| entry.file_type().is_file() && is_wanted(entry)).sorted_by_key(DirEntry::depth);
    let checksum = |entry: DirEntry| {
        Some(Checksum::new(tree::relative(&entry, folder).to_string_lossy().into_owned(), of_file(entry.path()).ok()?))
    };
    files.take(MOST_LISTED).filter_map(checksum).collect()
}
