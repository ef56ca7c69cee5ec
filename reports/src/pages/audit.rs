//! The audit page, which tells the organiser how sound a contest was.

use boardjudge_solvers::Verdict;
use itertools::Itertools;

use super::cells;
use super::explain::diagram;
use super::leads;
use super::method::{contest_facts, flags};
use crate::analysis::Evidence;
use crate::analysis::audit::{Audit, BuggyScore, ConstantAnswer, Coverage, Disputes, Place, Podium};
use crate::document::text::{listed, shortened};
use crate::document::{Cell, Column, Document, Table, Tone, units};
use crate::record::{Contest, RankBy, Record};

/// How many disputed boards are shown.
const LISTED: usize = 12;

impl Audit {
    /// The findings in words and tables. It shows boards, so it is not for publishing while they are secret.
    pub fn document(&self, run: &Record, evidence: &Evidence) -> Document {
        let contest = run.contest_or_empty();
        let mut document = Document::new(format!("Audit of {}", contest.title));
        document.subtitle(format!("{}, {} rules, {} scoring", run.extent(), run.rules, contest.scoring));
        document.answer(self.answer(contest)).warnings(flags(contest)).highlights(self.highlights());
        leads::add_leads(&mut document, &self.leads);
        document
            .heading("Does guessing pay?")
            .paragraph(self.guessing(contest))
            .paragraph("A guess gives one letter for every board, without reading it: all-C answers C each time.");
        document.table(self.constant_table());
        add_disputes(&mut document, &self.disputes, evidence);
        add_podiums(&mut document, &self.podiums);
        add_coverage(&mut document, &self.coverage);
        document.end_summary().heading("Method").facts(contest_facts(run, contest));
        document
    }

    fn answer(&self, contest: &Contest) -> String {
        let guessing = match self.paying_guess() {
            _ if contest.rank_by == RankBy::Grade => "Marks decide the ranks, and points do not.".to_owned(),
            Some(guess) => format!("Guessing pays: all-{} earns {} of the points.", guess.answer, self.share(guess)),
            None => "Guessing does not pay.".to_owned(),
        };
        let key = match self.disputes.outvoted.len() {
            _ if self.disputes.strong_entries.len() < 2 => "Too few good entries confirm the key.".to_owned(),
            0 => "The good entries agree with the key.".to_owned(),
            boards => format!("Most good entries disagree with the key on {}.", units::counted(boards as u64, "board")),
        };
        let podium = match podium_changes(&self.podiums) {
            (0, _) => "The top three do not depend on the rules or the scoring.",
            _ => "Other rules or scoring would change the top three.",
        };
        let bugs = match self.coverage.unpunished.len() {
            0 => "The boards catch every common bug.".to_owned(),
            missed => format!("The boards miss {}.", units::counted(missed as u64, "common bug")),
        };
        format!("{} {guessing} {key} {podium} {bugs}", leads::summary(&self.leads))
    }

    /// The best guess, if it earns most of the points.
    fn paying_guess(&self) -> Option<&ConstantAnswer> {
        let best = self.constant_answers.iter().max_by_key(|guess| guess.points);
        best.filter(|guess| guess.points > self.max_points / 2)
    }

    fn share(&self, guess: &ConstantAnswer) -> String {
        units::share(guess.points, self.max_points)
    }

    fn guessing(&self, contest: &Contest) -> String {
        if contest.rank_by == RankBy::Grade {
            return "Points do not matter here, since grades and ranks come from marks.".to_owned();
        }
        let Some(guess) = self.paying_guess() else { return "No. No guess earns over half of the points.".to_owned() };
        let remedy = match guess.answer {
            Verdict::Check if contest.scoring.check > contest.scoring.correct => {
                "A check found outweighs the other answers: `rejudge --scoring 1,1,0,0` gives each right answer one point."
            }
            _ => "Most boards have this verdict: use boards with more of the other two.",
        };
        format!(
            "Yes. all-{} earns {} of the points, and would rank above {}. So points say little about the work. {remedy}",
            guess.answer,
            self.share(guess),
            units::counted(guess.entries_beaten, "entry"),
        )
    }

