//! The `impossible-check` test: take back each move that may have been the last, and look at the earlier board.

use super::board::{Board, between};
use super::inspection::inspect_placement;
use super::man::{Kind, Man, Side};
use crate::{Rules, Square};

/// Whether a move of `mover`, whose own king is safe, can have given the check on this otherwise faultless board.
pub(super) fn check_is_possible(board: &Board, rules: Rules, mover: Side) -> bool {
    let Some(king) = board.squares_of(mover.other().man(Kind::King)).next() else { return false };
    let mut checkers = board.attackers(mover, king);
    let retraction = Retraction { board, rules, mover, king, first_checkers: [checkers.next(), checkers.next()] };
    // Most checks are explained by the checker's own move, so trying it first saves time.
    let mut men =
        retraction.first_checkers.into_iter().flatten().chain(board.men().filter(|(_, man)| man.side == mover));
    men.any(|(to, man)| retraction.explains_by_move_to(to, man)) || retraction.explains_by_castling()
}

struct Retraction<'a> {
    board: &'a Board,
    rules: Rules,
    mover: Side,
    /// Where the checked king stands.
    king: Square,
    first_checkers: [Option<(Square, Man)>; 2],
}

impl Retraction<'_> {
    /// An earlier board explains the check if it has no fault and the check is not yet there.
    fn explains(&self, earlier: &Board) -> bool {
        // Most moves leave a checker as it was, which is quicker to see than the rest.
        let still_checks = |(square, man)| earlier[square] == Some(man) && earlier.attacks(square, self.king);
        if self.first_checkers.into_iter().flatten().any(still_checks) {
            return false;
        }
        let mut faultless = true;
        let in_check = inspect_placement(earlier, self.rules, &mut |_| faultless = false);
        faultless && !in_check[self.mover.other() as usize]
    }

    fn explains_by_move_to(&self, to: Square, man: Man) -> bool {
        // A pawn that reaches the last rank cannot stay a pawn.
        let on_last_rank = to.rank() == self.mover.rank(8);
        match man.kind {
            Kind::Pawn => !on_last_rank && (self.explains_by_pawn_move(to) || self.explains_by_en_passant(to)),
            Kind::King => self.explains_by_piece_move(to, man),
            _ => {
                self.explains_by_piece_move(to, man)
                    || (self.rules.promotion && on_last_rank && self.explains_by_pawn_move(to))
            }
        }
    }

    /// A piece can have come from any empty square that it now attacks.
    fn explains_by_piece_move(&self, to: Square, man: Man) -> bool {
        let explains_from = |from| {
            self.board[from].is_none() && self.board.attacks(to, from) && {
                let earlier = self.taken_back(man, from, to);
                self.explains(&earlier) || self.explains_by_capture(earlier, to)
            }
        };
        match self.first_checkers.into_iter().flatten().find(|&(checker, _)| checker != to) {
            // A checker that did not move was uncovered.
            Some((checker, _)) => between(checker, self.king).any(explains_from),
            None => Square::all().any(explains_from),
        }
    }

    fn explains_by_pawn_move(&self, to: Square) -> bool {
        let pawn_from = |from| self.taken_back(self.mover.man(Kind::Pawn), from, to);
        let one_back = self.empty_behind(to, 0);
        let may_be_double = to.rank() == self.mover.rank(4);
        let two_back = one_back.filter(|_| may_be_double).and_then(|passed| self.empty_behind(passed, 0));
        one_back.into_iter().chain(two_back).any(|from| self.explains(&pawn_from(from)))
            || self.capturing_pawn_origins(to).any(|from| self.explains_by_capture(pawn_from(from), to))
    }

    /// The captured pawn had just passed over `to`, so the squares that it left and reached are both empty now.
    fn explains_by_en_passant(&self, to: Square) -> bool {
        let left_empty = to.offset(0, self.mover.forward()).is_some_and(|left| self.board[left].is_none());
        let Some(reached) = self.empty_behind(to, 0).filter(|_| left_empty && to.rank() == self.mover.rank(6)) else {
            return false;
        };
        self.capturing_pawn_origins(to).any(|from| {
            let mut earlier = self.taken_back(self.mover.man(Kind::Pawn), from, to);
            earlier[reached] = Some(self.mover.other().man(Kind::Pawn));
            self.explains(&earlier)
        })
    }

    fn explains_by_castling(&self) -> bool {
        let home = |file| Square::at(file, self.mover.rank(1)).expect("files and ranks run from 1 to 8");
        let (king, rook) = (self.mover.man(Kind::King), self.mover.man(Kind::Rook));
        let short = (home(7), home(6), home(8), &[5, 8][..]);
        let long = (home(3), home(4), home(1), &[1, 2, 5][..]);
        [short, long].into_iter().any(|(king_to, rook_to, rook_from, empty_files)| {
            let looks_castled = self.board[king_to] == Some(king)
                && self.board[rook_to] == Some(rook)
                && empty_files.iter().all(|&file| self.board[home(file)].is_none());
            if !looks_castled {
                return false;
            }
            let mut earlier = self.taken_back(king, home(5), king_to);
            earlier[rook_from] = earlier[rook_to].take();
            let is_safe = |square| earlier.attackers(self.mover.other(), square).next().is_none();
            is_safe(home(5)) && is_safe(rook_to) && self.explains(&earlier)
        })
    }

    fn explains_by_capture(&self, mut earlier: Board, on: Square) -> bool {
        Kind::CAPTURABLE.into_iter().any(|kind| {
            earlier[on] = Some(self.mover.other().man(kind));
            self.explains(&earlier)
        })
    }

    fn capturing_pawn_origins(&self, to: Square) -> impl Iterator<Item = Square> {
        [-1, 1].into_iter().filter_map(move |files| self.empty_behind(to, files))
    }

    /// The square one rank nearer the mover and `files` to the side, if it is empty.
    fn empty_behind(&self, square: Square, files: i8) -> Option<Square> {
        square.offset(files, -self.mover.forward()).filter(|&behind| self.board[behind].is_none())
    }

    fn taken_back(&self, man: Man, from: Square, to: Square) -> Board {
        let mut earlier = *self.board;
        earlier[to] = None;
        earlier[from] = Some(man);
        earlier
    }
}
