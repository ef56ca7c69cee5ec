//! Makes boards by placing pieces at random, within the material that the rules allow.

use boardjudge_solvers::Rules;

use super::grid::{ARMY, Grid, Side, Squares, allowance, habitat, posts, shade};
use crate::random::Random;

pub(super) const PIECES: &[u8] = b"NBRQ";

pub(super) fn board(random: &mut Random, rules: Rules, check: bool) -> Option<[u8; 64]> {
    let mut grid = Grid::EMPTY;
    add_kings(&mut grid, random)?;
    if check {
        let checker = random.pick(b"PNBRQ");
        grid.give_check(random, checker)?;
    }
    let fullness = random.below(ARMY.len()) + 1;
    add_quiet_men(&mut grid, random, fullness)?;
    if rules.promotion && random.one_in(3) {
        promote(&mut grid, random)?;
    }
    Some(grid.turned(random))
}

/// Adds whichever kings are missing, out of each other's reach and out of check.
pub(super) fn add_kings(grid: &mut Grid, random: &mut Random) -> Option<()> {
    for side in Side::BOTH {
        if grid.king(side).is_none() {
            grid.add(random, side.man(b'K'), !attacked_by(grid, side.other()))?;
        }
    }
    Some(())
}

fn attacked_by(grid: &Grid, side: Side) -> Squares {
    let line = grid.line();
    let men = (0..64).filter(|&square| line[square] != b'.' && Side::of(line[square]) == side);
    // A man attacks the squares from which its opposite number would attack it.
    men.fold(0, |attacked, square| attacked | posts(side.other().man(line[square]), square, grid.occupied()))
}

/// Adds men that give no check. Each that a side lacks has `fullness` chances in 15, if there is room for it.
pub(super) fn add_quiet_men(grid: &mut Grid, random: &mut Random, fullness: usize) -> Option<()> {
    for side in Side::BOTH {
        let king = grid.king(side.other())?;
        for kind in *b"PNBRQ" {
            let man = side.man(kind);
            let mut present = grid.squares_of(man);
            for _ in present.count_ones()..allowance(man) {
                if random.below(ARMY.len()) >= fullness {
                    continue;
                }
                let mut squares = habitat(man) & !posts(man, king, grid.occupied());
                if kind == b'B' && present != 0 {
                    squares &= !shade(present.trailing_zeros() as usize);
                }
                present |= grid.add(random, man, squares).map_or(0, |square| 1 << square);
            }
        }
    }
    Some(())
}

/// Turns some pawns into pieces.
fn promote(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let side = random.pick(&Side::BOTH);
    for _ in 0..=random.below(8) {
        if grid.remove(random, side.man(b'P')).is_some() {
            let piece = side.man(random.pick(PIECES));
            add_quietly(grid, random, piece, !0)?;
        }
    }
    Some(())
}

/// Adds a man where it can stand and gives no check, whatever that does to the material.
pub(super) fn add_quietly(grid: &mut Grid, random: &mut Random, man: u8, squares: Squares) -> Option<usize> {
    let checks = posts(man, grid.king(Side::of(man).other())?, grid.occupied());
    grid.add(random, man, squares & habitat(man) & !checks)
}
