//! The host's own view of whether a FEN is a legal position.
//!
//! cozy-chess alone cannot say: it takes touching kings, missing ranks and Chess960 castling rights, and it refuses
//! move counters that have no bearing on the moves.

use boardjudge_solvers::{Rules, reference};
use cozy_chess::{Board, BoardBuilder, Color, FenParseError, File, Piece, Rank, Square};

pub(super) enum Setup {
    Legal(Board),
    /// The moves are well defined, but for the reason given no game leads here.
    Unreachable(Board, String),
    /// There are no moves to speak of, for the reason given.
    Unplayable(String),
}

impl Setup {
    pub(super) fn read(fen: &str) -> Self {
        Self::try_read(fen).unwrap_or_else(Self::Unplayable)
    }

    fn try_read(fen: &str) -> Result<Self, String> {
        let fields: Vec<_> = fen.split(' ').filter(|field| !field.is_empty()).collect();
        let [men, turn, rights, passed, counters @ ..] = fields.as_slice() else {
            return Err(
                "a FEN needs the pieces, the side to move, the castling rights and the en passant square".into()
            );
        };
        if counters.len() > 2 || !counters.concat().bytes().all(|byte| byte.is_ascii_digit()) {
            return Err("only two move counters can follow the en passant square".into());
        }
        let line = board_line(men).ok_or("the pieces are not written as eight ranks of eight squares")?;
        let fault = reference::examine(&line, Rules::STANDARD).findings.first().map(|found| clause(&found.sentence));

        let board = Board::from_fen(&format!("{men} {turn} {rights} {passed} 0 1"), false)
            .map_err(|error| explain(error, fault.as_deref()))?;
        if cozy_chess::get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
            return Err("the kings touch".into());
        }
        if !Color::ALL.into_iter().all(|side| has_orthodox_rights(&board, side)) {
            return Err(explain(FenParseError::InvalidCastlingRights, None));
        }
        Ok(match fault.or_else(|| leap_during_check(&board)) {
            Some(reason) => Self::Unreachable(board, reason),
            None => Self::Legal(board),
        })
    }
}

/// The 64 bytes that the validators read.
fn board_line(men: &str) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    for rank in men.split('/') {
        let start = line.len();
        for byte in rank.bytes() {
            match byte {
                b'1'..=b'8' => line.resize(line.len() + usize::from(byte - b'0'), b'.'),
                _ if b"KQRBNPkqrbnp".contains(&byte) => line.push(byte),
                _ => return None,
            }
        }
        if line.len() != start + 8 {
            return None;
        }
    }
    (line.len() == 64).then_some(line)
}

fn clause(sentence: &str) -> String {
    let sentence = sentence.trim_end_matches('.');
    match sentence.split_once(' ') {
        Some((first, rest)) if !first.starts_with("White") && !first.starts_with("Black") => {
            format!("{} {rest}", first.to_lowercase())
        }
        _ => sentence.to_owned(),
    }
}

fn explain(error: FenParseError, fault: Option<&str>) -> String {
    match error {
        FenParseError::InvalidSideToMove => "the side to move is neither w nor b",
        FenParseError::InvalidCastlingRights => "the castling rights are not those of kings and rooks at home",
        FenParseError::InvalidEnPassant => "no pawn can just have leapt over the en passant square",
        _ => fault.unwrap_or("the side that has just moved is in check"),
    }
    .to_owned()
}

fn has_orthodox_rights(board: &Board, side: Color) -> bool {
    let rights = board.castle_rights(side);
    rights.short.or(rights.long).is_none() || board.king(side).file() == File::E
}

/// An en passant square tells the last move, so the position before it is known, and must be legal too.
fn leap_during_check(board: &Board) -> Option<String> {
    let leaper = !board.side_to_move();
    let file = board.en_passant()?;
    let mut earlier = BoardBuilder::from_board(board);
    *earlier.square_mut(Square::new(file, Rank::Fourth.relative_to(leaper))) = None;
    *earlier.square_mut(Square::new(file, Rank::Second.relative_to(leaper))) = Some((Piece::Pawn, leaper));
    earlier.en_passant = None;
    earlier.side_to_move = leaper;
    earlier.build().is_err().then(|| "the pawn that has just leapt did so while a king stood in check".to_owned())
}
