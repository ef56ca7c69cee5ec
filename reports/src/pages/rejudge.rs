//! Shows a rejudging: the terms that changed, and each entry's old and new place.

use boardjudge_solvers::Verdict;
use itertools::Itertools;
use serde_json::{Value, json};

use super::cells;
use super::method::{flags, lines};
use crate::analysis::ranking::{Decision, Standing};
use crate::analysis::rejudge::{Cause, Move, Reason, Rejudging};
use crate::document::text::{listed, sentence};
use crate::document::{Cell, Document, Table, units};
use crate::record::{Class, Contest};

impl Rejudging<'_> {
    /// Each term that differs in `after`, such as `rules from challenge to literal`.
    pub fn changes(&self, after: &Contest) -> Vec<String> {
        let before = self.before;
        let terms = [
            ("rules", self.rules.map(|rules| rules.to_string())),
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

    /// The new ranking beside the old.
    pub fn document(&self, after: &Contest) -> Document {
        let mut document = Document::new(format!("Rejudging {}", after.title));
        let changes = self.changes(after);
        document.subtitle(if changes.is_empty() {
            "No term is changed. The boards and answers match their hashes, and were counted again.".to_owned()
        } else {
            sentence(&listed(changes))
        });
        document.warnings(flags(self.before));
        document.list(self.flips.iter().map(|((old, new, faults), &boards)| {
            let (old, new) = (Verdict::ALL[*old], Verdict::ALL[*new]);
            format!("{} from {old} to {new} ({})", units::counted(boards, "board"), listed(faults))
        }));
        let moves = self.moves(after);
        let (host, avr): (Vec<_>, Vec<_>) = moves.iter().partition(|one| one.new.entry.class == Class::Host);
        if !host.is_empty() {
            document.table(table(&host));
        }
        if !avr.is_empty() {
            document.heading("AVR class").table(table(&avr));
        }
        document.paragraph(match moves.iter().filter(|one| one.old.rank != one.new.rank).count() {
            0 => "Nobody moves.".to_owned(),
            1 => "1 entry moves.".to_owned(),
            many => format!("{many} entries move."),
        });
        if moves.iter().any(Move::wants_timing) {
            document.paragraph("Some newly tied entries have no saved time. Add --contest DIR for a new speed round.");
        }
        document
    }

    /// Each entry's old and new place, for machines.
    pub fn json(&self, after: &Contest) -> Value {
        let row = |Move { old, new, why }: Move| {
            json!({
                "entry": new.entry.name, "class": new.entry.class, "why": in_words(&why),
                "old_rank": old.rank, "rank": new.rank, "old_points": old.points, "points": new.points,
            })
        };
        self.moves(after).into_iter().map(row).collect()
    }
}

fn table(moves: &[&Move]) -> Table {
    let rank = |standing: &Standing| standing.rank.map_or(Cell::text("-"), |rank| Cell::count(rank as u64));
    let points = |standing: &Standing| cells::count(standing.rank.map(|_| standing.points));
    Table::of(moves)
        .number("Rank", |one| rank(&one.new))
        .number("Was", |one| rank(&one.old))
        .column("Move", |one| match one.old.rank.zip(one.new.rank) {
            Some((old, new)) if new < old => Cell::text(format!("up {}", old - new)),
            Some((old, new)) if new > old => Cell::text(format!("down {}", new - old)),
            _ => Cell::default(),
        })
        .column("Entry", |one| Cell::text(&one.new.entry.name))
        .number("Points", |one| points(&one.new))
        .number("Were", |one| points(&one.old))
        .column("Why", |one| Cell::text(in_words(&one.why)))
        .build()
}

fn in_words(reasons: &[Reason]) -> String {
    let words = |reason: &Reason| match *reason {
        Reason::Points(cause, gain) => {
            let cause = match cause {
                Cause::Miscount => "the record's own miscount",
                Cause::UnscoredLines => "the unscored lines",
                Cause::Rules => "the rules",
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
