//! The opening of the benchmark page, which names a winner only where the intervals part.

use crate::analysis::fastest::contenders;
use crate::analysis::{Estimate, Speed};
use crate::document::text::listed;
use crate::document::{Document, units};

const MOST_NAMED: usize = 3;

/// Solvers and programs are on different clocks, so each has its own part of the sentence.
pub(super) fn add_opening(document: &mut Document, solvers: &[&Speed], programs: &[&Speed]) {
    document.answer(match (verdict(solvers), verdict(programs)) {
        (Some(solvers), Some(programs)) => format!("Among programs, {programs}; among solvers, {solvers}."),
        (Some(only), None) | (None, Some(only)) => format!("{only}."),
        (None, None) => "Nothing was timed with right answers.".to_owned(),
    });
    let (leaders, all) = contenders(solvers);
    let Some(&(best, time)) = leaders.first() else { return };
    let (label, time) = match leaders.len() {
        _ if all == 1 => ("Timed", a_board(time)),
        1 => ("Fastest", a_board(time)),
        _ => ("Too close to call", format!("{} for {}", a_board(time), best.series.name)),
    };
    let mut figures = vec![[label.to_owned(), names(&leaders), time]];
    let name = &best.series.name;
    if let Some((baseline, ratio)) = best.baseline.zip(best.speed_vs_baseline).filter(|(baseline, _)| baseline != name)
    {
        figures.push([format!("Against {baseline}"), times(ratio), format!("the speed, for {name}")]);
    }
    if let Some(ratio) = best.time_vs_floor {
        figures.push(["Against the floor".to_owned(), times(ratio), format!("the time of only reading, for {name}")]);
    }
    document.highlights(figures);
}

fn verdict(speeds: &[&Speed]) -> Option<String> {
    let (leaders, all) = contenders(speeds);
    let (names, time) = (names(&leaders), a_board(leaders.first()?.1));
    Some(match leaders.len() {
        _ if all == 1 => format!("{names} takes {time}"),
        1 => format!("{names} is the fastest, at {time}"),
        _ if leaders.iter().any(|(_, time)| time.bounded().is_none()) => {
            format!("{names} cannot be told apart from so few samples, and the best median is {time}")
        }
        _ => format!("{names} are too close to call: their intervals overlap, and the best median is {time}"),
    })
}

fn names(leaders: &[(&Speed, Estimate)]) -> String {
    let more = (leaders.len() > MOST_NAMED).then(|| format!("{} more", leaders.len() - MOST_NAMED));
    listed(leaders.iter().take(MOST_NAMED).map(|(speed, _)| speed.series.name.clone()).chain(more))
}

fn a_board(time: Estimate) -> String {
    units::duration(time.value) + " a board"
}

pub(super) fn times(ratio: f64) -> String {
    units::figure(ratio) + "×"
}
