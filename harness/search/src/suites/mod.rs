//! The boards that an entry is tried on.
//!
//! The required suites always run to their end. The others take turns while there is time, each in an order that
//! spreads its first boards over all its cases.

mod attacks;
mod board;
mod lines;
mod material;

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use boardjudge_datasets::{Recipe, generate};
use boardjudge_solvers::{Rules, conformance};
use itertools::Itertools;
use rand::SeedableRng;

use super::Line;
use super::validator::Shape;
use board::{Board, Random, flipped, mirrored};

/// The generator starts afresh for each block of boards, so that no board depends on the size of the runs.
pub const BLOCK: usize = 250;
/// A prime that divides no suite's size. Multiplying by it shuffles the cases.
const STRIDE: usize = 1_000_003;
/// Two calls of the largest size, and enough to overflow a counter of 16 bits twice.
const LONG_RUN: usize = 140_000;

type Make = Box<dyn Fn(usize, &mut Random) -> Option<Line> + Sync + Send>;

pub struct Suite {
    pub name: &'static str,
    pub is_required: bool,
    /// How many cases it has, unless it is endless.
    pub size: Option<usize>,
    /// The runs that it needs, if their sizes are its point.
    runs: Vec<Run>,
    /// Its boards, if they are few enough to keep.
    pub list: Arc<Vec<Line>>,
    make: Make,
}

/// One run of the entry.
#[derive(Clone)]
pub struct Run {
    pub cases: Range<usize>,
    /// The sizes of the function's calls, repeated as often as needed. If empty, calls are as large as they can be.
    pub calls: Vec<usize>,
}

impl Suite {
    fn listed(name: &'static str, mut lines: Vec<Line>) -> Self {
        lines.retain(|line| !line.contains(&b'\n'));
        Self::cycling(name, &Arc::new(lines), Vec::new())
    }

    fn cycling(name: &'static str, list: &Arc<Vec<Line>>, runs: Vec<Run>) -> Self {
        let (size, lines) = (runs.last().map_or(list.len(), |run| run.cases.end), list.clone());
        let make = Box::new(move |index: usize, _: &mut Random| Some(lines[index % lines.len()].clone()));
        let list = if runs.is_empty() { list.clone() } else { Arc::default() };
        Self { name, is_required: true, size: Some(size), runs, list, make }
    }

    /// `make` gives nothing for a case in which two pieces share a square.
    fn every(
        name: &'static str,
        size: usize,
        make: impl Fn(usize, &mut Random) -> Option<Board> + Sync + Send + 'static,
    ) -> Self {
        let make =
            Box::new(move |index: usize, random: &mut Random| make(index * STRIDE % size, random).map(Vec::from));
        Self { name, is_required: false, size: Some(size), runs: Vec::new(), list: Arc::default(), make }
    }

    fn endless(name: &'static str, make: impl Fn(&mut Random) -> Option<Board> + Sync + Send + 'static) -> Self {
        Self { size: None, ..Self::every(name, 1, move |_, random| make(random)) }
    }

    /// Its run of this number, where it is free to have runs of `boards` cases.
    pub fn run(&self, number: usize, boards: usize) -> Option<Run> {
        if !self.runs.is_empty() {
            return self.runs.get(number).cloned();
        }
        let cases = number * boards..self.size.unwrap_or(usize::MAX).min((number + 1) * boards);
        (!cases.is_empty()).then_some(Run { cases, calls: Vec::new() })
    }

    pub fn lines(&self, cases: Range<usize>, seed: u64) -> Vec<Line> {
        let mut random = Random::seed_from_u64(seed);
        let line = |index: usize| {
            if index.is_multiple_of(BLOCK) {
                random.set_stream(index as u64);
                random.set_word_pos(0);
            }
            (self.make)(index, &mut random).filter(|line| !line.contains(&b'\n'))
        };
        cases.filter_map(line).collect()
    }
}

