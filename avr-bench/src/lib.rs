//! Builds AVR firmware and counts its cycles in simavr.
//!
//! A [`Lab`] measures a [`Firmware`] on a [`Workload`]. What the firmware does wrong is a [`Failure`], which is part
//! of the measurement. An [`Error`] is the lab's own. The AVR tools are looked for only when a lab is opened.

mod built_in;
mod calibration;
pub mod chess;
mod chip;
mod compile;
mod elf;
mod error;
mod failure;
mod firmware;
mod lab;
mod launch;
mod protocol;
mod simulate;
mod symbols;
mod toolchain;
mod tuned;
pub mod workload;

pub use built_in::{BuiltIn, STARTER};
pub use calibration::Calibrated;
pub use chip::Chip;
pub use compile::Level;
pub use elf::Size;
pub use error::Error;
pub use failure::{Failure, FailureKind};
pub use firmware::Firmware;
pub use lab::{Lab, Measurement, Trial};
pub use launch::{Direct, Finished, Launch, Launcher};
pub use simulate::Call;
pub use workload::Workload;
