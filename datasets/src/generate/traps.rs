//! Makes valid boards on which a validator with a typical mistake gives the wrong answer.
//!
//! Each is built around the black king, and the finished board is then mirrored or recoloured at random.

use boardjudge_solvers::{Fault, Rules};

use super::grid::{ARMY, BACK_RANKS, EDGE_FILES, Grid, Side, Squares, between, habitat, posts, shade};
use super::near_miss;
use super::scattered::{add_kings, add_quiet_men, add_quietly};
use crate::random::Random;

type Trap = fn(&mut Grid, &mut Random) -> Option<()>;

/// Boards that look like a check or a fault, and are neither.
const QUIET: &[Trap] = &[
    step_round_the_edge,
    step_round_the_edge,
    ray_round_the_edge,
    ray_round_the_edge,
    harmless_pawn,
    blocked_ray,
    blocked_ray,
    wrong_line,
    own_man_aims,
    kings_close,
    bishops_of_one_parity,
    full_armies,
    stalemate,
];

/// Checks that are easily missed, or taken for faults.
const CHECKS: &[Trap] =
    &[lone_check, lone_check, check_on_the_rim, longest_ray, pinned_checker, double_check, back_rank_mate];

pub(super) fn board(random: &mut Random, rules: Rules, check: bool) -> Option<[u8; 64]> {
    let mut grid = Grid::EMPTY;
    random.pick(if check { CHECKS } else { QUIET })(&mut grid, random)?;
    add_kings(&mut grid, random)?;
    let fullness = random.below(10);
    add_quiet_men(&mut grid, random, fullness)?;
    // What only stricter rules forbid catches the validator that follows those instead.
    let allowed = random.pick(&[Fault::BackRankPawn, if check { Fault::BothInCheck } else { Fault::Bishops }]);
    if !rules.tests(allowed) && random.one_in(3) {
        near_miss::spoil(&mut grid, random, allowed, rules)?;
    }
    Some(grid.turned(random))
}

/// Valid boards at the far end of what the rules allow. New in version 2.
pub(super) fn extreme(random: &mut Random, rules: Rules, check: bool) -> Option<[u8; 64]> {
    let mut grid = Grid::EMPTY;
    if check {
        lone_check(&mut grid, random)?;
        for _ in 0..if rules.impossible_check { 0 } else { random.below(5) } {
            let man = random.pick(b"PNBRQ");
            grid.give_check(random, man)?;
        }
    }
    add_kings(&mut grid, random)?;
    add_quiet_men(&mut grid, random, ARMY.len())?;
    if rules.promotion {
        let piece = random.pick(b"NBRQ");
        for _ in 0..random.pick(&[1, 2, 4, 8]) {
            grid.remove(random, b'P')?;
            add_quietly(&mut grid, random, piece, !0)?;
        }
    }
    Some(grid.turned(random))
}

/// The square `step` further along the line, taking no notice of the edge.
fn along(square: usize, step: isize) -> Option<usize> {
    square.checked_add_signed(step).filter(|&square| square < 64)
}

/// A pawn, knight or king that reaches the king only if the h-file touches the a-file.
fn step_round_the_edge(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let (man, steps) = random.pick(&[
        (b'P', &[7, 9][..]),
        (b'N', &[-17, -15, -10, -6, 6, 10, 15, 17]),
        (b'K', &[-9, -7, -1, 1, 7, 9]),
    ]);
    let king = grid.add(random, b'k', if man == b'N' { 0xC3C3_C3C3_C3C3_C3C3 } else { EDGE_FILES })?;
    let reached: Squares = steps.iter().filter_map(|&step| along(king, step)).map(|square| 1 << square).sum();
    grid.add(random, man, reached & habitat(man) & !posts(man, king, 0)).map(drop)
}

/// A slider whose ray reaches the king by leaving one side of the board and entering the other.
fn ray_round_the_edge(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let king = grid.add(random, b'k', !0)?;
    let step: isize = random.pick(&[-9, -7, -1, 1, 7, 9]);
    let man = random.pick(if step.abs() == 1 { b"RQ" } else { b"BQ" });
    let path = |length| (1..=length).filter_map(|count| along(king, count * step)).map(|square| 1 << square).sum();
    let whole: Squares = path(7);
    let square = grid.add(random, man, whole & !posts(man, king, 0))?;
    grid.reserve(path((square as isize - king as isize) / step));
    Some(())
}

/// A pawn next to the king, but behind it, beside it or straight in front.
fn harmless_pawn(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let king = grid.add(random, b'k', !0)?;
    grid.add(random, b'P', posts(b'K', king, 0) & !posts(b'P', king, 0) & !BACK_RANKS).map(drop)
}

