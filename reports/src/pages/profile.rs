//! The profile page and `profile.csv`: the costliest lines, functions and kinds of board, and the annotated sources.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::json;

use super::cells::{self, count, number, share};
use crate::document::{Cell, Column, Document, Report, Table, units};
use crate::record::profile::{NEIGHBOURS, Source, SourceLine};
use crate::record::{Cost, Profile, Record, file_stem};

/// The rows of a table in the terminal, and on the page. The CSV has them all.
const FEW: usize = 8;
const MANY: usize = 40;
/// Of a generated source with thousands of lines, only the costliest are annotated.
const MOST_ANNOTATED: usize = 600;
/// With more profiles than this, the terminal has one sentence on each.
const MOST_PRINTED: usize = 4;
const BAR: f64 = 10.0;

const METHOD: &str = "Instructions are counted by valgrind. Its branch predictor and its caches are simple ones, so misses show what \
    is hard, and not what your processor does. A line includes the library functions that it calls. Each kind \
    of board is given in a call of its own.";

pub(super) fn report(run: &Record) -> Option<Report> {
    let profiles = Some(&run.profiles[..]).filter(|profiles| !profiles.is_empty())?;
    let mut document = Document::new("Profile");
    document.list(profiles.iter().map(Profile::conclusion));
    if profiles.len() == 1 {
        document.not_on_page();
    }
    document.answer(profiles[0].conclusion());
    // The AVR page has each firmware's functions and kinds already.
    for profile in profiles.iter().filter(|profile| profiles.len() <= MOST_PRINTED && profile.mcu.is_none()) {
        profile.add_tables(&mut document, FEW);
    }
    document.end_summary();
    for profile in profiles {
        if profile.mcu.is_some() || profiles.len() > MOST_PRINTED {
            profile.add_tables(&mut document, MANY);
        }
        profile.add_sources(&mut document);
        profile.add_assembly(&mut document);
    }
    document.heading("Method");
    if profiles.iter().any(|profile| profile.mcu.is_none()) {
        document.paragraph(METHOD);
    }
    document.facts(run.facts());
    Some(Report { document, files: vec![("profile.csv".to_owned(), csv(profiles))] })
}

fn costliest(costs: &[(String, Cost)]) -> Vec<&(String, Cost)> {
    costs.iter().sorted_by_key(|(_, cost)| Reverse(cost.amount)).collect()
}

impl Profile {
    pub(super) fn title(&self) -> String {
        self.mcu.as_ref().map_or_else(|| self.name.clone(), |mcu| format!("{} on the {mcu}", self.name))
    }

    /// Fills a page that has this profile alone.
    pub(super) fn add_all(&self, document: &mut Document) {
        document.answer(self.conclusion());
        self.add_tables(document, FEW);
        self.add_sources(document);
        self.add_assembly(document);
        document.heading("Method").paragraph(METHOD);
    }

