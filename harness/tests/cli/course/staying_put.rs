//! A grade changes only when its own hand-in does, and `grades` gives none that is out of date.

use serde_json::Value;

use super::Class;

fn entry(class: &Class, name: &str) -> Value {
    let record = class.json("cup/run/run.json");
    record["contest"]["entries"].as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap().clone()
}

#[test]
fn an_entry_is_timed_once_and_a_resubmission_changes_no_other_row() {
    let class = Class::new();
    class.add("[grading]");
    class.write("cup/entries/ada.c", class.perfect("the same"));
    class.write("cup/entries/bo.c", class.perfect("the same"));
    class.write("cup/entries/cy.c", class.perfect("version 1"));
    class.judge();
    class.grades();
    let first = class.read("grades.csv");
    let [ada, bo, cy] = ["ada", "bo", "cy"].map(|name| entry(&class, name));
    assert_eq!([&ada["rounds_ns"], &ada["pace"]], [&bo["rounds_ns"], &bo["pace"]]);
    assert_ne!(ada["rounds_ns"], cy["rounds_ns"]);

    class.write("cup/entries/cy.c", class.perfect("version 2"));
    class.refused(&["grades", "cup/run"], &["out of date", "\"cy\"", "boardjudge judge"]);
    assert_eq!(class.ok(&["grades", "cup/run", "--as-judged", "--out", "-"]).stdout, first);
    assert!(class.ok(&["judge", "cup"]).stderr.contains("timed now: 1"));
    class.grades();
    let others = |csv: &str| Vec::from_iter(csv.lines().filter(|row| !row.starts_with("cy,")).map(str::to_owned));
    assert_eq!(others(&class.read("grades.csv")), others(&first));
    assert_eq!(entry(&class, "ada"), ada);
    assert_ne!(entry(&class, "cy")["timing"]["heat"], ada["timing"]["heat"]);

    // Going back gives the first grade again. The record alone keeps the times that it has.
    class.write("cup/entries/cy.c", class.perfect("version 1"));
    assert!(class.ok(&["judge", "cup"]).stderr.contains("timed now: 0"));
    for file in std::fs::read_dir(class.path("cup/run/progress")).unwrap().map(|file| file.unwrap().path()) {
        if file.extension().is_some_and(|extension| extension == "time") {
            std::fs::remove_file(file).unwrap();
        }
    }
    assert!(class.ok(&["judge", "cup"]).stderr.contains("timed now: 0"));
    class.grades();
    assert_eq!(class.read("grades.csv"), first);

    class.ok(&["judge", "cup", "--retime"]);
    assert_ne!(entry(&class, "ada")["rounds_ns"], ada["rounds_ns"]);
}

#[test]
fn a_run_is_refused_after_any_change_that_bears_on_a_grade_wherever_it_lies() {
    let class = Class::untimed();
    class.write("cup/entries/ada.txt", "V\n");
    class.ok(&["judge", "cup", "--out", "elsewhere"]);
    class.ok(&["grades", "elsewhere"]);
    class.write("cup/entries/bo.txt", "V\n");
    class.refused(&["grades", "elsewhere", "--out", "grades.csv"], &["out of date", "\"bo\""]);
    assert!(!class.path("grades.csv").exists());
    std::fs::remove_file(class.path("cup/entries/bo.txt")).unwrap();
    class.set("correctness = 100", "correctness = 17");
    class.refused(&["grades", "elsewhere"], &["out of date", "other settings"]);
}

#[test]
fn the_private_page_has_the_earlier_rounds_and_a_rejudging_counts_the_kinds_again() {
    let class = Class::untimed();
    class.write("cup/entries/ada.txt", class.answers([5]));
    class.ok(&["judge", "cup", "--practice", "week-1"]);
    class.judge();
    let page = class.read("cup/run/private/ada.html");
    assert!(page.contains("Earlier rounds") && page.contains("week-1"), "{page}");
    assert!(!class.contents("cup/run/public").contains("week-1"));
    assert_ne!(class.grades()["ada"]["grade"], "100");

    class.ok(&["rejudge", "cup/run", "--unscored", "5", "--reason", "A test.", "--out", "again"]);
    class.ok(&["grades", "again", "--out", "again.csv"]);
    assert_eq!(class.rows("again.csv", "id")["ada"]["grade"], "100");
}
