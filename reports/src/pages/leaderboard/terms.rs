//! The text under "How places are decided".

use crate::analysis::leaderboard::Leaderboard;
use crate::record::{Class, Clock, Method, Tiebreak};

pub(super) fn ranking(board: &Leaderboard) -> Vec<String> {
    if board.is_by_grade() {
        return by_grade();
    }
    let contest = board.contest;
    let false_checks = "Then fewer false checks: answers C on a valid board with no check.".to_owned();
    let claimed = "Then the time on the entry's own time line, which the judge did not check.".to_owned();
    let mut steps = vec!["More points rank higher. An entry that fails is scored on what it wrote.".to_owned()];
    steps.extend(match contest.tiebreak {
        Tiebreak::Claimed => vec![claimed],
        Tiebreak::FalseChecksThenClaimed => vec![false_checks, claimed],
        Tiebreak::Measured => vec![false_checks, speed_round(board.run.method, contest.margin_percent)],
    });
    if contest.tiebreak == Tiebreak::Measured && board.run.clock == Some(Clock::Function) {
        steps.push(
            "Function entries are timed on the function clock: the processor time of their calls alone, in a new process \
             for each round. Whole programs come after the function entries that they tie with."
                .to_owned(),
        );
    }
    steps.push("Entries with no time come after the timed ones that they tie with, and share a rank.".to_owned());
    if board.standings.iter().any(|standing| standing.entry.is_pace_setter()) {
        steps.push("A pace-setter is one of boardjudge's own validators, entered for comparison.".to_owned());
    }
    if !board.class(Class::Avr).is_empty() {
        let false_checks = if contest.counts_false_checks(Class::Avr) { ", then by fewer false checks," } else { "" };
        steps.push(format!(
            "The AVR class is ranked apart, by points{false_checks} and then by simulated cycles, which are exact."
        ));
    }
    steps
}

fn by_grade() -> Vec<String> {
    let steps = [
        "More marks rank higher. They are the marks for correctness and speed, before any penalty or adjustment.",
        "Correctness counts the required tests too, so an entry with no wrong answer here may still have lost marks.",
        "Correct entries with equal marks are in order of time. They share a rank if their times are too close to call and \
         their marks are within 1.",
    ];
    steps.map(str::to_owned).into()
}

fn speed_round(method: Method, margin_percent: f64) -> String {
    let rule = match method {
        Method::Bootstrap => format!(
            "An entry shares the rank of its group's leader unless, round for round, it is slower by more than \
             {margin_percent}% with 95% confidence."
        ),
        Method::Sequential => format!(
            "Every pair of tied entries is compared, round for round. An entry loses one place for each entry that is \
             surely faster by more than {margin_percent}%, and always ranks below those entries. The confidence is 95% \
             for all pairs together, however many rounds were run."
        ),
    };
    format!(
        "Then the speed round, on the judge's clock. {rule} Times are medians, drawn with their intervals on a \
         logarithmic scale. Startup is the time on one board; claimed times never count."
    )
}
