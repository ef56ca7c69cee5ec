//! The audit page, which tells the organiser how sound a contest was.

use itertools::Itertools;

use super::cells;
use super::explain::diagram;
use super::leads;
use super::method::{contest_facts, flags};
use crate::analysis::Evidence;
use crate::analysis::audit::{Audit, BuggyScore, Coverage, Disputes, Place, Podium};
use crate::document::text::{listed, shortened};
use crate::document::{Cell, Column, Document, Table, Tone, units};
use crate::record::Record;

/// How many disputed boards are shown.
const LISTED: usize = 12;

impl Audit {
    /// The findings in words and tables. It shows boards, so it is not for publishing while they are secret.
    pub fn document(&self, run: &Record, evidence: &Evidence) -> Document {
        let contest = run.contest_or_empty();
        let mut document = Document::new(format!("Audit of {}", contest.title));
        document.subtitle(format!("{}, {} rules, {} scoring", run.extent(), run.rules, contest.scoring));
        document.answer(self.answer()).warnings(flags(contest)).highlights(self.highlights());
        leads::add_leads(&mut document, &self.leads);
        document.heading("Answers that ignore the board").table(self.constant_table());
        add_disputes(&mut document, &self.disputes, evidence);
        add_podiums(&mut document, &self.podiums);
        add_coverage(&mut document, &self.coverage);
        document.end_summary().heading("Method").facts(contest_facts(run, contest));
        document
    }

    fn answer(&self) -> String {
        let key = match self.disputes.outvoted.len() {
            _ if self.disputes.strong_entries.len() < 2 => "Too few entries are strong to vote on the key".to_owned(),
            0 => "The strong entries never outvote the key".to_owned(),
            boards => format!("The strong entries outvote the key on {}", units::counted(boards as u64, "board")),
        };
        let ((changed, others), bugs) = (podium_changes(&self.podiums), self.coverage.buggy_validators.len());
        let copies = leads::summary(&self.leads);
        format!(
            "{copies} {key}, the podium changes under {changed} of {others} other readings, and the boards expose {} of {bugs} \
             typical mistakes.",
            bugs - self.coverage.unpunished.len()
        )
    }

    fn highlights(&self) -> [[String; 3]; 4] {
        let best = self.constant_answers.iter().map(|constant| constant.points).max().unwrap_or(0);
        let voters =
            format!("by most of {}", units::counted(self.disputes.strong_entries.len() as u64, "strong entry"));
        let (changed, others) = podium_changes(&self.podiums);
        let (bugs, unpunished) = (self.coverage.buggy_validators.len(), self.coverage.unpunished.len());
        [
            ["One letter earns".to_owned(), units::share(best, self.max_points), "of the points, at best".to_owned()],
            ["Boards outvoted".to_owned(), units::count(self.disputes.outvoted.len() as u64), voters],
            ["Podium changes".to_owned(), changed.to_string(), format!("under {others} other readings")],
            ["Mistakes exposed".to_owned(), (bugs - unpunished).to_string(), format!("of {bugs} typical ones")],
        ]
    }

    fn constant_table(&self) -> Table {
        Table::of(&self.constant_answers)
            .column("Answers", |one| Cell::text(format!("all-{}", one.answer)))
            .number("Points", |one| Cell::count(one.points))
            .number("Of the maximum", |one| cells::share(one.points, self.max_points))
            .number("Entries beaten", |one| Cell::count(one.entries_beaten))
            .build()
    }
}

