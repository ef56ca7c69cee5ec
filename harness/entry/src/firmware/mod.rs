//! Builds AVR firmware for the chip or for this machine, and simulates it.

mod files;

use anyhow::{Result, bail};
use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{self as avr, Call, Error, FailureKind, Firmware, RunConfig, Testbench};
use boardjudge_reports::record::{Cycles, Status};
use boardjudge_solvers::Verdict;

use crate::candidates::{Candidate, Route};
use crate::options::Applied;
use crate::{Artifact, BuildOptions, Built, Confined, Failure, Runner, Submission, split_failure};
pub(crate) use files::has_word;

/// What firmware did on some boards.
#[derive(Default)]
pub struct Simulation {
    /// One for each board up to the first fault. It is `None` where the function returned anything but I, V or C.
    pub answers: Vec<Option<Verdict>>,
    pub cycles: Cycles,
    pub failure: Option<Failure>,
}

impl Extend<Result<Call<Option<Verdict>>, avr::Failure>> for Simulation {
    fn extend<I: IntoIterator<Item = Result<Call<Option<Verdict>>, avr::Failure>>>(&mut self, calls: I) {
        for call in calls {
            match call {
                Ok(call) => {
                    self.answers.push(call.answer);
                    self.cycles.0 += call.cycles;
                }
                Err(fault) => self.failure = Some(failed(fault, &format!(" on line {}", self.answers.len() + 1))),
            }
        }
    }
}

impl Runner {
    pub fn simulate(&self, firmware: &Firmware, lines: &[&[u8]]) -> Result<Simulation> {
        let launcher = Confined(self.sandbox.clone());
        let calls = self.testbench()?.measure_into(&self.config(firmware, &launcher), &Boards(lines))?.calls;
        Ok(calls.unwrap_or_else(|failure| Simulation { failure: Some(failed(failure, "")), ..Simulation::default() }))
    }

    /// Compiles and links firmware for the contest's chip.
    pub fn link(&self, firmware: &Firmware, options: &avr::Options) -> Result<Result<Firmware, Failure>> {
        let launcher = Confined(self.sandbox.clone());
        let config = RunConfig { options, ..self.config(firmware, &launcher) };
        split_failure(self.testbench().and_then(|testbench| match testbench.build(&config, &Boards(&[])) {
            Err(missing @ Error::MissingArduino) => bail!(Failure::unavailable(missing.to_string())),
            built => Ok(built?.map_err(|failure| failed(failure, ""))?),
        }))
    }

    /// The sources of the firmware that counts as the entry, and their flags, to be built for any chip and workload.
    pub fn firmware_sources(&self, submission: &Submission) -> Result<(Firmware, Vec<String>)> {
        submission.refusal.clone().map_or(Ok(()), Err)?;
        let chosen = match &submission.firmware_candidates()[..] {
            [_, _, ..] if submission.is_firmware() => self.build(submission, &BuildOptions::default())??.candidate,
            _ => Candidate::new(&submission.name, submission.clone(), Route::Firmware),
        };
        Ok((chosen.open_firmware()?, submission.manifest.flags.clone()))
    }

    pub(crate) fn build_firmware(&self, candidate: &Candidate, options: &BuildOptions) -> Result<Built> {
        if options.on_host {
            return self.build_firmware_for_host(candidate, options);
        }
        let sources = candidate.open_firmware()?;
        let own_flags = &candidate.submission.manifest.flags;
        let is_linked = sources.language() == "elf";
        if is_linked && !own_flags.is_empty() {
            bail!(Failure::build("Its entry.toml has `flags`, but an ELF is not compiled again; remove them."));
        }
        let elf = self.link(&sources, &options.for_firmware()?.flags(own_flags))??;
        let mut built = Built::new(Artifact::Firmware(elf), "avr", candidate, options);
        built.tools = self.testbench()?.versions().clone();
        if !is_linked {
            let level = sources.default_level().map(|level| level.flag().to_owned());
            built.build.compiler = Some("avr-gcc".to_owned());
            built.build.version = built.tools.get("avr-gcc").cloned();
            built.build.flags = level.iter().chain(&options.cflags).chain(own_flags).cloned().collect();
            built.applied = Applied { cc: false, cflags: true, include: true };
        }
        Ok(built)
    }

    /// Firmware in portable C or C++, as a function entry.
    fn build_firmware_for_host(&self, candidate: &Candidate, options: &BuildOptions) -> Result<Built> {
        let mut portable = candidate.submission.clone();
        portable
            .files
            .retain(|file| !matches!(self.languages.of_file(file), Some(name) if name != "c" && name != "cpp"));
        let language = portable.main_language(&self.languages).filter(|_| portable.with_extension(&["ino"]).is_empty());
        let language =
            language.ok_or_else(|| Failure::build("It is firmware for the AVR alone; use `boardjudge avr`."))?;
        portable.manifest.language = Some(language.to_owned());
        let further = ["-D__flash=", "-I.driver/firmware", ".driver/firmware/firmware.c"].map(str::to_owned);
        portable.manifest.flags.extend(avr::rule_macros(self.conditions.rules).into_iter().chain(further));
        self.build_function(candidate, &portable, &candidate.name, None, options)
    }

    fn testbench(&self) -> Result<&Testbench> {
        match self.testbench.get_or_try_init(Testbench::open) {
            Err(missing @ Error::MissingTool(_)) => bail!(Failure::unavailable(missing.to_string())),
            other => Ok(other?),
        }
    }

    fn config<'a>(&self, firmware: &'a Firmware, launcher: &'a Confined) -> RunConfig<'a> {
        let usual = RunConfig::new(firmware, self.conditions.chip, self.conditions.rules);
        RunConfig { budget: Some(self.conditions.cycle_budget), launcher, ..usual }
    }
}

/// The reason may be published while the boards are secret. Firmware could spell a board in an address, a function's
/// name or the line on which it stops, so those go in the log.
fn failed(failure: avr::Failure, place: &str) -> Failure {
    let status = match failure.kind {
        FailureKind::CycleBudget => Status::TimeLimit,
        FailureKind::TooBig | FailureKind::StackOverflow => Status::MemoryLimit,
        _ if failure.function.is_some() => Status::Crashed,
        _ => Status::BuildFailed,
    };
    let log = format!("{}{place}: {failure}\n{}", failure.kind.name(), failure.log).trim_end().to_owned();
    Failure { status, reason: failure.kind.sentence().to_owned(), log }
}
