//! Packing and unpacking `.p24` records, on those of the dataset's boards that the format can hold.

use std::hint::black_box;

use anyhow::{Result, ensure};
use boardjudge_datasets::{Position, p24};
use boardjudge_reports::record::{Case, Role};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::{BATCH, Clock, Pool, Repeats, Samples, Target, Targets};

/// A larger dataset is sampled, since a position takes more room than its line.
const MOST_BOARDS: usize = 100_000;

/// A board in both forms, with its position in the pool.
#[derive(Clone, Copy)]
struct Packable {
    origin: usize,
    position: Position,
    record: [u8; 24],
}

struct Codec {
    packs: bool,
    boards: Vec<Packable>,
    rng: ChaCha8Rng,
    series: [Samples; 1],
}

pub fn both(pool: &Pool, seed: u64) -> Result<Targets<'static>> {
    let packable = |(origin, line): (usize, &&[u8])| {
        let position = Position::from_board((*line).try_into().ok()?);
        Some(Packable { origin, position, record: p24::pack(&position).ok()? })
    };
    let every = pool.lines.len().div_ceil(MOST_BOARDS);
    let held: Vec<Packable> = pool.lines.iter().enumerate().step_by(every).filter_map(packable).collect();
    ensure!(
        !held.is_empty(),
        "no board of this dataset fits the .p24 format; leave out --p24, or give legal positions"
    );
    let case = Case { bytes: 24 * held.len() as u64, ..pool.case("p24", held.len()) };
    let target = |(name, packs)| {
        let boards = held.repeat(BATCH.div_ceil(held.len()));
        let series = [Samples { boards: boards.len(), ..Samples::new(name, Role::Codec, case.clone()) }];
        Box::new(Codec { packs, boards, rng: ChaCha8Rng::seed_from_u64(seed), series }) as _
    };
    Ok([("p24-pack", true), ("p24-unpack", false)].map(target).into())
}

impl Codec {
    /// Converts every board once. Packing must repeat itself, and unpacking must give back what was packed.
    fn pass<T: PartialEq>(
        &mut self,
        clock: &dyn Clock,
        convert: impl Fn(&Packable) -> Option<T>,
        expected: impl Fn(&Packable) -> T,
    ) -> u64 {
        self.boards.shuffle(&mut self.rng);
        // Written once beforehand, so that no page of it is first touched on the clock.
        let mut results: Vec<Option<T>> = self.boards.iter().map(|board| Some(expected(board))).collect();
        results.clear();
        let took = clock.time(|| results.extend(black_box(&self.boards).iter().map(convert)));
        let wrong = self.boards.iter().zip(results).filter(|(board, result)| *result != Some(expected(board)));
        self.series[0].wrong.extend(wrong.map(|(board, _)| board.origin));
        took
    }
}

impl Target for Codec {
    fn sample(&mut self, clock: &dyn Clock) -> Result<()> {
        let passes = (0..self.series[0].repeats).map(|_| match self.packs {
            true => self.pass(clock, |board| p24::pack(&board.position).ok(), |board| board.record),
            false => self.pass(clock, |board| p24::unpack(&board.record).ok(), |board| board.position),
        });
        let took = passes.sum();
        self.series[0].ns.push(took);
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }

    fn repeats(&self) -> Option<Repeats> {
        Some(Repeats::default())
    }
}
