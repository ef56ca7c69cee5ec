//! The tables of a benchmark.

use crate::analysis::Estimate;
use crate::analysis::speed::{self, Speed};
use crate::document::units;
use crate::document::{Cell, Column, Document, Report, Table, Tone};
use crate::record::Run;
use crate::record::{Bench, Case, Role};

impl Bench {
    pub(crate) fn report(&self, run: &Run) -> Report {
        let speeds = self.speeds(run);
        let mut document = Document::new("Benchmark");
        let boards = units::counted(run.dataset.boards, "board");
        document.subtitle(format!("{}, {boards}, {} rules, on {}", run.dataset.name, run.rules, run.machine.cpu));
        let (whole, parts): (Vec<&Speed>, Vec<&Speed>) = speeds
            .iter()
            .filter(|speed| matches!(speed.series.role, Role::Solver | Role::Floor))
            .partition(|speed| speed.series.case.name == Case::WHOLE);
        let of_role = |role| speeds.iter().filter(|speed| speed.series.role == role).collect::<Vec<_>>();

        highlights(&mut document, &whole);
        failures(&mut document, &speeds);
        if !whole.is_empty() {
            document.heading("Solvers, on one thread").table(full_table("Solver", &whole));
        }
        breakdowns(&mut document, &parts);
        if let codecs @ [_, ..] = &of_role(Role::Codec)[..] {
            document.heading("24-byte positions").table(full_table("Step", codecs));
        }
        programs(&mut document, &of_role(Role::Program));
        document.end_summary();

        for setting in distinct(parts.iter().map(|speed| speed.series.setting())) {
            let rows: Vec<_> = parts.iter().copied().filter(|speed| speed.series.setting() == setting).collect();
            let boards = units::counted(rows[0].series.case.boards, "board");
            document.heading(format!("In detail: {setting} ({boards})")).table(full_table("Solver", &rows));
        }
        self.method(&mut document, run);
        Report { document, files: vec![("bench.csv".to_owned(), speed::csv(&speeds))] }
    }

    fn method(&self, document: &mut Document, run: &Run) {
        document.heading("Method");
        for caution in self.cautions() {
            document.warning(format!("Take care: {caution}."));
        }
        document.paragraph(
            "Everything ran in each round, in a new order, and every answer was checked. A time is the median \
             of its samples, with its 95% interval. The floor is a loop that only reads the bytes.",
        );
        document.facts(run.facts().into_iter().chain([("Order seed", self.order_seed.to_string())]));
    }
}

fn highlights(document: &mut Document, whole: &[&Speed]) {
    let sound = whole.iter().filter(|speed| speed.series.role == Role::Solver && speed.series.is_sound());
    let timed = sound.filter_map(|speed| Some((speed, speed.time?.value)));
    let Some((fastest, ns)) = timed.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let mut figures = vec![["Fastest".to_owned(), fastest.series.name.clone(), units::duration(ns) + " a board"]];
    if let Some((baseline, ratio)) = fastest.baseline.zip(fastest.speed_vs_baseline) {
        figures.push([format!("Against {baseline}"), times(ratio), "the speed".to_owned()]);
    }
    if let Some(ratio) = fastest.time_vs_floor {
        figures.push(["Against the floor".to_owned(), times(ratio), "the time of only reading".to_owned()]);
    }
    document.highlights(figures);
}

/// Names each solver or program that went wrong, once.
fn failures(document: &mut Document, speeds: &[Speed]) {
    let mut named = Vec::new();
    for series in speeds.iter().map(|speed| speed.series).filter(|series| !series.is_sound()) {
        if named.contains(&(&series.name, series.role)) {
            continue;
        }
        named.push((&series.name, series.role));
        match &series.failure {
            Some(failure) => {
                document.warning(format!("{} has no time: {}.", series.name, failure.status));
                document.preformatted(&failure.reason)
            }
            None if series.case.name == Case::WHOLE => document.warning(format!(
                "{} gave wrong answers: {}. `boardjudge explain` gives the right verdict of a line.",
                series.name,
                series.wrong.describe()
            )),
            None => document.warning(format!(
                "{} gave wrong answers on the boards of `{}`: {}.",
                series.name,
                series.case.name,
                series.wrong.describe()
            )),
        };
    }
}

fn breakdowns(document: &mut Document, parts: &[&Speed]) {
    let select = |keep: &dyn Fn(&Speed) -> bool| parts.iter().copied().filter(|speed| keep(speed)).collect::<Vec<_>>();
    let is_kind = |speed: &Speed| Case::KINDS.contains(&speed.series.case.name.as_str());
    let against_baseline = |speed: &Speed| speed.speed_vs_baseline;
    let unit = match parts.iter().find_map(|speed| speed.baseline) {
        Some(baseline) => format!("ns a board (speed against {baseline})"),
        None => "ns a board".to_owned(),
    };
    let kinds = select(&is_kind);
    let sizes = select(&|speed| !is_kind(speed) && speed.series.threads == 1);
    for (aspect, rows) in [("kind of board", kinds), ("size", sizes)] {
        if !rows.is_empty() {
            let table = grid(&rows, |speed| speed.series.case.name.clone(), against_baseline);
            document.heading(format!("By {aspect}: {unit}")).table(table);
        }
    }
    if parts.iter().any(|speed| speed.series.threads > 1) {
        let rows = select(&|speed| speed.series.case.name == Case::OUT_OF_CACHE);
        let against_one = |speed: &Speed| {
            let one = rows.iter().find(|one| one.series.name == speed.series.name && one.series.threads == 1)?;
            (speed.series.threads > 1).then_some(one.time?.value / speed.time?.value)
        };
        let table = grid(&rows, |speed| units::counted(speed.series.threads as u64, "thread"), against_one);
        document.heading("By threads, out of cache: ns a board (speed against one thread)").table(table);
    }
}

