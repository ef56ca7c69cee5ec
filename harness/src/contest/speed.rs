//! The speed round: times the programs that tie, until their order is decided.
//!
//! This module chooses who is timed and on which boards. `measure` runs the rounds, and the reports' ranking turns the
//! times into ranks.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::input::Boards;
use anyhow::{Context, Result, bail};
use boardjudge_datasets::Recipe;
use boardjudge_reports::analysis::RISK;
use boardjudge_reports::record::{Clock, Contest, Entry, FunctionRound, ProcessTime, Record, SpeedRound, Status};
use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use super::{Competition, PACE_SETTER, SpeedBoards};
use boardjudge_entry::{Artifact, BuildOptions, Failure, Kind, Program, Runner};
use boardjudge_measure::targets::function::FunctionTarget;
use boardjudge_measure::targets::program::ProgramTarget;
use boardjudge_measure::{
    self as measure, BoardFile, Budget, Monotonic, Pool, Question, Samples, Targets, Tolerance, Unseen,
};

const MOST_ROUNDS: usize = 150;
const STARTUP_RUNS: usize = 3;

/// How the warning starts that a later speed round makes void.
const NO_TIME: &str = "it has no time, because it failed round";

/// What a speed round found.
#[derive(Serialize, Deserialize)]
pub(super) struct Timing {
    round: SpeedRound,
    functions: Option<FunctionRound>,
    /// How many pairs of entries were compared.
    pairs: usize,
    entries: BTreeMap<String, Entry>,
}

impl Timing {
    fn add(
        &mut self,
        entry: &Entry,
        samples: &mut Samples,
        warm_up: Option<usize>,
        startup: impl FnOnce() -> Result<Option<ProcessTime>>,
    ) -> Result<()> {
        // Each function has as many boards as suit its speed, so its times are scaled to the round's boards.
        let scale = self.round.boards as f64 / samples.sample_boards() as f64;
        let rounds_ns = samples.ns.iter().map(|&ns| ProcessTime((ns as f64 * scale).round() as u64)).collect();
        let mut entry = Entry { rounds_ns, startup_ns: None, ..entry.clone() };
        entry.warnings.retain(|warning| !warning.starts_with(NO_TIME));
        if let Some((round, Failure { status, reason, log })) = samples.failure.take() {
            entry.warnings.push(format!("{NO_TIME} {round} of the speed round. {reason}"));
            (entry.scoring_ns, entry.log) = (None, if status == Status::Ok { entry.log } else { log });
        } else if let Some(functions) = self.functions.as_mut().filter(|_| samples.clock == Clock::Function) {
            functions.add(&entry.name, samples.sample_boards() as u64, warm_up.unwrap_or(0) as u64);
        } else {
            entry.startup_ns = startup()?;
        }
        self.entries.insert(entry.name.clone(), entry);
        Ok(())
    }

    /// Times from any other round go, because they pair with none of these.
    pub(super) fn enter(mut self, record: &mut Record) {
        record.note_speed_round(self.pairs);
        record.function_round = self.functions;
        let Some(contest) = &mut record.contest else { return };
        contest.speed = Some(self.round);
        for entry in &mut contest.entries {
            entry.rounds_ns.clear();
            if let Some(timed) = self.entries.remove(&entry.name) {
                *entry = timed;
            }
        }
    }
}

/// The programs in each tie. One alone is still timed if it ties with answer files, to rank above them.
pub(super) fn ties(contest: &Contest) -> Vec<Vec<&Entry>> {
    let programs = |tie: Vec<usize>| -> Vec<&Entry> {
        tie.into_iter().map(|at| &contest.entries[at]).filter(|entry| entry.language != Kind::ANSWERS).collect()
    };
    contest.tied().into_iter().map(programs).filter(|tie| !tie.is_empty()).collect()
}

