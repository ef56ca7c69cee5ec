//! Compares the manual's tables of the fields of `run.json` with real records.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

pub(super) fn records_in(folder: &Path) -> Vec<Value> {
    let files = WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|file| file.file_name() == "run.json");
    files.map(|file| serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap()).collect()
}

/// Each table must list just the fields that the records have in its place. Its header names that place, as in
/// "In `contest.entries`", unless it is the top level.
pub(super) fn compare(page: &str, records: &[Value]) {
    let (_, section) = page.split_once("\n## run.json\n").unwrap();
    let tables: Vec<&str> = section.split("\n\n").filter(|paragraph| paragraph.starts_with('|')).collect();
    assert!(tables.len() >= 6, "{tables:?}");
    for table in tables {
        let mut first_cells = table.lines().map(|row| row.split('|').nth(1).unwrap());
        let place = first_cells.next().unwrap().split('`').nth(1).unwrap_or("");
        let listed: BTreeSet<&str> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        let found: BTreeSet<&str> = records.iter().flat_map(|record| fields_at(record, place)).collect();
        let unlisted: Vec<_> = found.difference(&listed).collect();
        assert!(unlisted.is_empty(), "results.md lacks these fields of `{place}`: {unlisted:?}");
        let unseen: Vec<_> = listed.difference(&found).collect();
        assert!(unseen.is_empty(), "no record of the manual's examples has these fields of `{place}`: {unseen:?}");
    }
}

/// The keys of the objects at a dotted path. A list stands for all its items.
fn fields_at<'a>(value: &'a Value, path: &str) -> Vec<&'a str> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| fields_at(item, path)).collect(),
        Value::Object(fields) if path.is_empty() => fields.keys().map(String::as_str).collect(),
        Value::Object(_) => {
            let (first, rest) = path.split_once('.').unwrap_or((path, ""));
            fields_at(&value[first], rest)
        }
        _ => Vec::new(),
    }
}
