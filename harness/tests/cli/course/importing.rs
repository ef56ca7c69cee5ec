//! `import`: the layouts of downloads, class lists, and what it reports.

use std::process::Command;

use serde_json::json;

use super::{ALL_CHECK, ALL_VALID, Class, ids, zip, zip_on};
use crate::scratch::Ran;

const METADATA: &str = "---
submission_11:
  :submitters:
  - :name: Zoë Müller
    :sid: '007'
    :email: zoe@example.org
  :created_at: 2030-03-01 22:58:59.861687000 Z
  :results:
    output: |-
      :sid: 999
submission_12:
  :submitters:
  - :name: Bo
    :sid: 8
  - :name: Cy
    :sid:
    :email: cy@example.org
  :created_at: 2030-03-01 15:00:00.000000000 -08:00
submission_13:
  :submitters: []
";

#[test]
fn a_gradescope_export_gives_groups_and_times() {
    let class = Class::untimed();
    class.set_deadline();
    class.write("export/submission_metadata.yml", METADATA);
    for number in 11..=13 {
        class.write(format!("export/submission_{number}/solve.sh"), ALL_VALID);
    }
    let packed = Ran::of(Command::new("tar").args(["czf", "export.tar.gz", "export"]).current_dir(class.path("")));
    assert_eq!(packed.code, Some(0));
    class.write("outer.zip", zip(&[("mail/export.tar.gz", std::fs::read(class.path("export.tar.gz")).unwrap())]));
    let report = class.import(&["outer.zip"]);
    assert_eq!(ids(&report), ["007", "8+cy@example.org"]);
    assert!(report["unplaced"][0].as_str().unwrap().starts_with("submission_13:"), "{report:#}");
    assert_eq!(class.import(&["export"])["unchanged"], 2);
    class.judge();
    let grades = class.grades();
    assert_eq!(["007", "8", "cy@example.org"].map(|id| &*grades[id]["late"]), ["0", "1", "1"]);

    class.write("export/submission_metadata.yml", METADATA.replace(":sid: 8", ":sid: [8"));
    class.refused(&["import", "cup", "export"], &["submission_metadata.yml", "line"]);
}

#[test]
fn clones_are_known_by_their_logins_and_dated_by_their_last_commits() {
    let class = Class::untimed();
    class.set_deadline();
    for (login, date) in [("ada-l", "2030-03-01T12:00:00Z"), ("ada-b", "2030-03-04T12:00:00Z")] {
        let clone = format!("chess-1-submissions/chess-1-{login}");
        class.write(format!("{clone}/solve.sh"), ALL_VALID);
        let script = "git init -q && git add . && git -c user.name=A -c user.email=a@example.org commit -qm Solve";
        let mut shell = Command::new("sh");
        let ran = Ran::of(shell.args(["-c", script]).env("GIT_COMMITTER_DATE", date).current_dir(class.path(&clone)));
        assert_eq!(ran.code, Some(0), "{ran:?}");
    }
    class.write("roster.csv", "identifier,github_username,github_id,name\nAda Lovelace,Ada-L,1,countess\nCy,,,\n");
    let report = class.import(&["chess-1-submissions", "--roster", "roster.csv"]);
    assert_eq!(ids(&report), ["ada-b", "ada-l"]);
    assert_eq!(
        (&report["entrants"][0]["days_late"], &report["entrants"][1]["name"]),
        (&json!(3), &json!("Ada Lovelace"))
    );
    assert_eq!((&report["missing"], &report["not_on_roster"]), (&json!(["Cy"]), &json!(["ada-b"])));
    assert!(!class.contents("cup/handins").contains("COMMIT_EDITMSG"));
}

#[test]
fn a_roster_gives_teams_and_aliases_and_public_pages_show_nothing_else() {
    let class = Class::untimed();
    let files = [
        ("Zoe Quill_90101_assignsubmission_file_zoequill.sh", ALL_VALID),
        ("Bo Quartz_90102_assignsubmission_file_solve.sh", ALL_CHECK),
        ("Bo Quartz_90102_assignsubmission_onlinetext_onlinetext.html", "Hello"),
    ];
    class.write("flat.zip", zip(&files));
    let roster =
        "ID;Name;Team;Alias\r\n90101;Zoe Quill;;Night Owl\r\n90102;Bo Quartz;Rooks;\r\n90103;Cy Quince;rooks ;\r\n";
    class.write("roster.csv", roster);
    let report = class.import(&["flat.zip", "--roster", "roster.csv"]);
    assert_eq!((ids(&report), &report["missing"]), (vec!["90101", "Rooks"], &json!([])));
    assert_eq!(class.judge()["90101"]["entry"], "Night Owl");
    let grades = class.grades();
    assert_eq!((&*grades["90103"]["name"], &*grades["90103"]["entrant_id"]), ("Cy Quince", "Rooks"));
    let public = class.contents("cup/run/public").to_lowercase();
    assert!(public.contains("night owl") && public.contains("rooks"));
    for private in ["quill", "quartz", "quince", ">90101", ",90101"] {
        assert!(!public.contains(private), "{private} is on a public page");
    }
}

#[test]
fn what_cannot_be_read_is_refused_and_nothing_is_written() {
    let class = Class::untimed();
    let good = zip(&[("ada_1_2_solve.sh", ALL_VALID)]);
    class.write("good.zip", &good);
    class.write("cut.zip", &good[..good.len() - 30]);
    class.write("other.zip", zip(&[("solve.sh", ALL_VALID)]));
    class.write("escapes.zip", zip(&[("../ada_1_2_solve.sh", ALL_VALID)]));
    for (download, words) in [("cut.zip", "download it again"), ("other.zip", "no hand-ins"), ("escapes.zip", "leaves")]
    {
        class.refused(&["import", "cup", "good.zip", download], &[download, words]);
    }
    let rosters = [
        ("name\nAda\n", "no header"),
        ("id,name\n1,Ada\n\n1,Bo\n", "line 4: the ID 1 is also on line 2"),
        ("id,name\n,Ada\n", "line 2: this student has no ID"),
        ("id,name\n1,Lovelace, Ada\n", "line 2: it has more cells"),
        ("id,submitted\n1,01/02/2030\n", "line 2: 01/02/2030 is not a full time"),
    ];
    for (roster, words) in rosters {
        class.write("roster.csv", roster);
        class.refused(&["import", "cup", "good.zip", "--roster", "roster.csv"], &["roster.csv", words]);
    }
    assert!(!class.path("cup/handins").exists());
    class.write("cup/handins/index.json", "mine");
    class.refused(&["import", "cup", "good.zip"], &["index.json is damaged"]);
    assert_eq!(class.read("cup/handins/index.json"), "mine");
}

#[test]
fn one_resubmission_is_scored_alone() {
    let class = Class::untimed();
    let file = |id: usize, answers: &str| {
        (format!("Student {id}_{id}_assignsubmission_file/answers.txt"), answers.repeat(200))
    };
    let mut files: Vec<_> = (1..=50).map(|id| file(id, "V\n")).collect();
    class.write("first.zip", zip(&files));
    assert_eq!(class.import(&["first.zip"])["added"], 50);
    let before = class.judge();
    files[41] = file(42, "C\n");
    class.write("second.zip", zip_on(2, &files));
    assert_eq!(ids(&class.import(&["second.zip"])), ["42"]);
    assert!(class.ok(&["judge", "cup"]).stderr.contains("scored: 49; scored now: 1"));
    assert_ne!(class.rows("cup/run/leaderboard.csv", "entrant_id")["42"]["points"], before["42"]["points"]);
}
