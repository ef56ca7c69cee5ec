//! One board as bitboards: vectors read the line, and ordinary integers hold the result.

use super::codes::{Code, Nibble};
use super::vector::{Cpu, board_or_stand_in};
use crate::Rules;
use crate::table::{Bitboards, last_move};

/// A bitboard for each bit of the code.
#[inline(always)]
pub(super) fn read<C: Cpu>(cpu: C, line: &[u8]) -> Code<u64> {
    let mut code = [0; 4];
    for (part, characters) in board_or_stand_in(line).chunks_exact(C::BYTES).enumerate() {
        for (bitboard, bits) in code.iter_mut().zip(read_part(cpu, characters)) {
            *bitboard |= bits << (part * C::BYTES);
        }
    }
    Code(code)
}

/// The same for the first [`Cpu::BYTES`] squares.
#[inline(always)]
pub(super) fn read_part<C: Cpu>(cpu: C, characters: &[u8]) -> [u64; 4] {
    let codes = cpu.classify(cpu.load(characters), Nibble::High);
    let on_top = [cpu.shift_left::<3>(codes), cpu.shift_left::<2>(codes), cpu.shift_left::<1>(codes), codes];
    [cpu.top_bits(on_top[0]), cpu.top_bits(on_top[1]), cpu.top_bits(on_top[2]), cpu.top_bits(on_top[3])]
}

#[inline(always)]
pub(super) fn bitboards(code: Code<u64>) -> Bitboards {
    let (occupied, (straight, diagonal)) = (code.occupied(), code.sliders());
    let [white, _] = code.by_side(occupied);
    let (kings, knights, pawns) = (code.kings(), code.knights(), code.pawns());
    Bitboards { occupied, white, kings, straight, diagonal, knights, pawns, strays: !(occupied | code.empty()) }
}

/// The full search, on a board that has one king in check and no other fault.
#[inline(always)]
pub(super) fn has_last_move<C: Cpu>(cpu: C, line: &[u8], by_white: bool, rules: Rules) -> bool {
    cpu.run(
        #[inline(always)]
        move || last_move::is_possible(&bitboards(read(cpu, line)), by_white, rules),
    )
}
