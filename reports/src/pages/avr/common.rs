//! What the parts of the AVR page share.

use crate::document::{Cell, Tone, units};
use crate::pages::cells::number;
use crate::record::avr::OK;

/// How many wrong answers of each firmware are quoted.
pub(super) const QUOTED_MISTAKES: usize = 5;

pub(super) fn status(status: &str, is_right: bool) -> Cell {
    match (status, is_right) {
        (OK, true) => Cell::text(OK).tone(Tone::Good),
        (OK, false) => Cell::text("wrong").tone(Tone::Bad),
        _ => Cell::text(status).tone(Tone::Bad),
    }
}

pub(super) fn figure(value: Option<f64>) -> Cell {
    number(value, |value| if value.fract() == 0.0 { units::count(value as u64) } else { units::figure(value) })
}
