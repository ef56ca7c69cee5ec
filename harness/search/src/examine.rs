//! The whole check of one build: the search, then a shrunk and named case for each kind of failure.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardjudge_reports::record::Status;
use boardjudge_solvers::Rules;
use boardjudge_solvers::buggy::Buggy;

use super::case::{Case, Symptom, size};
use super::search::{Found, Search, Tally};
use super::shrink::Shrinker;
use super::suites::{self, Suite};
use super::validator::{Paced, Validator};
use super::{Line, known};

/// How many boards like a contest's are among the required tests.
pub const ORDINARY_BOARDS: u64 = 10_000;
/// The time for the one long run, from which its number of boards follows.
const LONG_RUN_SECONDS: f64 = 2.0;

pub struct Finding {
    pub case: Case,
    /// The kinds of failure that it stands for.
    pub symptoms: Vec<Symptom>,
    pub known: Option<Buggy>,
    /// Whether a second run showed it too.
    pub repeats: bool,
}

/// A suite with its result.
pub struct Tried {
    pub name: &'static str,
    pub is_required: bool,
    pub size: Option<usize>,
    pub tally: Tally,
}

pub struct Examiner {
    pub rules: Rules,
    seed: u64,
    ordinary: Arc<Vec<Line>>,
}

impl Examiner {
    pub fn new(rules: Rules, seed: u64) -> Result<Self> {
        Ok(Self { rules, seed, ordinary: Arc::new(suites::generated(ORDINARY_BOARDS, seed, rules)?) })
    }

    /// Searches for about `time`. The wrong answers in `reported` are counted, but not shrunk again.
    pub fn examine(
        &self,
        validator: &dyn Validator,
        time: Duration,
        reported: &[Symptom],
    ) -> Result<(Vec<Tried>, Vec<Finding>)> {
        let deadline = Instant::now() + time;
        let (paced, hang) = Paced::new(validator, &self.ordinary)?;
        let suites = suites::all(&self.ordinary, validator.shape(), paced.boards_in(LONG_RUN_SECONDS), self.seed);
        let mut found = Found { tallies: vec![Tally::default(); suites.len()], cases: Vec::new() };
        match hang {
            Some((line, reply)) => found.add(0, Case::alone(Symptom::Failed(Status::TimeLimit), line, reply)),
            None => {
                found = Search { paced: &paced, suites: &suites, rules: self.rules, seed: self.seed, deadline }.run()?
            }
        }
        found.cases.retain(|case| case.symptom.is_failure() || !reported.contains(&case.symptom));
        let findings = self.explain(found.cases, &paced, &suites)?;
        let tried = |(suite, tally): (&Suite, Tally)| Tried {
            name: suite.name,
            is_required: suite.is_required,
            size: suite.size,
            tally,
        };
        Ok((suites.iter().zip(found.tallies).map(tried).collect(), findings))
    }

    fn explain(&self, mut cases: Vec<Case>, paced: &Paced, suites: &[Suite]) -> Result<Vec<Finding>> {
        cases.sort_by_key(|case| (!case.symptom.is_failure(), size(case.line())));
        let (mut findings, mut in_company): (Vec<Finding>, Option<usize>) = (Vec::new(), None);
        for case in cases {
            let (symptom, first_reply) = (case.symptom, case.reply.clone());
            let explains =
                |finding: &Finding| finding.known.is_some_and(|known| known::explains(known, &case, self.rules));
            let mut same = findings.iter().position(explains);
            let mut shrinker = Shrinker::new(paced, self.rules, case);
            if same.is_none() && !shrinker.isolate()? {
                // Answers that depend on other lines are wrong in every way at once, and have one cause.
                same = in_company.filter(|_| !symptom.is_failure());
                if same.is_none() {
                    in_company = in_company.or((!symptom.is_failure()).then_some(findings.len()));
                    shrinker.drop_lines()?;
                }
            }
            if let Some(same) = same {
                findings[same].symptoms.push(symptom);
                continue;
            }
            shrinker.drop_men()?;
            let Shrinker { mut case, repeats, .. } = shrinker;
            if first_reply.timed_out() {
                // It tells of the patient limit, and not of the quick one that shrinking uses.
                case.reply = first_reply;
            }
            let known = if case.lines.len() == 1 { known::name(&case, paced, suites, self.rules)? } else { None };
            match findings.iter_mut().find(|finding| known.is_some() && finding.known == known) {
                Some(finding) => finding.symptoms.push(symptom),
                None => findings.push(Finding { case, symptoms: vec![symptom], known, repeats }),
            }
        }
        Ok(findings)
    }
}