    fn highlights(&self) -> [[String; 3]; 4] {
        let best = self.constant_answers.iter().map(|constant| constant.points).max().unwrap_or(0);
        let voters = format!("by most of {}", units::counted(self.disputes.strong_entries.len() as u64, "good entry"));
        let (changed, others) = podium_changes(&self.podiums);
        let (bugs, unpunished) = (self.coverage.buggy_validators.len(), self.coverage.unpunished.len());
        [
            ["A guess earns".to_owned(), units::share(best, self.max_points), "of the points, at best".to_owned()],
            ["Boards disputed".to_owned(), units::count(self.disputes.outvoted.len() as u64), voters],
            ["Top three change".to_owned(), changed.to_string(), format!("of {others} other rules and scorings")],
            ["Bugs caught".to_owned(), (bugs - unpunished).to_string(), format!("of {bugs} common ones")],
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
    let (strong, all) = (disputes.strong_entries.len(), disputes.outvoted.len());
    let more = if all > LISTED { format!(" The first {LISTED} are below; --json has all.") } else { String::new() };
    document.heading("Is the key right?").paragraph(match all {
        _ if strong < 2 => "The entries cannot tell: fewer than two of them are good.".to_owned(),
        0 => {
            format!("Nothing speaks against it. On no board do most of the {strong} good entries give another answer.")
        }
        _ => format!(
            "Check it. On {}, most of the {strong} good entries give another answer. If other rules make that answer \
             right, the statement may have been unclear.{more}",
            units::counted(all as u64, "board")
        ),
    });
    document.paragraph(
        "The key is the list of expected answers. An entry counts as good if it is right more often than any guess, and \
         is in the upper half or has nine answers in ten right.",
    );
    if strong < 2 || all == 0 {
        return;
    }
    let shown = &disputes.outvoted[..all.min(LISTED)];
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
    document.heading("Do the top three depend on the rules?").paragraph(match podium_changes(podiums) {
        (0, others) => format!("No. They are the same under all {others} other pairs of rules and scoring."),
        (changed, others) => format!(
            "Yes. They change under {changed} of {others} other pairs of rules and scoring, so expect appeals if the \
             statement left either open."
        ),
    });
    document.paragraph("Each row scores the saved answers again, and splits ties by the saved times.");
    let table = Table::of(podiums)
        .column("Rules", |podium| Cell::text(&podium.rules))
        .column("Scoring", |podium| Cell::text(&podium.scoring))
        .column("Top three", |podium| match podium.changed {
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
    document.heading("Do the boards catch common bugs?").paragraph(match coverage.unpunished.len() {
        0 => format!("Yes, all {all}."),
        missed => format!(
            "No. An entry with one of these {missed} of {all} would lose nothing: {}. The default 10,000 boards of \
             `boardjudge generate` catch them all.",
            listed(&coverage.unpunished)
        ),
    });
    document.paragraph("Each row is a validator with one bug. It is caught if it would rank below a right one.");
    let table = Table::of(&coverage.buggy_validators)
        .column("Validator", |score| Cell::text(&score.name))
        .number("Wrong", |score| Cell::count(score.wrong))
        .number("Points lost", |score| Cell::count(score.points_lost))
        .column("Result", |score| match score {
            BuggyScore { exposed: false, .. } => Cell::text("missed").tone(Tone::Bad),
            BuggyScore { points_lost: 0, .. } => Cell::text("caught by false checks").tone(Tone::Good),
            _ => Cell::text("caught").tone(Tone::Good),
        })
        .column(Column::text("Mistake").minor(), |score| Cell::text(score.mistake));
    document.table(table.build());
}
