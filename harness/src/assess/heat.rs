//! Holds one heat: times some entries on one clock, by turns with the pace-setters and with their links.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_base::provenance;
use boardjudge_entry::{Artifact, Failure, Runner};
use boardjudge_measure::targets::function::FunctionTarget;
use boardjudge_measure::targets::program::ProgramTarget;
use boardjudge_measure::{self as measure, Budget, Monotonic, Pool, Question, Samples, Targets, Unseen};
use boardjudge_reports::analysis::RISK;
use boardjudge_reports::record::{
    BoardKind, Case, Clock, Entry, FunctionRound, Grading, Pace, ProcessTime, SpeedRound, Status, Timing,
};
use itertools::{Itertools, chain, izip};

use super::answers::{Watch, worse};
use super::measurement::{Measurement, NO_TIME, OWN};
use super::programs::{Files, Sizing};
use super::steady::{Witness, median, steadied};
use super::{SpeedBoards, pace_setter};
use boardjudge_search::examples;

/// The rounds that every member runs on each clock. Its marks come from these alone, whoever else is in the heat.
const FUNCTION_ROUNDS: usize = 20;
const PROGRAM_ROUNDS: usize = 10;
/// With fewer, a median has no interval.
const FEWEST_ROUNDS: usize = 6;
const MOST_ROUNDS: usize = 150;

/// A scored entry that takes part in a heat.
pub(crate) struct Member<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) artifact: Artifact,
}

/// What `[speed]` says of how finely to time.
#[derive(Clone, Copy)]
pub(crate) struct TimeLimits {
    pub(crate) margin_percent: f64,
    pub(crate) budget_seconds: Option<f64>,
}

pub(crate) struct Timer<'a> {
    pub(crate) runner: &'a Runner,
    /// The boards on which the entries were scored, and the lines of them that do not count.
    pub(crate) scoring: &'a Pool<'a>,
    pub(crate) unscored: &'a [u64],
    pub(crate) boards: SpeedBoards,
    pub(crate) limits: TimeLimits,
    /// Absent if the contest is not graded.
    pub(crate) scheme: Option<&'a Grading>,
}

/// What one target did in a heat.
struct Ran {
    /// Scaled to the round's boards, since each target has as many as suit its speed.
    times: Vec<f64>,
    failure: Option<(usize, Failure)>,
    startup: Option<ProcessTime>,
    functions: Option<FunctionRound>,
}

