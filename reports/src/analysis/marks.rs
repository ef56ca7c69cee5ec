//! The marks that one entry earns, from its own part of a record and the scheme alone.
//!
//! `grades`, the private page, `check --kit` and the Gradescope score all get them here.

use boardjudge_solvers::Verdict;
use itertools::Itertools;

use super::{Estimate, RISK};
use crate::record::timing::nanoseconds;
use crate::record::{BoardKind, Class, Entry, FailedTest, Grading, KindCount, Pace, Status, Tally, Weighing};

/// A kind costs its whole weight once this share of its boards is wrong.
const WHOLE_AT: f64 = 0.25;
/// The share of the marks for correctness that each run costs which does not end well.
const FAILURE_WEIGHT: f64 = 0.1;

/// What an entry earns, before any penalty or adjustment.
#[derive(Clone, Debug)]
pub struct Marks {
    pub(crate) scheme: Grading,
    /// For correctness.
    pub correctness: f64,
    /// For speed.
    pub speed: f64,
    /// What cost marks for correctness, dearest first.
    pub(crate) losses: Vec<Loss>,
    pub(crate) pace: Paced,
}

/// One cause of lost marks.
#[derive(Clone, Debug)]
pub(crate) struct Loss {
    pub(crate) cause: Cause,
    /// Together they can exceed the marks that there are.
    pub(crate) marks: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// So many of the contest's boards were wrong, where all boards count alike.
    Answers {
        wrong: u64,
        boards: u64,
    },
    Kind(KindCount),
    /// Its run on the contest's boards ended so.
    Run(Status),
    Test(FailedTest),
}

/// How an entry's speed compares with the pace-setters', or why it does not.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Paced {
    /// Speed earns nothing in this scheme.
    NotGraded,
    NotCorrect,
    /// It is firmware or an answer file, or it was in no heat.
    Untimed,
    /// It failed a timed run, or answered wrongly in one.
    FailedWhenTimed,
    /// It is a whole program, and the pace-setters are on the function clock.
    OtherClock,
    Placed(Placing),
}

/// The times that give the marks for speed, in nanoseconds a board.
///
/// The pace-setters' are worked out from the entry's own time and the mean ratio within a round. So the three give
/// exactly the marks, and changes in the machine's speed cancel out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placing {
    pub(crate) own: f64,
    pub(crate) full: f64,
    pub(crate) zero: Option<f64>,
    /// The number by which its language's times are divided.
    pub(crate) allowance: f64,
    /// The multiple of the fast pace-setter's time that decides its tier, before the allowance.
    pub(crate) tier_ratio: f64,
}

impl Marks {
    /// Grades one entry.
    pub fn of(entry: &Entry, scheme: &Grading) -> Self {
        let losses = match scheme.weighing {
            Weighing::ByAnswer => Vec::from_iter(loss_by_answer(&entry.tally, scheme.correctness)),
            Weighing::ByKind => losses_by_kind(entry, scheme.correctness),
        };
        let pace = match Placing::of(entry, scheme) {
            _ if scheme.pace_setters().is_empty() => Paced::NotGraded,
            _ if !losses.is_empty() => Paced::NotCorrect,
            _ if entry.class != Class::Host || entry.status != Status::Ok => Paced::Untimed,
            Some(placing) => Paced::Placed(placing),
            None if !entry.rounds_ns.is_empty() => Paced::OtherClock,
            None if entry.timing.is_some() => Paced::FailedWhenTimed,
            None => Paced::Untimed,
        };
        let correctness = (scheme.correctness - losses.iter().map(|loss| loss.marks).sum::<f64>()).max(0.0);
        let speed = if let Paced::Placed(placing) = pace { placing.marks(scheme, 1.0) } else { 0.0 };
        // The parts of a new grade add up as they are shown.
        let shown = |marks| if scheme.weighing == Weighing::ByKind { hundredths(marks) } else { marks };
        Self { scheme: scheme.clone(), correctness: shown(correctness), speed: shown(speed), losses, pace }
    }

    /// The two parts together, rounded down to hundredths.
    pub fn total(&self) -> f64 {
        hundredths(self.correctness + self.speed)
    }

    /// The most that an entry can earn.
    pub fn most(&self) -> f64 {
        self.scheme.most()
    }
}

/// Rounds down, so that one wrong answer never rounds to full marks. The small addition undoes binary rounding.
pub(crate) fn hundredths(marks: f64) -> f64 {
    (marks * 100.0 + 1e-9).floor() / 100.0
}

