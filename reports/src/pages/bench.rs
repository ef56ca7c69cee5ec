//! The benchmark page and `bench.csv`.

use itertools::Itertools;
use serde_json::json;

use super::cells::{self, number};
use super::fastest::{add_opening, times};
use super::labels::wrong_in_words;
use crate::analysis::cautions::Caution;
use crate::analysis::fastest::in_order;
use crate::analysis::subject::Setting;
use crate::analysis::{Estimate, Speed};
use crate::document::{Cell, Column, Document, Report, Table, TableBuilder, Tone, units};
use crate::record::{Bench, Case, Clock, Record, Role, Series};

impl Bench {
    pub(super) fn report(&self, run: &Record) -> Report {
        let speeds = self.speeds(run);
        let mut document = Document::new("Benchmark");
        document.subtitle(format!(
            "{}, {}, {} rules, on {}",
            run.dataset.name,
            run.extent(),
            run.rules,
            run.machine.cpu
        ));
        let (whole, parts): (Vec<&Speed>, Vec<&Speed>) = speeds
            .iter()
            .filter(|speed| speed.series.clock() == Clock::InProcess && speed.series.role != Role::Codec)
            .partition(|speed| speed.series.case.name == Case::WHOLE);
        let of_role = |role| speeds.iter().filter(|speed| speed.series.role == role).collect::<Vec<_>>();

        let functions = speeds.iter().filter(|speed| speed.series.clock() == Clock::Function).collect_vec();

        let mut whole_programs = of_role(Role::Program);
        whole_programs.retain(|speed| speed.series.case.name == Case::WHOLE);
        add_opening(&mut document, if functions.is_empty() { &whole } else { &functions }, &whole_programs);
        document.cautions(self.cautions().iter().map(|caution| format!("Take care, {caution}.")));
        failures(&mut document, &speeds);
        if !functions.is_empty() {
            document.heading("Functions and solvers, on the function clock").table(full_table("Function", &functions));
            document.paragraph(
                "Each is timed by the same route: in new sandboxed processes, on boards new to each process.",
            );
        }
        if !whole.is_empty() {
            document
                .heading(if functions.is_empty() { "Solvers, on one thread" } else { "Solvers, inside boardjudge" })
                .table(full_table("Solver", &whole));
        }
        breakdowns(&mut document, &parts);
        if let codecs @ [_, ..] = &of_role(Role::Codec)[..] {
            document.heading("24-byte positions").table(full_table("Step", codecs));
        }
        programs(&mut document, &of_role(Role::Program));
        document.end_summary();

        for setting in parts.iter().map(|speed| Setting::of(speed.series)).unique() {
            let rows: Vec<_> = parts.iter().copied().filter(|speed| Setting::of(speed.series) == setting).collect();
            let boards = units::counted(rows[0].series.case.boards, "board");
            document.heading(format!("In detail: {setting} ({boards})")).table(full_table("Solver", &rows));
        }
        self.method(&mut document, run);
        Report { document, files: vec![("bench.csv".to_owned(), csv(&speeds))] }
    }

    /// What may make these times misleading, and what to do about it.
    pub fn cautions(&self) -> Vec<String> {
        Caution::all(self).map(with_remedy).collect()
    }

    fn method(&self, document: &mut Document, run: &Record) {
        document.heading("Method");
        document.paragraph(
            "Everything ran in each round, in a new order, and every answer was checked. A time is the median \
             of its samples, with its 95% interval, drawn on a logarithmic scale. The floor is a loop that \
             only reads the bytes.",
        );
        document.facts(run.facts().into_iter().chain([("Order seed", self.order_seed.to_string())]));
    }
}

fn with_remedy(caution: Caution) -> String {
    match caution {
        Caution::DebugBuild => {
            "this is a debug build, so its times say little; use `cargo run --release` or `cargo install`".into()
        }
        Caution::Noisy(spread) => format!(
            "the machine is noisy: the time of a fixed loop varied by {:.0}% from sample to sample; close other \
             programs, use the performance governor, or measure for longer with `--seconds`",
            spread * 100.0
        ),
        Caution::ShortCalls(boards) => format!(
            "a function gets only {} here, so the cost of calling it hides how fast the fastest are; use 10,000 or more",
            units::counted(boards, "different board")
        ),
        Caution::FewBoards(boards) => format!(
            "the processor can learn {} by heart, which flatters code that branches; use 10,000 or more",
            units::counted(boards, "board")
        ),
    }
}

