//! Makes checks that only one kind of last move can have given, and near copies that none can. New in version 2.
//!
//! Games seldom test `impossible-check`, because most checks can be explained in several ways. Here White makes a move,
//! the black king is put where that move checks it, and the checkers are boxed in to rule out other moves. Some moves
//! are spoilt on purpose. The reference decides which boards are still valid.

use super::grid::{ARMY, Grid, Side, Squares, allowance, between, habitat, posts};
use super::scattered::{add_kings, add_quiet_men, add_quietly};
use crate::random::Random;

/// A move of White's, whose men are already on the board.
struct Played {
    /// Where the man that may give check now stands.
    to: usize,
    /// The squares through which the move may have uncovered a check.
    left: Vec<usize>,
    /// Other squares that have to be empty.
    passed: Vec<usize>,
}

/// Makes a move. With `true`, it is made on a rank where the rules do not allow it.
type Move = fn(&mut Grid, &mut Random, bool) -> Option<Played>;

const MOVES: &[Move] = &[castling, castling, en_passant, en_passant, double_push, pawn_move, promotion, piece_move];

pub(super) fn board(random: &mut Random, may_be_spoilt: bool) -> Option<[u8; 64]> {
    // Each kind of move is tried until it works, or the easy ones would crowd out the rest.
    let play = random.pick(MOVES);
    let flaw = may_be_spoilt.then(|| random.below(4));
    let grid = (0..100).find_map(|_| attempt(play, flaw, random))?;
    Some(grid.turned(random))
}

fn attempt(play: Move, flaw: Option<usize>, random: &mut Random) -> Option<Grid> {
    let mut grid = Grid::EMPTY;
    let played = play(&mut grid, random, flaw == Some(0))?;
    let needed: Squares = played.left.iter().chain(&played.passed).map(|square| 1 << square).sum();
    grid.reserve(needed);
    let checkers = add_checks(&mut grid, &played, random)?;
    checkers.into_iter().try_for_each(|checker| box_in(&mut grid, checker, random))?;
    add_kings(&mut grid, random)?;
    match flaw {
        Some(1) => grid.set(random.bit(needed)?, random.pick(b"nN")),
        Some(2) => {
            let square = random.bit(needed | 1 << played.to)?;
            attack(&mut grid, square, random)?;
        }
        _ => {}
    }
    // If Black has lost no man, the move cannot have been a capture.
    let fullness = if flaw == Some(3) { ARMY.len() } else { random.below(4) };
    add_quiet_men(&mut grid, random, fullness)?;
    Some(grid)
}

/// The square on a file from 0 to 7 and a rank from 1 to 8.
fn at(file: usize, rank: usize) -> usize {
    8 * (8 - rank) + file
}

fn castling(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = if is_misplaced { random.pick(&[2, 8]) } else { 1 };
    let (king, rook, passed) = random.pick(&[(6, 5, &[4, 7][..]), (2, 3, &[0, 1, 4])]);
    grid.set(at(king, rank), b'K');
    grid.set(at(rook, rank), b'R');
    // Against a king on the rook's file, an ordinary move of the rook would explain the check.
    grid.reserve(!(0xFF << at(0, rank)) & posts(b'R', at(rook, rank), 0) & !posts(b'K', at(rook, rank), 0));
    let blocker = random.pick(b"nbN");
    grid.add(random, blocker, posts(b'R', at(rook, rank), !0) & !(0xFF << at(0, rank)))?;
    Some(Played { to: at(rook, rank), left: Vec::new(), passed: passed.iter().map(|&file| at(file, rank)).collect() })
}

fn en_passant(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = if is_misplaced { random.pick(&[3, 4, 5, 7]) } else { 6 };
    let to = grid.add(random, b'P', 0xFF << at(0, rank))?;
    let from = random.bit(posts(b'P', to, 0))?;
    Some(Played { to, left: vec![from, to + 8], passed: vec![to - 8] })
}

