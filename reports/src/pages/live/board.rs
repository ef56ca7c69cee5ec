//! The live leaderboard, as a page and as CSV.

use itertools::Itertools;

use super::{Frame, figure};
use crate::document::{Axis, Cell, Chart, Column, Document, Table, Tone, csv_of, units};
use crate::live::{Board, Competitor, Route, Row};
use crate::pages::cells;
use crate::record::{Class, Clock, file_stem};

const COLUMNS: &str = "rank entry language status points max_points wrong clock ns_per_board ns_per_board_low \
                       ns_per_board_high class cycles_per_board versions pace_setter";
const RELOAD_SECONDS: u32 = 10;
/// The chart follows so many leaders, each through so many of its last versions.
const CHARTED: usize = 5;
const CHARTED_VERSIONS: usize = 40;

impl Board {
    pub fn csv(&self) -> String {
        let row = |Row { rank, name, competitor, result, versions, .. }: &Row| {
            let exact = |value: Option<f64>| cells::number(value, |_| String::new());
            [
                Cell::count(*rank as u64),
                Cell::text(name),
                Cell::text(&result.language),
                Cell::text(result.status.name()),
                Cell::count(self.contest.scoring.points(&result.tally)),
                Cell::count(self.contest.scoring.max_points(&result.tally)),
                Cell::count(result.tally.wrong()),
                result.clock.map(|clock| Cell::text(clock.to_string())).unwrap_or_default(),
                exact(result.ns_per_board),
                exact(result.interval_ns.map(|(low, _)| low)),
                exact(result.interval_ns.map(|(_, high)| high)),
                Cell::text(if result.class == Class::Avr { "avr" } else { "host" }),
                exact(result.cycles_per_board),
                cells::count(competitor.map(|_| *versions as u64)),
                Cell::text(competitor.is_none().to_string()),
            ]
        };
        csv_of(COLUMNS.split_whitespace(), self.rows.iter().map(row))
    }

    fn entrants(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.competitor.is_some())
    }
}

impl Frame<'_> {
    /// One page of the public leaderboard. `frozen_since` is in seconds from 1970.
    pub fn leaderboard(&self, board: &Board, frozen_since: Option<i64>, number: usize) -> Document {
        let mut page = self.page(self.title);
        page.subtitle("Live leaderboard");
        let frozen =
            |time| format!("The leaderboard is frozen. It shows nothing that came after {}.", (self.shown_time)(time));
        page.cautions(frozen_since.map(frozen));
        self.add_board(&mut page, board, None, number);
        page.links([self.card("leaderboard.csv", &Route::LeaderboardCsv, "Every row, for programs")]);
        page
    }

    /// The same for the organiser, with real names.
    pub fn true_leaderboard(&self, board: &Board, competitors: &[Competitor], number: usize) -> Document {
        let mut page = self.page("Leaderboard with names");
        self.add_board(&mut page, board, Some(competitors), number);
        page
    }

    fn add_board(&self, page: &mut Document, board: &Board, named: Option<&[Competitor]>, number: usize) {
        page.reload_after(RELOAD_SECONDS);
        let correct = board.entrants().filter(|row| row.result.is_correct);
        let timed = correct.filter_map(|row| Some((row.result.ns_per_board?, &row.name))).collect_vec();
        let fastest = timed.iter().min_by(|a, b| a.0.total_cmp(&b.0));
        let counts = [
            figure("Entries", board.entrants().count(), "with a result"),
            figure("Correct", board.entrants().filter(|row| row.result.is_correct).count(), "on every board"),
        ];
        let fastest = fastest.map(|&(ns, name)| figure("Fastest", format!("{} a board", units::duration(ns)), name));
        page.highlights(counts.into_iter().chain(fastest));

        let route = if named.is_some() { Route::TrueLeaderboard } else { Route::Leaderboard };
        let (shown, links) = self.paged(&route, board.rows.len(), number);
        for rows in board.rows[shown].chunk_by(|a, b| a.result.class == b.result.class) {
            if rows[0].result.class == Class::Avr {
                page.heading("Firmware");
            }
            page.table(self.table(board, rows, named));
        }
        if !links.is_empty() {
            page.links(links);
        }
        if let Some(chart) = progress(board) {
            page.heading("Progress").chart(&chart, "The correct versions of those who lead now. Lower is faster.");
        }
        page.paragraph(
            "These results are from practice boards, and each entry was timed by itself. The final ranks come from other \
             boards, when the contest is judged. A pace-setter is a built-in solution, entered for comparison.",
        );
    }

    fn table(&self, board: &Board, rows: &[Row], named: Option<&[Competitor]>) -> Table {
        let name = |row: &Row| match (row.competitor, named) {
            (None, _) => Cell::text(&row.name).tone(Tone::Quiet).note("pace-setter"),
            (Some(_), None) => Cell::text(&row.name).tone(Tone::Strong),
            (Some(at), Some(competitors)) => {
                let link = self.path(&Route::Entrant(file_stem(&competitors[at].entrant.id)));
                Cell::text(competitors[at].names()).link(link).note(&row.name)
            }
        };
        let scoring = board.contest.scoring;
        let points = |row: &Row| {
            let points = scoring.points(&row.result.tally);
            let cell = Cell::count(points).bar(points as f64, scoring.max_points(&row.result.tally) as f64);
            if board.contest.counts_points(row.result.class) { cell } else { Cell::default() }
        };
        let has_functions = board.rows.iter().any(|row| row.result.clock == Some(Clock::Function));
        let speed = |row: &Row| match row.result.clock {
            Some(Clock::Process) if has_functions => row.result.speed().note("whole program"),
            _ => row.result.speed(),
        };
        Table::of(rows)
            .number("Rank", |row| Cell::count(row.rank as u64).tone(Tone::Strong))
            .column("Entry", name)
            .column(Column::text("Language").minor(), |row| Cell::text(&row.result.language))
            .column("Result", |row| row.result.verdict())
            .minor_number("Points", points)
            .number("Time a board", speed)
            .minor_number("Versions", |row| cells::count(row.competitor.map(|_| row.versions as u64)))
            .build()
    }
}

