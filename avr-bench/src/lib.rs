//! Builds AVR firmware and counts its cycles in simavr.
//!
//! A [`Testbench`] measures a [`Firmware`] on a [`Workload`], with the chip and limits in a [`RunConfig`]. A
//! [`Failure`] is the firmware's fault, and is part of the [`Measurement`]. An [`Error`] means that nothing could be
//! measured. The AVR tools are needed only from [`Testbench::open`] on.
//!
//! [`whole`] runs whole firmware, such as an Arduino sketch, and [`game`] referees chess between such programs.
//!
//! ```
//! use boardjudge_avr_bench::workload::Boards;
//! use boardjudge_avr_bench::{Chip, Firmware, RunConfig, Testbench};
//! use boardjudge_solvers::{Rules, Verdict};
//!
//! let source = "char validate(const char *line, unsigned char length) { return length == 64 ? 'V' : 'I'; }";
//! let firmware = Firmware::from_sources(&[("mine.c", source)]);
//! let config = RunConfig::new(&firmware, Chip::default(), Rules::CHALLENGE);
//! let measurement = Testbench::open()?.measure(&config, &Boards(&[b"too short"]))?;
//!
//! let calls = measurement.into_calls().expect("the firmware builds and returns");
//! assert_eq!(calls[0].answer, Some(Verdict::Invalid));
//! println!("{} cycles", calls[0].cycles);
//! # Ok::<(), boardjudge_avr_bench::Error>(())
//! ```

mod built_in;
mod calibration;
pub mod chess;
mod chip;
mod compile;
mod elf;
mod error;
mod failure;
mod firmware;
pub mod game;
mod launch;
mod lines;
mod options;
mod profile;
mod protocol;
mod room;
mod runner;
mod simulate;
mod sketch;
mod symbols;
mod testbench;
mod toolchain;
mod tuned;
pub mod whole;
pub mod workload;

pub use built_in::{BuiltIn, STARTER};
pub use calibration::Calibrated;
pub use chip::Chip;
pub use compile::{Level, rule_macros};
pub use elf::Size;
pub use error::Error;
pub use failure::{Failure, FailureKind};
pub use firmware::Firmware;
pub use launch::{Direct, Finished, Launch, Launcher};
pub use options::Options;
pub use profile::{Profile, SourceCycles, Spent};
pub use simulate::Call;
pub use sketch::{Libraries, arduino_core_version};
pub use testbench::{Calls, Measurement, RunConfig, Testbench};
pub use workload::Workload;
