//! The cache of built entries. Each build is a folder, named by a digest of its sources, commands and tools.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// A build that nothing has used for this long goes. Younger ones may be in use by another judge.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

const STAGE: &str = "stage-";

pub(super) struct Builds {
    path: PathBuf,
    /// Present if the builds go when the command ends.
    _temporary: Option<TempDir>,
}

impl Builds {
    pub(super) fn temporary() -> Result<Self> {
        let folder = TempDir::new().with_context(crate::temporary::no_room)?;
        Ok(Self { path: folder.path().to_owned(), _temporary: Some(folder) })
    }

    /// `None` if the folder cannot be written.
    pub(super) fn kept_in(folder: &Path) -> Option<Self> {
        fs::create_dir_all(folder).and_then(|()| ignore_in_git(folder)).ok()?;
        for build in fs::read_dir(folder).ok()?.flatten().filter(|found| is_build(&found.file_name().to_string_lossy()))
        {
            let used = build.metadata().and_then(|found| found.modified()).unwrap_or_else(|_| SystemTime::now());
            if used.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                let _ = fs::remove_dir_all(build.path());
            }
        }
        Some(Self { path: folder.canonicalize().ok()?, _temporary: None })
    }

    pub(super) fn no_room(&self) -> String {
        format!("cannot keep a build in {}; make room there", self.path.display())
    }

    /// An empty folder to build in.
    pub(super) fn stage(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix(STAGE).tempdir_in(&self.path)
    }

    pub(super) fn find(&self, key: &str) -> Option<PathBuf> {
        let path = self.path.join(key);
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
    }

    /// Names a finished build in one step. If another thread or shard got there first, its build serves as well.
    pub(super) fn keep(&self, key: &str, stage: &TempDir) -> io::Result<PathBuf> {
        let path = self.path.join(key);
        fs::rename(stage.path(), &path).map(|()| path).or_else(|error| self.find(key).ok_or(error))
    }
}

/// Also shows whether the folder can be written.
fn ignore_in_git(folder: &Path) -> io::Result<()> {
    let path = folder.join(".gitignore");
    if path.symlink_metadata().is_ok() { tempfile::tempfile_in(folder).map(drop) } else { fs::write(path, "*\n") }
}

/// Anything else in the folder is the user's.
fn is_build(name: &str) -> bool {
    let is_digest = name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_digest || name.strip_prefix(STAGE).is_some_and(|random| random.len() == 6)
}
