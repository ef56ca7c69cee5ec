//! Tests one entry thoroughly, for `check`.
//!
//! A [`validator`] is an entry on the [`host`] or [`firmware`] on a chip. The [`search`] gives it the [`suites`], and keeps
//! a [`case`] of each kind of failure. [`examine`] has each one shrunk ([`shrink`]) and named ([`known`]). The result
//! is a [`Report`], which [`exports`] also writes for CI systems and Gradescope.

mod case;
mod examine;
mod exports;
mod firmware;
mod host;
mod known;
mod report;
mod search;
mod shrink;
mod suites;
mod terms;
mod validator;
mod words;

#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_avr_bench::{BuiltIn, Options};
use boardjudge_reports::record::Status;
use itertools::Itertools;

use crate::entry::{self, Kind, Runner, Submission};
use crate::sandbox::Sandbox;
use crate::{avr, terminal};
use case::Symptom;
use examine::Examiner;
use firmware::Simulated;
use host::Host;
pub(crate) use report::Report;
pub(crate) use terms::Terms;

type Line = Vec<u8>;

/// The challenge's file has this many boards, so a whole program need have no room for more.
const PROGRAM_BOARDS: usize = 10_000;
/// The part of the time that goes to the sanitizers.
const SANITIZED_SHARE: f64 = 0.2;

pub(crate) struct Check {
    pub(crate) terms: Terms,
    pub(crate) sandbox: Sandbox,
    pub(crate) seed: u64,
    pub(crate) time: Duration,
    /// Whether firmware runs on this machine instead of its chip.
    pub(crate) on_host: bool,
    pub(crate) firmware_options: Options,
}

impl Check {
    pub(crate) fn run(&self, path: &Path) -> Result<Report> {
        let Terms { rules, limits, cores, clock, ref languages, .. } = self.terms;
        let examiner = Examiner::new(rules, self.seed)?;
        if path.to_str().and_then(BuiltIn::by_name).is_some() && !path.exists() {
            return self.firmware(path, &examiner);
        }
        let found = path.canonicalize().with_context(|| format!("cannot read the entry {}", path.display()))?;
        let mut submission = Submission::open(&found)?;
        submission.warnings.iter().for_each(|warning| terminal::warn(format!("{}: {warning}", path.display())));
        let runner =
            Runner::new(self.sandbox.clone(), languages.clone(), entry::Terms { rules, limits, cores, clock })?;
        let kind = runner.kind(&submission);
        match kind {
            Ok(Kind::Firmware) if !self.on_host => return self.firmware(&found, &examiner),
            Ok(Kind::Answers(_)) => {
                bail!("{} is not a program; mark an answer file with `boardjudge score`", path.display())
            }
            _ => {}
        }

        let mut report = Report::new(&submission.name, rules, self.seed);
        let program = match runner.build(&submission)? {
            Ok(program) => program,
            Err(failure) => {
                let is_machines = failure.status == Status::Unavailable && kind.is_ok();
                ensure!(!is_machines, "cannot build {}: {}", path.display(), failure.reason);
                return Ok(report.not_built(&failure));
            }
        };
        let host =
            Host { runner: &runner, program, most_boards: PROGRAM_BOARDS.min(self.terms.boards as usize).max(1000) };
        let is_c = kind.is_ok_and(|kind| matches!(kind, Kind::Firmware) || ["c", "cpp"].contains(&kind.language()));
        let sanitized_time = self.time.mul_f64(if is_c { SANITIZED_SHARE } else { 0.0 });
        let (tried, findings) = examiner.examine(&host, self.time - sanitized_time, &[])?;
        let reported = findings.iter().flat_map(|finding| finding.symptoms.clone()).collect_vec();
        report.add_suites(tried, findings);

        let hangs = reported.contains(&Symptom::Failed(Status::TimeLimit));
        if is_c && !hangs {
            match host.sanitized(&mut submission)? {
                Ok(sanitized) => report.add_sanitized(examiner.examine(&sanitized, sanitized_time, &reported)?),
                Err(reason) => report.skip_sanitizers(reason),
            }
        }
        if self.terms.is_from_kit && !hangs {
            let lines = suites::generated(self.terms.boards, self.seed, rules)?;
            report.add_trial(&lines, &host.run(&host.program, &lines)?);
        }
        Ok(report)
    }

    fn firmware(&self, path: &Path, examiner: &Examiner) -> Result<Report> {
        let candidate = avr::open_candidates(&[path.to_owned()], "validate", self.terms.rules)?.remove(0);
        let mut report = Report::new(&candidate.name, self.terms.rules, self.seed);
        match Simulated::build(candidate, self.firmware_options.clone(), &self.terms, &self.sandbox)? {
            Ok(simulated) => {
                let (tried, findings) = examiner.examine(&simulated, self.time, &[])?;
                report.add_suites(tried, findings);
                Ok(report)
            }
            Err(failure) => Ok(report.not_built(&failure)),
        }
    }
}
