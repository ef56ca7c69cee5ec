//! One refereed game of chess between two UCI players, each a simulated chip or a program on the host.
//!
//! [`play`] starts both [`Player`]s afresh and asks them for moves in turn. `link` carries lines to and from a player
//! and keeps its clock, as `process` does on the host. `uci` is the conversation, `settings` checks its options, and
//! `referee` knows the rules.

mod link;
mod opening;
mod process;
mod referee;
mod settings;
mod uci;

use std::sync::Arc;
use std::time::Duration;

pub use opening::Opening;
use referee::Referee;
use uci::Session;

use crate::whole::{Image, Simulator};
use crate::{Error, Launcher};

/// One side of a game.
#[derive(Clone)]
pub struct Player {
    kind: Kind,
    options: Vec<(String, String)>,
    setup_time: Duration,
}

/// How long a player may usually take to start up, or to take in a position. That time is off its clock.
pub const SETUP_TIME: Duration = Duration::from_secs(5);

#[derive(Clone)]
enum Kind {
    Firmware { image: Image, simulator: Arc<Simulator>, launcher: Arc<dyn Launcher + Send> },
    Host { command: String },
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The loser is mated.
    Checkmate,
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// A position stood for the third time.
    Repetition,
    /// Fifty moves passed with no capture and no pawn's move.
    FiftyMoves,
    /// Neither side could ever mate.
    InsufficientMaterial,
    /// The loser named a move that is not legal.
    IllegalMove,
    /// The loser's chip faulted, or its process ended.
    Crash,
    /// The loser's stack ran into its data.
    StackOverflow,
    /// The loser did not answer.
    Silence,
    /// The loser answered too late.
    Time,
}

/// A finished game. Each pair is White's and then Black's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Each move in coordinates and in SAN, those of the opening first.
    pub moves: Vec<(String, String)>,
    /// 0 if White lost, 1 if Black did, and `None` for a draw.
    pub loser: Option<usize>,
    /// The side that ran out of time and still drew, because the other could not have mated.
    pub spared: Option<usize>,
    /// Why it ended.
    pub termination: Termination,
    /// After a forfeit, what that side did.
    pub reason: String,
    /// What each side used.
    pub usage: [Usage; 2],
}

/// What one side used in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The sum of the last `info nodes` of each move.
    pub nodes: u64,
    /// The time on its own clock from each `go` to its `bestmove`.
    pub thinking: Duration,
    /// For firmware, the RAM that its variables take.
    pub static_ram_bytes: Option<u32>,
    /// For firmware, the most stack that it used.
    pub stack_bytes: Option<u32>,
}

/// A game that could not be played to its end, through no fault of a player.
#[derive(Debug)]
pub struct Stop {
    /// 0 if the judge was dealing with White, and 1 if with Black.
    pub side: usize,
    /// What went wrong.
    pub error: Error,
}

/// A player that has been started once, to try it. It runs until this is dropped.
pub struct Introduction {
    /// The name that it calls itself.
    pub name: String,
    session: Session,
}

impl Introduction {
    /// For an engine on the host, the group of its processes.
    pub fn process_group(&self) -> Option<u32> {
        self.session.process_group()
    }
}

/// A way of losing without being mated, with what the loser did.
struct Forfeit(Termination, String);

/// Why a player gave no answer: by its own fault, or by the judge's.
enum Trouble {
    Forfeit(Forfeit),
    Judge(Error),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

impl Termination {
    /// The word in records and reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "repetition",
            Self::FiftyMoves => "fifty-moves",
            Self::InsufficientMaterial => "insufficient-material",
            Self::IllegalMove => "illegal-move",
            Self::Crash => "crash",
            Self::StackOverflow => "stack-overflow",
            Self::Silence => "silence",
            Self::Time => "time",
        }
    }

    fn because(self, reason: impl Into<String>) -> Trouble {
        Trouble::Forfeit(Forfeit(self, reason.into()))
    }
}

impl Player {
    /// Firmware on a simulated chip, whose clock is its cycles.
    pub fn firmware(image: Image, simulator: Arc<Simulator>, launcher: Arc<dyn Launcher + Send>) -> Self {
        Self { kind: Kind::Firmware { image, simulator, launcher }, options: Vec::new(), setup_time: SETUP_TIME }
    }

    /// An engine that a shell command starts, unconfined. Its clock is the wall's.
    pub fn host(command: &str) -> Self {
        Self { kind: Kind::Host { command: command.to_owned() }, options: Vec::new(), setup_time: SETUP_TIME }
    }

    /// The same player, with these names and values of UCI options.
    #[must_use]
    pub fn with_options(self, options: Vec<(String, String)>) -> Self {
        Self { options, ..self }
    }

    /// The same player, with another limit than [`SETUP_TIME`].
    #[must_use]
    pub fn with_setup_time(self, setup_time: Duration) -> Self {
        Self { setup_time, ..self }
    }

    /// Starts it once, or says why it cannot play. A setting that would have no effect is an [`Error::Unsupported`].
    pub fn introduce(&self) -> Result<Result<Introduction, String>, Error> {
        let mut session = Session::trial(self)?;
        match session.greet(&self.options) {
            Ok(name) => Ok(Ok(Introduction { name, session })),
            Err(Trouble::Forfeit(Forfeit(_, reason))) => Ok(Err(reason)),
            Err(Trouble::Judge(error)) => Err(error),
        }
    }
}

/// Plays one game from an opening, with White first in `players`.
pub fn play(players: [&Player; 2], opening: &Opening, move_time: Duration) -> Result<Game, Stop> {
    let start = |side| Session::start(players[side]).map_err(|error| Stop { side, error });
    let mut sessions = [start(0)?, start(1)?];
    let mut referee = Referee::new(opening);
    let mut run = || {
        for (side, session) in sessions.iter_mut().enumerate() {
            session.greet(&players[side].options).map_err(|trouble| (side, trouble))?;
        }
        loop {
            if let Some(termination) = referee.ending() {
                return Ok(termination);
            }
            let side = referee.side_to_move();
            let answer = sessions[side].best_move(&referee.position_command(), move_time);
            answer.and_then(|text| referee.play(&text)).map_err(|trouble| (side, trouble))?;
        }
    };
    let (termination, at_fault, reason) = match run() {
        Ok(Termination::Checkmate) => (Termination::Checkmate, Some(referee.side_to_move()), String::new()),
        Ok(draw) => (draw, None, String::new()),
        Err((side, Trouble::Forfeit(Forfeit(termination, reason)))) => (termination, Some(side), reason),
        Err((side, Trouble::Judge(error))) => return Err(Stop { side, error }),
    };
    let is_late = matches!(termination, Termination::Time | Termination::Silence);
    let spared = at_fault.filter(|&side| is_late && !referee.could_mate(1 - side));
    let loser = at_fault.filter(|_| spared.is_none());
    let usage = sessions.map(|session| session.usage());
    Ok(Game { moves: referee.into_moves(), loser, spared, termination, reason, usage })
}
