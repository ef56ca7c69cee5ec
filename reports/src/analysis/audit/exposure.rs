//! Whether the boards punish each typical mistake.

use boardjudge_solvers::{Solver, buggy};
use serde::Serialize;

use crate::analysis::evidence::Evidence;
use crate::document::text::listed;
use crate::document::{Cell, Column, Document, Table, Tone};
use crate::record::{Contest, Tiebreak};

#[derive(Serialize)]
pub(super) struct Exposure {
    /// Those whose mistake is one under the contest's rules.
    buggy_validators: Vec<Trial>,
    unpunished: Vec<String>,
}

#[derive(Serialize)]
struct Trial {
    name: String,
    mistake: &'static str,
    wrong: u64,
    points_lost: u64,
    /// Whether it would rank below a validator that is always right, whatever their times.
    exposed: bool,
}

impl Exposure {
    pub(super) fn new(contest: &Contest, evidence: &Evidence) -> Self {
        let right: Vec<_> = evidence.key.iter().copied().map(Some).collect();
        let full = contest.scoring.points(&contest.tally(&evidence.key, &right));
        let trial = |bug: buggy::Buggy| {
            let answers: Vec<_> = bug.verdicts(evidence.rules, &evidence.lines).into_iter().map(Some).collect();
            let tally = contest.tally(&evidence.key, &answers);
            let points = contest.scoring.points(&tally);
            let loses_tie = points == full && tally.false_checks() > 0 && contest.tiebreak != Tiebreak::Claimed;
            Trial {
                name: bug.name().to_owned(),
                mistake: bug.mistake(),
                wrong: tally.wrong(),
                points_lost: full.saturating_sub(points),
                exposed: points < full || loses_tie,
            }
        };
        let trials: Vec<Trial> =
            buggy::all().into_iter().filter(|bug| bug.applies(evidence.rules)).map(trial).collect();
        let unpunished = trials.iter().filter(|trial| !trial.exposed).map(|trial| trial.name.clone()).collect();
        Self { buggy_validators: trials, unpunished }
    }

    pub(super) fn highlight(&self) -> [String; 3] {
        let all = self.buggy_validators.len();
        ["Mistakes exposed".to_owned(), (all - self.unpunished.len()).to_string(), format!("of {all} typical ones")]
    }

    pub(super) fn describe(&self, document: &mut Document) {
        let all = self.buggy_validators.len();
        document.heading("Typically buggy validators");
        if self.unpunished.is_empty() {
            document.paragraph(format!("The dataset exposes all {all}."));
        } else {
            document.warning(format!(
                "{} of {all} would go unpunished: {}. Boards from boardjudge generate are made to expose them.",
                self.unpunished.len(),
                listed(&self.unpunished)
            ));
        }
        let [wrong, lost] = ["Wrong", "Points lost"].map(Column::number);
        let mut table = Table::new(["Validator".into(), wrong, lost, "Result".into(), Column::text("Mistake").minor()]);
        for trial in &self.buggy_validators {
            let result = match trial {
                Trial { exposed: false, .. } => Cell::text("unpunished").tone(Tone::Bad),
                Trial { points_lost: 0, .. } => Cell::text("exposed by false checks").tone(Tone::Good),
                _ => Cell::text("exposed").tone(Tone::Good),
            };
            let (wrong, lost) = (Cell::count(trial.wrong), Cell::count(trial.points_lost));
            table.row([Cell::text(&trial.name), wrong, lost, result, Cell::text(trial.mistake)]);
        }
        document.table(table);
    }
}
