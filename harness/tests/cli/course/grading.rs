//! The grading scheme, and how `contest.toml` changes it.

use serde_json::json;

use super::{ALL_CHECK, ALL_VALID, Class};

#[test]
fn guessing_earns_nothing_and_only_a_perfect_entry_earns_all() {
    let class = Class::untimed();
    let key = class.answers([]);
    class.write("cup/entries/perfect.txt", &key);
    class.write("cup/entries/one-wrong.txt", class.answers([5]));
    class.write("cup/entries/bluffer.txt", key.replace('V', "C"));
    class.write("cup/entries/all-c.sh", ALL_CHECK);
    class.write("cup/entries/all-v.sh", ALL_VALID);
    class.write("cup/entries/all-i.txt", "I\n".repeat(200));
    let rows = class.judge();
    assert_eq!(rows["bluffer"]["points"], rows["bluffer"]["max_points"]);

    let grades = class.grades();
    let grade = |id: &str| grades[id]["grade"].parse::<f64>().unwrap();
    assert_eq!(["all-c", "all-v", "all-i", "perfect"].map(grade), [0.0, 0.0, 0.0, 100.0]);
    let beyond = 200 - ['I', 'V', 'C'].map(|letter| key.matches(letter).count()).into_iter().max().unwrap();
    assert_eq!(grade("one-wrong"), (10_000 * (beyond - 1) / beyond) as f64 / 100.0);
    assert!(grade("bluffer") < 60.0, "{grades:?}");
}

#[test]
fn speed_earns_its_tier_on_the_pace_setters_clock_alone() {
    let class = Class::new();
    class.set("count = 2000", "count = 200\ndataset = '../first/boards.txt'");
    let key = class.answers([]);
    for name in ["even", "slower", "slowest"] {
        class.write(format!("cup/entries/{name}.c"), class.perfect("a function"));
    }
    class.write("cup/entries/program.sh", format!("#!/bin/sh\necho {}\n", key.replace('\n', "")));
    class.write("cup/entries/answers.txt", key);
    class.judge();
    class.refused(&["grades", "cup/run"], &["pace-setter table", "`[grading]`"]);
    class.add("[grading]");
    assert!(class.ok(&["judge", "cup"]).stderr.contains("scored now: 1"));

    // Planted times stand for measured ones, so that the machine's load decides nothing.
    let mut record = class.json("cup/run/run.json");
    for entry in record["contest"]["entries"].as_array_mut().unwrap() {
        let times = [("table", 1000), ("even", 1000), ("slower", 2100), ("slowest", 20_001), ("program", 10)];
        if let Some((_, time)) = times.iter().find(|(name, _)| entry["name"] == *name) {
            assert_ne!(entry["rounds_ns"], json!([]), "{entry:#}");
            entry["rounds_ns"] = vec![*time; 20].into();
        }
    }
    class.write("cup/run/run.json", record.to_string());
    let grades = class.grades();
    let ids = ["even", "slower", "slowest", "program", "answers"];
    assert_eq!(ids.map(|id| &*grades[id]["grade"]), ["100", "90", "80", "80", "80"]);
    assert!(grades["program"]["note"].contains("whole program") && !grades.contains_key("table"), "{grades:?}");
}

#[test]
fn the_statement_states_the_scheme_and_the_deadline() {
    let class = Class::new();
    let statement = class.read("cup/kit/STATEMENT.md");
    assert!(statement.contains("out of 100") && statement.contains("| 2 × that of `table` | 15 |"), "{statement}");
    class.set_deadline();
    class.add("[late]\nrule = 'refuse'\n[grading]\ncorrectness = 7\npace_setter = 'scalar'\ntiers = [{ within = 0.5, marks = 3 }]");
    class.write("cup/entries/ada.sh", ALL_VALID);
    assert!(class.ok(&["judge", "cup"]).stderr.contains("init --kit"));
    assert_eq!(class.grades()["ada"]["max_grade"], "10");
    class.ok(&["init", "--kit", "cup"]);
    let statement = class.read("cup/kit/STATEMENT.md");
    for words in ["2030-03-01 23:59:00+01:00", "not judged", "out of 10.", "| 0.5 × that of `scalar` | 3 |"] {
        assert!(statement.contains(words), "{words} is not in {statement}");
    }
    class.set("correctness = 7", "correctness = 17");
    assert!(class.ok(&["grades", "cup/run"]).stderr.contains("judge again"));
}

#[test]
fn a_mistake_in_the_terms_is_refused_with_its_line() {
    let class = Class::new();
    let good = class.read("cup/contest.toml");
    let mistakes = [
        ("[extensions]\nada = 2030-03-01T23:59:00", "offset from UTC"),
        ("[disqualified]\nada = ''", "needs its reason"),
        ("[late]\npercent_per_day = 101", "from 0 to 100"),
        ("[late]\nrule = 'forgive'", "`accept`, `penalty`, `refuse`"),
        ("[grading]\npace_setter = 'quantum'", "quantum"),
        ("[grading]\ntiers = [{ within = 1, marks = 5 }, { within = 2, marks = 9 }]", "earn less"),
    ];
    for (table, words) in mistakes {
        class.write("cup/contest.toml", format!("{good}{table}\n"));
        class.refused(&["judge", "cup"], &[&format!("line {}:", good.lines().count() + 2), words]);
    }
}
