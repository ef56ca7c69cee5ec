//! The ranked tables.

use super::Leaderboard;
use crate::analysis::ranking::{Decider, Standing};
use crate::document::text::shortened;
use crate::document::units;
use crate::document::{Cell, Column, Table, Tone};
use crate::pages::feedback_path;
use crate::record::Status;

/// The time scale runs this far past the extremes, so that close times do not look far apart.
const SCALE_MARGIN: f64 = 1.25;

pub(super) fn host(board: &Leaderboard, standings: &[&Standing]) -> Table {
    let times = [Column::number("Time"), Column::number("Startup").minor(), Column::number("Claimed").minor()];
    let estimates = || standings.iter().filter_map(|standing| standing.time?.bounded());
    let shortest = estimates().map(|time| time.low).fold(f64::MAX, f64::min).max(1.0) / SCALE_MARGIN;
    let longest = estimates().map(|time| time.high).fold(1.0, f64::max) * SCALE_MARGIN;
    let position = |time: f64| (time / shortest).ln();
    table(board, standings, &times, |standing| {
        let time = match (standing.time, unranked_time(standing)) {
            (Some(time), _) => Cell::duration(time.value)
                .interval(time.map(position), position(longest))
                .detail(time.bounded().map(|time| units::duration_range(time.low, time.high)).unwrap_or_default()),
            (None, Some(time)) => Cell::number(time, format!("~{}", units::duration(time))).tone(Tone::Quiet),
            (None, None) => Cell::default(),
        };
        let aside = |time: Option<u64>| time.map(|time| Cell::duration(time as f64)).unwrap_or_default();
        vec![time, aside(standing.entry.startup_ns.map(|t| t.0)), aside(standing.entry.claimed_ns.map(|t| t.0))]
    })
}

pub(super) fn avr(board: &Leaderboard, standings: &[&Standing]) -> Table {
    let cycles = |standing: &Standing| standing.entry.cycles.filter(|_| standing.entry.status == Status::Ok);
    let most = standings.iter().filter_map(|standing| cycles(standing)).max().map_or(0.0, |most| most.0 as f64);
    table(board, standings, &[Column::number("Cycles a board"), Column::number("Cycles").minor()], |standing| {
        let Some(cycles) = cycles(standing) else { return vec![Cell::default(); 2] };
        let mean = cycles.0 as f64 / board.run.dataset.boards as f64;
        vec![Cell::number(mean, units::figure(mean)).bar(cycles.0 as f64, most), Cell::count(cycles.0)]
    })
}

fn table(
    board: &Leaderboard,
    standings: &[&Standing],
    clock_columns: &[Column],
    clock_cells: impl Fn(&Standing) -> Vec<Cell>,
) -> Table {
    let columns = [
        Column::number("Rank"),
        Column::text("Entry"),
        Column::text("Language").minor(),
        Column::text("Status").minor(),
        Column::number("Points"),
        Column::number("Wrong").minor(),
        Column::number("False checks").minor(),
    ];
    let mut table = Table::new(columns.into_iter().chain(clock_columns.to_vec()).chain([Column::text("Decided by")]));
    for standing in standings {
        let entry = standing.entry;
        let failure = if entry.status == Status::Ok { "" } else { entry.status.name() };
        let mut row = vec![
            standing.rank.map_or(Cell::text("-"), |rank| Cell::count(rank as u64).tone(Tone::Strong)),
            Cell::text(&entry.name).tone(Tone::Strong).link(feedback_path(entry)).phone_detail(failure),
            Cell::text(&entry.language),
            status(entry.status),
        ];
        row.extend(if standing.rank.is_some() { scores(standing, board.max_points) } else { Default::default() });
        row.extend(clock_cells(standing));
        let (step, detail) = decision(standing);
        row.push(Cell::text(step).detail(detail));
        table.row(row);
    }
    table.without_empty_columns()
}

fn scores(standing: &Standing, max_points: u64) -> [Cell; 3] {
    let tally = &standing.entry.tally;
    let points = Cell::count(standing.points).bar(standing.points as f64, max_points as f64);
    let mistakes = |count| if count == 0 { Cell::count(0).tone(Tone::Quiet) } else { Cell::count(count) };
    [points, mistakes(tally.wrong()), mistakes(tally.false_checks())]
}

fn status(status: Status) -> Cell {
    Cell::text(status.name()).tone(match status {
        Status::Ok => Tone::Good,
        Status::Unavailable => Tone::Doubtful,
        _ => Tone::Bad,
    })
}

/// The time of the scoring run, for an entry that ran well but was in no speed round.
pub(super) fn unranked_time(standing: &Standing) -> Option<f64> {
    let shown = standing.time.is_none() && standing.entry.status == Status::Ok;
    standing.entry.scoring_ns.filter(|_| shown).map(|time| time.0 as f64)
}

/// The time that is shown as measured, and the run that it is from.
pub(crate) fn measured_time(standing: &Standing) -> Option<(f64, &'static str)> {
    let ranked = standing.time.map(|time| (time.value, "speed-round"));
    ranked.or_else(|| unranked_time(standing).map(|time| (time, "scoring-run")))
}

/// What decided a place, in a word or two and then in detail.
pub(crate) fn decision(standing: &Standing) -> (&'static str, String) {
    let step = match standing.decider {
        Decider::Speed if standing.shared && standing.apart => "time, then shared",
        Decider::Speed if standing.shared => "shared: too close",
        Decider::ClaimedTime if standing.shared => "shared: same claim",
        Decider::Cycles if standing.shared => "shared: same cycles",
        Decider::NoTime if standing.shared => "shared: no time",
        Decider::Points => "points",
        Decider::FalseChecks => "false checks",
        Decider::Speed => "time",
        Decider::ClaimedTime => "claimed time",
        Decider::Cycles => "cycles",
        Decider::NoTime => "no time",
        Decider::Unranked => "unranked",
    };
    let detail = match standing.against {
        Some((leader, ratio)) => {
            let leader = shortened(&leader.name, 24);
            if ratio.low >= 1.5 {
                format!("{} times as long as {leader}", units::figure(ratio.value))
            } else if ratio.bounded().is_none() {
                format!("{} against {leader}, from too few rounds to be sure", units::change(ratio.value))
            } else {
                format!("{} to {} against {leader}", units::change(ratio.low), units::change(ratio.high))
            }
        }
        None => String::new(),
    };
    (step, detail)
}
