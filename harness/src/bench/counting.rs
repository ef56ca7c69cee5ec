//! Adds instruction counts and profiles to a benchmark's record, after the timing is over.

use anyhow::Result;
use boardjudge_reports::record::{Case, InstructionCount, Record};
use itertools::Itertools;
use rayon::prelude::*;

use super::entries::{Entries, Row};
use boardjudge_measure::Pool;
use boardjudge_measure::instructions::{Counter, Valgrind};

/// What `bench` is to count.
pub(crate) struct Counting {
    valgrind: Valgrind,
    /// Whether solvers and whole programs get a row, as function entries always do.
    everything: bool,
    profile: bool,
}

impl Counting {
    /// A run that is saved gets the counts of its function entries unasked, if there is a valgrind.
    pub(crate) fn new(everything: bool, profile: bool, is_saved: bool) -> Result<Option<Self>> {
        let valgrind = match everything || profile {
            true => Some(Valgrind::find()?),
            false => is_saved.then(Valgrind::find).and_then(Result::ok),
        };
        Ok(valgrind.map(|valgrind| Self { valgrind, everything, profile }))
    }

    pub(super) fn add_to(
        self,
        record: &mut Record,
        entries: Option<&Entries>,
        solvers: &[&str],
        pool: &Pool,
    ) -> Result<()> {
        if !self.everything && entries.is_none() {
            return Ok(());
        }
        let (version, rules) = (self.valgrind.version.clone(), record.rules);
        let counter = Counter::new(self.valgrind, pool)?;
        for (runner, Row { name, built }) in
            entries.iter().flat_map(|all| all.rows.iter().map(|row| (&all.runner, row)))
        {
            let failed = has_failed(record, name);
            if self.everything || built.as_ref().is_ok_and(|built| built.artifact.function().is_some()) {
                record.instructions.push(counter.entry(name, runner.sandbox(), built, failed)?);
            }
            if self.profile {
                let mut profile = counter.profile(runner, built, failed, pool, rules)?;
                profile.name.clone_from(name);
                record.profiles.push(profile);
            }
        }
        if self.everything {
            let executable = std::env::current_exe()?;
            let counts = solvers.par_iter().map(|solver| counter.solver(solver, &executable, rules));
            record.instructions.extend(counts.collect::<Result<Vec<_>>>()?);
        }
        if !record.instructions.is_empty() {
            record.tools.insert("valgrind".to_owned(), version);
        }
        Ok(())
    }
}

fn has_failed(record: &Record, name: &str) -> bool {
    let mut series = record.bench.iter().flat_map(|bench| &bench.series);
    series.any(|series| series.name == name && series.case.name == Case::WHOLE && series.failure.is_some())
}

impl Entries {
    /// The counts of the old and the new entry of a comparison, whose times are in these records.
    pub(crate) fn count_sides(&self, counter: &Counter, records: &[Record; 2]) -> Result<Vec<InstructionCount>> {
        let sides = self.rows.iter().zip(records).collect_vec().into_par_iter();
        sides
            .map(|(Row { name, built }, record)| {
                counter.entry(name, self.runner.sandbox(), built, has_failed(record, name))
            })
            .collect()
    }
}