/// A slider aimed at the king, with exactly one man of either side in the way.
fn blocked_ray(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let king = grid.add(random, b'k', !0)?;
    let slider = random.pick(b"BRQ");
    let square = grid.add(random, slider, posts(slider, king, 0) & !posts(b'K', king, 0))?;
    let blocker = random.pick(b"pnbrqPNBRK");
    let checks = if Side::of(blocker) == Side::White { posts(blocker, king, 0) } else { 0 };
    grid.add(random, blocker, between(square, king) & habitat(blocker) & !checks)?;
    grid.reserve(between(square, king));
    Some(())
}

/// A man that would give check if it moved like another.
fn wrong_line(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let king = grid.add(random, b'k', !0)?;
    let (man, mistaken_for) = random.pick(&[(b'R', b'B'), (b'B', b'R'), (b'Q', b'N'), (b'N', b'K'), (b'P', b'B')]);
    let square = add_quietly(grid, random, man, posts(mistaken_for, king, 0))?;
    grid.reserve(between(square, king));
    Some(())
}

/// A man aimed at its own king.
fn own_man_aims(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let king = grid.add(random, b'k', !0)?;
    let man = random.pick(b"pnbrq");
    let square = grid.add(random, man, posts(man, king, 0) & habitat(man))?;
    grid.reserve(between(square, king));
    Some(())
}

/// Kings with one square between them.
fn kings_close(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let king = grid.add(random, b'k', !0)?;
    let neighbours = posts(b'K', king, 0);
    let middle = random.bit(neighbours)?;
    grid.add(random, b'K', posts(b'K', middle, 0) & !neighbours).map(drop)
}

/// Bishops on both colours, whose indices in the line are both even or both odd.
fn bishops_of_one_parity(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let files = 0x5555_5555_5555_5555 << random.below(2);
    let first = grid.add(random, b'B', files)?;
    grid.add(random, b'B', files & !shade(first)).map(drop)
}

/// Every count exactly at its limit.
fn full_armies(grid: &mut Grid, random: &mut Random) -> Option<()> {
    add_kings(grid, random)?;
    add_quiet_men(grid, random, ARMY.len())
}

/// A cornered king that has no move and is not attacked.
fn stalemate(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let corner = grid.add(random, b'k', BACK_RANKS & EDGE_FILES)?;
    grid.add(random, b'Q', posts(b'N', corner, 0))?;
    grid.reserve(posts(b'K', corner, 0));
    add_kings(grid, random)?;
    for _ in 0..random.below(4) {
        add_quietly(grid, random, b'P', !0)?;
    }
    grid.reserve(!0);
    Some(())
}

fn check_on(grid: &mut Grid, random: &mut Random, squares: Squares) -> Option<()> {
    grid.add(random, b'k', squares)?;
    let man = random.pick(b"PNNBRQQ");
    grid.give_check(random, man).map(drop)
}

/// One checker of any kind, from any direction.
fn lone_check(grid: &mut Grid, random: &mut Random) -> Option<()> {
    check_on(grid, random, !0)
}

/// A check where a test of the board's bounds decides.
fn check_on_the_rim(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let squares = random.pick(&[BACK_RANKS, EDGE_FILES, BACK_RANKS & EDGE_FILES]);
    check_on(grid, random, squares)
}

/// A check from seven squares away.
fn longest_ray(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let (kings, opposite, men) =
        random.pick(&[(EDGE_FILES, 7, b"RQ"), (BACK_RANKS, 56, b"RQ"), (BACK_RANKS & EDGE_FILES, 63, b"BQ")]);
    let king = grid.add(random, b'k', kings)?;
    grid.set(king ^ opposite, random.pick(men));
    grid.reserve(between(king, king ^ opposite));
    Some(())
}

/// A checker that could not move, being pinned to its own king.
fn pinned_checker(grid: &mut Grid, random: &mut Random) -> Option<()> {
    grid.add(random, b'k', !0)?;
    let man = random.pick(b"PNBRQ");
    let checker = grid.give_check(random, man)?;
    let slider = random.pick(b"brq");
    let pinner = grid.add(random, slider, posts(slider, checker, grid.occupied()))?;
    let behind = (0..64).filter(|&square| between(pinner, square) >> checker & 1 == 1);
    let king = grid.add(random, b'K', behind.map(|square| 1 << square).sum())?;
    grid.reserve(between(pinner, king));
    Some(())
}

fn double_check(grid: &mut Grid, random: &mut Random) -> Option<()> {
    lone_check(grid, random)?;
    let slider = random.pick(b"BRQ");
    grid.give_check(random, slider).map(drop)
}

/// Checkmate, which is `C` like any other check.
fn back_rank_mate(grid: &mut Grid, random: &mut Random) -> Option<()> {
    let king = grid.add(random, b'k', 0b0111_1110)?;
    (king + 7..=king + 9).for_each(|square| grid.set(square, b'p'));
    let man = random.pick(b"RQ");
    grid.add(random, man, 0xFF & !posts(b'K', king, 0))?;
    grid.reserve(0xFF);
    add_kings(grid, random)?;
    grid.reserve(!0);
    Some(())
}
