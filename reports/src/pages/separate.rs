//! The reports that are no part of a run, and the links that lead to them and back.

use crate::document::Document;

/// A report that a command writes beside a run's pages, or in a folder of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separate {
    /// That of `audit`.
    Audit,
    /// That of `compare`.
    Comparison,
    /// That of `compare`, seen from the folder of one of its two runs.
    ComparisonAbove,
    /// That of `report` on several runs.
    History,
    /// That of `standings`.
    Standings,
}

impl Separate {
    /// Those that have files in the folder itself.
    pub const ALL: [Self; 4] = [Self::Comparison, Self::History, Self::Standings, Self::Audit];

    /// The name of its files without the extension.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Audit => "audit",
            Self::Comparison => "compare",
            Self::ComparisonAbove => "../compare",
            Self::History => "history",
            Self::Standings => "standings",
        }
    }

    /// The name of its page.
    pub fn page(self) -> String {
        format!("{}.html", self.stem())
    }

    pub(super) fn link(self) -> [String; 3] {
        let (label, about) = match self {
            Self::Audit => ("Audit", "How sound the contest was"),
            Self::Comparison | Self::ComparisonAbove => ("Comparison", "The new version against the old"),
            Self::History => ("History", "Each figure through several runs"),
            Self::Standings => ("Standings", "Each entrant through the rounds"),
        };
        [label.to_owned(), self.page(), about.to_owned()]
    }

    /// A report's page, with the way back to the index.
    pub fn html(document: &Document) -> String {
        document.clone().navigate_to("Index", "index.html").html()
    }

    /// The `index.html` of a folder that has these reports and no run. It opens as `latest` does.
    /// `runs` names the subfolders that have a run.
    pub fn index(latest: &Document, reports: &[Self], runs: &[&str], files: &[String]) -> String {
        let mut page = Document::new("boardjudge");
        let run = |name: &&str| [format!("The {name} version"), format!("{name}/index.html"), "Its own run".to_owned()];
        page.open_like(latest).heading("Pages");
        page.links(reports.iter().map(|report| report.link()).chain(runs.iter().map(run)));
        page.heading("Files").links(files.iter().map(|name| [name.clone(), name.clone(), String::new()]));
        page.html()
    }
}
