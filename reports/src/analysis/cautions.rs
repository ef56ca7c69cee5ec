//! Reasons to doubt a benchmark, each with its remedy.

use super::estimate::quantile;
use crate::document::units;
use crate::record::{Bench, Case, Role};

/// On a quiet machine the middle half of a fixed loop's times lies within about 1%.
const NOISY_SPREAD: f64 = 0.05;
/// Below this, a branch predictor recognises single boards in whatever order they come.
const FEW_BOARDS: u64 = 1000;

impl Bench {
    /// What may make these times misleading, and what to do about it.
    pub fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        if self.debug_build {
            cautions.push(
                "this is a debug build, so its times say little; use `cargo run --release` or `cargo install`".into(),
            );
        }
        if let Some(spread) = self.noise().filter(|&spread| spread > NOISY_SPREAD) {
            cautions.push(format!(
                "the machine is noisy: the time of a fixed loop varied by {:.0}% from sample to sample; close other \
                 programs, use the performance governor, or measure for longer with --seconds",
                spread * 100.0
            ));
        }
        let whole = self.series.iter().find(|series| series.role == Role::Solver && series.case.name == Case::WHOLE);
        if let Some(boards) = whole.map(|series| series.case.boards).filter(|&boards| boards < FEW_BOARDS) {
            cautions.push(format!(
                "the processor can learn {} by heart, which flatters code that branches; use 10,000 or more",
                units::counted(boards, "board")
            ));
        }
        cautions
    }

    /// The range of the middle half of a control's times as a share of their median, for the least steady control.
    fn noise(&self) -> Option<f64> {
        let times = self.controls.iter().map(|control| control.ns()).filter(|times| !times.is_empty());
        times.map(|ns| (quantile(&ns, 0.75) - quantile(&ns, 0.25)) / quantile(&ns, 0.5)).reduce(f64::max)
    }
}
