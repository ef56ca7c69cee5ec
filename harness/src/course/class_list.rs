//! Reads who is in the class from a roster, a Moodle worksheet or a Canvas gradebook.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use boardjudge_reports::record::Person;
use itertools::Itertools;

use super::index::{Arrival, Student};
use super::sheet::{Row, Sheet};
use super::terms::parse_time;
use super::worksheet;

/// The titles of the columns that identify a student. The first that has a value gives the main ID.
const IDS: [&str; 16] = [
    "id",
    "canvas user id",
    "github username",
    "identifier",
    "participant id",
    "user id",
    "student id",
    "sid",
    "login",
    "login id",
    "username",
    "github",
    "sis user id",
    "sis login id",
    "id number",
    "student number",
];
const EMAILS: [&str; 2] = ["email", "email address"];

pub(super) struct ClassList {
    pub(super) sheet: Sheet,
    pub(super) listings: Vec<Listing>,
}

/// What one row says.
pub(super) struct Listing {
    /// The index of its row in the sheet.
    pub(super) row: usize,
    pub(super) student: Student,
}

impl ClassList {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let is_header = |row: &Row| row.column(&IDS).or(row.column(&EMAILS)).is_some();
        let wanted =
            "a column `id`; name the column of IDs so, or download the sheet again with the site set to English";
        let mut list = Self { sheet: Sheet::read(path, is_header, wanted)?, listings: Vec::new() };
        worksheet::refuse_translated(&list.sheet)?;
        let header = &list.sheet.header;
        let is_worksheet = list.is_worksheet();
        let ids = IDS.iter().filter_map(|title| header.column(&[title])).collect_vec();
        let [email, name, first, last, own_team, systems_team, alias, group] = [
            &EMAILS[..],
            &["name", "full name", "student", "student name"],
            &["first name", "given name"],
            &["last name", "surname", "family name"],
            &["team", "team name"],
            &["group name"],
            &["alias", "public alias", "public name"],
            &["group"],
        ]
        .map(|titles| header.column(titles));
        // On GitHub Classroom's roster, `name` is from the student's profile, and `identifier` is from the teacher.
        let name = header.column(&["github username"]).and(header.column(&["identifier"])).or(name);

        let mut lines = BTreeMap::new();
        for (index, row) in list.sheet.rows.iter().enumerate() {
            let given = |column: Option<usize>| column.map(|_| row.text(column).to_owned());
            let parts = format!("{} {}", row.text(first), row.text(last));
            let name = [row.text(name), parts.trim()].into_iter().find(|name| !name.is_empty());
            let mut ids = ids.iter().map(|&column| plain_id(row.text(column))).filter(|id| !id.is_empty());
            let Some(id) = ids.next().or(Some(row.text(email)).filter(|email| !email.is_empty())) else {
                // Canvas has rows for points and posting policies, and a footnote has a single cell.
                let is_lone = row.texts().filter(|text| !text.is_empty()).count() == 1;
                if is_points_possible(row) || (name.is_none() && (is_lone || list.is_canvas())) {
                    continue;
                }
                bail!(list.sheet.error_at(row, "this student has no ID; add one, or remove the line"));
            };
            // A rule or a total below the table is no student.
            let is_id = |c: char| if is_worksheet { c.is_ascii_digit() } else { c.is_alphanumeric() };
            if name.is_none() && !id.contains(is_id) {
                continue;
            }
            if let Some(line) = lines.insert(id.to_lowercase(), row.line) {
                bail!(list.sheet.error_at(row, format!("the ID {id} is also on line {line}; keep one of them")));
            }
            let mut person = Person::new(id, name.unwrap_or(id));
            person.email = row.text(email).to_owned();
            person.other_ids = ids.map(str::to_owned).collect();
            let student = Student {
                person,
                team: given(own_team.or(systems_team)),
                hides_team: own_team.is_none(),
                alias: given(alias),
                group: given(group.filter(|_| is_worksheet)),
                is_participant: is_worksheet,
                awaited: None,
                joined_as: None,
            };
            list.listings.push(Listing { row: index, student });
        }
        if list.listings.is_empty() {
            bail!(list.sheet.error_at(header, "no student follows the header; add a line for each"));
        }
        Ok(list)
    }

    pub(super) fn is_worksheet(&self) -> bool {
        ["identifier", "grade"].iter().all(|title| self.sheet.header.column(&[title]).is_some())
    }

    pub(super) fn is_canvas(&self) -> bool {
        let titles: [&[&str]; 3] = [&["student", "last name"], &["id"], &["section"]];
        titles.iter().all(|titles| self.sheet.header.column(titles).is_some())
    }

    /// What the list says of this student's hand-in, if anything.
    pub(super) fn arrival(&self, listing: &Listing) -> Result<Option<Arrival>> {
        let row = &self.sheet.rows[listing.row];
        let mut arrival = if self.is_worksheet() { worksheet::arrival(&self.sheet, row)? } else { Arrival::default() };
        let stated = row.text(self.sheet.header.column(&["submitted", "submission time"]));
        if !stated.is_empty() {
            let time = parse_time(stated).map_err(|message| self.sheet.error_at(row, message))?;
            arrival.stated_time = Some(time.as_second());
        }
        Ok(Some(arrival).filter(|arrival| *arrival != Arrival::default()))
    }
}

pub(super) fn is_points_possible(row: &Row) -> bool {
    row.texts().any(|text| text.split_whitespace().join(" ").eq_ignore_ascii_case("points possible"))
}

/// Without Moodle's word before it, or the decimal that a data frame adds to a column of numbers with a gap.
fn plain_id(cell: &str) -> &str {
    let is_number = |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let number = cell.split_once(char::is_whitespace).filter(|(word, _)| word.eq_ignore_ascii_case("participant"));
    number.map(|(_, number)| number.trim()).or(cell.strip_suffix(".0")).filter(is_number).unwrap_or(cell)
}
