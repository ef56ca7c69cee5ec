//! From a download to a filled gradebook, for Moodle and for Canvas.

use std::process::Command;

use serde_json::json;

use super::{ALL_CHECK, ALL_VALID, Class, zip, zip_on};
use crate::scratch::Ran;

/// A `#` stands where a grade goes.
const WORKSHEET: &str = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\
\"Grade can be changed\",\"Last modified (grade)\",\"Feedback comments\"\r\n\
\"Participant 101\",\"Zoë Müller\",zoe@example.org,\"Submitted for grading -  - \",#,50.00,Yes,-,\"Two\nlines, \"\"quoted\"\"\"\r\n\
\"Participant 102\",\"Ana García\",ana1@example.org,\"Submitted for grading - 1 day 2 hours late\",#,50.00,Yes,-,\r\n\
\"Participant 103\",\"Ana García\",ana2@example.org,\"Submitted for grading\",#,50.00,Yes,-,=1+1\r\n\
\"Participant 104\",\"Eli Empty\",eli@example.org,\"Submitted for grading\",#,50.00,Yes,-,\r\n\
\"Participant 105\",\"Mal Lory\",mal@example.org,\"Submitted for grading\",#,50.00,Yes,-,\r\n\
\"Participant 106\",\"Nia None\",nia@example.org,\"No submission - Assignment is overdue by: 3 days\",#,50.00,Yes,-,\r\n";

const GRADEBOOK: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Boards (8),Current Score\n\
,,,,,,Manual Posting,\n    Points Possible,,,,,10.00,20.00,(read only)\n\
\"Müller, Zoë\",101,0042,zoe,\"A, B\",9.50,#,95.00\n\
\"García, Ana\",102,103,ana1,A,,#,\n\
\"García, Ana\",103,102,ana2,A,EX,#,\n\
\"Empty, Eli\",104,,eli,A,1.00,#,10.00\n\
\"Lory, Mal\",105,,mal,A,2.00,#,20.00\n\
\"None, Nia\",106,,nia,A,3.00,#,30.00";

fn filled(sheet: &str, grades: [&str; 6]) -> String {
    grades.iter().fold(sheet.to_owned(), |sheet, grade| sheet.replacen('#', grade, 1))
}

/// Any perfect function entry reaches the one tier, so no time decides a test.
fn graded_class() -> Class {
    let class = Class::new();
    class.set_deadline();
    class.add("[late]\npercent_per_day = 10\nunknown_days = 1\n[grading]\ntiers = [{ within = 1e6, marks = 20 }]");
    class
}