/// A row for each solver and a column for each setting.
fn grid(speeds: &[&Speed], column: impl Fn(&Speed) -> String, ratio: impl Fn(&Speed) -> Option<f64>) -> Table {
    let columns = distinct(speeds.iter().map(|speed| column(speed)));
    let mut table = Table::new([Column::text("Solver")].into_iter().chain(columns.iter().map(Column::number)));
    for name in distinct(speeds.iter().map(|speed| &speed.series.name)) {
        let cell = |title: &String| {
            let speed = speeds.iter().find(|speed| speed.series.name == *name && column(speed) == *title)?;
            let cell = figure(Some(speed.time?.value), units::figure);
            Some(match speed.series.is_sound() {
                true => cell.note(ratio(speed).map(times).unwrap_or_default()),
                false => cell.note("wrong").tone(Tone::Bad),
            })
        };
        table.row([Cell::text(name)].into_iter().chain(columns.iter().map(|title| cell(title).unwrap_or_default())));
    }
    table
}

fn full_table(what: &str, speeds: &[&Speed]) -> Table {
    let columns = [
        Column::text(what),
        Column::number("ns/board"),
        Column::number("95% interval").minor(),
        Column::number("Boards/s").minor(),
        Column::number("GB/s").minor(),
        against(speeds),
        Column::number("Time vs floor"),
        Column::text("Answers"),
    ];
    let slowest = slowest(speeds);
    let mut table = Table::new(columns);
    for speed in speeds {
        let time = speed.time.map(|time| figure(Some(time.value), units::figure).interval(time, slowest));
        table.row([
            Cell::text(&speed.series.name),
            time.unwrap_or_default(),
            interval(speed),
            figure(speed.boards_per_second, |rate| units::figure(rate / 1e6) + " M"),
            figure(speed.gb_per_second, units::figure),
            figure(speed.speed_vs_baseline, times),
            figure(speed.time_vs_floor, times),
            answers(speed),
        ]);
    }
    table.without_empty_columns()
}

fn programs(document: &mut Document, speeds: &[&Speed]) {
    let (start_ups, runs): (Vec<&Speed>, Vec<&Speed>) =
        speeds.iter().partition(|speed| speed.series.case.name == Case::START_UP);
    if runs.is_empty() {
        return;
    }
    let columns = [
        Column::text("Program"),
        Column::number("Time"),
        Column::number("Start-up").minor(),
        Column::number("ns/board"),
        Column::number("95% interval").minor(),
        Column::number("Boards/s").minor(),
        Column::number("GB/s").minor().page_only(),
        against(&runs),
        Column::text("Answers"),
    ];
    let slowest = slowest(&runs);
    let mut table = Table::new(columns);
    for speed in &runs {
        let in_all = |time: Estimate| time.value * speed.series.case.boards as f64;
        let start_up = start_ups.iter().find(|start_up| start_up.series.name == speed.series.name);
        table.row([
            Cell::text(&speed.series.name),
            speed.time.map(|time| Cell::duration(in_all(time)).interval(time, slowest)).unwrap_or_default(),
            figure(start_up.and_then(|start_up| Some(start_up.time?.value)), units::duration),
            figure(speed.time.map(|time| time.value), units::figure),
            interval(speed),
            figure(speed.boards_per_second, |rate| units::figure(rate / 1e6) + " M"),
            figure(speed.gb_per_second, units::figure),
            figure(speed.speed_vs_baseline, times),
            answers(speed),
        ]);
    }
    document.heading("Programs, on the process clock").table(table.without_empty_columns());
    document.paragraph("These times include starting, reading and writing, so they do not compare with a solver's.");
}

fn against(speeds: &[&Speed]) -> Column {
    Column::number(format!("Speed vs {}", speeds.iter().find_map(|speed| speed.baseline).unwrap_or("baseline")))
}

fn slowest(speeds: &[&Speed]) -> f64 {
    speeds.iter().filter_map(|speed| speed.time?.bounded()).map(|time| time.high).fold(0.0, f64::max)
}

fn interval(speed: &Speed) -> Cell {
    let Some(time) = speed.time.and_then(Estimate::bounded) else { return Cell::default() };
    Cell::number(time.low, format!("{} to {}", units::figure(time.low), units::figure(time.high))).tone(Tone::Quiet)
}

fn answers(speed: &Speed) -> Cell {
    let series = speed.series;
    match &series.failure {
        Some(failure) => Cell::text(&failure.status).tone(Tone::Bad),
        None if series.wrong.count > 0 => Cell::text(units::count(series.wrong.count) + " wrong").tone(Tone::Bad),
        None if series.role == Role::Floor => Cell::default(),
        None => Cell::text("right").tone(Tone::Good),
    }
}

fn figure(value: Option<f64>, show: impl Fn(f64) -> String) -> Cell {
    value.map(|value| Cell::number(value, show(value))).unwrap_or_default()
}

fn times(ratio: f64) -> String {
    units::figure(ratio) + "×"
}

/// The different items, in the order of their first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
