//! Packs one position into 192 bits: 64 of occupancy, 12 of state, and one mixed-radix number for everything else.
//!
//! That number is largest with 32 pieces off the back ranks, and 12³² < 2¹¹⁵. En passant replaces a factor of 12 by 8,
//! and castling at least two factors of 10 by one of 16. So 191 bits suffice, and the number's top bit is always 0.

use crate::Position;

/// The pieces by digit. Pawns come last, so that on ranks 1 and 8 a digit is below 10.
const MEN: &[u8; 12] = b"KQRBNkqrbnPp";
/// a8 is the top bit, so that the occupancy reads like a board line.
const A8: u64 = 1 << 63;
const BACK_RANKS: u64 = 0xFF00_0000_0000_00FF;
const NUMBER_BITS: u32 = 116;

/// A castling right: its letter, its letter in Shredder's style, and the pieces that it implies.
type Right = (u8, u8, [(usize, u8); 2]);

/// In the order of their bits, from the highest.
const RIGHTS: [Right; 4] = [
    (b'K', b'H', [(60, b'K'), (63, b'R')]),
    (b'Q', b'A', [(60, b'K'), (56, b'R')]),
    (b'k', b'h', [(4, b'k'), (7, b'r')]),
    (b'q', b'a', [(4, b'k'), (0, b'r')]),
];

/// Why a position does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackError {
    /// A square holds a byte that is no piece.
    #[error("a square holds a byte that is no piece")]
    Character,
    /// There are more than 32 pieces.
    #[error("it has {0} pieces, and the most is 32")]
    Men(u32),
    /// A pawn stands on rank 1 or 8.
    #[error("a pawn stands on the back rank")]
    BackRankPawn,
    /// A castling right is not one of ordinary chess with its king and rook at home.
    #[error("the castling right {0} has no king and rook on their ordinary squares (Chess960 rights do not fit)")]
    Castling(char),
    /// No pawn can just have passed over the en-passant square.
    #[error("no pawn of the side that has just moved stands beyond the en-passant square")]
    EnPassant,
    /// The half-move clock is above 127.
    #[error("the half-move clock is {0}, and the most is 127")]
    Clock(u32),
    /// The repetition count is above 3.
    #[error("it has been repeated {0} times, and the most is 3")]
    Repetitions(u32),
}

/// Bytes that [`pack`] gives for no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the 24 bytes encode no position")]
pub struct UnpackError;

/// Packs everything but the move number.
pub fn pack(position: &Position) -> Result<[u8; 24], PackError> {
    let Position { board, clock, repetitions, black_to_move, .. } = *position;
    let occupancy = board.iter().fold(0, |bits, &man| bits << 1 | u64::from(man != b'.'));
    if occupancy.count_ones() > 32 {
        return Err(PackError::Men(occupancy.count_ones()));
    }
    if clock > 127 {
        return Err(PackError::Clock(clock));
    }
    if repetitions > 3 {
        return Err(PackError::Repetitions(repetitions));
    }
    let rights = rights_of(position)?;
    let file = en_passant_file(position)?;
    let listed = implied_men(rights, file, black_to_move).fold(occupancy, |bits, (square, _)| bits & !(A8 >> square));
    let mut number = append_men(0, &board, listed & !BACK_RANKS, 12)?;
    number = append_men(number, &board, listed & BACK_RANKS, 10)?;
    if let Some(file) = file {
        number = number * 8 + u128::from(file);
    }
    if rights != 0 {
        number = number * 16 + u128::from(rights);
    }
    let flags = u32::from(black_to_move) << 2 | u32::from(file.is_some()) << 1 | u32::from(rights != 0);
    let state = flags << 9 | repetitions << 7 | clock;
    let mut record = [0; 24];
    record[..8].copy_from_slice(&occupancy.to_be_bytes());
    record[8..].copy_from_slice(&(u128::from(state) << NUMBER_BITS | number).to_be_bytes());
    Ok(record)
}

