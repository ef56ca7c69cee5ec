//! The referee's side of the Universal Chess Interface.

use std::time::Duration;

use super::link::{Link, Process, Serial};
use super::{Kind, Player, Termination, Trouble, Usage};
use crate::Error;

/// The time of a byte at 9600 baud.
const SLOWEST_BYTE: Duration = Duration::from_micros(1150);
const MOST_OPTIONS: usize = 1000;

/// A conversation with one player, for one game.
pub(super) struct Session {
    link: Box<dyn Link>,
    setup_time: Duration,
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
        Ok(Self { link, setup_time: player.setup_time, nodes: 0, thinking: Duration::ZERO })
    }

    /// Readies the player for a game, and gives its name.
    pub(super) fn greet(&mut self, options: &[(String, String)]) -> Result<String, Trouble> {
        let (mut name, mut offered) = (String::new(), Vec::new());
        self.ask("uci", "uciok", self.patience(), |line| {
            if let Some(own) = line.strip_prefix("id name ") {
                own.clone_into(&mut name);
            } else if let Some(option) = line.strip_prefix("option name ").filter(|_| offered.len() < MOST_OPTIONS) {
                offered.push(option.to_owned());
            }
        })?;
        for (option, value) in options {
            check_option(&offered, option, value).map_err(Error::Unsupported)?;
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
        let line = self.ask(&format!("go movetime {}", move_time.as_millis()), "bestmove", patience, |line| {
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

    fn patience(&self) -> Duration {
        self.setup_time + 3 * self.link.grace()
    }

    /// Sends a command that has no answer, and waits until the player has dealt with it.
    fn tell(&mut self, command: &str) -> Result<(), Trouble> {
        self.link.send(command);
        self.ask("isready", "readyok", self.patience() + SLOWEST_BYTE * command.len() as u32, |_| {}).map(drop)
    }

    /// Sends a command, and gives the line that begins with `answer`. The lines before it go to `other`.
    fn ask(
        &mut self,
        command: &str,
        answer: &str,
        patience: Duration,
        mut other: impl FnMut(&str),
    ) -> Result<String, Trouble> {
        let deadline = self.link.now() + patience;
        self.link.send(command);
        while let Some(line) = self.link.receive(deadline)? {
            if line.split_whitespace().next() == Some(answer) {
                return Ok(line);
            }
            other(line.trim());
        }
        let seconds = patience.as_secs_f64();
        Err(Termination::Silence.because(format!("it gave no `{answer}` within {seconds:.1} s of `{command}`")))
    }
}

/// Engines ignore a setting that they cannot use, and the match would then measure something else than it says.
fn check_option(offered: &[String], option: &str, value: &str) -> Result<(), String> {
    let offers = || offered.iter().filter_map(|line| line.split_once(" type "));
    let Some((_, terms)) = offers().find(|(name, _)| name.eq_ignore_ascii_case(option)) else {
        let names: Vec<&str> = offers().map(|(name, _)| name).collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        return Err(format!("it has no option {option:?}; it offers {names}"));
    };
    let term = |name| terms.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse::<i64>().ok();
    match (term("min"), term("max")) {
        (Some(least), Some(most)) if !value.parse().is_ok_and(|value| (least..=most).contains(&value)) => {
            Err(format!("its option {option} takes a whole number from {least} to {most}, not {value:?}"))
        }
        _ if terms.starts_with("check") && !["true", "false"].contains(&value) => {
            Err(format!("its option {option} takes true or false, not {value:?}"))
        }
        _ => Ok(()),
    }
}
