//! Seeded datasets.
//!
//! A dataset is a series of batches, each with the recipe's shares, its own random stream and its own shuffle. So
//! batches can be made on any number of threads, and written as they come. The sources only propose lines: one is kept
//! when the reference finds in it exactly what was asked for.

mod excess;
mod grid;
mod last_move;
mod near_miss;
mod play;
mod pool;
mod quotas;
mod recipe;
mod scattered;
mod traps;

use std::collections::HashSet;

use boardjudge_solvers::{Fault, Faults, Rules, Verdict, reference};
use rayon::prelude::*;

use crate::Dataset;
use crate::random::Random;
use excess::Excess;
pub(crate) use grid::has_extra_pieces;
use play::Player;
pub use play::played_positions;
use pool::Pool;
use quotas::{Kind, Origin, Quotas};
pub use recipe::{Mix, Recipe, RecipeError, Sources};

/// The generator's latest version. A change to the bytes that a recipe, seed and rules give needs a new version, and
/// the earlier ones stay as they are.
pub const GENERATOR: u32 = 2;

const BATCH: u64 = 1 << 14;
/// Far more proposals than any kind of line needs, unless a file's boards cannot give it at all.
const ATTEMPTS: usize = 100_000;
/// How often a board that its batch already has is turned down. A small file may have no other to give.
const REPEATS: usize = 8;

/// Makes a whole dataset in memory. A recipe with a file needs a [`Generator`].
pub fn generate(recipe: &Recipe, seed: u64, rules: Rules) -> Result<Dataset, RecipeError> {
    Generator::new(recipe, seed, rules, None)?.dataset()
}

/// A recipe that has been checked, ready to be made.
pub struct Generator {
    recipe: Recipe,
    seed: u64,
    rules: Rules,
    quotas: Quotas,
    pool: Pool,
}

/// Consecutive lines of a generated dataset.
#[derive(Debug, Default)]
pub struct Batch {
    /// The lines.
    pub lines: Dataset,
    /// The reference's verdict on each.
    pub key: Vec<Verdict>,
    /// The faults of the invalid lines, in no particular order.
    pub faults: Vec<Fault>,
}

impl Generator {
    /// `file` holds the boards of the file that the recipe names, if it names one.
    pub fn new(recipe: &Recipe, seed: u64, rules: Rules, file: Option<&Dataset>) -> Result<Self, RecipeError> {
        let recipe = recipe.settled(rules)?;
        let pool = match (&recipe.file, file) {
            (None, None) => Pool::default(),
            (Some(_), Some(file)) => Pool::new(file, rules, &mut Random::new(seed, u64::MAX)),
            _ => return Err(RecipeError::File),
        };
        let generator = Self { quotas: Quotas::new(&recipe, rules), recipe, seed, rules, pool };
        match generator.shortfalls().into_iter().find(|&(_, _, held)| held == 0) {
            Some((verdict, ..)) => Err(RecipeError::Lacking(verdict, rules)),
            None => Ok(generator),
        }
    }

    /// Says where the recipe's file has too few boards, so that some will repeat.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(verdict, wanted, held)| {
            format!(
                "the recipe takes {wanted} boards with the verdict {verdict}, and the file has only {held}, so some \
                 repeat; lower the count or that share, or add another source"
            )
        };
        self.shortfalls().into_iter().map(warning).collect()
    }

    fn shortfalls(&self) -> Vec<(Verdict, u64, u64)> {
        let shortfall = |(kind, wanted)| match kind {
            Kind::Sound(verdict, Origin::File) if wanted > self.pool.len(verdict) => {
                Some((verdict, wanted, self.pool.len(verdict)))
            }
            _ => None,
        };
        self.quotas.quotas(self.recipe.count).into_iter().filter_map(shortfall).collect()
    }

    /// The dataset in order, made a few batches ahead on the threads of the current rayon pool.
    pub fn batches(&self) -> impl Iterator<Item = Result<Batch, RecipeError>> {
        let (batches, ahead) = (self.recipe.count.div_ceil(BATCH), (4 * rayon::current_num_threads()).min(64));
        (0..batches).step_by(ahead).flat_map(move |first| {
            let numbers = first..batches.min(first + ahead as u64);
            numbers.into_par_iter().map(|number| self.batch(number)).collect::<Vec<_>>()
        })
    }

    /// The whole dataset.
    pub fn dataset(&self) -> Result<Dataset, RecipeError> {
        if self.recipe.count > Dataset::MOST_LINES as u64 {
            return Err(RecipeError::Count(self.recipe.count, Dataset::MOST_LINES as u64));
        }
        let mut dataset = Dataset::default();
        for batch in self.batches() {
            batch?.lines.iter().for_each(|line| dataset.push(line));
        }
        Ok(dataset)
    }

    fn batch(&self, number: u64) -> Result<Batch, RecipeError> {
        let mut builder = BatchBuilder {
            generator: self,
            random: Random::new(self.seed, number),
            player: Player::new(self.rules.promotion),
            seen: HashSet::with_capacity(BATCH as usize),
        };
        let before = self.quotas.quotas(number * BATCH);
        let after = self.quotas.quotas(self.recipe.count.min((number + 1) * BATCH));
        let (mut made, mut line) = (Batch::default(), Vec::new());
        for ((kind, first), (_, end)) in before.into_iter().zip(after) {
            for serial in first..end {
                made.faults.extend(builder.make(kind, serial, &mut line)?.iter());
                made.lines.push(&line);
                made.key.push(match kind {
                    Kind::Sound(verdict, _) => verdict,
                    Kind::NearMiss(_) => Verdict::Invalid,
                });
            }
        }
        let mut order: Vec<usize> = (0..made.key.len()).collect();
        builder.random.shuffle(&mut order);
        Ok(Batch {
            lines: Dataset::from_lines(order.iter().map(|&index| made.lines.line(index))),
            key: order.iter().map(|&index| made.key[index]).collect(),
            faults: made.faults,
        })
    }
}

