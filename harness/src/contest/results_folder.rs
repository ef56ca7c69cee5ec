//! The run folder of a contest, which is judged into again and again without a result ever being lost.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use boardjudge_datasets::Dataset;
use boardjudge_reports::record::{Command, Record};

use boardjudge_store::output::RunFolder;
use boardjudge_store::results::{self, RECORD, Saved};

/// Marks a folder as one that has been judged into, and is locked while a judge is at work there.
const LOCK: &str = "progress/lock";

pub(crate) struct ResultsFolder {
    pub(crate) folder: RunFolder,
    _lock: File,
}

impl ResultsFolder {
    /// Takes the folder for this process alone. Results other than those of judging are refused unless `force` is on.
    pub(crate) fn open(path: &Path, force: bool) -> Result<Self> {
        let lock = {
            let folder = claim(path, force)?;
            // Writing it anew would let a second judge lock another file of the same name.
            if !folder.owns(LOCK) {
                folder.write(LOCK, "")?;
            }
            lock(path)?
        };
        // Claimed again, since the judge who had the lock may have written more.
        let folder = claim(path, force)?;
        // Even if the boards are no secret, the class list is.
        results::keep_secret(&folder);
        Ok(Self { folder, _lock: lock })
    }

    /// Has the entries that failed judged again, in case the machine was to blame.
    pub(crate) fn forget_failures(&self) {
        boardjudge_store::progress::forget_failures(&self.folder);
    }

    /// Writes the run and its reports. A different run that stood here is kept, and an equal one keeps its date.
    pub(crate) fn publish(&self, run: &mut Record, dataset: &Dataset) -> Result<()> {
        if let Ok(Saved { run: old, .. }) = Saved::open(&self.folder.path().join(RECORD))
            && old == (Record { created: old.created.clone(), ..run.clone() })
        {
            *run = old;
        }
        results::store_boards(&self.folder, dataset)?;
        results::save(run, &self.folder)
    }
}

/// Refuses a folder as [`ResultsFolder::open`] does. Dropping the result leaves nothing behind.
pub(crate) fn claim(path: &Path, force: bool) -> Result<RunFolder> {
    let folder = results::claim(path, Command::Judge, true)?;
    folder.reserve([LOCK, super::shards::ORIGIN, "earlier/"])?;
    if !force && !folder.owns(LOCK) {
        results::claim(path, Command::Judge, false)?;
    }
    Ok(folder)
}

fn lock(run: &Path) -> Result<File> {
    let path = run.join(LOCK);
    let file = File::options().write(true).open(&path);
    let file = file.with_context(|| format!("cannot write {}; check its permissions", path.display()))?;
    // A judge that has just been killed may take a moment to let go.
    for _ in 0..20 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(100)),
            // Some cluster file systems have no locks, and judging must still work there.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(file),
        }
    }
    bail!("another judge is writing to {}; wait for it, or choose another --out", run.display())
}
