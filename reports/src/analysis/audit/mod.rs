//! Checks how sound a contest was: what guessing would earn, where strong entries disagree with the key, whether
//! the podium depends on the rules, whether the boards catch the typical mistakes, and whose work is alike.

mod copies;
mod coverage;
mod disputes;
mod fingerprint;
mod leads;
mod podium;

use boardjudge_solvers::Verdict;
pub use copies::Sources;
pub(crate) use copies::{ALIKE_PERCENT, Alike};
pub(crate) use coverage::{BuggyScore, Coverage};
pub(crate) use disputes::Disputes;
pub use fingerprint::SourceFile;
pub(crate) use leads::{Leads, Owner};
pub(crate) use podium::{Place, Podium};
use serde::Serialize;

use super::Evidence;
use crate::record::{Class, Entry, Record};

/// The findings. They serialise as the JSON form of the report.
#[derive(Serialize)]
pub struct Audit {
    pub(crate) max_points: u64,
    pub(crate) constant_answers: [ConstantAnswer; 3],
    #[serde(flatten)]
    pub(crate) disputes: Disputes,
    pub(crate) podiums: Vec<Podium>,
    #[serde(flatten)]
    pub(crate) coverage: Coverage,
    #[serde(flatten)]
    pub(crate) leads: Leads,
}

/// What one letter for every board would earn.
#[derive(Serialize)]
pub(crate) struct ConstantAnswer {
    pub(crate) answer: Verdict,
    pub(crate) points: u64,
    /// How many ranked entries have fewer points.
    pub(crate) entries_beaten: u64,
}

impl Audit {
    /// Audits a record's contest. `answers` gives an entry's saved answers.
    pub fn of<E>(
        record: &Record,
        evidence: &Evidence,
        sources: &Sources,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        let contest = record.contest_or_empty();
        let standings = record.standings(Class::Host);
        let constant_answers = Verdict::ALL.map(|answer| {
            let points = contest.scoring.points(&contest.tally(&evidence.key, &vec![Some(answer); evidence.key.len()]));
            let beaten = standings.iter().filter(|standing| standing.rank.is_some() && standing.points < points);
            ConstantAnswer { answer, points, entries_beaten: beaten.count() as u64 }
        });
        Ok(Self {
            max_points: contest.scoring.max_points(&contest.tally(&evidence.key, &[])),
            constant_answers,
            disputes: Disputes::new(contest, evidence, &standings, &answers)?,
            podiums: podium::podiums(record, evidence, &answers)?,
            coverage: Coverage::new(contest, evidence),
            leads: Leads::of(record, evidence, sources, &answers)?,
        })
    }
}
