//! Checks an engine's mating line, or its claim that there is no mate.
//!
//! The line must be legal, in coordinates or in exact SAN, and end in mate. Each of the attacker's moves must force
//! mate in the moves that are left, and there may be no shorter mate.

use cozy_chess::util::{display_san_move, display_uci_move, parse_san_move};
use cozy_chess::{Board, Move};

use super::Mistake;
use super::moves::{after, legal_moves};

/// The positions that one check may visit. An engine can claim "no mate in 50" at once, but nobody can confirm it.
/// A search of this size would take the built-in engine about an hour on the chip.
const BUDGET: u64 = 300_000_000;

pub(super) fn check_absence(board: &Board, depth: u8) -> Result<(), Mistake> {
    let mut prover = Prover { budget: BUDGET };
    match prover.shortest_mate(board, depth.into())? {
        Some((moves, key)) => Err(Mistake::new(format!("found no mate, but {key} mates in {moves}"))),
        None => Ok(()),
    }
}

pub(super) fn check_line(board: &Board, depth: u8, line: &[String]) -> Result<(), Mistake> {
    let positions = play_out(board, line)?;
    if line.len().is_multiple_of(2) || !positions.last().is_some_and(is_mated) {
        return Err(Mistake::new("gave a line that does not end in mate by the side to move"));
    }
    let moves = line.len().div_ceil(2);
    if moves > depth.into() {
        return Err(Mistake::new(format!("gave a mate in {moves}, but was asked for one in at most {depth}")));
    }
    let mut prover = Prover { budget: BUDGET };
    if let Some((fewer, key)) = prover.shortest_mate(board, moves - 1)? {
        return Err(Mistake::new(format!("gave a mate in {moves}, but {key} mates in {fewer}")));
    }
    for (played, (name, position)) in line.iter().zip(&positions).step_by(2).enumerate() {
        let left = moves - played;
        if !prover.is_lost(position, left - 1)? {
            return Err(Mistake::new(format!("played {name}, which does not force mate in {left}")));
        }
    }
    Ok(())
}

/// The position after each move of the line.
fn play_out(start: &Board, line: &[String]) -> Result<Vec<Board>, Mistake> {
    let mut positions = Vec::new();
    for name in line {
        let board = positions.last().unwrap_or(start);
        if let Some(played) =
            legal_moves(board).into_iter().find(|&one| display_uci_move(board, one).to_string() == *name)
        {
            positions.push(after(board, played));
            continue;
        }
        let played = parse_san_move(board, name)
            .ok()
            .filter(|&parsed| board.is_legal(parsed))
            .ok_or_else(|| Mistake::new(format!("played {name:?}, which is not the SAN of a legal move")))?;
        let san = display_san_move(board, played).to_string();
        if *name != san {
            return Err(Mistake::new(format!("wrote {name:?} for the move {san}")));
        }
        positions.push(after(board, played));
    }
    Ok(positions)
}

fn is_mated(board: &Board) -> bool {
    !board.checkers().is_empty() && !board.generate_moves(|_| true)
}

/// A search of every move, which shares nothing with the engine's.
struct Prover {
    budget: u64,
}

impl Prover {
    /// The length and the key of the shortest mate within `limit` moves.
    fn shortest_mate(&mut self, board: &Board, limit: usize) -> Result<Option<(usize, String)>, Mistake> {
        for moves in 1..=limit {
            if let Some(key) = self.key(board, moves)? {
                return Ok(Some((moves, display_san_move(board, key).to_string())));
            }
        }
        Ok(None)
    }

    /// A move that forces mate within `moves`, which is at least 1.
    fn key(&mut self, board: &Board, moves: usize) -> Result<Option<Move>, Mistake> {
        for (candidate, next) in self.successors(board)? {
            if self.is_lost(&next, moves - 1)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Whether the side to move is mated, or will be within `moves` of the other side's.
    fn is_lost(&mut self, board: &Board, moves: usize) -> Result<bool, Mistake> {
        if moves == 0 || !board.generate_moves(|_| true) {
            return Ok(is_mated(board));
        }
        for (_, next) in self.successors(board)? {
            if self.key(&next, moves)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Every move and where it leads, with checks and then captures first, since those settle a search soonest.
    fn successors(&mut self, board: &Board) -> Result<Vec<(Move, Board)>, Mistake> {
        let mut all: Vec<_> = legal_moves(board).into_iter().map(|next| (next, after(board, next))).collect();
        self.budget = self.budget.checked_sub(all.len() as u64).ok_or_else(|| {
            Mistake::new("gave an answer that is too deep for the host to confirm; ask for less depth")
        })?;
        all.sort_by_cached_key(|(_, next)| (next.checkers().is_empty(), next.occupied().len()));
        Ok(all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_ends_when_its_budget_does() {
        let mistake = Prover { budget: 10_000 }.shortest_mate(&Board::default(), 50).unwrap_err();
        assert!(mistake.to_string().contains("too deep for the host"), "{mistake}");
    }
}
