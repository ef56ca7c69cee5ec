//! The run record, and everything computed from it: points, ranks, comparisons and pages.

pub mod audit;
pub mod avr;
pub mod bench;
pub mod document;
pub mod evidence;
pub mod explain;
mod feedback;
mod leaderboard;
mod method;
pub mod publish;
pub mod ranking;
pub mod record;
pub mod rejudge;
pub mod shift;
pub mod statistics;
pub mod text;
pub mod units;
