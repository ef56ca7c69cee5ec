//! The run folder of a contest, which is judged into again and again without a result ever being lost.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use boardjudge_datasets::Dataset;
use boardjudge_reports::record::{Record, Run};

use crate::output::RunFolder;
use crate::results::{self, RECORD, Saved};
use crate::terminal;

const EARLIER: &str = "earlier";

pub(crate) struct ResultsFolder {
    pub(crate) folder: RunFolder,
    _lock: File,
}

impl ResultsFolder {
    /// Takes the folder for this process alone. Results other than those of judging are refused unless `force` is on.
    pub(crate) fn open(path: &Path, force: bool) -> Result<Self> {
        let folder = claim(path, force)?;
        let lock = lock(&path.join(super::progress::FOLDER))?;
        folder.sweep();
        Ok(Self { folder, _lock: lock })
    }

    /// Writes the run and its reports. A different run that stood here is kept, and an equal one keeps its date.
    pub(crate) fn publish(&self, run: &mut Record, dataset: &Dataset) -> Result<()> {
        let path = self.folder.path();
        if path.join(RECORD).exists() {
            let old = Saved::open(path).ok().map(|saved| saved.run);
            let is_same = |old: &Record| *old == run.with_run(Run { created: old.created.clone(), ..Run::clone(run) });
            match &old {
                Some(old) if is_same(old) => run.clone_from(old),
                _ => self.keep_earlier(old.as_ref()).with_context(|| {
                    format!("cannot keep the earlier results in {}; make room", path.join(EARLIER).display())
                })?,
            }
        }
        results::store_boards(&self.folder, dataset)?;
        results::save(run, &self.folder)
    }

    /// Links the record, boards and answers into `earlier/N`, a run folder that `report` can render.
    fn keep_earlier(&self, old: Option<&Record>) -> io::Result<()> {
        let (path, earlier) = (self.folder.path(), self.folder.path().join(EARLIER));
        let numbered = |number: usize| earlier.join(number.to_string());
        let count = (1..).take_while(|&number| numbered(number).exists()).count();
        // A run that stopped after this step has kept the record already.
        if fs::read(numbered(count).join(RECORD)).ok() == Some(fs::read(path.join(RECORD))?) {
            return Ok(());
        }
        let stage = earlier.join(".stage");
        let _ = fs::remove_dir_all(&stage);
        let answers = old.into_iter().flat_map(|old| old.answer_files()).map(|file| file.path.as_str());
        for name in [RECORD, results::BOARDS].into_iter().chain(answers) {
            let (from, to) = (path.join(name), stage.join(name));
            if from.is_file() && !to.exists() {
                fs::create_dir_all(to.parent().unwrap_or(&stage))?;
                fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
            }
        }
        fs::rename(stage, numbered(count + 1))?;
        terminal::note(format!("the earlier results are kept in {}", numbered(count + 1).display()));
        Ok(())
    }
}

/// Refuses a folder as [`ResultsFolder::open`] does. Dropping the result leaves nothing behind.
pub(crate) fn claim(path: &Path, force: bool) -> Result<RunFolder> {
    let judged_here = path.join(super::progress::FOLDER).is_dir();
    RunFolder::claim(path, force || judged_here)
}

fn lock(progress: &Path) -> Result<File> {
    let path = progress.join("lock");
    let file = fs::create_dir_all(progress).and_then(|()| File::create(&path));
    let file =
        file.with_context(|| format!("cannot write {}; check its folder's permissions and room", path.display()))?;
    // A judge that has just been killed may take a moment to let go.
    for _ in 0..20 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(100)),
            // Some cluster file systems have no locks, and judging must still work there.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(file),
        }
    }
    bail!(
        "another judge is writing to {}; wait for it, or choose another --out",
        progress.parent().unwrap_or(progress).display()
    )
}
