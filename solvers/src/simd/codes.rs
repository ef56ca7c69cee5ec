//! Encodes each square in four bits: the lowest is set for White, and the other three give the kind of man.
//!
//! The numbers of the kinds are chosen so that two look-ups and a subtraction give the code of a byte, and one bitwise
//! operation recognises each kind but the king. No byte gets kind 0b100.

use super::bits::Bits;

/// The code of a byte that is no square.
const STRAY: u8 = 0;
/// A white man, or by itself an empty square.
const WHITE: u8 = 1;

const fn code(character: u8) -> u8 {
    let kind = match character.to_ascii_uppercase() {
        b'.' => return WHITE,
        b'B' => 0b001,
        b'K' => 0b010,
        b'Q' => 0b011,
        b'P' => 0b101,
        b'N' => 0b110,
        b'R' => 0b111,
        _ => return STRAY,
    };
    kind << 1 | if character.is_ascii_uppercase() { WHITE } else { 0 }
}

/// The half of a byte that is to hold a code. Two boards share a byte.
#[derive(Clone, Copy)]
pub(super) enum Nibble {
    Low,
    High,
}

/// The code of each byte, for each [`Nibble`].
pub(super) const BY_CHARACTER: [[u8; 256]; 2] = {
    let mut table = [[STRAY; 256]; 2];
    let mut character = 0;
    while character < 256 {
        table[0][character] = code(character as u8);
        table[1][character] = code(character as u8) << 4;
        character += 1;
    }
    table
};

/// For each [`Nibble`], the greatest code of the bytes that have these four low bits.
pub(super) const GREATEST: [[u8; 16]; 2] = {
    let mut table = [[STRAY; 16]; 2];
    let mut entry = 0;
    while entry < 2 * 128 {
        let (half, character) = (entry / 128, entry % 128);
        if table[half][character % 16] < BY_CHARACTER[half][character] {
            table[half][character % 16] = BY_CHARACTER[half][character];
        }
        entry += 1;
    }
    table
};

/// What to take from [`GREATEST`], by bits 3 to 6 of the byte. For a stray byte, that leaves nothing.
pub(super) const LESS: [[u8; 16]; 2] = {
    let mut table = [[u8::MAX; 16]; 2];
    let mut entry = 0;
    while entry < 2 * 128 {
        let (half, character) = (entry / 128, entry % 128);
        if BY_CHARACTER[half][character] != STRAY {
            table[half][character / 8] = GREATEST[half][character % 16] - BY_CHARACTER[half][character];
        }
        entry += 1;
    }
    table
};

/// One square of many boards, or all squares of one board: a row of truth values for each bit of the code.
#[derive(Clone, Copy)]
pub(super) struct Code<V>(pub(super) [V; 4]);

/// One fact about the squares of every board in a batch, by row from rank 8 down, and by file.
pub(super) type Grid<V> = [[V; 8]; 8];

/// Arrays of two hold White's value and then Black's.
impl<V: Bits> Code<V> {
    #[inline(always)]
    pub(super) fn at(planes: &[Grid<V>; 4], row: usize, file: usize) -> Self {
        Self([planes[0][row][file], planes[1][row][file], planes[2][row][file], planes[3][row][file]])
    }

    /// White's men, and the empty squares.
    #[inline(always)]
    pub(super) fn white(self) -> V {
        self.0[0]
    }

    #[inline(always)]
    pub(super) fn occupied(self) -> V {
        let [_, ones, twos, _] = self.0;
        ones | twos
    }

    #[inline(always)]
    pub(super) fn empty(self) -> V {
        self.white().without(self.occupied())
    }

    /// Sorts `men`, who stand here, by side.
    #[inline(always)]
    pub(super) fn by_side(self, men: V) -> [V; 2] {
        [men & self.white(), men.without(self.white())]
    }

    #[inline(always)]
    pub(super) fn kings(self) -> V {
        let [_, ones, twos, fours] = self.0;
        twos.without(ones | fours)
    }

    #[inline(always)]
    pub(super) fn knights(self) -> V {
        let [_, ones, _, fours] = self.0;
        fours.without(ones)
    }

    #[inline(always)]
    pub(super) fn pawns(self) -> V {
        let [_, _, twos, fours] = self.0;
        fours.without(twos)
    }

    /// Rooks and queens, and bishops and queens.
    #[inline(always)]
    pub(super) fn sliders(self) -> (V, V) {
        let [_, ones, twos, fours] = self.0;
        (ones & twos, ones.without(fours))
    }
}