/// Boards like a contest's: games, scattered pieces, traps and near misses.
pub fn generated(count: u64, seed: u64, rules: Rules) -> Result<Vec<Line>> {
    Ok(generate(&Recipe { count, ..Recipe::latest() }, seed, rules)?.iter().map(Vec::from).collect())
}

/// `affordable` is how many boards the entry can be given in one long run.
pub fn all(generated: &Arc<Vec<Line>>, shape: Shape, affordable: usize, seed: u64) -> Vec<Suite> {
    let as_boards = |lines: &[Line]| lines.iter().filter_map(|line| Board::try_from(&line[..]).ok()).collect_vec();
    let (played, scattered) = (conformance::played_boards(seed, 4000), conformance::random_boards(seed, 4000));
    let (games, random) = (Arc::new(as_boards(&played)), &mut Random::seed_from_u64(seed));
    let images = as_boards(&scattered).into_iter().flat_map(|board| [flipped(board), mirrored(board)]).map(Vec::from);
    let counts = material::limits(random).into_iter().map(Vec::from).chain(conformance::crowds());
    let near_copies = Suite::listed("repeats and near copies", lines::near_copies(&games, random));
    let copies = near_copies.list.clone();
    // A program that reads text with `fgets` cannot see past a NUL. That must not cost a grade, so it is only searched.
    let is_text = |line: &Line| !matches!(shape, Shape::Program { .. }) || !line.contains(&0);
    let (lengths, with_nul): (Vec<_>, Vec<_>) = lines::lengths(&games).into_iter().partition(is_text);
    let mut suites = vec![
        Suite::listed("conformance cases", conformance::cases().iter().map(|case| case.line.to_vec()).collect()),
        Suite::cycling("boards like a contest's", generated, Vec::new()),
        Suite::listed(
            "games, random boards and their images",
            played.into_iter().chain(scattered).chain(images).collect(),
        ),
        Suite::listed("every byte on every square", conformance::every_byte_on_every_square()),
        Suite::listed("every piece against every king", conformance::attacker_and_king_pairs()),
        Suite::listed("counts at and past each limit", counts.collect()),
        Suite::listed("empty, short and very long lines", lengths),
        near_copies,
    ];
    let around_powers = (8..=12).flat_map(|power| [(1 << power) - 1, 1 << power, (1 << power) + 1]);
    match shape {
        Shape::Function => {
            let odd = runs([(1..=130).collect(), around_powers.collect()]);
            let larger = runs((131..=1025).chunks(40).into_iter().map(Iterator::collect));
            let long = Run { cases: 0..LONG_RUN.min(affordable), calls: Vec::new() };
            let small = [1, 2].map(|size| Run { cases: (size - 1) * 4000..size * 4000, calls: vec![size] });
            suites.extend([
                Suite::cycling("calls of odd sizes", generated, odd),
                Suite::cycling("state kept between calls", &copies, small.into()),
                Suite::cycling("one long run", generated, vec![long]),
                Suite { is_required: false, ..Suite::cycling("calls of every size up to 1,025", generated, larger) },
            ]);
        }
        Shape::Program { most_boards } => {
            let sizes = [1, 2, 3, 7, 17, 49, 50, 51, 63, 65, 257, 999, most_boards.min(affordable)];
            suites.push(Suite::cycling("files of odd sizes", generated, runs(sizes.map(|size| vec![size]))));
            suites.push(Suite { is_required: false, ..Suite::listed("lines with a NUL byte", with_nul) });
        }
        Shape::Firmware => {}
    }
    suites.extend(attacks::suites().into_iter().chain(material::suites()).chain(lines::suites(&games)));
    suites
}

/// A run for each list of calls, one after the other.
fn runs(lists: impl IntoIterator<Item = Vec<usize>>) -> Vec<Run> {
    let mut end = 0;
    let run = |calls: Vec<usize>| {
        let start = end;
        end += calls.iter().sum::<usize>();
        Run { cases: start..end, calls }
    };
    lists.into_iter().map(run).collect()
}
