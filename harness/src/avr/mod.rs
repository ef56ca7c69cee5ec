//! Measures firmware for `avr` and `demo`, using the avr-bench library.
//!
//! A [`Simulations`] runs [`candidates`] on one of the [`workloads`] and fills in the record.

mod candidates;
mod positions;
pub(crate) mod profiles;
mod workloads;

use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_avr_bench::{Call, Chip, Error, Failure, Measurement, Options, RunConfig, Testbench};
use boardjudge_datasets::Dataset;
use boardjudge_entry::Confined;
use boardjudge_reports::record::avr::{Avr, Measured, Memory};
use boardjudge_reports::record::{Cycles, Record};
use boardjudge_solvers::Verdict;
use itertools::Itertools;
use rayon::prelude::*;

pub(crate) use candidates::{Candidate, at_levels, built_in_at, built_in_for, open_candidates};
pub(crate) use positions::PositionSet;
pub(crate) use workloads::{Recorded, Validation};

use boardjudge_base::terminal;
use boardjudge_sandbox::Sandbox;

/// Which firmware to measure, where, and how.
pub(crate) struct Simulations<'a> {
    pub(crate) candidates: &'a [Candidate],
    pub(crate) chips: &'a [Chip],
    /// The cycles allowed for one call, if not the workload's default.
    pub(crate) budget: Option<u64>,
    /// Where firmware that is not built in is compiled and simulated.
    pub(crate) sandbox: Option<&'a Sandbox>,
    pub(crate) options: Options,
}

impl Simulations<'_> {
    /// Measures each candidate on each chip, and adds the results and the tools to the run. Gives the files of any profiles.
    pub(crate) fn measure(
        &self,
        testbench: &Testbench,
        workload: &impl Recorded,
        run: &mut Record,
    ) -> Result<Vec<profiles::Kept>> {
        let calibrate = |&chip: &Chip| {
            let routines =
                testbench.calibrate(chip)?.into_iter().map(|done| (done.routine.to_owned(), Cycles(done.cycles)));
            Ok((chip.to_string(), routines.collect()))
        };
        let calibration: BTreeMap<_, _> = self.chips.par_iter().map(calibrate).collect::<Result<_>>()?;

        let pairs = self.candidates.iter().cartesian_product(self.chips).collect_vec();
        let bar = terminal::progress((pairs.len() * workload.record().items() as usize) as u64);
        bar.set_message("simulating");
        let confined = self.sandbox.cloned().map(Confined);
        let progress = &|items| bar.inc(items as u64);
        let measure = |&(candidate, &chip): &(&Candidate, &Chip)| {
            let Candidate { name, firmware, level, flags } = candidate;
            let options = &self.options.clone().flags(flags);
            let mut config = RunConfig {
                level: *level,
                budget: self.budget,
                options,
                progress,
                ..RunConfig::new(firmware, chip, run.rules)
            };
            if let Some(confined) = confined.as_ref().filter(|_| firmware.built_in().is_none()) {
                config.launcher = confined;
            }
            let mut measurement = testbench.measure_into(&config, &workload.calls())?;
            let profile = measurement.profile.take();
            Ok((record(name, &config, workload, measurement), profile))
        };
        let (measured, found): (Vec<_>, Vec<_>) = pairs.par_iter().map(measure).collect::<Result<_>>()?;

        let (rules, mut kept) = (run.rules, Vec::new());
        let kinds = std::cell::LazyCell::new(|| workload.kinds(rules));
        for (found, measured) in found.into_iter().zip(&measured).filter_map(|(found, one)| Some((found?, one))) {
            let (profile, files) = profiles::record(found, measured, &kinds);
            run.profiles.push(profile);
            kept.extend(files);
        }

        let mut avr = Avr { workload: workload.record(), calibration, measured };
        workload.complete(&mut avr);
        run.avr = Some(avr);
        run.tools.extend(testbench.versions().clone());
        run.tools.extend(self.sandbox.and_then(Sandbox::tool));
        Ok(kept)
    }
}

/// What a workload keeps of its calls, and the most RAM that any of them took.
#[derive(Default)]
struct Peaks<K> {
    kept: K,
    heap_bytes: u32,
    stack_bytes: Option<u32>,
}

impl<A, K: Extend<Result<Call<A>, Failure>>> Extend<Result<Call<A>, Failure>> for Peaks<K> {
    fn extend<I: IntoIterator<Item = Result<Call<A>, Failure>>>(&mut self, calls: I) {
        for call in calls {
            if let Ok(call) = &call {
                self.heap_bytes = self.heap_bytes.max(call.heap_bytes);
                self.stack_bytes = self.stack_bytes.max(Some(call.stack_bytes));
            }
            self.kept.extend([call]);
        }
    }
}

fn record<W: Recorded>(
    name: &str,
    config: &RunConfig,
    workload: &W,
    measurement: Measurement<Peaks<W::Kept>>,
) -> Measured {
    let memory = memory(&measurement, config.chip);
    let (results, failure) = match measurement.calls {
        Ok(calls) => workload.results(calls.kept),
        Err(failure) => (workload.results(W::Kept::default()).0, Some(workloads::record_failure(failure, None))),
    };
    Measured {
        firmware: name.to_owned(),
        language: config.firmware.language().to_owned(),
        level: config.level.map(|level| level.flag().to_owned()),
        mcu: config.chip.to_string(),
        failure,
        memory,
        profile: measurement.functions.into_iter().map(|(function, cycles)| (function, Cycles(cycles))).collect(),
        results,
    }
}

fn memory<K>(measurement: &Measurement<Peaks<K>>, chip: Chip) -> Option<Memory> {
    let size = measurement.size?;
    let peaks = measurement.calls.as_ref().ok();
    Some(Memory {
        flash_bytes: size.flash_bytes.into(),
        static_ram_bytes: size.static_ram_bytes.into(),
        heap_bytes: peaks.map_or(0, |peaks| peaks.heap_bytes.into()),
        stack_bytes: peaks.and_then(|peaks| peaks.stack_bytes).map(u64::from),
        chip_flash_bytes: chip.flash_bytes().into(),
        chip_ram_bytes: chip.ram_bytes().into(),
    })
}

/// Measures the built-in validators on the default chip. Gives a sentence on each thing that had to be left out.
pub(crate) fn measure_built_in(run: &mut Record, boards: &Dataset, key: &[Verdict]) -> Result<Vec<String>> {
    let testbench = match Testbench::open() {
        Err(missing @ Error::MissingTool(_)) => return Ok(vec![format!("the AVR firmware is left out: {missing}")]),
        other => other?,
    };
    let (candidates, left_out) = built_in_for("validate", run.rules);
    let benchmark = Simulations {
        candidates: &candidates,
        chips: &[Chip::default()],
        budget: None,
        sandbox: None,
        options: Options::default(),
    };
    benchmark.measure(&testbench, &Validation { boards, key }, run)?;
    Ok(left_out)
}
