//! Lays out the boards for each call of a solver. This is not timed, and leaves the caches alike whoever ran before.
//!
//! A processor that sees the same few thousand boards in the same order again and again learns their branches, and
//! branchy code then looks much faster than it is. So no order is ever used twice.

use std::ops::Range;

use boardjudge_datasets::Dataset;
use boardjudge_reports::record::Case;
use boardjudge_solvers::{Rules, Verdict};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Few enough to stay in any second-level cache, and enough to hide the cost of a call and of reading the clock.
pub const BATCH: usize = 2000;
pub(crate) const LINE_END: &[u8] = b"\r\n";

/// Boards to draw on, with their right answers.
pub struct Pool<'a> {
    pub lines: Vec<&'a [u8]>,
    pub key: Vec<Verdict>,
    pub sha256: String,
}

impl<'a> Pool<'a> {
    pub fn new(dataset: &'a Dataset, rules: Rules) -> Self {
        Self { lines: dataset.lines(), key: dataset.key(rules), sha256: dataset.sha256() }
    }

    pub fn whole(&self) -> Case {
        self.case(Case::WHOLE, self.lines.len())
    }

    /// Describes so many boards drawn from here.
    pub fn case(&self, name: &str, boards: usize) -> Case {
        let bytes = (self.mean_length() * boards as f64).round() as u64;
        Case { name: name.to_owned(), sha256: self.sha256.clone(), boards: boards as u64, bytes }
    }

    /// The positions of all the boards, or of so many spread evenly over them. There is at least one.
    pub(crate) fn spread(&self, most: usize) -> impl Iterator<Item = usize> {
        let count = self.lines.len().min(most.max(1));
        (0..count).map(move |at| at * self.lines.len() / count)
    }

    fn mean_length(&self) -> f64 {
        self.lines.iter().map(|line| line.len()).sum::<usize>() as f64 / self.lines.len() as f64
    }
}

/// Boards laid end to end, as in a file.
pub struct Feed<'a> {
    pub(crate) pool: &'a Pool<'a>,
    pub(crate) case: Case,
    /// Where the next boards start, if they were laid out once and are served in turn.
    cursor: Option<usize>,
    /// The pool's positions, of which the first `drawn` are used up.
    order: Vec<usize>,
    drawn: usize,
    rng: ChaCha8Rng,
    bytes: Vec<u8>,
    /// For each board, its position in the pool and its place in `bytes`.
    boards: Vec<(usize, Range<usize>)>,
}

/// The boards of one call.
pub(crate) struct Batch<'a> {
    pub(crate) lines: Vec<&'a [u8]>,
    boards: &'a [(usize, Range<usize>)],
}

impl Batch<'_> {
    /// Where each line is in the pool.
    pub(crate) fn origins(&self) -> impl Iterator<Item = usize> {
        self.boards.iter().map(|(origin, _)| *origin)
    }
}

impl<'a> Feed<'a> {
    /// Serves `size` boards at a time, newly shuffled and just written, so in the nearest cache that holds them.
    /// A set smaller than a batch is served several times over.
    pub fn shuffled(name: &str, pool: &'a Pool<'a>, size: usize, seed: u64) -> Self {
        Self {
            pool,
            case: pool.case(name, size),
            cursor: None,
            order: (0..pool.lines.len()).collect(),
            drawn: 0,
            rng: ChaCha8Rng::seed_from_u64(seed),
            bytes: Vec::new(),
            boards: vec![(0, 0..0); size * BATCH.div_ceil(size)],
        }
    }

    pub fn out_of_cache(pool: &'a Pool<'a>, seed: u64) -> Self {
        Self::streamed(pool, beyond_the_caches(pool), seed)
    }

    /// Lays out `size` boards and serves them in turn. If they are several times the size of the caches, each is
    /// long gone from there when its turn comes again, and a slow solver need not read them all to prove it.
    fn streamed(pool: &'a Pool<'a>, size: usize, seed: u64) -> Self {
        let mut feed = Self { cursor: Some(0), ..Self::shuffled(Case::OUT_OF_CACHE, pool, size, seed) };
        feed.refill(|| ());
        feed
    }

    pub fn is_streamed(&self) -> bool {
        self.cursor.is_some()
    }

