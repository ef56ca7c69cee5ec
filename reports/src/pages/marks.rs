//! An entry's marks in words: the arithmetic that the private page and `check --kit` show, and a short note.

use boardjudge_solvers::Fault;
use itertools::Itertools;

use super::findings::offence;
use crate::analysis::marks::{Cause, Marks, Paced, Placing, hundredths};
use crate::document::{Document, units};
use crate::record::{BoardKind, FailedTest, KindCount};

/// So many causes of lost marks are named in a note.
const NOTED_LOSSES: usize = 2;

impl Marks {
    /// Adds how the marks were reached.
    pub fn add_arithmetic(&self, page: &mut Document) {
        let mut facts = vec![("Correctness", self.correctness_in_words())];
        facts.extend(self.losses.iter().map(|loss| {
            let marks = (loss.marks * 100.0 - 1e-9).ceil() / 100.0;
            ("Lost", format!("{marks} marks for {}", loss.cause.in_words()))
        }));
        let most = self.scheme.most_for_speed();
        match (self.pace, self.why_no_speed()) {
            (Paced::Placed(placing), _) => facts.extend(self.speed_facts(placing)),
            (_, Some(reason)) => facts.push(("Speed", format!("0 of {most}: {reason}"))),
            _ => {}
        }
        page.facts(facts);
    }

    fn correctness_in_words(&self) -> String {
        let marks = format!("{} of {}", hundredths(self.correctness), self.scheme.correctness);
        if self.losses.is_empty() { format!("{marks}: no scored answer is wrong") } else { marks }
    }

    fn why_no_speed(&self) -> Option<&'static str> {
        Some(match self.pace {
            Paced::NotGraded | Paced::Placed(_) => return None,
            Paced::NotCorrect => "only a correct entry earns marks for speed",
            Paced::Untimed => "no time, so no marks for speed",
            Paced::FailedWhenTimed => "it failed or answered wrongly when it was timed, so no marks for speed",
            Paced::OtherClock => "a whole program, so no marks for speed",
        })
    }

    fn speed_facts(&self, placing: Placing) -> Vec<(&'static str, String)> {
        let scheme = &self.scheme;
        let fast = &scheme.pace_setter;
        let most = scheme.most_for_speed();
        let mut time = format!(
            "{} a board; in the same rounds, {fast} took {}",
            units::duration(placing.own),
            units::duration(placing.full)
        );
        let arithmetic = match scheme.scale.as_ref().zip(placing.zero) {
            Some((scale, zero)) => {
                time += &format!(" and {} took {}", scale.zero_at, units::duration(zero));
                let [own, zero, full] = [placing.own / placing.allowance, zero, placing.full].map(units::figure);
                format!("{most} × ln({zero} / {own}) / ln({zero} / {full}), kept between 0 and {most}")
            }
            None => {
                format!("the tier of {} times as long as {fast}", units::figure(placing.tier_ratio / placing.allowance))
            }
        };
        let mut facts = vec![("Speed", format!("{} of {most}: {arithmetic}", hundredths(self.speed))), ("Time", time)];
        if placing.allowance != 1.0 {
            facts.push(("Allowance", format!("times in this language are divided by {}", placing.allowance)));
        }
        if self.speed < most {
            facts.push(("Twice as fast", format!("would earn {} for speed", hundredths(placing.marks(scheme, 2.0)))));
        }
        facts
    }

    /// The dearest mistakes and the time, as parts of a grade's note.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = self.losses.iter().take(NOTED_LOSSES).map(|loss| loss.cause.in_words()).collect_vec();
        if let more @ 1.. = self.losses.len().saturating_sub(NOTED_LOSSES) {
            remarks.push(format!("{} of mistake", units::counted(more as u64, "more kind")));
        }
        match self.pace {
            Paced::Placed(placing) => {
                let ratio = if self.scheme.scale.is_some() { placing.own / placing.full } else { placing.tier_ratio };
                remarks.push(format!("{} times as long as {}", units::figure(ratio), self.scheme.pace_setter));
                remarks.extend((placing.allowance != 1.0).then(|| format!("time divided by {}", placing.allowance)));
            }
            Paced::NotCorrect => {}
            _ => remarks.extend(self.why_no_speed().map(str::to_owned)),
        }
        remarks
    }
}

impl Cause {
    fn in_words(&self) -> String {
        let of = |wrong: u64, boards: u64| format!("{} of {} wrong", units::count(wrong), units::count(boards));
        match self {
            Self::Answers { wrong, boards } => of(*wrong, *boards),
            Self::Kind(KindCount { kind, boards, wrong }) => {
                format!("{} among {}", of(*wrong, *boards), boards_of(*kind))
            }
            Self::Run(status) => format!("the status {status} on the contest's boards"),
            Self::Test(FailedTest { name, status }) => format!("the status {status} in the test of {name}"),
        }
    }
}

/// The boards of a kind, in words.
pub(super) fn boards_of(kind: BoardKind) -> String {
    match kind {
        BoardKind::Valid => "valid boards with no check".to_owned(),
        BoardKind::Check(piece) => {
            let names = [('Q', "queen"), ('R', "rook"), ('B', "bishop"), ('N', "knight"), ('P', "pawn")];
            format!("checks by a {}", names.iter().find(|name| name.0 == piece).map_or("king", |name| name.1))
        }
        BoardKind::Fault(Fault::Length) => offence(Fault::Length).to_owned(),
        BoardKind::Fault(fault) => format!("boards with {}", offence(fault)),
        BoardKind::SeveralFaults => "boards with several faults".to_owned(),
    }
}
