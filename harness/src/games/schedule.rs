//! Plays the games of a match, several at a time. Each is saved as it ends, so the same command can take up the rest.

use std::time::Duration;

use anyhow::Result;
use boardjudge_avr_bench::game::{self, Opening};
use boardjudge_reports::record::games::{Game, GameResult, Match, Usage};
use boardjudge_reports::units;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Contender, Openings};
use boardjudge_base::terminal;
use boardjudge_store::output::RunFolder;
use boardjudge_store::progress::Progress;

pub(crate) struct Schedule<'a> {
    pub(crate) contenders: &'a [Contender; 2],
    pub(crate) openings: &'a Openings,
    pub(crate) move_time: Duration,
}

impl Schedule<'_> {
    pub(crate) fn play(&self, folder: &RunFolder, jobs: usize) -> Result<Match> {
        let progress = Progress::new(folder);
        let players = self.contenders.each_ref().map(|contender| contender.record.clone());
        let (mut games, mut left) = (Vec::new(), Vec::new());
        for (number, (opening, a_is_white)) in self.openings.list.iter().cartesian_product([true, false]).enumerate() {
            let step = progress.step(&(&players, opening.to_string(), a_is_white, self.move_time))?;
            match progress.recall(&step) {
                Some(game) => games.push((number, game)),
                None => left.push((number, opening, a_is_white, step)),
            }
        }
        if !games.is_empty() {
            terminal::note(format!("kept {} from an earlier run", units::counted(games.len() as u64, "game")));
        }
        let bar = terminal::progress((games.len() + left.len()) as u64).with_position(games.len() as u64);
        bar.tick();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(left.len()).max(1)).build()?;
        // The bridge hands out games in order, so an unfinished match has its first pairs whole.
        let played = left.into_iter().par_bridge().map(|(number, opening, a_is_white, step)| {
            let game = self.play_one(opening, a_is_white)?;
            progress.keep(&step, &game)?;
            bar.set_message(format!("game {}: {}", number + 1, game.termination));
            bar.inc(1);
            Ok((number, game))
        });
        games.extend(pool.install(|| played.collect::<Result<Vec<_>>>())?);
        games.sort_by_key(|&(number, _)| number);

        let games = games.into_iter().map(|(_, game)| game).collect();
        Ok(Match { move_time_ms: self.move_time.as_millis() as u64, players, games })
    }

    fn play_one(&self, opening: &Opening, a_is_white: bool) -> Result<Game> {
        let sides = if a_is_white { [0, 1] } else { [1, 0] };
        let played = game::play(sides.map(|side| &self.contenders[side].player), opening, self.move_time)?;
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
            usage,
        })
    }
}
