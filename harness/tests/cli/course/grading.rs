//! The grading scheme, and how `contest.toml` changes it.

use serde_json::{Value, json};

use super::{ALL_CHECK, ALL_VALID, Class};
use crate::tuning::{exits, planted};

/// Wrong only on a line of 320 bytes that starts as a valid board, which the required tests have and no contest does.
const SLIP: &str = "if (length == 320 && line[0] == 'K') answers[i] = 'V';";

impl Class {
    fn of_format_1(self) -> Self {
        self.set("format = 2", "format = 1");
        self
    }

    /// Saves these times in place of the measured ones, so that the machine's load decides nothing, and judges again.
    fn plant_times(&self, zero_ns: u64, full_ns: u64, times: &[(&str, u64)]) {
        for entry in self.json("cup/run/run.json")["contest"]["entries"].as_array().unwrap() {
            let Some(&(_, time)) = times.iter().find(|(name, _)| entry["name"] == *name) else { continue };
            assert_ne!(entry["pace"]["full_ns"], Value::Null, "{entry:#}");
            let file = format!("cup/run/progress/{}.time", entry["timing"]["key"].as_str().unwrap());
            let mut saved = self.json(&file);
            saved["rounds_ns"] = vec![time; 20].into();
            saved["timing"]["steadied_ns"] = vec![time; 20].into();
            saved["pace"] = json!({ "boards": 1, "zero_ns": vec![zero_ns; 20], "full_ns": vec![full_ns; 20] });
            self.write(file, saved.to_string());
        }
        std::fs::remove_file(self.path("cup/run/run.json")).unwrap();
        self.judge();
    }
}

#[test]
fn marks_follow_the_kinds_of_board_that_are_wrong_in_the_contest_and_the_required_tests() {
    let class = Class::untimed();
    class.set("correctness = 100", "correctness = 60");
    class.ok(&["init", "skeletons"]);
    let right = class.perfect("right");
    class.write("cup/entries/right.c", &right);
    class.write("cup/entries/skeleton.c", class.read("skeletons/kit/starters/starter-c.c"));
    class.write("cup/entries/slip.c", planted(SLIP));
    class.write("cup/entries/crash.c", planted("if (length == 321) abort();"));
    class.write("cup/entries/no-rule.c", right.replace("BACK_RANK_PAWN = true", "BACK_RANK_PAWN = false"));
    class.write("cup/entries/no-limit.c", right.replace("beyond(count['r'], 2)", "0"));
    class.write("cup/entries/all-i.txt", "I\n".repeat(200));
    let rows = class.judge();
    assert_eq!(rows["slip"]["points"], rows["slip"]["max_points"]);

    let grades = class.grades();
    let grade = |id: &str| grades[id]["grade"].parse::<f64>().unwrap();
    assert_eq!(["right", "crash", "skeleton", "all-i"].map(grade), [60.0, 54.0, 0.0, 0.0]);
    assert!((59.0..60.0).contains(&grade("slip")), "{grades:#?}");
    assert!(["no-rule", "no-limit"].map(grade).iter().all(|grade| (45.0..=55.0).contains(grade)), "{grades:#?}");
    assert!(grades["no-rule"]["note"].contains("pawns on the back rank"), "{grades:#?}");

    let record = class.json("cup/run/run.json");
    let entry = |name| record["contest"]["entries"].as_array().unwrap().iter().find(|one| one["name"] == name).unwrap();
    let kept = entry("slip")["correctness"]["tests"]["wrong_boards"]["path"].as_str().unwrap();
    assert!(class.read(&format!("cup/run/{kept}")).lines().all(|line| line.len() == 320));
    assert!(class.read("cup/run/feedback/slip.html").contains(kept));
    let example = entry("no-rule")["correctness"]["examples"][0]["line"].as_str().unwrap();
    assert_eq!(example.replace('.', "").len(), 3);
    let page = class.read("cup/run/private/no-rule.html");
    assert!(page.contains(example) && page.contains(&format!("The grade is {} of 60", grade("no-rule"))));
    assert!(class.read("cup/run/boards.txt").lines().all(|line| line.len() != 64 || !page.contains(line)));
    assert!(class.read("cup/run/private/crash.html").contains("boardjudge check YOUR-ENTRY"));
    assert!(!class.contents("cup/run/public").contains("grade is"));
}

