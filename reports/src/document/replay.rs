//! Games that a reader of the page can step through. `templates/replay.js` makes the moves.

use super::text::visible;
use super::{Block, Document};

#[derive(Clone, Debug)]
pub(crate) struct Replay {
    pub(super) title: String,
    pub(super) fen: String,
    pub(super) coordinates: String,
    pub(super) san: String,
}

impl Replay {
    /// The moves are given twice, in UCI's coordinates and in SAN, with spaces between.
    pub(crate) fn new(title: &str, fen: &str, coordinates: &str, san: &str) -> Self {
        let [title, fen, coordinates, san] = [title, fen, coordinates, san].map(visible);
        Self { title, fen, coordinates, san }
    }
}

impl Document {
    /// Adds a board with a choice of games, to the page alone.
    pub(crate) fn replays(&mut self, games: impl IntoIterator<Item = Replay>) -> &mut Self {
        let games: Vec<Replay> = games.into_iter().collect();
        if games.is_empty() { self } else { self.push(Block::Replays(games)) }
    }
}
