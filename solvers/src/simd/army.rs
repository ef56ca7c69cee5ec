//! Counts one side's pieces and finds the checks that they give. Each pass is small enough for sixteen registers.

use super::attack::{self, Leaps, Sliders};
use super::bits::Bits;
use super::codes::{Code, Grid};
use super::count::{UpToFifteen, UpToOne, UpToTwo};
use super::king::King;
use super::prefetch::Prefetcher;
use crate::Rules;

pub(super) struct Army<'a, V, const IS_WHITE: bool> {
    pub(super) squares: &'a Grid<Code<V>>,
    pub(super) occupied: &'a Grid<V>,
    pub(super) enemy_king: &'a King<V>,
    pub(super) none: V,
    pub(super) all: V,
}

pub(super) struct Review<V> {
    /// The boards on which this side breaks a rule on material, bishops or pawns.
    pub(super) faulty: V,
    pub(super) gives_check: V,
}

struct SliderCounts<V> {
    queens: UpToOne<V>,
    rooks: UpToTwo<V>,
    /// On light and on dark squares.
    bishops: [UpToOne<V>; 2],
}

struct KnightsAndPawns<V> {
    knights: UpToTwo<V>,
    pawns: UpToFifteen<V>,
    back_rank_pawn: V,
    gives_check: V,
}

impl<V: Bits, const IS_WHITE: bool> Army<'_, V, IS_WHITE> {
    #[inline(always)]
    pub(super) fn review(&self, rules: Rules, sliders: &mut Sliders<V>, prefetch: &mut Prefetcher) -> Review<V> {
        let KnightsAndPawns { knights, pawns, back_rank_pawn, gives_check } = self.knights_and_pawns(prefetch);
        let SliderCounts { queens, rooks, bishops: [light, dark] } = self.find_sliders(sliders, prefetch);
        let too_many = if rules.promotion {
            let ([rook, second_rook], [knight, second_knight]) = (rooks.present(), knights.present());
            self.too_many_promoted([queens.some, rook, second_rook, light.some, dark.some, knight, second_knight])
        } else {
            queens.more | rooks.more() | light.more | dark.more | knights.more() | pawns.more_than_eight()
        };
        Review {
            faulty: if rules.back_rank_pawn { too_many | back_rank_pawn } else { too_many },
            gives_check: gives_check | attack::by_sliders(self.enemy_king, self.occupied, sliders, self.none),
        }
    }

    #[inline(always)]
    fn knights_and_pawns(&self, prefetch: &mut Prefetcher) -> KnightsAndPawns<V> {
        let leaps = Leaps::at::<IS_WHITE>(self.enemy_king, self.none);
        let (mut knights, mut pawns) = (UpToTwo::new(self.none), UpToFifteen::new(self.none));
        let (mut back_rank_pawn, mut gives_check) = (self.none, self.none);
        for file in 0..8 {
            prefetch.step::<V>();
            let (mut file_knights, mut file_pawns) = ([self.none; 8], [self.none; 8]);
            let mut in_range = [self.none; 2];
            for row in 0..8 {
                (file_knights[row], file_pawns[row]) = self.squares[row][file].knights_and_pawns::<IS_WHITE>();
                leaps.gather(&mut in_range, row, file, file_knights[row], file_pawns[row]);
                if row % 2 == 1 {
                    knights.add(file_knights[row - 1], file_knights[row]);
                }
            }
            pawns.add(file_pawns);
            back_rank_pawn = back_rank_pawn | file_pawns[0] | file_pawns[7];
            gives_check = gives_check | leaps.checks(in_range, file);
        }
        KnightsAndPawns { knights, pawns, back_rank_pawn, gives_check }
    }

    #[inline(always)]
    fn find_sliders(&self, sliders: &mut Sliders<V>, prefetch: &mut Prefetcher) -> SliderCounts<V> {
        let (mut queens, mut rooks) = (UpToOne::new(self.none), UpToTwo::new(self.none));
        let mut bishops = [UpToOne::new(self.none); 2];
        for row in 0..8 {
            prefetch.step::<V>();
            for pair in 0..4 {
                let mut pair_rooks = [self.none; 2];
                for (nth, file) in [2 * pair, 2 * pair + 1].into_iter().enumerate() {
                    let (straight, diagonal) = self.squares[row][file].sliders::<IS_WHITE>();
                    (sliders.straight[row][file], sliders.diagonal[row][file]) = (straight, diagonal);
                    queens.add(straight & diagonal);
                    bishops[nth].add(diagonal.without(straight));
                    pair_rooks[nth] = straight.without(diagonal);
                }
                rooks.add(pair_rooks[0], pair_rooks[1]);
            }
            // The next row starts on the other colour.
            bishops = [bishops[1], bishops[0]];
        }
        SliderCounts { queens, rooks, bishops }
    }

    /// Pawns and promoted pieces are at most 8. Put otherwise, the men besides the king, plus those of the seven
    /// starting pieces that are missing, are at most 15.
    #[inline(always)]
    fn too_many_promoted(&self, starting_pieces: [V; 7]) -> V {
        let mut count = UpToFifteen::new(self.none);
        let mut eight = [self.none; 8];
        for (missing, present) in eight.iter_mut().zip(starting_pieces) {
            *missing = self.all ^ present;
        }
        count.add(eight);
        for row in self.squares {
            for (man, square) in eight.iter_mut().zip(row) {
                *man = square.of_side::<IS_WHITE>(square.occupied().without(square.kings()));
            }
            count.add(eight);
        }
        count.more()
    }
}