#[test]
fn a_contest_of_format_1_counts_right_answers_alone() {
    let class = Class::untimed().of_format_1();
    let key = class.answers([]);
    class.write("cup/entries/perfect.txt", &key);
    class.write("cup/entries/slip.c", planted(SLIP));
    class.write("cup/entries/one-wrong.txt", class.answers([5]));
    class.write("cup/entries/bluffer.txt", key.replace('V', "C"));
    class.write("cup/entries/all-c.sh", ALL_CHECK);
    class.write("cup/entries/all-v.sh", ALL_VALID);
    class.write("cup/entries/all-i.txt", "I\n".repeat(200));
    let rows = class.judge();
    assert_eq!(rows["bluffer"]["points"], rows["bluffer"]["max_points"]);

    let grades = class.grades();
    let grade = |id: &str| grades[id]["grade"].parse::<f64>().unwrap();
    assert_eq!(["all-c", "all-v", "all-i", "perfect", "slip"].map(grade), [0.0, 0.0, 0.0, 100.0, 100.0]);
    let beyond = 200 - ['I', 'V', 'C'].map(|letter| key.matches(letter).count()).into_iter().max().unwrap();
    assert_eq!(grade("one-wrong"), (10_000 * (beyond - 1) / beyond) as f64 / 100.0);
    assert!(grade("bluffer") < 60.0, "{grades:?}");
}

#[test]
fn speed_is_placed_between_the_pace_setters_and_a_board_that_costs_the_time_is_kept() {
    let class = Class::new();
    class.write("cup/entries/ada.c", class.perfect("ada"));
    class.judge();
    class.refused(&["grades", "cup/run"], &["ranks alone", "`[grading]`"]);
    class.add("[grading]");
    // Only the speed round sets this variable.
    class
        .write("cup/entries/bo.c", planted("if (getenv(\"BOARDJUDGE_CALLS\") && answers[i] == 'C') answers[i] = 'V';"));
    let rows = class.judge();
    assert_eq!(["ada", "plain", "table"].map(|id| &*rows[id]["clock"]), ["function"; 3]);
    class.plant_times(1600, 100, &[("ada", 400)]);

    let grades = class.grades();
    assert_eq!(["ada", "bo"].map(|id| &*grades[id]["grade"]), ["80", "60"]);
    assert!(grades["bo"]["note"].contains("when it was timed") && grades.len() == 2, "{grades:#?}");
    let page = class.read("cup/run/private/ada.html");
    for words in ["The grade is 80 of 100", "40 × ln(1,600 / 400) / ln(1,600 / 100)", "would earn 30 for speed"] {
        assert!(page.contains(words), "{words} is not in {page}");
    }
    let record = class.json("cup/run/run.json");
    let board = record["contest"]["entries"][1]["timing"]["wrong"][0]["line"].as_str().unwrap();
    assert!(class.read("cup/run/feedback/bo.html").contains(board));
    assert!(class.read("cup/run/private/bo.html").contains("it was wrong on checks by a"));
    assert!(!(class.contents("cup/run/private") + &class.contents("cup/run/public")).contains(board));

    class.add("[grading.allowance]\nC = 2");
    assert!(class.ok(&["judge", "cup"]).stderr.contains("timed now: 0"));
    assert_eq!(class.grades()["ada"]["grade"], "90");
}

