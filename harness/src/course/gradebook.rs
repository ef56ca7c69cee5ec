//! Fills in the grades of a Canvas gradebook, or the grades and comments of a Moodle worksheet. Every other byte of the file stays.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_reports::analysis::Grades;
use boardjudge_reports::text::listed;
use itertools::Itertools;

use super::class_list::{ClassList, is_points_possible};
use super::moodle_feedback::{self, Recipient};
use super::people::described;
use super::rows;
use super::sheet::{Row, Sheet};
use boardjudge_base::terminal;
use boardjudge_store::results::Saved;

/// What is to be uploaded.
pub(crate) struct Filled {
    pub(crate) sheet: Vec<u8>,
    /// For Moodle, the private pages of those whose grades are filled in.
    pub(crate) feedback_zip: Option<Vec<u8>>,
}

/// `title` chooses the column. Whoever is left without a grade is named on stderr.
pub(crate) fn fill(
    path: &Path,
    title: Option<&str>,
    grades: &Grades,
    saved: &Saved,
    contest: Option<&Path>,
) -> Result<Filled> {
    let list = ClassList::read(path)?;
    let shown = path.display();
    let sheet = &list.sheet;
    let points_possible = sheet.rows.iter().find(|row| is_points_possible(row));
    let column = match (points_possible, title) {
        (Some(points), _) => assignment(sheet, points, title).with_context(|| format!("cannot fill in {shown}"))?,
        (None, None | Some("Grade")) if list.is_worksheet() => sheet.header.column(&["grade"]).unwrap_or_default(),
        (None, _) if list.is_worksheet() => bail!("a Moodle worksheet takes its grades under Grade; drop --column"),
        (None, _) => bail!(
            "{shown} is neither a Moodle grading worksheet, with Identifier and Grade, nor a Canvas gradebook, with a \
             row Points Possible; download it again"
        ),
    };
    let [maximum, changeable] = ["maximum grade", "grade can be changed"].map(|title| sheet.header.column(&[title]));

    let people = grades.people().collect_vec();
    let pairs = rows::owners(&list, &people.iter().map(|&(person, _)| person).collect_vec());
    ensure!(
        pairs.iter().any(Option::is_some),
        "no ID in {shown} is an entrant's; download this assignment's own sheet"
    );
    let is_moodle = points_possible.is_none();
    let comments = sheet.header.column(&["feedback comments"]).filter(|_| is_moodle);
    let mut changes = Vec::new();
    let mut recipients = Vec::new();
    let [mut left, mut locked, mut replaced, mut late] = [const { Vec::new() }; 4];
    for (listing, paired) in list.listings.iter().zip(&pairs) {
        let row = &sheet.rows[listing.row];
        let person = &listing.student.person;
        let who = described(person);
        let Some(grade) = paired.map(|at| people[at].1).filter(|grade| grade.out_of(1.0).is_some()) else {
            left.push(who);
            continue;
        };
        let (source, scale) = points_possible.map_or((row, maximum), |points| (points, Some(column)));
        let (most, has_comma) = full_marks(sheet, source, source.text(scale))?;
        let marks = grade.out_of(most).unwrap_or_default();
        if row.text(changeable).eq_ignore_ascii_case("no") || row.text(column).eq_ignore_ascii_case("EX") {
            locked.push(who);
            continue;
        }
        if rows::contradicts(&list, listing, grade.entrant(), grades.terms())? {
            late.push(who);
            continue;
        }
        if !row.text(column).is_empty() && row.text(column).replace(',', ".").parse() != Ok(marks) {
            replaced.push(format!("{who}, who had {}", row.text(column)));
        }
        changes.push((row, column, format!("{marks:.2}").replace('.', if has_comma { "," } else { "." })));
        changes.extend(comments.map(|at| (row, at, moodle_feedback::comment(sheet, row.text(at), grade))));
        // Moodle has the column Group only if the work is handed in by groups.
        let participant = listing.student.group.is_none().then(|| person.id.clone());
        recipients.push(Recipient { grade, name: person.name.clone(), participant });
    }

    let absent =
        people.iter().enumerate().filter(|(at, (_, grade))| grade.out_of(1.0).is_some() && !pairs.contains(&Some(*at)));
    let warnings = [
        ("these have no hand-in or a held grade, so their cells are left as they were", left),
        ("these are excused or locked, so their cells are left as they were", locked),
        ("these had another grade, which is replaced", replaced),
        ("these have a grade, but no row", absent.map(|(_, (person, _))| described(person)).collect()),
        (
            "these are later by the worksheet than in the run, so their cells are left as they were; give it to `import` with --roster, and judge again",
            late,
        ),
    ];
    for (what, who) in warnings.into_iter().filter(|(_, who)| !who.is_empty()) {
        terminal::warn(format!("{what}: {}", who.join("; ")));
    }
    rows::remind_of_canvas(&list, grades);
    terminal::note(format!(
        "{} of {} rows are filled in under {}",
        recipients.len(),
        pairs.len(),
        sheet.header.text(column)
    ));
    let feedback_zip = if is_moodle { moodle_feedback::zip(&recipients, saved, contest)? } else { None };
    Ok(Filled { sheet: sheet.with_cells(changes), feedback_zip })
}

/// The column of a Canvas assignment, which is titled `Name (ID)`. Totals have no number of points possible.
fn assignment(sheet: &Sheet, points: &Row, wanted: Option<&str>) -> Result<usize> {
    let has_points = |&(column, _): &(usize, &str)| points.text(column).starts_with(|c: char| c.is_ascii_digit());
    let all = sheet.header.texts().enumerate().filter(has_points).collect_vec();
    let is_wanted = |(_, title): &&(usize, &str)| {
        let (name, id) = title.strip_suffix(')').and_then(|title| title.rsplit_once(" (")).unwrap_or((title, title));
        wanted.is_none_or(|wanted| [*title, name, id].iter().any(|form| form.to_lowercase() == wanted.to_lowercase()))
    };
    match all.iter().filter(is_wanted).exactly_one() {
        Ok(&(column, _)) => Ok(column),
        Err(_) if all.is_empty() => bail!("it has no assignment with points; make one in Canvas, and export it again"),
        Err(_) => bail!("choose one assignment with --column: it has {}", listed(all.iter().map(|(_, title)| title))),
    }
}

/// The top of the gradebook's scale, and whether it is written with a decimal comma.
fn full_marks(sheet: &Sheet, row: &Row, text: &str) -> Result<(f64, bool)> {
    // Before three digits, a comma separates thousands.
    let has_comma = text.rsplit_once(',').is_some_and(|(_, decimals)| decimals.len() != 3 && !decimals.contains('.'));
    let plain = if has_comma { text.replace('.', "").replace(',', ".") } else { text.replace(',', "") };
    match plain.parse::<f64>() {
        Ok(most) if most > 0.0 && most.is_finite() => Ok((most, has_comma)),
        _ => {
            Err(sheet
                .error_at(row, format!("the highest grade is {text:?}; set the assignment to be graded in points")))
        }
    }
}
