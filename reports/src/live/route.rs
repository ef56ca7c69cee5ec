//! Every address of a live contest. Pages make their links from these, and the server reads them back.

use std::fmt;

/// A number is the ID of a version. No part of an address is ever taken for the name of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    Leaderboard,
    LeaderboardCsv,
    /// A personal link or the join link, with its token.
    Link(String),
    SignOut,
    Home,
    Statement,
    Kit,
    Submit,
    Version(usize),
    /// With the file's place among those of the version.
    File(usize, usize),
    EnterAgain(usize),
    Profile(usize),
    ApiSubmit,
    ApiVersion(usize),
    Organiser,
    /// The leaderboard with real names, which no freeze stops.
    TrueLeaderboard,
    /// With the [`file_stem`](crate::record::file_stem) of an entrant's ID.
    Entrant(String),
    /// With that of a person's ID.
    NewLink(String),
    /// Opens or closes the join link.
    Joining,
}

impl Route {
    pub fn parse(path: &str) -> Option<Self> {
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        Some(match parts[..] {
            [] => Self::Leaderboard,
            ["leaderboard.csv"] => Self::LeaderboardCsv,
            ["link", token] => Self::Link(token.to_owned()),
            ["sign-out"] => Self::SignOut,
            ["me"] => Self::Home,
            ["statement"] => Self::Statement,
            ["kit.zip"] => Self::Kit,
            ["submissions"] => Self::Submit,
            ["submissions", id] => Self::Version(id.parse().ok()?),
            ["submissions", id, "files", place] => Self::File(id.parse().ok()?, place.parse().ok()?),
            ["submissions", id, "again"] => Self::EnterAgain(id.parse().ok()?),
            ["submissions", id, "profile"] => Self::Profile(id.parse().ok()?),
            ["api", "submissions"] => Self::ApiSubmit,
            ["api", "submissions", id] => Self::ApiVersion(id.parse().ok()?),
            ["organiser"] => Self::Organiser,
            ["organiser", "leaderboard"] => Self::TrueLeaderboard,
            ["organiser", "entrants", stem] => Self::Entrant(stem.to_owned()),
            ["organiser", "links", stem] => Self::NewLink(stem.to_owned()),
            ["organiser", "join"] => Self::Joining,
            _ => return None,
        })
    }
}

/// The path, from the top of the site.
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaderboard => write!(f, "/"),
            Self::LeaderboardCsv => write!(f, "/leaderboard.csv"),
            Self::Link(token) => write!(f, "/link/{token}"),
            Self::SignOut => write!(f, "/sign-out"),
            Self::Home => write!(f, "/me"),
            Self::Statement => write!(f, "/statement"),
            Self::Kit => write!(f, "/kit.zip"),
            Self::Submit => write!(f, "/submissions"),
            Self::Version(id) => write!(f, "/submissions/{id}"),
            Self::File(id, place) => write!(f, "/submissions/{id}/files/{place}"),
            Self::EnterAgain(id) => write!(f, "/submissions/{id}/again"),
            Self::Profile(id) => write!(f, "/submissions/{id}/profile"),
            Self::ApiSubmit => write!(f, "/api/submissions"),
            Self::ApiVersion(id) => write!(f, "/api/submissions/{id}"),
            Self::Organiser => write!(f, "/organiser"),
            Self::TrueLeaderboard => write!(f, "/organiser/leaderboard"),
            Self::Entrant(stem) => write!(f, "/organiser/entrants/{stem}"),
            Self::NewLink(stem) => write!(f, "/organiser/links/{stem}"),
            Self::Joining => write!(f, "/organiser/join"),
        }
    }
}
