//! The crate's entry point. A [`Testbench`] compiles firmware, simulates it, and returns a [`Measurement`].
//!
//! - **The host counts.** It runs start-up once and keeps a copy of RAM. For each call it restores that copy, writes
//!   the input, pushes a return address, and steps the function until it returns. The firmware has no timer or marker
//!   to fake.
//! - **Nothing carries over.** Unused RAM is wiped after start-up. The arbitrary register values and the input's
//!   address come from a digest of the program and the input. So they repeat, and a program cannot be written to expect
//!   them.
//! - **Every instruction is checked before it runs,** in start-up too. Left alone, simavr runs on past an illegal
//!   opcode and writes outside its own memory. It also trusts any ELF, so it gets only an image.
//! - **A bug of simavr 1.6 is corrected.** A skip over an `adiw` or `sbiw` whose constant ends in hexadecimal C to F
//!   would also skip the next instruction. The calibration includes that skip, and delays of 0 to 1,000,000 cycles.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use boardjudge_solvers::Rules;

use crate::calibration::calibrate;
use crate::chess::{self, Task};
use crate::compile::{Build, Sources};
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
    /// Further flags and include folders, and whether to make a profile.
    pub options: &'a Options,
    /// What runs the compiler and the simulator.
    pub launcher: &'a dyn Launcher,
    /// Told how many more items are done, each time that some are.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

impl<'a> RunConfig<'a> {
    /// Settings for trusted firmware, with the default level and budget.
    pub fn new(firmware: &'a Firmware, chip: Chip, rules: Rules) -> Self {
        static OPTIONS: LazyLock<Options> = LazyLock::new(Options::default);
        Self {
            firmware,
            chip,
            rules,
            level: None,
            budget: None,
            options: &OPTIONS,
            launcher: &Direct,
            progress: &|_| {},
        }
    }
}

/// What one firmware did on one chip. `C` is the collection that holds its calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measurement<C> {
    /// The program's size, if it could be loaded.
    pub size: Option<Size>,
    /// The calls in the order of the items, or the failure that came before any. A workload that stops at a fault
    /// has that fault last.
    pub calls: Result<C, Failure>,
    /// The cycles spent in each function, without those it calls, most first. Empty after a fault.
    pub functions: Vec<(String, u64)>,
    /// The profile, if the options ask for one and the program loads.
    pub profile: Option<Profile>,
}

/// Each call's result, or the fault that ended it.
pub type Calls<A> = Vec<Result<Call<A>, Failure>>;

impl<A> Measurement<Calls<A>> {
    /// Every call, or else the first failure.
    pub fn into_calls(self) -> Result<Vec<Call<A>>, Failure> {
        self.calls?.into_iter().collect()
    }
}

impl<C> Measurement<C> {
    fn failed(failure: Failure) -> Self {
        Self { size: None, calls: Err(failure), functions: Vec::new(), profile: None }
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
    pub fn measure<W: Workload>(
        &self,
        config: &RunConfig,
        workload: &W,
    ) -> Result<Measurement<Calls<W::Answer>>, Error> {
        self.measure_into(config, workload)
    }

    /// As [`Testbench::measure`], but adds the calls, in order, to a collection that keeps only what the caller needs.
    /// A list of whole calls takes about 80 MB for a million.
    pub fn measure_into<W: Workload, C: Default + Extend<Result<Call<W::Answer>, Failure>> + Send>(
        &self,
        config: &RunConfig,
        workload: &W,
    ) -> Result<Measurement<C>, Error> {
        self.calibrate(config.chip)?;
        Ok(self.blame(config, || self.attempt(config, workload))?.unwrap_or_else(Measurement::failed))
    }

    /// Only compiles and links the firmware. The result can be measured many times.
    pub fn build(&self, config: &RunConfig, workload: &impl Workload) -> Result<Result<Firmware, Failure>, Error> {
        let loaded = self.blame(config, || self.load(config, workload.interface().function))?;
        Ok(loaded.flatten().map(|loaded| Firmware(Origin::Elf(loaded.elf))))
    }

    /// An error must not be blamed on the firmware if the machine caused it, nor stop the judge if the firmware did.
    /// It is the firmware's if it comes back straight after the same launcher has measured the calibration.
    fn blame<T>(
        &self,
        config: &RunConfig,
        attempt: impl Fn() -> Result<T, Error>,
    ) -> Result<Result<T, Failure>, Error> {
        match attempt() {
            Ok(done) => return Ok(Ok(done)),
            // These two come before any tool has run.
            Err(error @ (Error::AlreadyLinked | Error::MissingArduino)) => return Err(error),
            Err(error) if config.firmware.built_in().is_some() => return Err(error),
            Err(_) => _ = calibrate(&self.toolchain, config.chip, config.launcher)?,
        }
        attempt().map(Ok).or_else(|error| {
            crate::room::check(crate::room::FOR_ANY_FIRMWARE)?;
            let log = std::error::Error::source(&error).unwrap_or(&error).to_string();
            let message = "the compiler or the simulator fails on it, though both work on other firmware";
            Ok(Err(Failure { log, ..FailureKind::ToolFailed.because(message) }))
        })
    }

    fn attempt<W: Workload, C: Default + Extend<Result<Call<W::Answer>, Failure>> + Send>(
        &self,
        config: &RunConfig,
        workload: &W,
    ) -> Result<Measurement<C>, Error> {
        let interface = workload.interface();
        let loaded = match self.load(config, interface.function)? {
            Ok(loaded) => loaded,
            Err(failure) => return Ok(Measurement::failed(failure)),
        };
        let (program, toolchain, launcher) = (&loaded.program, &self.toolchain, config.launcher);
        let budget = config.budget.unwrap_or(interface.budget);
        let (calls, spent_at) =
            match (Simulation { program, toolchain, launcher, budget }).run(workload, config.progress)? {
                Ok(done) => (Ok(done.calls), done.spent_at),
                Err(failure) => (Err(failure), BTreeMap::new()),
            };
        let functions = program.symbols.profile(&spent_at);
        let size = Some(program.size);
        let profile = config.options.profile.then(|| loaded.profile(spent_at, toolchain, launcher)).transpose()?;
        Ok(Measurement { size, calls, functions, profile })
    }

    fn load(&self, config: &RunConfig, function: &str) -> Result<Result<Loaded, Failure>, Error> {
        let level = config.level.or(config.firmware.default_level()).unwrap_or_default();
        let build = Build { chip: config.chip, level, rules: config.rules, functions: &[function] };
        let compile = |sources: Sources| {
            let is_engine = [Task::Perft, Task::Mate].map(Task::function).contains(&function);
            let sources = config.options.apply(sources.with_flags(if is_engine { chess::FLAGS } else { &[] }));
            let elf = build.run(&sources, &self.toolchain, config.launcher)?;
            Ok(elf.and_then(|elf| Loaded::new(elf, sources.files, config.chip)))
        };
        match &config.firmware.0 {
            Origin::BuiltIn(built_in) => compile(built_in.sources(config.rules)?),
            Origin::Sources(sources) => compile(sources.clone()),
            Origin::Sketch(sketch) => sketch.build_function(config, config.options, function),
            Origin::Hex(_) => Ok(Err(FailureKind::MissingFunction.because(format!(
                "a .hex file has no symbols, so `{function}` cannot be found; give the sketch or its ELF"
            )))),
            Origin::Elf(_) if config.options.needs_sources() => Err(Error::AlreadyLinked),
            Origin::Elf(elf) => Ok(Loaded::new(elf.clone(), Vec::new(), config.chip)),
        }
    }
}