fn csv(speeds: &[Speed]) -> String {
    let columns = "solver dataset boards threads ns_per_board low high best_ns_per_board boards_per_second \
                   gb_per_second baseline speed_vs_baseline time_vs_floor case clock samples status wrong";
    let row = |speed: &Speed| {
        let mut row = json!(speed);
        row["boards_per_second"] = json!(speed.boards_per_second.map(f64::round));
        row
    };
    cells::csv(columns, speeds.iter().map(row))
}

/// Names each solver or program that went wrong, once.
fn failures(document: &mut Document, speeds: &[Speed]) {
    let unsound = speeds.iter().map(|speed| speed.series).filter(|series| !series.is_sound());
    for Series { name, case, wrong, failure, .. } in
        unsound.unique_by(|series| (&series.name, series.role == Role::Program))
    {
        let wrong = wrong_in_words(wrong);
        match failure {
            Some(failure) => {
                document.warning(format!("{name} has no time: {}.", failure.status)).preformatted(&failure.reason)
            }
            None if case.name == Case::WHOLE => document.warning(format!(
                "{name} gave wrong answers: {wrong}. `boardjudge explain` gives the right verdict of a line."
            )),
            None => document.warning(format!("{name} gave wrong answers on the boards of `{}`: {wrong}.", case.name)),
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
    let columns = speeds.iter().map(|speed| column(speed)).unique().collect_vec();
    let mut table = Table::new([Column::text("Solver")].into_iter().chain(columns.iter().map(Column::number)));
    let first = speeds.iter().copied().filter(|speed| column(speed) == columns[0]).collect_vec();
    for name in in_order(&first).iter().chain(speeds).map(|speed| &speed.series.name).unique() {
        let cell = |title: &String| {
            let speed = speeds.iter().find(|speed| speed.series.name == *name && column(speed) == *title)?;
            let cell = number(Some(speed.time?.value), units::figure);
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
    let speeds = &in_order(speeds);
    let table = Table::of(speeds).column(what, |speed| Cell::text(&speed.series.name));
    let table = table.number("ns/board", |speed| gauged(speed, speeds, units::figure, 1.0));
    with_rates(table, speeds, Column::number("GB/s").minor())
}

/// The columns with which the tables of solvers and of programs end.
fn with_rates<'a>(table: TableBuilder<'a, &'a Speed<'a>>, speeds: &[&Speed], gb: Column) -> Table {
    let baseline = speeds.iter().find_map(|speed| speed.baseline).unwrap_or("baseline");
    table
        .minor_number("95% interval", |speed| interval(speed))
        .minor_number("Boards/s", |speed| number(speed.boards_per_second, |rate| units::figure(rate / 1e6) + " M"))
        .column(gb, |speed| number(speed.gb_per_second, units::figure))
        .number(format!("Speed vs {baseline}"), |speed| number(speed.speed_vs_baseline, times))
        .minor_number("Time vs floor", |speed| number(speed.time_vs_floor, times))
        .column("Answers", |speed| answers(speed))
        .build()
}

fn programs(document: &mut Document, speeds: &[&Speed]) {
    let (start_ups, runs): (Vec<&Speed>, Vec<&Speed>) =
        speeds.iter().partition(|speed| speed.series.case.name == Case::START_UP);
    if runs.is_empty() {
        return;
    }
    let runs = in_order(&runs);
    let start_up = |name: &String| Some(start_ups.iter().find(|speed| speed.series.name == *name)?.time?.value);
    let table = Table::of(&runs)
        .column("Program", |speed| Cell::text(&speed.series.name))
        .number("Time", |speed| gauged(speed, &runs, units::duration, speed.series.case.boards as f64))
        .minor_number("Start-up", |speed| number(start_up(&speed.series.name), units::duration))
        .number("ns/board", |speed| number(speed.time.map(|time| time.value), units::figure));
    let table = with_rates(table, &runs, Column::number("GB/s").minor().page_only());
    document.heading("Programs, on the process clock").table(table);
    document.paragraph("These times include starting, reading and writing, so they do not compare with a solver's.");
}

/// The time for so many boards, with its interval drawn on a scale that covers `all`.
fn gauged(speed: &Speed, all: &[&Speed], show: fn(f64) -> String, boards: f64) -> Cell {
    let scale = cells::TimeScale::of(all.iter().filter_map(|speed| speed.time));
    scale.draw(number(speed.time.map(|time| time.value * boards), show), speed.time)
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
