//! Reads who is in the class from a roster, a Moodle worksheet or a Canvas gradebook.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use boardjudge_reports::record::Person;
use itertools::Itertools;
use jiff::Timestamp;
use regex_lite::Regex;

use super::sheet::{Row, Sheet};
use super::store::{Lateness, Student};
use super::terms::parse_time;

/// The titles of the columns that identify a student. The first that has a value gives the main ID.
const IDS: [&str; 14] = [
    "id",
    "github username",
    "identifier",
    "participant id",
    "user id",
    "student id",
    "sid",
    "login",
    "username",
    "github",
    "sis user id",
    "sis login id",
    "id number",
    "student number",
];
const EMAILS: [&str; 2] = ["email", "email address"];

/// Such as `3 days 2 hours late`, in the status column of a Moodle worksheet.
static LATE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"((?:\d+ \w+ )*)\blate\b").expect("it is a constant"));

pub(super) struct ClassList {
    pub(super) sheet: Sheet,
    pub(super) listings: Vec<Listing>,
}

/// What one row says.
pub(super) struct Listing {
    /// The index of its row in the sheet.
    pub(super) row: usize,
    pub(super) student: Student,
    /// What a Moodle worksheet says of the hand-in.
    pub(super) lateness: Option<Lateness>,
}

impl ClassList {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let is_header = |row: &Row| row.column(&IDS).or(row.column(&EMAILS)).is_some();
        let wanted =
            "a column `id`; name the column of IDs so, or download the sheet again with the site set to English";
        let mut list = Self { sheet: Sheet::read(path, is_header, wanted)?, listings: Vec::new() };
        let (header, is_worksheet) = (&list.sheet.header, list.is_worksheet());
        let ids = IDS.iter().filter_map(|title| header.column(&[title])).collect_vec();
        let [email, name, first, last, team, alias, group, status] = [
            &EMAILS[..],
            &["name", "full name", "student", "student name"],
            &["first name", "given name"],
            &["last name", "surname", "family name"],
            &["team", "team name", "group name"],
            &["alias", "public alias", "public name"],
            &["group"],
            &["status"],
        ]
        .map(|titles| header.column(titles));

        let (mut lines, mut spellings) = (BTreeMap::new(), BTreeMap::new());
        for (index, row) in list.sheet.rows.iter().enumerate() {
            let given = |column: Option<usize>| column.map(|_| row.text(column).to_owned());
            let mut ids = ids.iter().map(|&column| plain_id(row.text(column))).filter(|id| !id.is_empty());
            let Some(id) = ids.next().or(Some(row.text(email)).filter(|email| !email.is_empty())) else {
                // Canvas has rows for points and posting policies, and a footnote has a single cell.
                let is_lone = row.texts().filter(|text| !text.is_empty()).count() == 1;
                if is_points_possible(row) || (row.text(name).is_empty() && (is_lone || list.is_canvas())) {
                    continue;
                }
                bail!(list.sheet.error_at(row, "this student has no ID; add one, or remove the line"));
            };
            if let Some(line) = lines.insert(id.to_lowercase(), row.line) {
                bail!(list.sheet.error_at(row, format!("the ID {id} is also on line {line}; keep one of them")));
            }
            let parts = format!("{} {}", row.text(first), row.text(last));
            let name = [row.text(name), parts.trim(), id].into_iter().find(|name| !name.is_empty()).unwrap_or(id);
            let mut person = Person::new(id, name);
            (person.email, person.other_ids) = (row.text(email).to_owned(), ids.map(str::to_owned).collect());
            let group = given(group.filter(|_| is_worksheet));
            // Teams are typed by hand, and a capital letter must not split one.
            let team = given(team).map(|team| {
                let plain = team.to_lowercase().trim_end_matches('.').split_whitespace().join(" ");
                spellings.entry(plain).or_insert(team).clone()
            });
            let student = Student { person, team, alias: given(alias), group };
            let lateness = status.filter(|_| is_worksheet).map(|status| lateness(row.text(status)));
            list.listings.push(Listing { row: index, student, lateness });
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
        ["student", "id", "section"].iter().all(|title| self.sheet.header.column(&[title]).is_some())
    }

    /// When this student handed in, if the list says.
    pub(super) fn time_of(&self, listing: &Listing) -> Result<Option<Timestamp>> {
        let row = &self.sheet.rows[listing.row];
        match row.text(self.sheet.header.column(&["submitted", "submission time"])) {
            "" => Ok(None),
            time => parse_time(time).map(Some).map_err(|message| self.sheet.error_at(row, message)),
        }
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

fn lateness(status: &str) -> Lateness {
    let Some(found) = LATE.captures(status) else { return Lateness::OnTime };
    let units = [("year", 365 * 86_400), ("day", 86_400), ("hour", 3600), ("min", 60), ("sec", 1)];
    let seconds = |(count, unit): (&str, &str)| {
        let (_, seconds) = units.iter().find(|(name, _)| unit.starts_with(name))?;
        Some(i64::from(count.parse::<u16>().ok()?) * seconds)
    };
    match found[1].split_whitespace().tuples().map(seconds).sum() {
        Some(seconds @ 1..) => Lateness::BySeconds(seconds),
        _ => Lateness::Late,
    }
}
