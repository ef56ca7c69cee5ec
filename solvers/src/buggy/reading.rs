//! Reads a line into a board for the buggy validators, and counts its men once for all of them.

use std::cell::OnceCell;

use super::mistake::Mistake;

pub(super) struct Board {
    pub(super) squares: [u8; 64],
    /// White's men, then Black's.
    pub(super) armies: [Army; 2],
    /// How often each king is checked, for the validators that see checks rightly.
    pub(super) checks: OnceCell<[usize; 2]>,
    pub(super) is_impossible_check: OnceCell<bool>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Army {
    pub(super) kings: u8,
    pub(super) first_king: Option<usize>,
    /// Queens, rooks, bishops, knights and pawns.
    pub(super) counts: [u8; 5],
    pub(super) light_bishops: u8,
    /// The bishops whose square has an even index.
    pub(super) even_bishops: u8,
    pub(super) pawn_at_home: bool,
    pub(super) pawn_on_far_rank: bool,
}

impl Board {
    /// `None` if a validator with this mistake would refuse the line's length or one of its characters.
    pub(super) fn read(line: &[u8], mistake: Option<Mistake>) -> Option<Self> {
        let line = match mistake {
            Some(Mistake::TrimsSpaces) => line.trim_ascii_end(),
            Some(Mistake::LongLines) => line.get(..64)?,
            _ => line,
        };
        let mut squares: [u8; 64] = line.try_into().ok()?;
        for byte in squares.iter_mut().filter(|byte| !is_square(**byte)) {
            *byte = match mistake {
                Some(Mistake::StraysAreEmpty) => b'.',
                Some(Mistake::LookAlikes) => b"KQRNP".iter().find(|&man| man % 16 == *byte % 16)? | (*byte & 0x20),
                _ => return None,
            };
        }
        let armies = [true, false].map(|white| Army::count(&squares, white));
        Some(Self { squares, armies, checks: OnceCell::new(), is_impossible_check: OnceCell::new() })
    }
}

fn is_square(byte: u8) -> bool {
    (byte == b'.') | matches!(byte | 0x20, b'k' | b'q' | b'r' | b'b' | b'n' | b'p')
}

impl Army {
    fn count(squares: &[u8; 64], white: bool) -> Self {
        let [king, bishop, pawn] = b"KBP".map(|man| letter(man, white));
        let count = |man: u8| squares.iter().map(|&byte| u8::from(byte == man)).sum();
        let mut army = Self {
            kings: count(king),
            first_king: squares.iter().position(|&byte| byte == king),
            counts: b"QRBNP".map(|man| count(letter(man, white))),
            pawn_at_home: squares[if white { 56..64 } else { 0..8 }].contains(&pawn),
            pawn_on_far_rank: squares[if white { 0..8 } else { 56..64 }].contains(&pawn),
            ..Self::default()
        };
        for (square, &byte) in squares.iter().enumerate() {
            army.light_bishops += u8::from((byte == bishop) & (square / 8 + square).is_multiple_of(2));
            army.even_bishops += u8::from((byte == bishop) & square.is_multiple_of(2));
        }
        army
    }
}

pub(super) fn letter(man: u8, white: bool) -> u8 {
    if white { man } else { man.to_ascii_lowercase() }
}
