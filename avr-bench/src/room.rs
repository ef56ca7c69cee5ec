//! Tells a full temporary folder from a fault of the firmware or a missing library.

use std::io::{self, Read};

/// More than a compiler needs for the runner, or for any firmware that fits a chip.
pub(crate) const FOR_A_BUILD: u64 = 8 << 20;

/// Twice what a firmware may build, since a launcher may copy it.
pub(crate) const FOR_ANY_FIRMWARE: u64 = 128 << 20;

/// Fails unless this many bytes can be written. A tool that ran out of room has deleted its files again by now, and
/// says so in words that differ from tool to tool.
pub(crate) fn check(bytes: u64) -> io::Result<()> {
    io::copy(&mut io::repeat(0).take(bytes), &mut tempfile::tempfile()?).map(drop)
}
