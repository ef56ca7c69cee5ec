//! The vocabulary of the challenge, and the validators that answer it.

mod fault;
mod rules;
mod solver;
mod verdict;

pub use fault::{Fault, Faults};
pub use rules::{Rules, UnknownPreset};
pub use solver::Solver;
pub use verdict::Verdict;
