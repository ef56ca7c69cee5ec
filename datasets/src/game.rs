//! Plays moves on a position. It keeps the move counters itself, because the chess library caps or omits them.

use cozy_chess::{Board, Color, File, Move, Piece, Rank, Square, get_pawn_attacks};

use crate::Position;

#[derive(Clone)]
pub(crate) struct Game {
    board: Board,
    clock: u32,
    move_number: u32,
    /// The positions since the last capture or pawn move, the present one last.
    history: Vec<u64>,
}

impl Game {
    pub(crate) fn new(board: Board, clock: u32, move_number: u32) -> Self {
        Self { history: vec![identity(&board)], board, clock, move_number }
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn clock(&self) -> u32 {
        self.clock
    }

    pub(crate) fn move_number(&self) -> u32 {
        self.move_number
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn play(&mut self, legal: Move) {
        self.board.play_unchecked(legal);
        self.count_move(self.board.halfmove_clock() == 0);
    }

    /// Plays a null move, unless the side to move is in check.
    pub(crate) fn pass(&mut self) -> Option<()> {
        self.board = self.board.null_move()?;
        self.count_move(false);
        Some(())
    }

    fn count_move(&mut self, irreversible: bool) {
        self.clock = if irreversible { 0 } else { self.clock.saturating_add(1) };
        self.move_number = self.move_number.saturating_add((self.board.side_to_move() == Color::White).into());
        if irreversible {
            self.history.clear();
        }
        self.history.push(identity(&self.board));
    }

    pub(crate) fn position(&self) -> Position {
        let present = self.history.last();
        Position {
            board: line(&self.board),
            black_to_move: self.board.side_to_move() == Color::Black,
            castling: castling(&self.board),
            en_passant: en_passant(&self.board).map(|square| square.flip_rank() as u8),
            clock: self.clock,
            move_number: self.move_number,
            repetitions: self.history.iter().filter(|&past| Some(past) == present).count() as u32 - 1,
        }
    }
}

/// The board line of a position.
pub(crate) fn line(board: &Board) -> [u8; 64] {
    let mut line = [b'.'; 64];
    for (color, letters) in [(Color::White, b"PNBRQK"), (Color::Black, b"pnbrqk")] {
        for (piece, &letter) in Piece::ALL.into_iter().zip(letters) {
            for square in board.colored_pieces(color, piece) {
                line[square.flip_rank() as usize] = letter;
            }
        }
    }
    line
}

fn en_passant(board: &Board) -> Option<Square> {
    board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(board.side_to_move())))
}

/// For repetition, an en-passant square makes a difference only if the capture is legal.
fn identity(board: &Board) -> u64 {
    let side = board.side_to_move();
    let usable = en_passant(board).is_some_and(|to| {
        let takers = get_pawn_attacks(to, !side) & board.colored_pieces(side, Piece::Pawn);
        takers.into_iter().any(|from| board.is_legal(Move { from, to, promotion: None }))
    });
    if usable { board.hash() } else { board.hash_without_ep() }
}

/// `KQkq` for the rights of ordinary chess, and Shredder's file letters for any other.
fn castling(board: &Board) -> [u8; 4] {
    let mut letters = [0; 4];
    let mut free = letters.iter_mut();
    for (color, case) in [(Color::White, 0), (Color::Black, b'a' - b'A')] {
        let rights = board.castle_rights(color);
        for (rook, home, letter) in [(rights.short, File::H, b'K'), (rights.long, File::A, b'Q')] {
            if let Some(rook) = rook
                && let Some(slot) = free.next()
            {
                let ordinary = rook == home && board.king(color).file() == File::E;
                *slot = case + if ordinary { letter } else { b'A' + rook as u8 };
            }
        }
    }
    letters
}
