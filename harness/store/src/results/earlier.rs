//! Keeps a judged contest that is about to be replaced, as a run folder under `earlier/` that `report` can render.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result};
use boardjudge_reports::record::Record;

use super::{BOARDS, RECORD};
use crate::output::RunFolder;
use boardjudge_base::terminal;

const FOLDER: &str = "earlier";

/// `old` is absent if the record in the folder cannot be read, and then only that file and the boards are kept.
pub(super) fn keep(folder: &RunFolder, old: Option<&Record>) -> Result<()> {
    let earlier = folder.path().join(FOLDER);
    link(folder, old).with_context(|| format!("cannot keep the earlier results in {}; make room", earlier.display()))
}

fn link(folder: &RunFolder, old: Option<&Record>) -> io::Result<()> {
    let (path, earlier) = (folder.path(), folder.path().join(FOLDER));
    let numbered = |number: usize| earlier.join(number.to_string());
    let count = (1..).take_while(|&number| numbered(number).symlink_metadata().is_ok()).count();
    // A run that stopped after this step has kept the record already.
    if fs::read(numbered(count).join(RECORD)).ok() == Some(fs::read(path.join(RECORD))?) {
        return Ok(());
    }
    let stage = folder.scratch_path();
    let answers = old.into_iter().flat_map(|old| old.answer_files()).map(|file| file.path.as_str());
    for name in [RECORD, BOARDS].into_iter().chain(answers) {
        let (from, to) = (path.join(name), stage.join(name));
        if from.is_file() && !to.exists() {
            fs::create_dir_all(to.parent().unwrap_or(&stage))?;
            fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
        }
    }
    if old.and_then(|old| old.contest.as_ref()).is_some_and(|contest| contest.secret) {
        // The first release left these files readable by everyone.
        let _ = fs::set_permissions(&stage, Permissions::from_mode(0o750));
    }
    fs::create_dir_all(&earlier)?;
    fs::rename(stage, numbered(count + 1))?;
    terminal::note(format!("the earlier results are kept in {}", numbered(count + 1).display()));
    Ok(())
}
