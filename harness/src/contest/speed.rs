//! The speed round: tied entries run one at a time, in a new order each round, until their order is settled.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use boardjudge_datasets::answers::Answers;
use boardjudge_reports::ranking;
use boardjudge_reports::record::{Contest, Entry, ProcessTime, Scoring, SpeedRound, Tally};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Competition;
use super::exam::Exam;
use super::judging::PACE_SETTER;
use crate::entry::{Kind, Program, Runner};
use crate::terminal;

/// Fewer pairs cannot give a 95% interval, so these are run whatever the budget.
const LEAST_ROUNDS: usize = 6;

/// The order is looked at only after these rounds, since every look is one more chance to stop on a fluke.
const LOOKS: [usize; 8] = [LEAST_ROUNDS, 10, 15, 25, 40, 60, 100, 150];

/// A gap of this ratio beyond the margin is one that no further round would close.
const FAR: f64 = 1.15;

const STARTUP_RUNS: usize = 3;

/// How the warning starts that a later speed round makes void.
const NO_TIME: &str = "it has no time, because it failed round";

/// What a speed round found, by entry name.
#[derive(Serialize, Deserialize)]
pub(super) struct Timing {
    round: SpeedRound,
    entries: BTreeMap<String, Entry>,
}

impl Timing {
    /// Times from any other round go, because they pair with none of these.
    pub(super) fn enter(mut self, contest: &mut Contest) {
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
pub(super) fn groups(contest: &Contest) -> Vec<Vec<usize>> {
    let mut groups = contest.tied();
    groups.iter_mut().for_each(|group| group.retain(|&index| contest.entries[index].language != Kind::ANSWERS));
    groups.retain(|group| !group.is_empty());
    groups
}

struct Timed {
    entry: Entry,
    program: Program,
    /// The index of its tie.
    group: usize,
    /// Whether it has failed a round, and so has no time.
    out: bool,
    running: bool,
}

pub(super) fn hold(
    competition: &Competition,
    runner: &Runner,
    scoring: &Exam,
    larger: Option<&Exam>,
    contest: &Contest,
) -> Result<Timing> {
    let settings = &competition.settings;
    let mut timeds = Vec::new();
    for (group, members) in groups(contest).into_iter().enumerate() {
        for index in members {
            let mut entry = Entry { rounds_ns: Vec::new(), ..contest.entries[index].clone() };
            entry.warnings.retain(|warning| !warning.starts_with(NO_TIME));
            let program = program(competition, runner, &entry)?;
            timeds.push(Timed { entry, program, group, out: false, running: true });
        }
    }
    let exam = larger.unwrap_or(scoring);
    let order_seed = settings.seed_for("running order");
    let mut rng = ChaCha8Rng::seed_from_u64(order_seed);
    let budget = settings.speed.budget_seconds.unwrap_or((timeds.len() as f64 / 2.0).max(20.0));

    let bar = terminal::progress(0);
    let start = Instant::now();
    for round in 1..=LOOKS[LOOKS.len() - 1] {
        let mut order: Vec<&mut Timed> = timeds.iter_mut().filter(|timed| timed.running).collect();
        if order.is_empty() || (round > LEAST_ROUNDS && start.elapsed().as_secs_f64() >= budget) {
            break;
        }
        order.sort_by_cached_key(|_| rng.next_u64());
        bar.set_length(order.len() as u64);
        for (position, timed) in order.into_iter().enumerate() {
            bar.set_position(position as u64);
            bar.set_message(format!("speed round {round}: {}", timed.entry.name.escape_debug()));
            timed.run(runner, exam, round, larger.is_none().then_some(contest))?;
        }
        if LOOKS.contains(&round) {
            retire_settled(&mut timeds, contest.margin_percent, round);
        }
    }

    let one_board = scoring.first_board()?;
    for timed in timeds.iter_mut().filter(|timed| !timed.out) {
        bar.set_message(format!("start-up time: {}", timed.entry.name.escape_debug()));
        timed.entry.startup_ns = startup(runner, &one_board, &timed.program)?;
    }
    Ok(Timing {
        round: SpeedRound { boards: exam.key.len() as u64, sha256: exam.sha256.clone(), order_seed },
        entries: timeds.into_iter().map(|timed| (timed.entry.name.clone(), timed.entry)).collect(),
    })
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

impl Timed {
    /// `same_boards` is the contest if these are the boards on which the entry was scored.
    fn run(&mut self, runner: &Runner, exam: &Exam, round: usize, same_boards: Option<&Contest>) -> Result<()> {
        let attempt = exam.sit(runner, &self.program)?;
        let letters = Answers::read(&attempt.answers, exam.key.len()).letters;
        let tally =
            same_boards.map_or_else(|| Tally::of(&exam.key, &letters), |contest| contest.tally(&exam.key, &letters));
        let problem = match attempt.failure {
            Some(failure) => {
                self.entry.log = failure.log;
                failure.reason
            }
            None if keeps_up(&self.entry.tally, &tally, same_boards.map(|contest| contest.scoring)) => {
                self.entry.rounds_ns.push(attempt.time);
                return Ok(());
            }
            None => format!("Its answers were worse than when it was scored, with {} wrong.", tally.wrong()),
        };
        self.entry.warnings.push(format!("{NO_TIME} {round} of the speed round. {problem}"));
        self.entry.rounds_ns.clear();
        (self.entry.scoring_ns, self.out, self.running) = (None, true, false);
        Ok(())
    }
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

/// Stops timing those whose places are known. Entries that are far apart settle separately, so that a slow language
/// does not spend the rounds that two close rivals need.
fn retire_settled(timeds: &mut [Timed], margin_percent: f64, rounds: usize) {
    for group in timeds.chunk_by_mut(|a, b| a.group == b.group) {
        let mut running: Vec<&mut Timed> = group.iter_mut().filter(|timed| timed.running).collect();
        running.sort_by_cached_key(|timed| timed.entry.round_time().map(|time| time.value as u64));
        for rivals in running.chunk_by_mut(|a, b| !far_behind(&a.entry, &b.entry, margin_percent)) {
            let entries: Vec<&Entry> = rivals.iter().map(|timed| &timed.entry).collect();
            if entries.len() == 1 || (rounds > LEAST_ROUNDS && ranking::settled(&entries, margin_percent)) {
                rivals.iter_mut().for_each(|timed| timed.running = false);
            }
        }
    }
}

fn far_behind(faster: &Entry, slower: &Entry, margin_percent: f64) -> bool {
    let ratio = slower.time_against(faster);
    ratio.is_some_and(|ratio| ratio.low > FAR * (1.0 + margin_percent / 100.0))
}

/// An entry that cannot cope with a single board has no start-up time, and loses nothing by it.
fn startup(runner: &Runner, one_board: &Exam, program: &Program) -> Result<Option<ProcessTime>> {
    let mut times = Vec::new();
    for _ in 0..STARTUP_RUNS {
        let attempt = one_board.sit(runner, program)?;
        if attempt.failure.is_some() {
            return Ok(None);
        }
        times.push(attempt.time);
    }
    times.sort();
    Ok(Some(times[STARTUP_RUNS / 2]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::DEFAULT_LIMITS;

    fn still_running(rounds: usize, times: &[[u64; 2]]) -> Vec<bool> {
        let timed = |pair: &[u64; 2]| {
            let rounds_ns = pair.iter().copied().map(ProcessTime).cycle().take(rounds).collect();
            let program = Program::pace_setter("simd", Default::default(), DEFAULT_LIMITS).unwrap();
            Timed { entry: Entry { rounds_ns, ..Entry::default() }, program, group: 0, out: false, running: true }
        };
        let mut timeds: Vec<Timed> = times.iter().map(timed).collect();
        retire_settled(&mut timeds, 2.0, rounds);
        timeds.iter().map(|timed| timed.running).collect()
    }

    #[test]
    fn a_distant_entry_leaves_early_while_close_rivals_go_on() {
        assert_eq!(still_running(6, &[[1000, 1000], [9000, 9000], [1001, 1001]]), [true, false, true]);
        assert_eq!(still_running(10, &[[1000, 1000], [9000, 9000], [1001, 1001]]), [false; 3]);
        assert_eq!(still_running(10, &[[1000, 1000], [9000, 9000], [900, 1100]]), [true, false, true]);
    }
}
