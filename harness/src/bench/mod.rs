//! Times solvers and programs for `bench` and `compare`.

mod board_file;
mod cases;
mod clock;
mod control;
mod entries;
mod feed;
mod packing;
mod pairs;
mod plan;
mod releases;
mod rounds;
mod solving;
mod suite;
pub(crate) mod summary;
mod timesheet;

pub(crate) use entries::Entries;
pub(crate) use pairs::Terms;
pub(crate) use plan::Plan;
pub(crate) use releases::Release;
pub(crate) use rounds::Seconds;
pub(crate) use suite::Suite;
pub(crate) use timesheet::wrong_positions;
