//! The list of mistakes that entries typically make, with a name and a description for each.

use crate::Rules;

macro_rules! mistakes {
    ($($variant:ident $name:literal $words:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Mistake {
            $($variant,)*
        }

        /// Each mistake, with its name and its description.
        pub(super) const MISTAKES: &[(Mistake, &str, &str)] = &[$((Mistake::$variant, $name, $words),)*];
    };
}

mistakes! {
    TrimsSpaces "trims-spaces" "trims spaces from the end of a line",
    LongLines "long-lines" "reads the first 64 bytes of a longer line",
    StraysAreEmpty "strays-are-empty" "takes an unknown character for an empty square",
    LookAlikes "look-alikes" "takes characters that share a low nibble with a piece for that piece",
    ExtraKings "extra-kings" "accepts a second king",
    ThreeKings "three-kings" "rejects a second king, but accepts a third",
    MissingKing "missing-king" "accepts a side without a king",
    NoMaterialLimits "no-material-limits" "does not count the pieces",
    SixteenMen "sixteen-men" "only limits each side to 16 pieces",
    NinePawns "nine-pawns" "accepts nine pawns",
    TenPawns "ten-pawns" "rejects nine pawns, but accepts ten",
    ThreeQueens "three-queens" "rejects one queen, rook or knight too many, but accepts two too many",
    ThreeBishops "three-bishops" "accepts three bishops",
    WrappingCounts "wrapping-counts" "counts pieces in four bits, so that 16 are taken for none",
    AllowsPromotion "allows-promotion" "accepts promoted pieces",
    RefusesPromotion "refuses-promotion" "rejects promoted pieces",
    IgnoresBishopColour "ignores-bishop-colour" "accepts two bishops on one square colour",
    BishopParity "bishop-parity" "takes a square's colour from the parity of its index",
    AdjacentKings "adjacent-kings" "accepts kings that touch",
    CornerKings "corner-kings" "accepts kings that touch corner to corner",
    WrappingKings "wrapping-kings" "takes kings on opposite edges for neighbours",
    BackRankPawns "back-rank-pawns" "accepts pawns on the back rank",
    HomeRankPawns "home-rank-pawns" "accepts a pawn on its own first rank",
    FarRankPawns "far-rank-pawns" "accepts a pawn on the far rank",
    BothInCheck "both-in-check" "accepts both kings in check",
    ImpossibleChecks "impossible-checks" "accepts checks that no move can have given",
    DoubleCheck "double-check" "rejects every double check",
    WrappingPawns "wrapping-pawns" "lets pawns attack round the edge",
    WrappingKnights "wrapping-knights" "lets knights attack round the edge",
    WrappingRays "wrapping-rays" "lets queens, rooks and bishops attack round the edge",
    BackwardPawns "backward-pawns" "lets pawns attack backwards instead of forwards",
    StraightPawns "straight-pawns" "lets pawns check straight ahead",
    XRays "x-rays" "lets queens, rooks and bishops attack through other pieces",
    ThroughOwnMen "through-own-men" "lets queens, rooks and bishops attack through their own pieces",
    ShortRays "short-rays" "stops a ray one square before the edge",
    StraightQueens "straight-queens" "misses a queen's checks along diagonals",
    MissingJump "missing-jump" "misses one of the knight's eight jumps",
    WhiteKingOnly "white-king-only" "looks for checks on the white king only",
    PinnedMen "pinned-men" "misses checks by pinned pieces",
    NeverCheck "never-check" "never reports a check",
}

impl Mistake {
    /// Whether it makes a board of some lines that are none.
    pub(super) fn misreads_lines(self) -> bool {
        matches!(self, Self::TrimsSpaces | Self::LongLines | Self::StraysAreEmpty | Self::LookAlikes)
    }

    /// Whether it changes which pieces are seen to attack a king.
    pub(super) fn misjudges_attacks(self) -> bool {
        use Mistake::*;
        matches!(
            self,
            WrappingPawns
                | WrappingKnights
                | WrappingRays
                | BackwardPawns
                | StraightPawns
                | XRays
                | ThroughOwnMen
                | ShortRays
                | StraightQueens
                | MissingJump
                | WhiteKingOnly
                | PinnedMen
        )
    }

    /// Whether the mistake changes any verdict under these rules.
    pub(super) fn applies(self, rules: Rules) -> bool {
        match self {
            Self::ThreeQueens | Self::ThreeBishops => !rules.promotion,
            Self::AllowsPromotion | Self::IgnoresBishopColour | Self::BishopParity => !rules.promotion,
            Self::RefusesPromotion => rules.promotion,
            Self::BackRankPawns | Self::HomeRankPawns | Self::FarRankPawns => rules.back_rank_pawn,
            Self::BothInCheck => rules.both_in_check,
            Self::ImpossibleChecks => rules.impossible_check,
            _ => true,
        }
    }
}