/// Times the ties: function entries on the function clock if that is the contest's, and the rest as whole programs.
pub(super) fn hold(
    competition: &Competition,
    runner: &Runner,
    scoring: &Pool,
    boards: &SpeedBoards,
    contest: &Contest,
) -> Result<Timing> {
    let (settings, ties) = (&competition.settings, ties(contest));
    let (entries, order_seed) = (ties.concat(), settings.seed_for("running order"));
    let clock = settings.speed.clock;
    let artifacts: Vec<_> = entries.iter().map(|entry| artifact(competition, runner, entry)).try_collect()?;
    let programs: Vec<&Program> =
        artifacts.iter().map(|artifact| artifact.program().context("only a program can be timed")).try_collect()?;
    let functions = artifacts.iter().filter_map(|artifact| artifact.function_on(clock)).collect_vec();

    let more = if functions.is_empty() { None } else { boards.generate_for_functions(settings.rules)? };
    let [named, more] = [&boards.named, &more].map(|set| set.as_ref().map(|set| Pool::new(set, boards.checked_under)));
    let pool = named.as_ref().unwrap_or(scoring);
    let function_pool = more.as_ref().unwrap_or(pool);
    let warm_up =
        |count, seed| Ok(Boards::generate(&Recipe { count, ..boards.warm_up.clone() }, seed, settings.rules)?.dataset);
    let unseen = Unseen::new(function_pool, functions.iter().copied(), warm_up, order_seed)?;
    let file = BoardFile::whole(pool)?;
    let tolerance = |entry, pool| Some(tolerance(entry, pool, std::ptr::eq(pool, scoring).then_some(contest)));
    let mut targets: Targets = Vec::new();
    for (&entry, artifact, program) in izip!(&entries, &artifacts, &programs) {
        if let Some(function) = artifact.function_on(clock) {
            let mut target = FunctionTarget::new(&entry.name, runner, function, &unseen);
            target.tolerance = tolerance(entry, function_pool);
            targets.push(Box::new(target));
        } else {
            let mut target = ProgramTarget::new(&entry.name, runner, program, &file, pool.whole());
            target.tolerance = tolerance(entry, pool);
            targets.push(Box::new(target));
        }
    }

    let tie_of: BTreeMap<&str, usize> =
        ties.iter().enumerate().flat_map(|(at, tie)| tie.iter().map(move |entry| (&*entry.name, at))).collect();
    let are_rivals = |a: &Samples, b: &Samples| a.clock == b.clock && tie_of[&*a.name] == tie_of[&*b.name];
    let question =
        Question { are_rivals: &are_rivals, margin_percent: contest.margin_percent, risk: RISK, shows_equality: false };
    let seconds =
        settings.speed.budget_seconds.unwrap_or((0.5 * entries.len() as f64 + 1.5 * functions.len() as f64).max(20.0));
    let budget = Budget { most: MOST_ROUNDS, ..Budget::time(Duration::from_secs_f64(seconds)) };
    measure::measure(&mut targets, budget, Some(&question), order_seed, &Monotonic::new())?;

    let series = Vec::from_iter(targets.iter_mut().flat_map(|target| target.series()));
    let mut timing = Timing {
        round: SpeedRound { boards: pool.key.len() as u64, sha256: pool.sha256.clone(), order_seed },
        functions: (!functions.is_empty()).then(|| FunctionRound::new(unseen.count() as u64, &function_pool.sha256)),
        pairs: question.pairs(&series).len(),
        entries: BTreeMap::new(),
    };
    let one_board = BoardFile::of(scoring, 0..1)?;
    for (entry, artifact, program, samples) in izip!(&entries, &artifacts, programs, series) {
        timing.add(entry, samples, artifact.function().map(|function| function.warm_up), || {
            startup(runner, &one_board, program)
        })?;
    }
    Ok(timing)
}

/// The very program that was scored.
fn artifact(competition: &Competition, runner: &Runner, entry: &Entry) -> Result<Artifact> {
    if entry.language == PACE_SETTER {
        return runner.pace_setter(&entry.name, competition.settings.speed.clock);
    }
    let (name, folder) = (&entry.name, competition.settings.folder.display());
    let (contestant, path) = competition
        .contestants
        .iter()
        .filter(|contestant| entry.source_sha256.as_ref() == Some(&contestant.sha256))
        .find_map(|contestant| Some((contestant, contestant.path.as_ref()?)))
        .with_context(|| format!("{folder} no longer holds {name} as it was scored; put it back, or judge again"))?;
    let submission = contestant.open(path)?;
    let built = match &entry.build {
        Some(build) => runner.build_named(&submission, &build.program)?,
        None => runner.build(&submission, &BuildOptions::default())?,
    };
    match built {
        Ok(built) => Ok(built.artifact),
        Err(failure) => bail!("{name} was scored, but cannot be built here for the speed round. {}", failure.reason),
    }
}

/// A timed run must do the work that earned the points. `same_boards` is the contest if the pool holds the boards on
/// which the entry was scored. On other boards an entry that was faultless must stay so, and another may be wrong twice
/// as often, with room for chance.
fn tolerance<'a>(entry: &'a Entry, pool: &'a Pool, same_boards: Option<&'a Contest>) -> Tolerance<'a> {
    let scored = &entry.tally;
    Box::new(move |mistakes, answered| {
        let keeps_up = if let Some(contest) = same_boards {
            let answer = |(at, &right)| mistakes.get(&at).copied().unwrap_or(Some(right));
            let timed = contest.tally(&pool.key, &pool.key.iter().enumerate().map(answer).collect_vec());
            timed.correct() >= scored.correct() && contest.scoring.points(&timed) >= contest.scoring.points(scored)
        } else {
            let allowed = if scored.wrong() == 0 { 0 } else { 2 * scored.wrong() + 5 };
            // A slow function answers few boards, among which even one mistake would be too high a rate.
            let boards = (answered as u64).max(scored.boards().min(pool.key.len() as u64));
            mistakes.len() as u128 * u128::from(scored.boards()) <= u128::from(allowed) * u128::from(boards)
        };
        let reason = format!("Its answers were worse than when it was scored, with {} wrong.", mistakes.len());
        (!keeps_up).then(|| Failure { status: Status::Ok, reason, log: String::new() })
    })
}

/// An entry that cannot cope with a single board has no start-up time, and loses nothing by it.
fn startup(runner: &Runner, one_board: &BoardFile, program: &Program) -> Result<Option<ProcessTime>> {
    let mut times = Vec::new();
    for _ in 0..STARTUP_RUNS {
        let attempt = runner.run(program, one_board.path(), 1)?;
        if attempt.failure.is_some() {
            return Ok(None);
        }
        times.push(attempt.time);
    }
    times.sort();
    Ok(Some(times[STARTUP_RUNS / 2]))
}
