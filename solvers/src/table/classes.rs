//! Turns a line into bitboards, by looking up each byte in a table.

pub(super) const BACK_RANKS: u64 = 0xff00_0000_0000_00ff;

/// The bitboards that a line is read into. Bit 0 is a8 and bit 63 is h1.
pub(super) struct Bitboards {
    pub(super) occupied: u64,
    pub(super) white: u64,
    pub(super) kings: u64,
    /// Rooks and queens.
    pub(super) straight: u64,
    /// Bishops and queens.
    pub(super) diagonal: u64,
    pub(super) knights: u64,
    pub(super) pawns: u64,
    /// Bytes that are no square.
    pub(super) strays: u64,
}

impl Bitboards {
    pub(super) fn read(board: &[u8; 64]) -> Self {
        let mut rows = [0; 8];
        for (row, bytes) in rows.iter_mut().zip(board.as_chunks::<8>().0) {
            *row = bytes.iter().zip(&CLASSES).fold(0, |row, (&byte, classes)| row | classes[usize::from(byte)]);
        }
        let [occupied, white, kings, straight, diagonal, knights, pawns, strays] = transpose_bytes(rows);
        Self { occupied, white, kings, straight, diagonal, knights, pawns, strays }
    }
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