impl Timer<'_> {
    /// The clock on which it is timed.
    pub(crate) fn clock_of(&self, artifact: &Artifact) -> Clock {
        if artifact.function_on(self.runner.conditions().clock).is_some() { Clock::Function } else { Clock::Process }
    }

    fn pace_setters(&self) -> Vec<&str> {
        self.scheme.map(Grading::pace_setters).unwrap_or_default()
    }

    /// A digest of the work and of all settings that bear on its time. Neither the machine nor the limits are among them:
    /// a move to another machine, or a limit that is raised on appeal, must not change the others' grades.
    pub(crate) fn key(&self, entry: &Entry) -> Result<String> {
        let conditions = self.runner.conditions();
        let build = entry.build.as_ref();
        let choice = build.filter(|build| !build.passed_over.is_empty()).map(|build| &build.program);
        let solver = entry.build.is_none().then_some(&entry.name);
        let work = entry.work_sha256.as_ref().or(entry.source_sha256.as_ref());
        let program = (work, solver, &entry.language, choice, build.and_then(|build| build.command()));
        let terms = (conditions.clock, conditions.cores, &self.scoring.sha256, &self.boards, self.pace_setters());
        Ok(format!("{:.32}", provenance::digest(&(program, entry.tally.wrong() == 0, terms))?))
    }

    /// Measures the `new` entries, which share a clock. The `links` have been measured before, and stay as they are.
    ///
    /// Entries that may tie run further rounds to tell them apart, for up to `time`.
    pub(crate) fn hold(&self, new: &[Member], links: &[Member], time: Duration) -> Result<Vec<Measurement>> {
        let Some(clock) = new.first().map(|member| self.clock_of(&member.artifact)) else { return Ok(Vec::new()) };
        let names = if clock == self.runner.conditions().clock { self.pace_setters() } else { Vec::new() };
        let pace_setters: Vec<Artifact> = names.iter().map(|name| self.pace_setter(name)).try_collect()?;
        let own = self.boards.on(clock)?.map(|boards| Pool::new(boards, self.boards.checked_under));
        let pool = own.as_ref().unwrap_or(self.scoring);
        let unscored = if own.is_none() { self.unscored } else { &[] };
        let watches = new.iter().map(|member| Watch::new(member, pool, unscored)).collect_vec();
        let round = self.round(clock, pool)?;

        let members = chain(new, links).map(|member| (member.entry.name.as_str(), &member.artifact));
        let field = members.chain(names.iter().copied().zip(&pace_setters)).collect_vec();
        let (mut ran, pairs) = self.run(&field, &watches, pool, &round, time)?;
        let of_pace_setters = ran.split_off(new.len() + links.len());
        let of_links = ran.split_off(new.len());
        let pace = pace(&names, &of_pace_setters, round.boards)?;

        let heat = provenance::digest(&ran.iter().map(|ran| &ran.times).collect_vec())?;
        let timing = Timing { heat: format!("{heat:.12}"), pairs, ..Timing::default() };
        let mut measured = Vec::new();
        for (member, watch, ran) in izip!(new, &watches, ran) {
            let timing = Timing { key: self.key(member.entry)?, ..timing.clone() };
            let measurement = Measurement {
                timing,
                rounds_ns: whole(&ran.times),
                startup_ns: ran.startup,
                pace: pace.clone(),
                log: None,
                round: round.clone(),
                functions: ran.functions,
            };
            measured.push(self.verified(measurement, ran.failure, member, watch)?);
        }
        steady(&mut measured, links, &of_links);
        Ok(measured)
    }

    fn pace_setter(&self, name: &str) -> Result<Artifact> {
        match pace_setter(self.runner, name)? {
            Ok(artifact) => Ok(artifact),
            Err(failure) => bail!("speed is graded against {name}, the C starter, which cannot be built. {failure}"),
        }
    }

    /// The times on both clocks are given for the boards of whole programs.
    fn round(&self, clock: Clock, pool: &Pool) -> Result<SpeedRound> {
        let (boards, sha256) = match self.boards.on(Clock::Process)? {
            None => (self.scoring.key.len(), self.scoring.sha256.clone()),
            Some(_) if clock == Clock::Process => (pool.key.len(), pool.sha256.clone()),
            Some(boards) => (boards.len(), boards.sha256()),
        };
        Ok(SpeedRound { boards: boards as u64, sha256, order_seed: !self.boards.seed })
    }

    /// Runs the rounds, and gives each target's times and the number of pairs that were compared. The first targets have
    /// a watch each, and only they are compared.
    fn run(
        &self,
        field: &[(&str, &Artifact)],
        watches: &[Watch],
        pool: &Pool,
        round: &SpeedRound,
        time: Duration,
    ) -> Result<(Vec<Ran>, usize)> {
        let clock = self.clock_of(field[0].1);
        let functions = field.iter().filter_map(|(_, artifact)| artifact.function_on(clock));
        let unseen = Unseen::new(pool, functions, |count, seed| self.boards.warm_up(count, seed), round.order_seed)?;
        let mut files = Files::new(pool);
        let mut sizings: Vec<Option<Sizing>> = Vec::new();
        for (_, artifact) in field {
            let program = artifact.program().filter(|_| clock == Clock::Process);
            sizings
                .push(program.map(|program| files.size(self.runner, program, self.boards.hides_start_up)).transpose()?);
        }
        let mut targets: Targets = Vec::new();
        for (at, (&(name, artifact), sizing)) in field.iter().zip(&sizings).enumerate() {
            let tolerance = watches.get(at).map(Watch::tolerance);
            // The mark tells the others from a new entry of the same name.
            let name = if tolerance.is_some() { name.to_owned() } else { format!("{name}, for comparison") };
            if let Some((program, sizing)) = artifact.program().zip(*sizing) {
                let case = pool.case(Case::WHOLE, sizing.boards);
                let mut target = ProgramTarget::new(&name, self.runner, program, files.of(sizing), case);
                target.tolerance = tolerance;
                targets.push(Box::new(target));
            } else {
                let function = artifact.function().context("only a program can be timed")?;
                let mut target = FunctionTarget::new(&name, self.runner, function, &unseen);
                target.tolerance = tolerance;
                targets.push(Box::new(target));
            }
        }

        // Entries with other counts of answers seldom tie, and are compared by the rounds that all run.
        let tally = |samples: &Samples| watches.iter().find_map(|watch| watch.tally_of(&samples.name));
        let are_rivals = |a: &Samples, b: &Samples| tally(a).is_some() && tally(a) == tally(b);
        let margin_percent = self.limits.margin_percent;
        let question = Question { are_rivals: &are_rivals, margin_percent, risk: RISK };
        let budget = Budget { fewest: self.rounds(clock), most: MOST_ROUNDS, time };
        measure::measure(&mut targets, budget, Some(&question), round.order_seed, &Monotonic::new())?;

        let series = Vec::from_iter(targets.iter_mut().flat_map(|target| target.series()));
        let pairs = question.pairs(&series).len();
        let ran = izip!(series, field, sizings).map(|(samples, (_, artifact), sizing)| {
            let scale = round.boards as f64 / samples.sample_boards() as f64;
            let functions = artifact.function_on(clock).map(|function| {
                let mut functions = FunctionRound::new(unseen.count() as u64, &pool.sha256);
                functions.add(OWN, samples.sample_boards() as u64, function.warm_up as u64);
                functions
            });
            let times = samples.ns.iter().map(|&ns| (ns as f64 * scale).max(1.0)).collect();
            Ran { times, failure: samples.failure.take(), startup: sizing.and_then(|sizing| sizing.startup), functions }
        });
        Ok((ran.collect(), pairs))
    }

    /// A budget of under ten seconds asks for a quick look.
    fn rounds(&self, clock: Clock) -> usize {
        let usual = if clock == Clock::Function { FUNCTION_ROUNDS } else { PROGRAM_ROUNDS };
        self.limits.budget_seconds.map_or(usual, |seconds| ((2.0 * seconds) as usize).clamp(FEWEST_ROUNDS, usual))
    }

    /// The measurement without its times, if the entry failed a round or answered worse than when it was scored.
    fn verified(
        &self,
        mut measurement: Measurement,
        failure: Option<(usize, Failure)>,
        member: &Member,
        watch: &Watch,
    ) -> Result<Measurement> {
        let has_crashed = failure.as_ref().is_some_and(|(_, failure)| failure.status != Status::Ok);
        let mistakes = if has_crashed { Default::default() } else { watch.unexcused(self.runner, self.scoring)? };
        let timing = &mut measurement.timing;
        timing.failure = Some(match failure {
            Some((round, Failure { reason, log, .. })) => {
                measurement.log = has_crashed.then_some(log);
                format!("{NO_TIME} it failed round {round} of the speed round. {reason}")
            }
            None if mistakes.is_empty() => return Ok(measurement),
            None => format!("{NO_TIME} it failed the speed round. {}", worse(mistakes.len())),
        });
        timing.wrong = watch.boards(&mistakes);
        let rules = self.runner.conditions().rules;
        let secret = timing.wrong.iter().map(|board| (BoardKind::of(&board.line, rules), board.clone()));
        timing.examples = examples(self.runner, &member.artifact, &[], &secret.collect_vec())?;
        Ok(Measurement { rounds_ns: Vec::new(), startup_ns: None, pace: None, functions: None, ..measurement })
    }
}

