//! Encodes each square in four bits, chosen so that each kind of piece takes few operations to recognise.

use super::bits::Bits;

/// A rook or a queen; with [`STEPS`], a knight or a king.
const STRAIGHT: u8 = 1;
/// A bishop or a queen; with [`STEPS`], a pawn or a king.
const DIAGONAL: u8 = 2;
/// A man that does not slide.
const STEPS: u8 = 4;
/// A white man, or by itself an empty square.
const WHITE: u8 = 8;

/// The code of a byte that is no square.
const STRAY: u8 = 0;

const fn code(character: u8) -> u8 {
    let kind = match character.to_ascii_uppercase() {
        b'.' => return WHITE,
        b'R' => STRAIGHT,
        b'B' => DIAGONAL,
        b'Q' => STRAIGHT | DIAGONAL,
        b'N' => STEPS | STRAIGHT,
        b'P' => STEPS | DIAGONAL,
        b'K' => STEPS | STRAIGHT | DIAGONAL,
        _ => return STRAY,
    };
    if character.is_ascii_uppercase() { kind | WHITE } else { kind }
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

/// With [`HASH_OF_HIGH`], a hash that is the sum of a look-up for each nibble. The thirteen characters get thirteen
/// different low nibbles; any other byte gets one of the three that are left, or the top bit.
pub(super) const HASH_OF_LOW: [u8; 16] =
    [0x65, 0x66, 0x40, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x7f, 0x43, 0x7f, 0x7f, 0x2b, 0x7f];
pub(super) const HASH_OF_HIGH: [u8; 16] =
    [0x80, 0x80, 0x4d, 0x80, 0x20, 0x01, 0x22, 0x09, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80];

/// The code for the low nibble of each hash, for each [`Nibble`].
pub(super) const BY_HASH: [[u8; 16]; 2] = {
    let mut table = [[STRAY; 16]; 2];
    let mut character = 0;
    while character < 128 {
        if code(character as u8) != STRAY {
            let slot = (HASH_OF_LOW[character % 16] + HASH_OF_HIGH[character / 16]) as usize % 16;
            table[0][slot] = BY_CHARACTER[0][character];
            table[1][slot] = BY_CHARACTER[1][character];
        }
        character += 1;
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

    #[inline(always)]
    pub(super) fn occupied(self) -> V {
        let [straight, diagonal, ..] = self.0;
        straight | diagonal
    }

    #[inline(always)]
    pub(super) fn empty(self) -> V {
        self.0[3].without(self.occupied())
    }

    /// Sorts `men`, who stand here, by side.
    #[inline(always)]
    pub(super) fn by_side(self, men: V) -> [V; 2] {
        let [.., white] = self.0;
        [men & white, men.without(white)]
    }

    #[inline(always)]
    pub(super) fn kings(self) -> V {
        let [straight, diagonal, steps, _] = self.0;
        straight & diagonal & steps
    }

    #[inline(always)]
    pub(super) fn knights(self) -> V {
        let [_, diagonal, steps, _] = self.0;
        steps.without(diagonal)
    }

    #[inline(always)]
    pub(super) fn pawns(self) -> V {
        let [straight, _, steps, _] = self.0;
        steps.without(straight)
    }

    /// Rooks and queens, and bishops and queens.
    #[inline(always)]
    pub(super) fn sliders(self) -> (V, V) {
        let [straight, diagonal, steps, _] = self.0;
        (straight.without(steps), diagonal.without(steps))
    }
}
