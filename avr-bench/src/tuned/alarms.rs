//! Bits that the scan sets when a man stands where it could give check, were the king in a usual place.
//!
//! Looking along every line from a king takes about 80 cycles. Most of those lines hold no enemy who moves along
//! them, and since the scan has code for each man on each square, saying so costs it at most one `ori`. An alarm may
//! be raised needlessly, but a line is left unexamined only when an alarm [covers](Alarm::covers) it and is clear.

use std::collections::BTreeMap;

use super::board::Kind::{self, Bishop, Knight, Pawn, Rook};
use super::board::{Side, Square};
use super::odds::Odds;
use super::registers::{Army, Bit};

/// Enemy men of one kind on a row of squares, given by its ends as the threatened side sees them.
struct Threat(Kind, &'static str, &'static str);

/// One entry for each of [`Army::alarm_bits`], grouped by a search for the fewest cycles in games. Two kings in three
/// are on g1 or e1, and all that concerns those two is in the first register, where one test finds it clear.
const ALARMS: [&[Threat]; 13] = [
    &[Threat(Rook, "g1", "g8")],
    &[Threat(Rook, "e1", "e8")],
    &[Threat(Rook, "h1", "h8")],
    &[Threat(Bishop, "g1", "a7")],
    &[
        Threat(Rook, "a1", "h1"),
        Threat(Bishop, "g1", "h2"),
        Threat(Knight, "d3", "h3"),
        Threat(Knight, "d2", "h2"),
        Threat(Pawn, "e2", "h2"),
    ],
    &[
        Threat(Bishop, "c1", "h6"),
        Threat(Bishop, "e1", "h4"),
        Threat(Bishop, "c1", "a3"),
        Threat(Knight, "a2", "c2"),
        Threat(Pawn, "a2", "d2"),
    ],
    &[Threat(Rook, "a2", "h2"), Threat(Bishop, "e1", "a5")],
    &[Threat(Knight, "d4", "h4"), Threat(Knight, "d1", "h1"), Threat(Pawn, "e3", "h3")],
    &[Threat(Rook, "a3", "h3"), Threat(Bishop, "h2", "b8")],
    &[Threat(Rook, "f1", "f8")],
    &[Threat(Bishop, "f1", "a6"), Threat(Bishop, "d1", "h5"), Threat(Bishop, "f1", "h3")],
    &[
        Threat(Bishop, "b1", "h7"),
        Threat(Bishop, "d1", "a4"),
        Threat(Bishop, "b1", "a2"),
        Threat(Knight, "a3", "c3"),
        Threat(Knight, "a1", "c1"),
        Threat(Pawn, "a3", "d3"),
    ],
    &[Threat(Bishop, "h1", "a8")],
];

impl Threat {
    fn includes(&self, kind: Kind, square: Square) -> bool {
        let &Self(own, from, to) = self;
        kind.moves_like(own) && lies_between(square, Square::named(from), Square::named(to))
    }
}

fn lies_between(square: Square, from: Square, to: Square) -> bool {
    let towards = |from: u8, to: u8| to.cmp(&from) as i8;
    let step = (towards(from.0 % 8, to.0 % 8), towards(from.0 / 8, to.0 / 8));
    let mut line = std::iter::successors(Some(from), |at| if *at == to { None } else { at.step(step) });
    line.any(|at| at == square)
}

/// One alarm of the side that attacks.
#[derive(Clone, Copy)]
pub(super) struct Alarm {
    pub(super) bit: Bit,
    attacker: Side,
    threats: &'static [Threat],
}

impl Alarm {
    pub(super) fn all(attacker: Side) -> impl Iterator<Item = Self> {
        Army::of(attacker).alarm_bits().zip(ALARMS).map(move |(bit, threats)| Self { bit, attacker, threats })
    }

    fn is_raised_by(&self, kind: Kind, square: Square) -> bool {
        self.threats.iter().any(|threat| threat.includes(kind, square.seen_by(self.attacker.enemy())))
    }

    /// Whether any man who moves like `kind` would raise it from any of these squares.
    pub(super) fn covers(&self, kind: Kind, squares: &[Square]) -> bool {
        squares.iter().all(|square| self.is_raised_by(kind, *square))
    }

    /// Roughly how often it is raised.
    pub(super) fn chance(&self, odds: &Odds) -> f64 {
        let men = Square::all().flat_map(|square| Kind::ALL.map(|kind| (kind, square)));
        let raisers = men.filter(|(kind, square)| self.is_raised_by(*kind, *square));
        1.0 - raisers.map(|(kind, square)| 1.0 - odds.of(self.attacker.letter(kind), square)).product::<f64>()
    }
}

/// The code that raises the alarms of this man on this square.
pub(super) fn raise((side, kind): (Side, Kind), square: Square) -> Vec<String> {
    let mut masks = BTreeMap::new();
    for alarm in Alarm::all(side).filter(|alarm| alarm.is_raised_by(kind, square)) {
        *masks.entry(alarm.bit.0).or_insert(0) |= alarm.bit.mask();
    }
    masks.into_iter().map(|(register, mask)| format!("ori {register}, {mask}")).collect()
}
