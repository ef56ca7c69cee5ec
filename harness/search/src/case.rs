//! A failure as it is kept and shrunk: its kind, and the run that shows it.

use std::sync::Arc;

use boardjudge_reports::record::Status;
use boardjudge_solvers::{Fault, Rules, Verdict, reference};

use super::Line;
use super::validator::Reply;

/// A kind of failure. One smallest case is reported for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    Accepts(Fault),
    Rejects,
    FalseCheck,
    /// By this man, in upper case.
    MissedCheck(u8),
    NoAnswer,
    /// A crash, a hang or a broken limit.
    Failed(Status),
}

impl Symptom {
    /// What is wrong with an answer, if anything is.
    pub fn of(line: &[u8], answer: Option<Verdict>, rules: Rules) -> Option<Self> {
        let Some(answer) = answer else { return Some(Self::NoAnswer) };
        Some(match (reference::verdict(line, rules), answer) {
            (right, _) if right == answer => return None,
            (Verdict::Invalid, _) => Self::Accepts(reference::faults(line, rules).iter().next()?),
            (_, Verdict::Invalid) => Self::Rejects,
            (Verdict::Valid, _) => Self::FalseCheck,
            (Verdict::Check, _) => {
                let checker = reference::examine(line, rules).checks.first()?.attacker;
                Self::MissedCheck(line[checker.index()].to_ascii_uppercase())
            }
        })
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

#[derive(Clone)]
pub struct Case {
    pub symptom: Symptom,
    pub lines: Arc<Vec<Line>>,
    /// The sizes of a function's calls, as in a [`Run`](super::suites::Run).
    pub calls: Vec<usize>,
    /// The line with the wrong answer. After a failure, the likeliest culprit.
    pub target: usize,
    pub reply: Arc<Reply>,
}

impl Case {
    pub fn alone(symptom: Symptom, line: Line, reply: Reply) -> Self {
        Self { symptom, lines: Arc::new(vec![line]), calls: Vec::new(), target: 0, reply: Arc::new(reply) }
    }

    pub fn line(&self) -> &Line {
        &self.lines[self.target]
    }

    pub fn answer(&self) -> Option<Verdict> {
        self.reply.answer(self.target)
    }
}

/// Fewer men, and then a shorter line.
pub fn size(line: &[u8]) -> (usize, usize) {
    (line.iter().filter(|&&byte| byte != b'.').count(), line.len())
}
