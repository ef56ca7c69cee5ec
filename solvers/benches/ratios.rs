//! One solver against the floor, and under each preset against `challenge`, with all of them taking turns.
//!
//! `cargo bench -p boardjudge-solvers --bench ratios -- SOLVER FILE...` takes files of board lines.

use std::hint::black_box;
use std::time::Instant;

use boardjudge_solvers::{Rules, Solver, Verdict, by_name, floor};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

const BOARDS: usize = 10_000;
const ROUNDS: usize = 1001;
/// `None` is the floor.
const TURNS: [Option<Rules>; 4] = [None, Some(Rules::CHALLENGE), Some(Rules::STRICT), Some(Rules::STANDARD)];

/// The nanoseconds a board, for a new draw of boards in one buffer. A processor would learn a fixed order.
fn time(solver: &dyn Solver, rules: Option<Rules>, pool: &[&[u8]], rng: &mut ChaCha8Rng) -> f64 {
    let drawn: Vec<&[u8]> = (0..BOARDS).map(|_| pool[rng.next_u32() as usize % pool.len()]).collect();
    let text = drawn.join(&b"\r\n"[..]);
    let mut rest = &text[..];
    let mut take = |length| rest.split_off(..length).inspect(|_| _ = rest.split_off(..2));
    let lines: Vec<&[u8]> = drawn.iter().filter_map(|line| take(line.len())).collect();
    let mut verdicts = vec![Verdict::Invalid; BOARDS];
    let mut call = |lines: &[&[u8]]| match rules {
        Some(rules) => solver.solve(rules, black_box(lines), black_box(&mut verdicts[..lines.len()])),
        None => _ = black_box(floor::read(black_box(lines))),
    };
    // This loads the code and its tables.
    call(&lines[..BOARDS / 10]);
    let start = Instant::now();
    call(&lines);
    start.elapsed().as_nanos() as f64 / BOARDS as f64
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let Some(name) = words.next() else {
        println!("Give a solver and files of board lines.");
        return Ok(());
    };
    let (solver, mut rng) = (by_name(&name)?, ChaCha8Rng::seed_from_u64(1));
    println!("ns/board  vs floor  strict  standard  file");
    for file in words {
        let text = std::fs::read(&file).map_err(|error| format!("cannot read {file}: {error}"))?;
        let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        let pool: Vec<&[u8]> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        if pool.is_empty() {
            return Err(format!("{file} has no lines").into());
        }
        let rounds: Vec<_> = (0..ROUNDS).map(|_| TURNS.map(|rules| time(&*solver, rules, &pool, &mut rng))).collect();
        let ratio = |of: usize, to: usize| median(rounds.iter().map(|round| round[of] / round[to]));
        let ns = median(rounds.iter().map(|round| round[1]));
        println!("{ns:8.2}  {:8.2}  {:6.2}  {:8.2}  {file}", ratio(1, 0), ratio(2, 1), ratio(3, 1));
    }
    Ok(())
}