    /// How many calls make up `repeats` of the work, and how many boards each has.
    pub(crate) fn calls(&self, repeats: usize) -> (usize, usize) {
        if self.is_streamed() { (1, repeats * BATCH) } else { (repeats, self.boards.len()) }
    }

    /// A call on over half of a stream would meet boards that the last call had just read.
    pub(crate) fn most_repeats(&self) -> usize {
        if self.is_streamed() { (self.boards.len() / 2 / BATCH).max(1) } else { 1 << 12 }
    }

    /// Lays out the next call's boards, and calls `meanwhile` between every [`BATCH`] of them and the next.
    pub(crate) fn next(&mut self, count: usize, meanwhile: impl Fn()) -> Batch<'_> {
        let start = self.cursor.filter(|cursor| cursor + count <= self.boards.len()).unwrap_or(0);
        match &mut self.cursor {
            Some(cursor) => *cursor = start + count,
            None => self.refill(meanwhile),
        }
        let boards = &self.boards[start..start + count];
        Batch { lines: boards.iter().map(|(_, place)| &self.bytes[place.clone()]).collect(), boards }
    }

    fn refill(&mut self, meanwhile: impl Fn()) {
        self.bytes.clear();
        for (done, board) in self.boards.iter_mut().enumerate() {
            if done > 0 && done % BATCH == 0 {
                meanwhile();
            }
            let chosen = self.rng.random_range(self.drawn..self.order.len());
            self.order.swap(self.drawn, chosen);
            let origin = self.order[self.drawn];
            self.drawn = (self.drawn + 1) % self.order.len();
            let start = self.bytes.len();
            self.bytes.extend_from_slice(self.pool.lines[origin]);
            *board = (origin, start..self.bytes.len());
            self.bytes.extend_from_slice(LINE_END);
        }
    }
}

/// How many boards are several times too many for this machine's largest cache.
fn beyond_the_caches(pool: &Pool) -> usize {
    const MIB: usize = 1 << 20;
    let size = |level| {
        let text = std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index{level}/size")).ok()?;
        text.trim().strip_suffix('K')?.parse::<usize>().ok()
    };
    let largest = (0..8).filter_map(size).max().map_or(32 * MIB, |kib| kib * 1024);
    let line = (pool.mean_length() as usize).max(64) + LINE_END.len();
    ((4 * largest).clamp(64 * MIB, 512 * MIB) / line).max(BATCH)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(count: usize) -> Vec<String> {
        (0..count).map(|number| number.to_string()).collect()
    }

    fn pool(lines: &[String]) -> Pool<'_> {
        Pool { lines: lines.iter().map(String::as_bytes).collect(), key: Vec::new(), sha256: String::new() }
    }

    #[test]
    fn each_batch_is_the_whole_set_in_a_new_order() {
        let lines = numbers(3000);
        let pool = pool(&lines);
        let mut feed = Feed::shuffled("", &pool, 3000, 0);
        let mut orders = [0, 1].map(|_| {
            let batch = feed.next(3000, || ());
            assert!(batch.origins().zip(&batch.lines).all(|(origin, line)| lines[origin].as_bytes() == *line));
            batch.origins().collect::<Vec<_>>()
        });
        assert_ne!(orders[0], orders[1]);
        for order in &mut orders {
            order.sort_unstable();
            assert!(order.iter().copied().eq(0..3000));
        }
    }

    #[test]
    fn a_tiny_set_fills_a_batch_with_whole_copies() {
        let lines = numbers(7);
        let pool = pool(&lines);
        let mut feed = Feed::shuffled("", &pool, 7, 0);
        assert_eq!(feed.calls(5), (5, 2002));
        assert_eq!(feed.next(2002, || ()).origins().filter(|&origin| origin == 3).count(), 286);
    }

    #[test]
    fn a_stream_moves_on_and_then_starts_again() {
        let lines = numbers(10);
        let pool = pool(&lines);
        let mut feed = Feed::streamed(&pool, 5 * BATCH, 0);
        let [first, second, third] = [0; 3].map(|_| feed.next(2 * BATCH, || ()).lines[0].as_ptr());
        assert!(first < second);
        assert_eq!(first, third);
    }
}