fn double_push(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = if is_misplaced { random.pick(&[3, 5, 6]) } else { 4 };
    let to = grid.add(random, b'P', 0xFF << at(0, rank))?;
    Some(Played { to, left: vec![to + 16], passed: vec![to + 8] })
}

fn pawn_move(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = if is_misplaced { 2 } else { 3 + random.below(5) };
    step_like_a_pawn(grid, random, b'P', rank)
}

fn promotion(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let piece = random.pick(b"NBRQ");
    let (man, rank) = if is_misplaced { random.pick(&[(piece, 7), (b'P', 8)]) } else { (piece, 8) };
    step_like_a_pawn(grid, random, man, rank)
}

fn step_like_a_pawn(grid: &mut Grid, random: &mut Random, man: u8, rank: usize) -> Option<Played> {
    let to = grid.add(random, man, 0xFF << at(0, rank))?;
    let from = random.bit(posts(b'P', to, 0) | 1 << (to + 8))?;
    Some(Played { to, left: vec![from], passed: Vec::new() })
}

fn piece_move(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let man = random.pick(b"KNBRQ");
    let to = grid.add(random, man, !0)?;
    let moves_like = if is_misplaced { random.pick(b"NBR") } else { man };
    let from = random.bit(posts(moves_like, to, !0))?;
    Some(Played { to, left: vec![from], passed: Vec::new() })
}

/// Places the black king, and a slider behind each square that the move left. Gives the squares of the checkers.
fn add_checks(grid: &mut Grid, played: &Played, random: &mut Random) -> Option<Vec<usize>> {
    let mover = grid.line()[played.to];
    let is_direct = played.left.is_empty() || (played.left.len() == 1 && mover != b'K' && random.one_in(2));
    let uncovered = if is_direct && random.one_in(2) { &[] } else { &played.left[..] };
    let reach = if is_direct { posts(mover.to_ascii_lowercase(), played.to, grid.occupied()) } else { !0 };
    let in_line = uncovered.iter().fold(reach, |squares, &left| squares & posts(b'Q', left, grid.occupied()));
    let king = grid.add(random, b'k', in_line)?;
    let mut checkers = Vec::from_iter(is_direct.then_some(played.to));
    for &left in uncovered {
        let slider = random.pick(b"BBRRQ");
        let behind = (0..64).filter(|&square| between(square, king) >> left & 1 == 1).map(|square| 1 << square);
        let squares = behind.sum::<Squares>() & posts(slider, king, grid.occupied());
        checkers.push(grid.add(random, slider, squares)?);
    }
    checkers.iter().for_each(|&checker| grid.reserve(between(checker, king)));
    Some(checkers)
}

/// Fills the squares from which a lone checker could have come.
fn box_in(grid: &mut Grid, checker: usize, random: &mut Random) -> Option<()> {
    let man = grid.line()[checker];
    let is_alone = grid.king(Side::Black).is_some_and(|king| {
        let checks = |&man: &u8| (posts(man, king, grid.occupied()) & grid.squares_of(man)).count_ones();
        b"PNBRQ".iter().map(checks).sum::<u32>() == 1
    });
    let behind = if man == b'P' && checker < 56 { 1 << (checker + 8) } else { 0 };
    let origins = if is_alone { posts(man, checker, !0) | behind } else { 0 };
    while let Some(square) = random.bit(origins & grid.free()) {
        let blocker = random.pick(b"ppPPnNbr");
        if grid.squares_of(blocker).count_ones() == allowance(blocker) {
            return None;
        }
        add_quietly(grid, random, blocker, 1 << square).or_else(|| grid.add(random, b'n', 1 << square))?;
    }
    Some(())
}

/// Adds a black man that attacks the square, as it must not if the white king stood there or passed over it.
fn attack(grid: &mut Grid, square: usize, random: &mut Random) -> Option<()> {
    let man = random.pick(b"pnbrq");
    let post = grid.add(random, man, posts(man, square, grid.occupied()) & habitat(man))?;
    grid.reserve(between(post, square));
    Some(())
}