/// The best constant answer loses everything. Points would not do: a false check may cost none.
fn loss_by_answer(tally: &Tally, most: f64) -> Option<Loss> {
    let guessed = Verdict::ALL.into_iter().map(|letter| tally.boards_with(letter)).max().unwrap_or(0);
    let share = (tally.wrong() as f64 / (tally.boards() - guessed) as f64).min(1.0);
    let cause = Cause::Answers { wrong: tally.wrong(), boards: tally.boards() };
    (tally.wrong() > 0).then_some(Loss { cause, marks: most * share })
}

impl BoardKind {
    /// The share of the marks for correctness that the kind can cost.
    ///
    /// The valid boards and the five checks add up to 1, and so do the five rules that every preset has. So each constant
    /// answer earns nothing, and neither does one that tests only the length.
    pub(crate) fn weight(self) -> f64 {
        match self {
            Self::Valid => 0.5,
            Self::Check(_) => 0.1,
            Self::Fault(_) => 0.2,
            Self::SeveralFaults => 0.05,
        }
    }
}

/// The square root makes the first wrong boards of a kind the dearest, so that a rule that is seldom needed still costs.
fn losses_by_kind(entry: &Entry, most: f64) -> Vec<Loss> {
    let tested = entry.tested();
    let on_boards = entry.correctness.iter().flat_map(|correctness| &correctness.on_boards);
    let counts = KindCount::sum(on_boards.chain(tested.iter().flat_map(|tested| &tested.kinds)).copied());
    // On a few boards, some kinds are absent. An answer file could then earn marks with one letter.
    let is_guess = tested.is_none() && loss_by_answer(&entry.tally, 1.0).is_some_and(|loss| loss.marks == 1.0);
    if is_guess {
        return Vec::from_iter(loss_by_answer(&entry.tally, most));
    }
    let of_kinds = counts.into_iter().filter(|count| count.wrong > 0).map(|count| {
        let part = (count.wrong as f64 / count.boards as f64 / WHOLE_AT).sqrt().min(1.0);
        Loss { cause: Cause::Kind(count), marks: most * count.kind.weight() * part }
    });
    let failed_tests = tested.iter().flat_map(|tested| &tested.failed).cloned().map(Cause::Test);
    let failures = (entry.status != Status::Ok).then_some(Cause::Run(entry.status)).into_iter().chain(failed_tests);
    let of_failures = failures.map(|cause| Loss { cause, marks: most * FAILURE_WEIGHT });
    of_failures.chain(of_kinds).sorted_by(|a, b| b.marks.total_cmp(&a.marks)).collect()
}

impl Placing {
    pub(crate) fn of(entry: &Entry, scheme: &Grading) -> Option<Self> {
        let Pace { boards, full_ns, zero_ns, tier_millionths } = entry.pace.as_ref()?;
        let rounds = entry.rounds();
        let own = Estimate::median(&rounds[..rounds.len().min(full_ns.len())], RISK)?.value / (*boards).max(1) as f64;
        let beside = |times| {
            let logs = nanoseconds(times).into_iter().zip(&rounds).map(|(other, own)| (other / own).ln());
            Some(own * trimmed_mean(logs)?.exp())
        };
        let own_ratio = Estimate::ratio(&nanoseconds(full_ns), &rounds, RISK)?.value;
        Some(Self {
            own,
            full: beside(full_ns)?,
            zero: beside(zero_ns),
            allowance: scheme.allowance.get(&entry.language).copied().unwrap_or(1.0),
            tier_ratio: tier_millionths.map_or(own_ratio, |millionths| millionths as f64 / 1e6),
        })
    }

    /// What it would earn if it were `gain` times as fast.
    pub(crate) fn marks(&self, scheme: &Grading, gain: f64) -> f64 {
        let divisor = self.allowance * gain;
        match scheme.scale.as_ref().zip(self.zero.filter(|_| !self.is_upside_down())) {
            Some((scale, zero)) => {
                scale.marks * ((zero * divisor / self.own).ln() / (zero / self.full).ln()).clamp(0.0, 1.0)
            }
            None => scheme.tier_marks(self.tier_ratio / divisor),
        }
    }

    /// Whether the pace-setter that should earn nothing was no slower than the other, which leaves no scale.
    pub(crate) fn is_upside_down(&self) -> bool {
        self.zero.is_some_and(|zero| zero <= self.full)
    }
}

