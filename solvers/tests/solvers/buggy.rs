//! Each buggy validator is wrong where it says, in a way of its own.

use std::collections::HashMap;

use boardjudge_solvers::reference::Reference;
use boardjudge_solvers::{Rules, Solver, buggy, conformance};

fn boards() -> Vec<Vec<u8>> {
    let named = conformance::cases().into_iter().take(1_000).map(|case| case.line.to_vec());
    named.chain(conformance::random_boards(3, 2_000)).chain(conformance::crowds()).collect()
}

#[test]
fn each_is_wrong_in_its_own_way_exactly_where_it_applies() {
    let boards = boards();
    let lines: Vec<_> = boards.iter().map(Vec::as_slice).collect();
    for (_, rules) in Rules::PRESETS {
        let key = Reference.verdicts(rules, &lines);
        let mut seen = HashMap::new();
        for validator in buggy::all() {
            let (name, answers) = (validator.name().to_owned(), validator.verdicts(rules, &lines));
            assert_eq!(answers != key, validator.applies(rules), "{name} under {rules}");
            if validator.applies(rules) {
                assert_eq!(seen.insert(answers, name.clone()), None, "{name} has a twin under {rules}");
            }
        }
        assert!(seen.len() >= 15);
    }
}

#[test]
fn asked_together_they_answer_as_each_does_alone() {
    // The first to be asked works out what the others share, so both orders are tried.
    let (boards, mut validators) = (boards(), buggy::all());
    for (_, rules) in Rules::PRESETS {
        validators.reverse();
        for line in &boards {
            let alone = validators.iter().map(|validator| validator.verdict(line, rules));
            assert!(buggy::verdicts(&validators, line, rules).eq(alone), "{} under {rules}", line.escape_ascii());
        }
    }
}

#[test]
fn the_conformance_suite_fails_each() {
    for validator in buggy::all() {
        assert!(conformance::check(&validator).is_err(), "{}", validator.name());
    }
}

#[test]
fn each_is_found_by_its_name() {
    for validator in buggy::all() {
        assert_eq!(buggy::by_name(validator.name()), Some(validator));
    }
    assert_eq!(buggy::by_name("back-rank-pawns").unwrap().mistake(), "accepts pawns on the back rank");
    assert_eq!(buggy::by_name("reference"), None);
}