/// Unpacks a position, with the move number 1. Whatever it accepts packs to the same bytes again.
pub fn unpack(record: &[u8; 24]) -> Result<Position, UnpackError> {
    let occupancy = u64::from_be_bytes(std::array::from_fn(|index| record[index]));
    let tail = u128::from_be_bytes(std::array::from_fn(|index| record[8 + index]));
    let (state, mut number) = ((tail >> NUMBER_BITS) as u32, tail & ((1 << NUMBER_BITS) - 1));
    let [black_to_move, en_passant, castling] = [11, 10, 9].map(|bit| state >> bit & 1 == 1);
    let rights = if castling { take_digits(&mut number, 16) as u8 } else { 0 };
    let file = en_passant.then(|| take_digits(&mut number, 8) as u8);
    let (mut board, mut implied) = ([b'.'; 64], 0);
    for (square, man) in implied_men(rights, file, black_to_move) {
        board[square] = man;
        implied |= A8 >> square;
    }
    if occupancy.count_ones() > 32 || implied & !occupancy != 0 || castling != (rights != 0) {
        return Err(UnpackError);
    }
    take_men::<10>(&mut number, &mut board, occupancy & !implied & BACK_RANKS);
    take_men::<12>(&mut number, &mut board, occupancy & !implied & !BACK_RANKS);
    if number != 0 {
        return Err(UnpackError);
    }
    let mut position =
        Position { black_to_move, clock: state & 127, repetitions: state >> 7 & 3, ..Position::from_board(board) };
    position.en_passant = file.map(|file| if black_to_move { 40 + file } else { 16 + file });
    position.castling.iter_mut().zip(held(rights)).for_each(|(slot, (letter, ..))| *slot = letter);
    Ok(position)
}

fn held(rights: u8) -> impl Iterator<Item = Right> {
    RIGHTS.into_iter().enumerate().filter(move |(index, _)| rights & 8 >> index != 0).map(|(_, right)| right)
}

/// The pieces that are left out of the number, with their squares.
fn implied_men(rights: u8, file: Option<u8>, black_to_move: bool) -> impl Iterator<Item = (usize, u8)> {
    let pawn = file.map(usize::from).map(|file| if black_to_move { (32 + file, b'P') } else { (24 + file, b'p') });
    held(rights).flat_map(|(.., men)| men).chain(pawn)
}

fn rights_of(position: &Position) -> Result<u8, PackError> {
    position.rights().iter().try_fold(0, |rights, &letter| {
        let fits = |(plain, shredder, men): &Right| {
            [*plain, *shredder].contains(&letter) && men.iter().all(|&(square, man)| position.board[square] == man)
        };
        RIGHTS.iter().position(fits).map(|index| rights | 8 >> index).ok_or(PackError::Castling(letter.into()))
    })
}

fn en_passant_file(position: &Position) -> Result<Option<u8>, PackError> {
    let Some(square) = position.en_passant else { return Ok(None) };
    let mut pawn = implied_men(0, Some(square % 8), position.black_to_move);
    let row = if position.black_to_move { 5 } else { 2 };
    if square / 8 == row && pawn.all(|(square, man)| position.board[square] == man) {
        return Ok(Some(square % 8));
    }
    Err(PackError::EnPassant)
}

/// Appends a digit for each of `squares`, a8 first.
fn append_men(mut number: u128, board: &[u8; 64], mut squares: u64, radix: u8) -> Result<u128, PackError> {
    const DIGITS: [u8; 256] = {
        let (mut digits, mut digit) = ([u8::MAX; 256], 0);
        while digit < MEN.len() {
            digits[MEN[digit] as usize] = digit as u8;
            digit += 1;
        }
        digits
    };
    while squares != 0 {
        let square = squares.leading_zeros();
        squares ^= A8 >> square;
        match DIGITS[usize::from(board[square as usize])] {
            u8::MAX => return Err(PackError::Character),
            digit if digit >= radix => return Err(PackError::BackRankPawn),
            digit => number = number * u128::from(radix) + u128::from(digit),
        }
    }
    Ok(number)
}

/// Removes and returns the remainder of `number` by `modulus`.
fn take_digits(number: &mut u128, modulus: u64) -> u64 {
    let quotient = *number / u128::from(modulus);
    let remainder = *number - quotient * u128::from(modulus);
    *number = quotient;
    remainder as u64
}

/// Takes a digit for each of `squares`, h1 first. Dividing 128 bits is slow, so it is done once for 16 digits.
fn take_men<const RADIX: u64>(number: &mut u128, board: &mut [u8; 64], mut squares: u64) {
    while squares != 0 {
        let count = squares.count_ones().min(16);
        let mut digits = take_digits(number, RADIX.pow(count));
        for _ in 0..count {
            board[63 - squares.trailing_zeros() as usize] = MEN[(digits % RADIX) as usize];
            digits /= RADIX;
            squares &= squares - 1;
        }
    }
}
