//! Solvers against the floor, against a baseline, and under each preset, with all of them taking turns.
//!
//! `cargo bench -p boardjudge-solvers --bench ratios -- avx2,table 1,16,10000 FILE...` takes solvers, lengths of a
//! call, and files of board lines.
//!
//! Run so, the baseline is the same code, which shows the noise. `scripts/compare-solvers.sh` takes out the line that
//! says so, and links the solvers of another revision in its place.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use boardjudge_solvers as baseline;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

const PRESETS: [&str; 3] = ["challenge", "strict", "standard"];
const ROUNDS: usize = 201;
/// Short calls are repeated up to this many boards, so that reading the clock costs little.
const FEWEST_BOARDS: usize = 2_000;

/// Makes one call. It takes no more lines than it was made for.
type Call = Box<dyn FnMut(&[&[u8]])>;

/// The [`Call`] of a solver from either of the two crates, whose types differ.
macro_rules! call {
    ($solvers:ident, $name:expr, $preset:expr, $length:expr) => {{
        let (solver, rules) = ($solvers::by_name($name)?, $preset.parse()?);
        let mut verdicts = vec![$solvers::Verdict::Invalid; $length];
        Box::new(move |lines: &[&[u8]]| solver.solve(rules, lines, black_box(&mut verdicts[..lines.len()])))
    }};
}

/// The nanoseconds a board, for a new draw of boards in one buffer. A processor would learn a fixed order.
fn time(call: &mut Call, length: usize, pool: &[&[u8]], rng: &mut ChaCha8Rng) -> f64 {
    let boards = FEWEST_BOARDS.next_multiple_of(length);
    let warm_up = FEWEST_BOARDS / 2;
    let drawn: Vec<&[u8]> = (0..warm_up + boards).map(|_| pool[rng.next_u32() as usize % pool.len()]).collect();
    let text = drawn.join(&b"\r\n"[..]);
    let mut rest = &text[..];
    let mut take = |length| rest.split_off(..length).inspect(|_| _ = rest.split_off(..2));
    let lines: Vec<&[u8]> = drawn.iter().filter_map(|line| take(line.len())).collect();
    let mut run = |lines: &[&[u8]]| lines.chunks(length).for_each(|lines| call(black_box(lines)));
    // This loads the code and its tables.
    run(&lines[..warm_up]);
    let start = Instant::now();
    run(&lines[warm_up..]);
    start.elapsed().as_nanos() as f64 / boards as f64
}

/// The floor's time, and for each preset the solver's and the baseline's.
///
/// Each is a lower quartile. A sample is far shorter than a time slice, so other programs disturb few of them.
fn measure(name: &str, length: usize, pool: &[&[u8]]) -> Result<Vec<f64>, Box<dyn Error>> {
    let mut calls: Vec<Call> = vec![Box::new(|lines| _ = black_box(boardjudge_solvers::floor::read(lines)))];
    for preset in PRESETS {
        calls.push(call!(boardjudge_solvers, name, preset, length));
        calls.push(call!(baseline, name, preset, length));
    }
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut samples = vec![Vec::new(); calls.len()];
    for _ in 0..ROUNDS {
        for (call, samples) in calls.iter_mut().zip(&mut samples) {
            samples.push(time(call, length, pool, &mut rng));
        }
    }
    Ok(samples.iter_mut().map(|samples| *samples.select_nth_unstable_by(ROUNDS / 4, f64::total_cmp).1).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [names, lengths, files @ ..] = &words[..] else {
        println!("Give solvers, lengths of a call, and files of board lines, as in: avx2,table 1,10000 boards.txt");
        return Ok(());
    };
    let length = |text: &str| text.parse().ok().filter(|&length| length > 0).ok_or(format!("{text:?} is no length"));
    let lengths: Vec<usize> = lengths.split(',').map(length).collect::<Result<_, _>>()?;
    for file in files {
        let text = std::fs::read(file).map_err(|error| format!("cannot read {file}: {error}"))?;
        let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        let pool: Vec<&[u8]> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        if pool.is_empty() {
            return Err(format!("{file} has no lines").into());
        }
        println!("\n{file}: ns a board, and in brackets the speed against the baseline");
        let presets = PRESETS.map(|preset| format!("{preset:>15}")).concat();
        println!("{:10}{:>6}{:>7}{presets}  challenge/floor  standard/challenge", "solver", "call", "floor");
        for (name, &length) in names.split(',').flat_map(|name| lengths.iter().map(move |length| (name, length))) {
            let times = measure(name, length, &pool)?;
            let (floor, pairs) = (times[0], times[1..].as_chunks().0);
            let cells = pairs.iter().map(|[ns, baseline]| format!("{ns:8.2} ({:4.2})", baseline / ns));
            let (challenge, standard) = (pairs[0][0], pairs[2][0]);
            let ratios = format!("{:17.2}{:20.2}", challenge / floor, standard / challenge);
            println!("{name:10}{length:6}{floor:7.2}{}{ratios}", cells.collect::<String>());
        }
    }
    Ok(())
}
