//! A contest among the starters, in a temporary folder, for `demo` and `doctor`.

use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_reports::record::{Record, Scoring};
use boardjudge_solvers::Rules;
use tempfile::TempDir;

use super::{Competition, ENTRIES, FILE, Retime, Settings, kit};
use crate::input::Boards;
use boardjudge_base::provenance;
use boardjudge_base::temporary::no_room;
use boardjudge_sandbox::Sandbox;
use boardjudge_store::output::RunFolder;
use boardjudge_store::progress;

pub(crate) struct StarterContest {
    /// What `init` would write, to be changed before judging.
    pub(crate) settings: Settings,
    folder: TempDir,
}

impl StarterContest {
    pub(crate) fn new(seed: u64, rules: Rules, scoring: Scoring) -> Result<Self> {
        let folder = TempDir::new().with_context(no_room)?;
        let contest = RunFolder::claim(folder.path(), true)?;
        contest.write(FILE, kit::contest_file(0, rules, kit::Purpose::Contest(scoring)))?;
        kit::write_starters(&contest, Path::new(ENTRIES), rules)?;
        Ok(Self { settings: Settings { seed: Some(seed), ..Settings::read(folder.path())? }, folder })
    }

    /// The answers go to `results` if it is given.
    pub(crate) fn judge(self, sandbox: Sandbox, boards: &Boards, results: Option<&RunFolder>) -> Result<Record> {
        let scratch = RunFolder::claim(&self.folder.path().join("run"), true)?;
        let results = results.unwrap_or(&scratch);
        let competition = Competition { retime: Retime::All, ..Competition::gather(self.settings)? };
        let runner = competition.runner(sandbox, &[results.path()])?;
        let run = competition.judge(&runner, boards, results, provenance::cores(), None);
        // There is nothing to resume: the contest's folder goes now.
        progress::forget(results);
        run
    }
}