/// The state from which one batch is made.
struct BatchBuilder<'a> {
    generator: &'a Generator,
    random: Random,
    player: Player,
    seen: HashSet<[u8; 64]>,
}

impl BatchBuilder<'_> {
    /// Leaves in `line` a line of this kind, of which the dataset has had `serial` so far. Gives its faults.
    fn make(&mut self, kind: Kind, serial: u64, line: &mut Vec<u8>) -> Result<Faults, RecipeError> {
        let mut repeats = 0;
        for _ in 0..ATTEMPTS {
            line.clear();
            if let Some(faults) = self.attempt(kind, serial, line) {
                let board = <[u8; 64]>::try_from(line.as_slice());
                if repeats == REPEATS || board.ok().is_none_or(|board| self.seen.insert(board)) {
                    return Ok(faults);
                }
                repeats += 1;
            }
        }
        Err(RecipeError::Exhausted(match kind {
            Kind::NearMiss(fault) => format!("line with only the fault `{fault}`"),
            Kind::Sound(verdict, _) => format!("board with the verdict {verdict}"),
        }))
    }

    fn attempt(&mut self, kind: Kind, serial: u64, line: &mut Vec<u8>) -> Option<Faults> {
        let rules = self.generator.rules;
        match kind {
            Kind::NearMiss(fault) => {
                self.near_miss(fault, serial, line)?;
                let faults = reference::faults(line, rules);
                // Of three bishops, two always share a colour.
                let has_three = |bishop| line.iter().filter(|&&man| man == bishop).count() > 2;
                let is_implied =
                    |other| fault == Fault::Material && other == Fault::Bishops && (has_three(b'B') || has_three(b'b'));
                let is_wanted =
                    faults.contains(fault) && faults.iter().all(|other| other == fault || is_implied(other));
                is_wanted.then_some(faults)
            }
            Kind::Sound(verdict, origin) => {
                let check = verdict == Verdict::Check;
                line.extend(match origin {
                    Origin::File => self.generator.pool.nth(verdict, serial)?,
                    Origin::Traps if self.generator.recipe.version() >= 2 => self.trap(check, serial)?,
                    _ => self.propose(origin, check)?,
                });
                (reference::verdict(line, rules) == verdict).then(Faults::default)
            }
        }
    }

    fn propose(&mut self, origin: Origin, check: bool) -> Option<[u8; 64]> {
        let (random, rules) = (&mut self.random, self.generator.rules);
        match origin {
            Origin::Play => Some(self.player.board(random, check)),
            Origin::Scattered => scattered::board(random, rules, check),
            Origin::Traps => traps::board(random, rules, check),
            Origin::File => self.generator.pool.any(random),
        }
    }

    /// Version 2 gives some of the traps' turns to new kinds.
    fn trap(&mut self, check: bool, serial: u64) -> Option<[u8; 64]> {
        let rules = self.generator.rules;
        match serial % 8 {
            7 => traps::extreme(&mut self.random, rules, check),
            0..=4 if check && rules.impossible_check => {
                last_move::board(&mut self.random, rules, true, serial).or_else(|| self.propose(Origin::Traps, check))
            }
            _ => self.propose(Origin::Traps, check),
        }
    }

    fn near_miss(&mut self, fault: Fault, serial: u64, line: &mut Vec<u8>) -> Option<()> {
        let Generator { quotas, rules, recipe, .. } = self.generator;
        let is_first_version = recipe.version() == 1;
        if !is_first_version
            && fault == Fault::ImpossibleCheck
            && recipe.source_weights().traps > 0
            && serial % 5 != 4
            && let Some(board) = last_move::board(&mut self.random, *rules, false, serial)
        {
            line.extend(board);
            return Some(());
        }
        let origin = quotas.any_origin(&mut self.random);
        // Some have a check as well, which catches a validator that looks for checks before faults.
        let check = self.random.one_in(5);
        let board = self.propose(origin, check)?;
        // These faults hide others, so the board has to be judged before it is spoilt.
        if matches!(fault, Fault::Length | Fault::Character | Fault::Kings)
            && !reference::faults(&board, *rules).is_empty()
        {
            return None;
        }
        match Excess::of(fault, serial).filter(|_| !is_first_version) {
            Some(excess) => excess.write(line, board, *rules, &mut self.random),
            None => near_miss::write(line, board, fault, *rules, recipe.any_bytes, &mut self.random),
        }
    }
}
