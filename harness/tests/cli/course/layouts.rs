//! Each system's download goes to the right people, and one that would be misread is refused.

use serde_json::json;

use super::{ALL_CHECK, ALL_VALID, Class, ids, zip};

#[test]
fn blackboard_is_read_by_its_usernames_and_attempts() {
    let class = Class::untimed();
    class.set_deadline();
    let receipt =
        "Name: Ada Quill (a_quill)\r\nAssignment: Lab 3\r\nDate Submitted: Friday, March 1, 2030 6:30:00 PM EST\r\n";
    let files = [
        ("Lab_3_a_quill_attempt_2030-03-01-18-30-00.txt", receipt),
        ("Lab_3_a_quill_attempt_2030-03-01-18-30-00_solve.sh", ALL_VALID),
        ("Lab_3_2600417_attempt_2030-03-01-23-58-00_solve.sh", ALL_VALID),
        ("Lab_3_2600417_attempt_2030-02-27-10-00-00_solve.sh", ALL_CHECK),
        ("Lab_3_2600588_attempt_2030-02-27-10-00-00.txt", "Name: Only Text (2600588)\n"),
    ];
    class.write("gradebook.zip", zip(&files));
    let report = class.import(&["gradebook.zip"]);
    assert_eq!(ids(&report), ["2600417", "a_quill"]);
    let [by_name, by_receipt] = [0, 1].map(|at| &report["entrants"][at]);
    assert_eq!((&by_name["versions"], &by_name["days_late"]), (&json!(2), &json!(0)));
    assert_eq!((&by_receipt["name"], &by_receipt["days_late"]), (&json!("Ada Quill"), &json!(1)));
    assert!(report["unplaced"][0].as_str().unwrap().contains("2600588"), "{report:#}");
    assert_eq!(class.judged_file("2600417"), ALL_VALID);
}

#[test]
fn canvas_names_with_more_numbers_are_split_at_the_ids() {
    let class = Class::untimed();
    let files = [
        "red_1_501_9001_solve.sh",
        "blue_1_502_9002_solve-0b9d3c52-7a41-4e0f-9c55-1d2e3f4a5b6c.sh",
        "green_LATE_503_9003_77_solve.sh",
        "quillada_504_9004_2600417_solve.sh",
        "fernbo_505_9005_solve.sh",
    ];
    class.write("groups.zip", zip(&files.map(|name| (name, ALL_VALID))));
    assert_eq!(ids(&class.import(&["groups.zip"])), ["501", "502", "503", "504", "505"]);
    assert!(!class.contents("cup/handins").contains("0b9d3c52"));
}

#[test]
fn canvas_exports_give_groups_and_split_names() {
    let class = Class::untimed();
    class.write("download/rooks1_101_9001_answers.txt", class.answers([]));
    class.write(
        "groups.csv",
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n\
         \"Quill, Ada\",101,s1,aquill,A,Rooks 1,71,\n\"Fern, Bo\",102,s2,bfern,A,Rooks 1,71,\n",
    );
    let gradebook = "LastName,FirstName,ID,SIS User ID,Section,Quiz (4),Boards (5)\n,,,,,Manual Posting,Manual Posting\n\
                     Points Possible,,,,,5,10\nQuill,Ada,101,s1,A,4,#\nFern,Bo,102,s2,A,5,#\n";
    class.write("gradebook.csv", gradebook.replace('#', ""));
    let report = class.import(&["download", "--roster", "groups.csv", "--roster", "gradebook.csv"]);
    assert_eq!((ids(&report), &report["missing"]), (vec!["Rooks 1"], &json!([])));
    class.judge();
    class.ok(&["grades", "cup/run", "--into", "gradebook.csv", "--column", "Boards", "--out", "filled.csv"]);
    assert_eq!(class.read("filled.csv"), gradebook.replace('#', "10.00"));
    assert!(!class.contents("cup/run/public").contains("Rooks"), "the organiser did not choose that name");
}

const GROUPS: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade
Participant 11,Ila Fenn,Submitted for grading,Queen's Men,#,10
Participant 12,Jor Gale,Submitted for grading,Queen's Men,#,10
Participant 13,Kit Holm,Submitted for grading,Rooks & Co: North,#,10
Participant 14,Lev Irk,Submitted for grading,Default group,#,10
Participant 16,Nell Kane,No submission,Idlers,,10
";

#[test]
fn a_moodle_groups_grade_goes_to_its_members_and_not_to_the_student_with_its_number() {
    let class = Class::untimed();
    let answers = class.answers([]);
    for folder in ["Queens Men_16", "Rooks amp; Co North_11", "Default group"] {
        class.write(format!("download/{folder}_assignsubmission_file/answers.txt"), &answers);
    }
    class.write("worksheet.csv", GROUPS.replace('#', ""));
    for arguments in [&["download"][..], &["--roster", "worksheet.csv"]] {
        class.import(arguments);
        class.judge();
        class.ok(&["grades", "cup/run", "--into", "worksheet.csv", "--out", "filled.csv", "--force"]);
        assert_eq!(class.read("filled.csv"), GROUPS.replace('#', "10.00"), "after {arguments:?}");
    }
    assert_eq!(class.grades()["12"]["entrant_id"], "Queen's Men");
}

