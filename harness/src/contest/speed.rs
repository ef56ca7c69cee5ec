//! The speed round: times the programs that tie, until their order is decided.
//!
//! This module chooses who is timed and on which boards. `measure` runs the rounds, and the reports' ranking turns the
//! times into ranks.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use boardjudge_datasets::{Dataset, Recipe};
use boardjudge_reports::analysis::RISK;
use boardjudge_reports::record::{Contest, Entry, ProcessTime, Record, Scoring, SpeedRound, Status, Tally};
use serde::{Deserialize, Serialize};

use super::{Competition, PACE_SETTER, Settings};
use crate::entry::{Failure, Kind, Program, Runner};
use crate::input::{Boards, ReadOptions};
use crate::measure::targets::program::{ProgramTarget, Tolerance};
use crate::measure::{self, BoardFile, Budget, Monotonic, Pool, Question, Samples, Targets};

const MOST_ROUNDS: usize = 150;
const STARTUP_RUNS: usize = 3;

/// How the warning starts that a later speed round makes void.
const NO_TIME: &str = "it has no time, because it failed round";

/// What a speed round found.
#[derive(Serialize, Deserialize)]
pub(super) struct Timing {
    round: SpeedRound,
    /// How many pairs of entries were compared.
    pairs: usize,
    entries: BTreeMap<String, Entry>,
}

impl Timing {
    /// Times from any other round go, because they pair with none of these.
    pub(super) fn enter(mut self, record: &mut Record) {
        record.note_speed_round(self.pairs);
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

/// The boards that the contest names for its speed round, if they are not those on which entries are scored.
pub(super) fn own_boards(settings: &Settings) -> Result<Option<Dataset>> {
    let boards = match (&settings.speed.dataset, settings.speed.count) {
        (Some(path), _) => ReadOptions::default().load(path, settings.rules)?,
        (None, Some(count)) => {
            let recipe = Recipe { count, ..settings.recipe.clone() };
            Boards::generate(&recipe, settings.seed_for("speed boards"), settings.rules)?
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(boards.dataset))
}

/// Times the ties on `own` boards if there are any, and otherwise on those of the `scoring` run.
pub(super) fn hold(
    competition: &Competition,
    runner: &Runner,
    scoring: &Pool,
    own: Option<&Pool>,
    contest: &Contest,
) -> Result<Timing> {
    let (settings, pool, ties) = (&competition.settings, own.unwrap_or(scoring), ties(contest));
    let (file, entries) = (BoardFile::whole(pool)?, ties.concat());
    let programs =
        entries.iter().map(|entry| program(competition, runner, entry).map(Ok)).collect::<Result<Vec<_>>>()?;
    let mut targets: Targets = Vec::new();
    for (entry, program) in entries.iter().zip(&programs) {
        let mut target = ProgramTarget::new(&entry.name, runner, program, &file, pool.whole());
        target.tolerance = Some(tolerance(entry, pool, own.is_none().then_some(contest)));
        targets.push(Box::new(target));
    }

    let tie_of: BTreeMap<&str, usize> =
        ties.iter().enumerate().flat_map(|(at, tie)| tie.iter().map(move |entry| (&*entry.name, at))).collect();
    let are_rivals = |a: &Samples, b: &Samples| tie_of[&*a.name] == tie_of[&*b.name];
    let question = Question { are_rivals: &are_rivals, margin_percent: contest.margin_percent, risk: RISK };
    let seconds = settings.speed.budget_seconds.unwrap_or((entries.len() as f64 / 2.0).max(20.0));
    let budget = Budget { most: MOST_ROUNDS, ..Budget::time(Duration::from_secs_f64(seconds)) };
    let order_seed = settings.seed_for("running order");
    measure::measure(&mut targets, budget, Some(&question), order_seed, &Monotonic::new())?;

    let series = Vec::from_iter(targets.iter_mut().flat_map(|target| target.series()));
    let round = SpeedRound { boards: pool.key.len() as u64, sha256: pool.sha256.clone(), order_seed };
    let mut timing = Timing { round, pairs: question.pairs(&series).len(), entries: BTreeMap::new() };
    let one_board = BoardFile::of(scoring, 0..1)?;
    for ((&entry, program), samples) in entries.iter().zip(programs.iter().flatten()).zip(series) {
        let mut entry = Entry { rounds_ns: samples.ns.iter().copied().map(ProcessTime).collect(), ..entry.clone() };
        entry.warnings.retain(|warning| !warning.starts_with(NO_TIME));
        if let Some((round, Failure { status, reason, log })) = samples.failure.take() {
            entry.warnings.push(format!("{NO_TIME} {round} of the speed round. {reason}"));
            (entry.scoring_ns, entry.log) = (None, if status == Status::Ok { entry.log } else { log });
        } else {
            entry.startup_ns = startup(runner, &one_board, program)?;
        }
        timing.entries.insert(entry.name.clone(), entry);
    }
    Ok(timing)
}

/// The very program that was scored.
fn program(competition: &Competition, runner: &Runner, entry: &Entry) -> Result<Program> {
    if entry.language == PACE_SETTER {
        return Program::pace_setter(&entry.name, competition.settings.rules, competition.settings.limits);
    }
    let (name, folder) = (&entry.name, competition.settings.folder.display());
    let (contestant, path) = competition
        .contestants
        .iter()
        .filter(|contestant| entry.source_sha256.as_ref() == Some(&contestant.sha256))
        .find_map(|contestant| Some((contestant, contestant.path.as_ref()?)))
        .with_context(|| format!("{folder} no longer holds {name} as it was scored; put it back, or judge again"))?;
    match runner.build(&contestant.open(path)?)? {
        Ok(program) => Ok(program),
        Err(failure) => bail!("{name} was scored, but cannot be built here for the speed round. {}", failure.reason),
    }
}

/// `same_boards` is the contest if the pool holds the boards on which the entry was scored.
fn tolerance<'a>(entry: &'a Entry, pool: &'a Pool, same_boards: Option<&'a Contest>) -> Tolerance<'a> {
    Box::new(move |mistakes, _| {
        let answer = |(at, &right)| mistakes.get(&at).copied().unwrap_or(Some(right));
        let letters: Vec<_> = pool.key.iter().enumerate().map(answer).collect();
        let tally =
            same_boards.map_or_else(|| Tally::of(&pool.key, &letters), |contest| contest.tally(&pool.key, &letters));
        let reason = format!("Its answers were worse than when it was scored, with {} wrong.", tally.wrong());
        let is_worse = !keeps_up(&entry.tally, &tally, same_boards.map(|contest| contest.scoring));
        is_worse.then(|| Failure { status: Status::Ok, reason, log: String::new() })
    })
}

/// Whether a timed run did the work that earned the points. On other boards an entry that was faultless must stay
/// so, and another may be wrong twice as often, with room for chance.
fn keeps_up(scored: &Tally, timed: &Tally, same_boards: Option<Scoring>) -> bool {
    if let Some(scoring) = same_boards {
        return timed.correct() >= scored.correct() && scoring.points(timed) >= scoring.points(scored);
    }
    let boards = |tally: &Tally| u128::from(tally.boards());
    let allowed = if scored.wrong() == 0 { 0 } else { 2 * u128::from(scored.wrong()) + 5 };
    u128::from(timed.wrong()) * boards(scored) <= allowed * boards(timed)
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
