//! A contest, from its folder to its record.
//!
//! `settings` reads the terms and `roster` lists the entries. `judging` builds and scores each entry, and `speed` times
//! those that have no saved time. `shards` and `slurm` spread the work over machines.

mod course_statement;
mod grading;
mod grading_statement;
mod judging;
pub(crate) mod kattis;
pub(crate) mod kit;
pub(crate) mod kit_terms;
pub(crate) mod live_demo;
pub(crate) mod precedence;
mod presets;
mod replacements;
pub(crate) mod results_folder;
mod roster;
mod saved_times;
pub(crate) mod secrets;
mod settings;
pub(crate) mod shards;
pub(crate) mod slurm;
mod sources;
mod speed;
mod starter_contest;
pub(crate) mod statement;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardjudge_datasets::Dataset;
use boardjudge_reports::record::{Confinement, Course, Record};
use boardjudge_solvers::Rules;

pub(crate) use crate::course::ENTRIES;
pub(crate) use crate::course::format::Format;
use crate::input::{Boards, DatasetOptions};
use boardjudge_entry::{Conditions, Runner};
use boardjudge_measure::Pool;
use boardjudge_sandbox::Sandbox;
pub(crate) use results_folder::ResultsFolder;
pub(crate) use roster::Contestant;
pub(crate) use saved_times::{Retime, SavedTimes};
pub(crate) use settings::{FILE, Settings};
pub(crate) use sources::HandIns;
pub(crate) use starter_contest::StarterContest;

/// The folder of a contest that holds the runs of its practice rounds.
pub(crate) const ROUNDS: &str = "rounds";

/// What a record gives as the language of a pace-setter.
pub(crate) const PACE_SETTER: &str = "built-in";

/// What is to be judged.
pub(crate) struct Competition {
    pub(crate) settings: Settings,
    pub(crate) contestants: Vec<Contestant>,
    course: Course,
    pub(crate) retime: Retime,
}

/// The folder of the contest in which this run lies, if it lies in one.
pub(crate) fn folder_around(run: &Path) -> Option<PathBuf> {
    run.canonicalize().ok()?.ancestors().find(|above| above.join(FILE).exists()).map(Path::to_owned)
}

impl Competition {
    /// The hand-ins and entries in the contest's folder, and its pace-setters.
    pub(crate) fn gather(settings: Settings) -> Result<Self> {
        let (contestants, course) = roster::gather(&settings)?;
        Ok(Self { settings, contestants, course, retime: Retime::None })
    }

    /// The terms alone, for a command that judges nobody.
    pub(crate) fn without_entries(settings: Settings) -> Self {
        Self { settings, contestants: Vec::new(), course: Course::default(), retime: Retime::None }
    }

    /// The boards named on the command line, or else the contest's own.
    pub(crate) fn boards(&self, options: &DatasetOptions) -> Result<Boards> {
        let settings = &self.settings;
        let file = options.dataset.as_deref().or(settings.dataset.as_deref());
        let boards = match file {
            Some(path) => options.read.load(path, settings.rules)?,
            None => Boards::generate(&settings.recipe, settings.final_seed()?, settings.rules)?,
        };
        secrets::refuse_known_boards(settings, file, &boards)?;
        Ok(boards)
    }

    /// A runner whose sandbox hides the contest and these further paths, wherever they lie.
    pub(crate) fn runner(&self, mut sandbox: Sandbox, private: &[&Path]) -> Result<Runner> {
        private.iter().for_each(|path| sandbox.hide(path));
        let mut runner = self.settings.runner(sandbox)?;
        runner.keep_builds_in(&self.settings.folder.join(".builds"));
        Ok(runner)
    }
}

impl Settings {
    /// A runner whose sandbox hides the contest and its boards, and which keeps no builds.
    pub(crate) fn runner(&self, mut sandbox: Sandbox) -> Result<Runner> {
        let files = [&self.dataset, &self.recipe.file, &self.speed.dataset];
        files.into_iter().flatten().chain([&self.folder]).for_each(|path| sandbox.hide(path));
        let Self { rules, limits, cores, mcu: chip, cycle_budget, .. } = *self;
        let conditions =
            Conditions { rules, limits, cores, clock: self.speed.clock, boards: self.recipe.count, chip, cycle_budget };
        Runner::new(sandbox, self.languages.clone(), conditions)
    }
}

/// Times those entries of a run that have no time under its terms, on this machine, with the programs in the contest's folder.
///
/// The folder's own rules do not count. Pace-setters and the round's boards follow `judged_under`, the rules under
/// which the entries first ran, so that they are what they were then. Answers are checked under the run's rules.
pub(crate) fn retime(
    folder: &Path,
    no_sandbox: bool,
    run: &mut Record,
    judged_under: Rules,
    dataset: &Dataset,
    mut saved: SavedTimes,
) -> Result<()> {
    let contest = run.contest.as_ref().context("the run has no entries to time")?;
    let mut settings = Settings::read(folder)?;
    settings.rules = judged_under;
    settings.limits = contest.limits.unwrap_or(settings.limits);
    settings.speed.clock = run.clock.unwrap_or_default();
    settings.cores = run.cores;
    if let Some(name) = run.course.as_ref().and_then(|course| course.practice.as_ref()) {
        settings.practise(name);
    }
    settings.seed = run.dataset.seed.or(settings.seed);
    if speed::wanted(run).is_empty() {
        return Ok(());
    }
    let competition = Competition { course: run.course.clone().unwrap_or_default(), ..Competition::gather(settings)? };
    saved.add(run);
    let runner = competition.runner(Sandbox::unless(no_sandbox)?, &[])?;
    competition.time(&runner, &Pool::new(dataset, run.rules), run, &mut saved)?;
    if let Some(contest) = run.contest.as_mut().filter(|_| no_sandbox) {
        contest.confinement = Confinement::Unconfined;
    }
    run.machine = boardjudge_base::provenance::machine();
    Ok(())
}