#[test]
fn an_id_on_the_roster_wins_over_a_teams_name_and_spellings_do_not_split_a_team() {
    let class = Class::untimed();
    class.write(
        "roster.csv",
        "id,name,team\n101,Ann Ash,Bo Chen\n102,Bo Chen,Bo Chen\n103,Bo Chen,\n104,Fenn,Les Échecs\n\
         105,Di Prince,les E\u{301}checs\n106,Ed Mal,103\n",
    );
    for folder in ["Bo Chen_102", "Bo Chen_103", ". Fenn_104", "Ed Mal_106"] {
        class.write(format!("download/{folder}_assignsubmission_file/solve.sh"), format!("# {folder}"));
    }
    let report = class.import(&["download", "--roster", "roster.csv"]);
    assert_eq!(ids(&report), ["103", "Bo Chen", "Les Échecs", "team 103"]);
    assert_eq!((&report["missing"], &report["held"]), (&json!([]), &json!([])));
}

#[test]
fn a_sender_whose_id_is_someone_elses_on_the_roster_is_not_judged() {
    let class = Class::untimed();
    class.write("roster.csv", "id,name\n1,Ann Ash\n2,Nell Kane\n");
    for folder in ["Ann Ash_1", "Rooks_2"] {
        class.write(format!("download/{folder}_assignsubmission_file/solve.sh"), ALL_VALID);
    }
    let report = class.undecided(&["download", "--roster", "roster.csv"]);
    assert_eq!((&report["held"][0]["id"], &report["missing"]), (&json!("Rooks (2)"), &json!(["Nell Kane (2)"])));
}

#[test]
fn gradescope_ids_match_without_their_zeros_and_across_a_document_end() {
    let class = Class::untimed();
    let submission = |number: u32, name: &str| {
        class.write(format!("export/submission_{number}/solve.sh"), ALL_VALID);
        format!(
            "submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: '004{number}'\n  :output: |+\n    done\n\n"
        )
    };
    let metadata = format!("---\n{}...\n{}", submission(71, "Ila Fenn"), submission(72, "Jor Gale"));
    class.write("export/submission_metadata.yml", metadata);
    class.write("roster.csv", "SID,Name\n471,Ila Fenn\n472,\"Gale, Jor\"\n");
    let report = class.import(&["export", "--roster", "roster.csv"]);
    assert_eq!((ids(&report), &report["missing"]), (vec!["00471", "00472"], &json!([])));
}

#[test]
fn one_item_for_each_id_serves_any_system() {
    let class = Class::untimed();
    let zipball =
        |login: &str| (format!("{login}.zip"), zip(&[(format!("uni-algo-chess-{login}-1a2b3c4/solve.sh"), ALL_VALID)]));
    let awkward = [
        ("broken.zip".to_owned(), b"PK, and no more".to_vec()),
        ("cloned.zip".to_owned(), zip(&[("my-project/.git/HEAD", "ref: refs/heads/main")])),
        ("dated.zip".to_owned(), zip(&[("run_2030_11_solve.sh", ALL_VALID)])),
    ];
    class.write("classroom.zip", zip(&[&awkward[..], &[zipball("ifenn"), zipball("jor-gale")]].concat()));
    assert_eq!(ids(&class.import(&["classroom.zip"])), ["broken", "cloned", "dated", "ifenn", "jor-gale"]);

    let files = ["all/101.sh", "all/102/solve.sh", "all/s-103/run_2030_01_a.sh", "all/notes.txt", "all/marks.csv"];
    class.write("plain.zip", zip(&files.map(|name| (name, ALL_VALID))));
    let report = class.import(&["plain.zip"]);
    assert_eq!(ids(&report), ["101", "102", "s-103"]);
    assert_eq!(report["unplaced"].as_array().unwrap().len(), 2);

    class.write("one/kit/solve.sh", ALL_VALID);
    class.write("roster.csv", "id,name\nKit,Kit Holm\n");
    assert_eq!(class.import(&["one", "--roster", "roster.csv"])["entrants"][0]["name"], "Kit Holm");
}

#[test]
fn a_reading_that_makes_no_sense_is_refused() {
    let class = Class::untimed();
    let downloads: [(&[&str], &str); 8] = [
        (&["ann_2030_11_solve.sh", "bob_2030_11_solve.sh"], "several names"),
        (&["Ann_7_assignsubmission_file/a.sh", "Bob_7_assignsubmission_file/a.sh"], "several names"),
        (&["Lab_3_2600417_solve.sh", "Lab_3_2600588_solve.sh"], "Canvas would not name them so"),
        (&["quillada101_question_55_9001_solve.sh"], "quiz"),
        (&["lab_101_501_9001_solve.sh"], "from 101 or from 501"),
        (&["main.c", "rules.c", "Makefile"], "no hand-ins"),
        (&["all/12-34 - Ann Lee - Nov 1/a.sh", "all/12-35 - Bo Chen - Nov 1/a.sh"], "no hand-ins"),
        (&["A_ann_attempt_2030-03-01-10-00-00_a.sh", "B_ann_attempt_2030-03-01-10-00-00_a.sh"], "one assignment"),
    ];
    for (files, words) in downloads {
        class.write("download.zip", zip(&files.iter().map(|name| (name, ALL_VALID)).collect::<Vec<_>>()));
        class.refused(&["import", "cup", "download.zip"], &["download.zip", words]);
    }
    class.write("download/Ila Fenn_101_assignsubmission_file/solve.sh", ALL_VALID);
    let rosters = [
        ("id,name\n7,Someone Else\n", "matches nobody on the roster"),
        ("ID,Vollständiger Name,Status\nTeilnehmer/in101,Ila Fenn,1 Tag später\n", "worksheet in German"),
    ];
    for (roster, words) in rosters {
        class.write("roster.csv", roster);
        class.refused(&["import", "cup", "download", "--roster", "roster.csv"], &[words]);
    }
    assert!(!class.path("cup/handins").exists());
}
