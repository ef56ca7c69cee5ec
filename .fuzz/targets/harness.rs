//! The harness's own parsers: class lists, counts, callgrind's output, and the outline of a Java source.
#![no_main]
#![allow(dead_code)]

#[path = "../../harness/measure/src/instructions/callgrind.rs"]
mod callgrind;
#[path = "../../harness/entry/src/java.rs"]
mod java;
#[path = "../../harness/src/course/sheet.rs"]
mod sheet;

use boardjudge_base::count;

fn read_sheet(bytes: &[u8]) -> Option<sheet::Sheet> {
    boardjudge_fuzz::in_file("class.csv", bytes, |path| {
        sheet::Sheet::read(path, |row| row.column(&["id"]).is_some() && row.column(&["grade"]).is_some(), "").ok()
    })
}

/// Filling in grades changes no other cell.
fn check_sheet(bytes: &[u8]) {
    let Some(before) = read_sheet(bytes) else { return };
    let grade = before.header.column(&["grade"]).unwrap();
    let changes: Vec<_> = before.rows.iter().map(|row| (row, "7,5".to_owned())).collect();
    let after = read_sheet(&before.with_cells(grade, &changes)).unwrap();
    assert_eq!(before.rows.len(), after.rows.len());
    for (old, new) in before.rows.iter().zip(&after.rows) {
        for column in 0..before.header.texts().count() {
            assert_eq!(new.text(column), if column == grade { "7,5" } else { old.text(column) });
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_sheet(bytes);
    let text = String::from_utf8_lossy(bytes);
    if let Ok(count) = count::parse::<u64>(&text) {
        assert_eq!(count::parse(&count.to_string()), Ok(count));
    }
    callgrind::Dump::parse(&text);
    java::Outline::of(&text, "validateBoards");
});
