//! Scores validators with known bugs, to show whether the contest's boards catch each typical mistake.

use boardjudge_solvers::{Solver, buggy};
use serde::Serialize;

use crate::analysis::Evidence;
use crate::record::{Contest, Tally, Tiebreak};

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
        let bugs: Vec<_> = buggy::all().into_iter().filter(|bug| bug.applies(evidence.rules)).collect();
        let mut tallies = vec![Tally::default(); bugs.len()];
        for index in (0..evidence.key.len()).filter(|&index| contest.scores(index)) {
            for (tally, answer) in tallies.iter_mut().zip(buggy::verdicts(&bugs, evidence.lines[index], evidence.rules))
            {
                tally.0[evidence.key[index].index()][answer.index()] += 1;
            }
        }
        let score = |(bug, tally): (buggy::Buggy, Tally)| {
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
        let scores: Vec<BuggyScore> = bugs.into_iter().zip(tallies).map(score).collect();
        let unpunished = scores.iter().filter(|score| !score.exposed).map(|score| score.name.clone()).collect();
        Self { buggy_validators: scores, unpunished }
    }
}
