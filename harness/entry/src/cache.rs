//! The cache of built entries. Each build is a folder, named by a digest of its sources, commands and tools.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use boardjudge_base::tree;
use boardjudge_datasets::Digest;
use tempfile::TempDir;

/// A build that nothing has used for this long goes. Younger ones may be in use by another judge.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

const STAGE: &str = "stage-";

/// Holds the digest of a build's other files, so that a damaged build is noticed.
pub(crate) const SEAL: &str = ".seal";

pub(crate) struct Cache {
    path: PathBuf,
    /// Present if the builds go when the command ends.
    _temporary: Option<TempDir>,
}

impl Cache {
    pub(crate) fn temporary() -> Result<Self> {
        let folder = TempDir::new().with_context(boardjudge_base::temporary::no_room)?;
        Ok(Self { path: folder.path().to_owned(), _temporary: Some(folder) })
    }

    /// `None` if the folder cannot be written, or cannot hold an executable.
    pub(crate) fn kept_in(folder: &Path) -> Option<Self> {
        fs::create_dir_all(folder).and_then(|()| ignore_in_git(folder)).ok()?;
        let probe = tempfile::NamedTempFile::new_in(folder).ok()?;
        tree::make_executable(probe.path()).ok()?;
        probe.path().metadata().ok().filter(tree::is_executable)?;
        for build in fs::read_dir(folder).ok()?.flatten().filter(|found| is_build(&found.file_name().to_string_lossy()))
        {
            let used = build.metadata().and_then(|found| found.modified()).unwrap_or_else(|_| SystemTime::now());
            if used.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                let _ = fs::remove_dir_all(build.path());
            }
        }
        Some(Self { path: folder.canonicalize().ok()?, _temporary: None })
    }

    pub(crate) fn no_room(&self) -> String {
        format!("cannot keep a build in {}; make room there", self.path.display())
    }

    /// An empty folder to build in.
    pub(crate) fn stage(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix(STAGE).tempdir_in(&self.path)
    }

    /// A build that has changed since it was kept, as by a copy that loses file modes, is removed.
    pub(crate) fn find(&self, key: &str) -> Option<PathBuf> {
        let path = self.path.join(key);
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        let seal = fs::read_to_string(path.join(SEAL)).unwrap_or_default();
        if digest(&path).is_ok_and(|digest| digest == seal) {
            return Some(path);
        }
        let _ = fs::remove_dir_all(&path);
        None
    }

    /// Names a finished build in one step. If another thread or shard got there first, its build serves as well.
    pub(crate) fn keep(&self, key: &str, stage: &TempDir) -> io::Result<PathBuf> {
        let path = self.path.join(key);
        let _ = fs::remove_dir_all(stage.path().join(SEAL));
        fs::write(stage.path().join(SEAL), digest(stage.path())?)?;
        fs::rename(stage.path(), &path).map(|()| path).or_else(|error| self.find(key).ok_or(error))
    }
}

/// Of the names, modes and bytes of a build's files.
fn digest(build: &Path) -> io::Result<String> {
    let mut digest = Digest::default();
    for entry in tree::walk(build) {
        let entry = entry?;
        let name = tree::relative(&entry, build);
        if entry.file_type().is_file() && name != Path::new(SEAL) {
            let is_executable = tree::is_executable(&entry.metadata()?);
            digest.update(format!("{}\0{is_executable}\0", name.display()).as_bytes());
            io::copy(&mut File::open(entry.path())?, &mut digest)?;
        }
    }
    Ok(digest.finish())
}

fn ignore_in_git(folder: &Path) -> io::Result<()> {
    let path = folder.join(".gitignore");
    if path.symlink_metadata().is_ok() { Ok(()) } else { fs::write(path, "*\n") }
}

/// Anything else in the folder is the user's.
fn is_build(name: &str) -> bool {
    let is_digest = name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_digest || name.strip_prefix(STAGE).is_some_and(|random| random.len() == 6)
}
