//! Suites about lines as bytes: every length, every stray byte, and lines that resemble the one before.

use std::sync::Arc;

use boardjudge_datasets::lines::LONGEST;
use rand::Rng;

use super::Suite;
use super::board::{Board, EMPTY, Random, digits, find, flipped, mirrored, pick, with_kings};
use crate::Line;

const SPARSE: Board = *b"....k.......................................................K...";

/// A good board follows each bad line, to show up a reader that loses its place.
pub(crate) fn lengths(played: &[Board]) -> Vec<Line> {
    let powers =
        (10..=16).flat_map(|power| [-2, -1, 0, 1, 64].map(|beyond| (1_usize << power).wrapping_add_signed(beyond)));
    let mut bad: Vec<Line> = Vec::new();
    for length in (0..=600).chain(powers).filter(|&length| length <= LONGEST) {
        let padded = |board: &Board, byte| board.iter().copied().chain(std::iter::repeat(byte)).take(length).collect();
        let mut ending = vec![b'.'; length.saturating_sub(64)];
        ending.extend(&SPARSE[64 - length.min(64)..]);
        let kings_first = with_first(b"K.k");
        bad.extend([padded(&kings_first, b'.'), padded(&played[length % played.len()], b' '), ending]);
        bad.push(SPARSE.iter().copied().cycle().take(length).collect());
    }
    for byte in 0..=u8::MAX {
        bad.extend([vec![byte], vec![byte; 64], [&SPARSE[..], &[byte]].concat(), [&[byte][..], &SPARSE].concat()]);
    }
    let empty = || std::iter::repeat_n(Line::new(), 3);
    let followed = bad.into_iter().zip(played.iter().cycle()).flat_map(|(line, board)| [line, board.to_vec()]);
    empty().chain(followed).chain(empty()).collect()
}

fn with_first(men: &[u8]) -> Board {
    let mut board = EMPTY;
    board[..men.len()].copy_from_slice(men);
    board
}

/// Each board is followed by lines that a cache, or a buffer that is not cleared, would take for it.
pub(crate) fn near_copies(played: &[Board], random: &mut Random) -> Vec<Line> {
    let mut lines = Vec::new();
    for (number, &board) in played.iter().enumerate().take(640) {
        let square = number % 64;
        let changed = |byte| {
            let mut copy = board;
            copy[square] = byte;
            copy.to_vec()
        };
        let mut swapped = board;
        swapped.swap(square, find(&board, pick(random, b"Kk")).unwrap_or(0));
        let upside_down: Board = std::array::from_fn(|square| board[square ^ 56]);
        let others = [swapped, mirrored(board), flipped(board), upside_down, SPARSE].map(Vec::from);
        let cut = [board[..square].to_vec(), [&board[..], b"."].concat()];
        for other in
            [changed(b'.'), changed(pick(random, b"KQNkqn")), changed(b'x')].into_iter().chain(others).chain(cut)
        {
            lines.extend([board.to_vec(), other]);
        }
        lines.extend([board.to_vec(), board.to_vec()]);
    }
    lines.extend(std::iter::repeat_n(SPARSE.to_vec(), 300));
    lines
}

pub(crate) fn suites(played: &Arc<Vec<Board>>) -> Vec<Suite> {
    let (radices, games, more_games) = ([256, 64, 3], played.clone(), played.clone());
    let strays =
        Suite::every("every byte for a king, and in a game", radices.iter().product(), move |index, random| {
            let [byte, square, setting] = digits(index, radices);
            let mut board = EMPTY;
            match b"Kk".get(setting) {
                Some(&king) => board[square] = king,
                None => board = pick(random, &games),
            }
            board = with_kings(board, random)?;
            board[square] = byte as u8;
            Some(board)
        });
    let changed = Suite::endless("games with a few squares changed", move |random| {
        let mut board = pick(random, &more_games);
        for _ in 0..random.random_range(1..4) {
            let (square, other) = (random.random_range(0..64), random.random_range(0..64));
            match random.random_range(0..16) {
                0 => (board[square], board[other]) = pick(random, &[(b' ', b' '), (0, 0), (0xc3, 0xa9), (b'-', b'/')]),
                1 => board[square] ^= 1 << random.random_range(0..8),
                2..5 => board[square] = pick(random, b"KQRBNPkqrbnp."),
                _ => board.swap(square, other),
            }
        }
        Some(board)
    });
    vec![strays, changed]
}
