//! Which of an entry's programs counts.

use std::os::unix::fs::PermissionsExt;

use super::{BUG, SLOW, assert_perfect, checked, contest, exits, judged, planted, write_all};

type Files<'a> = &'a [(&'a str, &'a str)];

#[test]
fn the_best_of_several_versions_is_judged_and_the_grade_names_it() {
    let cup = contest();
    let (fast, slow, wrong) = (planted("/* mine */"), planted(SLOW), planted(BUG));
    let starter = cup.read("cup/kit/starters/starter-c.c").replace('\n', "\r\n");
    let python = cup.read("cup/kit/starters/starter-python.py") + "# mine\n";
    let entries: [(&str, &str, Files); 8] = [
        ("faster", "optimized.c", &[("baseline.c", &slow), ("optimized.c", &fast)]),
        ("more-right", "v1.c", &[("v1.c", &slow), ("v2.c", &wrong)]),
        ("languages", "solve.c", &[("solve.c", &fast), ("prototype.py", &python)]),
        ("top-level", "solve.c", &[("solve.c", &wrong), ("first-try/a.c", &fast)]),
        ("old", "final/solve.c", &[("final/solve.c", &slow), ("old/solve.c", &fast)]),
        ("kit", "mine.c", &[("mine.c", &wrong), ("starter-c.c", &starter)]),
        ("named", "slow.c", &[("fast.c", &fast), ("slow.c", &slow), ("entry.toml", "main = 'slow.c'")]),
        (
            "project",
            "slow.c, as Makefile compiles it",
            &[("fast.c", &fast), ("slow.c", &slow), ("Makefile", "slow.o: slow.c\n")],
        ),
    ];
    entries.iter().for_each(|(name, _, files)| write_all(&cup, &format!("cup/entries/{name}"), files));
    write_all(&cup, "cup/entries/broken", &[("solve.c", &planted("nonsense;")), ("old/solve.c", &fast)]);
    cup.write("cup/contest.toml", cup.read("cup/contest.toml") + "\n[grading]\ntiers = []\n");
    exits(&cup, 0, "judge cup");
    for (name, program, _) in entries {
        let entry = judged(&cup, name);
        assert!(entry["status"] == "ok" && entry["build"]["program"] == program, "{entry:#}");
    }
    assert_eq!(judged(&cup, "broken")["status"], "build-failed");
    assert!(exits(&cup, 0, "grades cup/run --json").stdout.contains("judged optimized.c, not baseline.c"));
}

#[test]
fn check_tests_every_version_and_says_which_counts() {
    let cup = contest();
    write_all(&cup, "mine", &[("baseline.c", &planted("/* mine */")), ("optimized.c", &planted(BUG))]);
    let said = exits(&cup, 1, "check mine --seconds 0").stdout;
    for words in ["baseline.c would be judged", "baseline.c passes", "optimized.c fails", "Tested optimized.c"] {
        assert!(said.contains(words), "{words} is not in:\n{said}");
    }
}

#[test]
fn sketches_and_versions_of_firmware_are_checked_entered_and_measured_alike() {
    let cup = contest();
    let right = boardjudge_avr_bench::STARTER.replace("validate(", "right(");
    let waiting = |cycles: u32| {
        format!(
            "{right}char validate(const char *line, uint8_t length) {{\n\
             __builtin_avr_delay_cycles({cycles}); return right(line, length);\n}}\n"
        )
    };
    write_all(&cup, "cup/entries/versions", &[("a.c", &waiting(900)), ("b.c", &waiting(1))]);
    let tab = "void setup() {}\nvoid loop() {}\nchar validate(const char *line, byte length) { return 'I'; }\n";
    cup.write("cup/entries/Checker/Checker.ino", tab);
    exits(&cup, 0, "judge cup");
    assert_perfect(&cup, "versions");
    assert_eq!(judged(&cup, "versions")["build"]["program"], "b.c");
    let sketch = judged(&cup, "Checker");
    assert!(sketch["status"] == "ok" && sketch["class"] == "avr", "{sketch:#}");

    exits(&cup, 0, "avr cup/entries/versions --dataset cup/run/boards.txt --out chip");
    assert_eq!(cup.csv("chip/avr.csv")[0]["cycles_total"], judged(&cup, "versions")["cycles"].to_string());
    let report = checked(&cup, 1, "cup/entries/Checker/Checker.ino");
    assert!(report["build"] == sketch["build"] && report["problems"][0]["board"].is_string(), "{report:#}");
}

#[test]
fn a_build_that_lost_its_modes_is_made_again() {
    let cup = contest();
    cup.write("cup/entries/ada.c", planted("/* mine */"));
    exits(&cup, 0, "judge cup --practice week-1");
    let files = walkdir::WalkDir::new(cup.path("cup/.builds")).into_iter().map(Result::unwrap);
    let programs: Vec<_> = files.filter(|file| file.file_name() == ".entry").collect();
    assert_eq!(programs.len(), 1);
    std::fs::set_permissions(programs[0].path(), std::fs::Permissions::from_mode(0o644)).unwrap();
    exits(&cup, 0, "judge cup");
    assert_perfect(&cup, "ada");
}
