//! Times packing and unpacking `.p24` records, on those of the dataset's boards that the format can hold.

use std::collections::BTreeSet;
use std::hint::black_box;

use anyhow::{Result, ensure};
use boardjudge_datasets::{Position, p24};
use boardjudge_reports::bench::{Case, Role, Samples, Series, Wrong};
use boardjudge_reports::record::InProcessTime;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use super::clock::Clock;
use super::feed::{BATCH, Pool};
use super::rounds::{Job, Timing, draw};

/// A board that the format holds.
#[derive(Clone, Copy)]
struct Held {
    origin: usize,
    position: Position,
    record: [u8; 24],
}

#[derive(Clone, Copy)]
enum Step {
    Pack,
    Unpack,
}

pub(super) struct Packing {
    step: Step,
    case: Case,
    deck: Vec<Held>,
    rng: ChaCha8Rng,
    wrong: BTreeSet<usize>,
}

/// A larger dataset is sampled, since a position takes more room than its line.
const MOST_BOARDS: usize = 100_000;

pub(super) fn jobs(pool: &Pool, seed: u64) -> Result<[Packing; 2]> {
    let hold = |(origin, line): (usize, &&[u8])| {
        let position = Position::from_board((*line).try_into().ok()?);
        Some(Held { origin, position, record: p24::pack(&position).ok()? })
    };
    let every = pool.lines.len().div_ceil(MOST_BOARDS);
    let held: Vec<Held> = pool.lines.iter().enumerate().step_by(every).filter_map(hold).collect();
    ensure!(
        !held.is_empty(),
        "no board of this dataset fits the .p24 format; leave out --p24, or give legal positions"
    );
    let case = Case { bytes: 24 * held.len() as u64, ..pool.case("p24", held.len()) };
    let deck = held.repeat(BATCH.div_ceil(held.len()));
    Ok([Step::Pack, Step::Unpack].map(|step| {
        let rng = ChaCha8Rng::seed_from_u64(seed);
        Packing { step, case: case.clone(), deck: deck.clone(), rng, wrong: BTreeSet::new() }
    }))
}

impl Packing {
    pub(super) fn series(&self, timing: Timing) -> Series {
        let name = match self.step {
            Step::Pack => "p24-pack",
            Step::Unpack => "p24-unpack",
        };
        Series {
            name: name.to_owned(),
            role: Role::Codec,
            case: self.case.clone(),
            threads: 1,
            sample_boards: (timing.units * self.deck.len()) as u64,
            samples: Samples::InProcessNs(timing.samples),
            wrong: Wrong::at(self.wrong.iter().copied()),
            failure: None,
        }
    }

    /// Takes the deck through one step. Packing must repeat itself, and unpacking must give back what was packed.
    fn pass<T: PartialEq>(
        &mut self,
        clock: &dyn Clock,
        convert: impl Fn(&Held) -> Option<T>,
        expected: impl Fn(&Held) -> T,
    ) -> u64 {
        for at in 0..self.deck.len() {
            draw(&mut self.deck, at, &mut self.rng);
        }
        // Written once beforehand, so that no page of it is first touched on the clock.
        let mut results: Vec<Option<T>> = self.deck.iter().map(|held| Some(expected(held))).collect();
        results.clear();
        let took = clock.time(|| results.extend(black_box(&self.deck).iter().map(convert)));
        let wrong = self.deck.iter().zip(results).filter(|(held, result)| *result != Some(expected(held)));
        self.wrong.extend(wrong.map(|(held, _)| held.origin));
        took.0
    }
}

impl Job for Packing {
    fn run(&mut self, clock: &dyn Clock, units: usize) -> InProcessTime {
        let pass = |_| match self.step {
            Step::Pack => self.pass(clock, |held| p24::pack(&held.position).ok(), |held| held.record),
            Step::Unpack => self.pass(clock, |held| p24::unpack(&held.record).ok(), |held| held.position),
        };
        InProcessTime((0..units).map(pass).sum())
    }
}
