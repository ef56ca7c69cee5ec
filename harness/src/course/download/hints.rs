//! What helps to read a download whose names can be split in several ways.

use std::collections::HashSet;

use crate::course::index::Index;
use crate::course::people::without_zeros;
use crate::course::spelling::in_file_name;

pub(in crate::course) struct Hints {
    /// What the names of clones start with, from the command line or from an earlier import.
    pub(super) assignment: Option<String>,
    pub(super) deadline: Option<i64>,
    has_roster: bool,
    ids: HashSet<String>,
    teams: HashSet<String>,
}

impl Hints {
    pub(in crate::course) fn new(index: &Index, assignment: Option<&str>, deadline: Option<i64>) -> Self {
        let roster = &index.students;
        let teams = roster.iter().flat_map(|student| [&student.team, &student.group]).flatten();
        Self {
            assignment: assignment.map(str::to_owned),
            deadline,
            has_roster: index.has_roster(),
            ids: roster.iter().flat_map(|student| student.person.ids()).map(without_zeros).collect(),
            teams: teams.map(|team| in_file_name(team)).filter(|team| !team.is_empty()).collect(),
        }
    }

    pub(super) fn has_roster(&self) -> bool {
        self.has_roster
    }

    pub(super) fn has_id(&self, id: &str) -> bool {
        self.ids.contains(&without_zeros(id))
    }

    pub(super) fn has_team(&self, name: &str) -> bool {
        self.teams.contains(&in_file_name(name))
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.has_id(name) || self.has_team(name)
    }
}
