//! The referee's side of the Universal Chess Interface.

use std::time::Duration;

use super::link::{Link, Serial};
use super::process::Process;
use super::settings::Offers;
use super::{Kind, Player, Termination, Trouble, Usage};
use crate::Error;

/// The time of a byte at 9600 baud.
const SLOWEST_BYTE: Duration = Duration::from_micros(1150);
/// The most lines that a player may write before `uciok` or `readyok`.
const MOST_LINES: usize = 5000;

/// A conversation with one player, for one game.
pub(super) struct Session {
    link: Box<dyn Link>,
    /// How long it waits for `uciok` or `readyok`.
    patience: Duration,
    nodes: u64,
    thinking: Duration,
}

impl Session {
    pub(super) fn start(player: &Player) -> Result<Self, Error> {
        let link: Box<dyn Link> = match &player.kind {
            Kind::Firmware { image, simulator, launcher } => {
                Box::new(Serial::new(simulator.power_on(image, launcher.clone(), false)?))
            }
            Kind::Host { command } => Box::new(Process::start(command)?),
        };
        Ok(Self { patience: player.setup_time + 3 * link.grace(), link, nodes: 0, thinking: Duration::ZERO })
    }

    /// A session before the match. No game is at stake, so it allows no grace.
    pub(super) fn trial(player: &Player) -> Result<Self, Error> {
        Ok(Self { patience: player.setup_time, ..Self::start(player)? })
    }

    /// Readies the player for a game, and gives its name.
    pub(super) fn greet(&mut self, options: &[(String, String)]) -> Result<String, Trouble> {
        let (mut name, mut offered) = (String::new(), Vec::new());
        self.ask("uci", "uciok", self.patience, MOST_LINES, |line| {
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(own) = line.strip_prefix("id name ") {
                own.clone_into(&mut name);
            } else if let Some(option) = line.strip_prefix("option name ") {
                offered.push(option.to_owned());
            }
        })?;
        let offers = Offers(&offered);
        offers.check(&name, options).map_err(Error::Unsupported)?;
        for (option, value) in options {
            let (option, value) = offers.spelling(option, value);
            self.tell(&format!("setoption name {option} value {value}"))?;
        }
        self.tell("ucinewgame")?;
        Ok(name)
    }

    /// The player's move, as it wrote it. Its clock runs from the first byte of `go` to the end of `bestmove`.
    pub(super) fn best_move(&mut self, position: &str, move_time: Duration) -> Result<String, Trouble> {
        self.tell(position)?;
        let (start, allowed, mut nodes) = (self.link.now(), move_time + self.link.grace(), 0);
        // Waiting on beyond the limit tells a slow player from one that hangs.
        let patience = 2 * allowed + Duration::from_secs(1);
        let go = format!("go movetime {}", move_time.as_millis());
        let line = self.ask(&go, "bestmove", patience, usize::MAX, |line| {
            let count = line.split_whitespace().skip_while(|&word| word != "nodes").nth(1);
            nodes = count.and_then(|count| count.parse().ok()).unwrap_or(nodes);
        })?;
        let taken = self.link.now() - start;
        self.thinking += taken;
        self.nodes = self.nodes.saturating_add(nodes);
        if taken > allowed {
            let [taken, allowed] = [taken, allowed].map(|time| time.as_secs_f64());
            return Err(Termination::Time.because(format!("it took {taken:.3} s, where {allowed:.3} s is the most")));
        }
        Ok(line.split_whitespace().nth(1).unwrap_or_default().to_owned())
    }

    pub(super) fn usage(&self) -> Usage {
        Usage { nodes: self.nodes, thinking: self.thinking, ..self.link.usage() }
    }

    pub(super) fn process_group(&self) -> Option<u32> {
        self.link.process_group()
    }

    /// Sends a command that has no answer, and waits until the player has dealt with it.
    fn tell(&mut self, command: &str) -> Result<(), Trouble> {
        self.link.send(command);
        let patience = self.patience + SLOWEST_BYTE * command.len() as u32;
        self.ask("isready", "readyok", patience, MOST_LINES, |_| {}).map(drop)
    }

    /// Sends a command, and gives the line that begins with `answer`. The lines before it go to `other`.
    fn ask(
        &mut self,
        command: &str,
        answer: &str,
        patience: Duration,
        most_lines: usize,
        mut other: impl FnMut(&str),
    ) -> Result<String, Trouble> {
        let deadline = self.link.now() + patience;
        self.link.send(command);
        let mut lines = 0;
        while let Some(line) = self.link.receive(deadline)? {
            if line.split_whitespace().next() == Some(answer) {
                return Ok(line);
            }
            other(line.trim());
            lines += 1;
            if lines == most_lines {
                return Err(Termination::Silence.because(format!("it wrote {lines} lines, and no `{answer}`")));
            }
        }
        let seconds = patience.as_secs_f64();
        Err(Termination::Silence.because(format!("it gave no `{answer}` within {seconds:.1} s of `{command}`")))
    }
}
