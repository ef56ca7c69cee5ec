//! The list, kept in an output folder, of the files that boardjudge has written there.
//!
//! After a header, each line is the JSON pair of a file's path and its SHA-256. A line is added before its file gets its
//! name, so after a kill the list covers both the old file and the new one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardjudge_datasets::Digest;

use super::staging::Staging;
use super::unlisted::{self, Recognised};

const FILE: &str = ".boardjudge-files";
const HEADER: &str = "boardjudge may replace or delete these files while they are unchanged (format 1)";

/// What lies at a path in the folder.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Found {
    Nothing,
    /// A file as boardjudge wrote it, with this SHA-256.
    Ours(String),
    /// A file that boardjudge wrote, and someone has changed since.
    Edited,
    /// Anything else, links and folders included.
    Foreign,
}

pub(super) struct Inventory {
    folder: PathBuf,
    digests: BTreeMap<String, BTreeSet<String>>,
    /// Pages that are taken for boardjudge's own only once they have been copied.
    unproven: Vec<String>,
}

impl Inventory {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let mut inventory = Self { folder: folder.to_owned(), digests: BTreeMap::new(), unproven: Vec::new() };
        match fs::read(&path) {
            Ok(bytes) if bytes.starts_with(HEADER.as_bytes()) => inventory.take_in(&bytes),
            Ok(_) => bail!("{} is not a list that this release wrote; choose another folder", path.display()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Recognised { digests: inventory.digests, unproven: inventory.unproven } = Recognised::of(folder);
            }
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
        Ok(inventory)
    }

    /// A line that a full disk cut short is passed over, and so is a path that leads out of the folder.
    fn take_in(&mut self, bytes: &[u8]) {
        let lines = bytes.split(|&byte| byte == b'\n');
        for (name, digest) in lines.filter_map(|line| serde_json::from_slice::<(String, String)>(line).ok()) {
            if Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))) {
                self.digests.entry(name).or_default().insert(digest);
            }
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.digests.keys()
    }

    pub(super) fn has_unproven_pages(&self) -> bool {
        !self.unproven.is_empty()
    }

    pub(super) fn look_at(&self, name: &str) -> Found {
        let path = self.folder.join(name);
        match (fs::symlink_metadata(&path), self.digests.get(name)) {
            (Err(error), _) if error.kind() == io::ErrorKind::NotFound => Found::Nothing,
            (Ok(found), Some(known)) if found.is_file() => {
                digest_of(&path).filter(|digest| known.contains(digest)).map_or(Found::Edited, Found::Ours)
            }
            _ => Found::Foreign,
        }
    }

    /// Lists files, by name and digest, that are about to be put in the folder. This comes before any change to it.
    pub(super) fn add<'a>(
        &mut self,
        files: impl Iterator<Item = (&'a str, &'a str)>,
        staging: &Staging,
    ) -> io::Result<()> {
        if !self.unproven.is_empty() {
            unlisted::keep_copies(&self.folder, &self.unproven)?;
            self.unproven.clear();
            self.store(staging)?;
        }
        let is_new =
            |(name, digest): &(&str, &str)| self.digests.get(*name).is_none_or(|known| !known.contains(*digest));
        let lines: String = files.filter(is_new).map(line).collect();
        if lines.is_empty() {
            return Ok(());
        }
        if !self.folder.join(FILE).exists() {
            self.store(staging)?;
        }
        File::options().append(true).open(self.folder.join(FILE))?.write_all(lines.as_bytes())?;
        self.take_in(lines.as_bytes());
        Ok(())
    }

    /// Drops the lines of files that have been replaced or deleted.
    pub(super) fn tidy(&mut self, staging: &Staging) -> io::Result<()> {
        // Another command may have added a report meanwhile.
        self.take_in(&fs::read(self.folder.join(FILE))?);
        self.digests.retain(|name, known| {
            let path = self.folder.join(name);
            if known.len() > 1
                && let Some(digest) = digest_of(&path).filter(|digest| known.contains(digest))
            {
                *known = [digest].into();
            }
            path.exists()
        });
        self.store(staging)
    }

    fn store(&self, staging: &Staging) -> io::Result<()> {
        let pairs = self.digests.iter().flat_map(|(name, known)| known.iter().map(move |digest| (&**name, &**digest)));
        let path = self.folder.join(FILE);
        let (mut file, partial) = staging.file_for(&path, false)?;
        file.write_all((HEADER.to_owned() + &pairs.map(line).collect::<String>()).as_bytes())?;
        file.sync_data()?;
        fs::rename(partial, path)
    }
}

/// The line break comes first, so that a line that was cut short does not spoil the next.
fn line((name, digest): (&str, &str)) -> String {
    format!("\n{}", serde_json::json!([name, digest]))
}

pub fn digest_of(path: &Path) -> Option<String> {
    let mut digest = Digest::default();
    path.is_file().then(|| io::copy(&mut File::open(path)?, &mut digest))?.ok()?;
    Some(digest.finish())
}
