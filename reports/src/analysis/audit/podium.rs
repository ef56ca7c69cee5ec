//! The first three places under every preset.

use boardjudge_solvers::{Rules, Verdict};
use serde::Serialize;

use crate::analysis::evidence::Evidence;
use crate::document::text::shortened;
use crate::document::{Cell, Document, Table, Tone};
use crate::record::{Class, Contest, Entry, Extensions, Scoring};

/// The contest's own podium, and then that of each other pair of rules and scoring.
#[derive(Serialize)]
pub(super) struct Podiums(Vec<Podium>);

#[derive(Serialize)]
struct Podium {
    rules: String,
    scoring: String,
    changed: bool,
    places: Vec<Place>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Place {
    avr: bool,
    rank: usize,
    entry: String,
}

impl Podiums {
    pub(super) fn new<E>(
        contest: &Contest,
        extensions: &Extensions,
        evidence: &Evidence,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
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
        for (rules, _, mut rescored) in readings {
            for &scoring in &scorings {
                rescored.scoring = scoring;
                let places = places(&rescored, extensions);
                let changed = podiums.first().is_some_and(|own| own.places != places);
                podiums.push(Podium { rules: rules.to_string(), scoring: scoring.to_string(), changed, places });
            }
        }
        Ok(Self(podiums))
    }

    fn changes(&self) -> (usize, usize) {
        (self.0.iter().filter(|podium| podium.changed).count(), self.0.len() - 1)
    }

    pub(super) fn highlight(&self) -> [String; 3] {
        let (changed, others) = self.changes();
        ["Podium changes".to_owned(), changed.to_string(), format!("under {others} other readings")]
    }

    pub(super) fn describe(&self, document: &mut Document) {
        document.heading("The podium under other rules and scoring").paragraph(match self.changes() {
            (0, others) => format!("It is the same under all {others} other readings."),
            (changed, others) => {
                format!("It changes under {changed} of {others} other readings. Saved times are used.")
            }
        });
        let mut table = Table::new(["Rules", "Scoring", "Podium", "Places", "AVR class"]).unsortable();
        for (row, podium) in self.0.iter().enumerate() {
            let verdict = match row {
                0 => Cell::text("as judged").tone(Tone::Strong),
                _ if podium.changed => Cell::text("changes").tone(Tone::Doubtful),
                _ => Cell::text("same").tone(Tone::Quiet),
            };
            let [host, avr] = [false, true].map(|avr| Cell::text(podium.names(avr)));
            table.row([Cell::text(&podium.rules), Cell::text(&podium.scoring), verdict, host, avr]);
        }
        document.table(table.without_empty_columns());
    }
}

impl Podium {
    fn names(&self, avr: bool) -> String {
        let places: Vec<&Place> = self.places.iter().filter(|place| place.avr == avr).collect();
        let rank = |sharing: &[&Place]| {
            let names: Vec<String> = sharing.iter().take(3).map(|place| shortened(&place.entry, 24)).collect();
            let more = if sharing.len() > 3 { format!(" and {} more", sharing.len() - 3) } else { String::new() };
            format!("{}. {}{more}", sharing[0].rank, names.join(", "))
        };
        places.chunk_by(|a, b| a.rank == b.rank).map(rank).collect::<Vec<_>>().join("; ")
    }
}

fn places(contest: &Contest, extensions: &Extensions) -> Vec<Place> {
    let on_podium = contest.all_standings(extensions).into_iter().filter_map(|standing| {
        let rank = standing.rank.filter(|&rank| rank <= 3)?;
        Some(Place { avr: standing.entry.class == Class::Avr, rank, entry: standing.entry.name.clone() })
    });
    let mut places: Vec<Place> = on_podium.collect();
    places.sort();
    places
}
