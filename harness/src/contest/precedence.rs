//! Has a contest's live server stop measuring while the contest is judged, so that neither spoils the other's times.
//!
//! Whatever judges holds a shared lock on the contest's folder. The lock ends with its process, however that ends.

use std::fs::{File, TryLockError};
use std::path::Path;

pub(crate) struct Precedence {
    _lock: Option<File>,
}

impl Precedence {
    /// Some cluster file systems have no locks, and judging must still work there.
    pub(super) fn take(contest: &Path) -> Self {
        Self { _lock: File::open(contest).ok().filter(|folder| folder.lock_shared().is_ok()) }
    }

    pub(crate) fn is_taken(contest: &Path) -> bool {
        let Ok(folder) = File::open(contest) else { return false };
        let is_taken = matches!(folder.try_lock(), Err(TryLockError::WouldBlock));
        // A child that another thread is starting has a copy of the descriptor, so closing it would not be enough.
        let _ = folder.unlock();
        is_taken
    }
}
