//! Skeletons in the kit, and the Kattis package. `scripts/test-kattis.sh` gives the package to problemtools.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::Cup;
use crate::scratch::{Ran, Scratch};

#[test]
fn skeletons_run_but_solve_nothing_and_stay_until_solutions_are_asked_for() {
    let cup = Cup::untimed();
    let solution = cup.starter("starter-c.c");
    assert!(cup.ok(&["init", "--kit", "cup"]).stdout.contains("--kit cup --skeletons"));
    assert!(cup.ok(&["init", "--kit", "cup", "--skeletons"]).stdout.contains("--kit cup --solutions"));
    assert!(cup.ok(&["init", "--kit", "cup"]).stdout.contains("--solutions"));
    assert!(cup.read("cup/kit/STATEMENT.md").contains("a skeleton"));
    for file in ["starters", "avr"].iter().flat_map(|folder| fs::read_dir(cup.path("cup/kit").join(folder)).unwrap()) {
        let file = file.unwrap();
        cup.enter(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let results = cup.judge();
    assert_eq!(results.rows.len(), 7);
    for name in results.rows.keys() {
        results.assert_status(name, "ok", "");
        assert_eq!(results.entry(name)["tally"], results.entry("starter-c")["tally"], "{name}");
    }
    assert!(results.number("starter-c", "points") * 2 < results.number("starter-c", "max_points"));

    cup.ok(&["init", "--kit", "cup", "--solutions"]);
    assert_eq!(cup.starter("starter-c.c"), solution);
}

#[test]
fn solutions_stay_out_of_the_kit_unless_they_are_asked_for() {
    let scratch = Scratch::new();
    let has_solution = |folder: &str| {
        let grep =
            Ran::of(Command::new("grep").args(["-rqi", "knight"]).args(["--exclude=*.md"]).arg(scratch.path(folder)));
        grep.code == Some(0)
    };
    scratch.ok(&["init", "cup"]);
    assert!(has_solution("cup/solutions") && !has_solution("cup/kit"));
    for file in fs::read_dir(scratch.path("cup/solutions")).unwrap() {
        assert_eq!(file.unwrap().metadata().unwrap().permissions().mode() & 0o77, 0);
    }
    fs::remove_dir_all(scratch.path("cup/kit")).unwrap();
    scratch.ok(&["init", "--kit", "cup"]);
    assert!(!has_solution("cup/kit"));
}

#[test]
fn the_kattis_package_has_the_final_boards_and_marks_as_the_judge_does() {
    let cup = Cup::untimed();
    cup.set("scoring = \"challenge\"", "scoring = \"3,20,2,1\"");
    let answers = format!("My entry\r\nTime To Validate = 0.1 seconds\r\n{}", "ivc, CCV?VI\r\n".repeat(20));
    cup.enter("guesses.txt", &answers);
    let points = cup.judge().number("guesses", "points");
    cup.ok(&["export", "cup", "--kattis", "boards", "--points"]);
    assert_eq!(cup.read("boards/data/secret/boards.in"), cup.read("cup/run/boards.txt").replace('\r', ""));
    assert_eq!(cup.path("boards").metadata().unwrap().permissions().mode() & 0o77, 0);

    let script = "gcc -o mark boards/output_validators/answers/answers.c || exit
        ./mark boards/data/secret/boards.in boards/data/secret/boards.ans . $(sed -n 's/^validator_flags://p' boards/problem.yaml) < cup/entries/guesses.txt";
    let ran = Ran::of(Command::new("sh").args(["-c", script]).current_dir(cup.path("")));
    assert_eq!((ran.code, cup.read("score.txt")), (Some(42), format!("{points}\n")), "{ran:?}");

    cup.refused(&["export", "cup", "--kattis", "boards"], &["already exists"]);
    cup.refused(&["export", "cup", "--kattis", "cup/kit/boards"], &["final boards"]);
    cup.refused(&["export", "cup", "--kattis", "no/such"], &["cannot write"]);
}

#[test]
fn the_default_kattis_package_accepts_only_the_right_answers_and_has_a_statement_for_domjudge() {
    let cup = Cup::untimed();
    cup.ok(&["export", "cup", "--kattis", "boards"]);
    let problem = cup.read("boards/problem.yaml");
    assert!(problem.contains("validation: custom\n") && !problem.contains("scor"), "{problem}");
    let statement = cup.read("boards/problem.html");
    let sample = cup.read("boards/data/sample/boards.in");
    assert!(statement.contains("the kings touch") && statement.contains("Every answer must be right"));
    assert!(sample.lines().any(|board| board.len() == 64 && statement.contains(board)));

    let shell = |script: &str| Ran::of(Command::new("sh").args(["-c", script]).current_dir(cup.path(""))).code;
    assert_eq!(shell("gcc -o mark boards/output_validators/answers/answers.c"), Some(0));
    let key = cup.read("boards/data/secret/boards.ans");
    let cases = [(key.clone(), 42), ("I".into(), 43), (key.replacen('V', "C", 1), 43), (key.clone() + "V", 43)];
    for (answers, code) in cases {
        cup.write("answers.txt", &answers);
        assert_eq!(
            shell("./mark boards/data/secret/boards.in boards/data/secret/boards.ans . < answers.txt"),
            Some(code)
        );
    }
}
