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
//!
//! **The scan guesses.** There is no loop: each square has its own code, which compares the byte with the likeliest
//! letter first. A right first guess costs 4 cycles with the load, and a right second guess 7. The squares are visited
//! in an order in which each one predicts the next, and the last piece seen selects the next square's guesses. That
//! piece, the square and its colour need no register, because each case has its own code.
//!
//! **Counts overflow on purpose.** Each kind of piece has a field of a register, placed so that one piece too many
//! overflows it and branches straight to `I`. So 64 queens cannot wrap a count round. Pawns are counted in advance
//! where they are expected, and the count is corrected only when one is missing. All state fits in the registers that a
//! callee may overwrite, so none is saved.
//!
//! **Alarms rule out most checks.** An *alarm* is a bit that says a line may be attacked. When the scan finds a piece,
//! it sets the bit of each line that the piece attacks along, or the bit for a knight's or pawn's square. A side has 17
//! such bits, so lines share them. In human games most kings stand on the e or g file of their back rank, and for them
//! one or two `andi` usually show that nothing is aligned. Otherwise only the lines with a raised alarm are walked.
//! Each of a king's usual squares has a routine that does all this. Most other squares have a short one, which reads
//! the alarms and asks a general routine to walk the lines that remain. On the rarest squares, the general routine
//! skips only the kinds of piece that the enemy no longer has.
//!
//! **Likely paths run straight on.** The generator builds a graph of the code, with the probability of each branch. It
//! duplicates a node wherever the jumps saved are worth the flash, and merges copies where the AVR's branches, which
//! reach 63 words, allow it.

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
