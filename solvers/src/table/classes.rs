//! Turns a line into bitboards, by looking up each byte in a table.

use crate::Rules;

pub(crate) const BACK_RANKS: u64 = 0xff00_0000_0000_00ff;
pub(crate) const LIGHT_SQUARES: u64 = 0xaa55_aa55_aa55_aa55;

/// The bitboards that a line is read into. Bit 0 is a8 and bit 63 is h1.
#[derive(Clone, Copy)]
pub(crate) struct Bitboards {
    pub(crate) occupied: u64,
    pub(crate) white: u64,
    pub(crate) kings: u64,
    /// Rooks and queens.
    pub(crate) straight: u64,
    /// Bishops and queens.
    pub(crate) diagonal: u64,
    pub(crate) knights: u64,
    pub(crate) pawns: u64,
    /// Bytes that are no square.
    pub(crate) strays: u64,
}

impl Bitboards {
    // Inlined, this would keep all 64 bytes on the stack for the counting, which is slower than reading them again.
    #[inline(never)]
    pub(super) fn read(board: &[u8; 64]) -> Self {
        let mut rows = [0; 8];
        for (row, bytes) in rows.iter_mut().zip(board.as_chunks::<8>().0) {
            *row = bytes.iter().zip(&CLASSES).fold(0, |row, (&byte, classes)| row | classes[usize::from(byte)]);
        }
        let [occupied, white, kings, straight, diagonal, knights, pawns, strays] = transpose_bytes(rows);
        Self { occupied, white, kings, straight, diagonal, knights, pawns, strays }
    }

    /// The squares of one side's men. For Black, the empty squares are among them.
    #[inline(always)]
    pub(super) fn side(&self, is_white: bool) -> u64 {
        self.white ^ u64::from(is_white).wrapping_sub(1)
    }

    #[inline(always)]
    pub(crate) fn forbidden_pawns(&self, rules: Rules) -> u64 {
        if rules.back_rank_pawn { self.pawns & BACK_RANKS } else { 0 }
    }

    /// The board with the man of one square put on another, which is empty.
    pub(super) fn moved(&self, from: u64, to: u64) -> Self {
        let Self { occupied, white, kings, straight, diagonal, knights, pawns, strays } = *self;
        let [occupied, white, kings, straight, diagonal, knights, pawns] =
            [occupied, white, kings, straight, diagonal, knights, pawns]
                .map(|men| if men & from == 0 { men } else { men ^ from ^ to });
        Self { occupied, white, kings, straight, diagonal, knights, pawns, strays }
    }
}

/// Each bit of a set by itself, the lowest first.
#[inline(always)]
pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// For each file and byte, a word with a byte for each field of [`Bitboards`], which has the file's bit or is zero.
static CLASSES: [[u64; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (file, byte) = (entry / 256, entry % 256);
        table[file][byte] = u64::from_le_bytes(class(byte as u8)) << file;
        entry += 1;
    }
    table
};

const fn class(byte: u8) -> [u8; 8] {
    let white = byte.is_ascii_uppercase() as u8;
    match byte.to_ascii_uppercase() {
        b'.' => [0; 8],
        b'K' => [1, white, 1, 0, 0, 0, 0, 0],
        b'Q' => [1, white, 0, 1, 1, 0, 0, 0],
        b'R' => [1, white, 0, 1, 0, 0, 0, 0],
        b'B' => [1, white, 0, 0, 1, 0, 0, 0],
        b'N' => [1, white, 0, 0, 0, 1, 0, 0],
        b'P' => [1, white, 0, 0, 0, 0, 1, 0],
        _ => [0, 0, 0, 0, 0, 0, 0, 1],
    }
}

/// Byte `i` of word `j` becomes byte `j` of word `i`.
fn transpose_bytes(mut words: [u64; 8]) -> [u64; 8] {
    for (distance, mask) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for pair in 0..4 {
            let first = pair / distance * 2 * distance + pair % distance;
            let differing = ((words[first] >> (8 * distance)) ^ words[first + distance]) & mask;
            words[first] ^= differing << (8 * distance);
            words[first + distance] ^= differing;
        }
    }
    words
}
