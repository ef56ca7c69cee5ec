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
    let mut first_wrong = None;
    for (name, claimed) in counts {
        let index = unreported.iter().position(|&candidate| is_named(board, candidate, name));
        let first = index.map(|index| unreported.swap_remove(index));
        first_wrong = first_wrong.or_else(|| match first {
            Some(first) => miscount(&after(board, first), depth - 1, name, *claimed),
            None => Some(format!("reported {name:?}, which is not a legal move or came twice")),
        });
    }
    // An engine that lacks a kind of move also miscounts after other moves, so the missing ones come first.
    let mut missing: Vec<_> = unreported.iter().map(|&missed| display_san_move(board, missed).to_string()).collect();
    missing.sort();
    let left_out = missing.split_last().map(|(last, others)| match others {
        [] => format!("left out the move {last}"),
        _ => format!("left out the moves {} and {last}", others.join(", ")),
    });
    let mistakes: Vec<String> = left_out.into_iter().chain(first_wrong).collect();
    if mistakes.is_empty() { Ok(()) } else { Err(Mistake::new(mistakes.join(", and "))) }
}

fn miscount(board: &Board, depth: u8, name: &str, claimed: u32) -> Option<String> {
    // Counting a little past the claim gives the true figure for a near miss, and ends soon after a wild one.
    let enough = 2 * u64::from(claimed) + 1_000_000;
    let paths = count(board, depth, enough);
    let truth = if paths > enough { format!("over {enough}") } else { paths.to_string() };
    (paths != u64::from(claimed)).then(|| format!("counted {claimed} paths after {name}, but there are {truth}"))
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
