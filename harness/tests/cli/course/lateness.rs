//! Lateness is known, or the grade is held.

use serde_json::{Value, json};

use super::{ALL_CHECK, ALL_VALID, Class, zip_on};

const HEADER: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n";

fn class_with(late: &str) -> Class {
    let class = Class::untimed();
    class.set_deadline();
    class.add(&format!("[late]\n{late}"));
    class
}

/// Each entrant's days late, or the reason for which its grade is held.
fn lateness(report: &Value) -> Vec<String> {
    let of = |entrant: &Value| {
        let held = report["held"].as_array().unwrap().iter().find(|held| held["id"] == entrant["id"]);
        held.map_or(entrant["days_late"].to_string(), |held| held["reason"].as_str().unwrap().to_owned())
    };
    report["entrants"].as_array().unwrap().iter().map(of).collect()
}

/// Imports a Moodle download, with a worksheet that has these statuses and times for the students 1, 2 and so on.
fn import_moodle(class: &Class, rows: &[(&str, &str)]) -> Value {
    let mut worksheet = HEADER.to_owned();
    for (id, (status, time)) in (1..).zip(rows) {
        class.write(format!("download/Student_{id}_assignsubmission_file/solve.sh"), ALL_VALID);
        worksheet += &format!("Participant {id},Student,\"{status}\",,10,\"{time}\"\n");
    }
    class.write("worksheet.csv", worksheet);
    class.import(&["download", "--roster", "worksheet.csv"])
}

#[test]
fn moodles_time_is_set_against_the_deadline_and_an_extension_counts_once() {
    let class =
        class_with("rule = 'penalty'\n[extensions]\n2 = 2030-03-04T23:59:00+01:00\n6 = 2030-03-04T23:59:00+01:00");
    let extended =
        "Submitted for grading - 1 day 2 hours late - Extension granted until: Monday, 4 March 2030, 11:59 PM";
    let rows = [
        ("Submitted for grading", "Wednesday, 6 March 2030, 10:00 AM"),
        (extended, "Wednesday, 6 March 2030, 1:59 AM"),
        (extended, "Wednesday, 6 March 2030, 1:59 AM"),
        ("Submitted for grading - 1 day late", "Sunday, March 3, 2030, 12:40 AM"),
        ("Draft (not submitted)", "Friday, 1 March 2030, 23:59"),
        (extended, "-"),
        ("Submitted for grading - 1 day late", "-"),
        ("Submitted for grading - 20 secs late", "Friday, 1 March 2030, 11:59 PM"),
    ];
    let report = import_moodle(&class, &rows);
    assert_eq!(lateness(&report), ["5", "2", "2", "2", "0", "2", "2", "1"]);
    assert!(report["entrants"][4]["note"].as_str().unwrap().contains("draft"), "{report:#}");
}

#[test]
fn a_worksheet_that_may_be_in_another_time_zone_holds_those_for_whom_it_matters() {
    let class = class_with("rule = 'penalty'");
    let rows = [
        ("Submitted for grading - 3 hours 1 min late", "Saturday, 2 March 2030, 5:00 AM"),
        ("Submitted for grading", "Saturday, 2 March 2030, 1:00 AM"),
        ("Submitted for grading", "Friday, 1 March 2030, 1:00 PM"),
    ];
    let found = lateness(&import_moodle(&class, &rows));
    assert!(found[0] == "1" && found[1].contains("utc_offset") && found[2] == "0", "{found:?}");
    class.add("utc_offset = '+03:00'");
    let entrants = class.entrants();
    assert_eq!((&entrants["2"]["days_late"], &entrants["2"]["held"]), (&json!(0), &Value::Null));
}

#[test]
fn each_worksheet_dates_its_own_download_in_any_order() {
    let class = class_with("rule = 'refuse'");
    let file = "Ann Lee_1_assignsubmission_file/solve.sh";
    for (name, day, text) in [("early", 1, ALL_VALID), ("late", 3, ALL_CHECK)] {
        class.write(format!("{name}.zip"), zip_on(day, &[(file, text)]));
        let row = format!("Participant 1,Ann Lee,Submitted for grading,,10,{day} March 2030 10:00\n");
        class.write(format!("{name}.csv"), format!("{HEADER}{row}"));
    }
    let orders: [&[&[&str]]; 3] = [
        &[&["late.zip", "--roster", "late.csv"], &["early.zip", "--roster", "early.csv"]],
        &[&["late.zip", "early.zip", "--roster", "late.csv", "--roster", "early.csv"]],
        &[&["--roster", "early.csv"], &["early.zip"], &["--roster", "late.csv"], &["late.zip"]],
    ];
    for commands in orders {
        let _ = std::fs::remove_dir_all(class.path("cup/handins"));
        commands.iter().for_each(|arguments| _ = class.import(arguments));
        assert_eq!(class.import(&["--roster", "early.csv"])["held"], json!([]), "{commands:?}");
        assert_eq!(class.judged_file("1"), ALL_VALID, "{commands:?}");
    }
    class.write("later.csv", class.read("late.csv").replace("3 March", "5 March"));
    assert!(class.import(&["--roster", "later.csv"])["held"].to_string().contains("a later change"));
}

