//! Each solver and the floor, on shuffled boards, and the cost of small calls.

use std::hint::black_box;
use std::time::Duration;

use boardjudge_solvers::{Rules, Verdict, available, conformance, floor};
use criterion::{Criterion, Throughput};

const BOARDS: usize = 10_000;

fn race(criterion: &mut Criterion, name: &str, boards: &[Vec<u8>], rules: Rules) {
    // One buffer, as when the lines come from a file.
    let bytes = boards.concat();
    let mut rest = &bytes[..];
    let lines: Vec<_> = boards.iter().filter_map(|board| rest.split_off(..board.len())).collect();
    let mut verdicts = vec![Verdict::Invalid; lines.len()];

    let mut group = criterion.benchmark_group(format!("{name}-{rules}"));
    group.throughput(Throughput::Elements(lines.len() as u64));
    group.bench_function("floor", |bencher| bencher.iter(|| floor::read(black_box(&lines))));
    for solver in available() {
        group.bench_function(solver.name(), |bencher| {
            bencher.iter(|| solver.solve(rules, black_box(&lines), black_box(&mut verdicts)));
        });
    }
    group.finish();
}

/// Calls of a few boards each. There are too many different ones for the processor to learn their branches.
fn small_calls(criterion: &mut Criterion, boards: &[Vec<u8>], size: usize) {
    let lines: Vec<_> = boards.iter().map(Vec::as_slice).collect();
    let mut verdicts = vec![Verdict::Invalid; size];
    let mut group = criterion.benchmark_group(format!("call-of-{size}"));
    for solver in available() {
        let mut calls = lines.chunks_exact(size).cycle();
        group.bench_function(solver.name(), |bencher| {
            bencher.iter(|| solver.solve(Rules::CHALLENGE, black_box(calls.next().unwrap()), black_box(&mut verdicts)));
        });
    }
    group.finish();
}

fn main() {
    let second = Duration::from_secs(1);
    let mut criterion = Criterion::default().warm_up_time(second / 4).measurement_time(second).configure_from_args();
    let played = conformance::played_boards(1, BOARDS);
    race(&mut criterion, "play", &played, Rules::CHALLENGE);
    race(&mut criterion, "play", &played, Rules::STANDARD);
    race(&mut criterion, "random", &conformance::random_boards(1, BOARDS), Rules::CHALLENGE);
    for size in [1, 16, 100] {
        small_calls(&mut criterion, &played, size);
    }
    criterion.final_summary();
}
