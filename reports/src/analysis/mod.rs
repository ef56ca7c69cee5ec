//! What is worked out from a record, as typed values. [`pages`](crate::pages) puts them into words.
//!
//! [`Estimate`] gives every interval. `ranking` decides places and ties, and [`Comparison`] is the regression gate.
//! [`Audit`], [`Explanation`], [`Rejudging`] and `feedback` also need the boards, which they get as [`Evidence`].

pub(crate) mod audit;
pub(crate) mod avr;
pub(crate) mod bootstrap;
pub(crate) mod cautions;
pub(crate) mod comparison;
mod estimate;
mod evidence;
mod explain;
pub(crate) mod fastest;
pub(crate) mod feedback;
pub(crate) mod grades;
pub(crate) mod history;
pub(crate) mod leaderboard;
pub(crate) mod marks;
mod noise;
pub(crate) mod ranking;
pub(crate) mod rejudge;
pub(crate) mod season;
mod shift;
mod speed;
mod sprt;
pub(crate) mod strength;
pub(crate) mod subject;

pub use audit::{Audit, SourceFile, Sources};
pub use comparison::{Budget, Comparison, GATE_RISK, Grounds, Incomparable, Outlook, Standard, Threshold, WrongLines};
pub use estimate::{Difference, Estimate, RISK};
pub use evidence::Evidence;
pub use explain::Explanation;
pub use grades::{Grade, Grades, Ungradable};
pub use marks::Marks;
pub use rejudge::Rejudging;
pub use shift::Shift;
pub use speed::Speed;
pub use sprt::{Accepted, Sprt};
