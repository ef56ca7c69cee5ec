//! The crate's entry point. A [`Testbench`] compiles firmware, simulates it, and returns a [`Measurement`].

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use boardjudge_solvers::Rules;

use crate::calibration::calibrate;
use crate::chess::{self, Task};
use crate::compile::{Build, Sources};
use crate::elf::Program;
use crate::firmware::Origin;
use crate::profile::Loaded;
use crate::simulate::Simulation;
use crate::toolchain::Toolchain;
use crate::{
    Calibrated, Call, Chip, Direct, Error, Failure, FailureKind, Firmware, Launcher, Level, Options, Profile, Size,
    Workload,
};

/// The compiler and the simulator, ready to measure.
pub struct Testbench {
    toolchain: Toolchain,
    calibrations: Mutex<BTreeMap<Chip, Vec<Calibrated>>>,
}

/// Which firmware to measure, on which chip, and how.
#[derive(Clone, Copy)]
pub struct RunConfig<'a> {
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

impl<'a> RunConfig<'a> {
    /// Settings for trusted firmware, with the default level and budget.
    pub fn new(firmware: &'a Firmware, chip: Chip, rules: Rules) -> Self {
        Self { firmware, chip, rules, level: None, budget: None, launcher: &Direct, progress: &|_| {} }
    }
}

/// What one firmware did on one chip.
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
}

/// A [`Measurement`] whose calls went into a collection of the caller's choice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collected<C> {
    /// As [`Measurement::size`].
    pub size: Option<Size>,
    /// The collection, or the failure that came before any call.
    pub calls: Result<C, Failure>,
    /// As [`Measurement::profile`].
    pub profile: Vec<(String, u64)>,
}

impl<C> Collected<C> {
    fn failed(size: Option<Size>, failure: Failure) -> Self {
        Self { size, calls: Err(failure), profile: Vec::new() }
    }
}

impl Testbench {
    /// Finds the tools and compiles the runner, which takes a moment. Fails with [`Error::MissingTool`].
    pub fn open() -> Result<Self, Error> {
        Ok(Self { toolchain: Toolchain::find()?, calibrations: Mutex::default() })
    }

    /// The version of each tool.
    pub fn versions(&self) -> &BTreeMap<String, String> {
        &self.toolchain.versions
    }

    /// Checks the simulator on routines of known cost, once for each chip. [`Testbench::measure`] does this by itself.
    pub fn calibrate(&self, chip: Chip) -> Result<Vec<Calibrated>, Error> {
        // The lock is not held while calibrating, since a waiting rayon thread may take up another measurement.
        let calibrations = || self.calibrations.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(done) = calibrations().get(&chip) {
            return Ok(done.clone());
        }
        let done = calibrate(&self.toolchain, chip, &Direct)?;
        calibrations().insert(chip, done.clone());
        Ok(done)
    }

    /// Builds the firmware, and calls it on each item of the workload.
    pub fn measure<W: Workload>(&self, config: &RunConfig, workload: &W) -> Result<Measurement<W::Answer>, Error> {
        Ok(self.measure_with(config, &Options::default(), workload)?.0)
    }

    /// As [`Testbench::measure`], with further options. There is a profile if they ask for one and the program loads.
    pub fn measure_with<W: Workload>(
        &self,
        config: &RunConfig,
        options: &Options,
        workload: &W,
    ) -> Result<Profiled<W::Answer>, Error> {
        let (Collected { size, calls, profile }, detail) = self.measure_into(config, options, workload)?;
        Ok((Measurement { size, calls, profile }, detail))
    }

    /// As [`Testbench::measure_with`], but adds the calls, in order, to a collection that keeps only what the caller needs.
    /// A list of whole calls takes about 80 MB for a million.
    pub fn measure_into<W: Workload, C: Default + Extend<Result<Call<W::Answer>, Failure>> + Send>(
        &self,
        config: &RunConfig,
        options: &Options,
        workload: &W,
    ) -> Result<(Collected<C>, Option<Profile>), Error> {
        self.calibrate(config.chip)?;
        let attempt = || self.attempt(config, options, workload);
        if config.firmware.built_in().is_some() {
            return attempt();
        }
        // An error must not be blamed on the firmware if the machine caused it, nor stop the judge if the firmware did.
        // It is the firmware's if it comes back straight after the same launcher has measured the calibration.
        attempt().or_else(|_| {
            calibrate(&self.toolchain, config.chip, config.launcher)?;
            attempt().or_else(|error| {
                crate::room::check(crate::room::FOR_ANY_FIRMWARE)?;
                let log = std::error::Error::source(&error).unwrap_or(&error).to_string();
                let message = "the compiler or the simulator fails on it, though both work on other firmware";
                Ok((Collected::failed(None, Failure { log, ..FailureKind::ToolFailed.because(message) }), None))
            })
        })
    }

    fn attempt<W: Workload, C: Default + Extend<Result<Call<W::Answer>, Failure>> + Send>(
        &self,
        config: &RunConfig,
        options: &Options,
        workload: &W,
    ) -> Result<(Collected<C>, Option<Profile>), Error> {
        let interface = workload.interface();
        let loaded = match self.load(config, options, interface.function)? {
            Ok(loaded) => loaded,
            Err(failure) => return Ok((Collected::failed(None, failure), None)),
        };
        let (program, toolchain, launcher) = (&loaded.program, &self.toolchain, config.launcher);
        let budget = config.budget.unwrap_or(interface.budget);
        let (calls, spent_at) =
            match (Simulation { program, toolchain, launcher, budget }).run(workload, config.progress)? {
                Ok(done) => (Ok(done.calls), done.spent_at),
                Err(failure) => (Err(failure), BTreeMap::new()),
            };
        let measurement = Collected { size: Some(program.size), calls, profile: program.symbols.profile(&spent_at) };
        Ok((measurement, options.profile.then(|| loaded.profile(spent_at, toolchain, launcher)).transpose()?))
    }

    fn load(&self, config: &RunConfig, options: &Options, function: &str) -> Result<Result<Loaded, Failure>, Error> {
        let level = config.level.or(config.firmware.default_level()).unwrap_or_default();
        let build = Build { chip: config.chip, level, rules: config.rules, functions: &[function] };
        let parse = |elf: Vec<u8>, files| Ok(Loaded { program: Program::parse(&elf, config.chip)?, elf, files });
        let compile = |sources: Sources| {
            let is_engine = [Task::Perft, Task::Mate].map(Task::function).contains(&function);
            let sources = options.apply(sources.with_flags(if is_engine { chess::FLAGS } else { &[] }));
            let elf = build.run(&sources, &self.toolchain, config.launcher)?;
            Ok(elf.and_then(|elf| parse(elf, sources.files)))
        };
        match &config.firmware.0 {
            Origin::BuiltIn(built_in) => compile(built_in.sources(config.rules)?),
            Origin::Sources(sources) => compile(sources.clone()),
            Origin::Sketch(sketch) => {
                Ok(sketch.build_function(config, function)?.and_then(|elf| parse(elf, Vec::new())))
            }
            Origin::Hex(_) => Ok(Err(FailureKind::MissingFunction.because(format!(
                "a .hex file has no symbols, so `{function}` cannot be found; give the sketch or its ELF"
            )))),
            Origin::Elf(elf) => Ok(parse(elf.clone(), Vec::new())),
        }
    }
}

type Profiled<A> = (Measurement<A>, Option<Profile>);
