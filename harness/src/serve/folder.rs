//! The contest's private folder `live/`, which one server has at a time.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::course::sync_folder;

const NAME: &str = "live";
const RESULTS: &str = "results";
const PARTIAL: &str = "partial";
/// It also marks the folder as the server's own.
const GIT_IGNORE: (&str, &str) = (".gitignore", "# boardjudge serve keeps its tokens and results here.\n*\n");

pub(super) struct Folder {
    pub(super) contest: PathBuf,
    _lock: File,
}

impl Folder {
    pub(super) fn open(contest: &Path) -> Result<Self> {
        let path = contest.join(NAME);
        let cannot = || format!("cannot write in {}; check its permissions, and make room", path.display());
        let make = |path: &Path| DirBuilder::new().recursive(true).mode(0o700).create(path).with_context(cannot);
        make(&path)?;
        let folder = Self { contest: contest.to_owned(), _lock: lock(&path)? };
        let mark = path.join(GIT_IGNORE.0);
        if !mark.exists() {
            let is_empty = fs::read_dir(&path)?.next().is_none();
            ensure!(is_empty || folder.tokens().exists(), "{} is in the way; move it", path.display());
            fs::write(mark, GIT_IGNORE.1).with_context(cannot)?;
        }
        // These are files that a killed server did not finish.
        let _ = fs::remove_dir_all(path.join(PARTIAL));
        make(&path.join(PARTIAL))?;
        make(&folder.results())?;
        // Uploads arrive there too. A contest lasts for weeks, and many systems clear old folders out of /tmp.
        let _ = tempfile::env::override_temp_dir(&path.join(PARTIAL));
        Ok(folder)
    }

    pub(super) fn results(&self) -> PathBuf {
        self.contest.join(NAME).join(RESULTS)
    }

    pub(super) fn tokens(&self) -> PathBuf {
        self.contest.join(NAME).join("tokens.json")
    }

    /// Replaces a file of the contest in one step, for its owner alone. When it returns, the file is on the disk.
    pub(super) fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let write = || {
            let mut file = NamedTempFile::new_in(self.contest.join(NAME).join(PARTIAL))?;
            file.write_all(bytes)?;
            file.as_file().sync_data()?;
            file.persist(path).map_err(|error| error.error)
        };
        write().with_context(|| format!("cannot write {}; make room", path.display()))?;
        sync_folder(path.parent().unwrap_or(path))
    }
}

fn lock(path: &Path) -> Result<File> {
    let folder = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    // A server that has just been killed may take a moment to let go.
    for _ in 0..20 {
        match folder.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(100)),
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(folder),
        }
    }
    bail!("another server is using {}; stop it first", path.display())
}
