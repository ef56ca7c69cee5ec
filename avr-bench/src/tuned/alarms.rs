//! Bits that the scan sets when a man stands where it could give check, were the king in a usual place.
//!
//! Looking along every line from a king takes about 80 cycles. Most of those lines hold no enemy who moves along
//! them, and since the scan has code for each man on each square, saying so costs it at most one `ori`. An alarm may
//! be raised needlessly, but a line is left unexamined only when an alarm [covers](Alarm::covers) it and is clear.

use std::collections::BTreeMap;

use super::board::{Kind, Side, Square};
use super::odds::Odds;
use super::registers::{Army, Bit};

/// Enemy men who raise an alarm, with squares as the threatened side sees them.
enum Threat {
    /// A rook or queen on a file or rank, given by its ends.
    Straight(&'static str, &'static str),
    /// A bishop or queen on a diagonal, given by its ends.
    Diagonal(&'static str, &'static str),
    /// A knight or pawn on one of these ranks or a lower one.
    Near { knight: u8, pawn: u8 },
}
use Threat::{Diagonal, Near, Straight};

/// One entry for each of [`Army::alarm_bits`]. Two kings in three are on g1 or e1, so all that concerns those two
/// comes first and shares a register, where one instruction finds it clear.
const ALARMS: [&[Threat]; 13] = [
    &[Straight("g2", "g8")],
    &[Straight("e2", "e8")],
    &[Diagonal("f2", "a7"), Diagonal("h2", "h2")],
    &[Diagonal("d2", "a5"), Diagonal("f2", "h4")],
    &[Straight("a1", "h1")],
    &[Near { knight: 3, pawn: 2 }],
    &[Diagonal("h1", "a8")],
    &[Straight("h1", "h8")],
    &[Straight("f1", "f8")],
    &[Straight("c1", "c8"), Straight("b1", "b8")],
    &[Straight("a2", "h2"), Near { knight: 4, pawn: 3 }],
    &[Diagonal("f1", "a6"), Diagonal("f1", "h3"), Diagonal("b1", "h7"), Diagonal("a2", "a2")],
    &[Diagonal("c1", "h6"), Diagonal("c1", "a3"), Diagonal("h2", "b8")],
];

impl Threat {
    fn includes(&self, kind: Kind, square: Square) -> bool {
        match (self, kind) {
            (Straight(from, to), Kind::Rook | Kind::Queen) | (Diagonal(from, to), Kind::Bishop | Kind::Queen) => {
                lies_between(square, Square::named(from), Square::named(to))
            }
            (Near { knight, .. }, Kind::Knight) => square.rank() <= *knight,
            (Near { pawn, .. }, Kind::Pawn) => square.rank() <= *pawn,
            _ => false,
        }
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

    /// Whether each of these men on each of these squares would raise it.
    pub(super) fn covers(&self, kinds: &[Kind], squares: &[Square]) -> bool {
        kinds.iter().all(|kind| squares.iter().all(|square| self.is_raised_by(*kind, *square)))
    }

    /// Roughly how often it is raised.
    pub(super) fn chance(&self, odds: &Odds) -> f64 {
        let kinds = [Kind::Pawn, Kind::Knight, Kind::Bishop, Kind::Rook, Kind::Queen];
        let men = Square::all().flat_map(|square| kinds.map(|kind| (kind, square)));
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
