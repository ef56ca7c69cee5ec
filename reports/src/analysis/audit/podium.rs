//! Works out the first three places under every preset of rules and scoring.

use boardjudge_solvers::{Rules, Verdict};
use itertools::Itertools;
use serde::Serialize;

use crate::analysis::Evidence;
use crate::record::{Class, Contest, Entry, Record, Scoring};

#[derive(Serialize)]
pub(crate) struct Podium {
    pub(crate) rules: String,
    pub(crate) scoring: String,
    pub(crate) changed: bool,
    pub(crate) places: Vec<Place>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Place {
    pub(crate) avr: bool,
    pub(crate) rank: usize,
    pub(crate) entry: String,
}

/// The contest's own podium, and then that of each other pair of rules and scoring.
pub(super) fn podiums<E>(
    record: &Record,
    evidence: &Evidence,
    answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
) -> Result<Vec<Podium>, E> {
    let contest = record.contest_or_empty();
    let keys = [(evidence.rules, evidence.key.as_slice())].into_iter().chain(evidence.other_keys());
    let mut readings: Vec<(Rules, &[Verdict], Contest)> =
        keys.map(|(rules, key)| (rules, key, contest.clone())).collect();
    for (index, entry) in contest.entries.iter().enumerate() {
        let letters = answers(entry)?;
        for (_, key, rescored) in &mut readings {
            rescored.entries[index].tally = contest.tally(key, &letters);
        }
    }
    let others = Scoring::PRESETS.into_iter().map(|(_, scoring)| scoring).filter(|&other| other != contest.scoring);
    let scorings: Vec<Scoring> = [contest.scoring].into_iter().chain(others).collect();
    let mut podiums: Vec<Podium> = Vec::new();
    let mut variant = record.clone();
    for (rules, _, rescored) in readings {
        for &scoring in &scorings {
            variant.contest = Some(Contest { scoring, ..rescored.clone() });
            let places = places(&variant);
            let changed = podiums.first().is_some_and(|own| own.places != places);
            podiums.push(Podium { rules: rules.to_string(), scoring: scoring.to_string(), changed, places });
        }
    }
    Ok(podiums)
}

fn places(record: &Record) -> Vec<Place> {
    let on_podium = record.all_standings().into_iter().filter_map(|standing| {
        let rank = standing.rank.filter(|&rank| rank <= 3)?;
        Some(Place { avr: standing.entry.class == Class::Avr, rank, entry: standing.entry.name.clone() })
    });
    on_podium.sorted().collect()
}
