//! Judges one board with AVX2, for calls that are too short for a batch.
//!
//! Every lane of a vector has a copy of the board, and asks something else of it: about another line through a king, or
//! another kind of piece.

use std::hint::select_unpredictable;

use super::avx2::{Avx2, Vector};
use super::bits::{Bits, opaque};
use super::board::{bitboards, read};
use super::codes::Code;
use super::vector::{Cpu, board_or_stand_in};
use crate::table::{KING_STEPS, KNIGHT_STEPS, LIGHT_SQUARES, PAWN_STEPS, last_move, material, reach};
use crate::{Rules, Verdict};

/// `cpu` reads the line. Only promoted pieces and the search for a last move make it branch on what the line holds.
#[inline(always)]
pub(super) fn verdict<C: Cpu>(cpu: C, avx2: Avx2, line: &[u8], rules: Rules) -> Verdict {
    let board = board_or_stand_in(line);
    cpu.run(
        #[inline(always)]
        move || {
            let code = Code(read(cpu, board).0.map(opaque));
            let copies = Code(code.0.map(
                #[inline(always)]
                |bitboard| avx2.with_lanes([bitboard; 4]),
            ));
            let men = bitboards(code);
            let (kings, pawns) = (code.by_side(men.kings), code.by_side(men.pawns));
            let around = [Around::king(kings[0]), Around::king(kings[1])];
            let (on_white, on_black) = (attacks::<0>(avx2, copies, around[0]), attacks::<1>(avx2, copies, around[1]));

            let misplaced = men.strays | men.forbidden_pawns(rules) | (around[0].neighbours & kings[1]);
            let not_one_king = (kings[0].count_ones() ^ 1) | (kings[1].count_ones() ^ 1);
            let over_eight_pawns = ((pawns[0].count_ones() + 7) | (pawns[1].count_ones() + 7)) / 16;
            // No legal move leaves the mover's own king attacked.
            let mutual = on_white * on_black * u32::from(rules.both_in_check | rules.impossible_check);
            let faults = misplaced | u64::from(not_one_king | over_eight_pawns | mutual);
            let surplus = surplus(avx2, copies);

            let needs_last_move = (on_white | on_black) * u32::from(rules.impossible_check);
            if (rules.promotion | rules.impossible_check)
                && opaque(u64::from((faults == 0) & ((surplus * u32::from(rules.promotion)) | needs_last_move != 0)))
                    != 0
            {
                return second_look(cpu, board, [on_white, on_black, surplus], rules);
            }
            let verdict = select_unpredictable(on_white | on_black == 0, Verdict::Valid, Verdict::Check);
            select_unpredictable(faults | u64::from(surplus) == 0, verdict, Verdict::Invalid)
        },
    )
}

/// For a board that has no fault, but perhaps its surplus pieces or an impossible check.
#[inline(always)]
fn second_look<C: Cpu>(cpu: C, board: &[u8; 64], [on_white, on_black, surplus]: [u32; 3], rules: Rules) -> Verdict {
    cpu.run(
        #[inline(always)]
        move || {
            let men = bitboards(read(cpu, board));
            if surplus != 0 && !(rules.promotion && material::is_legal_with_promotions(&men, rules)) {
                Verdict::Invalid
            } else if on_white | on_black == 0 {
                Verdict::Valid
            } else if !rules.impossible_check || last_move::is_possible(&men, on_black != 0, rules) {
                Verdict::Check
            } else {
                Verdict::Invalid
            }
        },
    )
}

/// Not zero if a side has more queens, rooks, knights or bishops of one colour than it starts with.
#[inline(always)]
fn surplus(avx2: Avx2, code: Code<Vector>) -> u32 {
    let but_one = |men: Vector| men & men.minus(avx2.with_lanes([1; 4]));
    let (straight, diagonal) = code.sliders();
    // Two lanes are for White's men, and two for Black's.
    let side = code.white() ^ avx2.with_lanes([0, 0, !0, !0]);
    let rooks_or_knights = straight.without(diagonal).with_odd_lanes_of(code.knights()) & side;
    let diagonal = diagonal & side;
    let colours = avx2.with_lanes([LIGHT_SQUARES, !LIGHT_SQUARES, LIGHT_SQUARES, !LIGHT_SQUARES]);
    let (queens, bishops) = (diagonal & straight, diagonal.without(straight) & colours);
    (but_one(but_one(rooks_or_knights)) | but_one(queens) | but_one(bishops)).lanes_with_any()
}

/// Not zero if an enemy, other than the king, attacks White's king (`SIDE` 0) or Black's.
///
/// One subtraction tests a whole line. The king, and each enemy slider on a lower bit, starts a borrow that runs up to
/// the next man and clears his bit. There is a check if that man is the king, or a slider above him.
#[inline(always)]
fn attacks<const SIDE: usize>(avx2: Avx2, code: Code<Vector>, around: &Around) -> u32 {
    let (straight, diagonal) = code.sliders();
    let sliders = code.by_side(straight.with_second_half_of(diagonal))[1 - SIDE];
    let (lines, king) = (avx2.with_lanes(around.lines), avx2.with_lanes([around.king; 4]));
    let borrowers = (sliders & avx2.with_lanes([around.below; 4])) | king;
    let cleared = lines.without((lines & (code.occupied() ^ borrowers)).minus(lines & borrowers));

    let leapers = code.by_side(code.knights().with_second_half_of(code.pawns()))[1 - SIDE];
    ((cleared & (sliders ^ borrowers)) | (leapers & avx2.with_lanes(around.leaps[SIDE]))).lanes_with_any()
}

/// The squares from which a king can be attacked.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Around {
    /// Two straight lines and two diagonal ones, with the king's own square.
    lines: [u64; 4],
    /// For White's king and for Black's: where knights attack from, twice, and then pawns, twice.
    leaps: [[u64; 4]; 2],
    neighbours: u64,
    king: u64,
    /// All lower bits.
    below: u64,
}

impl Around {
    const fn of(square: i8) -> Self {
        const fn line(square: i8, rows: i8, files: i8) -> u64 {
            reach(square, &[(-rows, -files), (0, 0), (rows, files)], 7)
        }
        let knights = reach(square, &KNIGHT_STEPS, 1);
        let pawns = [reach(square, &PAWN_STEPS[0], 1), reach(square, &PAWN_STEPS[1], 1)];
        Self {
            lines: [line(square, 0, 1), line(square, 1, 0), line(square, 1, 1), line(square, 1, -1)],
            neighbours: reach(square, &KING_STEPS, 1),
            leaps: [[knights, knights, pawns[0], pawns[0]], [knights, knights, pawns[1], pawns[1]]],
            king: 1 << square,
            below: (1 << square) - 1,
        }
    }

    #[inline(always)]
    fn king(king: u64) -> &'static Self {
        /// The last is for a missing king.
        static AROUND: [Around; 65] = {
            let mut table = [Around::of(0); 65];
            let mut square = 1;
            while square < 64 {
                table[square] = Around::of(square as i8);
                square += 1;
            }
            table
        };
        &AROUND[king.trailing_zeros() as usize]
    }
}
