//! Lists the built-in solvers, and finds one by its name.

use crate::cozy::CozyChess;
use crate::reference::Reference;
use crate::scalar::Scalar;
use crate::simd::{BACK_ENDS, Simd};
use crate::table::Table;
use crate::{Solver, buggy};

/// Every correct solver that this processor can run: `reference`, `cozy-chess`, `scalar`, `table`, `simd`, and then
/// each back end of `simd` by its own name.
pub fn available() -> Vec<Box<dyn Solver>> {
    let mut solvers: Vec<Box<dyn Solver>> =
        vec![Box::new(Reference), Box::new(CozyChess), Box::new(Scalar), Box::new(Table), Box::new(Simd::best())];
    solvers.extend(Simd::back_ends().map(|back_end| Box::new(back_end) as Box<dyn Solver>));
    solvers
}

/// The solver of that name, in either letter case: one of [`available`], or a [`buggy`] validator.
///
/// ```
/// use boardjudge_solvers::by_name;
///
/// assert_eq!(by_name("Table")?.name(), "table");
/// assert!(by_name("oracle").is_err());
/// # Ok::<(), boardjudge_solvers::UnknownSolver>(())
/// ```
pub fn by_name(name: &str) -> Result<Box<dyn Solver>, UnknownSolver> {
    let is_named = |candidate: &str| candidate.eq_ignore_ascii_case(name);
    let buggy = buggy::all().into_iter().map(|validator| Box::new(validator) as Box<dyn Solver>);
    available().into_iter().chain(buggy).find(|solver| is_named(solver.name())).ok_or_else(|| UnknownSolver {
        problem: if BACK_ENDS.into_iter().any(is_named) {
            "this processor cannot run solver"
        } else {
            "unknown solver"
        },
        name: name.to_owned(),
        choices: available().iter().map(|solver| solver.name()).collect::<Vec<_>>().join(", "),
    })
}

/// A name that is not one of the solvers that this processor can run.
#[derive(Debug, thiserror::Error)]
#[error("{problem} {name:?}; choose one of {choices}")]
pub struct UnknownSolver {
    problem: &'static str,
    name: String,
    choices: String,
}
