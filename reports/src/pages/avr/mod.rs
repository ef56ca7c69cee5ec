//! The AVR page: the ranking on each chip, the faults, and the details of each firmware.
//!
//! `boards` has the parts for validators, `positions` those for engines, and `files` the CSV files.

mod boards;
mod charts;
mod common;
mod files;
mod positions;

use boardjudge_solvers::Rules;
use common::{figure, status};
pub(super) use files::BoardsFile;

use super::cells::{count, share};
use crate::analysis::avr::{Summary, by_chip};
use crate::document::{Cell, Column, Document, Report, Table, Tone, text, units};
use crate::record::avr::{Avr, Measured, Memory, Workload};
use crate::record::{Command, Cycles, Record};

/// With more measurements than this, their details are on the page alone.
const MOST_DETAILED: usize = 4;
const MOST_FUNCTIONS: usize = 10;

impl Avr {
    pub(super) fn report(&self, run: &Record) -> Report {
        let summaries = self.summaries();
        let mut document = Document::new("AVR cycles");
        document.subtitle(self.subtitle(run));
        let chips = by_chip(&summaries);
        document.answer(self.answer(&chips));
        if let unranked @ 1.. = summaries.iter().filter(|summary| summary.rank.is_none()).count() {
            let all = units::counted(summaries.len() as u64, "measurement");
            document.cautions([format!("Not ranked, for a failure or a wrong answer: {unranked} of {all}.")]);
        }
        document.highlights(chips.iter().filter_map(|ranked| self.highlight(ranked[0])));
        for ranked in &chips {
            document.heading(chip_title(&ranked[0].measured.mcu)).table(self.ranking(ranked));
            charts::add_cycles_against_flash(&mut document, ranked, self.noun());
        }
        self.add_problems(&mut document, &summaries);
        if run.command != Command::Avr || summaries.len() > MOST_DETAILED {
            document.end_summary();
        }
        for summary in chips.iter().flatten() {
            self.add_details(&mut document, summary, run.rules);
        }
        document.end_summary();
        document.heading("Method").paragraph(self.method()).facts(run.facts());
        Report { document, files: files::files(self, &summaries) }
    }

    fn noun(&self) -> &'static str {
        if matches!(self.workload, Workload::Validate { .. }) { "board" } else { "position" }
    }

    fn subtitle(&self, run: &Record) -> String {
        let (name, items) = (self.workload.name(), units::counted(self.workload.items(), self.noun()));
        let terms = match (&self.workload, self.workload.depth()) {
            (Workload::Validate { .. }, _) => format!("{} rules", run.rules),
            (_, Some(depth)) => format!("depth {depth}"),
            (_, None) => "each at its own depth".to_owned(),
        };
        format!("{name} on {items} ({}), {terms}; times are at 16 MHz", run.dataset.name)
    }

    fn answer(&self, chips: &[Vec<&Summary>]) -> String {
        let clause = |ranked: &Vec<&Summary>| {
            let first: Vec<_> = ranked.iter().filter(|summary| summary.rank == Some(1)).collect();
            let (cycles, chip) = (units::figure(first.first()?.cycles?.mean()), chip_title(&first[0].measured.mcu));
            let names = text::listed(first.iter().map(|summary| &summary.measured.firmware));
            let verb = match first.len() {
                _ if ranked.len() == 1 => "takes",
                1 => "is first, with",
                _ => "share first place, with",
            };
            Some(format!("{names} {verb} {cycles} cycles a {} on the {chip}", self.noun()))
        };
        match &chips.iter().filter_map(clause).collect::<Vec<_>>()[..] {
            [] => "No firmware got every answer right.".to_owned(),
            clauses => clauses.join("; ") + ".",
        }
    }

    fn highlight(&self, first: &Summary) -> Option<[String; 3]> {
        let mean = first.rank.and(first.cycles)?.mean();
        let note = format!("cycles a {}, by {}", self.noun(), first.measured.firmware);
        Some([chip_title(&first.measured.mcu), units::figure(mean), note])
    }

    fn ranking(&self, ranked: &[&Summary]) -> Table {
        let memory = |one: &Summary, bytes: fn(Memory) -> Option<u64>| count(one.measured.memory.and_then(bytes));
        let has_run = |one: &Summary| one.measured.memory.is_some_and(|memory| memory.stack_bytes.is_some());
        let table = Table::of(ranked)
            .number("Rank", |one| count(one.rank.map(|rank| rank as u64)))
            .column("Firmware", |one| Cell::text(&one.measured.firmware).tone(Tone::Strong))
            .column("Status", |one| status(one.status, one.wrong.is_empty()))
            .number("Wrong", |one| count(has_run(one).then_some(one.wrong.len() as u64)));
        let table = match self.workload {
            Workload::Validate { .. } => boards::with_spread(table, |one| one.cycles)
                .minor_number("Boards/s", |one| figure(one.cycles.map(|cycles| cycles.calls_per_second()))),
            Workload::Perft { .. } | Workload::Mate { .. } => positions::with_cost(table, |one| one.total()),
        };
        table
            .number("Flash", |one| memory(one, |memory| Some(memory.flash_bytes)))
            .minor_number("Static RAM", |one| memory(one, |memory| Some(memory.static_ram_bytes)))
            .minor_number("Heap", |one| memory(one, |memory| Some(memory.heap_bytes).filter(|&bytes| bytes > 0)))
            .minor_number("Stack", |one| memory(one, |memory| memory.stack_bytes))
            .minor_number("RAM left", |one| memory(one, |memory| memory.ram_left_bytes()))
            .build()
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

    fn add_details(&self, document: &mut Document, summary: &Summary, rules: Rules) {
        let measured = summary.measured;
        if measured.failure.is_some() {
            return;
        }
        let level = measured.level.as_ref().map(|level| format!(", {level}")).unwrap_or_default();
        document.heading(format!("{} ({}{level})", title(measured), measured.language));
        match self.workload {
            Workload::Validate { .. } => boards::add_details(document, &self.workload, summary, rules),
            _ => positions::add_details(document, &self.workload, measured),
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
    let sum = |functions: &[(String, Cycles)]| functions.iter().map(|(_, c)| c.0).fold(0, u64::saturating_add);
    let total = sum(&measured.profile);
    let (named, others) = measured.profile.split_at(measured.profile.len().min(MOST_FUNCTIONS));
    let rest = (!others.is_empty()).then(|| (format!("({} more)", others.len()), sum(others)));
    let mut table = Table::new([Column::text("Function"), Column::number("Own cycles"), Column::number("Share")]);
    for (function, cycles) in named.iter().map(|(function, cycles)| (function.clone(), cycles.0)).chain(rest) {
        table.row([Cell::text(function), Cell::count(cycles), share(cycles, total)]);
    }
    table
}

fn title(measured: &Measured) -> String {
    format!("{} on the {}", measured.firmware, chip_title(&measured.mcu))
}

/// `atmega328p` as its maker writes it.
fn chip_title(mcu: &str) -> String {
    mcu.strip_prefix("atmega").map_or_else(|| mcu.to_owned(), |model| format!("ATmega{}", model.to_uppercase()))
}
