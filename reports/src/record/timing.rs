//! What a record holds about one entry's measurement, beside its times.
//!
//! An entry is timed once, in a *heat* with a few others, and its measurement is then kept. [`Timing`] lets the ranking
//! compare it with entries of any heat. [`Pace`] is all that its marks for speed come from.

use serde::{Deserialize, Serialize};

use super::{Clock, Entry, ProcessTime, Record, WrongBoard};

/// Where and how an entry was timed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// A digest of the work and of the settings. While it stays the same, the entry is not timed again.
    pub key: String,
    /// Names the heat. The rounds of two entries pair only if this is equal.
    pub heat: String,
    /// How many pairs of entries shared the risk in that heat.
    pub pairs: usize,
    /// Its times with the machine's changes of speed taken out, which compare with those of other heats.
    pub steadied_ns: Vec<ProcessTime>,
    /// Why it has no time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The boards whose answers cost it its time. They are secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wrong: Vec<WrongBoard>,
    /// Small boards that show the same mistakes, and are not secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<WrongBoard>,
}

/// The pace-setters' times in an entry's own rounds, in the same order and unit as its `rounds_ns`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pace {
    /// How many boards each time is for.
    pub boards: u64,
    /// Of the pace-setter that earns all marks.
    pub full_ns: Vec<ProcessTime>,
    /// Of the one that earns none, if the scheme has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub zero_ns: Vec<ProcessTime>,
    /// The multiple of the first pace-setter's time that decides its tier, in millionths. It was fixed when the entry was
    /// first ranked, and is equal for the entries that shared its rank then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier_millionths: Option<u64>,
}

/// None is 0, so that any two have a ratio.
pub(crate) fn nanoseconds(times: &[ProcessTime]) -> Vec<f64> {
    times.iter().map(|time| time.0.max(1) as f64).collect()
}

impl Entry {
    /// Its times in the form that compares with those of every other entry on its clock.
    pub fn steadied(&self) -> Vec<f64> {
        let steadied = self.timing.as_ref().map(|timing| &timing.steadied_ns).filter(|times| !times.is_empty());
        nanoseconds(steadied.unwrap_or(&self.rounds_ns))
    }
}

impl Record {
    /// Before format 3, all entries were timed in one heat, and the pace-setter was one of them.
    pub(super) fn migrate_paces(&mut self) {
        let name = self.course.as_ref().map(|course| course.terms.grading.clone()).unwrap_or_default().pace_setter;
        let contest = self.contest_or_empty();
        let is_it = |entry: &&Entry| entry.is_pace_setter() && entry.name == name && !entry.rounds_ns.is_empty();
        let Some(pace_setter) = contest.entries.iter().find(is_it) else { return };
        let boards = contest.speed.as_ref().map_or(self.dataset.boards, |round| round.boards);
        let pace = Pace { boards, full_ns: pace_setter.rounds_ns.clone(), ..Pace::default() };
        let clock = self.clock_of(pace_setter);
        let clocks: Vec<Clock> = contest.entries.iter().map(|entry| self.clock_of(entry)).collect();
        for (entry, own) in self.contest.iter_mut().flat_map(|contest| &mut contest.entries).zip(clocks) {
            entry.pace = (own == clock && !entry.rounds_ns.is_empty()).then(|| pace.clone());
        }
    }
}
