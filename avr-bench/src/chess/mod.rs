//! The perft and mate workloads: their positions, the built-in engine's sources, and [`check`] for an engine's answer.

mod answer;
mod mates;
mod moves;
mod paths;
mod setup;
mod sources;
mod task;

pub use answer::{Answer, Mistake, Refusal, decode};
pub use sources::SOURCES;
pub(crate) use sources::{FLAGS, HEADER};
pub use task::{Task, TestPosition};

use setup::Setup;

/// Checks an engine's answer with cozy-chess.
///
/// An engine may always plead its limits. It must refuse a position whose moves are undefined, and may either refuse
/// or search one that merely cannot arise in a game.
pub fn check(task: Task, position: &TestPosition, answer: &Answer) -> Result<(), Mistake> {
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
