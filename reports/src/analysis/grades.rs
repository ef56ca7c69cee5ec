//! Works out each entrant's grade: the entry's [`Marks`], less the penalty for late work, with any adjustment.

use itertools::Itertools;

use super::marks::{Marks, Paced, Placing, hundredths};
use super::ranking::Decider;
use super::{Estimate, RISK};
use crate::record::{
    Adjustment, Class, CourseTerms, Entrant, Entry, LateRule, Participation, Person, Record, Status, Tiebreak, Weighing,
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
    pub(crate) marks: Option<Marks>,
    pub(crate) penalty_percent: f64,
    pub(crate) adjustments: Vec<Adjustment>,
    pub(crate) hold: Option<Hold>,
    /// Absent if it is held, or if nothing was handed in.
    pub(crate) total: Option<f64>,
    pub(crate) most: f64,
}

/// Why a grade cannot be decided.
pub(crate) enum Hold {
    /// The import's reason, with its remedy.
    HandIn(String),
    /// The judge lacks the toolchain, as this sentence says.
    Toolchain(String),
    /// The pace-setter that should earn nothing was no slower than the one that earns all.
    NoScale,
}

/// Why a run cannot be graded, and the step that mends it.
#[derive(Debug, thiserror::Error)]
pub enum Ungradable {
    /// It holds only some of the entries.
    #[error("it is one shard of a contest; join the shards with `boardjudge merge`, and grade that run")]
    Shard,
    /// Its entries did not take the required tests.
    #[error(
        "it was judged for ranks alone; put a line `[grading]` at the end of contest.toml and judge again, which adds \
         the required tests and the pace-setters"
    )]
    NotTested,
    /// It was rejudged under other rules than those of its required tests.
    #[error("its required tests were run under other rules; set the new rules in contest.toml, and judge again")]
    OtherRules,
    /// Speed earns marks, and the run has no speed round.
    #[error(
        "speed earns marks, but its tiebreak holds no speed round; in contest.toml, set `tiebreak = \"measured\"`, \
         or `tiers = []` under [grading], and judge again"
    )]
    NoSpeedRound,
    /// Speed earns marks, and this pace-setter has no time.
    #[error(
        "speed is graded against the pace-setter {0}, which has no time in it; put a line `[grading]` at the end of \
         contest.toml, unless it has one, and judge again"
    )]
    NoPaceSetter(String),
    /// An adjustment has this ID, and nobody else does.
    #[error("[adjustments] names {0:?}, who is no entrant; use an id from `boardjudge grades`, and judge again")]
    Stranger(String),
}

impl Grades {
    /// Grades a contest by the terms in its record, or by the first release's scheme if it has none.
    pub fn of(record: &Record) -> Result<Self, Ungradable> {
        let terms = record.course.as_ref().map(|course| course.terms.clone()).unwrap_or_default();
        let entrants = record.entrants();
        if let Some(id) = terms.adjustments.keys().find(|id| !entrants.iter().any(|entrant| is_for(id, entrant))) {
            return Err(Ungradable::Stranger(id.clone()));
        }
        let grades = entrants.into_iter().map(|entrant| Grade::of(entrant, record, &terms)).try_collect()?;
        Ok(Self { title: record.contest_or_empty().title.clone(), grades, terms })
    }

    /// The terms by which they were given.
    pub fn terms(&self) -> &CourseTerms {
        &self.terms
    }

    /// Each person, with the grade of their entry.
    pub fn people(&self) -> impl Iterator<Item = (&Person, &Grade)> {
        self.grades.iter().flat_map(|grade| grade.entrant.members.iter().map(move |person| (person, grade)))
    }

    /// How many people's grades cannot be decided.
    pub fn held(&self) -> usize {
        self.people().filter(|(_, grade)| grade.hold.is_some()).count()
    }
}

impl LateRule {
    /// The share of its grade that work loses for being so many days late.
    pub(crate) fn penalty_percent(self, days_late: u32) -> f64 {
        if let Self::Penalty(percent) = self { (percent * f64::from(days_late)).min(100.0) } else { 0.0 }
    }
}

fn is_for(id: &str, entrant: &Entrant) -> bool {
    entrant.id.eq_ignore_ascii_case(id) || entrant.members.iter().any(|member| member.has_id(id))
}

