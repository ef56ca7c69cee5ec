//! The search and the shrinker, on validators inside the process.

use std::time::Duration;

use anyhow::Result;
use boardjudge_reports::record::Status;
use boardjudge_solvers::{Rules, Solver, Verdict, buggy, reference};
use itertools::Itertools;
use rayon::prelude::*;

use super::Line;
use super::case::{Symptom, size};
use super::examine::{Examiner, Finding};
use super::suites;
use super::validator::{Reply, Shape, Validator};
use boardjudge_entry::Failure;

/// Answers the last of the lines that it is shown, or fails.
struct Planted<F>(Shape, F);

impl<F: Fn(&[Line]) -> Result<Verdict, Status> + Sync> Validator for Planted<F> {
    fn shape(&self) -> Shape {
        self.0
    }

    fn ask(&self, lines: &[Line], _: &[usize], _: f64) -> Result<Reply> {
        let answers: Result<_, _> = (1..=lines.len()).map(|seen| (self.1)(&lines[..seen]).map(Some)).collect();
        let failure =
            answers.as_ref().err().map(|&status| Failure { status, reason: String::new(), log: String::new() });
        Ok(Reply { answers: answers.unwrap_or_default(), failure, seconds: 1e-6 * lines.len() as f64 })
    }
}

fn right(seen: &[Line]) -> Verdict {
    reference::verdict(&seen[seen.len() - 1], Rules::CHALLENGE)
}

fn only_finding(answer: impl Fn(&[Line]) -> Result<Verdict, Status> + Sync) -> Finding {
    let validator = Planted(Shape::Program { most_boards: 10_000 }, answer);
    let (_, findings) = Examiner::new(Rules::CHALLENGE, 1).unwrap().examine(&validator, Duration::ZERO, &[]).unwrap();
    findings.into_iter().exactly_one().map_err(|all| all.map(|one| one.case.symptom).collect_vec()).unwrap()
}

#[test]
fn every_known_mistake_is_found_shrunk_and_named() {
    let examiners = [Rules::CHALLENGE, Rules::STANDARD].map(|rules| Examiner::new(rules, 1).unwrap());
    buggy::all().into_par_iter().for_each(|buggy| {
        let examiner = examiners.iter().find(|examiner| buggy.applies(examiner.rules)).unwrap();
        let validator =
            Planted(Shape::Firmware, |seen: &[Line]| Ok(buggy.verdict(&seen[seen.len() - 1], examiner.rules)));
        let (_, findings) = examiner.examine(&validator, Duration::ZERO, &[]).unwrap();
        assert_eq!(findings.iter().map(|finding| finding.known).collect_vec(), [Some(buggy)]);
        let (men, _) = size(findings[0].case.line());
        let most_men = match buggy.name() {
            "nine-pawns" => 11,
            "ten-pawns" => 12,
            "wrapping-counts" => 18,
            _ => 5,
        };
        assert!(men <= most_men, "{}: {men} men", buggy.name());
    });
}

#[test]
fn a_crash_or_a_hang_is_narrowed_to_the_men_that_cause_it() {
    for status in [Status::Crashed, Status::TimeLimit] {
        let is_fatal = |line: &Line| line.len() == 64 && line[9] == b'N' && line[20] == b'p';
        let finding = only_finding(|seen| if is_fatal(&seen[seen.len() - 1]) { Err(status) } else { Ok(right(seen)) });
        assert_eq!((finding.case.symptom, finding.case.lines.len()), (Symptom::Failed(status), 1));
        assert_eq!(size(finding.case.line()), (2, 64));
    }
}

#[test]
fn state_left_by_a_line_is_narrowed_to_that_line_and_its_victim() {
    let finding = only_finding(|seen| match seen {
        [.., before, _] if before.len() == 300 => Ok(Verdict::Invalid),
        _ => Ok(right(seen)),
    });
    assert_eq!(finding.case.lines.iter().map(|line| size(line)).collect_vec(), [(0, 300), (2, 64)]);
}

#[test]
fn a_limit_on_the_number_of_lines_is_found_exactly() {
    let finding = only_finding(|seen| if seen.len() > 4096 { Err(Status::Crashed) } else { Ok(right(seen)) });
    assert_eq!(finding.case.lines.len(), 4097);
}

#[test]
fn every_blocker_stands_on_every_square_of_every_ray() {
    let all = suites::all(&vec![Line::new()].into(), Shape::Firmware, 1, 1);
    let suite = all.iter().find(|suite| suite.name == "every ray with every blocker").unwrap();
    let lines = suite.lines(0..suite.size.unwrap(), 1);
    assert_eq!(lines.len(), 2576 * 2 * 11 * 2);
    let blockers = lines.iter().filter(|line| line[0] == b'K' && line[63] == b'b').map(|line| line[54]);
    assert_eq!(blockers.filter(|&man| man != b'.').unique().count(), 11);
    assert_eq!(suite.lines(500..750, 1), lines[500..750], "the size of a run changes no board");
}

#[test]
fn a_nul_after_a_board_is_required_of_a_function_and_only_searched_in_a_program() {
    let ordinary = std::sync::Arc::new(suites::generated(100, 1, Rules::CHALLENGE).unwrap());
    let is_required = |shape| {
        let has_it = |suite: &suites::Suite| suite.list.iter().any(|line| line.len() == 65 && line[64] == 0);
        suites::all(&ordinary, shape, 1000, 1).into_iter().filter(has_it).map(|suite| suite.is_required).collect_vec()
    };
    assert_eq!(is_required(Shape::Function), [true]);
    assert_eq!(is_required(Shape::Program { most_boards: 10_000 }), [false]);
}
