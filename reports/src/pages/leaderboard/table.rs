//! The leaderboard's tables: one for the host class and one for the AVR class.

use super::decided;
use crate::analysis::Estimate;
use crate::analysis::leaderboard::Leaderboard;
use crate::analysis::ranking::Standing;
use crate::document::{Cell, Column, Table, TableBuilder, Tone, units};
use crate::pages::cells::{self, number};
use crate::pages::entrant::owner_and_name;
use crate::pages::standing::feedback_path;
use crate::record::{Clock, Entry, Status};

pub(super) fn host(board: &Leaderboard, standings: &[&Standing]) -> Table {
    let scale = cells::TimeScale::of(standings.iter().filter_map(|standing| standing.time));
    // A function has no whole run to time, so its table gives every time for one board.
    let per_board = board.has_times_on(Clock::Function);
    let time = |standing: &&Standing| {
        let shown = |time: f64| if per_board { time / board.timed_boards(standing) } else { time };
        let range = |time: Estimate| units::duration_range(shown(time.low), shown(time.high));
        match (standing.time, standing.unranked_time().map(shown)) {
            (Some(time), _) => scale
                .draw(Cell::duration(shown(time.value)), Some(time))
                .detail(time.bounded().map(range).unwrap_or_default()),
            (None, Some(time)) => Cell::number(time, format!("~{}", units::duration(time))).tone(Tone::Quiet),
            (None, None) => Cell::default(),
        }
    };
    let has_clock = |one: &Standing| per_board && (one.time.is_some() || one.unranked_time().is_some());
    let clock = |one: &&Standing| if has_clock(one) { Cell::text(one.clock.to_string()) } else { Cell::default() };
    scores(board, standings)
        .number(if per_board { "Time a board" } else { "Time" }, time)
        .column(Column::text("Clock").minor(), clock)
        .minor_number("Startup", |one| number(one.entry.startup_ns.map(|time| time.0 as f64), units::duration))
        .minor_number("Claimed", |one| {
            number(board.claim(one.entry).filter(|_| !per_board).map(|time| time.0 as f64), units::duration)
        })
        .column("Decided by", |one| decided::cell(board, one))
        .build()
}

pub(super) fn avr(board: &Leaderboard, standings: &[&Standing]) -> Table {
    let cycles = |one: &&Standing| one.entry.cycles.filter(|_| one.entry.status == Status::Ok).map(|cycles| cycles.0);
    let most = standings.iter().filter_map(cycles).max().unwrap_or(0) as f64;
    let mean = |cycles: f64| number(Some(cycles / board.run.dataset.boards as f64), units::figure).bar(cycles, most);
    scores(board, standings)
        .number("Cycles a board", |one| cycles(one).map(|cycles| mean(cycles as f64)).unwrap_or_default())
        .minor_number("Cycles", |one| cells::count(cycles(one)))
        .column("Decided by", |one| decided::cell(board, one))
        .build()
}

/// The columns before those of the clock.
fn scores<'a>(board: &Leaderboard, standings: &'a [&'a Standing<'a>]) -> TableBuilder<'a, &'a Standing<'a>> {
    let name = |entry: &Entry| {
        let failure = if entry.status == Status::Ok { "" } else { entry.status.name() };
        let name = Cell::text(owner_and_name(board.run, entry)).link(feedback_path(entry)).phone_detail(failure);
        if entry.is_pace_setter() { name.tone(Tone::Quiet).reason("pace-setter") } else { name.tone(Tone::Strong) }
    };
    let if_ranked = |one: &Standing, cell: Cell| if one.rank.is_some() { cell } else { Cell::default() };
    let if_by_points = |one: &Standing, cell: Cell| {
        if board.contest.counts_points(one.entry.class) { if_ranked(one, cell) } else { Cell::default() }
    };
    let points = |points: u64| Cell::count(points).bar(points as f64, board.max_points as f64);
    let mistakes = |count| if count == 0 { Cell::count(0).tone(Tone::Quiet) } else { Cell::count(count) };
    let rank = |one: &Standing| {
        let was = board.former_place(one).and_then(|former| former.rank).filter(|&was| Some(was) != one.rank);
        let rank = one.rank.map_or(Cell::text("-"), |rank| Cell::count(rank as u64).tone(Tone::Strong));
        rank.reason(was.map(|was| format!("was {was}")).unwrap_or_default())
    };
    Table::of(standings)
        .number("Rank", |one| rank(one))
        .column("Entry", |one| name(one.entry))
        .column(Column::text("Language").minor(), |one| Cell::text(&one.entry.language))
        .column(Column::text("Status").minor(), |one| status(one.entry.status))
        .number("Points", |one| if_by_points(one, points(one.points)))
        .minor_number("Wrong", |one| if_ranked(one, mistakes(one.entry.tally.wrong())))
        .minor_number("False checks", |one| if_by_points(one, mistakes(one.entry.tally.false_checks())))
}

fn status(status: Status) -> Cell {
    Cell::text(status.name()).tone(match status {
        Status::Ok => Tone::Good,
        Status::Unavailable => Tone::Doubtful,
        _ => Tone::Bad,
    })
}
