//! What a rejudged run keeps of the run before it: where each entry stood, and why that changed.

use serde::{Deserialize, Serialize};

use super::Record;

/// An entry's place before the latest rejudging.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FormerPlace {
    pub(crate) entry: String,
    pub(crate) rank: Option<usize>,
    pub(crate) points: u64,
    /// What changed for it, in the words that `rejudge` printed. It is empty if nothing did.
    pub(crate) why: String,
}

impl Record {
    /// One for each entry, or none: older records have none, and those of one shard say nothing of a merged run.
    pub(crate) fn former_places(&self) -> &[FormerPlace] {
        let (places, contest) = (&self.extensions.former_places, self.contest_or_empty());
        if places.len() == contest.entries.len() && !contest.revisions.is_empty() { places } else { &[] }
    }
}
