//! Budgets for firmware, which replace "not one cycle or byte more" with a limit.

use std::str::FromStr;

use super::row::{Change, Note, Row};
use crate::analysis::subject::Metric;

const NAMES: [(&str, Metric); 6] = [
    ("flash", Metric::Flash),
    ("ram", Metric::StaticRam),
    ("heap", Metric::Heap),
    ("stack", Metric::Stack),
    ("mean", Metric::Cycles),
    ("worst", Metric::WorstBoard),
];

/// The most that one figure of the new firmware may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    name: &'static str,
    pub(super) metric: Metric,
    most: u64,
}

impl Budget {
    /// Lets the budget decide a row of its metric. `items` is the number of boards or positions.
    pub(super) fn apply(self, row: &mut Row, items: u64) {
        let Some([_, new]) = row.figures else { return };
        // The row of cycles has their total.
        let most = if self.metric == Metric::Cycles { self.most.saturating_mul(items) } else { self.most };
        if new > most as f64 {
            row.verdict = Change::Worse;
            row.note = Note::OverBudget(most);
        } else {
            row.gates = false;
            row.note = Note::WithinBudget(most);
        }
    }

    /// The name of its figure, as the user gives it.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// Reads `flash=2048`.
impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (given, most) = text.split_once('=')?;
            let (name, metric) = NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(given.trim()))?;
            Some(Self { name, metric, most: most.trim().replace([',', '_'], "").parse().ok()? })
        };
        let names = NAMES.map(|(name, _)| name).join(", ");
        read().ok_or_else(|| format!("give a figure and a whole number, as in flash=2048; the figures are {names}"))
    }
}
