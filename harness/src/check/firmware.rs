//! Firmware on a simulated chip. It is built once, and its ELF serves every run.

use std::time::Instant;

use anyhow::{Context, Result};
use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{self as avr, FailureKind, Firmware, Options, RunConfig, Testbench};
use boardjudge_reports::record::Status;
use itertools::Itertools;

use super::validator::{Reply, Shape, Validator};
use super::{Line, Terms};
use crate::avr::Candidate;
use crate::entry::Failure;
use crate::sandbox::Sandbox;
use crate::temporary::no_room;

pub(super) struct Simulated<'a> {
    testbench: Testbench,
    firmware: Firmware,
    terms: &'a Terms,
    sandbox: &'a Sandbox,
}

impl<'a> Simulated<'a> {
    pub(super) fn build(
        candidate: Candidate,
        options: Options,
        terms: &'a Terms,
        sandbox: &'a Sandbox,
    ) -> Result<Result<Self, Failure>> {
        let simulated = Self { testbench: Testbench::open()?, firmware: candidate.firmware, terms, sandbox };
        let options = options.flags(candidate.flags).profiled();
        let (measured, profile) = simulated.testbench.measure_with(&simulated.config(), &options, &Boards(&[]))?;
        if let Err(failure) = measured.calls {
            return Ok(Err(Failure { status: Status::BuildFailed, ..failed(failure) }));
        }
        let elf = tempfile::NamedTempFile::new().with_context(no_room)?;
        std::fs::write(&elf, profile.context("a program that loads has a profile")?.elf).with_context(no_room)?;
        Ok(Ok(Self { firmware: Firmware::open(elf.path())?, ..simulated }))
    }

    fn config(&self) -> RunConfig<'_> {
        let usual = RunConfig::new(&self.firmware, self.terms.mcu, self.terms.rules);
        RunConfig { budget: Some(self.terms.cycle_budget), launcher: self.sandbox, ..usual }
    }
}

impl Validator for Simulated<'_> {
    fn shape(&self) -> Shape {
        Shape::Firmware
    }

    /// The cycle budget is its time limit.
    fn ask(&self, lines: &[Line], _: &[usize], _: f64) -> Result<Reply> {
        let (lines, start) = (lines.iter().map(Vec::as_slice).collect_vec(), Instant::now());
        let calls =
            self.testbench.measure(&self.config(), &Boards(&lines))?.calls.unwrap_or_else(|failure| vec![Err(failure)]);
        let answers = calls.iter().map_while(|call| Some(call.as_ref().ok()?.answer)).collect();
        Ok(Reply {
            answers,
            failure: calls.into_iter().find_map(Result::err).map(failed),
            seconds: start.elapsed().as_secs_f64(),
        })
    }
}

fn failed(failure: avr::Failure) -> Failure {
    let status = if failure.kind == FailureKind::CycleBudget { Status::TimeLimit } else { Status::Crashed };
    Failure { status, reason: failure.kind.sentence().to_owned(), log: format!("{failure}\n{}", failure.log) }
}
