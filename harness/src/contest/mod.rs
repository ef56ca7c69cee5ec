//! A contest: its settings and entries, judging them, and the speed round.

mod exam;
mod judging;
pub(crate) mod kit;
mod presets;
mod progress;
mod results_folder;
mod roster;
mod settings;
pub(crate) mod shards;
pub(crate) mod slurm;
mod speed;
mod starter_contest;

use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_datasets::Dataset;
use boardjudge_reports::record::{Confinement, Run};
use boardjudge_solvers::Rules;

use crate::entry::Runner;
use crate::input::{Boards, DatasetOptions};
use crate::sandbox::Sandbox;
use exam::Exam;
pub(crate) use results_folder::ResultsFolder;
pub(crate) use roster::Contestant;
pub(crate) use settings::{FILE, Settings};
pub(crate) use starter_contest::StarterContest;

/// The folder of a contest that holds its entries.
pub(crate) const ENTRIES: &str = "entries";

/// What is to be judged.
pub(crate) struct Competition {
    pub(crate) settings: Settings,
    pub(crate) contestants: Vec<Contestant>,
}

impl Competition {
    /// The entries in the contest's folder, and its pace-setters.
    pub(crate) fn gather(settings: Settings) -> Result<Self> {
        let contestants = roster::gather(&settings.folder.join(ENTRIES), &settings.pace_setters)?;
        Ok(Self { settings, contestants })
    }

    /// The boards named on the command line, or else the contest's own.
    pub(crate) fn boards(&self, options: &DatasetOptions) -> Result<Boards> {
        let settings = &self.settings;
        match options.dataset.as_ref().or(settings.dataset.as_ref()) {
            Some(path) => options.read.load(path, settings.rules),
            None => Boards::generate(&settings.recipe, settings.final_seed()?, settings.rules),
        }
    }

    /// A runner whose sandbox hides the contest and these further paths, wherever they lie.
    pub(crate) fn runner(&self, mut sandbox: Sandbox, private: &[&Path]) -> Result<Runner> {
        let settings = &self.settings;
        let files = [&settings.dataset, &settings.recipe.file, &settings.speed.dataset];
        let own = files.into_iter().flatten().chain([&settings.folder]).map(AsRef::as_ref);
        own.chain(private.iter().copied()).for_each(|path| sandbox.hide(path));
        let mut runner = Runner::new(sandbox, settings.languages.clone(), settings.limits)?;
        runner.keep_builds_in(&settings.folder.join(".builds"));
        Ok(runner)
    }
}

/// Holds a new speed round on this machine for the ties of a run, with the programs in the contest's folder.
///
/// The folder's own rules do not count. Pace-setters and the round's boards follow `judged_under`, the rules under
/// which the entries first ran, so that they are what they were then. Answers are checked under the run's rules.
pub(crate) fn retime(
    folder: &Path,
    no_sandbox: bool,
    run: &mut Run,
    judged_under: Rules,
    dataset: &Dataset,
) -> Result<()> {
    let contest = run.contest.as_mut().context("the run has no entries to time")?;
    let mut settings = Settings::read(folder)?;
    settings.rules = judged_under;
    settings.limits = contest.limits.unwrap_or(settings.limits);
    settings.seed = run.dataset.seed.or(settings.seed);
    if speed::groups(contest).is_empty() {
        return Ok(());
    }
    let competition = Competition::gather(settings)?;
    let runner = competition.runner(Sandbox::unless(no_sandbox)?, &[])?;
    let exam = Exam::new(dataset, run.rules)?;
    let larger = Exam::larger(&competition.settings, run.rules)?;
    speed::hold(&competition, &runner, &exam, larger.as_ref(), contest)?.enter(contest);
    if no_sandbox {
        contest.confinement = Confinement::Unconfined;
    }
    run.machine = crate::provenance::machine();
    Ok(())
}
