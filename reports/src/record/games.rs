//! A match as it is stored: two players and their games.

use serde::{Deserialize, Serialize};

/// Games between two players. Games 1 and 2 share an opening, with the colours swapped, and so on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Match {
    /// The time for each move.
    pub move_time_ms: u64,
    /// A and B.
    pub players: [Player; 2],
    /// The games, in order.
    pub games: Vec<Game>,
    /// Those of its sequential test, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hypotheses: Option<Hypotheses>,
}

/// Two claims of how far A stands above B, between which a sequential test decides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hypotheses {
    /// The lower, H0.
    pub elo0: f64,
    /// The higher, H1.
    pub elo1: f64,
}

/// One side of a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// Its name in reports.
    pub name: String,
    /// The name that it gave itself over UCI.
    pub id: String,
    /// The names and values of the UCI options that were set.
    pub options: Vec<(String, String)>,
    /// The chip, unless it ran on the host.
    pub mcu: Option<String>,
    /// The size of its firmware.
    pub flash_bytes: Option<u64>,
    /// The SHA-256 of its firmware.
    pub sha256: Option<String>,
    /// The command that started it on the host.
    pub command: Option<String>,
    /// The time that it had to take in each position, if not the usual.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup_time_ms: Option<u64>,
}

/// One finished game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Game {
    /// Whether A had White.
    pub a_is_white: bool,
    /// The position before the first move, unless it is the usual start.
    pub fen: Option<String>,
    /// How many of the moves the opening gave.
    pub opening_plies: usize,
    /// The moves in UCI's coordinates, with spaces between.
    pub moves: String,
    /// The same moves in SAN.
    pub san: String,
    /// Who won.
    pub result: GameResult,
    /// Why it ended, such as `checkmate` or `stack-overflow`.
    pub termination: String,
    /// What a player did, if it forfeited.
    pub forfeit: Option<String>,
    /// A (0) or B (1), if it ran out of time and still drew, because the other could not have mated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spared: Option<usize>,
    /// What A and B used.
    pub usage: [Usage; 2],
}

/// The result of a game, which is stored as PGN writes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum GameResult {
    /// White won.
    #[serde(rename = "1-0")]
    White,
    /// Black won.
    #[serde(rename = "0-1")]
    Black,
    /// Neither did.
    #[default]
    #[serde(rename = "1/2-1/2")]
    Draw,
}

/// What one player used in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// The nodes that it reported.
    pub nodes: u64,
    /// The time that it thought, by its own clock.
    pub thinking_us: u64,
    /// For firmware, the RAM that its variables take.
    pub static_ram_bytes: Option<u32>,
    /// For firmware, the most stack that it used.
    pub stack_bytes: Option<u32>,
}

impl Game {
    /// The points of A (0) or B (1): 1, a half or 0.
    pub(crate) fn points(&self, player: usize) -> f64 {
        match self.result {
            GameResult::Draw => 0.5,
            result => f64::from((result == GameResult::White) == (self.a_is_white == (player == 0))),
        }
    }

    /// Whether A (0) or B (1) forfeited, even if that left a draw.
    pub(crate) fn is_forfeit_of(&self, player: usize) -> bool {
        self.forfeit.is_some() && (self.points(player) == 0.0 || self.spared == Some(player))
    }

    pub(crate) fn plies(&self) -> usize {
        self.moves.split_whitespace().count()
    }
}

impl Match {
    /// The names of a game's White and Black.
    pub(crate) fn names(&self, game: &Game) -> [&str; 2] {
        [!game.a_is_white, game.a_is_white].map(|is_b| self.players[usize::from(is_b)].name.as_str())
    }
}
