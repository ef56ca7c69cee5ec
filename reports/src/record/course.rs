//! What a record holds about a course: who owns each entry, what was handed in and when, and the terms of grading.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Adjustment, EarlierResult, Entry, Grading, Record};

/// The people behind a contest's entries, and the terms that apply to them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Course {
    /// The name of the practice round, unless this is the final.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub practice: Option<String>,
    /// The terms, as they were at judging.
    pub terms: CourseTerms,
    /// Everyone who was expected, whether judged or not. Pace-setters are not among them.
    pub entrants: Vec<Entrant>,
    /// Whether it was judged for grades, so that each private page gives one.
    pub graded: bool,
    /// The entrants' results in the practice rounds before this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<EarlierResult>,
}

/// The deadline, the exceptions to it, and the grading scheme. Times are in RFC 3339.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CourseTerms {
    /// When work is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<String>,
    /// What becomes of late work.
    pub late: LateRule,
    /// How long after a deadline work is still on time.
    pub grace_minutes: u32,
    /// How late work counts as if it is marked as late and has no time. Without this, its grade is held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown_days: Option<u32>,
    /// The same for work that has neither a time nor a mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undated_days: Option<u32>,
    /// The seconds by which the course system's clock is ahead of UTC, if they are not the deadline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utc_offset: Option<i32>,
    /// Other deadlines, by the ID of an entrant or of a member of a team.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extensions: BTreeMap<String, String>,
    /// The reason for each disqualification, by ID.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub disqualified: BTreeMap<String, String>,
    /// How results become grades.
    pub grading: Grading,
    /// Manual changes of grades, by ID.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub adjustments: BTreeMap<String, Adjustment>,
}

/// What becomes of late work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LateRule {
    /// It is marked as late, and loses nothing.
    #[default]
    Accept,
    /// It loses this percentage of its grade for each day or part of a day.
    Penalty(f64),
    /// It is not judged. The last version that was on time is.
    Refuse,
}

/// The owner of an entry: one person, or a team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entrant {
    /// From the course system or the entry's file name, and never from the entry's content.
    pub id: String,
    /// What pages call the entrant: an alias, a team, or the name of its file in `entries/`.
    pub owner: String,
    /// Whether `owner` stands in for a real name, so that the entrant has to be told it.
    pub aliased: bool,
    /// The name in its `entry.toml`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    /// Those who get its grade.
    pub members: Vec<Person>,
    /// Whether it was judged.
    pub participation: Participation,
    /// Which of how many imported versions counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<(usize, usize)>,
    /// When that version was handed in, if this is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<String>,
    /// Its own deadline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<String>,
    /// Days or parts of a day after its deadline.
    pub days_late: u32,
    /// Whether a time, or the course system's mark, tells if it was late.
    pub lateness_known: bool,
    /// Why its grade cannot be decided, and what would settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<String>,
    /// Remarks for the note of its grade, such as that the hand-in is a draft.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The files as they were handed in, archives unopened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Checksum>,
    /// The source files, out of any archives.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Checksum>,
}

/// Whether an entrant was judged, or why not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Participation {
    /// As the entry with this name.
    Judged(String),
    /// Nothing was handed in, or [`Entrant::held`] says why it cannot be judged yet.
    #[default]
    Missing,
    /// Every version was late, and late work is refused.
    TooLate,
    /// For this reason.
    Disqualified(String),
}

/// A student.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    /// The course system's ID.
    pub id: String,
    /// The full name.
    pub name: String,
    /// The address, or nothing.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub email: String,
    /// Logins and student numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_ids: Vec<String>,
}

/// A file's SHA-256, as `sha256sum` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    /// Its path inside the hand-in.
    pub name: String,
    /// The digest of its bytes.
    pub sha256: String,
    /// Whether the kit has the same file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_kit: bool,
}

impl Checksum {
    /// Of a file that is not in the kit.
    pub fn new(name: String, sha256: String) -> Self {
        Self { name, sha256, in_kit: false }
    }
}

impl Person {
    /// Someone with no address and no other ID.
    pub fn new(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into(), ..Self::default() }
    }

    /// All that identifies this person. Names do not.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        [&self.id, &self.email].into_iter().chain(&self.other_ids).map(String::as_str).filter(|id| !id.is_empty())
    }

    /// Whether this is one of the person's IDs, in any case.
    pub fn has_id(&self, id: &str) -> bool {
        self.ids().any(|own| own.eq_ignore_ascii_case(id))
    }
}

impl Entrant {
    /// One who has not been judged.
    pub fn new(id: impl Into<String>, owner: impl Into<String>, members: Vec<Person>) -> Self {
        Self { id: id.into(), owner: owner.into(), members, ..Self::default() }
    }

    /// The name of its entry, if it was judged.
    pub fn entry(&self) -> Option<&str> {
        if let Participation::Judged(name) = &self.participation { Some(name) } else { None }
    }

    /// Only what everyone may know.
    fn public(&self) -> Self {
        Self {
            display_name: self.display_name.clone(),
            participation: match &self.participation {
                Participation::Disqualified(_) => Participation::Disqualified(String::new()),
                other => other.clone(),
            },
            // A classmate who has one of the files could tell from its checksum whose alias this is.
            files: if self.aliased { Vec::new() } else { self.files.clone() },
            ..Self::new(&self.owner, &self.owner, Vec::new())
        }
    }
}

impl Record {
    pub(crate) fn entrant_of(&self, entry: &Entry) -> Option<&Entrant> {
        self.course.as_ref()?.entrants.iter().find(|entrant| entrant.entry() == Some(&entry.name))
    }

    /// The recorded entrants. In a record that has none, each entry is its own owner.
    pub(crate) fn entrants(&self) -> Vec<Entrant> {
        let own_owner = |Entry { name, .. }: &Entry| Entrant {
            participation: Participation::Judged(name.clone()),
            ..Entrant::new(name, name, vec![Person::new(name, name)])
        };
        match &self.course {
            Some(course) => course.entrants.clone(),
            None => self.contest_or_empty().entries.iter().filter(|one| !one.is_pace_setter()).map(own_owner).collect(),
        }
    }

    /// A copy for public pages, with no IDs, members, lateness or reasons.
    pub(crate) fn without_personal_data(&self) -> Self {
        let mut record = self.clone();
        if let Some(course) = &mut record.course {
            course.entrants = course.entrants.iter().map(Entrant::public).collect();
            course.terms.extensions.clear();
            course.terms.disqualified.clear();
            course.terms.adjustments.clear();
            course.earlier.clear();
            course.graded = false;
        }
        record
    }
}

impl Entry {
    pub(crate) fn is_pace_setter(&self) -> bool {
        self.language == "built-in"
    }
}
