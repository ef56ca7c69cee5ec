//! The process that does one job of the live judge. It reads an [`Order`], and prints the text of the result's file.
//!
//! It turns the settings into those of a practice round before it makes any board, so it never has the final ones.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_entry::{Artifact, BuildOptions, Kind, Runner, Submission};
use boardjudge_measure::Pool;
use boardjudge_measure::instructions::{COUNTED_BOARDS, Counter, Valgrind};
use boardjudge_reports::live::{Details, Summary};
use boardjudge_reports::record::{Class, Clock, Entry, Grading, Profile, Status};
use boardjudge_sandbox::Sandbox;
use serde::{Deserialize, Serialize};

use super::{cores, results};
use crate::assess::{Assessment, Scorer, TimeLimits, Timer, assess_artifact, note_failure, pace_setter};
use crate::contest::{PACE_SETTER, Settings};
use crate::input::{Boards, DEFAULT_SEED};

/// The hidden first argument with which the server starts its own binary.
pub(crate) const COMMAND: &str = "__live";

/// No round of `judge --practice` can have this name, so none reveals these boards.
const ROUND: &str = "of the server";
/// For `check`'s search of random boards. Its fixed tests always run in full.
const SEARCH_TIME: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) contest: OsString,
    /// The text of `contest.toml`, and the digest that results under it get.
    pub(super) settings: Vec<u8>,
    pub(super) digest: String,
    pub(super) subject: Subject,
    pub(super) cores: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Subject {
    Entry(PathBuf),
    Profile(PathBuf),
    PaceSetter(String),
}

/// The practice boards, and what is needed to run an entry on them.
struct Practice {
    settings: Settings,
    runner: Runner,
    boards: Boards,
}

pub(crate) fn main() -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let order: Order = serde_json::from_str(&line).context("only `boardjudge serve` runs this")?;
    cores::pin(&order.cores);
    std::thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        std::process::exit(2);
    });
    let _temporary = Temporary::open()?;
    let mut settings = Settings::of_bytes(order.contest.as_ref(), &order.settings)?;
    // The runner comes first, so that it hides the final boards' files too.
    let runner = settings.runner(Sandbox::confined()?)?;
    settings.practise(ROUND);
    let boards = Boards::generate(&settings.recipe, settings.final_seed()?, settings.rules)?;
    let practice = Practice { settings, runner, boards };
    terminal::print(match &order.subject {
        Subject::Entry(path) => practice.entry(path, &order.digest)?,
        Subject::PaceSetter(name) => practice.pace_setter(name, &order.digest)?,
        Subject::Profile(path) => serde_json::to_string(&practice.profile(path)?)?,
    })
}

/// What stands for the result of a job that was stopped after so long. It has no marks, since `judge` may well give some.
pub(super) fn abandoned(order: &Order, settings: &Settings, after: Duration) -> Result<String> {
    let reason = format!("the live judge stops after {} minutes", after.as_secs() / 60);
    if let Subject::Profile(_) = order.subject {
        return Ok(serde_json::to_string(&no_profile(reason))?);
    }
    let reason = format!("It is stored and will be judged, but it has no live result: {reason}.");
    let details = details(Entry { status: Status::TimeLimit, reason, ..Entry::default() }, settings);
    results::text(&Summary::of(&details, None, &order.digest), &details)
}

fn details(entry: Entry, settings: &Settings) -> Details {
    let scheme = settings.course.grading.clone();
    Details { entry, scheme, rules: settings.rules, findings: Vec::new(), build_log: String::new() }
}

fn no_profile(reason: String) -> Profile {
    let mut profile = Profile::default();
    profile.name = "This version".to_owned();
    profile.reason = Some(reason);
    profile
}

/// A stored file that is gone or unreadable is the judge's problem, and not the entry's.
fn open(path: &Path) -> Result<Submission> {
    path.symlink_metadata().with_context(|| format!("cannot read {}; restore it", path.display()))?;
    Submission::open(path)
}

impl Practice {
    fn scheme(&self) -> &Grading {
        &self.settings.course.grading
    }

