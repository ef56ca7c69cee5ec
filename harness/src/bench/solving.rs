//! Times one solver on one feed, and checks every answer that it gives.

use std::collections::BTreeSet;
use std::hint::black_box;

use boardjudge_reports::bench::{Role, Samples, Series, Wrong};
use boardjudge_reports::record::InProcessTime;
use boardjudge_solvers::{Rules, Solver, Verdict, floor};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::cases::Stage;
use super::clock::Clock;
use super::rounds::{Job, Timing};

/// Enough to bring a solver's code and tables back after another has run.
const WARM_UP_BOARDS: usize = 1024;
/// A sample this long does not feel a cold start, and a slow solver's warm-up would be dear.
const UNHURRIED_NS: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub(super) enum Runner<'a> {
    Solver(&'a dyn Solver),
    Floor,
}

impl Runner<'_> {
    fn call(self, rules: Rules, lines: &[&[u8]], answers: &mut [Verdict]) {
        match self {
            Self::Solver(solver) => solver.solve(rules, black_box(lines), answers),
            Self::Floor => _ = black_box(floor::read(black_box(lines))),
        }
    }
}

pub(super) struct Solving<'a, 'pool> {
    runner: Runner<'a>,
    rules: Rules,
    stage: &'a Stage<'pool>,
    threads: Option<&'a ThreadPool>,
    wrong: BTreeSet<usize>,
    last_ns: u64,
}

impl<'a, 'pool> Solving<'a, 'pool> {
    pub(super) fn new(
        runner: Runner<'a>,
        rules: Rules,
        stage: &'a Stage<'pool>,
        threads: Option<&'a ThreadPool>,
    ) -> Self {
        Self { runner, rules, stage, threads, wrong: BTreeSet::new(), last_ns: 0 }
    }

    pub(super) fn series(&self, timing: Timing) -> Series {
        let (calls, boards) = self.stage.feed.borrow().calls(timing.units);
        let (name, role) = match self.runner {
            Runner::Solver(solver) => (solver.name(), Role::Solver),
            Runner::Floor => ("floor", Role::Floor),
        };
        Series {
            name: name.to_owned(),
            role,
            case: self.stage.case.clone(),
            threads: self.threads(),
            sample_boards: (calls * boards) as u64,
            samples: Samples::InProcessNs(timing.samples),
            wrong: Wrong::at(self.wrong.iter().copied()),
            failure: None,
        }
    }

    fn threads(&self) -> usize {
        self.threads.map_or(1, ThreadPool::current_num_threads)
    }

    fn call(&self, lines: &[&[u8]], answers: &mut [Verdict]) {
        let (runner, rules, share) = (self.runner, self.rules, lines.len().div_ceil(self.threads()));
        match self.threads {
            None => runner.call(rules, lines, answers),
            Some(threads) => threads.install(|| {
                let shares = lines.par_chunks(share).zip(answers.par_chunks_mut(share));
                shares.for_each(|(lines, answers)| runner.call(rules, lines, answers));
            }),
        }
    }
}

impl Job for Solving<'_, '_> {
    fn run(&mut self, clock: &dyn Clock, units: usize) -> InProcessTime {
        let mut feed = self.stage.feed.borrow_mut();
        let pool = feed.pool;
        if self.last_ns < UNHURRIED_NS {
            let lines: Vec<&[u8]> = pool.lines.iter().copied().cycle().take(WARM_UP_BOARDS).collect();
            self.runner.call(self.rules, &lines, &mut [Verdict::Invalid; WARM_UP_BOARDS]);
        }

        let (calls, boards) = feed.calls(units);
        let mut total = 0;
        for _ in 0..calls {
            let batch = feed.next(boards);
            // Every answer starts out wrong, so that a solver cannot pass by leaving one alone.
            let other = |origin: usize| Verdict::ALL[(pool.key[origin].index() + 1) % Verdict::ALL.len()];
            let mut answers: Vec<Verdict> = batch.origins().map(other).collect();
            total += clock.time(|| self.call(&batch.lines, &mut answers)).0;
            if matches!(self.runner, Runner::Solver(_)) {
                let wrong = batch.origins().zip(answers).filter(|&(origin, answer)| answer != pool.key[origin]);
                self.wrong.extend(wrong.map(|(origin, _)| origin));
            }
        }
        self.last_ns = total;
        InProcessTime(total)
    }

    /// Prefetching takes a while to get going, and sleeping threads take longer.
    fn shortest_ns(&self) -> u64 {
        match (self.threads, self.stage.feed.borrow().is_streamed()) {
            (Some(_), _) => 2_000_000,
            (None, true) => 500_000,
            (None, false) => 100_000,
        }
    }

    fn most_units(&self) -> usize {
        self.stage.feed.borrow().most_units()
    }
}

#[cfg(test)]
mod tests {
    use super::super::clock::Fake;
    use super::super::feed::Pool;
    use super::*;

    /// Takes 50 ns to call a line invalid, and passes over the line `skip`.
    struct Careless<'a>(&'a Fake);

    impl Solver for Careless<'_> {
        fn name(&self) -> &str {
            "careless"
        }

        fn solve(&self, _: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
            self.0.advance(50 * lines.len() as u64);
            for (_, verdict) in lines.iter().zip(verdicts).filter(|(line, _)| **line != b"skip") {
                *verdict = Verdict::Invalid;
            }
        }
    }

    fn pool() -> Pool<'static> {
        let key = vec![Verdict::Invalid, Verdict::Check, Verdict::Invalid, Verdict::Invalid];
        Pool { lines: vec![b"a", b"check", b"", b"skip"], key, sha256: String::new() }
    }

    #[test]
    fn only_the_calls_are_timed_and_not_the_warm_up() {
        let (clock, pool) = (Fake::with_tick(1), pool());
        let (solver, stage) = (Careless(&clock), Stage::of_all("whole", &pool, 0));
        let mut job = Solving::new(Runner::Solver(&solver), Rules::default(), &stage, None);
        let readings = 3;
        let took = job.run(&clock, 3);
        assert_eq!(took.0, 50 * job.series(Timing { units: 3, samples: vec![took] }).sample_boards + readings);
    }

    #[test]
    fn wrong_and_unwritten_answers_are_traced_to_their_lines_on_any_number_of_threads() {
        let (clock, pool) = (Fake::with_tick(1), pool());
        let three = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let (solver, stage) = (Careless(&clock), Stage::of_all("whole", &pool, 0));
        for threads in [None, Some(&three)] {
            let mut job = Solving::new(Runner::Solver(&solver), Rules::default(), &stage, threads);
            let samples = vec![job.run(&clock, 2)];
            assert_eq!(job.series(Timing { units: 2, samples }).wrong, Wrong { count: 2, lines: vec![2, 4] });
        }
    }
}
