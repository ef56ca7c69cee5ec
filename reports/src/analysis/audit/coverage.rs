//! Scores validators with known bugs, to show whether the contest's boards catch each typical mistake.

use boardjudge_solvers::{Solver, buggy};
use serde::Serialize;

use crate::analysis::Evidence;
use crate::record::{Contest, Tiebreak};

#[derive(Serialize)]
pub(crate) struct Coverage {
    /// Those whose mistake is one under the contest's rules.
    pub(crate) buggy_validators: Vec<BuggyScore>,
    pub(crate) unpunished: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct BuggyScore {
    pub(crate) name: String,
    pub(crate) mistake: &'static str,
    pub(crate) wrong: u64,
    pub(crate) points_lost: u64,
    /// Whether it would rank below a validator that is always right, whatever their times.
    pub(crate) exposed: bool,
}

impl Coverage {
    pub(super) fn new(contest: &Contest, evidence: &Evidence) -> Self {
        let right: Vec<_> = evidence.key.iter().copied().map(Some).collect();
        let full = contest.scoring.points(&contest.tally(&evidence.key, &right));
        let score = |bug: buggy::Buggy| {
            let answers: Vec<_> = bug.verdicts(evidence.rules, &evidence.lines).into_iter().map(Some).collect();
            let tally = contest.tally(&evidence.key, &answers);
            let points = contest.scoring.points(&tally);
            let loses_tie = points == full && tally.false_checks() > 0 && contest.tiebreak != Tiebreak::Claimed;
            BuggyScore {
                name: bug.name().to_owned(),
                mistake: bug.mistake(),
                wrong: tally.wrong(),
                points_lost: full.saturating_sub(points),
                exposed: points < full || loses_tie,
            }
        };
        let scores: Vec<BuggyScore> =
            buggy::all().into_iter().filter(|bug| bug.applies(evidence.rules)).map(score).collect();
        let unpunished = scores.iter().filter(|score| !score.exposed).map(|score| score.name.clone()).collect();
        Self { buggy_validators: scores, unpunished }
    }
}