#[test]
fn tiers_are_equal_for_a_shared_rank_and_for_the_pace_setters_clock_alone() {
    let class = Class::new().of_format_1();
    let key = class.answers([]);
    class.set("count = 2000", "dataset = '../first/boards.txt'");
    for name in ["even", "just-in", "just-out", "slowest"] {
        class.write(format!("cup/entries/{name}.c"), class.perfect(name));
    }
    class.write("cup/entries/program.sh", format!("#!/bin/sh\necho {}\n", key.replace('\n', "")));
    class.write("cup/entries/answers.txt", key);
    class.add("[grading]");
    class.judge();
    class.plant_times(9000, 1000, &[("even", 1000), ("just-in", 1990), ("just-out", 2002), ("slowest", 20_001)]);

    let grades = class.grades();
    let ids = ["even", "just-in", "just-out", "slowest", "program", "answers"];
    assert_eq!(ids.map(|id| &*grades[id]["grade"]), ["100", "95", "95", "80", "80", "80"]);
    assert!(grades["program"]["note"].contains("whole program"), "{grades:?}");

    std::fs::remove_file(class.path("cup/entries/just-in.c")).unwrap();
    class.judge();
    assert_eq!(class.grades()["just-out"], grades["just-out"]);
}

#[test]
fn an_adjustment_changes_one_grade_and_a_missing_compiler_holds_one() {
    let class = Class::untimed();
    class.write("cup/entries/ada.txt", class.answers([]));
    class.write("cup/entries/bo.txt", class.answers([]));
    class.write("cup/entries/cy.odd", "A program");
    class.add("[languages.odd]\nextensions = ['odd']\nversion = ['no-such-tool']\nrun = ['no-such-tool', '{main}']");
    class.add("[adjustments]\nada = { marks = -7.5, reason = 'No report.' }\nbo = { marks = 5, reason = 'A bonus' }");
    class.judge();
    exits(&class, 3, "grades cup/run --out grades.csv");
    let grades = class.rows("grades.csv", "id");
    assert_eq!(["ada", "bo", "cy"].map(|id| &*grades[id]["grade"]), ["92.5", "100", ""]);
    assert_eq!(grades["ada"]["note"], "adjusted by -7.5: No report");
    assert!(grades["cy"]["note"].starts_with("held: ") && grades["cy"]["note"].contains("no-such-tool"), "{grades:#?}");
    assert!(class.read("cup/run/private/ada.html").contains("No report"));
    assert!(!class.contents("cup/run/public").contains("No report"));

    class.set("bo = {", "bob = {");
    class.judge();
    class.refused(&["grades", "cup/run"], &["[adjustments] names \"bob\""]);
}

#[test]
fn the_statement_states_the_scheme_and_the_deadline() {
    let class = Class::new();
    let statement = class.read("cup/kit/STATEMENT.md");
    assert!(statement.contains("out of 100") && statement.contains("up to 40 marks for speed"), "{statement}");
    class.set_deadline();
    class.add("[late]\nrule = 'refuse'\n[grading]\ncorrectness = 7\npace_setter = 'scalar'\ntiers = [{ within = 0.5, marks = 3 }]");
    class.write("cup/entries/ada.txt", "V\n");
    assert!(class.ok(&["judge", "cup"]).stderr.contains("init --kit"));
    assert_eq!(class.grades()["ada"]["max_grade"], "10");
    class.ok(&["init", "--kit", "cup"]);
    let statement = class.read("cup/kit/STATEMENT.md");
    for words in ["2030-03-01 23:59:00+01:00", "not judged", "out of 10.", "| 0.5 × that of `scalar` | 3 |"] {
        assert!(statement.contains(words), "{words} is not in {statement}");
    }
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
        ("[grading]\nspeed = 30\ntiers = []", "remove it or the tiers"),
        ("[grading]\nzero_at = 'table'", "another pace-setter"),
        ("[grading.allowance]\npyhton = 20", "pyhton is no language"),
        ("[grading.allowance]\npython = 0", "from 0.001"),
        ("[adjustments]\nada = { marks = 5, reason = ' ' }", "needs its reason"),
        ("[adjustments]\nada = { marks = nan, reason = 'x' }", "must be from"),
    ];
    for (table, words) in mistakes {
        class.write("cup/contest.toml", format!("{good}{table}\n"));
        class.refused(&["judge", "cup"], &[&format!("line {}:", good.lines().count() + 2), words]);
    }
}
