//! The parts of the report that every workload has.

mod boards;
mod charts;
mod files;
mod positions;

use crate::analysis::avr::Summary;
use crate::document::{Cell, Column, Document, Report, Table, Tone};
use crate::document::{text, units};
use crate::record::Run;
use crate::record::avr::{Avr, Measured, OK, Workload};

/// The clock of the Arduino boards that carry these chips.
const CLOCK_HZ: f64 = 16e6;
/// With more measurements than this, their details are on the page alone.
const MOST_DETAILED: usize = 4;
const MOST_FUNCTIONS: usize = 10;

impl Avr {
    pub(crate) fn report(&self, run: &Run) -> Report {
        let summaries = self.summaries();
        let mut document = Document::new("AVR cycles");
        document.subtitle(self.subtitle(run));
        let chips = by_chip(&summaries);
        document.highlights(chips.iter().filter_map(|ranked| self.highlight(ranked[0])));
        for ranked in &chips {
            document.heading(chip_title(&ranked[0].measured.mcu)).table(self.ranking(ranked));
            charts::add_cycles_against_flash(&mut document, ranked, self.noun());
        }
        self.add_problems(&mut document, &summaries);
        if run.command != "avr" || summaries.len() > MOST_DETAILED {
            document.end_summary();
        }
        for summary in chips.iter().flatten() {
            self.add_details(&mut document, summary);
        }
        document.end_summary();
        document.heading("Method").paragraph(self.method()).facts(run.facts());
        Report { document, files: files::files(self, &summaries) }
    }

    fn noun(&self) -> &'static str {
        if matches!(self.workload, Workload::Validate { .. }) { "board" } else { "position" }
    }

    fn subtitle(&self, run: &Run) -> String {
        let (name, items) = (self.workload.name(), units::counted(self.workload.items(), self.noun()));
        let terms = match (&self.workload, self.workload.depth()) {
            (Workload::Validate { .. }, _) => format!("{} rules", run.rules),
            (_, Some(depth)) => format!("depth {depth}"),
            (_, None) => "each at its own depth".to_owned(),
        };
        format!("{name} on {items} ({}), {terms}; times are at 16 MHz", run.dataset.name)
    }

    fn highlight(&self, first: &Summary) -> Option<[String; 3]> {
        let mean = first.rank.and(first.cycles)?.mean();
        let note = format!("cycles a {}, by {}", self.noun(), first.measured.firmware);
        Some([chip_title(&first.measured.mcu), units::figure(mean), note])
    }

    fn ranking(&self, ranked: &[&Summary]) -> Table {
        let is_validate = matches!(self.workload, Workload::Validate { .. });
        let mut columns =
            vec![Column::number("Rank"), Column::text("Firmware"), Column::text("Status"), Column::number("Wrong")];
        columns.extend(if is_validate { boards::ranking_columns() } else { positions::ranking_columns() });
        columns.push(Column::number("Flash"));
        columns.extend(["Static RAM", "Heap", "Stack", "RAM left"].map(|title| Column::number(title).minor()));
        let mut table = Table::new(columns);
        for summary in ranked {
            let Summary { measured, wrong, rank, .. } = summary;
            let name = Cell::text(&measured.firmware).tone(Tone::Strong);
            let mut cells =
                vec![maybe_count(rank.map(|rank| rank as u64)), name, status(summary.status, wrong.is_empty())];
            cells.push(maybe_count(measured.memory.and_then(|memory| memory.stack_bytes).map(|_| wrong.len() as u64)));
            cells.extend(if is_validate { boards::ranking_cells(summary) } else { positions::ranking_cells(summary) });
            cells.extend(memory_cells(measured));
            table.row(cells);
        }
        table.without_empty_columns()
    }

    fn add_problems(&self, document: &mut Document, summaries: &[Summary]) {
        for summary in summaries {
            let title = title(summary.measured);
            if let Some(failure) = &summary.measured.failure {
                let function = failure.function.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
                let line = failure.line.map(|line| format!(" on line {line}")).unwrap_or_default();
                document.warning(format!("{title}: {}{function}{line}: {}.", failure.status, failure.message));
                let evidence = failure.line.map_or(failure.log.as_str(), |line| self.workload.quote(line));
                if !evidence.is_empty() {
                    document.preformatted(evidence);
                }
            }
            if !summary.wrong.is_empty() {
                let wrong = units::counted(summary.wrong.len() as u64, "wrong answer");
                document.warning(format!("{title}: {wrong}, so it is not ranked."));
                document.list(boards::mistakes(&self.workload, summary));
            }
            document.list(positions::problems(&self.workload, summary, &title));
        }
    }

    fn add_details(&self, document: &mut Document, summary: &Summary) {
        let measured = summary.measured;
        if measured.failure.is_some() {
            return;
        }
        let level = measured.level.as_ref().map(|level| format!(", {level}")).unwrap_or_default();
        document.heading(format!("{} ({}{level})", title(measured), measured.language));
        match self.workload {
            Workload::Validate { .. } => boards::add_details(document, &self.workload, summary),
            Workload::Perft { .. } | Workload::Mate { .. } => {
                positions::add_details(document, &self.workload, measured)
            }
        }
        add_memory_budget(document, measured);
        if !measured.profile.is_empty() {
            document.table(profile(measured));
        }
    }

    fn method(&self) -> String {
        let chips = text::listed(self.calibration.keys().map(|mcu| chip_title(mcu)));
        let routines = self.calibration.values().map(|routines| routines.len() as u64).min().unwrap_or(0);
        format!(
            "Cycles are counted by the host in simavr, from the function's first instruction to the end of its \
             return, and every call begins from the same RAM. Before measuring, {} of known cost came out exact on \
             the {chips}. Flash, RAM and stack are in bytes.",
            units::counted(routines, "routine")
        )
    }
}

