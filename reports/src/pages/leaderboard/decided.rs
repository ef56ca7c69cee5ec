//! The column "Decided by": the steps that placed an entry, and the figure that puts it below the row above.

use crate::analysis::leaderboard::{Gap, Leaderboard};
use crate::analysis::ranking::{Decider, Decision, Standing};
use crate::document::text::shortened;
use crate::document::{Cell, units};
use crate::pages::standing::ratio_in_words;

pub(super) fn cell(board: &Leaderboard, standing: &Standing) -> Cell {
    let (steps, reason) = in_words(standing, board.gap_above(standing));
    Cell::text(steps).reason(reason)
}

/// The steps that placed an entry, and what separates it from one above it.
pub(crate) fn in_words(standing: &Standing, gap: Option<(&Standing, Gap)>) -> (String, String) {
    let (decision, ratio) = (standing.decision(), ratio_in_words(standing));
    let Some((above, gap)) = gap else { return (decision.to_string(), ratio) };
    let other = shortened(&above.entry.name, 24);
    let step = match gap {
        Gap::Correctness | Gap::MarksForSpeed => Decision::By(Decider::Marks),
        Gap::Points(_) => Decision::By(Decider::Points),
        Gap::FalseChecks(_) => Decision::By(Decider::FalseChecks),
        _ => decision,
    };
    let reason = match gap {
        Gap::Correctness => format!("fewer for correctness than {other}"),
        Gap::MarksForSpeed => format!("fewer for speed than {other}"),
        Gap::Points(fewer) => format!("{} fewer than {other}", units::counted(fewer, "point")),
        Gap::FalseChecks(more) => format!("{} more than {other}", units::counted(more, "false check")),
        Gap::Clock => format!("a whole program, and {other} is a function"),
        Gap::NoTime => format!("{other} has a time that counts"),
        Gap::ClaimedTime(more) => format!("claims {} more than {other}", units::duration(more as f64)),
        Gap::Cycles(more) => format!("{} more than {other}", units::counted(more, "cycle")),
        Gap::SpeedOfOthers => format!("{ratio}; {other} loses fewer places on time"),
        Gap::None if ratio.is_empty() => format!("level with {other}"),
        Gap::Speed | Gap::None => ratio,
    };
    (if step == decision { decision.to_string() } else { format!("{step}, then {decision}") }, reason)
}
