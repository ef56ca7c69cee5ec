//! Works out each entrant's grade: marks for correctness, marks for speed, and the penalty for late work.

use boardjudge_solvers::Verdict;

use super::{Estimate, RISK};
use crate::record::{
    Class, Clock, CourseTerms, Entrant, Entry, LateRule, Participation, Person, Record, Status, Tally, Tiebreak,
};

/// The grades of one run.
pub struct Grades {
    pub(crate) title: String,
    pub(crate) terms: CourseTerms,
    pub(crate) grades: Vec<Grade>,
}

/// One entrant's grade, which each of its members gets.
pub struct Grade {
    pub(crate) entrant: Entrant,
    pub(crate) entry: Option<Entry>,
    pub(crate) correctness: f64,
    pub(crate) speed: f64,
    pub(crate) pace: Pace,
    pub(crate) penalty_percent: f64,
    /// Absent if nothing was handed in, or the judge lacks the toolchain. The teacher decides those.
    pub(crate) total: Option<f64>,
    most: f64,
}

/// How an entry's speed compares with the pace-setter's, or why it does not.
#[derive(Clone, Copy)]
pub(crate) enum Pace {
    /// Speed earns nothing in this scheme, or the entry is not perfect.
    NotConsidered,
    /// It is firmware or an answer file, or it failed a timed run.
    Untimed,
    /// It is a whole program, and the pace-setter is on the function clock.
    OtherClock,
    /// Its time as a multiple of the pace-setter's.
    Ratio(Estimate),
}

/// Why a run cannot be graded, and the step that mends it.
#[derive(Debug, thiserror::Error)]
pub enum Ungradable {
    /// It holds only some of the entries.
    #[error("it is one shard of a contest; join the shards with `boardjudge merge`, and grade that run")]
    Shard,
    /// Speed earns marks, and the run has no speed round.
    #[error(
        "speed earns marks, but its tiebreak holds no speed round; in contest.toml, set `tiebreak = \"measured\"`, \
         or `tiers = []` under [grading], and judge again"
    )]
    NoSpeedRound,
    /// Speed earns marks, and this pace-setter has no time.
    #[error(
        "speed is graded against the pace-setter {0}, which has no time in it; put a line `[grading]` at the end of \
         contest.toml, unless it has one, and judge again, which builds and scores no entry again"
    )]
    NoPaceSetter(String),
}

impl Grades {
    /// Grades a contest by the terms in its record, or by the default terms if it has none.
    pub fn of(record: &Record) -> Result<Self, Ungradable> {
        let contest = record.contest_or_empty();
        if contest.shard.is_some() {
            return Err(Ungradable::Shard);
        }
        let terms = record.course.as_ref().map(|course| course.terms.clone()).unwrap_or_default();
        let grades = record.entrants().into_iter().map(|entrant| Grade::of(entrant, record, &terms));
        Ok(Self { title: contest.title.clone(), grades: grades.collect::<Result<_, _>>()?, terms })
    }

    /// Each person, with the grade of their entry.
    pub fn people(&self) -> impl Iterator<Item = (&Person, &Grade)> {
        self.grades.iter().flat_map(|grade| grade.entrant.members.iter().map(move |person| (person, grade)))
    }
}

impl Grade {
    fn of(entrant: Entrant, record: &Record, terms: &CourseTerms) -> Result<Self, Ungradable> {
        let scheme = &terms.grading;
        let entry = record.contest_or_empty().entries.iter().find(|entry| entrant.entry() == Some(&entry.name));
        let correctness = entry.map_or(0.0, |entry| scheme.correctness * share_beyond_guessing(&entry.tally));
        let pace = match entry {
            Some(entry) if entry.tally.wrong() == 0 && !scheme.tiers.is_empty() => pace(entry, record, terms)?,
            _ => Pace::NotConsidered,
        };
        let speed = if let Pace::Ratio(ratio) = pace { scheme.speed_marks(ratio.value) } else { 0.0 };
        let penalty_percent = match terms.late {
            LateRule::Penalty(percent) => (percent * f64::from(entrant.days_late)).min(100.0),
            _ => 0.0,
        };
        let is_open = entrant.participation == Participation::Missing
            || entry.is_some_and(|entry| entry.status == Status::Unavailable);
        let total = (!is_open).then_some((correctness + speed) * (100.0 - penalty_percent) / 100.0);
        let (entry, most) = (entry.cloned(), scheme.most());
        Ok(Self { entrant, entry, correctness, speed, pace, penalty_percent, total, most })
    }

    /// The grade on a scale from 0 to `most`, rounded down to hundredths. There is none for a missing hand-in, or for
    /// one whose toolchain the judge lacks.
    pub fn out_of(&self, most: f64) -> Option<f64> {
        self.total.map(|total| hundredths(total / self.most * most))
    }

    /// Whose grade it is.
    pub fn entrant(&self) -> &Entrant {
        &self.entrant
    }
}

/// Rounds down, so that one wrong answer never rounds to full marks. The small addition undoes binary rounding.
pub(crate) fn hundredths(marks: f64) -> f64 {
    (marks * 100.0 + 1e-9).floor() / 100.0
}

/// 0 for the best constant answer and 1 for a perfect entry. Points would not do: a false check may cost none.
fn share_beyond_guessing(tally: &Tally) -> f64 {
    let guessed = Verdict::ALL.into_iter().map(|letter| tally.boards_with(letter)).max().unwrap_or(0);
    match tally.correct().saturating_sub(guessed) {
        _ if tally.wrong() == 0 => 1.0,
        0 => 0.0,
        beyond => beyond as f64 / (tally.boards() - guessed) as f64,
    }
}

/// Of a perfect entry, which ties with the pace-setter and so was timed in the same rounds.
fn pace(entry: &Entry, record: &Record, terms: &CourseTerms) -> Result<Pace, Ungradable> {
    let (contest, name) = (record.contest_or_empty(), &terms.grading.pace_setter);
    if entry.class != Class::Host || entry.status != Status::Ok || entry.scoring_ns.is_none() {
        return Ok(Pace::Untimed);
    } else if contest.tiebreak != Tiebreak::Measured {
        return Err(Ungradable::NoSpeedRound);
    }
    let is_it = |other: &&Entry| other.is_pace_setter() && other.name == *name && !other.rounds_ns.is_empty();
    let pace_setter = contest.entries.iter().find(is_it).ok_or_else(|| Ungradable::NoPaceSetter(name.clone()))?;
    Ok(match Estimate::ratio(&pace_setter.rounds(), &entry.rounds(), RISK) {
        None => Pace::Untimed,
        Some(ratio) if record.clock_of(entry) == record.clock_of(pace_setter) => Pace::Ratio(ratio),
        Some(_) if record.clock_of(entry) == Clock::Process => Pace::OtherClock,
        Some(_) => return Err(Ungradable::NoPaceSetter(name.clone())),
    })
}
