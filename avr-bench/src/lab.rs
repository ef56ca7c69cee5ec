use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use boardjudge_solvers::Rules;

use crate::calibration::calibrate;
use crate::compile::{Build, Sources};
use crate::elf::Program;
use crate::firmware::Origin;
use crate::simulate::Simulation;
use crate::toolchain::Toolchain;
use crate::{Calibrated, Call, Chip, Direct, Error, Failure, FailureKind, Firmware, Launcher, Level, Size, Workload};

/// The compiler and the simulator, ready to measure.
pub struct Lab {
    toolchain: Toolchain,
    calibrations: Mutex<BTreeMap<Chip, Vec<Calibrated>>>,
}

/// One firmware on one chip.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// What is measured.
    pub firmware: &'a Firmware,
    /// Where it runs.
    pub chip: Chip,
    /// The rules that sources are compiled for.
    pub rules: Rules,
    /// The optimisation level, if not the firmware's default.
    pub level: Option<Level>,
    /// The cycles allowed for one call, if not the workload's default.
    pub budget: Option<u64>,
    /// What runs the compiler and the simulator.
    pub launcher: &'a dyn Launcher,
    /// Told how many more items are done, each time that some are.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

impl<'a> Trial<'a> {
    /// A trial of trusted firmware, with the default level and budget.
    pub fn new(firmware: &'a Firmware, chip: Chip, rules: Rules) -> Self {
        Self { firmware, chip, rules, level: None, budget: None, launcher: &Direct, progress: &|_| {} }
    }
}

/// What came of a trial.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measurement<A> {
    /// The program's size, if it could be loaded.
    pub size: Option<Size>,
    /// The calls in the order of the items, or the failure that came before any. A workload that stops at a fault
    /// has that fault last.
    pub calls: Result<Vec<Result<Call<A>, Failure>>, Failure>,
    /// The cycles spent in each function, without those it calls, most first. Empty after a fault.
    pub profile: Vec<(String, u64)>,
}

impl<A> Measurement<A> {
    /// Every call, or else the first failure.
    pub fn into_calls(self) -> Result<Vec<Call<A>>, Failure> {
        self.calls?.into_iter().collect()
    }

    fn failed(size: Option<Size>, failure: Failure) -> Self {
        Self { size, calls: Err(failure), profile: Vec::new() }
    }
}

impl Lab {
    /// Finds the tools and compiles the runner, which takes a moment. Fails with [`Error::MissingTool`].
    pub fn open() -> Result<Self, Error> {
        Ok(Self { toolchain: Toolchain::find()?, calibrations: Mutex::default() })
    }

    /// The version of each tool.
    pub fn versions(&self) -> &BTreeMap<String, String> {
        &self.toolchain.versions
    }

    /// Checks the simulator on routines of known cost, once for each chip. [`Lab::measure`] does this by itself.
    pub fn calibrate(&self, chip: Chip) -> Result<Vec<Calibrated>, Error> {
        // The lock is not held while calibrating, since a waiting rayon thread may take up another trial.
        let calibrations = || self.calibrations.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(done) = calibrations().get(&chip) {
            return Ok(done.clone());
        }
        let done = calibrate(&self.toolchain, chip, &Direct)?;
        calibrations().insert(chip, done.clone());
        Ok(done)
    }

    /// Builds the firmware, and calls it on each item of the workload.
    pub fn measure<W: Workload>(&self, trial: &Trial, workload: &W) -> Result<Measurement<W::Answer>, Error> {
        self.calibrate(trial.chip)?;
        if trial.firmware.built_in().is_some() {
            return self.attempt(trial, workload);
        }
        self.attempt(trial, workload).or_else(|_| self.attempt_again(trial, workload))
    }

    /// An error must not be blamed on the firmware if the machine caused it, nor stop the judge if the firmware did.
    /// It is the firmware's if it comes back straight after the same launcher has measured the calibration.
    fn attempt_again<W: Workload>(&self, trial: &Trial, workload: &W) -> Result<Measurement<W::Answer>, Error> {
        calibrate(&self.toolchain, trial.chip, trial.launcher)?;
        Ok(self.attempt(trial, workload).unwrap_or_else(|error| {
            let log = std::error::Error::source(&error).unwrap_or(&error).to_string();
            let message = "the compiler or the simulator fails on it, though both work on other firmware";
            Measurement::failed(None, Failure { log, ..FailureKind::ToolFailed.because(message) })
        }))
    }

    fn attempt<W: Workload>(&self, trial: &Trial, workload: &W) -> Result<Measurement<W::Answer>, Error> {
        let interface = workload.interface();
        let program = match self.load(trial, interface.function)? {
            Ok(program) => program,
            Err(failure) => return Ok(Measurement::failed(None, failure)),
        };
        let budget = trial.budget.unwrap_or(interface.budget);
        let runner = &self.toolchain.runner;
        let simulation = Simulation { program: &program, runner, launcher: trial.launcher, budget };
        let size = Some(program.size);
        Ok(match simulation.run(workload, trial.progress)? {
            Ok(done) => Measurement { size, calls: Ok(done.calls), profile: program.symbols.profile(&done.cycles_at) },
            Err(failure) => Measurement::failed(size, failure),
        })
    }

    fn load(&self, trial: &Trial, function: &str) -> Result<Result<Program, Failure>, Error> {
        let level = trial.level.or(trial.firmware.default_level()).unwrap_or_default();
        let build = Build { chip: trial.chip, level, rules: trial.rules, functions: &[function] };
        let compile = |sources: &Sources| {
            let elf = build.run(sources, &self.toolchain, trial.launcher)?;
            Ok(elf.and_then(|elf| Program::parse(&elf, trial.chip)))
        };
        match &trial.firmware.0 {
            Origin::BuiltIn(built_in) => compile(&built_in.sources(trial.rules)?),
            Origin::Sources(sources) => compile(sources),
            Origin::Elf(elf) => Ok(Program::parse(elf, trial.chip)),
        }
    }
}
