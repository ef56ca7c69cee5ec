//! The `cozy-chess` solver, written the usual way on a chess library. It is the baseline for speed comparisons.

use cozy_chess::{
    BitBoard, Color, Piece, Rank, Square, get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves,
};

use crate::solver::solve_one_by_one;
use crate::{Rules, Solver, Verdict, reference};

pub(crate) struct CozyChess;

impl Solver for CozyChess {
    fn name(&self) -> &str {
        "cozy-chess"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        solve_one_by_one(rules, lines, verdicts, |line| Bitboards::parse(line)?.checks(rules));
        reference::reject_impossible_checks(rules, lines, verdicts);
    }
}

/// The library's own `Board` needs a side to move and refuses boards that some rules allow.
#[derive(Default)]
struct Bitboards {
    pieces: [BitBoard; Piece::NUM],
    colors: [BitBoard; Color::NUM],
}

impl Bitboards {
    fn parse(line: &[u8]) -> Option<Self> {
        if line.len() != Square::NUM {
            return None;
        }
        let mut position = Self::default();
        for (square, &byte) in Square::ALL.into_iter().zip(line).filter(|&(_, &byte)| byte != b'.') {
            let piece = Piece::try_from(char::from(byte.to_ascii_lowercase())).ok()?;
            let color = if byte.is_ascii_uppercase() { Color::White } else { Color::Black };
            position.pieces[piece as usize] |= square.flip_rank().bitboard();
            position.colors[color as usize] |= square.flip_rank().bitboard();
        }
        Some(position)
    }

    /// Whether each king is in check, or `None` for a fault.
    fn checks(&self, rules: Rules) -> Option<[bool; 2]> {
        let (white_king, black_king) = (self.king(Color::White)?, self.king(Color::Black)?);
        let back_ranks = Rank::First.bitboard() | Rank::Eighth.bitboard();
        let faulty = Color::ALL.into_iter().any(|color| !self.has_legal_material(color, rules))
            || get_king_moves(white_king).has(black_king)
            || (rules.back_rank_pawn && !self.pieces[Piece::Pawn as usize].is_disjoint(back_ranks));
        (!faulty).then(|| [self.is_attacked(white_king, Color::Black), self.is_attacked(black_king, Color::White)])
    }

    fn men(&self, color: Color, piece: Piece) -> BitBoard {
        self.colors[color as usize] & self.pieces[piece as usize]
    }

    fn king(&self, color: Color) -> Option<Square> {
        let kings = self.men(color, Piece::King);
        kings.next_square().filter(|_| kings.len() == 1)
    }

    fn has_legal_material(&self, color: Color, rules: Rules) -> bool {
        let bishops = self.men(color, Piece::Bishop);
        let promoted = self.men(color, Piece::Queen).len().saturating_sub(1)
            + self.men(color, Piece::Rook).len().saturating_sub(2)
            + self.men(color, Piece::Knight).len().saturating_sub(2)
            + (bishops & BitBoard::LIGHT_SQUARES).len().saturating_sub(1)
            + (bishops & BitBoard::DARK_SQUARES).len().saturating_sub(1);
        (rules.promotion || promoted == 0) && self.men(color, Piece::Pawn).len() + promoted <= 8
    }

    fn is_attacked(&self, square: Square, by: Color) -> bool {
        let occupied = self.colors[0] | self.colors[1];
        let queens = self.men(by, Piece::Queen);
        let attackers = (get_rook_moves(square, occupied) & (self.men(by, Piece::Rook) | queens))
            | (get_bishop_moves(square, occupied) & (self.men(by, Piece::Bishop) | queens))
            | (get_knight_moves(square) & self.men(by, Piece::Knight))
            | (get_pawn_attacks(square, !by) & self.men(by, Piece::Pawn));
        !attackers.is_empty()
    }
}