fn whole(times: &[f64]) -> Vec<ProcessTime> {
    times.iter().map(|time| ProcessTime(time.round() as u64)).collect()
}

/// The first pace-setter earns all marks, and a second one none.
fn pace(names: &[&str], ran: &[Ran], boards: u64) -> Result<Option<Pace>> {
    for (name, Ran { failure, .. }) in names.iter().zip(ran) {
        let reason = failure.as_ref().map(|(_, failure)| failure.reason.as_str());
        ensure!(reason.is_none(), "the pace-setter {name} failed; raise the limits. {}", reason.unwrap_or_default());
    }
    let zero_ns = ran.get(1).map(|ran| whole(&ran.times)).unwrap_or_default();
    Ok(ran.first().map(|full| Pace { boards, full_ns: whole(&full.times), zero_ns, tier_millionths: None }))
}

fn steady(measured: &mut [Measurement], links: &[Member], of_links: &[Ran]) {
    let timed_links = links.iter().zip(of_links).filter(|(_, ran)| ran.failure.is_none());
    let witnesses = timed_links.map(|(link, ran)| Witness { times: &ran.times, usual: median(&link.entry.steadied()) });
    let timed = measured.iter_mut().filter(|one| !one.rounds_ns.is_empty()).collect_vec();
    let series = timed.iter().map(|one| one.rounds_ns.iter().map(|time| time.0 as f64).collect()).collect_vec();
    for (one, times) in timed.into_iter().zip(steadied(&series, &witnesses.collect_vec())) {
        one.timing.steadied_ns = whole(&times);
    }
}
