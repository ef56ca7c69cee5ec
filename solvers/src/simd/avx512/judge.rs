//! Applies the rules to eight boards at once. No branch of that work depends on what a line holds.
//!
//! Arrays of two hold White's value and then Black's.

use super::lanes::{A, ALL, B, C, Set};
use super::{Avx512, Vector};
use crate::Rules;
use crate::simd::bits::Bits;
use crate::simd::codes::Code;
use crate::simd::shifts::all_if;
use crate::simd::vector::Cpu;
use crate::table::{BACK_RANKS, KING_STEPS, KNIGHT_STEPS, LIGHT_SQUARES, PAWN_STEPS};

/// Eight boards whose kings have been found.
#[derive(Clone, Copy)]
pub(super) struct Boards {
    cpu: Avx512,
    code: Code<Vector>,
    /// For each king, the place in a [`Pattern`] of each row of the board. It means nothing without exactly one king.
    around: [Vector; 2],
}

impl Boards {
    #[inline(always)]
    pub(super) fn find_kings(cpu: Avx512, code: Code<Vector>) -> Self {
        let [white, black] = code.by_side(code.kings());
        let rows = cpu.in_each_lane(0x3830_2820_1810_0800);
        let around = [
            white.leading_zeros().repeat_lowest_byte().plus(rows),
            black.leading_zeros().repeat_lowest_byte().plus(rows),
        ];
        Self { cpu, code, around }
    }

    /// The boards that have no fault but perhaps an impossible check. Then, for each king, a lane that is not zero if
    /// he is attacked.
    #[inline(always)]
    pub(super) fn judge(&self, rules: Rules) -> (Set, [Vector; 2]) {
        let Self { cpu, code, .. } = *self;
        let attacks = [self.attacks::<0>(), self.attacks::<1>()];

        let (kings, one) = (code.by_side(code.kings()), cpu.in_each_lane(1));
        let forbidden = cpu.in_each_lane(if rules.back_rank_pawn { BACK_RANKS } else { 0 });
        // No legal move leaves the mover's own king attacked.
        let mutual = cpu.in_each_lane(all_if(rules.both_in_check | rules.impossible_check));
        let mut faults = Vector::logic::<{ (A ^ C) | (B ^ C) }>(kings[0].count_ones(), kings[1].count_ones(), one);
        faults = Vector::logic::<{ A | !(B | C) & 0xff }>(faults, code.occupied(), code.white());
        faults = Vector::logic::<{ A | B & C }>(faults, code.pawns(), forbidden);
        faults = Vector::logic::<{ A | B & C }>(faults, self.look_up::<0>(&NEIGHBOURS), kings[1]);
        faults = Vector::logic::<{ A | B & C }>(faults, attacks[0].min(attacks[1]), mutual);
        (faults.is_zero(self.has_legal_material(rules)), attacks)
    }

    /// The boards on which both sides keep to the limits on material and bishops.
    #[inline(always)]
    fn has_legal_material(&self, rules: Rules) -> Set {
        let Self { cpu, code, .. } = *self;
        let (straight, diagonal) = code.sliders();
        let (queens, rooks) = self.count_apart(straight, diagonal);
        let (light, dark) = self.count_apart(diagonal.without(straight), cpu.in_each_lane(LIGHT_SQUARES));
        let (knights, pawns) = (self.count(code.knights()), self.count(code.pawns()));
        let (one, two) = (cpu.in_each_lane(1), cpu.in_each_lane(2));
        if rules.promotion {
            // A side has fifteen places beside its king's, and keeps seven for the pieces that it starts with.
            let mut places = pawns;
            for (side, places) in places.iter_mut().enumerate() {
                let singles = queens[side].max(one).plus(light[side].max(one)).plus(dark[side].max(one));
                *places = places.plus(singles).plus(rooks[side].max(two).plus(knights[side].max(two)));
            }
            return places[0].max(places[1]).at_most(cpu.in_each_lane(15), ALL);
        }
        let singles = Vector::logic::<{ A | B | C }>(queens[0], light[0], dark[0])
            | Vector::logic::<{ A | B | C }>(queens[1], light[1], dark[1]);
        let pairs = rooks[0].max(rooks[1]).max(knights[0].max(knights[1]));
        pawns[0].max(pawns[1]).at_most(cpu.in_each_lane(8), pairs.at_most(two, singles.at_most(one, ALL)))
    }

    /// Counts the men that are in `set`, and those that are not.
    #[inline(always)]
    fn count_apart(&self, men: Vector, set: Vector) -> ([Vector; 2], [Vector; 2]) {
        let white = self.code.white();
        let inside =
            [Vector::logic::<{ A & B & C }>(men, set, white), Vector::logic::<{ A & B & !C }>(men, set, white)];
        let outside =
            [Vector::logic::<{ A & !B & C }>(men, set, white), Vector::logic::<{ A & !B & !C }>(men, set, white)];
        ([inside[0].count_ones(), inside[1].count_ones()], [outside[0].count_ones(), outside[1].count_ones()])
    }

