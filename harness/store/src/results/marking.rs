//! From the bytes of an answer file to what the record keeps of it.

use boardjudge_datasets::answers::Answers;
use boardjudge_reports::analysis::Shift;
use boardjudge_reports::record::{ClaimedTime, Tally};
use boardjudge_solvers::Verdict;

/// An answer file against the key.
pub struct Marked {
    pub tally: Tally,
    pub claimed_ns: Option<ClaimedTime>,
    /// These never quote the file, so public pages may show them.
    pub warnings: Vec<String>,
    /// How many of the letters I, V and C the file holds.
    pub answered: usize,
}

pub fn mark(bytes: &[u8], key: &[Verdict]) -> Marked {
    let Answers { letters, claimed, mut warnings, .. } = Answers::read(bytes, key.len());
    warnings.extend(Shift::find(key, &letters).map(|shift| shift.to_string()));
    Marked {
        tally: Tally::of(key, &letters),
        claimed_ns: claimed.and_then(|time| time.as_nanos().try_into().ok()).map(ClaimedTime),
        warnings,
        answered: letters.iter().flatten().count(),
    }
}
