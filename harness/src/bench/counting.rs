//! Adds instruction counts and profiles to a benchmark's record, after the timing is over.

use anyhow::Result;
use boardjudge_reports::record::{Case, InstructionCount, Record};
use itertools::Itertools;
use rayon::prelude::*;

use super::entries::Built;
use crate::instructions::{Counter, Valgrind};
use crate::measure::Pool;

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

    pub(super) fn add_to(self, record: &mut Record, built: Option<Built>, solvers: &[&str], pool: &Pool) -> Result<()> {
        if !self.everything && built.is_none() {
            return Ok(());
        }
        let (version, rules) = (self.valgrind.version.clone(), record.rules);
        let counter = Counter::new(self.valgrind, pool)?;
        if let Some(mut built) = built {
            for (name, mut submission) in std::mem::take(&mut built.submissions) {
                let Some((_, program)) = built.all().find(|(other, _)| *other == name) else { continue };
                let failed = has_failed(record, &name);
                if self.everything || program.as_ref().is_ok_and(|program| program.warm_up.is_some()) {
                    record.add_instructions([counter.entry(&name, built.runner.sandbox(), program, failed)?]);
                }
                if self.profile {
                    let mut profile =
                        counter.profile(&built.runner, &mut submission, (program, failed), pool, rules)?;
                    profile.name = name;
                    record.add_profile(profile);
                }
            }
        }
        if self.everything {
            let executable = std::env::current_exe()?;
            let counts = solvers.par_iter().map(|solver| counter.solver(solver, &executable, rules));
            record.add_instructions(counts.collect::<Result<Vec<_>>>()?);
        }
        if !record.instructions().is_empty() {
            record.tools.insert("valgrind".to_owned(), version);
        }
        Ok(())
    }
}

fn has_failed(record: &Record, name: &str) -> bool {
    let mut series = record.bench.iter().flat_map(|bench| &bench.series);
    series.any(|series| series.name == name && series.case.name == Case::WHOLE && series.failure.is_some())
}

impl Built {
    /// The counts of the old and the new entry of a comparison, whose times are in these records.
    pub(crate) fn count_sides(&self, counter: &Counter, records: &[Record; 2]) -> Result<Vec<InstructionCount>> {
        let sides = self.all().zip(records).collect_vec().into_par_iter();
        sides
            .map(|((name, built), record)| counter.entry(name, self.runner.sandbox(), built, has_failed(record, name)))
            .collect()
    }
}
