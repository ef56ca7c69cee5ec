//! Whole firmware in the simulator, with its serial port, timers, interrupts, sleep and pins.
//!
//! An [`Image`] is firmware that is ready to flash. A [`Simulator`] powers on a [`Device`] with it. The device's time
//! passes only in [`Device::run`], so the same input gives the same output, at the same cycles, on any host.
//!
//! ```
//! use std::sync::Arc;
//!
//! use boardjudge_avr_bench::whole::{HERTZ, Image, Simulator};
//! use boardjudge_avr_bench::{Chip, Direct};
//!
//! // One instruction, `rjmp .-2`, with interrupts off.
//! let image = Image::from_hex(":02000000FFCF30\n:00000001FF\n", Chip::default()).expect("it is well formed");
//! let mut device = Simulator::open()?.power_on(&image, Arc::new(Direct), false)?;
//! assert!(device.run(HERTZ)?.fault.is_some());
//! # Ok::<(), boardjudge_avr_bench::Error>(())
//! ```

mod device;
mod image;
mod player;

#[cfg(test)]
pub(crate) use device::RUNNER;
pub use device::{Device, Edge, Simulator, Slice};
pub use image::Image;
pub use player::{player, player_files};

/// The simulated chip's clock, which is an Uno's and a Mega's.
pub const HERTZ: u64 = 16_000_000;
