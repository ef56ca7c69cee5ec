//! Interprets one word of PGN movetext, in the various spellings that programs and people use.

use cozy_chess::util::{parse_san_move, parse_uci_move};
use cozy_chess::{Board, Color, Move, Piece};

use crate::game::Game;
use crate::text;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Word<'a> {
    /// A move number or an annotation.
    Aside,
    Result,
    NullMove,
    Move(&'a str),
}

/// Typeset symbols, and what they are in ASCII.
const SYMBOLS: [(&str, &str); 11] = [
    ("\u{2013}\u{2014}\u{2011}\u{2212}\u{96}", "-"),
    ("\u{2026}\u{85}", "..."),
    ("\u{BD}", "1/2"),
    ("\u{D7}:", "x"),
    ("\u{2654}\u{265A}", "K"),
    ("\u{2655}\u{265B}", "Q"),
    ("\u{2656}\u{265C}", "R"),
    ("\u{2657}\u{265D}", "B"),
    ("\u{2658}\u{265E}", "N"),
    ("\u{2659}\u{265F}", ""),
    ("\u{A0}", " "),
];

/// Replaces the contents of `plain` with the word, its symbols spelt in ASCII.
pub(super) fn spell(word: &[u8], plain: &mut String) {
    plain.clear();
    for c in text::utf8_or_latin1(word).chars() {
        match SYMBOLS.iter().find(|(symbols, _)| (!c.is_ascii() || c == ':') && symbols.contains(c)) {
            Some((_, ascii)) => plain.push_str(ascii),
            None => plain.push(c),
        }
    }
}

pub(super) fn classify(word: &str) -> Word<'_> {
    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let word = match word {
        "*" | "1-0" | "0-1" | "1/2-1/2" | "1/2" | "0.5-0.5" | "1/2-0" | "0-1/2" => return Word::Result,
        // Written with a colon, which has been spelt as a capture.
        "1x0" | "0x1" | "1/2x1/2" => return Word::Result,
        "0000" | "@@@@" => return Word::NullMove,
        _ if unnumbered.is_empty() || unnumbered.starts_with('.') => unnumbered.trim_start_matches('.'),
        _ => word,
    };
    if word.trim_end_matches(['!', '?', '+']) == "--" {
        return Word::NullMove;
    }
    let bare = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    match bare.strip_suffix("e.p").or(bare.strip_suffix("ep")).unwrap_or(bare) {
        "" | "N" | "TN" => Word::Aside,
        "Z0" => Word::NullMove,
        "0-0" | "o-o" | "OO" => Word::Move("O-O"),
        "0-0-0" | "o-o-o" | "OOO" => Word::Move("O-O-O"),
        san => Word::Move(san),
    }
}

/// The one legal move that a word describes.
pub(in super::super) fn legal_move(board: &Board, word: &str) -> Option<Move> {
    algebraic(board, word).or_else(|| by_squares(board, word))
}

/// Says why a word is no legal move in this game.
pub(in super::super) fn illegal(game: &Game, san: &str) -> String {
    let word = text::excerpt(san.as_bytes());
    if !san.starts_with("O-O") && !san.contains(|c| ('1'..='8').contains(&c)) {
        return format!("{word} is not a move (titles and remarks belong in {{braces}})");
    }
    let is_foreign = |c: char| c.is_uppercase() && !"KQRBNPO".contains(c);
    let has_square = san.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    if has_square && (san.starts_with(is_foreign) || san.ends_with(is_foreign)) {
        return format!("the piece letters are not English, as in {word} (export the games with K, Q, R, B and N)");
    }
    let side = if game.board().side_to_move() == Color::White { "White" } else { "Black" };
    format!("{word} is an illegal or ambiguous move for {side} at move {}", game.move_number())
}

/// Two squares and no piece, as engines write moves: `g1f3`, `e1g1`, `e7e8q`.
fn by_squares(board: &Board, word: &str) -> Option<Move> {
    let squares = word.replace(['-', 'x', '='], "");
    // The library passes over what it cannot read after the squares.
    let is_whole = |found: &Move| squares.len() == 4 + usize::from(found.promotion.is_some());
    parse_uci_move(board, &squares).ok().filter(|found| is_whole(found) && board.is_legal(*found))
}

fn algebraic(board: &Board, san: &str) -> Option<Move> {
    let castles = san.starts_with("O-O");
    let found = parse_san_move(board, san).or_else(|_| parse_san_move(board, &respelt(san))).ok()?;
    // The library would also take `Kh1` for castling, and `e5` for `dxe5`.
    let takes_own_rook = board.colors(board.side_to_move()).has(found.to);
    let hidden_capture = board.pieces(Piece::Pawn).has(found.from)
        && found.from.file() != found.to.file()
        && !san.trim_start_matches('P').starts_with(char::from(found.from.file()));
    (takes_own_rook == castles && !hidden_capture).then_some(found)
}

/// Long notation (`e2-e4`) and promotion in lower case (`e8=q`) as the library takes them.
fn respelt(san: &str) -> String {
    let mut letters: Vec<char> = san.chars().filter(|&c| c != '-').collect();
    if let [.., '1' | '8' | '=', piece @ ('q' | 'r' | 'b' | 'n')] = &mut letters[..] {
        piece.make_ascii_uppercase();
    }
    letters.into_iter().collect()
}
