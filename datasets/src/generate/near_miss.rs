//! Makes invalid boards by small changes to valid ones. Each change aims at one fault, and the caller keeps only the
//! boards that have exactly that fault.
//!
//! The exception is a third bishop, which is both `material` and `bishops`. Wrong lengths run from 0 to 120 bytes, and
//! include stray spaces. Wrong characters include those that differ from a piece's letter in one bit, or share its low
//! four bits.

use boardjudge_solvers::{Fault, Rules};

use super::grid::{ARMY, BACK_RANKS, EDGE_FILES, Grid, Side, allowance, posts, shade};
use super::scattered::{PIECES, add_quietly};
use crate::random::Random;

/// What people type for a man or an empty square, and the initials of men in other languages.
const TYPOS: &[u8] = b" -_,:*+#0128oOxXeESsDdTtLlCcAaFf/";

/// Appends the changed board to `line`, which is empty.
pub(super) fn write(
    line: &mut Vec<u8>,
    board: [u8; 64],
    fault: Fault,
    rules: Rules,
    any_bytes: bool,
    random: &mut Random,
) -> Option<()> {
    let mut grid = Grid::new(board);
    spoil(&mut grid, random, fault, rules)?;
    line.extend_from_slice(&grid.line());
    match fault {
        Fault::Length => wrong_length(line, random, any_bytes),
        Fault::Character => wrong_character(line, random, any_bytes, &grid)?,
        _ => {}
    }
    let allowed = |byte: &u8| if any_bytes { !b"\r\n".contains(byte) } else { (b' '..=b'~').contains(byte) };
    line.iter().all(allowed).then_some(())
}

/// Makes the faults that lie in where the men stand. The two that lie in the text leave the board as it is.
pub(super) fn spoil(grid: &mut Grid, random: &mut Random, fault: Fault, rules: Rules) -> Option<()> {
    let side = random.pick(&Side::BOTH);
    match fault {
        Fault::Length | Fault::Character => Some(()),
        Fault::Kings => wrong_kings(grid, random, side),
        Fault::Material if rules.promotion && !random.one_in(5) => too_many_promotions(grid, random, side),
        Fault::Material => one_too_many(grid, random, side),
        Fault::Bishops => bishops_on_one_colour(grid, random, side),
        Fault::AdjacentKings => {
            let other = grid.king(side.other())?;
            grid.bring(random, side.man(b'K'), posts(b'K', other, 0)).map(drop)
        }
        Fault::BackRankPawn => {
            let squares = if random.one_in(5) { BACK_RANKS & EDGE_FILES } else { BACK_RANKS };
            // Early in a game the back ranks are full, so the pawn may take another man's place.
            let square = random.bit(squares & !grid.squares_of(b'K') & !grid.squares_of(b'k'))?;
            grid.set(square, b'.');
            grid.bring(random, side.man(b'P'), 1 << square).map(drop)
        }
        Fault::BothInCheck => checks_by(grid, random, &Side::BOTH),
        Fault::ImpossibleCheck => {
            let checkers = random.pick(&[1, 2, 2, 2, 3]);
            checks_by(grid, random, &[side; 3][..checkers])
        }
    }
}

fn wrong_length(line: &mut Vec<u8>, random: &mut Random, any_bytes: bool) {
    match random.below(if any_bytes { 18 } else { 16 }) {
        0 => line.clear(),
        1..=3 => line.truncate(63),
        4 => line.truncate(1 + random.below(62)),
        5 => line.truncate(56),
        6 | 7 => drop(line.remove(random.below(64))),
        8 | 9 => line.push(b' '),
        10 => line.insert(0, b' '),
        11 => line.push(b'.'),
        12 => line.push(random.pick(b"PNBRQKpnbrqk")),
        13 => line.insert(random.below(64), b'.'),
        14 => line.extend_from_slice(b"........"),
        15 => line.extend_from_within(..=random.below(56)),
        16 => line.push(random.pick(b"\0\t\x0B\x0C\x1A\x85\xA0")),
        // 64 characters to a reader that decodes UTF-8, and 65 bytes.
        _ => drop(line.splice(31..32, "\u{B7}".bytes())),
    }
}