/// The measurements of each chip, best first. No list is empty.
fn by_chip<'a>(summaries: &'a [Summary<'a>]) -> Vec<Vec<&'a Summary<'a>>> {
    let mut chips: Vec<Vec<&Summary>> = Vec::new();
    for summary in summaries {
        match chips.iter_mut().find(|chip| chip[0].measured.mcu == summary.measured.mcu) {
            Some(chip) => chip.push(summary),
            None => chips.push(vec![summary]),
        }
    }
    for chip in &mut chips {
        chip.sort_by_key(|summary| (summary.rank.is_none(), summary.rank, summary.status != OK));
    }
    chips
}

fn memory_cells(measured: &Measured) -> [Cell; 5] {
    let Some(memory) = measured.memory else { return Default::default() };
    let heap = Some(memory.heap_bytes).filter(|&bytes| bytes > 0);
    [Some(memory.flash_bytes), Some(memory.static_ram_bytes), heap, memory.stack_bytes, memory.ram_left_bytes()]
        .map(maybe_count)
}

fn add_memory_budget(document: &mut Document, measured: &Measured) {
    let Some(memory) = measured.memory else { return };
    let (Some(stack), Some(margin)) = (memory.stack_bytes, memory.ram_left_bytes()) else { return };
    let [ram, variables, stack, margin, flash, chip_flash] =
        [memory.chip_ram_bytes, memory.static_ram_bytes, stack, margin, memory.flash_bytes, memory.chip_flash_bytes]
            .map(units::count);
    let heap =
        if memory.heap_bytes > 0 { format!(" + {} heap", units::count(memory.heap_bytes)) } else { String::new() };
    document.facts([
        ("RAM budget", format!("{variables} static{heap} + {stack} stack + {margin} margin = {ram} bytes")),
        ("Flash", format!("{flash} of {chip_flash} bytes")),
    ]);
}

fn profile(measured: &Measured) -> Table {
    let sum =
        |functions: &[(String, crate::record::Cycles)]| functions.iter().map(|(_, c)| c.0).fold(0, u64::saturating_add);
    let total = sum(&measured.profile);
    let (named, others) = measured.profile.split_at(measured.profile.len().min(MOST_FUNCTIONS));
    let rest = (!others.is_empty()).then(|| (format!("({} more)", others.len()), sum(others)));
    let mut table = Table::new([Column::text("Function"), Column::number("Own cycles"), Column::number("Share")]);
    for (function, cycles) in named.iter().map(|(function, cycles)| (function.clone(), cycles.0)).chain(rest) {
        let share = Cell::number(cycles as f64, units::share(cycles, total)).bar(cycles as f64, total as f64);
        table.row([Cell::text(function), Cell::count(cycles), share]);
    }
    table
}

fn title(measured: &Measured) -> String {
    format!("{} on the {}", measured.firmware, chip_title(&measured.mcu))
}

/// `atmega328p` as its maker writes it.
pub(super) fn chip_title(mcu: &str) -> String {
    mcu.strip_prefix("atmega").map_or_else(|| mcu.to_owned(), |model| format!("ATmega{}", model.to_uppercase()))
}

pub(super) fn status(status: &str, is_right: bool) -> Cell {
    match (status, is_right) {
        (OK, true) => Cell::text(OK).tone(Tone::Good),
        (OK, false) => Cell::text("wrong").tone(Tone::Bad),
        _ => Cell::text(status).tone(Tone::Bad),
    }
}

pub(super) fn maybe_count(number: Option<u64>) -> Cell {
    number.map(Cell::count).unwrap_or_default()
}

pub(super) fn figure(value: Option<f64>) -> Cell {
    let shown = |value: f64| if value.fract() == 0.0 { units::count(value as u64) } else { units::figure(value) };
    value.map(|value| Cell::number(value, shown(value))).unwrap_or_default()
}
