//! Measures firmware for `avr`, `demo` and the AVR class of a contest.

mod candidates;
mod entry;
mod positions;
mod sandboxed;
mod workloads;

use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_avr_bench::{Chip, Direct, Error, Lab, Launcher, Measurement, Trial};
use boardjudge_reports::avr::{Avr, Measured, Memory};
use boardjudge_reports::record::{Cycles, Run};
use boardjudge_solvers::{Rules, Verdict};
use rayon::prelude::*;

pub(crate) use candidates::{Candidate, at_levels, built_in_for, open_candidates, without_repeats};
pub(crate) use entry::Simulator;
pub(crate) use positions::PositionSet;
pub(crate) use workloads::{Recorded, Validation};

use crate::sandbox::Sandbox;
use crate::terminal;

/// Which firmware to measure, where, and how.
pub(crate) struct Plan<'a> {
    pub(crate) candidates: &'a [Candidate],
    pub(crate) chips: &'a [Chip],
    /// The cycles allowed for one call, if not the workload's default.
    pub(crate) budget: Option<u64>,
    /// Where firmware that is not built in is compiled and simulated.
    pub(crate) sandbox: Option<&'a Sandbox>,
}

impl Plan<'_> {
    /// Measures each candidate on each chip, and adds the results and the tools to the run.
    pub(crate) fn measure(&self, lab: &Lab, workload: &impl Recorded, run: &mut Run) -> Result<()> {
        let calibrate = |&chip: &Chip| {
            let routines = lab.calibrate(chip)?.into_iter().map(|done| (done.routine.to_owned(), Cycles(done.cycles)));
            Ok((chip.to_string(), routines.collect()))
        };
        let calibration: BTreeMap<_, _> = self.chips.par_iter().map(calibrate).collect::<Result<_>>()?;

        let on_each_chip = |candidate| self.chips.iter().map(move |&chip| (candidate, chip));
        let trials: Vec<_> = self.candidates.iter().flat_map(on_each_chip).collect();
        let bar = terminal::progress((trials.len() * workload.record().items() as usize) as u64);
        bar.set_message("simulating");
        let measure =
            |&(candidate, chip)| self.trial(lab, workload, candidate, chip, run.rules, &|n| bar.inc(n as u64));
        let measured = trials.par_iter().map(measure).collect::<Result<_>>()?;

        let mut avr = Avr { workload: workload.record(), calibration, measured };
        workload.complete(&mut avr);
        run.avr = Some(avr);
        run.tools.extend(lab.versions().clone());
        run.tools.extend(self.sandbox.and_then(Sandbox::tool));
        Ok(())
    }

    fn trial(
        &self,
        lab: &Lab,
        workload: &impl Recorded,
        Candidate { name, firmware, level }: &Candidate,
        chip: Chip,
        rules: Rules,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Measured> {
        let launcher: &dyn Launcher = match self.sandbox {
            Some(sandbox) if firmware.built_in().is_none() => sandbox,
            _ => &Direct,
        };
        let trial = Trial { firmware, chip, rules, level: *level, budget: self.budget, launcher, progress };
        let measurement = lab.measure(&trial, &workload.calls())?;
        let memory = memory(&measurement, chip);
        let (results, failure) = match measurement.calls {
            Ok(calls) => workload.results(calls),
            Err(failure) => (workload.results(Vec::new()).0, Some(workloads::record_failure(failure, None))),
        };
        Ok(Measured {
            firmware: name.clone(),
            language: firmware.language().to_owned(),
            level: level.map(|level| level.flag().to_owned()),
            mcu: chip.to_string(),
            failure,
            memory,
            profile: measurement.profile.into_iter().map(|(function, cycles)| (function, Cycles(cycles))).collect(),
            results,
        })
    }
}

fn memory<A>(measurement: &Measurement<A>, chip: Chip) -> Option<Memory> {
    let size = measurement.size?;
    let calls = || measurement.calls.iter().flatten().flatten();
    Some(Memory {
        flash_bytes: size.flash_bytes.into(),
        static_ram_bytes: size.static_ram_bytes.into(),
        heap_bytes: calls().map(|call| call.heap_bytes.into()).max().unwrap_or(0),
        stack_bytes: calls().map(|call| call.stack_bytes.into()).max(),
        chip_flash_bytes: chip.flash_bytes().into(),
        chip_ram_bytes: chip.ram_bytes().into(),
    })
}

/// Measures the built-in validators on the default chip. Gives a sentence on each thing that had to be left out.
pub(crate) fn measure_built_in(run: &mut Run, lines: &[&[u8]], key: &[Verdict]) -> Result<Vec<String>> {
    let lab = match Lab::open() {
        Err(missing @ Error::MissingTool(_)) => return Ok(vec![format!("the AVR firmware is left out: {missing}")]),
        other => other?,
    };
    let (candidates, left_out) = built_in_for("validate", run.rules);
    let plan = Plan { candidates: &candidates, chips: &[Chip::default()], budget: None, sandbox: None };
    plan.measure(&lab, &Validation { lines, key }, run)?;
    Ok(left_out)
}
