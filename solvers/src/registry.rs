//! The built-in solvers, by name.

use crate::Solver;
use crate::reference::Reference;

/// Every correct solver that this processor can run.
pub fn available() -> Vec<Box<dyn Solver>> {
    vec![Box::new(Reference)]
}

/// The solver of that name.
pub fn by_name(name: &str) -> Result<Box<dyn Solver>, UnknownSolver> {
    available().into_iter().find(|solver| solver.name() == name).ok_or_else(|| UnknownSolver(name.to_owned()))
}

/// A name that is not one of the solvers.
#[derive(Debug, thiserror::Error)]
#[error("unknown solver {0:?}")]
pub struct UnknownSolver(String);
