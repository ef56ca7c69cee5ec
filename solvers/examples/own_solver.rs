//! A solver of your own, with the conformance suite and a criterion bench.
//!
//! `cargo test --example own_solver` checks it, and `cargo run --release --example own_solver -- --bench` races it.

use boardjudge_solvers::{Rules, Solver, Verdict, by_name, conformance, reference};

/// Turns away lines that lack a king, and asks the reference about the rest.
struct KingsFirst;

impl Solver for KingsFirst {
    fn name(&self) -> &str {
        "kings-first"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        for (line, verdict) in lines.iter().zip(verdicts) {
            let has_kings = line.contains(&b'K') && line.contains(&b'k');
            *verdict = if has_kings { reference::verdict(line, rules) } else { Verdict::Invalid };
        }
    }
}

fn main() {
    let boards = conformance::played_boards(1, 10_000);
    let lines: Vec<&[u8]> = boards.iter().map(Vec::as_slice).collect();
    let mut criterion = criterion::Criterion::default().configure_from_args();
    for solver in [&KingsFirst as &dyn Solver, &*by_name("simd").unwrap()] {
        criterion.bench_function(solver.name(), |bencher| bencher.iter(|| solver.verdicts(Rules::CHALLENGE, &lines)));
    }
}

#[test]
fn conforms() {
    conformance::check(&KingsFirst).unwrap();
}
