//! A hidden folder beside an output, for the files that are not yet complete. It goes however the command ends.
//!
//! A temporary file that is renamed into place would not do alone: it stays behind when the command is killed.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::rand::{GetRandomFlags, getrandom};

use boardjudge_base::temporary::Cleaner;

const PREFIX: &str = ".partial-boardjudge-";
const RANDOM_DIGITS: usize = 16;

pub(super) struct Staging {
    path: PathBuf,
    files: AtomicU64,
    _cleaner: Cleaner,
    /// Held while the folder is in use, so that no other command takes it for a leftover.
    _lock: File,
}

impl Staging {
    pub(super) fn open(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        let mut random = [0; 8];
        getrandom(&mut random, GetRandomFlags::empty())?;
        let path = std::path::absolute(parent)?.join(format!("{PREFIX}{:016x}", u64::from_le_bytes(random)));
        let cleaner = Cleaner::of(&path);
        DirBuilder::new().mode(0o700).create(&path)?;
        let lock = File::open(&path)?;
        // Some cluster file systems have no locks. Nothing is swept there.
        let _ = lock.try_lock();
        Ok(Self { path, files: AtomicU64::new(0), _cleaner: cleaner, _lock: lock })
    }

    /// A name in the folder that nothing has had.
    pub(super) fn new_name(&self) -> PathBuf {
        self.path.join(self.files.fetch_add(1, Ordering::Relaxed).to_string())
    }

    /// A new file that will take the place of `target`, with the permissions that it has now.
    /// A `secret` one is its owner's alone, unless the owner has opened its predecessor to a group.
    pub(super) fn file_for(&self, target: &Path, secret: bool) -> io::Result<(File, PathBuf)> {
        let path = self.new_name();
        let file = File::options().write(true).create_new(true).mode(if secret { 0o600 } else { 0o666 }).open(&path)?;
        if let Ok(old) = fs::metadata(target) {
            let mode = old.permissions().mode() & if secret { 0o770 } else { 0o777 };
            // A file system without permissions, such as FAT, has none to keep.
            let _ = file.set_permissions(Permissions::from_mode(mode));
        }
        Ok((file, path))
    }
}

/// Removes the folders of commands that were killed together with their cleaners, as by a power cut.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or_default();
        let is_staging = random.len() == RANDOM_DIGITS && random.bytes().all(|byte| byte.is_ascii_hexdigit());
        // An empty one may have been made this instant, and not be locked yet.
        let is_used = || fs::read_dir(entry.path()).is_ok_and(|mut files| files.next().is_some());
        if is_staging && is_used() && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
