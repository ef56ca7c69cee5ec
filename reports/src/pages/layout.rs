//! The names of the files that a record gives.
//!
//! A command asks for them before it measures, so that it can refuse a folder in which a user's file is in the way.

use crate::record::Command;

/// The folder, inside a contest's run folder, of what is safe to publish.
pub const PUBLIC: &str = "public";

/// The figures of a run, for the services that track benchmarks.
pub const EXPORTS: [&str; 2] = ["github-benchmark.json", "bencher.json"];

/// A part of a record that has a page of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A contest's ranks.
    Leaderboard,
    /// Times of solvers and entries.
    Bench,
    /// Firmware measurements.
    Avr,
    /// Instruction counts.
    Instructions,
    /// Profiles.
    Profile,
    /// An entry through a range of commits.
    History,
    /// Games.
    Match,
}

impl Part {
    pub(super) const ALL: [Self; 7] =
        [Self::Leaderboard, Self::History, Self::Bench, Self::Avr, Self::Instructions, Self::Profile, Self::Match];

    /// The name of its page without the extension.
    pub(super) fn stem(self) -> &'static str {
        match self {
            Self::Leaderboard => "leaderboard",
            Self::Bench => "bench",
            Self::Avr => "avr",
            Self::Instructions => "instructions",
            Self::Profile => "profile",
            Self::History => "history",
            Self::Match => "match",
        }
    }

    /// Every file that its report may have.
    pub fn files(self) -> Vec<String> {
        let further: &[&str] = match self {
            Self::Avr => &["avr-profile.csv", "avr-boards.csv", "avr-positions.csv", "avr-moves.csv"],
            Self::Match => &["games.csv", "games.pgn"],
            Self::Leaderboard => &["feedback/*.html"],
            Self::Bench | Self::Instructions | Self::Profile | Self::History => &[],
        };
        let own = ["html", "md", "csv"].map(|extension| format!("{}.{extension}", self.stem()));
        own.into_iter().chain(further.iter().map(|&name| name.to_owned())).collect()
    }
}

impl Command {
    /// The parts that its record may have without any flag. Flags of `bench` add counts and profiles.
    pub fn parts(self) -> &'static [Part] {
        match self {
            Self::Judge | Self::Score => &[Part::Leaderboard],
            Self::Demo | Self::Rejudge => &[Part::Leaderboard, Part::Bench, Part::Avr],
            Self::Bench | Self::Compare => &[Part::Bench],
            Self::Avr => &[Part::Avr, Part::Profile],
            Self::Match => &[Part::Match],
        }
    }

    /// Glob patterns for what [`files`](super::files) gives for a record with those parts.
    pub fn files(self) -> Vec<String> {
        let parts = self.parts();
        let mut files = vec!["index.html".to_owned()];
        files.extend(parts.iter().flat_map(|part| part.files()));
        if parts.contains(&Part::Leaderboard) {
            files.extend(files.clone().iter().map(|page| format!("{PUBLIC}/{page}")));
        }
        // These records name their entrants, and each entrant gets a private page.
        if matches!(self, Self::Judge | Self::Rejudge | Self::Demo) {
            files.extend(["private/*.html", "private.csv"].map(str::to_owned));
        }
        if parts != [Part::Leaderboard] {
            files.extend(EXPORTS.map(str::to_owned));
        }
        files
    }
}

/// Whether one of boardjudge's own files is a page of a run, and not its data or a report that lies beside it.
pub fn is_page(name: &str) -> bool {
    let first_word = name.split(['/', '.', '-']).next().unwrap_or_default();
    let others = [PUBLIC, "private", "feedback", "index", "games"];
    Part::ALL.map(Part::stem).contains(&first_word) || others.contains(&first_word)
}
