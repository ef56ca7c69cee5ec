//! Tests the bytes and the material with one sum: the empty squares and the allowed men must come to 64.
//!
//! Each kind of piece is counted in the cheapest way that is exact up to its limit and never too high. Whether the
//! number of queens is odd is such a count: it misses a second queen. Whatever is missed, be it a piece too many, a
//! stray byte or a pawn on a back rank, leaves the sum short.

use super::army::{Knights, Pawns, Sliders};
use super::bits::Bits;
use super::codes::{Code, Grid};
use super::count::{Digits, carries};
use super::king::King;
use super::prefetch::Prefetcher;

pub(super) struct EmptySquares<V> {
    digits: Digits<V>,
    /// Each counts as eight.
    eights: [V; 8],
}

impl<V: Bits> EmptySquares<V> {
    /// Also notes the occupied squares.
    #[inline(always)]
    pub(super) fn count(planes: &[Grid<V>; 4], occupied: &mut Grid<V>, none: V, next: &mut impl Prefetcher) -> Self {
        let (mut digits, mut eights) = (Digits([none; 3]), [none; 8]);
        for (row, occupied) in occupied.iter_mut().enumerate() {
            next.fetch::<V>();
            eights[row] = digits.add(
                #[inline(always)]
                |file| {
                    let square = Code::at(planes, row, file);
                    occupied[file] = square.occupied();
                    square.empty()
                },
            );
        }
        Self { digits, eights }
    }
}

/// The boards on which every square is empty or holds a man that the rules allow without promotion.
#[inline(always)]
pub(super) fn adds_up<V: Bits>(
    empty: &EmptySquares<V>,
    kings: &[King<V>; 2],
    [white_pawns, black_pawns]: &[Pawns<V>; 2],
    knights: &Knights<V>,
    sliders: &Sliders<V>,
    none: V,
) -> V {
    let pawns = |digit: usize| [white_pawns.digits.0[digit], black_pawns.digits.0[digit]];
    let ([white_knights, black_knights], [white_rooks, black_rooks]) = (knights.counts, sliders.rooks);
    let [ones, twos, fours] = empty.digits.0;
    let [a, b, c, d, e, f, g] = carries(
        ones,
        [
            pawns(0),
            [kings[0].is_odd, kings[1].is_odd],
            [white_knights.odd, black_knights.odd],
            [white_rooks.odd, black_rooks.odd],
            sliders.odd_queens,
            sliders.odd_bishops[0],
            sliders.odd_bishops[1],
        ],
    );
    let (two_knights, two_rooks) = ([white_knights.two(), black_knights.two()], [white_rooks.two(), black_rooks.two()]);
    let [a, b, c, d, e, f, g] = carries(twos, [pawns(1), two_knights, two_rooks, [a, b], [c, d], [e, f], [g, none]]);
    let [a, b, c, d, e] = carries(fours, [pawns(2), [a, b], [c, d], [e, f], [g, none]]);
    let [p, q, r, s, t, u, v, w] = empty.eights;
    let eight_pawns = [white_pawns.eight, black_pawns.eight];
    let [a, b, c, d, e, f, g] = carries(e, [eight_pawns, [a, b], [c, d], [p, q], [r, s], [t, u], [v, w]]);
    let [a, b, c] = carries(g, [[a, b], [c, d], [e, f]]);
    let [sixty_four] = carries(c, [[a, b]]);
    sixty_four.without(white_pawns.nine_to_fifteen() | black_pawns.nine_to_fifteen())
}
