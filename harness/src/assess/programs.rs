//! What a whole program needs before it is timed: its start-up time, and a file with the right number of boards.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::Result;
use boardjudge_entry::{Program, Runner};
use boardjudge_measure::{BoardFile, Pool};
use boardjudge_reports::record::ProcessTime;

const STARTUP_RUNS: usize = 3;
/// A run that is to hide the start-up lasts this many times as long, and at least so many nanoseconds.
const STARTUPS_IN_A_RUN: u64 = 20;
const SHORTEST_RUN_NS: u64 = 100_000_000;
/// The smallest file has about this share of the boards.
const SMALLEST_SHARE: usize = 128;

/// Files of the first boards of a pool, by their number.
pub(super) struct Files<'a> {
    pool: &'a Pool<'a>,
    written: BTreeMap<usize, BoardFile>,
}

/// How one program is to be run.
#[derive(Clone, Copy)]
pub(super) struct Sizing {
    pub(super) boards: usize,
    /// An entry that cannot cope with a single board has none, and loses nothing by it.
    pub(super) startup: Option<ProcessTime>,
}

impl<'a> Files<'a> {
    pub(super) fn new(pool: &'a Pool<'a>) -> Self {
        Self { pool, written: BTreeMap::new() }
    }

    pub(super) fn of(&self, sizing: Sizing) -> &BoardFile {
        &self.written[&sizing.boards]
    }

    /// A program gets all the boards, or with `hides_start_up` only as many as it needs for that.
    pub(super) fn size(&mut self, runner: &Runner, program: &Program, hides_start_up: bool) -> Result<Sizing> {
        let startup = self.startup(runner, program)?;
        let wanted = startup.map_or(0, |time| STARTUPS_IN_A_RUN * time.0).max(SHORTEST_RUN_NS);
        let all = self.pool.key.len();
        let mut boards = if hides_start_up { all.div_ceil(SMALLEST_SHARE) } else { all };
        while boards < all {
            let Some(took) = self.time(runner, program, boards)?.filter(|took| took.0 < wanted) else { break };
            boards = all.min(boards * (wanted.div_ceil(took.0.max(1)) as usize).next_power_of_two());
        }
        self.write(boards)?;
        Ok(Sizing { boards, startup })
    }

    fn startup(&mut self, runner: &Runner, program: &Program) -> Result<Option<ProcessTime>> {
        let mut times = Vec::new();
        for _ in 0..STARTUP_RUNS {
            let Some(time) = self.time(runner, program, 1)? else { return Ok(None) };
            times.push(time);
        }
        times.sort();
        Ok(Some(times[STARTUP_RUNS / 2]))
    }

    fn time(&mut self, runner: &Runner, program: &Program, boards: usize) -> Result<Option<ProcessTime>> {
        let attempt = runner.run(program, self.write(boards)?.path(), boards)?;
        Ok(attempt.failure.is_none().then_some(attempt.time))
    }

    fn write(&mut self, boards: usize) -> Result<&BoardFile> {
        Ok(match self.written.entry(boards) {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(place) => place.insert(BoardFile::of(self.pool, 0..boards)?),
        })
    }
}
