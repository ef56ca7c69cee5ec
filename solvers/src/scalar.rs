//! The `scalar` solver. It scans the squares once to count pieces, then looks outward from each king for checks.

use crate::solver::solve_one_by_one;
use crate::{Rules, Solver, Verdict, reference};

const STRAIGHT: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const DIAGONAL: [(isize, isize); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const JUMPS: [(isize, isize); 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

pub(crate) struct Scalar;

impl Solver for Scalar {
    fn name(&self) -> &str {
        "scalar"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        solve_one_by_one(rules, lines, verdicts, |line| checks(line.try_into().ok()?, rules));
        reference::reject_impossible_checks(rules, lines, verdicts);
    }
}

/// A row, counted down from rank 8, and a file.
type Place = (isize, isize);

#[derive(Default)]
struct Side {
    king: Option<Place>,
    queens: u8,
    rooks: u8,
    /// On light and on dark squares.
    bishops: [u8; 2],
    knights: u8,
    pawns: u8,
}

impl Side {
    fn has_legal_material(&self, rules: Rules) -> bool {
        let counts = [(self.queens, 1), (self.rooks, 2), (self.bishops[0], 1), (self.bishops[1], 1), (self.knights, 2)];
        let promoted: u8 = counts.into_iter().map(|(count, limit)| count.saturating_sub(limit)).sum();
        (rules.promotion || promoted == 0) && self.pawns + promoted <= 8
    }
}

fn checks(board: &[u8; 64], rules: Rules) -> Option<[bool; 2]> {
    let [white, black] = scan(board, rules)?;
    let (white_king, black_king) = (white.king?, black.king?);
    let touching = white_king.0.abs_diff(black_king.0) <= 1 && white_king.1.abs_diff(black_king.1) <= 1;
    if touching || !white.has_legal_material(rules) || !black.has_legal_material(rules) {
        return None;
    }
    Some([is_attacked(board, white_king, *b"qrbnp", -1), is_attacked(board, black_king, *b"QRBNP", 1)])
}

/// Stops at a stray byte, a second king or a forbidden pawn.
fn scan(board: &[u8; 64], rules: Rules) -> Option<[Side; 2]> {
    let mut sides = [Side::default(), Side::default()];
    for (index, &byte) in (0..).zip(board).filter(|&(_, &byte)| byte != b'.') {
        let (row, file) = (index / 8, index % 8);
        let side = &mut sides[usize::from(byte.is_ascii_lowercase())];
        match byte.to_ascii_uppercase() {
            b'K' if side.king.is_none() => side.king = Some((row, file)),
            b'Q' => side.queens += 1,
            b'R' => side.rooks += 1,
            b'B' => side.bishops[usize::from((row + file) % 2 == 1)] += 1,
            b'N' => side.knights += 1,
            b'P' if !(rules.back_rank_pawn && (row == 0 || row == 7)) => side.pawns += 1,
            _ => return None,
        }
    }
    Some(sides)
}

/// `pawn_rows` is the step from the king to the row of the pawns that can attack it.
fn is_attacked(board: &[u8; 64], king: Place, [queen, rook, bishop, knight, pawn]: [u8; 5], pawn_rows: isize) -> bool {
    let beside = |(rows, files): (isize, isize)| byte_at(board, (king.0 + rows, king.1 + files));
    let meets = |step, slider| first_man(board, king, step).is_some_and(|man| man == slider || man == queen);
    [(pawn_rows, -1), (pawn_rows, 1)].into_iter().any(|step| beside(step) == Some(pawn))
        || JUMPS.into_iter().any(|step| beside(step) == Some(knight))
        || STRAIGHT.into_iter().any(|step| meets(step, rook))
        || DIAGONAL.into_iter().any(|step| meets(step, bishop))
}

fn first_man(board: &[u8; 64], mut place: Place, (rows, files): (isize, isize)) -> Option<u8> {
    loop {
        place = (place.0 + rows, place.1 + files);
        match byte_at(board, place)? {
            b'.' => {}
            man => return Some(man),
        }
    }
}

fn byte_at(board: &[u8; 64], (row, file): Place) -> Option<u8> {
    ((0..8).contains(&row) && (0..8).contains(&file)).then(|| board[(8 * row + file).cast_unsigned()])
}
