//! Keeps a game by the rules. A draw that a player could claim ends the game at once.

use cozy_chess::util::{display_san_move, display_uci_move, parse_uci_move};
use cozy_chess::{BitBoard, Board, Color, Move, Piece};

use super::{Opening, Termination, Trouble};

const LONGEST_QUOTE: usize = 20;

pub(super) struct Referee {
    start: String,
    board: Board,
    /// The positions since the last capture or pawn's move, without the present one.
    earlier: Vec<Board>,
    moves: Vec<(String, String)>,
}

impl Referee {
    pub(super) fn new(opening: &Opening) -> Self {
        let start = opening.fen().map_or("startpos".to_owned(), |fen| format!("fen {fen}"));
        let mut referee = Self { start, board: opening.start.clone(), earlier: Vec::new(), moves: Vec::new() };
        opening.moves.iter().for_each(|&legal_move| referee.advance(legal_move));
        referee
    }

    /// 0 for White and 1 for Black.
    pub(super) fn side_to_move(&self) -> usize {
        usize::from(self.board.side_to_move() == Color::Black)
    }

    pub(super) fn position_command(&self) -> String {
        let moves: String = self.moves.iter().map(|(coordinates, _)| format!(" {coordinates}")).collect();
        format!("position {}{}{moves}", self.start, if moves.is_empty() { "" } else { " moves" })
    }

    pub(super) fn play(&mut self, text: &str) -> Result<(), Trouble> {
        // Writing the move back refuses what the parser lets through, such as a king that takes its own rook.
        let is_legal =
            |&found: &Move| self.board.is_legal(found) && display_uci_move(&self.board, found).to_string() == text;
        let Some(legal_move) = parse_uci_move(&self.board, text).ok().filter(is_legal) else {
            let text = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
            return Err(Termination::IllegalMove.because(format!("it played {text:?} in {}", self.board)));
        };
        self.advance(legal_move);
        Ok(())
    }

    fn advance(&mut self, legal_move: Move) {
        let board = &self.board;
        self.moves
            .push((display_uci_move(board, legal_move).to_string(), display_san_move(board, legal_move).to_string()));
        self.earlier.push(board.clone());
        self.board.play_unchecked(legal_move);
        if self.board.halfmove_clock() == 0 {
            self.earlier.clear();
        }
    }

    pub(super) fn ending(&self) -> Option<Termination> {
        let board = &self.board;
        if !board.generate_moves(|_| true) {
            Some(if board.checkers().is_empty() { Termination::Stalemate } else { Termination::Checkmate })
        } else if !self.could_mate(0) && !self.could_mate(1) {
            Some(Termination::InsufficientMaterial)
        } else if board.halfmove_clock() >= 100 {
            Some(Termination::FiftyMoves)
        } else {
            let repetitions = self.earlier.iter().filter(|earlier| earlier.same_position(board)).count();
            (repetitions >= 2).then_some(Termination::Repetition)
        }
    }

    /// Whether White (0) or Black (1) has the pieces for a mate, with any help from its opponent.
    pub(super) fn could_mate(&self, side: usize) -> bool {
        let board = &self.board;
        let pieces = board.occupied() - board.pieces(Piece::King);
        let own = pieces & board.colors(Color::index(side));
        let [knights, bishops, rooks, queens] =
            [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen].map(|piece| board.pieces(piece));
        if own.is_empty() {
            false
        } else if own.len() == 1 && own.is_subset(knights) {
            // The king must be hemmed in by a piece of its own, and a queen there could always take the knight.
            !(pieces - own).is_subset(queens)
        } else if own.is_subset(bishops) {
            // A rook or a queen that hems the king in could always block the check.
            let on_one_colour = bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
            !(on_one_colour && pieces.is_subset(bishops | rooks | queens))
        } else {
            true
        }
    }

    pub(super) fn into_moves(self) -> Vec<(String, String)> {
        self.moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ending after the moves, none of which may end the game sooner.
    fn ending(fen: &str, moves: &str) -> Option<Termination> {
        let mut referee = Referee::new(&Opening::from_fen(fen).unwrap());
        for text in moves.split(' ') {
            assert_eq!(referee.ending(), None, "before {text}");
            assert!(referee.play(text).is_ok(), "{text}");
        }
        referee.ending()
    }

    #[test]
    fn each_rule_ends_the_game_at_its_very_move() {
        use Termination::*;
        for (fen, moves, expected) in [
            ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", Some(Checkmate)),
            ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a2", Some(FiftyMoves)),
            ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", Some(Stalemate)),
            ("7k/8/8/8/8/8/r7/KN6 w - - 0 1", "a1a2", Some(InsufficientMaterial)),
            ("6bk/8/8/8/8/8/r7/KB6 w - - 0 1", "b1a2", Some(InsufficientMaterial)),
            ("5b1k/8/8/8/8/8/r7/KB6 w - - 0 1", "b1a2", None),
            // Nothing can take the pawn en passant, so the position after its leap counts.
            ("7k/8/8/8/8/8/P7/K7 w - - 0 1", "a2a4 h8g8 a1b1 g8h8 b1a1 h8g8 a1b1 g8h8 b1a1", Some(Repetition)),
            ("k7/8/8/8/8/8/8/4K2R w K - 0 1", "h1g1 a8a7 g1h1 a7a8 h1g1 a8a7 g1h1 a7a8", None),
        ] {
            assert_eq!(ending(fen, moves), expected, "{fen}");
        }
    }

    #[test]
    fn a_side_could_mate_only_if_some_position_of_the_pieces_is_a_mate() {
        for (white, black, expected) in [
            ("8", "q7", false),
            ("N7", "q7", false),
            ("N7", "r7", true),
            ("N7", "p7", true),
            ("NN6", "8", true),
            ("B7", "qr6", false),
            ("B7", "1br5", false),
            ("B7", "b1r5", true),
            ("B7", "n7", true),
            ("P7", "8", true),
        ] {
            let opening = Opening::from_fen(&format!("7k/{black}/8/8/8/8/{white}/5K2 w - - 0 1")).unwrap();
            assert_eq!(Referee::new(&opening).could_mate(0), expected, "{white} against {black}");
        }
    }

    #[test]
    fn only_standard_coordinates_are_legal() {
        let play =
            |text| Referee::new(&Opening::from_fen("7k/P7/8/8/8/8/8/R3K3 w Q - 0 1").unwrap()).play(text).is_ok();
        assert_eq!(["e1c1", "a7a8n"].map(play), [true; 2]);
        assert_eq!(["e1a1", "a7a8", "a7a8k", "e1e3", "0000", "", "é2é4"].map(play), [false; 7]);
    }
}
