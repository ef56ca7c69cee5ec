//! What `grades --into` adds for Moodle: a comment for each student, and a zip of feedback files.

use std::collections::BTreeMap;
use std::io::Read;

use super::{ALL_CHECK, ALL_VALID, Class, zip};

const FILL: [&str; 6] = ["grades", "cup/run", "--into", "worksheet.csv", "--out", "filled.csv"];

/// The pages in the zip, by the number that Moodle reads from each name.
fn pages(class: &Class) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(class.path("filled-feedback.zip")).unwrap()).unwrap();
    let count = archive.len();
    let page = |index| {
        let mut file = archive.by_index(index).unwrap();
        let name = file.name().to_owned();
        let parts: Vec<&str> = name.splitn(5, '_').collect();
        assert!(parts[2..] == ["assignsubmission", "file", "feedback.html"] && !name.contains('/'), "{name}");
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (parts[1].to_owned(), text)
    };
    (0..count).map(page).collect()
}

#[test]
fn each_student_gets_a_comment_and_their_own_page() {
    let class = Class::untimed();
    class.add("[adjustments]\n101 = { marks = 5, reason = '<b>Zoë]s</b> \"appeal\"' }");
    class.write("cup/entries/101.sh", ALL_VALID);
    class.write("cup/entries/102.sh", ALL_CHECK);
    class.write("cup/entries/103.sh", ALL_CHECK);
    let sheet = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed,Feedback comments\n\
                 Participant 101,101,,10,Yes,\"Good, \"\"tidy\"\". [Automatic marking: old] See me.\"\n\
                 Participant 102,102,,10\nParticipant 103,103,2,10,No,\nParticipant 104,104,,10,Yes,\n";
    class.write("worksheet.csv", sheet);
    class.judge();
    class.ok(&FILL);
    let comments: Vec<String> = class.csv("filled.csv").iter().map(|row| row["Feedback comments"].clone()).collect();
    assert!(comments[0].starts_with("Good, \"tidy\". [Automatic marking: 5 of 100, from 0 for"), "{comments:?}");
    assert!(comments[0].ends_with("&lt;b&gt;Zoë)s&lt;/b&gt; \"appeal\"] See me."), "{comments:?}");
    assert!(comments[1].starts_with("[Automatic marking: 0 of 100") && comments[2..] == ["", ""], "{comments:?}");
    let own_page = |id: &str| (id.to_owned(), class.read(&format!("cup/run/private/{id}.html")));
    assert!(pages(&class) == ["101", "102"].map(own_page).into());

    // Neither file is written if the other is in the way.
    let filled = class.read("filled.csv");
    std::fs::rename(class.path("filled.csv"), class.path("worksheet.csv")).unwrap();
    class.refused(&FILL, &["filled-feedback.zip", "--force"]);
    assert!(!class.path("filled.csv").exists());
    class.ok(&[&FILL[..], &["--force"]].concat());
    assert_eq!(class.read("filled.csv"), filled);

    class.write(
        "worksheet.csv",
        b"Identifier,Grade,Maximum Grade,Feedback comments\nParticipant 101,,10,Tr\xE8s bien\n",
    );
    class.ok(&[&FILL[..], &["--force"]].concat());
    assert!(class.read("filled.csv").is_ascii() && class.read("filled.csv").contains("Tr&#232;s bien [Automatic"));
}

#[test]
fn a_groups_page_bears_the_number_of_its_download_and_never_a_members() {
    let class = Class::untimed();
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 7,Ada One,Red_1,,10\n\
                 Participant 8,Bo Two,Red_1,,10\nParticipant 9,Cy Three,Blue,,10\n";
    class.write("worksheet.csv", sheet);
    let files = [("Red 1_9_assignsubmission_file/a.sh", ALL_VALID), ("Blue_7_assignsubmission_file/b.sh", ALL_CHECK)];
    class.write("download.zip", zip(&files));
    class.import(&["download.zip", "--roster", "worksheet.csv"]);
    class.judge();
    class.ok(&FILL);
    let pages = pages(&class);
    assert_eq!(pages.keys().collect::<Vec<_>>(), ["7", "9"]);
    assert!(pages["9"].contains("Bo Two") && !pages["9"].contains("Cy Three") && pages["7"].contains("Cy Three"));
}