fn add_disputes(document: &mut Document, disputes: &Disputes, evidence: &Evidence) {
    document.heading("Boards where most strong entries outvote the key");
    let strong = disputes.strong_entries.len();
    if strong < 2 {
        document.paragraph("There is no vote: fewer than two entries are strong.");
        return;
    } else if disputes.outvoted.is_empty() {
        document.paragraph(format!("None, among {strong} strong entries."));
        return;
    }
    let (all, shown) = (disputes.outvoted.len(), &disputes.outvoted[..disputes.outvoted.len().min(LISTED)]);
    let more = if all > LISTED { format!(" These are the first {LISTED}; --json has all.") } else { String::new() };
    document.paragraph(format!("{}, among {strong} strong entries.{more}", units::counted(all as u64, "board")));
    let presets = |names: &[String]| if names.is_empty() { "no preset".to_owned() } else { listed(names) };
    let table = Table::of(shown)
        .number("Line", |board| Cell::count(board.line as u64))
        .column("Key", |board| Cell::text(board.key.to_string()))
        .column("Faults", |board| Cell::text(listed(board.faults.iter().map(|fault| fault.name()))))
        .column("They say", |board| Cell::text(board.answer.to_string()))
        .number("Votes", |board| Cell::count(board.votes as u64))
        .column("Right under", |board| Cell::text(presets(&board.right_under)));
    document.table(table.build()).chessboards(shown.iter().map(|board| {
        let title = format!("Line {}: the key says {}, they say {}", board.line, board.key, board.answer);
        diagram(evidence, board.line - 1, title)
    }));
}

/// How many of the other podiums differ from the contest's own, and how many others there are.
fn podium_changes(podiums: &[Podium]) -> (usize, usize) {
    (podiums.iter().filter(|podium| podium.changed).count(), podiums.len() - 1)
}

fn add_podiums(document: &mut Document, podiums: &[Podium]) {
    document.heading("The podium under other rules and scoring").paragraph(match podium_changes(podiums) {
        (0, others) => format!("It is the same under all {others} other readings."),
        (changed, others) => {
            format!("It changes under {changed} of {others} other readings. Saved times are used.")
        }
    });
    let table = Table::of(podiums)
        .column("Rules", |podium| Cell::text(&podium.rules))
        .column("Scoring", |podium| Cell::text(&podium.scoring))
        .column("Podium", |podium| match podium.changed {
            _ if std::ptr::eq(podium, &podiums[0]) => Cell::text("as judged").tone(Tone::Strong),
            true => Cell::text("changes").tone(Tone::Doubtful),
            false => Cell::text("same").tone(Tone::Quiet),
        })
        .column("Places", |podium| Cell::text(names(podium, false)))
        .column("AVR class", |podium| Cell::text(names(podium, true)));
    document.table(table.build().unsortable());
}

fn names(podium: &Podium, avr: bool) -> String {
    let places: Vec<&Place> = podium.places.iter().filter(|place| place.avr == avr).collect();
    let rank = |sharing: &[&Place]| {
        let names = sharing.iter().take(3).map(|place| shortened(&place.entry, 24)).join(", ");
        let more = if sharing.len() > 3 { format!(" and {} more", sharing.len() - 3) } else { String::new() };
        format!("{}. {names}{more}", sharing[0].rank)
    };
    places.chunk_by(|a, b| a.rank == b.rank).map(rank).join("; ")
}

fn add_coverage(document: &mut Document, coverage: &Coverage) {
    let all = coverage.buggy_validators.len();
    document.heading("Typically buggy validators");
    if coverage.unpunished.is_empty() {
        document.paragraph(format!("The dataset exposes all {all}."));
    } else {
        document.warning(format!(
            "{} of {all} would go unpunished: {}. Boards from boardjudge generate are made to expose them.",
            coverage.unpunished.len(),
            listed(&coverage.unpunished)
        ));
    }
    let table = Table::of(&coverage.buggy_validators)
        .column("Validator", |score| Cell::text(&score.name))
        .number("Wrong", |score| Cell::count(score.wrong))
        .number("Points lost", |score| Cell::count(score.points_lost))
        .column("Result", |score| match score {
            BuggyScore { exposed: false, .. } => Cell::text("unpunished").tone(Tone::Bad),
            BuggyScore { points_lost: 0, .. } => Cell::text("exposed by false checks").tone(Tone::Good),
            _ => Cell::text("exposed").tone(Tone::Good),
        })
        .column(Column::text("Mistake").minor(), |score| Cell::text(score.mistake));
    document.table(table.build());
}
