//! The public paths of release 0.1.0, as re-exports and as wrappers for callers that have a `Run` but no `Record`.

use crate::record::{Record, Run};

fn record(run: &Run) -> Record {
    run.clone().into()
}

/// The audit of a contest.
pub mod audit {
    pub use crate::analysis::Audit;
}

/// The AVR part of a run.
pub mod avr {
    pub use crate::record::avr::{EnginePosition as Position, FirmwareFailure as Failure, *};
}

/// The benchmark part of a run, the comparison of two runs, and the history of many.
pub mod bench {
    use super::{Run, record};
    pub use crate::analysis::{Comparison, Incomparable, Side, Speed, Threshold};
    use crate::document::Report;
    use crate::pages;
    pub use crate::record::{Bench, Case, Control, Role, Samples, Series, SeriesFailure as Failure, Wrong};

    /// As [`pages::exports`].
    pub fn exports(run: &Run) -> Vec<(String, String)> {
        pages::exports(&record(run))
    }

    /// As [`pages::history`].
    pub fn history(runs: &[(String, Run)]) -> Report {
        pages::history(&runs.iter().map(|(label, run)| (label.clone(), record(run))).collect::<Vec<_>>())
    }
}

/// A contest's boards with their verdicts.
pub mod evidence {
    pub use crate::analysis::Evidence;
}

/// The reasons for one line's verdict.
pub mod explain {
    pub use crate::analysis::Explanation;
}

/// The files and the printed text of a run.
pub mod publish {
    use boardjudge_solvers::Verdict;

    use super::{Run, record};
    use crate::analysis::Evidence;
    use crate::pages;
    use crate::record::Entry;

    /// As [`pages::terminal`].
    pub fn terminal(run: &Run) -> String {
        pages::terminal(&record(run))
    }

    /// As [`pages::json`].
    pub fn json(run: &Run) -> serde_json::Value {
        pages::json(&record(run))
    }

    /// As [`pages::files`].
    pub fn files<E>(
        run: &Run,
        evidence: Option<&Evidence>,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
        write: impl FnMut(&str, &str) -> Result<(), E>,
    ) -> Result<(), E> {
        pages::files(&record(run), evidence, answers, write)
    }

    /// As [`pages::index_with_audit`].
    pub fn index_with_audit(run: &Run) -> String {
        pages::index_with_audit(&record(run))
    }
}

/// The stopping rule of format 1's speed round.
pub mod ranking {
    pub use crate::analysis::ranking::bootstrap::settled;
}

/// A contest's saved answers on other terms.
pub mod rejudge {
    pub use crate::analysis::Rejudging;
}

/// Answers that are out of step with the boards.
pub mod shift {
    pub use crate::analysis::Shift;
}

/// The bootstrap interval of format 1. New measurements use [`Estimate::median`](statistics::Estimate::median).
pub mod statistics {
    pub use crate::analysis::Estimate;
    pub use crate::analysis::bootstrap::median;
}
