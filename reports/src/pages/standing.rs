//! What decided an entry's place, in the words that the leaderboard, the feedback and a rejudging share.

use std::fmt;

use crate::analysis::ranking::{Decider, Decision, Standing};
use crate::document::text::shortened;
use crate::document::units::{change, figure};
use crate::record::{Entry, file_stem};

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::By(Decider::Marks) => "marks",
            Self::Shared(Decider::Marks) => "shared: same marks",
            Self::By(Decider::Points) => "points",
            Self::By(Decider::FalseChecks) => "false checks",
            Self::By(Decider::Speed) => "time",
            Self::By(Decider::Clock) => "clock",
            Self::By(Decider::ClaimedTime) => "claimed time",
            Self::By(Decider::Cycles) => "cycles",
            Self::By(Decider::NoTime) => "no time",
            Self::By(Decider::Unranked) => "unranked",
            Self::SlowerThenShared => "time, then shared",
            Self::Shared(Decider::Speed | Decider::Clock) => "shared: too close",
            Self::Shared(Decider::ClaimedTime) => "shared: same claim",
            Self::Shared(Decider::Cycles) => "shared: same cycles",
            Self::Shared(_) => "shared: no time",
        })
    }
}

/// Its time against the entry that explains its place, or nothing if the speed round did not place it.
pub(super) fn ratio_in_words(standing: &Standing) -> String {
    let Some((other, ratio)) = standing.against else { return String::new() };
    let other = shortened(&other.name, 24);
    match ratio.bounded() {
        None => format!("{} against {other}, from too few rounds to be sure", change(ratio.value)),
        Some(ratio) if ratio.low >= 1.5 => format!("{} times as long as {other}", figure(ratio.value)),
        Some(ratio) => format!("{} to {} against {other}", change(ratio.low), change(ratio.high)),
    }
}

pub(super) fn feedback_path(entry: &Entry) -> String {
    format!("feedback/{}.html", file_stem(&entry.name))
}
