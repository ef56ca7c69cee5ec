//! How late a version was. The evidence may leave a range of days, and then only a rule can narrow it.

use boardjudge_reports::record::{CourseTerms, LateRule};
use itertools::Itertools;
use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;

use super::dates::{self, DAY, HOUR, MINUTE, WIDEST_OFFSET};
use super::index::{Arrival, Lateness, Version};

/// Days or parts of a day after the deadline.
#[derive(Clone, Copy)]
pub(super) struct DaysLate {
    pub(super) least: u32,
    pub(super) most: u32,
    /// Why the two may differ, or why a rule had to set them.
    pub(super) doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    /// The course system says that it was late, and not by how much.
    NoLength,
    /// Nothing tells when it came.
    NoTime,
    NoDeadline,
    /// Moodle's figure is cut too short.
    Rounded,
    /// Moodle's deadline differs from the contest's by some hours, as it would in another time zone.
    Zone,
}

/// The terms of one contest, as times.
pub(super) struct Calendar<'a> {
    terms: &'a CourseTerms,
    deadline: Option<i64>,
    /// How far the course system's clock is ahead of UTC, if anything tells.
    offset: Option<i32>,
    /// How much further ahead it would be if Moodle's deadline and the contest's are the same moment.
    possible_shift: i64,
}

impl<'a> Calendar<'a> {
    pub(super) fn new(terms: &'a CourseTerms, versions: &[Version]) -> Self {
        let written = terms.deadline.iter().chain(terms.extensions.values()).next();
        let offset = written.map(|time| Pieces::parse(time).ok().and_then(|pieces| pieces.to_numeric_offset()));
        let offset = terms.utc_offset.or(offset.map(|offset| offset.map_or(0, |offset| offset.seconds())));
        let mut calendar =
            Self { terms, deadline: terms.deadline.as_deref().and_then(seconds), offset, possible_shift: 0 };
        if terms.utc_offset.is_none() {
            let shifts = versions.iter().filter_map(|version| calendar.shift(&version.arrival)).sorted().collect_vec();
            let usual = shifts.get(shifts.len() / 2).copied();
            calendar.possible_shift = usual.filter(|shift| shift.abs() <= WIDEST_OFFSET).unwrap_or(0);
        }
        calendar
    }

    /// By how much the time of a late hand-in makes it later than Moodle says, in half hours.
    fn shift(&self, arrival: &Arrival) -> Option<i64> {
        let Arrival { lateness: Lateness::BySeconds(said), extension: None, .. } = *arrival else { return None };
        let difference = self.exact(arrival.local_time?) - self.deadline? - said;
        let step = if said >= DAY { HOUR } else { HOUR / 2 };
        Some((difference + MINUTE).div_euclid(step) * step)
    }

    fn exact(&self, local_time: i64) -> i64 {
        local_time - i64::from(self.offset.unwrap_or(0))
    }

    /// When it came, for people to read.
    pub(super) fn handed_in(&self, version: &Version) -> Option<String> {
        match version.exact_time() {
            Some(time) => dates::shown(time, 0),
            None => self.shown(version.arrival.local_time?),
        }
    }

    fn shown(&self, local_time: i64) -> Option<String> {
        self.offset
            .map_or_else(|| dates::shown_local(local_time), |offset| dates::shown(self.exact(local_time), offset))
    }

    /// An entrant's own deadline: the later of that in `contest.toml` and any that was granted in Moodle.
    pub(super) fn extension(&self, stated: Option<&String>, granted: Option<i64>) -> Option<(i64, String)> {
        let granted = granted.and_then(|time| Some((self.exact(time), self.shown(time)?)));
        let granted = granted.filter(|(time, _)| self.deadline.is_none_or(|deadline| *time > deadline));
        let stated = stated.and_then(|time| Some((seconds(time)?, time.clone())));
        granted.into_iter().chain(stated).max_by_key(|(time, _)| *time)
    }

