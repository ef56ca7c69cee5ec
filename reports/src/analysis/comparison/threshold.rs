//! The regression gate's threshold.

use std::str::FromStr;

use serde::Serialize;

/// The change of time, in percent, that is too small to matter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threshold(f64);

impl Threshold {
    /// The change, in percent.
    pub fn percent(self) -> f64 {
        self.0
    }
}

impl Default for Threshold {
    fn default() -> Self {
        Self(2.0)
    }
}

impl std::fmt::Display for Threshold {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}%", self.0)
    }
}

/// Reads `5` or `5%`.
impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent = text.trim_end_matches('%').trim().parse::<f64>().ok();
        let percent = percent.filter(|percent| percent.is_finite() && *percent >= 0.0);
        percent.map(Self).ok_or("give a percentage of 0 or more, such as 2 or 0.5")
    }
}
