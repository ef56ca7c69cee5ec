//! Tests one entry thoroughly, for `check`.
//!
//! The boards come from `boardjudge_search`. The result is a [`Report`], which [`exports`] also writes for CI systems and
//! Gradescope. [`prediction`] gives the grade that a kit's contest would.

mod exports;
mod prediction;
mod report;
mod settings;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use boardjudge_entry::{Artifact, BuildOptions, Built, Conditions, Failure, Kind, Runner, Submission};
use boardjudge_reports::live::Finding;
use boardjudge_reports::record::Status;
use boardjudge_sandbox::Sandbox;
use itertools::Itertools;

use crate::contest::kit_terms::GradingTerms;
use boardjudge_search::case::Symptom;
use boardjudge_search::examine::Examiner;
use boardjudge_search::firmware::Simulated;
use boardjudge_search::host::Host;
use boardjudge_search::suites;
use boardjudge_search::words::Problem;
pub(crate) use exports::gradescope_zero;
pub(crate) use report::Report;
pub(crate) use settings::Settings;

/// The part of the time that goes to the sanitizers.
const SANITIZED_SHARE: f64 = 0.2;

pub(crate) struct Check {
    pub(crate) settings: Settings,
    pub(crate) sandbox: Sandbox,
    pub(crate) seed: u64,
    pub(crate) time: Duration,
    pub(crate) options: BuildOptions,
    /// Whether the user gave a flag that only firmware takes.
    pub(crate) expects_firmware: bool,
    /// Whether the report needs a grade, even without a kit that has a scheme.
    pub(crate) needs_grade: bool,
}

impl Check {
    /// Tests the program that would be judged, and each other solution that the entry holds.
    pub(crate) fn run(&self, path: &Path) -> Result<Report> {
        let Settings { conditions, ref languages, .. } = self.settings;
        let examiner = Examiner::new(conditions.rules, self.seed)?;
        let runner = Runner::new(self.sandbox.clone(), languages.clone(), conditions)?;
        let blank = |name: &str| Report::new(name, conditions.rules, self.seed);
        if let Some(built_in) = crate::avr::built_in_at(path).filter(|_| !path.exists()) {
            ensure!(!self.options.on_host, "built-in firmware runs only on its chip; leave --host out");
            ensure!(
                built_in.workloads().contains(&"validate"),
                "{} has no `validate` function to check",
                built_in.name()
            );
            built_in.check_rules(conditions.rules)?;
            let firmware = &runner.link(&built_in.into(), &self.options.for_firmware()?)??;
            let mut report = blank(built_in.name());
            report.add_suites(examiner.examine(&Simulated { runner: &runner, firmware }, self.time, &[])?);
            return Ok(report);
        }

        let submission = Submission::open_named(path)?;
        let kind = runner.kind(&submission);
        ensure!(
            !self.expects_firmware || matches!(kind, Ok(Kind::Firmware) | Err(_)),
            "--mcu and --host are for firmware, and {} is none; leave them out",
            path.display()
        );
        let built = runner.build(&submission, &self.options)?;
        if let Some(lack) = built.as_ref().err().filter(|failure| failure.status == Status::Unavailable && kind.is_ok())
        {
            bail!("cannot build {}: {}", path.display(), lack.reason);
        }
        let rivals = built.as_ref().map_or(&[][..], |built| &built.rivals);
        let time = self.time / (1 + rivals.len() as u32);
        let mut report = self.examine(&runner, &examiner, &built, blank(&submission.name), time)?;
        for rival in rivals {
            report.add_rival(self.examine(&runner, &examiner, &rival.built, blank(&rival.name), time)?);
        }
        // With --host it is not the program that would be judged.
        let terms = self.settings.grading.clone().filter(|_| !self.options.on_host);
        if let Some(terms) = terms.or_else(|| self.needs_grade.then(GradingTerms::correctness_alone)) {
            report.prediction = Some(terms.predict(&runner, built.as_ref().ok(), self.seed)?);
        }
        Ok(report)
    }

    /// With a kit, a run under the contest's limits follows the suites.
    fn examine(
        &self,
        runner: &Runner,
        examiner: &Examiner,
        built: &Result<Built, Failure>,
        report: Report,
        time: Duration,
    ) -> Result<Report> {
        let Conditions { rules, boards, .. } = self.settings.conditions;
        let built = match built {
            Ok(built) => built,
            Err(failure) => return Ok(report.not_built(failure)),
        };
        let mut report = examine(runner, examiner, built, report, time)?;
        if let Some(host) = Host::of(runner, &built.artifact).filter(|_| self.settings.is_from_kit && !report.hangs) {
            let lines = suites::generated(boards, self.seed, rules)?;
            report.add_trial(&lines, &host.run(&host.program, &lines)?);
        }
        Ok(report)
    }
}

/// What the tests of `check` find in an entry that runs, in the form that a page shows.
pub(crate) fn findings(runner: &Runner, built: &Built, seed: u64, time: Duration) -> Result<Vec<Finding>> {
    let rules = runner.conditions().rules;
    let report = examine(runner, &Examiner::new(rules, seed)?, built, Report::new("", rules, seed), time)?;
    let finding = |problem: Problem| Finding { title: problem.title, remarks: problem.remarks, board: problem.shown };
    Ok(report.problems.into_iter().map(finding).collect())
}

/// Runs the suites on one program, and again under the sanitizers.
fn examine(runner: &Runner, examiner: &Examiner, built: &Built, mut report: Report, time: Duration) -> Result<Report> {
    report.set_build(built);
    if let Artifact::Firmware(firmware) = &built.artifact {
        report.add_suites(examiner.examine(&Simulated { runner, firmware }, time, &[])?);
        return Ok(report);
    }
    let Some(host) = Host::of(runner, &built.artifact) else {
        bail!("{} is not a program; mark an answer file with `boardjudge score`", built.build.program)
    };
    let is_c = ["c", "cpp"].contains(&built.language.as_str());
    let sanitized_time = time.mul_f64(if is_c { SANITIZED_SHARE } else { 0.0 });
    let (tried, findings) = examiner.examine(&host, time - sanitized_time, &[])?;
    let reported = findings.iter().flat_map(|finding| finding.symptoms.clone()).collect_vec();
    report.add_suites((tried, findings));

    report.hangs = reported.contains(&Symptom::Failed(Status::TimeLimit));
    if is_c && !report.hangs {
        match host.sanitized(built)? {
            Ok(sanitized) => report.add_sanitized(examiner.examine(&sanitized, sanitized_time, &reported)?),
            Err(reason) => report.skip_sanitizers(reason),
        }
    }
    Ok(report)
}
