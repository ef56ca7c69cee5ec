//! How sound a contest was: can it be gamed, is its key doubted, does its podium hang on a reading of the rules,
//! and do its boards punish the usual mistakes?

mod dissent;
mod exposure;
mod podium;

use boardjudge_solvers::Verdict;
use serde::Serialize;

use crate::analysis::evidence::Evidence;
use crate::document::units;
use crate::document::{Cell, Column, Document, Table};
use crate::pages::leaderboard;
use crate::record::{Class, Contest, Entry, Extensions, Record, Run};

/// The findings. They serialise as the JSON form of the report.
#[derive(Serialize)]
pub struct Audit {
    max_points: u64,
    constant_answers: [Constant; 3],
    #[serde(flatten)]
    dissent: dissent::Dissent,
    podiums: podium::Podiums,
    #[serde(flatten)]
    exposure: exposure::Exposure,
}

/// What one letter for every board would earn.
#[derive(Serialize)]
struct Constant {
    answer: Verdict,
    points: u64,
    /// How many ranked entries have fewer points.
    entries_beaten: u64,
}

impl Audit {
    /// Audits a record's contest. `answers` gives an entry's saved answers.
    pub fn of<E>(
        record: &Record,
        evidence: &Evidence,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        Self::of_contest(record.contest_or_empty(), &record.extensions, evidence, answers)
    }

    /// As [`Audit::of`], for a contest of format 1.
    pub fn new<E>(
        contest: &Contest,
        evidence: &Evidence,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        Self::of_contest(contest, &Extensions::of_format(1), evidence, answers)
    }

    fn of_contest<E>(
        contest: &Contest,
        extensions: &Extensions,
        evidence: &Evidence,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        let standings = contest.standings(Class::Host, extensions);
        let constant_answers = Verdict::ALL.map(|answer| {
            let points = contest.scoring.points(&contest.tally(&evidence.key, &vec![Some(answer); evidence.key.len()]));
            let beaten = standings.iter().filter(|standing| standing.rank.is_some() && standing.points < points);
            Constant { answer, points, entries_beaten: beaten.count() as u64 }
        });
        Ok(Self {
            max_points: contest.scoring.max_points(&contest.tally(&evidence.key, &[])),
            constant_answers,
            dissent: dissent::Dissent::new(contest, evidence, &standings, &answers)?,
            podiums: podium::Podiums::new(contest, extensions, evidence, &answers)?,
            exposure: exposure::Exposure::new(contest, evidence),
        })
    }

    /// The findings in words and tables. It shows boards, so it is not for publishing while they are secret.
    pub fn document(&self, run: &Run, contest: &Contest, evidence: &Evidence) -> Document {
        let mut document = Document::new(format!("Audit of {}", contest.title));
        let boards = units::counted(run.dataset.boards, "board");
        document.subtitle(format!("{boards}, {} rules, {} scoring", run.rules, contest.scoring));
        for flag in leaderboard::flags(contest) {
            document.warning(flag);
        }
        document.highlights([
            self.constant_highlight(),
            self.dissent.highlight(),
            self.podiums.highlight(),
            self.exposure.highlight(),
        ]);
        document.heading("Answers that ignore the board").table(self.constant_table());
        self.dissent.describe(&mut document, evidence);
        self.podiums.describe(&mut document);
        self.exposure.describe(&mut document);
        document.end_summary().heading("Method").facts(leaderboard::method(run, contest));
        document
    }

    fn constant_highlight(&self) -> [String; 3] {
        let best = self.constant_answers.iter().map(|constant| constant.points).max().unwrap_or(0);
        ["One letter earns".to_owned(), units::share(best, self.max_points), "of the points, at best".to_owned()]
    }

    fn constant_table(&self) -> Table {
        let figures = ["Points", "Of the maximum", "Entries beaten"].map(Column::number);
        let mut table = Table::new([Column::text("Answers")].into_iter().chain(figures));
        for &Constant { answer, points, entries_beaten } in &self.constant_answers {
            let share = Cell::number(points as f64, units::share(points, self.max_points));
            let share = share.bar(points as f64, self.max_points as f64);
            table.row([Cell::text(format!("all-{answer}")), Cell::count(points), share, Cell::count(entries_beaten)]);
        }
        table
    }
}
