//! The vocabulary of the challenge, and the validators that answer it.

pub mod conformance;
mod fault;
pub mod reference;
mod registry;
mod rules;
mod solver;
mod square;
mod verdict;

pub use fault::{Fault, Faults};
pub use registry::{UnknownSolver, available, by_name};
pub use rules::{Rules, UnknownPreset};
pub use solver::Solver;
pub use square::Square;
pub use verdict::Verdict;
