//! The `bench` command's work: from what the user asks for (`suite`, `cases`) to the targets that are measured
//! (`benchmark`, `entries`).

mod benchmark;
mod cases;
mod counting;
mod entries;
mod suite;

pub(crate) use benchmark::Benchmark;
pub(crate) use counting::Counting;
pub(crate) use entries::{Entries, Request};
pub(crate) use suite::Suite;
