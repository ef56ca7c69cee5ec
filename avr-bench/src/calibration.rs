//! Checks the simulator before anything is measured, by running routines whose cycle counts are known.

use boardjudge_solvers::Rules;

use crate::compile::{Build, Sources};
use crate::elf::Program;
use crate::simulate::Simulation;
use crate::toolchain::Toolchain;
use crate::workload::{Interface, Reply, Request};
use crate::{Chip, Error, Failure, Launcher, Level, Workload};

const SOURCES: [(&str, &str); 2] = [
    ("delays.c", include_str!("../firmware/calibration/delays.c")),
    ("sequences.S", include_str!("../firmware/calibration/sequences.S")),
];

const ROUTINES: [Routine; 13] = [
    Routine::delay("delay_0", 0),
    Routine::delay("delay_1", 1),
    Routine::delay("delay_2", 2),
    Routine::delay("delay_3", 3),
    Routine::delay("delay_100", 100),
    Routine::delay("delay_1000", 1000),
    Routine::delay("delay_65537", 65_537),
    Routine::delay("delay_1000000", 1_000_000),
    Routine { name: "arithmetic", cycles: 16, calls: 0, returns: Some(42) },
    Routine { name: "memory", cycles: 33, calls: 0, returns: Some(77) },
    Routine { name: "jumps", cycles: 36, calls: 3, returns: Some(3) },
    Routine { name: "skips", cycles: 13, calls: 0, returns: Some(2) },
    Routine { name: "skip_bug", cycles: 10, calls: 0, returns: Some(3) },
];

/// A routine that the simulator counted exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calibrated {
    /// Its name in `firmware/calibration`.
    pub routine: &'static str,
    /// The cycles that it was known to take, and took.
    pub cycles: u64,
}

#[derive(Clone, Copy)]
struct Routine {
    name: &'static str,
    /// Before its `ret`, with two-byte return addresses.
    cycles: u64,
    calls: u64,
    returns: Option<u8>,
}

impl Routine {
    const fn delay(name: &'static str, cycles: u64) -> Self {
        Self { name, cycles, calls: 0, returns: None }
    }

    /// A third byte of return address adds a cycle to each call and each return.
    fn cycles_on(self, chip: Chip) -> u64 {
        const RET: u64 = 4;
        self.cycles + RET + if chip.has_long_return_addresses() { 2 * self.calls + 1 } else { 0 }
    }

    fn check(self, simulation: &Simulation) -> Result<Calibrated, Error> {
        let (name, chip) = (self.name, simulation.program.chip);
        let call =
            simulation.run::<_, Vec<_>>(&self, &|_| {})?.and_then(|mut done| done.calls.remove(0)).map_err(broken)?;
        let (cycles, known) = (call.cycles, self.cycles_on(chip));
        if cycles != known {
            return Err(Error::Calibration(format!("{name} took {cycles} cycles on the {chip}, not {known}")));
        }
        if let Some(known) = self.returns.filter(|&known| known != call.answer) {
            return Err(Error::Calibration(format!("{name} returned {} on the {chip}, not {known}", call.answer)));
        }
        Ok(Calibrated { routine: name, cycles })
    }
}

impl Workload for Routine {
    type Answer = u8;

    fn interface(&self) -> Interface {
        let budget = 2 * self.cycles + 100;
        Interface { function: self.name, input_bytes: 0, reports: false, budget, batch: 1, stops_at_fault: true }
    }

    fn items(&self) -> usize {
        1
    }

    fn request(&self, _: usize) -> Request {
        Request { input: Vec::new(), number: 0 }
    }

    fn answer(&self, _: usize, reply: Reply) -> u8 {
        reply.value
    }
}

pub(crate) fn calibrate(toolchain: &Toolchain, chip: Chip, launcher: &dyn Launcher) -> Result<Vec<Calibrated>, Error> {
    check_all(&ROUTINES, toolchain, chip, launcher)
}

fn check_all(
    routines: &[Routine],
    toolchain: &Toolchain,
    chip: Chip,
    launcher: &dyn Launcher,
) -> Result<Vec<Calibrated>, Error> {
    let functions: Vec<&str> = routines.iter().map(|routine| routine.name).collect();
    let build = Build { chip, level: Level::Os, rules: Rules::default(), functions: &functions };
    let elf = build.run(&Sources::from_texts(&SOURCES), toolchain, launcher)?.map_err(broken)?;
    let program = &Program::parse(&elf, chip).map_err(broken)?;
    let check = |routine: &Routine| {
        let budget = routine.interface().budget;
        routine.check(&Simulation { program, toolchain, launcher, budget })
    };
    routines.iter().map(check).collect()
}

fn broken(failure: Failure) -> Error {
    Error::Calibration(format!("{failure} {}", failure.log).trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direct;

    #[test]
    fn a_wrong_count_or_result_fails_the_calibration() {
        let toolchain = Toolchain::find().unwrap();
        let complaint = |routine| check_all(&[routine], &toolchain, Chip::Atmega328p, &Direct).unwrap_err().to_string();
        assert!(complaint(Routine::delay("delay_100", 99)).contains("took 104 cycles on the atmega328p, not 103"));
        let skipping_too_much = Routine { name: "skip_bug", cycles: 10, calls: 0, returns: Some(0) };
        assert!(complaint(skipping_too_much).contains("returned 3"));
    }
}
