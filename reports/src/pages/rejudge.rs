//! Shows a rejudging: the terms that changed, and each entry's old and new place. The new run's pages show
//! the same moves, from the former places that its record keeps.

use itertools::Itertools;
use serde_json::{Value, json};

use super::cells;
use super::method::{flags, lines};
use crate::analysis::leaderboard::Leaderboard;
use crate::analysis::ranking::{Decision, Standing};
use crate::analysis::rejudge::{Cause, Move, Reason, Rejudging};
use crate::document::text::{listed, sentence};
use crate::document::{Cell, Column, Document, Table, units};
use crate::record::{ChangedBoards, Class, FormerPlace, Record};

impl Rejudging<'_> {
    /// Each term that differs, such as `rules from challenge to literal`.
    pub fn changes(&self) -> Vec<String> {
        let [before, after] = [self.old, self.new].map(Record::contest_or_empty);
        let terms = [
            ("rules", [self.old, self.new].map(|record| record.rules.to_string())),
            ("scoring", [before, after].map(|contest| contest.scoring.to_string())),
            ("tiebreak", [before, after].map(|contest| contest.tiebreak.to_string())),
        ];
        let changed = terms.into_iter().filter(|(_, [old, new])| old != new);
        let mut changes: Vec<String> =
            changed.map(|(term, [old, new])| format!("{term} from {old} to {new}")).collect();
        let dropped: Vec<u64> =
            after.unscored.iter().copied().filter(|line| before.unscored.binary_search(line).is_err()).collect();
        if !dropped.is_empty() {
            changes.push(format!("{} left unscored", lines(&dropped)));
        }
        if before.entries.iter().zip(&after.entries).any(|(old, new)| old.rounds_ns != new.rounds_ns) {
            changes.push("a new speed round".to_owned());
        }
        changes
    }

    /// Whether some entries now tie that no speed round has compared.
    pub fn has_untimed_ties(&self) -> bool {
        self.moves().iter().any(Move::wants_timing)
    }

    /// The new ranking beside the old.
    pub fn document(&self) -> Document {
        let mut document = Document::new(format!("Rejudging {}", self.new.contest_or_empty().title));
        let changes = self.changes();
        document.subtitle(if changes.is_empty() {
            "No term is changed. The boards and answers match their hashes, and were counted again.".to_owned()
        } else {
            sentence(&listed(changes))
        });
        document.warnings(flags(self.old.contest_or_empty()));
        document.list(self.changed_boards.iter().map(changed_in_words));
        let moves = self.moves();
        let former: Vec<_> = moves.iter().map(former_place).collect();
        add_tables(&mut document, moves.iter().map(|one| &one.new).zip(&former).collect(), "AVR class");
        document.paragraph(match moves.iter().filter(|one| one.old.rank != one.new.rank).count() {
            0 => "Nobody moves.".to_owned(),
            1 => "1 entry moves.".to_owned(),
            many => format!("{many} entries move."),
        });
        if self.has_untimed_ties() {
            document.paragraph("Some newly tied entries have no saved time. Add --contest DIR for a new speed round.");
        }
        document
    }

    /// Each entry's old place and the reasons for its new one. The new record keeps them, so that its pages show them.
    pub fn former_places(&self) -> Vec<FormerPlace> {
        self.moves().iter().map(former_place).collect()
    }

    /// The boards whose verdict changed, for the new record.
    pub fn changed_boards(&self) -> Vec<ChangedBoards> {
        self.changed_boards.clone()
    }

    /// Each entry's old and new place, for machines.
    pub fn json(&self) -> Value {
        let row = |Move { old, new, why }: Move| {
            json!({
                "entry": new.entry.name, "class": new.entry.class, "why": in_words(&why),
                "old_rank": old.rank, "rank": new.rank, "old_points": old.points, "points": new.points,
            })
        };
        self.moves().into_iter().map(row).collect()
    }
}

/// An entry's new standing, and its place before.
type Change<'a> = (&'a Standing<'a>, &'a FormerPlace);