    fn unit(&self) -> &'static str {
        if self.mcu.is_some() { "cycles" } else { "instructions" }
    }

    /// The lines that ran, costliest first, each with its place.
    fn hot_lines(&self) -> Vec<(String, &SourceLine, Cost)> {
        let lines = self.sources.iter().flat_map(|source| {
            let place = |number| if number == 0 { source.path.clone() } else { format!("{}:{number}", source.path) };
            source.lines.iter().filter_map(move |line| Some((place(line.number), line, line.cost?)))
        });
        lines.sorted_by_key(|(.., cost)| Reverse(cost.amount)).collect()
    }

    /// The name of a line in the annotated source, given as `path:number`.
    fn anchor(&self, place: &str) -> String {
        file_stem(&format!("{place} {}", self.title()))
    }

    fn conclusion(&self) -> String {
        let (title, lines) = (self.title(), self.hot_lines());
        let line = lines.first().map(|(place, _, cost)| (format!("line is {place}"), cost));
        let function = costliest(&self.functions).first().map(|(name, cost)| (format!("function is {name}"), cost));
        let reason = self.reason.as_deref().unwrap_or("nothing ran");
        match line.or(function) {
            None => format!("{title} has no profile: {reason}."),
            Some((what, cost)) => format!(
                "{title}: the costliest {what}, with {} of the {}.{}",
                units::share(cost.amount, self.total()),
                self.unit(),
                if lines.is_empty() { " It has no debug information, so there are no lines." } else { "" }
            ),
        }
    }

    fn add_tables(&self, document: &mut Document, rows: usize) {
        if self.functions.is_empty() {
            return;
        }
        let (total, unit) = (self.total(), if self.mcu.is_some() { "Cycles" } else { "Instructions" });
        let each = units::figure(total as f64 / self.items.max(1) as f64);
        document.heading(format!(
            "{}: {} {} for {}, or {each} each",
            self.title(),
            units::count(total),
            self.unit(),
            units::counted(self.items, "board")
        ));

        let lines = self.hot_lines();
        let by_line = Table::of(&lines[..lines.len().min(rows)])
            .column("Line", |(place, line, _)| match line.text.is_empty() {
                true => Cell::text(place),
                false => Cell::text(place).link(format!("#{}", self.anchor(place))),
            })
            .number(unit, |(.., cost)| Cell::count(cost.amount))
            .number("Share", |(.., cost)| share(cost.amount, total))
            .minor_number("Branch misses", |(.., cost)| count(cost.misses))
            .minor_number("Cache misses", |(.., cost)| count(cost.cache_misses))
            .column(Column::text("Source").minor(), |(_, line, _)| Cell::text(line.text.split_whitespace().join(" ")));
        let by_name = |title, costs| {
            let costs = costliest(costs);
            Table::of(&costs[..costs.len().min(rows)])
                .column(title, |(name, _)| Cell::text(name))
                .number(unit, |(_, cost)| Cell::count(cost.amount))
                .number("Share", |(_, cost)| share(cost.amount, total))
                .minor_number("Branch misses", |(_, cost)| count(cost.misses))
                .minor_number("Cache misses", |(_, cost)| count(cost.cache_misses))
                .minor_number("Calls", |(_, cost)| count(cost.times))
                .build()
        };
        let per_board = |amount: Option<u64>, cost: &Cost| {
            number(amount.zip(cost.times).map(|(amount, boards)| amount as f64 / boards as f64), units::figure)
        };
        let by_kind = Table::of(&self.kinds)
            .column("Kind of board", |(kind, _)| Cell::text(kind))
            .number("Boards", |(_, cost)| count(cost.times))
            .number(format!("{unit} a board"), |(_, cost)| per_board(Some(cost.amount), cost))
            .minor_number("Branch misses a board", |(_, cost)| per_board(cost.misses, cost))
            .minor_number("Cache misses a board", |(_, cost)| per_board(cost.cache_misses, cost));
        let tables =
            [by_line.build(), by_name("Function", &self.functions), by_name("Label", &self.labels), by_kind.build()];
        tables.into_iter().filter(|table| !table.is_empty()).fold(document, Document::table);
    }

    fn add_sources(&self, document: &mut Document) {
        let hot = self.hot_lines();
        let amount = |at: usize| hot.get(at).map_or(0, |(.., cost)| cost.amount);
        for source in self.sources.iter().filter(|source| source.lines.iter().any(|line| !line.text.is_empty())) {
            let lines = self.annotated(source, amount(0), amount(MOST_ANNOTATED));
            document.heading(format!("{}: {}", self.title(), source.path)).listing(lines);
        }
        if !self.files.is_empty() {
            document.links(self.files.iter().map(|path| [path.clone(), format!("./{path}"), String::new()]));
        }
    }

    /// `most` is the cost of the costliest line. Lines far from any that costs over `least` are left out, unless that is 0.
    fn annotated(&self, source: &Source, most: u64, least: u64) -> Vec<(String, String)> {
        let is_hot = |line: &&SourceLine| line.cost.is_some_and(|cost| cost.amount > least);
        let hot: BTreeSet<u32> = source.lines.iter().filter(is_hot).map(|line| line.number).collect();
        let is_near =
            |at: u32| hot.range(at.saturating_sub(NEIGHBOURS)..=at.saturating_add(NEIGHBOURS)).next().is_some();
        let total = self.total();
        let misses_of = |branch: &str, cache: &str| match self.mcu {
            Some(_) => String::new(),
            None => format!("{branch:>14}{cache:>13}"),
        };
        let row = |amount: &str, share: &str, misses: &str, bar: &str, number: &str, text: &str| {
            format!("{amount:>14} {share:>6}{misses} {bar:<10} {number:>5}  {text}")
        };
        let titles = row(self.unit(), "share", &misses_of("branch misses", "cache misses"), "", "line", "");
        let mut lines = vec![(String::new(), titles)];
        let mut previous = 0;
        for line in source.lines.iter().filter(|line| least == 0 || is_near(line.number)) {
            if line.number.saturating_sub(std::mem::replace(&mut previous, line.number)) > 1 {
                lines.push((String::new(), row("", "", &misses_of("", ""), "", "...", "")));
            }
            let [amount, share, branch, cache, bar] = line.cost.map_or_else(Default::default, |cost| {
                let bar = "#".repeat((BAR * cost.amount as f64 / most.max(1) as f64).round() as usize);
                [
                    units::count(cost.amount),
                    units::share(cost.amount, total),
                    cost.misses.map(units::count).unwrap_or_default(),
                    cost.cache_misses.map(units::count).unwrap_or_default(),
                    bar,
                ]
            });
            let anchor = line.cost.map(|_| self.anchor(&format!("{}:{}", source.path, line.number)));
            let text = row(&amount, &share, &misses_of(&branch, &cache), &bar, &line.number.to_string(), &line.text);
            lines.push((anchor.unwrap_or_default(), text));
        }
        lines
    }
}

fn csv(profiles: &[Profile]) -> String {
    let mut rows = Vec::new();
    for profile in profiles {
        let row = |by: &str, place: &str, cost: Cost, source: &str| {
            json!({
                "name": profile.name, "mcu": profile.mcu, "by": by, "place": place, "unit": profile.unit(),
                "cost": cost.amount, "branch_misses": cost.misses, "times": cost.times, "source": source,
                "cache_misses": cost.cache_misses, "last_level_misses": cost.last_level_misses,
            })
        };
        rows.extend(profile.hot_lines().iter().map(|(place, line, cost)| row("line", place, *cost, line.text.trim())));
        for (by, costs) in [("function", &profile.functions), ("label", &profile.labels), ("kind", &profile.kinds)] {
            rows.extend(costliest(costs).into_iter().map(|(place, cost)| row(by, place, *cost, "")));
        }
    }
    cells::csv("name mcu by place unit cost branch_misses times source cache_misses last_level_misses", rows)
}
