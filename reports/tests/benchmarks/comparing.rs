use super::*;
use boardjudge_reports::record::Cycles;
use boardjudge_reports::record::avr::{Avr, EnginePosition, Measured, Memory, PositionResult, Results, Workload};

#[test]
fn interleaved_times_get_a_fine_verdict() {
    let old = paired("t", 10.0);
    assert_compares(&old, &paired("t", 10.3), true, &["simd time slower"]);
    assert_compares(&old, &paired("t", 10.1), false, &["simd time unchanged"]);
    assert_compares(&old, &paired("t", 9.7), false, &["simd time faster"]);
    assert_eq!(compare_at("5%", &old, &paired("t", 10.3)), (false, vec!["simd time unchanged".to_owned()]));
}

/// 90 interleaved rounds near `ns`, of which those that `slowed` picks take 1.6 times as long.
fn disturbed(ns: f64, slowed: impl Fn(u64) -> bool) -> Record {
    let time = |round: u64| (ns * 1e4 + (round * 37 % 500) as f64) * if slowed(round) { 1.6 } else { 1.0 };
    let mut run = paired("t", ns);
    let times = (0..90).map(|round| InProcessTime(time(round) as u64));
    run.bench.as_mut().unwrap().series[0].samples = Samples::InProcessNs(times.collect());
    run
}

#[test]
fn a_neighbour_that_spoils_half_of_the_runs_hides_nothing() {
    let old = disturbed(10.0, |round| round % 2 == 0);
    assert_compares(&old, &disturbed(10.5, |round| round % 2 == 1), true, &["simd time slower"]);
    assert_compares(&old, &disturbed(10.0, |round| round % 2 == 1), false, &["simd time unchanged"]);
}

#[test]
fn a_program_that_is_now_slow_on_most_runs_is_slower_though_its_best_is_not() {
    let new = disturbed(10.0, |round| round % 4 != 0);
    assert_compares(&disturbed(10.0, |_| false), &new, true, &["simd time slower"]);
}

#[test]
fn sides_of_different_comparisons_are_not_pairs() {
    assert_compares(&paired("t", 10.0), &paired("u", 20.0), false, &["simd time inconclusive"]);
}

#[test]
fn the_controls_tell_a_slower_machine_from_slower_code() {
    let old = run([series("simd", 10.0)]);
    assert_compares(&old, &old, false, &["simd time unchanged"]);
    assert!(!seems_slower(&old, &run([series("simd", 10.5)])));
    assert!(!seems_slower(&old, &run_at([1.5; 2], [series("simd", 15.0)])));
    assert!(seems_slower(&old, &run_at([0.7; 2], [series("simd", 10.0)])));
    // When the controls disagree, either may be the one that the solver follows.
    assert!(!seems_slower(&old, &run_at([1.0, 1.6], [series("simd", 16.0)])));
}

fn seems_slower(old: &Record, new: &Record) -> bool {
    let comparison = Comparison::between([("a", old), ("b", new)], None, Threshold::default()).unwrap();
    comparison.report().document.terminal().contains("seems slower")
}

/// A run in which all but four samples take `slowdown` times `best_ns`.
fn mostly_slowed(best_ns: f64, slowdown: f64) -> Record {
    let samples = times(slowdown * best_ns).chain(times(best_ns).take(4)).map(InProcessTime).collect();
    run([Series { samples: Samples::InProcessNs(samples), ..series("simd", 0.0) }])
}

#[test]
fn a_run_that_was_disturbed_most_of_the_time_is_no_regression() {
    assert!(!seems_slower(&run([series("simd", 10.0)]), &mostly_slowed(1e5, 1.6)));
}

#[test]
fn two_busy_runs_whose_quick_times_nearly_meet_are_no_change() {
    let busy = |best_ns| mostly_slowed(best_ns, 1.4);
    assert!(!seems_slower(&busy(1e5), &busy(1.45e5)));
    assert!(seems_slower(&busy(1e5), &busy(2e5)));
}

#[test]
fn another_machine_gets_no_verdict_on_time_but_one_on_answers() {
    let mut new = run([Series { wrong: Wrong::at([4]), ..series("simd", 100.0) }]);
    new.machine.id = "m2".to_owned();
    assert_compares(&run([series("simd", 10.0)]), &new, true, &["simd wrong answers worse", "simd time inconclusive"]);
}

#[test]
fn a_vanished_row_fails_and_a_sound_new_one_does_not() {
    let (one, two) = (run([series("simd", 10.0)]), run([series("simd", 10.0), series("table", 50.0)]));
    assert_compares(&two, &one, true, &["simd time unchanged", "table row vanished"]);
    assert_compares(&one, &two, false, &["simd time unchanged", "table row new"]);
    let wrong = run([series("simd", 10.0), Series { wrong: Wrong::at([0]), ..series("table", 50.0) }]);
    assert_compares(&one, &wrong, true, &["simd time unchanged", "table row worse"]);
}

