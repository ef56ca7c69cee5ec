//! Lists and plays legal moves on the host, for checking an engine's answers.

use cozy_chess::{Board, Move};

pub(super) fn legal_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::with_capacity(64);
    board.generate_moves(|of_one_man| {
        moves.extend(of_one_man);
        false
    });
    moves
}

pub(super) fn after(board: &Board, legal_move: Move) -> Board {
    let mut next = board.clone();
    next.play_unchecked(legal_move);
    next
}
