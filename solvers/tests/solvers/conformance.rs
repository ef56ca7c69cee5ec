//! Every solver that this processor can run, through the one suite.

use boardjudge_solvers::reference::{self, Reference};
use boardjudge_solvers::{Fault, Rules, Solver, Verdict, available, by_name, conformance, floor, simd, verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn every_solver_conforms() {
    for solver in available() {
        conformance::check(&*solver).unwrap();
    }
}

/// Cuts every call into short ones, which a back end judges with other code.
pub(crate) struct InCallsOf(pub(crate) usize, pub(crate) Box<dyn Solver>);

impl Solver for InCallsOf {
    fn name(&self) -> &str {
        self.1.name()
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        lines
            .chunks(self.0)
            .zip(verdicts.chunks_mut(self.0))
            .for_each(|(lines, places)| self.1.solve(rules, lines, places));
    }
}

#[test]
fn short_calls_conform() {
    for back_end in ["avx512", "avx2"].into_iter().filter_map(|name| by_name(name).ok()) {
        conformance::check(&InCallsOf(3, back_end)).unwrap();
    }
}

#[test]
fn the_function_for_one_board_conforms() {
    struct OneBoard;
    impl Solver for OneBoard {
        fn name(&self) -> &str {
            "verdict"
        }

        fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
            lines.iter().zip(verdicts).for_each(|(line, place)| *place = verdict(line, rules));
        }
    }
    conformance::check(&OneBoard).unwrap();
}

/// Long enough to be cut into parts, with so many boards left open in a row that the queues for them are full.
#[test]
fn a_long_call_of_checks_or_of_promoted_pieces_is_right() {
    let boards = conformance::random_boards(3, 2_000);
    let in_check = |line: &[u8]| reference::verdict(line, Rules::CHALLENGE) == Verdict::Check;
    let has_surplus = |line: &[u8]| reference::faults(line, Rules::CHALLENGE).contains(Fault::Material);
    for is_open in [in_check, has_surplus] {
        let open: Vec<&[u8]> = boards.iter().map(Vec::as_slice).filter(|line| is_open(line)).collect();
        let key = Reference.verdicts(Rules::STANDARD, &open);
        assert!(key.contains(&Verdict::Check) && key.contains(&Verdict::Invalid));
        let lines: Vec<_> = open.into_iter().cycle().take(70_000).collect();
        for solver in simd::BACK_ENDS.into_iter().filter_map(|name| by_name(name).ok()) {
            let verdicts = solver.verdicts(Rules::STANDARD, &lines);
            assert!(verdicts.iter().eq(key.iter().cycle().take(lines.len())), "{}", solver.name());
        }
    }
}

#[test]
fn every_back_end_that_the_processor_has_is_offered() {
    #[cfg(target_arch = "x86_64")]
    let detected = [
        ("avx512", is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("gfni")),
        ("avx2", is_x86_feature_detected!("avx2")),
        ("ssse3", is_x86_feature_detected!("ssse3")),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let detected = [("neon", cfg!(target_arch = "aarch64"))];
    let expected: Vec<_> =
        detected.into_iter().filter(|&(_, has)| has).map(|(name, _)| name).chain(["portable"]).collect();
    let offered: Vec<_> = simd::BACK_ENDS.into_iter().filter(|name| by_name(name).is_ok()).collect();
    assert_eq!(offered, expected);
    assert_eq!(simd::best_name(), expected[0]);
}

#[test]
fn a_wrong_name_gets_the_choices() {
    let refusal = |name| by_name(name).err().unwrap().to_string();
    assert!(refusal("fast").starts_with("unknown solver \"fast\"; choose one of reference, cozy-chess, scalar, table"));
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert!(refusal(foreign).starts_with("this processor cannot run solver"));
}

#[test]
fn the_suite_notices_an_unwritten_tail() {
    struct WholeVectorsOnly;
    impl Solver for WholeVectorsOnly {
        fn name(&self) -> &str {
            "forgetful"
        }

        fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
            let done = if lines.len() == 513 { 512 } else { lines.len() };
            Reference.solve(rules, &lines[..done], &mut verdicts[..done]);
        }
    }
    let message = conformance::check(&WholeVectorsOnly).unwrap_err().to_string();
    assert!(message.starts_with("forgetful answers") && message.contains("line 513 of 513"), "{message}");
}

#[test]
fn random_boards_have_every_verdict_and_played_boards_no_fault() {
    let lines = conformance::random_boards(1, 2_000);
    for (rules, verdict) in conformance::every_rules().into_iter().flat_map(|r| Verdict::ALL.map(|v| (r, v))) {
        let count = lines.iter().filter(|line| reference::verdict(line, rules) == verdict).count();
        assert!(count > 200, "{count} {verdict} under {rules}");
    }
    for line in conformance::played_boards(1, 5_000) {
        assert!(reference::faults(&line, Rules::STRICT).is_empty(), "{}", line.escape_ascii());
    }
}

#[test]
fn the_floor_reads_every_byte_of_every_board() {
    let mut bytes = [0; 3 * 64];
    for changed in 0..bytes.len() {
        bytes[changed] = 1;
        let lines: Vec<&[u8]> = bytes.chunks(64).chain([&b"short"[..]]).collect();
        assert_ne!(floor::read(&lines), 0, "byte {changed}");
        bytes[changed] = 0;
    }
}

/// Two kings and some other men on a board, or any bytes at all.
fn any_line() -> impl Strategy<Value = Vec<u8>> {
    let men = prop::collection::vec((0..64usize, prop::sample::select(&b"QRBNPPPqrbnppp"[..])), 0..24);
    let board = (men, 0..64usize, 0..64usize).prop_map(|(men, white_king, black_king)| {
        let mut line = vec![b'.'; 64];
        for (square, man) in men.into_iter().chain([(white_king, b'K'), (black_king, b'k')]) {
            line[square] = man;
        }
        line
    });
    prop_oneof![9 => board, 1 => prop::collection::vec(any::<u8>(), 60..68)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn solvers_agree_with_the_reference(
        lines in prop::collection::vec(any_line(), 0..40),
        rules in prop::sample::select(conformance::every_rules().to_vec()),
    ) {
        let lines: Vec<_> = lines.iter().map(Vec::as_slice).collect();
        let key = Reference.verdicts(rules, &lines);
        for solver in available() {
            prop_assert_eq!(&solver.verdicts(rules, &lines), &key, "{}", solver.name());
        }
    }
}