#[test]
fn a_newly_wrong_board_fails_though_others_were_mended() {
    let wrong = |at: &[usize]| run([Series { wrong: Wrong::at(at.iter().copied()), ..series("simd", 10.0) }]);
    assert_compares(&wrong(&[1, 2]), &wrong(&[3]), true, &["simd wrong answers worse", "simd time unchanged"]);
    assert_compares(&wrong(&[1, 2]), &wrong(&[2]), false, &["simd wrong answers better", "simd time unchanged"]);
}

#[test]
fn a_contest_fails_on_lost_points_on_a_worse_status_and_on_false_checks_that_cost_nothing() {
    let of = |status, valid, checks| contest(&[("ada", status, valid, checks)]);
    let old = of(Status::Ok, [100, 0], [0, 10]);
    assert_compares(&old, &old, false, &[]);
    assert_compares(&old, &of(Status::Ok, [100, 0], [1, 9]), true, &["ada wrong answers worse", "ada points worse"]);
    assert_compares(&old, &of(Status::Ok, [99, 1], [0, 10]), true, &["ada wrong answers worse"]);
    assert_compares(&old, &of(Status::Crashed, [100, 0], [0, 10]), true, &["ada status worse"]);
    assert_compares(&of(Status::Crashed, [100, 0], [0, 10]), &old, false, &["ada status better"]);
}

/// An engine's perft of two positions, each of which took so many cycles or was refused.
fn perft(cycles: [Option<u64>; 2], flash_bytes: u64, stack: u64) -> Record {
    let result = |cycles: Option<u64>| PositionResult {
        status: if cycles.is_some() { "ok" } else { "too-deep" }.to_owned(),
        cycles: cycles.map(Cycles),
        ..PositionResult::default()
    };
    let memory = Memory {
        flash_bytes,
        static_ram_bytes: 300,
        heap_bytes: 0,
        stack_bytes: Some(stack),
        chip_flash_bytes: 32_768,
        chip_ram_bytes: 2048,
    };
    let measured = Measured {
        firmware: "engine".to_owned(),
        language: "c".to_owned(),
        level: None,
        mcu: "atmega328p".to_owned(),
        failure: None,
        memory: Some(memory),
        profile: Vec::new(),
        results: Results::Positions(cycles.map(result).into()),
    };
    let positions = [1, 2].map(|line| EnginePosition { line, fen: String::new(), depth: 3 }).into();
    let avr = Avr { workload: Workload::Perft { positions }, calibration: BTreeMap::new(), measured: vec![measured] };
    Record { avr: Some(avr), ..blank() }
}

#[test]
fn one_cycle_or_byte_counts_on_any_machine() {
    let mut old = perft([Some(1_000_000); 2], 9000, 200);
    old.machine.id = "m2".to_owned();
    assert_compares(&old, &perft([Some(1_000_000); 2], 9000, 200), false, &[]);
    assert_compares(&old, &perft([Some(1_000_000), Some(1_000_001)], 9000, 200), true, &["engine cycles slower"]);
    let traded = perft([Some(5); 2], 9001, 199);
    assert_compares(&old, &traded, true, &["engine cycles faster", "engine flash larger", "engine stack smaller"]);
}

#[test]
fn an_engine_does_not_get_faster_by_refusing_positions() {
    let (all, some) = (perft([Some(900); 2], 9000, 200), perft([Some(900), None], 9000, 200));
    assert_compares(&all, &some, true, &["engine status worse"]);
    assert_compares(&some, &all, false, &["engine status better"]);
    assert_compares(&some, &perft([None; 2], 9000, 200), true, &["engine cycles vanished", "engine answered vanished"]);
    assert_compares(&some, &perft([Some(901), None], 9000, 200), true, &["engine cycles slower"]);
}

#[test]
fn runs_that_answer_different_questions_are_refused() {
    let refusal = |old: &Record, new: &Record| {
        let comparison = Comparison::between([("a", old), ("b", new)], None, Threshold::default());
        comparison.err().map(|error| error.to_string()).unwrap_or_default()
    };
    let old = run([series("simd", 10.0)]);
    let mut other_boards = old.clone();
    other_boards.dataset.sha256 = "d2".to_owned();
    assert!(refusal(&old, &other_boards).contains("datasets differ"));
    assert!(refusal(&old, &Record { rules: Rules::STRICT, ..old.clone() }).contains("challenge; strict"));
    assert!(refusal(&old, &contest(&[])).contains("`bench` and the other of `judge`"));
    let mut other_scoring = contest(&[]);
    other_scoring.contest.as_mut().unwrap().scoring = Scoring::EXACT;
    assert!(refusal(&contest(&[]), &other_scoring).contains("scoring differs"));
}

#[test]
fn a_threshold_is_a_percentage_of_zero_or_more() {
    assert!(["0", "2.5", "5%"].iter().all(|text| text.parse::<Threshold>().is_ok()));
    assert!(["-1", "NaN", "inf", "", "two"].iter().all(|text| text.parse::<Threshold>().is_err()));
}