#[test]
fn a_moodle_download_becomes_a_filled_worksheet() {
    let class = graded_class();
    let zoe = zip(&[("project/solve.c", class.perfect("Zoë"))]);
    let impostor = zip(&[("entry.toml", "name = 'Zoë Müller'"), ("solve.sh", ALL_CHECK)]);
    let mut files = [
        ("Zoë Müller_101_assignsubmission_file/work.zip", zoe.clone()),
        ("Ana García_102_assignsubmission_file_/solve.c", class.perfect("late").into()),
        ("Ana García_103_assignsubmission_file/solve.c", b"this does not compile".into()),
        ("Eli Empty_104_assignsubmission_file/", Vec::new()),
        ("Mal Lory_105_assignsubmission_file/Zoë Müller_101_assignsubmission_file.zip", impostor),
        ("notes.txt", Vec::new()),
    ];
    class.write("first.zip", zip(&files));
    class.write("worksheet.csv", filled(WORKSHEET, [""; 6]));
    let report = class.import(&["first.zip", "--roster", "worksheet.csv"]);
    assert_eq!((&report["added"], &report["missing"]), (&json!(5), &json!(["Nia None (106)"])));
    assert_eq!(report["unplaced"], json!(["notes.txt: its name does not say whose it is"]));
    assert_eq!(class.judge()["103"]["status"], "build-failed");

    files[2].1 = class.perfect("second try").into();
    class.write("second.zip", zip_on(2, &files));
    assert_eq!(class.import(&["second.zip", "--roster", "worksheet.csv"])["added"], 1);
    assert_eq!(class.import(&["first.zip"])["added"], 0, "an old download undoes nothing");
    let judged = class.ok(&["judge", "cup"]);
    assert!(judged.stderr.contains("scored: 5; scored now: 1"), "{judged:?}");
    assert!(class.contents("cup/handins").contains("this does not compile"));

    let rows = class.rows("cup/run/leaderboard.csv", "entrant_id");
    assert_ne!(rows["102"]["entry"], rows["103"]["entry"]);
    assert!(class.read("cup/run/leaderboard.md").contains(&format!("{}, as", rows["105"]["entry"])));

    class.write("work.zip", zoe);
    let checksum = Ran::of(Command::new("sha256sum").arg("work.zip").current_dir(class.path(""))).stdout;
    assert!(checksum.len() > 64 && class.read("cup/run/private/101.html").contains(checksum.trim_end()));

    let ran = class.ok(&["grades", "cup/run", "--into", "worksheet.csv", "--out", "filled.csv"]);
    let comment = regex_lite::Regex::new(r#""\[Automatic.*?\]"| ?\[Automatic.*?\]"#).unwrap();
    let without_comments = comment.replace_all(&class.read("filled.csv"), "").replace("\"=1+1\"", "=1+1");
    assert_eq!(without_comments, filled(WORKSHEET, ["50.00", "40.00", "50.00", "0.00", "0.00", ""]));
    assert!(ran.stderr.contains("Nia None (106)"), "{ran:?}");
    let grades = class.grades();
    assert_eq!(
        ["grade", "correctness", "speed", "late"].map(|column| &*grades["102"][column]),
        ["64", "60", "20", "2"]
    );
    assert!(class.read("grades.csv").contains("id,name,grade,max_grade,correctness,speed,late,note"));
}

#[test]
fn a_canvas_download_becomes_a_filled_gradebook() {
    let class = graded_class();
    let mut files = vec![
        ("müllerzoë_101_9001_solve.c", format!("#include \"rules.h\"\n{}", class.perfect("Zoë"))),
        ("müllerzoë_101_9002_rules-1.h", "/* Canvas numbered this header, since it was sent before. */\n".to_owned()),
        ("garcíaana_LATE_102_9003_solve.c", class.perfect("late")),
        ("garcíaana_103_9004_solve.sh", ALL_VALID.to_owned()),
        ("emptyeli_104_9005_solve.c", String::new()),
        ("lorymal_105_9006_müllerzoë_101_9999_assignsubmission_file_solve.sh", ALL_CHECK.to_owned()),
        ("lorymal_105_9007_entry.toml", "name = 'Müller, Zoë'".to_owned()),
    ];
    class.write("first.zip", zip(&files));
    files[3] = ("garcíaana_103_9100_solve-1.c", class.perfect("second try"));
    class.write("second.zip", zip(&files));
    class.write("gradebook.csv", filled(GRADEBOOK, ["", "", "3.00", "", "", "7.00"]));
    // Canvas's own numbers say which version is the later one.
    let report = class.import(&["second.zip", "first.zip", "--roster", "gradebook.csv"]);
    assert_eq!((&report["added"], &report["missing"]), (&json!(6), &json!(["None, Nia (106)"])));
    assert_ne!(class.judge()["105"]["entry"], "Müller, Zoë");

    let fill = ["grades", "cup/run", "--into", "gradebook.csv", "--out", "filled.csv"];
    class.refused(&fill, &["--column", "Quiz (7) and Boards (8)"]);
    assert!(!class.path("filled.csv").exists());
    let ran = class.ok(&[&fill[..], &["--column", "Boards"]].concat());
    assert_eq!(class.read("filled.csv"), filled(GRADEBOOK, ["20.00", "18.00", "20.00", "0.00", "0.00", "7.00"]));
    assert!(ran.stderr.contains("García, Ana (103), who had 3.00"), "{ran:?}");
}

#[test]
fn a_sheet_keeps_its_form_and_its_locked_cells() {
    let class = Class::untimed();
    let answers = class.answers([]);
    ["1", "2", "3"].into_iter().for_each(|id| class.write(format!("cup/entries/{id}.txt"), &answers));
    class.judge();
    let sheet = |grade: &[u8]| {
        let head = b"Grades\r\rIdentifier;Full name;Grade;Maximum Grade;Grade can be changed\rParticipant 1;Zo\xEB;";
        [head, grade, b";7,50;Yes\rParticipant 2;Bo;1,00;7,50;No\r"].concat()
    };
    class.write("sheet.csv", sheet(b"\"\""));
    let ran = class.ok(&["grades", "cup/run", "--into", "sheet.csv", "--out", "filled.csv"]);
    assert_eq!(std::fs::read(class.path("filled.csv")).unwrap(), sheet(b"7,50"));
    assert!(ran.stderr.contains("were: Bo (2)") && ran.stderr.contains("no row: 3"), "{ran:?}");

    let refused = |sheet: &str, words: &str| {
        class.write("bad.csv", sheet);
        class.refused(&["grades", "cup/run", "--into", "bad.csv", "--out", "never.csv"], &["bad.csv", words]);
    };
    refused("Identifier,Grade,Maximum Grade\nParticipant 77,,10\n", "no ID");
    refused("Identifier,Grade,Scale\nParticipant 1,,Pass\n", "graded in points");
    refused("Identifier,Grade,Maximum Grade\nParticipant 1,\",10\nParticipant 2,,10\n", "line 2: a quotation mark");
    refused("Identifier,Grade,Maximum Grade\nParticipant 1,\"a \"\"b\"\"\n", "line 2: a quotation mark");
    refused("id,name\n1,Zoe\n", "neither a Moodle");
    assert!(!class.path("never.csv").exists());
}
