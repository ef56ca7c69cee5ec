//! The clocks, and a type for each kind of time, so that times from different clocks are never compared.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What a measured time covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clock {
    /// A whole program, from its start to the end of its last process.
    #[default]
    Process,
    /// The processor time of an entry's `validate_boards`, read from outside its process.
    Function,
    /// A solver's call, inside the harness.
    InProcess,
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Reads one of the two clocks on which entries can be timed.
impl FromStr for Clock {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found =
            [Self::Function, Self::Process].into_iter().find(|clock| clock.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| format!("unknown clock {text:?}; choose function or process"))
    }
}

/// Nanoseconds, as an entry's own time line states them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClaimedTime(pub u64);

/// Nanoseconds of another process, as its supervisor read them: on the process clock, unless the record says that they
/// are on the function clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProcessTime(pub u64);

/// Nanoseconds around a solver's call, inside the harness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InProcessTime(pub u64);

/// Clock cycles of a simulated AVR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cycles(pub u64);
