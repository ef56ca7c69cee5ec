//! Reads a line into a board for the buggy validators, and counts its men once for all of them.

use std::cell::OnceCell;

use super::mistake::Mistake;

const MEN: &[u8; 13] = b"KQRBNPkqrbnp.";
const STRAY: u8 = u8::MAX;
/// The place in [`MEN`] of each byte.
const KINDS: [u8; 256] = {
    let (mut kinds, mut kind) = ([STRAY; 256], 0);
    while kind < MEN.len() {
        kinds[MEN[kind] as usize] = kind as u8;
        kind += 1;
    }
    kinds
};

const TOP_ROW: u64 = 0xFF;
const BOTTOM_ROW: u64 = 0xFF << 56;
const LIGHT: u64 = 0xAA55_AA55_AA55_AA55;
const EVEN: u64 = 0x5555_5555_5555_5555;

pub(super) struct Board {
    pub(super) squares: [u8; 64],
    /// White's men, then Black's.
    pub(super) armies: [Army; 2],
    /// How often each king is checked, for the validators that see checks rightly.
    pub(super) checks: OnceCell<[u32; 2]>,
    pub(super) is_impossible_check: OnceCell<bool>,
}

pub(super) struct Army {
    pub(super) kings: u8,
    pub(super) first_king: Option<usize>,
    /// The squares of all its men, with a bit for each index.
    pub(super) all: u64,
    /// The squares of its queens, rooks, bishops, knights and pawns, and how many there are of each.
    pub(super) men: [u64; 5],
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
        for byte in squares.iter_mut().filter(|byte| KINDS[usize::from(**byte)] == STRAY) {
            *byte = match mistake {
                Some(Mistake::StraysAreEmpty) => b'.',
                Some(Mistake::LookAlikes) => b"KQRNP".iter().find(|&man| man % 16 == *byte % 16)? | (*byte & 0x20),
                _ => return None,
            };
        }
        let mut sets = [0; MEN.len()];
        squares
            .iter()
            .enumerate()
            .for_each(|(square, &byte)| sets[usize::from(KINDS[usize::from(byte)])] |= 1 << square);
        let armies = [Army::of(&sets[..6], BOTTOM_ROW, TOP_ROW), Army::of(&sets[6..], TOP_ROW, BOTTOM_ROW)];
        Some(Self { squares, armies, checks: OnceCell::new(), is_impossible_check: OnceCell::new() })
    }
}

impl Army {
    /// `sets` starts with the squares of this side's men, in the order of [`MEN`].
    fn of(sets: &[u64], home_rank: u64, far_rank: u64) -> Self {
        let (kings, men @ [_, _, bishops, _, pawns]) = (sets[0], std::array::from_fn(|kind| sets[1 + kind]));
        let count = |squares: u64| squares.count_ones() as u8;
        Self {
            kings: count(kings),
            first_king: (kings != 0).then(|| kings.trailing_zeros() as usize),
            all: men.into_iter().fold(kings, |all, men| all | men),
            men,
            counts: men.map(count),
            light_bishops: count(bishops & LIGHT),
            even_bishops: count(bishops & EVEN),
            pawn_at_home: pawns & home_rank != 0,
            pawn_on_far_rank: pawns & far_rank != 0,
        }
    }
}
