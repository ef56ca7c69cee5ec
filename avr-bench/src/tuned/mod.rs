//! Generates `tuned`, the fastest AVR validator, as assembly.
//!
//! Loading the 64 bytes takes 128 cycles and comparing each once takes 128 more, so the design is about the rest:
//!
//! - [`scan`] has code of its own for every square, and guesses what stands there in the order given by [`odds`].
//!   Where it is and what it has just seen are held in the program counter, which costs nothing.
//! - Each man that it finds is counted ([`counts`], [`pawns`]) and raises [`alarms`] for the lines that it stands on.
//! - [`verdicts`] then tests each [`king`] for [`checks`]. On a usual square ([`shelter`]) only the lines whose alarm
//!   is raised are read. On any other square ([`roaming`]) a general routine reads them.
//! - [`program`] joins all that into a [`graph`] of instructions and chances. [`copies`] and [`layout`] arrange its
//!   nodes so that likely paths run straight on, and [`listing`] writes them out.
//!
//! The odds choose only the order of tests. Every line gets the right verdict, however unlikely it is.

mod alarms;
mod board;
mod checks;
mod copies;
mod counts;
mod graph;
mod king;
mod layout;
mod listing;
mod odds;
mod pawns;
mod program;
mod registers;
mod roaming;
mod scan;
mod shelter;
mod switch;
mod verdicts;

use boardjudge_solvers::Rules;

/// A rule switch that `tuned` cannot follow, by its name in files.
#[derive(Debug, thiserror::Error)]
#[error("`tuned` cannot follow the rule switch `{0}`; use the rules `literal` or `challenge`")]
pub(crate) struct UnsupportedSwitch(pub(crate) &'static str);

/// The source of `validate` under these rules. One text serves every chip.
pub(crate) fn assembly(rules: Rules) -> Result<String, UnsupportedSwitch> {
    let beyond_challenge = Rules { back_rank_pawn: false, both_in_check: false, ..rules };
    match beyond_challenge.switches().into_iter().find(|(_, on)| *on) {
        Some((name, _)) => Err(UnsupportedSwitch(name)),
        None => Ok(program::text(rules)),
    }
}
