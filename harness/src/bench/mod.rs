//! The `bench` command's work: from what the user asks for (`suite`, `cases`) to the run that `benchmark` makes.
//!
//! `entries` builds the user's programs into a `lineup`, which the regression gate times too. `counting` adds what
//! valgrind finds, and `keep` writes the programs out.

mod benchmark;
mod cases;
mod counting;
mod entries;
mod keep;
mod lineup;
mod suite;

pub(crate) use benchmark::Benchmark;
pub(crate) use counting::Counting;
pub(crate) use entries::Environment;
pub(crate) use lineup::{Contender, Lineup};
pub(crate) use suite::Suite;
