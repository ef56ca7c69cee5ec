//! Puts men on boards for the suites. Nothing here has to be right about chess, since every key comes from the reference.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

pub(crate) type Board = [u8; 64];
pub(crate) type Random = ChaCha8Rng;

pub(crate) const EMPTY: Board = [b'.'; 64];
/// Every man but the kings.
pub(crate) const MEN: &[u8; 10] = b"QRBNPqrbnp";
const ARMIES: &[u8; 30] = b"QRRBBNNPPPPPPPPqrrbbnnpppppppp";

pub(crate) fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

/// Splits an index into digits, each below its radix.
pub(crate) fn digits<const N: usize>(mut index: usize, radices: [usize; N]) -> [usize; N] {
    radices.map(|radix| {
        let digit = index % radix;
        index /= radix;
        digit
    })
}

/// The board with these further men, unless one of their squares is taken.
pub(crate) fn with(mut board: Board, men: &[(usize, u8)]) -> Option<Board> {
    men.iter().all(|&(square, man)| std::mem::replace(&mut board[square], man) == b'.').then_some(board)
}

/// The same position with the colours exchanged.
pub(crate) fn flipped(board: Board) -> Board {
    std::array::from_fn(|square| swap_case(board[square ^ 56]))
}

pub(crate) fn for_side(board: Board, side: usize) -> Board {
    if side == 0 { board } else { flipped(board) }
}

pub(crate) fn mirrored(board: Board) -> Board {
    std::array::from_fn(|square| board[square ^ 7])
}

pub(crate) fn swap_case(byte: u8) -> u8 {
    if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { byte }
}

pub(crate) fn is_light(square: usize) -> bool {
    (square / 8 + square).is_multiple_of(2)
}

fn offset(from: usize, to: usize) -> (isize, isize) {
    ((to / 8) as isize - (from / 8) as isize, (to % 8) as isize - (from % 8) as isize)
}

/// Whether the man would attack `to` on an empty board.
pub(crate) fn reaches(man: u8, from: usize, to: usize) -> bool {
    let (down, right) = offset(from, to);
    let (straight, diagonal) = ((down == 0) != (right == 0), down != 0 && down.abs() == right.abs());
    match man {
        b'P' | b'p' => right.abs() == 1 && down == if man == b'P' { -1 } else { 1 },
        b'N' | b'n' => (down * right).abs() == 2,
        b'K' | b'k' => down.abs().max(right.abs()) == 1,
        b'R' | b'r' => straight,
        b'B' | b'b' => diagonal,
        b'Q' | b'q' => straight || diagonal,
        _ => false,
    }
}

/// The squares between two that share a rank, a file or a diagonal.
pub(crate) fn between(from: usize, to: usize) -> impl Iterator<Item = usize> {
    let (down, right) = offset(from, to);
    let length = if reaches(b'Q', from, to) { down.abs().max(right.abs()) } else { 0 };
    (1..length).map(move |steps| from.wrapping_add_signed(steps * (8 * down.signum() + right.signum())))
}

fn attacks(board: &Board, man: u8, from: usize, to: usize) -> bool {
    reaches(man, from, to) && between(from, to).all(|square| board[square] == b'.')
}

pub(crate) fn find(board: &Board, man: u8) -> Option<usize> {
    memchr::memchr(man, board)
}

/// Adds each missing king where it is safe and blocks no check, so that it does not hide what the board is to test.
pub(crate) fn with_kings(mut board: Board, random: &mut Random) -> Option<Board> {
    for king in *b"Kk" {
        if board.contains(&king) {
            continue;
        }
        let other = find(&board, swap_case(king));
        let is_quiet = |&square: &usize| {
            let is_attacker = |from: usize| {
                let is_enemy = board[from] != b'.' && board[from].is_ascii_uppercase() != king.is_ascii_uppercase();
                is_enemy && attacks(&board, board[from], from, square)
            };
            board[square] == b'.'
                && !other.is_some_and(|other| reaches(b'Q', other, square))
                && !(0..64).any(is_attacker)
        };
        let square = (0..64).map(|_| random.random_range(0..64)).find(is_quiet)?;
        board[square] = king;
    }
    Some(board)
}

/// Adds a man where it gives no check, is no pawn on a back rank and, if it can, is no second bishop on one colour.
pub(crate) fn add_quiet(board: &mut Board, man: u8, random: &mut Random) {
    let king = find(board, if man.is_ascii_uppercase() { b'k' } else { b'K' });
    let is_bishop = man.eq_ignore_ascii_case(&b'b');
    let taken = find(board, man).filter(|_| is_bishop && memchr::memchr_iter(man, board).count() == 1).map(is_light);
    let suits = |&square: &usize| {
        board[square] == b'.'
            && (!man.eq_ignore_ascii_case(&b'p') || (8..56).contains(&square))
            && taken != Some(is_light(square))
            && !king.is_some_and(|king| attacks(board, man, square, king))
    };
    if let Some(square) = (0..64).map(|_| random.random_range(0..64)).find(suits) {
        board[square] = man;
    }
}

/// Adds each man that the starting armies still lack, with a chance of `eighths` in eight.
pub(crate) fn filled(mut board: Board, eighths: u32, random: &mut Random) -> Board {
    let mut present = board;
    for &man in ARMIES {
        match find(&present, man) {
            Some(square) => present[square] = b'.',
            None if random.random_ratio(eighths, 8) => add_quiet(&mut board, man, random),
            None => {}
        }
    }
    board
}
