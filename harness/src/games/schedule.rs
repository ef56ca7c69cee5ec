//! Plays the games of a match, several at a time. Each is saved as it ends, so the same command can take up the rest.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Result, anyhow};
use boardjudge_avr_bench::game::{self, Opening};
use boardjudge_reports::analysis::Sprt;
use boardjudge_reports::record::games::{Game, GameResult, Hypotheses, Match, Usage};
use boardjudge_reports::units;
use itertools::Itertools;

use super::{Contender, Openings};
use boardjudge_base::terminal;
use boardjudge_store::output::RunFolder;
use boardjudge_store::progress::Progress;

pub(crate) struct Schedule<'a> {
    pub(crate) contenders: &'a [Contender; 2],
    pub(crate) openings: &'a Openings,
    pub(crate) move_time: Duration,
    /// With these, the match ends as soon as a sequential test decides.
    pub(crate) hypotheses: Option<Hypotheses>,
}

/// The games so far, by their numbers from 0.
///
/// Pairs count in the order of their openings. In the order of ending, short games would count first and bias the test,
/// and its decision would depend on the number of jobs.
#[derive(Default)]
struct Tally {
    counted: Vec<Game>,
    /// Games that wait for their pair, or for an earlier one.
    waiting: BTreeMap<usize, Game>,
    test: Option<Sprt>,
    started: usize,
    has_failed: bool,
}

impl Tally {
    fn is_decided(&self) -> bool {
        self.test.is_some_and(|test| test.accepted().is_some())
    }

    fn add(&mut self, number: usize, game: Game) {
        self.waiting.insert(number, game);
        while !self.is_decided() {
            let numbers = [self.counted.len(), self.counted.len() + 1];
            let [Some(first), Some(second)] = numbers.map(|number| self.waiting.get(&number)) else { break };
            self.test.iter_mut().for_each(|test| test.add([first, second]));
            self.counted.extend(numbers.iter().filter_map(|number| self.waiting.remove(number)));
        }
    }

    /// The number of the next game to play, if one is needed.
    fn start(&mut self, games: usize) -> Option<usize> {
        let first = self.started.max(self.counted.len());
        let number = (first..games).find(|number| !self.waiting.contains_key(number))?;
        self.started = number + 1;
        (!self.has_failed && !self.is_decided()).then_some(number)
    }
}

fn lock(tally: &Mutex<Tally>) -> MutexGuard<'_, Tally> {
    tally.lock().expect("no holder of the lock panics")
}

impl Schedule<'_> {
    pub(crate) fn play(&self, folder: &RunFolder, jobs: usize) -> Result<Match> {
        let progress = Progress::new(folder);
        let games = 2 * self.openings.list.len();
        let terms = |number: usize| (&self.openings.list[number / 2], number.is_multiple_of(2));
        let identities = self.contenders.each_ref().map(Contender::identity);
        let step = |number| {
            let (opening, a_is_white) = terms(number);
            progress.step(&(&identities, opening.to_string(), a_is_white, self.move_time))
        };

        let mut tally = Tally { test: self.hypotheses.map(Sprt::new), ..Tally::default() };
        for number in 0..games {
            if let Some(game) = progress.recall(&step(number)?) {
                tally.add(number, game);
            }
        }
        let kept = (tally.counted.len() + tally.waiting.len()) as u64;
        if kept > 0 {
            terminal::note(format!("kept {} from an earlier run", units::counted(kept, "game")));
        }
        let bar = terminal::progress(games as u64).with_position(kept);
        bar.tick();

        let tally = Mutex::new(tally);
        let work = || loop {
            let Some(number) = lock(&tally).start(games) else { return Ok(()) };
            let (opening, a_is_white) = terms(number);
            let game = self.play_one(opening, a_is_white)?;
            progress.keep(&step(number)?, &game)?;
            let ending = format!("game {}: {}", number + 1, game.termination);
            let mut tally = lock(&tally);
            tally.add(number, game);
            bar.set_message(
                tally.test.map_or(ending, |test| format!("LLR {:+.2} of ±{:.2}", test.ratio(), Sprt::bound())),
            );
            bar.inc(1);
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(games)).build()?;
        let outcomes: Vec<Result<()>> = pool.broadcast(|_| work().inspect_err(|_| lock(&tally).has_failed = true));
        outcomes.into_iter().collect::<Result<()>>()?;

        Ok(Match {
            move_time_ms: self.move_time.as_millis() as u64,
            players: self.contenders.each_ref().map(|contender| contender.record.clone()),
            games: std::mem::take(&mut lock(&tally).counted),
            hypotheses: self.hypotheses,
        })
    }

    fn play_one(&self, opening: &Opening, a_is_white: bool) -> Result<Game> {
        let sides = if a_is_white { [0, 1] } else { [1, 0] };
        let contenders = sides.map(|side| &self.contenders[side]);
        let played = game::play(contenders.map(|contender| &contender.player), opening, self.move_time)
            .map_err(|stop| anyhow!(stop.error).context(contenders[stop.side].record.name.clone()))?;
        self.contenders.iter().try_for_each(Contender::check_unchanged)?;
        let usage = sides.map(|side| Usage {
            nodes: played.usage[side].nodes,
            thinking_us: played.usage[side].thinking.as_micros() as u64,
            static_ram_bytes: played.usage[side].static_ram_bytes,
            stack_bytes: played.usage[side].stack_bytes,
        });
        Ok(Game {
            a_is_white,
            fen: opening.fen(),
            opening_plies: opening.plies(),
            moves: played.moves.iter().map(|(coordinates, _)| coordinates).join(" "),
            san: played.moves.iter().map(|(_, san)| san).join(" "),
            result: played.loser.map_or(GameResult::Draw, |loser| [GameResult::Black, GameResult::White][loser]),
            termination: played.termination.name().to_owned(),
            forfeit: Some(played.reason).filter(|reason| !reason.is_empty()),
            spared: played.spared.map(|colour| sides[colour]),
            usage,
        })
    }
}
