//! Bits that the scan sets when a man stands where it could give check, were the king in a usual place.
//!
//! Looking along every line from a king takes about 80 cycles. Most of those lines hold no enemy who moves along
//! them, and since the scan has code for each man on each square, saying so costs it at most one `ori`. An alarm may
//! be raised needlessly, since many lines share it, but a line is left unexamined only when its alarm is clear.

use std::collections::BTreeMap;

use super::board::{Kind, LINES, Side, Square, Step};
use super::odds::Odds;
use super::registers::{Army, Bit};

// The alarm of each line, and of each square that a knight or pawn may stand on, as White's king sees the board. A
// letter names one of `Army::alarm_bits`, and a dot means none. Files run from a, ranks from 1, rising diagonals from
// a8 and falling ones from a1. The grouping comes from a search for the fewest cycles in games; any other would give
// the same verdicts.
const FILES: &[u8; 8] = b".bdeckpj";
const RANKS: &[u8; 8] = b"mifedb..";
const RISING: &[u8; 15] = b"h.......aghnlnj";
const FALLING: &[u8; 15] = b".agagaqho......";
const KNIGHTS: [&[u8; 8]; 8] =
    [b"anlnlnln", b"glnfnlmh", b"lnlnlnln", b"gagaolol", b"....kflo", b"........", b"........", b"........"];
const PAWNS: [&[u8; 8]; 3] = [b"m..g....", b"agfmfmmm", b"..gaqhop"];

/// The alarm that a man on `square` raises if he moves like `kind`. For a rook or bishop, `step` says along which line.
pub(super) fn of((side, kind): (Side, Kind), square: Square, (files, rows): Step) -> Option<Bit> {
    let seen = square.seen_by(side.enemy());
    let (file, rank) = (usize::from(seen.file()), usize::from(seen.rank() - 1));
    let letter = match kind {
        Kind::Rook if files == 0 => FILES[file],
        Kind::Rook => RANKS[rank],
        Kind::Bishop if (files == rows) == (side == Side::White) => RISING[7 + file - rank],
        Kind::Bishop => FALLING[file + rank],
        Kind::Knight => KNIGHTS[rank][file],
        Kind::Pawn => PAWNS.get(rank)?[file],
        Kind::Queen | Kind::King => return None,
    };
    Army::of(side).alarm_bits().nth(letter.checked_sub(b'a')?.into())
}

fn raised_by((side, kind): (Side, Kind), square: Square) -> impl Iterator<Item = Bit> {
    let ways = LINES.into_iter().chain([(Kind::Knight, (0, 0)), (Kind::Pawn, (0, 0))]);
    ways.filter(move |(way, _)| kind.moves_like(*way)).filter_map(move |(way, step)| of((side, way), square, step))
}

/// Roughly how often each alarm of either side is raised.
pub(super) fn chances(odds: &Odds) -> BTreeMap<Bit, f64> {
    let mut chances = BTreeMap::new();
    for man @ (side, kind) in Side::BOTH.into_iter().flat_map(|side| Kind::ALL.map(|kind| (side, kind))) {
        for (square, bit) in Square::all().flat_map(|square| raised_by(man, square).map(move |bit| (square, bit))) {
            let chance = chances.entry(bit).or_insert(0.0);
            *chance += (1.0 - *chance) * odds.of(side.letter(kind), square);
        }
    }
    chances
}

/// The code that raises the alarms of this man on this square.
pub(super) fn raise(man: (Side, Kind), square: Square) -> Vec<String> {
    let mut masks = BTreeMap::new();
    for bit in raised_by(man, square) {
        *masks.entry(bit.0).or_insert(0) |= bit.mask();
    }
    masks.into_iter().map(|(register, mask)| format!("ori {register}, {mask}")).collect()
}
