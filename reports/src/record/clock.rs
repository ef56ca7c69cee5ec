//! A type for each of the four clocks, so that times from different clocks are never compared.

use serde::{Deserialize, Serialize};

/// Nanoseconds, as an entry's own time line states them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClaimedTime(pub u64);

/// Nanoseconds from the start of a program to the end of its last process, on the supervisor's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProcessTime(pub u64);

/// Nanoseconds around a solver's call, inside the harness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InProcessTime(pub u64);

/// Clock cycles of a simulated AVR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cycles(pub u64);
