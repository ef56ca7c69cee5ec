//! Tests a parsed board against the rules on kings, material, pawns and checks.

use super::board::Board;
use super::man::{Kind, Man, Side};
use crate::{Fault, Rules, Square};

/// One breach of the rules, in enough detail to point at the men.
#[derive(Clone, Copy)]
pub(super) enum Breach {
    Kings { side: Side, count: u8 },
    TooMany { man: Man, count: u8 },
    TooManyPromoted { side: Side, pawns: u8, promoted: u8 },
    Bishops { side: Side, light: bool, count: u8 },
    AdjacentKings,
    BackRankPawns(Side),
    BothInCheck,
    ImpossibleCheck,
}

impl Breach {
    pub(super) fn fault(self) -> Fault {
        match self {
            Self::Kings { .. } => Fault::Kings,
            Self::TooMany { .. } | Self::TooManyPromoted { .. } => Fault::Material,
            Self::Bishops { .. } => Fault::Bishops,
            Self::AdjacentKings => Fault::AdjacentKings,
            Self::BackRankPawns(_) => Fault::BackRankPawn,
            Self::BothInCheck => Fault::BothInCheck,
            Self::ImpossibleCheck => Fault::ImpossibleCheck,
        }
    }
}

/// What one side has on the board.
#[derive(Clone, Copy, Default)]
pub(super) struct Army {
    counts: [u8; 6],
    light_bishops: u8,
    back_rank_pawns: u8,
    last_king: Option<Square>,
}

impl Army {
    /// White's, then Black's.
    pub(super) fn both(board: &Board) -> [Self; 2] {
        let mut armies = [Self::default(); 2];
        for (square, man) in board.men() {
            let army = &mut armies[man.side as usize];
            army.counts[man.kind as usize] += 1;
            army.light_bishops += u8::from(man.kind == Kind::Bishop && square.is_light());
            army.back_rank_pawns += u8::from(man.kind == Kind::Pawn && square.is_on_back_rank());
            if man.kind == Kind::King {
                army.last_king = Some(square);
            }
        }
        armies
    }

    fn count(&self, kind: Kind) -> u8 {
        self.counts[kind as usize]
    }

    fn bishops(&self, light: bool) -> u8 {
        if light { self.light_bishops } else { self.count(Kind::Bishop) - self.light_bishops }
    }

    /// The king's square, if there is exactly one king.
    pub(super) fn king(&self) -> Option<Square> {
        self.last_king.filter(|_| self.count(Kind::King) == 1)
    }

    /// How many men beyond the starting set there are of the kind on `square`; bishops count by square colour.
    pub(super) fn surplus_like(&self, kind: Kind, square: Square) -> u8 {
        if kind == Kind::Bishop { self.surplus_bishops(square.is_light()) } else { self.surplus(kind) }
    }

    fn surplus(&self, kind: Kind) -> u8 {
        self.count(kind).saturating_sub(kind.starting_count())
    }

    fn surplus_bishops(&self, light: bool) -> u8 {
        self.bishops(light).saturating_sub(1)
    }

    fn promoted(&self) -> u8 {
        self.surplus(Kind::Queen)
            + self.surplus(Kind::Rook)
            + self.surplus(Kind::Knight)
            + self.surplus_bishops(true)
            + self.surplus_bishops(false)
    }

    fn inspect(&self, side: Side, rules: Rules, report: &mut dyn FnMut(Breach)) {
        if self.king().is_none() {
            report(Breach::Kings { side, count: self.count(Kind::King) });
        }
        if rules.promotion {
            let (pawns, promoted) = (self.count(Kind::Pawn), self.promoted());
            if pawns + promoted > 8 {
                report(Breach::TooManyPromoted { side, pawns, promoted });
            }
        } else {
            for kind in Kind::CAPTURABLE.into_iter().filter(|&kind| self.surplus(kind) > 0) {
                report(Breach::TooMany { man: side.man(kind), count: self.count(kind) });
            }
            for light in [true, false].into_iter().filter(|&light| self.surplus_bishops(light) > 0) {
                report(Breach::Bishops { side, light, count: self.bishops(light) });
            }
        }
        if rules.back_rank_pawn && self.back_rank_pawns > 0 {
            report(Breach::BackRankPawns(side));
        }
    }
}

/// Reports every breach but an impossible check, and returns whether White and whether Black is in check.
pub(super) fn inspect_placement(board: &Board, rules: Rules, report: &mut dyn FnMut(Breach)) -> [bool; 2] {
    let [white, black] = Army::both(board);
    white.inspect(Side::White, rules, report);
    black.inspect(Side::Black, rules, report);
    let (Some(white_king), Some(black_king)) = (white.king(), black.king()) else { return [false; 2] };

    if board.attacks(white_king, black_king) {
        report(Breach::AdjacentKings);
    }
    let in_check = [(Side::White, white_king), (Side::Black, black_king)]
        .map(|(side, king)| board.checkers(side, king).next().is_some());
    if rules.both_in_check && in_check == [true; 2] {
        report(Breach::BothInCheck);
    }
    in_check
}
