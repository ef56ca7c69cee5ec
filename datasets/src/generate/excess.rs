//! Makes invalid boards on which a count is one, two or many beyond its limit. New in version 2.
//!
//! Version 1 only ever goes one beyond, so it passes a validator that tests `== 9` in place of `> 8`, or whose counter
//! overflows. The cases are taken in turn, not drawn, so that even a small dataset has them all.

use boardjudge_solvers::{Fault, Rules};

use super::grid::{BACK_RANKS, Grid, Side, allowance};
use super::near_miss::promoted;
use super::scattered::{PIECES, add_quietly};
use crate::random::Random;

/// How far a count goes beyond its limit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Degree {
    One,
    Two,
    Many,
}

impl Degree {
    /// A count that is this far beyond `limit`.
    fn count(self, limit: u32, random: &mut Random) -> u32 {
        match self {
            Self::One => limit + 1,
            Self::Two => limit + 2,
            Self::Many if random.one_in(2) => limit + 3 + random.below(6) as u32,
            // A counter of four or five bits comes round to a legal count.
            Self::Many => random.pick(&[16, 16, 16, 32]) + random.below(limit as usize + 1).max(1) as u32,
        }
    }
}

/// One case of a count beyond its limit.
#[derive(Clone, Copy)]
pub(super) struct Excess {
    counted: Counted,
    side: Side,
    degree: Degree,
}

#[derive(Clone, Copy)]
enum Counted {
    Men(u8),
    Kings,
    BackRankPawns,
    Bytes,
    Strays,
}

impl Excess {
    /// The case for a dataset's line number `serial` with this fault. `None` leaves the line to `near_miss`.
    pub(super) fn of(fault: Fault, serial: u64) -> Option<Self> {
        let serial = (serial % 240) as usize;
        let counted = match fault {
            Fault::Material => {
                // 5, 2 and 3 have no common factor, so any 30 lines in a row have every combination.
                let counted = Counted::Men(b"BQRNP"[serial % 5]);
                let degree = [Degree::One, Degree::Two, Degree::Many][serial % 3];
                return Some(Self { counted, side: Side::BOTH[serial % 2], degree });
            }
            Fault::Kings => Counted::Kings,
            Fault::BackRankPawn => Counted::BackRankPawns,
            Fault::Length => Counted::Bytes,
            Fault::Character => Counted::Strays,
            _ => return None,
        };
        // These faults have many forms of going one beyond, which keep three lines in four.
        let degree = match serial % 8 {
            3 => Degree::Two,
            7 => Degree::Many,
            _ => return None,
        };
        Some(Self { counted, side: Side::BOTH[serial / 8 % 2], degree })
    }

    /// Appends the changed board to `line`, which is empty.
    pub(super) fn write(self, line: &mut Vec<u8>, board: [u8; 64], rules: Rules, random: &mut Random) -> Option<()> {
        let mut grid = Grid::new(board);
        match self.counted {
            Counted::Men(kind) if rules.promotion => self.add_promoted(&mut grid, kind, random)?,
            Counted::Men(kind) => self.add_men(&mut grid, kind, random)?,
            Counted::Kings => self.add_men(&mut grid, b'K', random)?,
            Counted::BackRankPawns => self.add_back_rank_pawns(&mut grid, random)?,
            Counted::Bytes | Counted::Strays => {}
        }
        line.extend_from_slice(&grid.line());
        match self.counted {
            Counted::Bytes => self.change_length(line, random),
            Counted::Strays => self.add_strays(line, &grid, random)?,
            _ => {}
        }
        Some(())
    }

    fn add_men(self, grid: &mut Grid, kind: u8, random: &mut Random) -> Option<()> {
        let man = self.side.man(kind);
        for _ in grid.squares_of(man).count_ones()..self.degree.count(allowance(man), random) {
            add_quietly(grid, random, man, !0)?;
        }
        Some(())
    }

    /// With promotion, what is counted is the pawns and the promoted pieces together.
    fn add_promoted(self, grid: &mut Grid, kind: u8, random: &mut Random) -> Option<()> {
        let wanted = self.degree.count(8, random);
        let is_mixed = random.one_in(2);
        while grid.squares_of(self.side.man(b'P')).count_ones() + promoted(grid, self.side) < wanted {
            let kind = if is_mixed && random.one_in(2) { random.pick(PIECES) } else { kind };
            add_quietly(grid, random, self.side.man(kind), !0)?;
        }
        Some(())
    }

    fn add_back_rank_pawns(self, grid: &mut Grid, random: &mut Random) -> Option<()> {
        let pawn = self.side.man(b'P');
        let wanted = if self.degree == Degree::Two { 2 } else { 3 + random.below(6) };
        for _ in 0..wanted {
            let kept = grid.squares_of(b'K') | grid.squares_of(b'k') | grid.squares_of(pawn);
            let square = random.bit(BACK_RANKS & !kept)?;
            if let Some(old) = random.bit(grid.squares_of(pawn) & !BACK_RANKS) {
                grid.set(old, b'.');
            }
            grid.set(square, pawn);
        }
        Some(())
    }

    fn change_length(self, line: &mut Vec<u8>, random: &mut Random) {
        let change = if self.degree == Degree::Two { 2 } else { 3 + random.below(54) };
        let length = if self.side == Side::White { 64 + change } else { 64 - change };
        line.resize(length, random.pick(b". "));
    }

    fn add_strays(self, line: &mut [u8], grid: &Grid, random: &mut Random) -> Option<()> {
        let stray = random.pick(b" -_x0*");
        let wanted = if self.degree == Degree::Two { 2 } else { random.pick(&[3, 4, 8, 16, 32]) };
        let mut empty = grid.free();
        for _ in 0..wanted {
            let square = random.bit(empty)?;
            empty &= !(1 << square);
            line[square] = stray;
        }
        Some(())
    }
}
