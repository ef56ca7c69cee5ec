//! The chess workloads: the built-in engine, the default positions, and the host's check of any engine's answers.

mod answer;
mod mates;
mod paths;
mod setup;
mod sources;
mod task;

pub use answer::{Answer, Mistake, Refusal, decode};
pub use sources::SOURCES;
pub(crate) use sources::{FLAGS, HEADER};
pub use task::{Position, Task};

use setup::Setup;

/// Checks an engine's answer with cozy-chess.
///
/// An engine may always plead its limits. It must refuse a position whose moves are undefined, and may either refuse
/// or search one that merely cannot arise in a game.
pub fn check(task: Task, position: &Position, answer: &Answer) -> Result<(), Mistake> {
    let board = match (Setup::read(&position.fen), answer) {
        (Setup::Legal(_), Answer::Refused(Refusal::BadFen | Refusal::IllegalPosition)) => {
            return Err(Mistake::new("refused the position, but it is legal"));
        }
        (_, Answer::Refused(_)) => return Ok(()),
        (Setup::Unplayable(reason), _) => return Err(Mistake::new(format!("searched an illegal position: {reason}"))),
        (Setup::Legal(board) | Setup::Unreachable(board, _), _) => board,
    };
    match (task, answer) {
        (Task::Perft, Answer::Paths(counts)) => paths::check(&board, position.depth, counts),
        (Task::Mate, Answer::Mate { line, .. }) => mates::check_line(&board, position.depth, line),
        (Task::Mate, Answer::NoMate { .. }) => mates::check_absence(&board, position.depth),
        _ => Err(Mistake::new(format!("gave an answer that is not one of `{}`", task.function()))),
    }
}

/// Why the text is not the FEN of a legal position, in words that can follow a colon; `None` if it is one.
pub fn why_illegal(fen: &str) -> Option<String> {
    match Setup::read(fen) {
        Setup::Legal(_) => None,
        Setup::Unreachable(_, reason) | Setup::Unplayable(reason) => Some(reason),
    }
}

fn legal_moves(board: &cozy_chess::Board) -> Vec<cozy_chess::Move> {
    let mut moves = Vec::with_capacity(64);
    board.generate_moves(|of_one_man| {
        moves.extend(of_one_man);
        false
    });
    moves
}

fn after(board: &cozy_chess::Board, legal_move: cozy_chess::Move) -> cozy_chess::Board {
    let mut next = board.clone();
    next.play_unchecked(legal_move);
    next
}