impl Leaderboard<'_> {
    /// The entries whose rank or points the latest rejudging changed.
    fn changes(&self) -> Vec<Change<'_>> {
        let all = self.standings.iter().filter_map(|new| Some((new, self.former_place(new)?)));
        all.filter(|(new, old)| (new.rank, new.points) != (old.rank, old.points)).collect()
    }

    /// How many entries the latest rejudging moved, if the record knows.
    pub(super) fn moves_in_words(&self) -> Option<String> {
        self.former_places().first()?;
        Some(match self.changes().iter().filter(|(new, old)| new.rank != old.rank).count() {
            0 => "The latest rejudging changed no rank.".to_owned(),
            moved => format!("The latest rejudging moved {}: see Who moved.", units::counted(moved as u64, "entry")),
        })
    }

    pub(super) fn add_moves(&self, page: &mut Document) {
        let changes = self.changes();
        if !changes.is_empty() {
            add_tables(page.heading("Who moved"), changes, "Who moved in the AVR class");
        }
        self.add_changed_boards(page);
    }

    /// Says which rule of the latest rejudging changed which boards.
    pub(super) fn add_changed_boards(&self, page: &mut Document) {
        if let Some(revision) = self.contest.revisions.last().filter(|last| !last.changed_boards.is_empty()) {
            page.heading("What the new rules changed").list(revision.changed_boards.iter().map(changed_in_words));
        }
    }

    /// What the latest rejudging did to one entry.
    pub(super) fn move_in_words(&self, standing: &Standing) -> Option<String> {
        let former = self.former_place(standing)?;
        let what = match former.rank.zip(standing.rank)? {
            (old, new) if old == new => format!("left this entry at rank {new}"),
            (old, new) => format!("moved this entry from rank {old} to rank {new}"),
        };
        let why = if former.why.is_empty() { String::new() } else { format!(": {}", former.why) };
        Some(format!("The latest rejudging {what}{why}."))
    }
}

fn rule_in_words(faults: &[String]) -> String {
    format!("the {} {}", if faults.len() == 1 { "rule" } else { "rules" }, listed(faults))
}

fn changed_in_words(changed: &ChangedBoards) -> String {
    let ChangedBoards { was, now, .. } = changed;
    let mut text = format!("{} changed {}", rule_in_words(&changed.faults), units::counted(changed.boards, "board"));
    text += &format!(" from {was} to {now}");
    if !changed.lines.is_empty() {
        let lead = if changed.lines.len() as u64 == changed.boards { ":" } else { ", such as" };
        text += &format!("{lead} {}", lines(&changed.lines));
    }
    sentence(&text)
}

fn former_place(Move { old, why, .. }: &Move) -> FormerPlace {
    FormerPlace { entry: old.entry.name.clone(), rank: old.rank, points: old.points, why: in_words(why) }
}

fn add_tables(document: &mut Document, changes: Vec<Change>, avr_heading: &str) {
    let (host, avr): (Vec<_>, Vec<_>) = changes.into_iter().partition(|(new, _)| new.entry.class == Class::Host);
    if !host.is_empty() {
        document.table(table(&host));
    }
    if !avr.is_empty() {
        document.heading(avr_heading).table(table(&avr));
    }
}

fn table(changes: &[Change]) -> Table {
    let rank = |rank: Option<usize>| rank.map_or(Cell::text("-"), |rank| Cell::count(rank as u64));
    Table::of(changes)
        .number("Rank", |(new, _)| rank(new.rank))
        .number("Was", |(_, old)| rank(old.rank))
        .column(Column::text("Move").minor(), |(new, old)| match old.rank.zip(new.rank) {
            Some((old, new)) if new < old => Cell::text(format!("up {}", old - new)),
            Some((old, new)) if new > old => Cell::text(format!("down {}", new - old)),
            _ => Cell::default(),
        })
        .column("Entry", |(new, _)| Cell::text(&new.entry.name))
        .minor_number("Points", |(new, _)| cells::count(new.rank.map(|_| new.points)))
        .minor_number("Were", |(_, old)| cells::count(old.rank.map(|_| old.points)))
        .column("Why", |(_, old)| Cell::text(&old.why))
        .build()
}

fn in_words(reasons: &[Reason]) -> String {
    let words = |reason: &Reason| match *reason {
        Reason::Points(ref cause, gain) => {
            let cause = match cause {
                Cause::Miscount => "the record's own miscount",
                Cause::UnscoredLines => "the unscored lines",
                Cause::Rule(faults) => &rule_in_words(faults),
                Cause::Scoring => "the scoring",
            };
            format!("{}{} from {cause}", if gain < 0 { '-' } else { '+' }, units::count(gain.unsigned_abs() as u64))
        }
        Reason::WrongAnswers { was, now } => format!("{} wrong, was {}", units::count(now), units::count(was)),
        Reason::Decision(shared @ Decision::Shared(_)) => format!("now {shared}"),
        Reason::Decision(decision) => format!("now decided by {decision}"),
        Reason::OthersFell => "others fell behind it".to_owned(),
        Reason::OthersRose => "others passed it".to_owned(),
    };
    reasons.iter().map(words).join("; ")
}
