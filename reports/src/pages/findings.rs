//! Says in words what an entry's wrong answers have in common. No sentence names a board, so all can be published.

use std::fmt;

use boardjudge_solvers::{Fault, Verdict};

use crate::analysis::Shift;
use crate::analysis::feedback::{CheckKind, ErrorPattern, Finding, Mistake};
use crate::document::text::listed;
use crate::document::units::{count, counted};

pub(super) fn sentence(finding: &Finding) -> String {
    match *finding {
        Finding::OneLetter(letter) => format!("It answers {letter} whatever the board."),
        Finding::OtherRules { theirs, ours } => {
            let switches = theirs.switches().into_iter().zip(ours.switches());
            let names = listed(switches.filter(|(a, b)| a != b).map(|((name, _), _)| name));
            format!("Its answers are right under the {theirs} rules, which differ from {ours} in {names}.")
        }
        Finding::FormerRules { rules, times } => {
            format!("The rejudging made {} wrong that the {rules} rules had accepted.", counted(times as u64, "answer"))
        }
        Finding::Pattern { mistake, times, chances } => {
            format!("It {}: {} out of {}.", action(mistake), counted(times as u64, "time"), count(chances as u64))
        }
        Finding::Unexplained(left) => format!("That leaves {} unexplained.", counted(left as u64, "wrong answer")),
        Finding::PartlySearched => {
            format!("Those counts are of the first {} lines.", count(ErrorPattern::LINES as u64))
        }
    }
}

fn action(mistake: Mistake) -> String {
    match mistake {
        Mistake::Confuses(Verdict::Invalid, _) => "accepts invalid boards of every kind".into(),
        Mistake::Confuses(Verdict::Valid, Some(Verdict::Check)) => "answers C on valid boards with no check".into(),
        Mistake::Confuses(Verdict::Valid, _) => "rejects valid boards".into(),
        Mistake::Confuses(Verdict::Check, Some(Verdict::Valid)) => "misses checks of every kind".into(),
        Mistake::Confuses(Verdict::Check, _) => "takes a board with a check for an invalid one".into(),
        Mistake::Accepts(fault) => format!("accepts {} (the rule {fault})", offence(fault)),
        Mistake::MissesChecks(CheckKind::OnBlack) => "misses checks on the black king".into(),
        Mistake::MissesChecks(CheckKind::OnWhite) => "misses checks on the white king".into(),
        Mistake::MissesChecks(CheckKind::ByBishop) => "misses checks by bishops".into(),
        Mistake::MissesChecks(CheckKind::ByKnight) => "misses checks by knights".into(),
        Mistake::MissesChecks(CheckKind::ByPawn) => "misses checks by pawns".into(),
        Mistake::MissesChecks(CheckKind::ByQueen) => "misses checks by queens".into(),
        Mistake::MissesChecks(CheckKind::ByRook) => "misses checks by rooks".into(),
        Mistake::Typical(description) => format!("answers like a validator that {description}"),
    }
}

/// The boards that have a fault, in words.
pub(super) fn offence(fault: Fault) -> &'static str {
    match fault {
        Fault::Length => "lines that are not 64 bytes long",
        Fault::Character => "bytes that are neither a piece nor a dot",
        Fault::Kings => "a side with no king, or with several",
        Fault::Material => "too many pieces of a kind",
        Fault::Bishops => "two bishops of a side on one colour",
        Fault::AdjacentKings => "kings that touch",
        Fault::BackRankPawn => "pawns on the back rank",
        Fault::BothInCheck => "both kings in check",
        Fault::ImpossibleCheck => "checks that no last move can have given",
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (by, cause) = match self.by {
            -1 => ("one", "an answer was left out"),
            1 => ("one", "an answer too many was written"),
            -2 => ("two", "two answers were left out"),
            _ => ("two", "two answers too many were written"),
        };
        write!(f, "answers are shifted by {by} from line {}, as if {cause} there or just before", self.line)
    }
}