    /// A time is set against the deadline. Without one of the two, the course system's own mark decides.
    pub(super) fn days_late(&self, version: &Version, extension: Option<i64>) -> DaysLate {
        let due = extension.or(self.deadline);
        let arrival = &version.arrival;
        // The course system counts from its own extension, and otherwise from the deadline.
        let counted_from = arrival.extension.map(|time| self.exact(time)).or(self.deadline);
        let excused = if extension.is_some() { due.zip(counted_from).map(|(due, from)| due - from) } else { Some(0) };
        match (version.exact_time().zip(due), arrival.local_time.zip(due), arrival.lateness, excused) {
            (Some((time, due)), ..) => self.between(time.saturating_sub(due), time.saturating_sub(due), None),
            (_, Some((time, due)), mark, _) => {
                let time = self.exact(time);
                // Moodle's time has no seconds, but its figure for the first hour has.
                let by_mark =
                    if let Lateness::BySeconds(by) = mark { counted_from.map(|from| from + by) } else { None };
                let time = by_mark.filter(|by_mark| (time..time + MINUTE).contains(by_mark)).unwrap_or(time);
                self.between(time - due, time - due - self.possible_shift, Some(Doubt::Zone))
            }
            (.., Lateness::OnTime, _) => self.between(0, 0, None),
            (.., Lateness::BySeconds(by), Some(excused)) => {
                let unit = [(365 * DAY, DAY), (DAY, HOUR), (HOUR, MINUTE)].into_iter().find(|(from, _)| by >= *from);
                let [least, most] = unit.map_or([by, by], |(_, unit)| [by + 1, by + unit - 1]);
                self.between(least - excused, most - excused, Some(Doubt::Rounded))
            }
            (.., Lateness::Late, Some(excused)) => match self.terms.unknown_days {
                Some(days) => self.by_rule(days, excused, Doubt::NoLength),
                None => self.between(1 - excused, i64::MAX, Some(Doubt::NoLength)),
            },
            (.., Lateness::Unknown, _) if version.exact_time().or(arrival.local_time).is_none() => {
                match self.terms.undated_days {
                    Some(days) => self.by_rule(days, excused.unwrap_or(0), Doubt::NoTime),
                    None => self.between(0, i64::MAX, Some(Doubt::NoTime)),
                }
            }
            _ => self.between(0, i64::MAX, Some(Doubt::NoDeadline)),
        }
    }

    /// Both are in seconds after the deadline, in either order.
    fn between(&self, one: i64, other: i64, doubt: Option<Doubt>) -> DaysLate {
        let grace = i64::from(self.terms.grace_minutes) * MINUTE;
        let [least, most] = [one.min(other), one.max(other)].map(|seconds| days(seconds.saturating_sub(grace)));
        DaysLate { least, most, doubt: doubt.filter(|_| least != most) }
    }

    fn by_rule(&self, stated: u32, excused: i64, doubt: Doubt) -> DaysLate {
        let late = days(i64::from(stated) * DAY - excused.max(0));
        DaysLate { least: late, most: late, doubt: Some(doubt) }
    }
}

impl DaysLate {
    /// What would settle it, if the grade depends on where in the range the truth lies.
    pub(super) fn hold(self, rule: LateRule) -> Option<String> {
        let is_decided = match rule {
            LateRule::Accept => true,
            LateRule::Penalty(percent) => percent == 0.0 || percent * f64::from(self.least) >= 100.0,
            LateRule::Refuse => self.least > 0,
        };
        let roster = "import a roster whose column `submitted` gives its time";
        Some(match self.doubt.filter(|_| !is_decided && self.least != self.most)? {
            Doubt::NoLength => {
                format!("it is marked late, but not by how much; {roster}, or set unknown_days in [late]")
            }
            Doubt::NoTime => format!(
                "nothing tells whether it was late; {roster}, or the Moodle worksheet that was downloaded with it, or \
                 set undated_days in [late]"
            ),
            Doubt::NoDeadline => "its lateness depends on the deadline; set `deadline` in contest.toml".to_owned(),
            Doubt::Rounded => format!("Moodle's figure for how late it was is too rough; {roster}"),
            Doubt::Zone => {
                "whether it was late depends on the time zone of Moodle's worksheet, whose deadline is some \
                            hours from the contest's; set utc_offset in [late]"
                    .to_owned()
            }
        })
    }

    /// For the note of a grade that is not held.
    pub(super) fn remark(self) -> Option<&'static str> {
        match (self.doubt?, self.least == self.most) {
            (Doubt::NoLength, true) => Some("marked late with no time, so unknown_days applies"),
            (Doubt::NoLength, false) => Some("marked late, by an unknown time"),
            (Doubt::NoTime, true) if self.least > 0 => Some("it has no time, so undated_days applies"),
            _ => None,
        }
    }
}

fn days(seconds: i64) -> u32 {
    u32::try_from(u64::try_from(seconds).unwrap_or(0).div_ceil(DAY.unsigned_abs())).unwrap_or(u32::MAX)
}

/// Of a time in the terms.
pub(crate) fn seconds(time: &str) -> Option<i64> {
    time.parse().ok().map(Timestamp::as_second)
}
