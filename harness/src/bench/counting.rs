//! Adds instruction counts and profiles to a benchmark's record, after the timing is over.

use anyhow::Result;
use boardjudge_entry::Runner;
use boardjudge_measure::Pool;
use boardjudge_measure::instructions::{COUNTED_BOARDS, Counter, Valgrind};
use boardjudge_reports::record::{Case, Clock, Record};
use boardjudge_sandbox::Sandbox;
use rayon::prelude::*;

use super::entries::Environment;
use super::lineup::Contender;

/// What `bench` is to count.
pub(crate) struct Counting {
    pub(crate) valgrind: Valgrind,
    /// Whether the entries are profiled too.
    profile: bool,
}

impl Counting {
    /// A run that is saved gets its counts unasked, if there is a valgrind.
    pub(crate) fn new(is_asked_for: bool, profile: bool, is_saved: bool) -> Result<Option<Self>> {
        let is_asked_for = is_asked_for || profile;
        let valgrind = if is_asked_for || is_saved { Valgrind::find_if(is_asked_for)? } else { None };
        Ok(valgrind.map(|valgrind| Self { valgrind, profile }))
    }

    /// Counts the entries, which the runner has built, and then these solvers.
    pub(super) fn add_to(
        self,
        record: &mut Record,
        entries: Option<(&Runner, &[Contender])>,
        solvers: &[&str],
        pool: &Pool,
    ) -> Result<()> {
        record.tools.insert("valgrind".to_owned(), self.valgrind.version.clone());
        let counter = Counter::new(self.valgrind, pool, COUNTED_BOARDS)?;
        if let Some((runner, entries)) = entries {
            let count = |entry: &Contender| entry.count(runner, &counter, has_failed(record, &entry.name));
            record.instructions = entries.par_iter().map(count).collect::<Result<_>>()?;
            let profile = |entry: &Contender| {
                entry.profile(runner, &counter, has_failed(record, &entry.name), pool, Some(record.rules))
            };
            record.profiles = entries.par_iter().filter(|_| self.profile).map(profile).collect::<Result<_>>()?;
        }
        // The solvers are this program's own code, so they need no sandbox.
        let runner = Environment::usual(record.rules, None).lineup(Sandbox::unconfined())?.runner;
        let count = |solver: &&str| {
            let function = runner.pace_setter(solver, Clock::Function)?;
            counter.count(solver, runner.sandbox(), Ok(&function), Clock::Function)
        };
        record.instructions.extend(solvers.par_iter().map(count).collect::<Result<Vec<_>>>()?);
        Ok(())
    }
}

fn has_failed(record: &Record, name: &str) -> bool {
    let mut series = record.bench.iter().flat_map(|bench| &bench.series);
    series.any(|series| series.name == name && series.case.name == Case::WHOLE && series.failure.is_some())
}
