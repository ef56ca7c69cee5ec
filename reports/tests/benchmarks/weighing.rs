//! The gate's rule, on made-up code digests, counts and times.

use boardjudge_reports::analysis::Standard;
use boardjudge_reports::record::{InstructionCount, Misses};

use super::*;

/// The record with so many instructions and branch misses.
fn counted(mut record: Record, instructions: u64, branch: u64) -> Record {
    let counts = (instructions, Misses { branch, ..Misses::default() });
    record.instructions = vec![InstructionCount::new("simd", BOARDS, false, Ok(counts))];
    record
}

fn edited(mut record: Record, edit: impl Fn(&mut Series)) -> Record {
    record.bench.as_mut().unwrap().series.iter_mut().for_each(edit);
    record
}

/// One side of an interleaved comparison, whose times lie evenly within `noise` of `ns`.
fn rough(ns: f64, noise: f64) -> Record {
    let time = |step: i32| InProcessTime((ns * BOARDS as f64 * (1.0 + noise * f64::from(step) / 6.0)) as u64);
    edited(paired("t", ns), |series| series.samples = Samples::InProcessNs((-6..=6).map(time).collect()))
}

/// The exit code, and the text.
fn gate(standard: Standard, old: &Record, new: &Record) -> (u8, String) {
    let comparison = Comparison::by(standard, [("a", old), ("b", new)], None).unwrap();
    let code = if comparison.fails() { 1 } else { 3 * u8::from(comparison.is_inconclusive()) };
    (code, comparison.report().document.terminal())
}

#[track_caller]
fn assert_gate(old: &Record, new: &Record, code: u8, words: &str) {
    let (found, text) = gate(Standard::default(), old, new);
    assert!(found == code && text.contains(words), "exit {found}\n{text}");
}

fn by_counts() -> Standard {
    Standard { counts_decide: true, ..Standard::default() }
}

#[test]
fn a_proved_slowdown_fails_though_the_instructions_are_fewer() {
    let old = counted(paired("t", 10.0), 1000, 0);
    let new = counted(paired("t", 17.2), 960, 0);
    assert_gate(&old, &new, 1, "Regression: simd is 72.0% slower");
    assert_eq!(gate(by_counts(), &old, &new).0, 1);
}

#[test]
fn counts_that_grew_fail_unless_the_time_surely_contradicts_them() {
    let old = counted(rough(10.0, 0.0), 1000, 10);
    assert_gate(&old, &counted(rough(10.0, 0.05), 1030, 10), 1, "simd runs 3.0% more instructions");
    assert_gate(&old, &counted(rough(10.15, 0.001), 1030, 10), 1, "3.0% more instructions");
    assert_gate(&old, &counted(rough(10.0, 0.05), 1000, 20), 1, "branch misses +100.0%");
    let faster = counted(rough(8.0, 0.05), 1300, 10);
    assert_gate(&old, &faster, 0, "simd takes 20.0% less time");
    assert_eq!(gate(by_counts(), &old, &faster).0, 1);
    // More instructions that save more than their worth in misses.
    assert_gate(&old, &counted(rough(10.0, 0.05), 1050, 0), 0, "No regression");
}

#[test]
fn a_time_alone_passes_only_if_it_rules_out_a_tenth() {
    let old = rough(10.0, 0.0);
    assert_gate(&old, &rough(10.0, 0.06), 0, "% could still be hidden");
    assert_gate(&old, &rough(10.0, 0.3), 3, "More --seconds");
    assert_eq!(gate(Standard { fails_inconclusive: true, ..Standard::default() }, &old, &rough(10.0, 0.3)).0, 1);
}

#[test]
fn counts_that_did_not_grow_pass_only_if_the_time_agrees() {
    let old = counted(rough(10.0, 0.0), 1000, 0);
    assert_gate(&old, &counted(rough(10.0, 0.3), 1000, 0), 0, "could still be hidden");
    assert_gate(&old, &counted(rough(11.0, 0.3), 1000, 0), 3, "Inconclusive: the time of simd changed by +10.0%");
}

#[test]
fn between_stored_runs_a_wall_time_alone_neither_fails_nor_passes() {
    let at = |ns| run([series("simd", ns)]);
    assert_gate(&at(10.0), &at(100.0), 3, "seems slower");
    assert_gate(&at(10.0), &at(7.0), 3, "give `compare` the two programs");
    assert_gate(&counted(at(10.0), 1000, 0), &counted(at(15.0), 1000, 0), 3, "seems slower");
    assert_gate(&counted(at(10.0), 1000, 0), &counted(at(10.4), 1000, 0), 0, "No regression");
    assert_gate(&counted(at(10.0), 1000, 0), &counted(at(9.0), 1030, 0), 1, "more instructions");
    let same = |ns| edited(at(ns), |series| series.code_sha256 = Some("c1".to_owned()));
    assert_gate(&same(10.0), &same(15.0), 0, "simd has the same code");
}

#[test]
fn between_stored_runs_only_a_gross_change_on_the_function_clock_fails() {
    let at = |ns: f64| {
        let samples = Samples::ProcessNs(times(ns * BOARDS as f64).map(ProcessTime).collect());
        run([Series { samples, ..series("mine", ns) }])
    };
    assert_gate(&at(10.0), &at(20.0), 3, "seems slower");
    assert_gate(&at(10.0), &at(40.0), 1, "mine is 300.0% slower");
}

#[test]
fn the_solvers_beside_an_entry_do_not_gate() {
    let at = |solver_ns| {
        let entry = Series { build: Some(Default::default()), code_sha256: Some("c1".into()), ..series("mine", 50.0) };
        run([entry, series("simd", solver_ns)])
    };
    assert_gate(&at(10.0), &at(30.0), 0, "No regression: mine has the same code.");
}

#[test]
fn a_contest_entry_with_mistakes_does_not_pass_without_its_answers() {
    let of = |valid| contest(&[("ada", Status::Ok, valid, [0, 10])]);
    assert_gate(&of([98, 2]), &of([99, 1]), 3, "with their boards and answers");
    assert_gate(&of([98, 2]), &of([100, 0]), 0, "No regression");
}
