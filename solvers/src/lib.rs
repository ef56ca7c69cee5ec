//! Validators that say whether a 64-character chess board is invalid, valid or in check.
//!
//! A [`Solver`] gives each line a [`Verdict`] under some [`Rules`]. [`by_name`] finds a built-in one, and
//! [`verdict()`] judges a single line. [`mod@reference`] defines the right answers and explains them, and
//! [`conformance`] tests any solver against it.
//!
//! ```
//! use boardjudge_solvers::{Rules, Verdict, by_name};
//!
//! let start = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
//! let verdicts = by_name("simd")?.verdicts(Rules::CHALLENGE, &[start, b"too short"]);
//! assert_eq!(verdicts, [Verdict::Valid, Verdict::Invalid]);
//! # Ok::<(), boardjudge_solvers::UnknownSolver>(())
//! ```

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
pub use simd::verdict;
pub use solver::Solver;
pub use square::Square;
pub use verdict::Verdict;