/// The mean without the highest and the lowest tenth, which an interruption may have spoilt.
///
/// A neighbour on the core comes and goes, and slows `table` far more than branchy code. A median would jump between the
/// grades of the two states as one round changed sides.
fn trimmed_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    let dropped = if sorted.len() > 2 { sorted.len().div_ceil(10) } else { 0 };
    let kept = &sorted[dropped..sorted.len() - dropped];
    (!kept.is_empty()).then(|| kept.iter().sum::<f64>() / kept.len() as f64)
}

#[cfg(test)]
mod tests {
    use boardjudge_solvers::{Fault, Rules};

    use super::*;
    use crate::record::{Correctness, ProcessTime, Tested};

    fn entry(wrong: impl Fn(BoardKind) -> u64) -> Entry {
        let always =
            [Fault::Length, Fault::Character, Fault::Kings, Fault::Material, Fault::Bishops, Fault::AdjacentKings];
        let kinds = "PNBRQ".chars().map(BoardKind::Check).chain(always.map(BoardKind::Fault)).chain([BoardKind::Valid]);
        let kinds = kinds.map(|kind| KindCount { kind, boards: 10_000, wrong: wrong(kind) }).collect();
        let tests = Some(Tested { rules: Rules::LITERAL, kinds, failed: Vec::new(), wrong_boards: None });
        Entry { correctness: Some(Correctness { tests, ..Correctness::default() }), ..Entry::default() }
    }

    fn timed(ns: u64, language: &str) -> Entry {
        // The machine is twice as slow in every other round.
        let times = |ns: u64| (0..20).map(|round| ProcessTime(ns << (round % 2))).collect();
        let pace = Some(Pace { boards: 1, full_ns: times(100), zero_ns: times(1600), tier_millionths: None });
        Entry { rounds_ns: times(ns), pace, language: language.to_owned(), ..entry(|_| 0) }
    }

    fn total(entry: &Entry) -> f64 {
        Marks::of(entry, &Grading::continuous()).total()
    }

    #[test]
    fn a_constant_answer_and_a_skeleton_earn_nothing_even_under_the_fewest_rules() {
        for letter in Verdict::ALL {
            assert_eq!(total(&entry(|kind| if kind.verdict() == letter { 0 } else { 10_000 })), 0.0, "{letter}");
        }
        let is_done = |kind| matches!(kind, BoardKind::Valid | BoardKind::Fault(Fault::Length));
        assert_eq!(total(&entry(|kind| if is_done(kind) { 0 } else { 10_000 })), 0.0);
    }

    #[test]
    fn a_missing_rule_costs_far_more_than_a_slip() {
        let with = |own: BoardKind, wrong| total(&entry(|kind| if kind == own { wrong } else { 0 }));
        let bishops = BoardKind::Fault(Fault::Bishops);
        assert_eq!([with(bishops, 1), with(bishops, 625), with(bishops, 10_000)], [59.76, 54.0, 48.0]);
        assert_eq!(with(BoardKind::Check('N'), 10_000), 54.0);
    }

    #[test]
    fn each_doubling_between_the_pace_setters_earns_the_same() {
        let totals = [3200, 1600, 800, 400, 200, 100, 50].map(|ns| total(&timed(ns, "c")));
        assert_eq!(totals, [60.0, 60.0, 70.0, 80.0, 90.0, 100.0, 100.0]);
    }

    #[test]
    fn no_single_round_moves_a_grade_far() {
        let with_a_neighbour_in = |rounds: usize| {
            let mut entry = timed(400, "c");
            entry.pace.as_mut().unwrap().full_ns[..rounds].iter_mut().for_each(|time| time.0 = time.0 * 3 / 2);
            total(&entry)
        };
        let totals = (0..=20).map(with_a_neighbour_in).collect_vec();
        assert_eq!((totals[0], totals[20]), (80.0, 83.42));
        assert!(totals.windows(2).all(|pair| pair[1] - pair[0] < 0.3), "{totals:?}");

        let mut interrupted = timed(400, "c");
        interrupted.rounds_ns[..2].fill(ProcessTime(1_000_000));
        assert_eq!(total(&interrupted), 80.0);
    }

    #[test]
    fn an_allowance_divides_the_times_of_its_language_alone() {
        let scheme = Grading { allowance: [("python".to_owned(), 20.0)].into(), ..Grading::continuous() };
        assert_eq!(["python", "c"].map(|language| Marks::of(&timed(8000, language), &scheme).total()), [80.0, 60.0]);
    }

    #[test]
    fn only_a_correct_entry_earns_marks_for_speed() {
        let slip = entry(|kind| u64::from(kind == BoardKind::Check('Q')));
        assert_eq!(total(&Entry { correctness: slip.correctness, ..timed(100, "c") }), 59.88);
    }
}
