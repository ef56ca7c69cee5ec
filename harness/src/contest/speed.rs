//! The speed round: gives each entry that needs a time its measurement, and takes only those that are not yet known.
//!
//! Entries are timed in heats, with those of like speed together. A later heat also has a few entries that were timed
//! before, as links. `assess` holds each heat, and the reports' ranking turns the times into ranks.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use boardjudge_base::terminal;
use boardjudge_entry::{Artifact, BuildOptions, Kind, Runner};
use boardjudge_measure::Pool;
use boardjudge_reports::record::{
    Class, Clock, Contest, DatasetInfo, Entry, FunctionRound, Grading, Method, Record, Status, Tiebreak, Weighing,
};
use itertools::Itertools;

use super::precedence::Precedence;
use super::saved_times::SavedTimes;
use super::{Competition, PACE_SETTER, Settings};
use crate::assess::{Measurement, Member, TimeLimits, Timer, Wanted, pace_setter};

/// The most new entries in one heat. With its links and pace-setters, they must all take their calls by turns.
const HEAT: usize = 32;
const LINKS: usize = 4;
/// A link in another language counts as this many times further off in speed.
const OTHER_LANGUAGE: f64 = 3.0;
/// The time for telling close entries apart: so much for each, at least so much in a first heat, and at most so much in all.
const SECONDS_EACH: f64 = 2.0;
const FIRST_SECONDS: f64 = 20.0;
const MOST_SECONDS: f64 = 64.0;

/// The positions of the entries that need a time: every function on the function clock, every program whose speed is
/// graded, and the programs in each tie. One alone in its tie is still timed, to rank above the answer files there.
pub(super) fn wanted(run: &Record) -> Vec<usize> {
    let Some(contest) = run.contest.as_ref().filter(|contest| contest.tiebreak == Tiebreak::Measured) else {
        return Vec::new();
    };
    let tied: BTreeSet<usize> = contest.tied().into_iter().flatten().collect();
    let grades_speed = run.course.iter().any(|course| course.graded && !course.terms.grading.pace_setters().is_empty());
    let needs_time = |at: usize, entry: &Entry| match run.clock {
        Some(Clock::Function) => entry.is_function || tied.contains(&at),
        _ => grades_speed || tied.contains(&at),
    };
    let can_run =
        |entry: &Entry| entry.class == Class::Host && entry.status == Status::Ok && entry.language != Kind::ANSWERS;
    contest
        .entries
        .iter()
        .enumerate()
        .filter(|&(at, entry)| can_run(entry) && needs_time(at, entry))
        .map(|one| one.0)
        .collect()
}

impl Settings {
    /// The boards on which to time entries that were scored on `scored`.
    pub(crate) fn speed_boards(&self, scheme: Option<&Grading>, scored: &DatasetInfo) -> Wanted<'_> {
        let is_by_kind = scheme.is_some_and(|scheme| scheme.weighing == Weighing::ByKind);
        Wanted {
            dataset: self.speed.dataset.as_deref(),
            count: self.speed.count,
            recipe: &self.recipe,
            has_more: self.generates_any_number() && scored.generator.is_some(),
            scored_boards: scored.boards,
            hides_start_up: is_by_kind && self.speed.clock == Clock::Process,
            seed: self.seed_for("speed boards"),
            made_under: self.rules,
            checked_under: self.rules,
        }
    }
}

impl Competition {
    /// Gives the run its times. `scoring` holds the boards on which it was scored.
    pub(super) fn time(&self, runner: &Runner, scoring: &Pool, run: &mut Record, saved: &mut SavedTimes) -> Result<()> {
        let wanted = wanted(run);
        let Some(mut contest) = run.contest.clone().filter(|_| !wanted.is_empty()) else { return Ok(()) };
        let _precedence = Precedence::take(&self.settings.folder);
        let unscored = contest.unscored.clone();
        let timer = self.timer(runner, scoring, run, &unscored)?;
        contest.entries.iter_mut().for_each(Measurement::clear);
        let keys: Vec<String> = wanted.iter().map(|&at| timer.key(&contest.entries[at])).try_collect()?;
        let field = wanted.into_iter().zip(keys).collect_vec();
        let distinct = field.iter().unique_by(|(_, key)| key).collect_vec();
        let (known, new): (Vec<_>, Vec<_>) = distinct.into_iter().partition(|(_, key)| saved.recall(key).is_some());
        if !known.is_empty() {
            terminal::note(format!("entries that keep their times: {}; timed now: {}", known.len(), new.len()));
        }
        let positions = |some: Vec<&(usize, String)>| some.into_iter().map(|(at, _)| *at).collect_vec();
        self.hold_heats(&timer, &contest, &positions(known), &positions(new), saved)?;

        run.function_round = None;
        for (at, key) in &field {
            let entry = &mut contest.entries[*at];
            let measurement = saved.recall(key).context("an entry was left out of its heat")?;
            measurement.enter(entry);
            contest.speed = Some(measurement.round.clone());
            let functions = run.function_round.take().into_iter().chain(measurement.function_round(&entry.name));
            run.function_round = functions.reduce(FunctionRound::join);
        }
        run.contest = Some(contest);
        run.method = Method::Sequential;
        run.speed_round_pairs = None;
        run.settle_tiers();
        Ok(())
    }

