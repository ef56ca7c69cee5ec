//! Works out the starting position of a PGN game from its tags.

use cozy_chess::{BoardBuilder, Color, File, Piece, Rank, Square, get_king_moves};

use crate::Position;
use crate::game::Game;

/// Variant names for games that follow the moves of ordinary chess, without case, spaces and punctuation.
const CHESS: [&str; 20] = [
    "",
    "standard",
    "normal",
    "chess",
    "classical",
    "regular",
    "fromposition",
    "chess960",
    "960",
    "chess9lx",
    "fischerandom",
    "fischerandomchess",
    "fischerrandom",
    "fischerrandomchess",
    "fischer",
    "frc",
    "dfrc",
    "wildfr",
    "freestyle",
    "freestylechess",
];

pub(super) fn is_chess(variant: &[u8]) -> bool {
    let letters = variant.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase);
    CHESS.iter().any(|name| name.bytes().eq(letters.clone()))
}

/// Rights that the board rules out are dropped, since position editors often leave them in.
/// `None` if the position is illegal.
pub(in super::super) fn game_from(position: &Position) -> Option<Game> {
    let mut builder = BoardBuilder::empty();
    for (square, &man) in Square::ALL.into_iter().zip(&position.board) {
        let color = if man.is_ascii_uppercase() { Color::White } else { Color::Black };
        let piece = Piece::try_from(char::from(man.to_ascii_lowercase())).ok();
        *builder.square_mut(square.flip_rank()) = piece.map(|piece| (piece, color));
    }
    builder.side_to_move = if position.black_to_move { Color::Black } else { Color::White };
    for &letter in position.rights() {
        add_right(&mut builder, letter);
    }
    let plain = builder.clone();
    builder.en_passant = position.en_passant.map(|square| Square::index(square.into()).flip_rank());
    let board = builder.build().or_else(|_| plain.build()).ok();
    // The library lets kings touch, and then lets one take the other.
    let board = board.filter(|board| !get_king_moves(board.king(Color::White)).has(board.king(Color::Black)));
    Some(Game::new(board?, position.clock, position.move_number))
}

fn add_right(builder: &mut BoardBuilder, letter: u8) -> Option<()> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    let files_of = |piece| {
        let stands =
            |&file: &File| builder.square(Square::new(file, Rank::First.relative_to(color))) == Some((piece, color));
        File::ALL.into_iter().filter(stands).collect::<Vec<_>>()
    };
    let king = *files_of(Piece::King).first()?;
    let mut rooks = files_of(Piece::Rook).into_iter();
    let rook = match letter.to_ascii_lowercase() {
        b'k' => rooks.next_back().filter(|&rook| rook > king)?,
        b'q' => rooks.next().filter(|&rook| rook < king)?,
        file => rooks.find(|&rook| rook as u8 == file - b'a')?,
    };
    let rights = builder.castle_rights_mut(color);
    *(if rook > king { &mut rights.short } else { &mut rights.long }) = Some(rook);
    Some(())
}