#[test]
fn a_mark_with_no_time_holds_the_grade_until_the_roster_or_a_rule_settles_it() {
    let class = class_with("percent_per_day = 10");
    let answers = class.answers([]);
    for name in ["ann_LATE_101_9001", "bob_LATE_102_9002", "cyd_103_9003"] {
        class.write(format!("canvas/{name}_answers.txt"), &answers);
    }
    class.write("plain/104.txt", &answers);
    assert!(class.ok(&["import", "cup", "canvas", "plain"]).stderr.contains("Canvas applies its own late policy"));
    let held = || {
        let entrants = class.entrants();
        entrants.values().map(|entrant| entrant["held"].is_string()).collect::<Vec<_>>()
    };
    assert_eq!(held(), [true, true, false, true]);
    class.write("times.csv", "id,team,submitted\n101,Rooks,\n105,Rooks,2030-03-07T12:00:00+01:00\n");
    class.import(&["--roster", "times.csv"]);
    assert_eq!(held(), [true, false, true, false], "101 is now in Rooks, which comes last");
    class.add("unknown_days = 2\nundated_days = 0");
    class.judge();
    let grades = class.grades();
    assert_eq!(["101", "102", "103", "104"].map(|id| &*grades[id]["grade"]), ["40", "80", "100", "100"]);
}

#[test]
fn only_a_students_own_change_to_the_work_makes_a_clone_late() {
    let class = Class::untimed();
    let commit = |login: &str, day: u32, author: &str, file: &str, text: &str| {
        let clone = format!("algo-chess_submissions_2030_03_05_T_10_00_00/algo-chess-a-{login}");
        class.write(format!("{clone}/{file}"), text);
        class.shell(&format!(
            "cd {clone} && git init -q && git add -A && GIT_COMMITTER_DATE=2030-03-0{day}T10:00:00Z \
             git -c user.name='{author}' -c user.email=a@example.org commit -qm Work"
        ));
    };
    for login in ["bot", "late", "readme", "tool"] {
        commit(login, 1, login, "solve.sh", "#!/bin/sh\n");
        commit(login, 1, login, "solve.sh", ALL_VALID);
    }
    commit("bot", 4, "formatter[bot]", "solve.sh", ALL_CHECK);
    commit("late", 4, "late", "solve.sh", ALL_CHECK);
    commit("readme", 4, "readme", "README.md", "Notes");
    commit("tool", 4, "teacher", ".github/workflows/autograde.yaml", "on: push");
    let import = || class.import(&["algo-chess_submissions_2030_03_05_T_10_00_00"]);
    import();
    class.set_deadline();
    class.add("[late]\nrule = 'refuse'");
    assert!(class.entrants()["a-late"]["held"].as_str().unwrap().contains("import the clones again"));
    assert_eq!(import()["added"], 1);
    assert_eq!(import()["added"], 0);
    let rows = class.judge();
    assert!(rows.len() == 4 && rows.values().all(|row| row["points"] == rows["a-tool"]["points"]), "{rows:?}");
    assert_eq!(class.judged_file("a-late"), ALL_VALID);
    class.set("rule = 'refuse'", "rule = 'penalty'");
    let entrants = class.entrants();
    assert_eq!(entrants.values().map(|entrant| &entrant["days_late"]).collect::<Vec<_>>(), [0, 3, 0, 0]);
}

#[test]
fn a_replacement_keeps_the_lateness_and_does_not_hide_a_resubmission() {
    let class = class_with("rule = 'penalty'");
    class.write("answers.txt", class.answers([]));
    import_moodle(&class, &[("Submitted for grading - 2 days 3 hours late", "-")]);
    class.write("cup/entries/1.txt", class.read("answers.txt"));
    let entrant = &class.entrants()["1"];
    assert_eq!(entrant["notes"], json!(["entries/1.txt replaces the hand-in, and keeps its lateness"]));
    assert_eq!(class.grades()["1"]["grade"], "70");

    class.write("download/Student_1_assignsubmission_file/solve.sh", ALL_CHECK);
    class.import(&["download", "--roster", "worksheet.csv"]);
    assert!(class.entrants()["1"]["held"].as_str().unwrap().contains("version 2 came after entries/1.txt"));
    class.import(&["--use", "1=1"]);
    class.judge();
    assert_eq!(class.grades()["1"]["grade"], "70");
}

#[test]
fn a_key_that_names_nobody_cannot_leave_a_student_late_or_ranked() {
    let class = class_with("rule = 'penalty'\n[extensions]\n11 = 2030-03-09T12:00:00Z");
    import_moodle(&class, &[("Submitted for grading - 3 hours late", "-"), ("Submitted for grading", "-")]);
    let entrants = class.entrants();
    assert!(entrants["1"]["held"].as_str().unwrap().contains("names 11") && entrants["2"]["held"].is_null());
    class.add("[disqualified]\n22 = 'Copied'");
    class.refused(&["judge", "cup"], &["[disqualified] names 22"]);
}
