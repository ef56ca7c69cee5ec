//! A solver inside this process, or the floor: a loop that only reads the same bytes.
//!
//! - A sample lasts at least 1,000 ticks of the clock and 0.1 ms. A fast solver has up to eight turns in a round, since
//!   short samples are cheap and easily disturbed.
//! - The boards are copied into one buffer before each call, which leaves them in the same caches whichever solver ran
//!   before. A short untimed call then loads the solver's code and tables.
//! - Out of cache, each call takes the next part of the boards, and so reads from main memory.
//! - To keep the vector units awake, the solver gets short untimed calls during a long copy, and for 0.3 ms after it.
//! - Each thread gets an equal share of a call.

use std::cell::RefCell;
use std::hint::black_box;

use anyhow::Result;
use boardjudge_reports::record::Role;
use boardjudge_solvers::{Rules, Solver, Verdict, floor};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::{BATCH, Clock, Feed, Repeats, Samples, Target};
use boardjudge_sandbox::WAKE_NS;

/// Enough to bring a solver's code and tables back after another has run.
const WARM_UP_BOARDS: usize = 1024;
/// A sample this long is not affected by a cold start, and a slow solver's warm-up would take long.
const NO_WARM_UP_NS: u64 = 1_000_000;
/// Laying out more boards than this can take long enough for the vector units to sleep.
const WAKE_ABOVE_BOARDS: usize = 2 * BATCH;

pub struct SolverTarget<'a, 'pool> {
    /// `None` is the floor.
    solver: Option<&'a dyn Solver>,
    rules: Rules,
    /// The targets of one case share it, so that they read the very same memory.
    feed: &'a RefCell<Feed<'pool>>,
    threads: Option<&'a ThreadPool>,
    last_ns: u64,
    series: [Samples; 1],
}

impl<'a, 'pool> SolverTarget<'a, 'pool> {
    pub fn new(
        solver: Option<&'a dyn Solver>,
        rules: Rules,
        feed: &'a RefCell<Feed<'pool>>,
        threads: Option<&'a ThreadPool>,
    ) -> Self {
        let (name, role) = solver.map_or(("floor", Role::Floor), |solver| (solver.name(), Role::Solver));
        let samples = Samples {
            threads: threads.map_or(1, ThreadPool::current_num_threads),
            boards: feed.borrow().calls(1).1,
            ..Samples::new(name, role, feed.borrow().case.clone())
        };
        Self { solver, rules, feed, threads, last_ns: 0, series: [samples] }
    }

    fn call(&self, threads: Option<&ThreadPool>, lines: &[&[u8]], answers: &mut [Verdict]) {
        let (solver, rules) = (self.solver, self.rules);
        let call = |(lines, answers): (&[&[u8]], &mut [Verdict])| match solver {
            Some(solver) => solver.solve(rules, black_box(lines), answers),
            None => _ = black_box(floor::read(black_box(lines))),
        };
        let Some(threads) = threads else { return call((lines, answers)) };
        let share = lines.len().div_ceil(threads.current_num_threads());
        threads.install(|| lines.par_chunks(share).zip(answers.par_chunks_mut(share)).for_each(call));
    }

    /// A short untimed call on copies of one line, from which the branch predictor learns nothing about the others.
    fn keep_awake(&self, line: &[u8]) {
        const COPIES: usize = 256;
        self.call(None, &[line; COPIES], &mut [Verdict::Invalid; COPIES]);
    }
}

impl Target for SolverTarget<'_, '_> {
    fn sample(&mut self, clock: &dyn Clock) -> Result<()> {
        let mut feed = self.feed.borrow_mut();
        let pool = feed.pool;
        if self.last_ns < NO_WARM_UP_NS {
            let lines: Vec<&[u8]> = pool.lines.iter().copied().cycle().take(WARM_UP_BOARDS).collect();
            self.call(None, &lines, &mut [Verdict::Invalid; WARM_UP_BOARDS]);
        }

        let (calls, boards) = feed.calls(self.series[0].repeats);
        self.last_ns = 0;
        for _ in 0..calls {
            let batch = feed.next(boards, || self.keep_awake(pool.lines[0]));
            // Every answer starts out wrong, so that a solver cannot pass by leaving one alone.
            let other = |origin: usize| Verdict::ALL[(pool.key[origin].index() + 1) % Verdict::ALL.len()];
            let mut answers: Vec<Verdict> = batch.origins().map(other).collect();
            if boards > WAKE_ABOVE_BOARDS {
                let start = clock.now();
                while clock.now() - start < WAKE_NS {
                    self.keep_awake(pool.lines[0]);
                }
            }
            self.last_ns += clock.time(|| self.call(self.threads, &batch.lines, &mut answers));
            if self.solver.is_some() {
                let wrong = batch.origins().zip(answers).filter(|&(origin, answer)| answer != pool.key[origin]);
                self.series[0].wrong.extend(wrong.map(|(origin, _)| origin));
            }
        }
        self.series[0].ns.push(self.last_ns);
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }

    /// Prefetching takes a while to get going, and sleeping threads take longer.
    fn repeats(&self) -> Option<Repeats> {
        let feed = self.feed.borrow();
        let shortest_ns = match (self.threads, feed.is_streamed()) {
            (Some(_), _) => 2_000_000,
            (None, true) => 500_000,
            (None, false) => 100_000,
        };
        Some(Repeats { shortest_ns, most: feed.most_repeats() })
    }
}

#[cfg(test)]
mod tests {
    use boardjudge_reports::record::Wrong;

    use super::*;
    use crate::{Fake, Pool};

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
        for (boards, wakes) in [(4, 0), (WAKE_ABOVE_BOARDS + 1, 3)] {
            let (solver, feed) = (Careless(&clock), RefCell::new(Feed::shuffled("whole", &pool, boards, 0)));
            let mut target = SolverTarget::new(Some(&solver), Rules::default(), &feed, None);
            let (readings, start) = (3, clock.now());
            target.series[0].repeats = 3;
            target.sample(&clock).unwrap();
            assert_eq!(target.series[0].ns, [50 * target.series[0].record().sample_boards + readings]);
            assert_eq!((clock.now() - start - target.last_ns) / WAKE_NS, wakes);
        }
    }

    #[test]
    fn wrong_and_unwritten_answers_are_traced_to_their_lines_on_any_number_of_threads() {
        let (clock, pool) = (Fake::with_tick(1), pool());
        let three = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let (solver, feed) = (Careless(&clock), RefCell::new(Feed::shuffled("whole", &pool, 4, 0)));
        for threads in [None, Some(&three)] {
            let mut target = SolverTarget::new(Some(&solver), Rules::default(), &feed, threads);
            target.sample(&clock).unwrap();
            assert_eq!(target.series[0].record().wrong, Wrong { count: 2, lines: vec![2, 4] });
        }
    }
}
