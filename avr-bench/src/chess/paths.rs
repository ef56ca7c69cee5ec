//! Checks an engine's perft counts against cozy-chess.

use cozy_chess::util::{display_san_move, display_uci_move};
use cozy_chess::{Board, Move};

use super::Mistake;
use super::moves::{after, legal_moves};

pub(super) fn check(board: &Board, depth: u8, counts: &[(String, u32)]) -> Result<(), Mistake> {
    if depth == 0 {
        return match counts {
            [(name, 1)] if name.is_empty() => Ok(()),
            _ => Err(Mistake::new("did not report the one, empty path of depth 0")),
        };
    }
    let mut unreported = legal_moves(board);
    for (name, claimed) in counts {
        let Some(index) = unreported.iter().position(|&candidate| is_named(board, candidate, name)) else {
            return Err(Mistake::new(format!("reported {name:?}, which is not a legal move or came twice")));
        };
        // Counting a little past the claim gives the true figure for a near miss, and ends soon after a wild one.
        let enough = 2 * u64::from(*claimed) + 1_000_000;
        let paths = count(&after(board, unreported.swap_remove(index)), depth - 1, enough);
        if paths != u64::from(*claimed) {
            let truth = if paths > enough { format!("over {enough}") } else { paths.to_string() };
            return Err(Mistake::new(format!("counted {claimed} paths after {name}, but there are {truth}")));
        }
    }
    match unreported.first() {
        Some(&missed) => Err(Mistake::new(format!("left out the move {}", display_san_move(board, missed)))),
        None => Ok(()),
    }
}

fn is_named(board: &Board, candidate: Move, name: &str) -> bool {
    let san = display_san_move(board, candidate).to_string();
    name == san || name == san.trim_end_matches(['+', '#']) || name == display_uci_move(board, candidate).to_string()
}

/// The paths of `depth` plies, or some number above `enough` if there are more than that.
fn count(board: &Board, depth: u8, enough: u64) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut paths = 0;
    board.generate_moves(|of_one_man| {
        if depth == 1 {
            paths += of_one_man.len() as u64;
            return false;
        }
        of_one_man.into_iter().any(|next| {
            paths += count(&after(board, next), depth - 1, enough - paths);
            paths > enough
        })
    });
    paths
}
