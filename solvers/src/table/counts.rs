//! Counts all kinds of piece at once, by adding up one word from a table for each square.

use crate::Rules;

/// The counted kinds of one side, each with its limit. Bishops are counted by square colour.
const LIMITS: [u8; 6] = [1, 2, 2, 8, 1, 1];
const PAWNS: usize = 3;

/// Twelve counts of five bits share a word. One overflows only where a line has 32 men of a kind.
const BITS: usize = 5;

/// For light and for dark squares, the word of each byte.
static WORDS: [[u64; 256]; 2] = {
    let mut table = [[0; 256]; 2];
    let mut entry = 0;
    while entry < 2 * 256 {
        let (dark, byte) = (entry / 256, (entry % 256) as u8);
        let kind = match byte.to_ascii_uppercase() {
            b'Q' => Some(0),
            b'R' => Some(1),
            b'N' => Some(2),
            b'P' => Some(PAWNS),
            b'B' => Some(4 + dark),
            _ => None,
        };
        if let Some(kind) = kind {
            table[dark][byte as usize] = 1 << (BITS * (kind + LIMITS.len() * byte.is_ascii_lowercase() as usize));
        }
        entry += 1;
    }
    table
};

/// The top bit of every count.
const TOP_BITS: u64 = in_every_count([16; 6]);
/// Added to the counts, this sets the top bit of those that are over their limit.
const HEADROOM: u64 = in_every_count([15; 6]) - in_every_count(LIMITS);

const fn in_every_count(values: [u8; 6]) -> u64 {
    let (mut word, mut count) = (0, 0);
    while count < 12 {
        word |= (values[count % 6] as u64) << (BITS * count);
        count += 1;
    }
    word
}

/// Whether both sides keep to the limits on material and bishops.
pub(super) fn is_legal(board: &[u8; 64], occupied: u64, rules: Rules) -> bool {
    let mut counts = 0;
    for (row, bytes) in board.as_chunks::<8>().0.iter().enumerate() {
        for (file, &byte) in bytes.iter().enumerate() {
            counts += WORDS[(row + file) % 2][usize::from(byte)];
        }
    }
    let within_limits = (counts | (counts + HEADROOM)) & TOP_BITS == 0;
    occupied.count_ones() <= 32 && (within_limits || (rules.promotion && promotions_fit(counts)))
}

fn promotions_fit(counts: u64) -> bool {
    [counts, counts >> (BITS * LIMITS.len())].into_iter().all(|side| {
        let from_pawns = LIMITS.into_iter().enumerate().map(|(kind, limit)| {
            let count = (side >> (BITS * kind)) % (1 << BITS);
            if kind == PAWNS { count } else { count.saturating_sub(limit.into()) }
        });
        from_pawns.sum::<u64>() <= 8
    })
}
