//! The saved answers under other terms: who moves, and why.

use std::collections::BTreeMap;

use boardjudge_solvers::{Rules, Verdict};
use serde_json::{Value, json};

use crate::analysis::evidence::Evidence;
use crate::analysis::ranking::{Decider, Standing};
use crate::document::text::{listed, sentence};
use crate::document::units;
use crate::document::{Cell, Column, Document, Table};
use crate::pages::leaderboard;
use crate::record::{Class, Contest, Entry, Extensions, Record, Status};

/// A contest before a change of terms, and what each step of the change did to each entry's points.
pub struct Rejudging<'a> {
    before: &'a Contest,
    rules: [Rules; 2],
    /// How the old and the new contest are ranked.
    extensions: [Extensions; 2],
    /// How many boards changed their verdict, by old verdict, new verdict and the faults that came or went.
    flips: BTreeMap<(usize, usize, String), u64>,
    causes: BTreeMap<String, Vec<(&'static str, i128)>>,
}

impl<'a> Rejudging<'a> {
    /// Counts the entries of `after`, which has the new terms, afresh from their saved answers.
    pub fn rescore<E>(
        before: &'a Contest,
        after: &mut Contest,
        [old, new]: [&Evidence; 2],
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        let (mut causes, mut tallies) = (BTreeMap::new(), Vec::new());
        for entry in &after.entries {
            let letters = answers(entry)?;
            let count = |key, contest: &Contest| contest.tally(key, &letters);
            let tally = count(&new.key, after);
            let steps = [
                ("the record's own miscount", before.scoring.points(&count(&old.key, before))),
                ("the unscored lines", before.scoring.points(&count(&old.key, after))),
                ("the rules", before.scoring.points(&tally)),
                ("the scoring", after.scoring.points(&tally)),
            ];
            let mut points = i128::from(before.scoring.points(&entry.tally));
            let gain = |(cause, now): (_, u64)| (cause, i128::from(now) - std::mem::replace(&mut points, now.into()));
            causes.insert(entry.name.clone(), steps.into_iter().map(gain).filter(|&(_, gain)| gain != 0).collect());
            tallies.push(tally);
        }
        after.entries.iter_mut().zip(tallies).for_each(|(entry, tally)| entry.tally = tally);
        let extensions = [1, 1].map(Extensions::of_format);
        Ok(Self { before, rules: [old.rules, new.rules], extensions, flips: flips(old, new), causes })
    }

    /// Ranks the old and the new contest each as its own record does, and not both as format 1 did. Call it after any
    /// new speed round.
    #[must_use]
    pub fn ranked_by(self, before: &Record, after: &Record) -> Self {
        Self { extensions: [before, after].map(|record| record.extensions.clone()), ..self }
    }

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
            changes.push(format!("{} left unscored", leaderboard::lines(&dropped)));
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
        for flag in leaderboard::flags(self.before) {
            document.warning(flag);
        }
        document.list(self.flips.iter().map(|((old, new, faults), &boards)| {
            format!(
                "{} from {} to {} ({faults})",
                units::counted(boards, "board"),
                Verdict::ALL[*old],
                Verdict::ALL[*new]
            )
        }));
        let moves = self.moves(after);
        for class in [Class::Host, Class::Avr] {
            let table = table(moves.iter().filter(|one| one.new.entry.class == class));
            if class == Class::Avr && !table.is_empty() {
                document.heading("AVR class");
            }
            if !table.is_empty() {
                document.table(table);
            }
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
                "entry": new.entry.name, "class": new.entry.class, "why": why,
                "old_rank": old.rank, "rank": new.rank, "old_points": old.points, "points": new.points,
            })
        };
        self.moves(after).into_iter().map(row).collect()
    }

    fn moves<'b>(&'b self, after: &'b Contest) -> Vec<Move<'b>> {
        let mut before: BTreeMap<&str, Standing> = self
            .before
            .all_standings(&self.extensions[0])
            .into_iter()
            .map(|standing| (standing.entry.name.as_str(), standing))
            .collect();
        let pair = |new: Standing<'b>| {
            let old = before.remove(new.entry.name.as_str())?;
            Some(Move { why: self.why(&old, &new), old, new })
        };
        after.all_standings(&self.extensions[1]).into_iter().filter_map(pair).collect()
    }

    fn why(&self, old: &Standing, new: &Standing) -> String {
        let signed =
            |gain: i128| format!("{}{}", if gain < 0 { '-' } else { '+' }, units::count(gain.unsigned_abs() as u64));
        let causes = self.causes.get(&new.entry.name).into_iter().flatten();
        let mut reasons: Vec<String> = causes.map(|&(cause, gain)| format!("{} from {cause}", signed(gain))).collect();
        let [wrong_before, wrong_now] = [old, new].map(|standing| units::count(standing.entry.tally.wrong()));
        if wrong_before != wrong_now && new.rank.is_some() {
            reasons.push(format!("{wrong_now} wrong, was {wrong_before}"));
        }
        let [step_before, step_now] = [old, new].map(|standing| leaderboard::decision(standing).0);
        if step_before != step_now {
            reasons.push(format!("now decided by {step_now}").replace("decided by shared", "shared"));
        } else if reasons.is_empty() && old.rank != new.rank {
            reasons.push(if new.rank < old.rank { "others fell behind it" } else { "others passed it" }.to_owned());
        }
        reasons.join("; ")
    }
}

struct Move<'a> {
    old: Standing<'a>,
    new: Standing<'a>,
    why: String,
}

impl Move<'_> {
    fn wants_timing(&self) -> bool {
        let ran_well = self.new.entry.status == Status::Ok && self.new.entry.scoring_ns.is_some();
        ran_well && self.new.decider == Decider::NoTime && self.old.decider != Decider::NoTime
    }
}

fn table<'a>(moves: impl Iterator<Item = &'a Move<'a>>) -> Table {
    let [rank, was, points, earlier] = ["Rank", "Was", "Points", "Were"].map(Column::number);
    let mut table = Table::new([rank, was, "Move".into(), "Entry".into(), points, earlier, "Why".into()]);
    for Move { old, new, why } in moves {
        let rank = |standing: &Standing| standing.rank.map_or(Cell::text("-"), |rank| Cell::count(rank as u64));
        let points = |standing: &Standing| standing.rank.map(|_| Cell::count(standing.points)).unwrap_or_default();
        let step = match old.rank.zip(new.rank) {
            Some((old, new)) if new < old => format!("up {}", old - new),
            Some((old, new)) if new > old => format!("down {}", new - old),
            _ => String::new(),
        };
        let name = Cell::text(&new.entry.name);
        table.row([rank(new), rank(old), Cell::text(step), name, points(new), points(old), Cell::text(why)]);
    }
    table.without_empty_columns()
}

fn flips(old: &Evidence, new: &Evidence) -> BTreeMap<(usize, usize, String), u64> {
    let mut flips = BTreeMap::new();
    for index in (0..old.key.len()).filter(|&index| old.key[index] != new.key[index]) {
        let faults = listed(old.faults[index].iter().chain(new.faults[index].iter()).map(|fault| fault.name()));
        *flips.entry((old.key[index].index(), new.key[index].index(), faults)).or_default() += 1;
    }
    flips
}
