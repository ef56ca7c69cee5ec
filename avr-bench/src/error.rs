//! Errors that prevent a measurement, such as a missing tool. The firmware's own faults are in `failure`.

use std::io;
use std::path::PathBuf;

/// A reason why the testbench could not measure. What a firmware does wrong is a [`Failure`](crate::Failure) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A program or library that measuring needs is not installed.
    #[error(
        "measuring firmware needs {0}; on Debian or Ubuntu, run \
         `sudo apt-get install gcc gcc-avr avr-libc binutils-avr libsimavr-dev libelf-dev pkg-config`"
    )]
    MissingTool(String),
    /// The tools that build sketches are not installed.
    #[error(
        "building a sketch needs arduino-builder and the Arduino core; on Debian or Ubuntu, run \
         `sudo apt-get install arduino-builder arduino-core-avr`, or else give a .hex file from the Arduino IDE"
    )]
    MissingArduino,
    /// A name that is not one of the chips.
    #[error(
        "unknown chip {0:?}; choose atmega328p, atmega1280 or atmega2560, or else atmega168, atmega32u4 or atmega1284p"
    )]
    UnknownChip(String),
    /// A name that is not one of the optimisation levels.
    #[error("unknown optimisation level {0:?}; choose 0, 1, 2, 3 or s")]
    UnknownLevel(String),
    /// A path that does not hold firmware.
    #[error("{}: {problem}", path.display())]
    NotFirmware {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it, and the remedy.
        problem: String,
    },
    /// Compiler flags or include folders were given for an ELF.
    #[error(
        "an ELF is already compiled and linked, so compiler flags and include folders cannot apply to it; \
         leave them out, or give its sources"
    )]
    AlreadyLinked,
    /// A built-in firmware was asked for rules or a workload that it does not have.
    #[error("{0}")]
    Unsupported(String),
    /// The simulator miscounted a routine of known cost.
    #[error("the simulator failed its calibration, so nothing was measured: {0}; simavr 1.6 is known to pass")]
    Calibration(String),
    /// The simulator stopped without a result.
    #[error("the simulator failed: {0}")]
    Simulator(String),
    /// A temporary file could not be written, or a program could not be started.
    #[error("cannot run the AVR tools (check that the temporary folder is writable, has room and allows programs)")]
    Io(#[from] io::Error),
}