fn wrong_character(line: &mut [u8], random: &mut Random, any_bytes: bool, grid: &Grid) -> Option<()> {
    let kings = grid.squares_of(b'K') | grid.squares_of(b'k');
    let squares = random.pick(&[grid.free(), grid.free(), grid.occupied(), grid.occupied(), kings, 1 | 1 << 63]);
    let square = random.bit(squares)?;
    let byte = line[square];
    line[square] = match random.below(if any_bytes { 8 } else { 5 }) {
        0 => random.pick(TYPOS),
        // The same to a look-up on the low four bits, the low five, or all bits but one.
        1 => byte & 0x0F | (2 + random.below(6) as u8) << 4,
        2 => byte ^ 1 << random.below(7),
        3 => random.pick(&[byte - 1, byte + 1]),
        4 => b' ' + random.below(95) as u8,
        5 => byte | 0x80,
        6 => byte & 0x1F,
        _ => random.pick(&[0, b'\t', 0x1A, 0x7F, 0xA0, 0xB7, 0xFF]),
    };
    Some(())
}

fn wrong_kings(grid: &mut Grid, random: &mut Random, side: Side) -> Option<()> {
    let (king, other) = (side.man(b'K'), side.other().man(b'K'));
    match random.below(8) {
        0..=2 => drop(grid.remove(random, king)?),
        3..=5 => drop(add_quietly(grid, random, king, !0)?),
        // There are still two kings in all.
        6 => grid.set(grid.king(side)?, other),
        _ => drop((grid.remove(random, king)?, grid.remove(random, other)?)),
    }
    Some(())
}

/// Only version 1 comes here. It leaves out a third bishop, which always shares a colour with another.
fn one_too_many(grid: &mut Grid, random: &mut Random, side: Side) -> Option<()> {
    let man = side.man(random.pick(b"PNRQ"));
    for _ in grid.squares_of(man).count_ones()..=allowance(man) {
        add_quietly(grid, random, man, !0)?;
    }
    Some(())
}

/// How many of a side's pieces can only have come from promotion.
pub(super) fn promoted(grid: &Grid, side: Side) -> u32 {
    let beyond =
        |kind, squares: u64, allowed| (grid.squares_of(side.man(kind)) & squares).count_ones().saturating_sub(allowed);
    let bishops = beyond(b'B', shade(0), 1) + beyond(b'B', shade(1), 1);
    beyond(b'Q', !0, 1) + beyond(b'R', !0, 2) + beyond(b'N', !0, 2) + bishops
}

/// One promoted piece more than the missing pawns account for.
fn too_many_promotions(grid: &mut Grid, random: &mut Random, side: Side) -> Option<()> {
    while grid.squares_of(side.man(b'P')).count_ones() + promoted(grid, side) <= 8 {
        let piece = side.man(random.pick(PIECES));
        add_quietly(grid, random, piece, !0)?;
    }
    Some(())
}

fn bishops_on_one_colour(grid: &mut Grid, random: &mut Random, side: Side) -> Option<()> {
    let bishop = side.man(b'B');
    match grid.squares_of(bishop).count_ones() {
        0 => drop(add_quietly(grid, random, bishop, !0)?),
        1 => {}
        _ => drop(grid.remove(random, bishop)?),
    }
    let first = random.bit(grid.squares_of(bishop))?;
    add_quietly(grid, random, bishop, shade(first)).map(drop)
}

fn checks_by(grid: &mut Grid, random: &mut Random, sides: &[Side]) -> Option<()> {
    sides.iter().try_for_each(|side| {
        // The last of the army are two pawns and the pieces.
        let man = side.man(random.pick(&ARMY[6..]));
        grid.give_check(random, man).map(drop)
    })
}