    fn timer<'a>(
        &'a self,
        runner: &'a Runner,
        scoring: &'a Pool,
        run: &Record,
        unscored: &'a [u64],
    ) -> Result<Timer<'a>> {
        let settings = &self.settings;
        let scheme = self.scheme();
        let wanted = Wanted { checked_under: run.rules, ..settings.speed_boards(scheme, &run.dataset) };
        let margin_percent =
            run.contest.as_ref().map_or(settings.speed.margin_percent, |contest| contest.margin_percent);
        let limits = TimeLimits { margin_percent, budget_seconds: settings.speed.budget_seconds };
        Ok(Timer { runner, scoring, unscored, boards: wanted.prepare()?, limits, scheme })
    }

    /// Times the `new` entries, fastest first, and saves each heat as it ends.
    fn hold_heats(
        &self,
        timer: &Timer,
        contest: &Contest,
        known: &[usize],
        new: &[usize],
        saved: &mut SavedTimes,
    ) -> Result<()> {
        let least = if known.is_empty() { FIRST_SECONDS } else { 0.0 };
        let seconds =
            timer.limits.budget_seconds.unwrap_or((SECONDS_EACH * new.len() as f64).clamp(least, MOST_SECONDS));
        let seconds_each = seconds / new.len().max(1) as f64;
        let mut timed = known.iter().map(|&at| &contest.entries[at]).collect_vec();
        let new = new.iter().map(|&at| &contest.entries[at]).sorted_by(|a, b| rough_time(a).total_cmp(&rough_time(b)));
        let new: Vec<Member> = new.map(|entry| self.member(timer.runner, entry)).try_collect()?;
        let (functions, programs): (Vec<_>, Vec<_>) =
            new.into_iter().partition(|member| timer.clock_of(&member.artifact) == Clock::Function);
        for (clock, members) in [(Clock::Function, functions), (Clock::Process, programs)] {
            let size = members.len().div_ceil(members.len().div_ceil(HEAT).max(1)).max(1);
            for heat in members.chunks(size) {
                let mut links = Vec::new();
                for entry in &timed {
                    let measurement = saved.recall(&timer.key(entry)?).filter(|one| one.clock() == Some(clock));
                    links.extend(measurement.map(|measurement| (*entry, measurement.clone())));
                }
                let links = nearest(links, heat);
                let links: Vec<Member> = links.iter().map(|entry| self.member(timer.runner, entry)).try_collect()?;
                let time = Duration::from_secs_f64(seconds_each * heat.len() as f64);
                timer.hold(heat, &links, time)?.into_iter().try_for_each(|measurement| saved.keep(measurement))?;
                timed.extend(heat.iter().map(|member| member.entry));
            }
        }
        Ok(())
    }

    /// The entry with the very program that was scored.
    fn member<'a>(&self, runner: &Runner, entry: &'a Entry) -> Result<Member<'a>> {
        let name = &entry.name;
        let built =
            if entry.language == PACE_SETTER { pace_setter(runner, name)? } else { self.rebuild(runner, entry)? };
        match built {
            Ok(artifact) => Ok(Member { entry, artifact }),
            Err(failure) => bail!("{name} was scored, but cannot be built here for the speed round. {failure}"),
        }
    }

    fn rebuild(&self, runner: &Runner, entry: &Entry) -> Result<Result<Artifact, boardjudge_entry::Failure>> {
        let folder = self.settings.folder.display();
        let (contestant, path) = self
            .contestants
            .iter()
            .filter(|contestant| entry.source_sha256.as_ref() == Some(&contestant.sha256))
            .find_map(|contestant| Some((contestant, contestant.path.as_ref()?)))
            .with_context(|| {
                format!("{folder} no longer holds {} as it was scored; put it back, or judge again", entry.name)
            })?;
        let submission = contestant.open(path)?;
        let built = match &entry.build {
            Some(build) => runner.build_named(&submission, &build.program)?,
            None => runner.build(&submission, &BuildOptions::default())?,
        };
        Ok(built.map(|built| built.artifact))
    }
}

/// Its time when it was scored. That only chooses its company, so it does not matter that an entry can fake its claim.
fn rough_time(entry: &Entry) -> f64 {
    let claimed = entry.claimed_ns.filter(|_| entry.is_function).map(|time| time.0);
    claimed.or(entry.scoring_ns.map(|time| time.0)).unwrap_or(0).max(1) as f64
}

/// The links of a heat, each with its times: those that are nearest in speed to members from all through the heat.
fn nearest(mut timed: Vec<(&Entry, Measurement)>, heat: &[Member]) -> Vec<Entry> {
    let mut links = Vec::new();
    for number in 0..LINKS {
        let member = heat[heat.len() * (2 * number + 1) / (2 * LINKS)].entry;
        let distance = |other: &Entry| {
            let foreign = if other.language == member.language { 0.0 } else { OTHER_LANGUAGE.ln() };
            (rough_time(other) / rough_time(member)).ln().abs() + foreign
        };
        let Some(at) = timed.iter().position_min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))) else { break };
        let (entry, measurement) = timed.swap_remove(at);
        let mut link = entry.clone();
        measurement.enter(&mut link);
        links.push(link);
    }
    links
}
