//! A simple validator that can be told to make one typical mistake, and is otherwise correct.

use super::attacks::count_checks;
use super::mistake::Mistake;
use super::reading::{Army, Board};
use crate::{Fault, Rules, Verdict, reference};

pub(super) fn verdict(line: &[u8], rules: Rules, mistake: Option<Mistake>) -> Verdict {
    Board::read(line, mistake).map_or(Verdict::Invalid, |board| judge(&board, rules, mistake))
}

/// A board keeps what has been worked out about it, so all calls on one board must have the same rules.
pub(super) fn judge(board: &Board, rules: Rules, mistake: Option<Mistake>) -> Verdict {
    FlawedValidator { rules, mistake }.verdict(board).unwrap_or(Verdict::Invalid)
}

struct FlawedValidator {
    rules: Rules,
    mistake: Option<Mistake>,
}

impl FlawedValidator {
    fn makes(&self, mistake: Mistake) -> bool {
        self.mistake == Some(mistake)
    }

    /// `None` stands for a fault.
    fn verdict(&self, known: &Board) -> Option<Verdict> {
        let is_faulty = |army| !self.has_kings(army) || !self.has_material(army) || self.has_back_rank_pawn(army);
        let kings = [known.armies[0].first_king, known.armies[1].first_king];
        if known.armies.iter().any(is_faulty) || kings[0].zip(kings[1]).is_some_and(|(a, b)| self.touch(a, b)) {
            return None;
        }
        let count = || [0, 1].map(|side| count_checks(known, side, self.mistake));
        let [white, black] = if self.mistake.is_some_and(Mistake::misjudges_attacks) {
            count()
        } else {
            *known.checks.get_or_init(count)
        };
        let both = white > 0 && black > 0 && self.rules.both_in_check && !self.makes(Mistake::BothInCheck);
        if both || (white.max(black) > 1 && self.makes(Mistake::DoubleCheck)) {
            return None;
        }
        let check = white + black > 0;
        if check && self.is_impossible_check(known) {
            return None;
        }
        Some(if check && !self.makes(Mistake::NeverCheck) { Verdict::Check } else { Verdict::Valid })
    }

    fn has_kings(&self, army: &Army) -> bool {
        match army.kings {
            0 => self.makes(Mistake::MissingKing),
            1 => true,
            2 => self.makes(Mistake::ExtraKings),
            _ => self.makes(Mistake::ExtraKings) || self.makes(Mistake::ThreeKings),
        }
    }

    /// The queens, rooks, bishops, knights and pawns that the validator takes into account.
    fn counts(&self, army: &Army) -> [u8; 5] {
        let [queens, rooks, bishops, knights, pawns] = army.counts;
        let up_to = |count, most| if count > most { 0 } else { count };
        match self.mistake {
            Some(Mistake::WrappingCounts) => army.counts.map(|count| count % 16),
            Some(Mistake::TenPawns) => [queens, rooks, bishops, knights, up_to(pawns, 9)],
            _ if self.rules.promotion => army.counts,
            Some(Mistake::ThreeQueens) => [up_to(queens, 2), up_to(rooks, 3), bishops, up_to(knights, 3), pawns],
            Some(Mistake::ThreeBishops) => [queens, rooks, up_to(bishops, 2), knights, pawns],
            _ => army.counts,
        }
    }

    fn has_material(&self, army: &Army) -> bool {
        let [queens, rooks, bishops, knights, pawns] = self.counts(army);
        let by_parity = self.makes(Mistake::BishopParity) && !self.rules.promotion;
        let light = if by_parity { army.even_bishops } else { army.light_bishops }.min(bishops);
        let extra_bishops = light.saturating_sub(1) + (bishops - light).saturating_sub(1);
        let extra_others = queens.saturating_sub(1) + rooks.saturating_sub(2) + knights.saturating_sub(2);
        let promotion = match self.mistake {
            Some(Mistake::AllowsPromotion) => true,
            Some(Mistake::RefusesPromotion) => false,
            _ => self.rules.promotion,
        };
        let bishops_fit = promotion || extra_bishops == 0 || (self.makes(Mistake::IgnoresBishopColour) && bishops == 2);
        let from_pawns = if promotion { pawns + extra_bishops + extra_others } else { pawns };
        let counts_fit = match self.mistake {
            Some(Mistake::NoMaterialLimits) => true,
            Some(Mistake::SixteenMen) => queens + rooks + bishops + knights + pawns < 16,
            _ => (promotion || extra_others == 0) && from_pawns <= 8 + u8::from(self.makes(Mistake::NinePawns)),
        };
        bishops_fit && counts_fit
    }

    fn has_back_rank_pawn(&self, army: &Army) -> bool {
        self.rules.back_rank_pawn
            && !self.makes(Mistake::BackRankPawns)
            && ((army.pawn_at_home && !self.makes(Mistake::HomeRankPawns))
                || (army.pawn_on_far_rank && !self.makes(Mistake::FarRankPawns)))
    }

    fn touch(&self, a: usize, b: usize) -> bool {
        let (rows, files) = ((a / 8).abs_diff(b / 8), (a % 8).abs_diff(b % 8));
        match self.mistake {
            Some(Mistake::AdjacentKings) => false,
            Some(Mistake::CornerKings) => rows + files == 1,
            Some(Mistake::WrappingKings) => matches!(a.abs_diff(b), 1 | 7 | 8 | 9),
            _ => rows.max(files) == 1,
        }
    }

    fn is_impossible_check(&self, known: &Board) -> bool {
        self.rules.impossible_check
            && !self.makes(Mistake::ImpossibleChecks)
            && *known
                .is_impossible_check
                .get_or_init(|| reference::faults(&known.squares, self.rules).contains(Fault::ImpossibleCheck))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance;

    #[test]
    fn is_right_without_a_mistake() {
        for case in conformance::cases() {
            for (rules, expected) in case.verdicts {
                assert_eq!(verdict(case.line, rules, None), expected, "{} under {rules}", case.line.escape_ascii());
            }
        }
    }
}