    fn entry(&self, path: &Path, digest: &str) -> Result<String> {
        let submission = open(path)?;
        let kind = self.runner.kind(&submission).ok();
        let mut entry = Entry {
            language: kind.as_ref().map_or("unknown", Kind::language).to_owned(),
            class: if let Some(Kind::Firmware) = kind { Class::Avr } else { Class::Host },
            warnings: submission.warnings.clone(),
            ..Entry::default()
        };
        let built = match self.runner.build(&submission, &BuildOptions::default())? {
            Ok(built) => built,
            Err(failure) => {
                Scorer::new(&self.runner, &self.boards.dataset, Some(self.scheme()))?.leave_blank(&mut entry);
                note_failure(&mut entry, failure);
                let build_log = std::mem::take(&mut entry.log);
                let details = Details { build_log, ..details(entry, &self.settings) };
                return results::text(&Summary::of(&details, None, digest), &details);
            }
        };
        entry.language.clone_from(&built.language);
        entry.build = Some(built.build.clone());
        entry.warnings.extend_from_slice(&built.notes);
        let (entry, timed) = self.assess(entry, &built.artifact, Some(self.scheme()))?;
        let mut details = Details { build_log: built.log.clone(), ..details(entry, &self.settings) };
        if let Artifact::Answers(_) = built.artifact {
            let remark = "an answer file is for the final boards, so its result on the practice boards means nothing";
            details.entry.warnings.push(remark.to_owned());
        } else {
            details.findings = crate::check::findings(&self.runner, &built, DEFAULT_SEED, SEARCH_TIME)?;
        }
        results::text(&Summary::of(&details, timed, digest), &details)
    }

    /// The ends of the scale have their marks by definition, so they need neither the tests nor each other.
    fn pace_setter(&self, name: &str, digest: &str) -> Result<String> {
        let artifact = match pace_setter(&self.runner, name)? {
            Ok(artifact) => artifact,
            Err(failure) => bail!("the pace-setter {name} cannot be built. {failure}"),
        };
        let marks = self.scheme().marks_of_pace_setter(name);
        let entry = Entry { name: name.to_owned(), language: PACE_SETTER.to_owned(), ..Entry::default() };
        let (entry, timed) = self.assess(entry, &artifact, marks.is_none().then_some(self.scheme()))?;
        let details = details(entry, &self.settings);
        let mut summary = Summary::of(&details, timed, digest);
        summary.marks = marks.or(summary.marks);
        results::text(&summary, &details)
    }

    /// Without a scheme, it is only scored and timed.
    fn assess(
        &self,
        entry: Entry,
        artifact: &Artifact,
        scheme: Option<&Grading>,
    ) -> Result<(Entry, Option<(Clock, u64)>)> {
        let Self { settings, runner, boards } = self;
        let scorer = Scorer::new(runner, &boards.dataset, scheme)?;
        let timer = Timer {
            runner,
            scoring: &scorer.pool,
            unscored: &[],
            boards: settings.speed_boards(Some(self.scheme()), &boards.info).prepare()?,
            limits: TimeLimits { margin_percent: 0.0, budget_seconds: settings.speed.budget_seconds },
            scheme,
        };
        let Assessment { entry, timed, .. } = assess_artifact(entry, artifact, &scorer, Some(&timer), self.scheme())?;
        Ok((entry, timed))
    }

    fn profile(&self, path: &Path) -> Result<Profile> {
        let Self { settings, runner, boards } = self;
        let Ok(valgrind) = Valgrind::find() else {
            return Ok(no_profile("the judge's machine has no valgrind".to_owned()));
        };
        let Ok(built) = runner.build(&open(path)?, &BuildOptions::default())? else {
            return Ok(no_profile("it does not build".to_owned()));
        };
        let pool = Pool::new(&boards.dataset, settings.rules);
        let counter = Counter::new(valgrind, &pool, COUNTED_BOARDS)?;
        Ok(match counter.profile(runner, &built, settings.speed.clock, &pool, Some(settings.rules))? {
            Ok(mut profile) => {
                profile.name = built.build.program;
                profile
            }
            Err(reason) => no_profile(reason),
        })
    }
}