impl Grade {
    pub(crate) fn of(entrant: Entrant, record: &Record, terms: &CourseTerms) -> Result<Self, Ungradable> {
        let contest = record.contest_or_empty();
        if contest.shard.is_some() {
            return Err(Ungradable::Shard);
        }
        let entry = contest.entries.iter().find(|entry| entrant.entry() == Some(&entry.name));
        let marks = entry.map(|entry| marks_of(entry, record, terms)).transpose()?;
        let hold = match (&entrant.held, entry, marks.as_ref().map(|marks| marks.pace)) {
            (Some(reason), ..) => Some(Hold::HandIn(reason.clone())),
            (_, Some(entry), _) if entry.status == Status::Unavailable => Some(Hold::Toolchain(entry.reason.clone())),
            (.., Some(Paced::Placed(placing))) if placing.is_upside_down() => Some(Hold::NoScale),
            _ => None,
        };
        let penalty_percent = terms.late.penalty_percent(entrant.days_late);
        let own = terms.adjustments.iter().filter(|(id, _)| is_for(id, &entrant));
        let adjustments = own.map(|(_, adjustment)| adjustment.clone()).collect_vec();
        let earned = marks.as_ref().map_or(0.0, |marks| marks.correctness + marks.speed);
        let added: f64 = adjustments.iter().map(|adjustment| adjustment.marks).sum();
        let most = terms.grading.most();
        let total = (earned * (100.0 - penalty_percent) / 100.0 + added).min(most).max(0.0);
        let is_missing = entrant.participation == Participation::Missing && adjustments.is_empty();
        let total = (hold.is_none() && !is_missing).then_some(total);
        Ok(Self { entrant, entry: entry.cloned(), marks, penalty_percent, adjustments, hold, total, most })
    }

    /// The grade on a scale from 0 to `most`, rounded down to hundredths. There is none for a missing hand-in, or while
    /// the grade is held.
    pub fn out_of(&self, most: f64) -> Option<f64> {
        self.total.map(|total| hundredths(total / self.most * most))
    }

    /// Whose grade it is.
    pub fn entrant(&self) -> &Entrant {
        &self.entrant
    }
}

/// The entry's marks, if the run has measured all that they need.
fn marks_of(entry: &Entry, record: &Record, terms: &CourseTerms) -> Result<Marks, Ungradable> {
    let contest = record.contest_or_empty();
    let scheme = &terms.grading;
    if scheme.weighing == Weighing::ByKind && entry.correctness.is_none() {
        return Err(Ungradable::NotTested);
    } else if entry.tested().is_some_and(|tested| tested.rules != record.rules) {
        return Err(Ungradable::OtherRules);
    }
    let marks = Marks::of(entry, scheme);
    let could_be_timed = entry.class == Class::Host && entry.status == Status::Ok && entry.scoring_ns.is_some();
    match marks.pace {
        Paced::NotGraded | Paced::NotCorrect => Ok(marks),
        _ if !could_be_timed => Ok(marks),
        _ if contest.tiebreak != Tiebreak::Measured => Err(Ungradable::NoSpeedRound),
        _ if contest.entries.iter().all(|other| other.pace.is_none()) => {
            Err(Ungradable::NoPaceSetter(scheme.pace_setter.clone()))
        }
        _ => Ok(marks),
    }
}

impl Record {
    /// Fixes the ratio that decides the tier of each newly timed entry, so that entries that share a rank get equal marks.
    ///
    /// A newcomer takes the ratio of the entries whose rank it shares, and never changes theirs.
    pub fn settle_tiers(&mut self) {
        let scheme = self.course.as_ref().map(|course| course.terms.grading.clone()).unwrap_or_default();
        let is_new = |entry: &Entry| entry.pace.as_ref().is_some_and(|pace| pace.tier_millionths.is_none());
        let standings = self.standings_by_points(Class::Host);
        let mut settled = Vec::new();
        for sharing in standings.chunk_by(|a, b| a.rank == b.rank && a.decider == Decider::Speed) {
            let entries = sharing.iter().map(|standing| standing.entry).filter(|entry| !entry.is_pace_setter());
            let (new, old): (Vec<&Entry>, Vec<&Entry>) = entries.partition(|entry| is_new(entry));
            let median = |entries: &[&Entry]| {
                let ratios = entries.iter().filter_map(|entry| Placing::of(entry, &scheme)).map(|one| one.tier_ratio);
                Estimate::median(&ratios.collect_vec(), RISK)
            };
            let ratio = median(&old).or_else(|| median(&new)).map(|ratio| (ratio.value * 1e6).round() as u64);
            settled.extend(new.iter().map(|entry| (entry.name.clone(), ratio)));
        }
        for entry in self.contest.iter_mut().flat_map(|contest| &mut contest.entries) {
            if let Some((pace, (_, ratio))) = entry.pace.as_mut().zip(settled.iter().find(|one| one.0 == entry.name)) {
                pace.tier_millionths = *ratio;
            }
        }
    }
}
