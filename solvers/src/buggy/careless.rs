//! A simple validator that can be told to make one typical mistake, and is otherwise correct.

use super::mistake::Mistake;
use super::reading::{Army, Board, letter};
use crate::{Fault, Rules, Verdict, reference};

const STRAIGHT: [Step; 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const DIAGONAL: [Step; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const JUMPS: [Step; 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// Rows down and files to the right.
type Step = (isize, isize);

pub(super) fn verdict(line: &[u8], rules: Rules, mistake: Option<Mistake>) -> Verdict {
    Board::read(line, mistake).map_or(Verdict::Invalid, |board| judge(&board, rules, mistake))
}

/// A board keeps what has been worked out about it, so all calls on one board must have the same rules.
pub(super) fn judge(board: &Board, rules: Rules, mistake: Option<Mistake>) -> Verdict {
    FlawedValidator { board: &board.squares, rules, mistake }.verdict(board).unwrap_or(Verdict::Invalid)
}

struct FlawedValidator<'a> {
    board: &'a [u8; 64],
    rules: Rules,
    mistake: Option<Mistake>,
}

impl FlawedValidator<'_> {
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
        let count = || kings.map(|king| king.map_or(0, |king| self.count_checks(king)));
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
            _ => self.makes(Mistake::ExtraKings),
        }
    }

    fn has_material(&self, army: &Army) -> bool {
        let [queens, rooks, bishops, knights, pawns] = army.counts;
        let by_parity = self.makes(Mistake::BishopParity) && !self.rules.promotion;
        let light = if by_parity { army.even_bishops } else { army.light_bishops };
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
                .get_or_init(|| reference::faults(self.board, self.rules).contains(Fault::ImpossibleCheck))
    }

    fn count_checks(&self, king: usize) -> usize {
        if self.makes(Mistake::WhiteKingOnly) && self.board[king] == b'k' {
            return 0;
        }
        let overlooked = |&checker: &usize| self.makes(Mistake::PinnedMen) && self.is_pinned(checker, king);
        self.checkers(king).filter(|checker| !overlooked(checker)).count()
    }

    /// Whether taking the king would uncover a check on the taker's own.
    fn is_pinned(&self, checker: usize, king: usize) -> bool {
        let mut board = *self.board;
        (board[king], board[checker]) = (board[checker], b'.');
        let after = FlawedValidator { board: &board, rules: self.rules, mistake: None };
        let own_king = self.board.iter().position(|&man| man == letter(b'K', board[king].is_ascii_uppercase()));
        own_king.is_some_and(|own_king| after.checkers(own_king).count() > self.checkers(own_king).count())
    }

    fn checkers(&self, king: usize) -> impl Iterator<Item = usize> {
        let by_white = self.board[king] == b'k';
        let holds = move |men: &'static [u8]| {
            move |&square: &usize| men.iter().any(|&man| self.board[square] == letter(man, by_white))
        };
        let pawn_rows = if by_white == self.makes(Mistake::BackwardPawns) { -1 } else { 1 };
        let pawn_files = [-1, 1].into_iter().chain(self.makes(Mistake::StraightPawns).then_some(0));
        let pawns =
            pawn_files.filter_map(move |files| step(king, (pawn_rows, files), self.makes(Mistake::WrappingPawns)));
        let jumps = JUMPS.into_iter().skip(self.makes(Mistake::MissingJump).into());
        let knights = jumps.filter_map(move |jump| step(king, jump, self.makes(Mistake::WrappingKnights)));
        let rays = move |directions: [Step; 4], sliders| {
            directions.into_iter().filter_map(move |direction| self.along(king, direction, holds(sliders)))
        };
        pawns
            .filter(holds(b"P"))
            .chain(knights.filter(holds(b"N")))
            .chain(rays(STRAIGHT, b"RQ"))
            .chain(rays(DIAGONAL, if self.makes(Mistake::StraightQueens) { b"B" } else { b"BQ" }))
    }

    /// The slider that attacks the king from this direction, if there is one.
    fn along(&self, king: usize, direction: Step, is_slider: impl Fn(&usize) -> bool) -> Option<usize> {
        let mut square = king;
        for _ in 0..7 {
            square = step(square, direction, self.makes(Mistake::WrappingRays))?;
            if self.makes(Mistake::ShortRays) {
                step(square, direction, false)?;
            }
            if is_slider(&square) {
                return Some(square);
            }
            let man = self.board[square];
            let is_attackers_own = man.is_ascii_uppercase() != self.board[king].is_ascii_uppercase();
            if man != b'.' && !self.makes(Mistake::XRays) && !(self.makes(Mistake::ThroughOwnMen) && is_attackers_own) {
                return None;
            }
        }
        None
    }
}

/// With `wraps`, only the ends of the line stop a step, as when offsets are added to an index.
fn step(square: usize, (rows, files): Step, wraps: bool) -> Option<usize> {
    let stays_on_board = (square % 8).checked_add_signed(files).is_some_and(|file| file < 8);
    square.checked_add_signed(8 * rows + files).filter(|&to| to < 64 && (wraps || stays_on_board))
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