/// The leaders' times as steps, between the level lines of the pace-setters.
fn progress(board: &Board) -> Option<Chart> {
    let leaders = board.entrants().filter(|row| !row.progress.is_empty()).take(CHARTED);
    let leaders =
        leaders.map(|row| (row, &row.progress[row.progress.len().saturating_sub(CHARTED_VERSIONS)..])).collect_vec();
    let points = || leaders.iter().flat_map(|(_, points)| *points);
    let (start, end) = points().map(|&(time, _)| time).minmax().into_option()?;
    let units = [("days", 86_400), ("hours", 3600)];
    let (unit, seconds) = units.into_iter().find(|(_, seconds)| end - start >= 2 * seconds).unwrap_or(("minutes", 60));
    let x = |time: i64| (time - start) as f64 / seconds as f64;

    let pace_setters = board.rows.iter().filter(|row| row.competitor.is_none());
    let pace_setters = pace_setters.filter_map(|row| Some((&row.name, row.result.ns_per_board?))).collect_vec();
    let times = points().map(|&(_, ns)| ns).chain(pace_setters.iter().map(|&(_, ns)| ns));
    let (least, most) = times.minmax().into_option()?;
    let across = Axis::linear(format!("{unit} since the first of these versions"), 0.0, x(end) * 1.05);
    let edge = across.end();
    let mut chart = Chart::new(across, Axis::logarithmic("ns a board", least, most));
    for (name, ns) in pace_setters {
        chart.level(ns.log10(), name);
    }
    for (series, (row, points)) in leaders.iter().enumerate() {
        let ends = points.iter().skip(1).map(|&(time, _)| x(time)).chain([edge]);
        let steps = points.iter().zip(ends).flat_map(|(&(time, ns), end)| [(x(time), ns.log10()), (end, ns.log10())]);
        chart.line(series, &steps.collect_vec()).legend(series, &row.name);
        for &(time, ns) in *points {
            chart.point(series, x(time), ns.log10(), &format!("{}: {}", row.name, units::duration(ns)));
        }
    }
    Some(chart)
}
