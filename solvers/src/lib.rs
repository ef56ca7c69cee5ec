//! The vocabulary of the challenge, and the validators that answer it.

pub mod buggy;
pub mod conformance;
mod cozy;
mod fault;
pub mod reference;
mod registry;
mod rules;
mod scalar;
pub mod simd;
mod solver;
mod square;
mod table;
mod verdict;

pub use fault::{Fault, Faults};
pub use registry::{UnknownSolver, available, by_name};
pub use rules::{Rules, UnknownPreset};
#[doc(inline)]
pub use simd::floor;
pub use solver::Solver;
pub use square::Square;
pub use verdict::Verdict;