    #[inline(always)]
    fn count(&self, men: Vector) -> [Vector; 2] {
        let [white, black] = self.code.by_side(men);
        [white.count_ones(), black.count_ones()]
    }

    /// Not zero where an enemy, other than the king, attacks this side's king.
    ///
    /// One subtraction tests a whole line. The king, and each enemy slider on a lower bit, starts a borrow that runs up
    /// to the next man and clears his bit. There is a check if that man is the king, or a slider above him.
    #[inline(always)]
    fn attacks<const SIDE: usize>(&self) -> Vector {
        let Self { cpu, code, around } = *self;
        // The first half of these two patterns serves for both halves, and one half is quicker to look up.
        let rank_and_file =
            [around[SIDE].pick_from_one(cpu.load(&RANK.0)), around[SIDE].pick_from_one(cpu.load(&FILE.0))];
        let diagonals = [self.look_up::<SIDE>(&RISING), self.look_up::<SIDE>(&FALLING)];

        let (kings, (straight, diagonal)) = (code.kings(), code.sliders());
        let (straight, diagonal) = (straight | kings, diagonal | kings);
        // This king, and the enemies but for theirs.
        let actors = code.white() ^ kings ^ cpu.splat(if SIDE == 0 { 0xff } else { 0 });
        let king = code.by_side(kings)[SIDE];
        let below = king.minus(cpu.in_each_lane(1));
        let lower_actors = (below | king) & actors;
        let sliders = (cleared(rank_and_file, straight & lower_actors, code.occupied()) & straight)
            | (cleared(diagonals, diagonal & lower_actors, code.occupied()) & diagonal);

        let knights = self.look_up::<SIDE>(&KNIGHT) & code.knights();
        let leapers = Vector::logic::<{ A | B & C }>(knights, self.look_up::<SIDE>(&PAWN[SIDE]), code.pawns());
        Vector::logic::<{ A & !B | C }>(sliders, below, leapers) & actors
    }

    #[inline(always)]
    fn look_up<const SIDE: usize>(&self, Pattern(bytes): &Pattern) -> Vector {
        self.around[SIDE].pick_from([self.cpu.load(bytes), self.cpu.load(&bytes[64..])])
    }
}

/// The squares of two lines whose bits are clear after subtracting the `borrowers` from the other men on each.
#[inline(always)]
fn cleared([first, second]: [Vector; 2], borrowers: Vector, occupied: Vector) -> Vector {
    let in_first = first.without(Vector::logic::<{ A & (B ^ C) }>(first, occupied, borrowers).minus(first & borrowers));
    let difference = Vector::logic::<{ A & (B ^ C) }>(second, occupied, borrowers).minus(second & borrowers);
    Vector::logic::<{ A | B & !C }>(in_first, second, difference)
}

/// Squares by their distance from a king. Byte `8 * (7 + rows) + 7 - file` has those that lie so many rows further
/// down, for a king on that file.
#[repr(align(64))]
struct Pattern([u8; 128]);

impl Pattern {
    /// The squares reached by repeating any one of `steps`, each of rows and files, up to `times` times.
    const fn of(steps: &[(i8, i8)], times: i8) -> Self {
        let [(rows, files), others @ ..] = steps else { return Self([0; 128]) };
        let Self(mut bytes) = Self::of(others, times);
        let mut entry = 0;
        while entry < 8 * times {
            let (distance, file) = (entry / 8 + 1, entry % 8);
            if let reached @ 0..8 = file + *files * distance {
                bytes[(8 * (7 + *rows * distance) + (7 - file)) as usize] |= 1 << reached;
            }
            entry += 1;
        }
        Self(bytes)
    }

    /// A whole line, with the king's own square.
    const fn line(rows: i8, files: i8) -> Self {
        Self::of(&[(-rows, -files), (0, 0), (rows, files)], 7)
    }
}

static RANK: Pattern = Pattern::line(0, 1);
static FILE: Pattern = Pattern::line(1, 0);
static RISING: Pattern = Pattern::line(1, -1);
static FALLING: Pattern = Pattern::line(1, 1);
static KNIGHT: Pattern = Pattern::of(&KNIGHT_STEPS, 1);
static NEIGHBOURS: Pattern = Pattern::of(&KING_STEPS, 1);
static PAWN: [Pattern; 2] = [Pattern::of(&PAWN_STEPS[0], 1), Pattern::of(&PAWN_STEPS[1], 1)];
