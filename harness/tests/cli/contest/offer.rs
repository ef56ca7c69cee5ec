//! `offer`, and the statement that `init --course` writes.

use super::{ALL_VALID, Cup};
use crate::scratch::Scratch;

fn offering(names: &str) -> Cup {
    let cup = Cup::untimed();
    cup.set("# offer = [\"c\", \"cpp\", \"rust\"]", &format!("offer = [{names}]"));
    cup
}

#[test]
fn an_entry_that_is_not_offered_is_told_so_and_never_hides_one_that_is() {
    let cup = offering("'C'");
    let python = cup.starter("starter-python.py") + "# mine\n";
    let program = cup.program("starter-c.c");
    cup.enter("python.py", &python);
    cup.enter("program.c", &program);
    cup.enter("made/main.c", &program);
    cup.enter("made/Makefile", "main: main.c\n");
    cup.enter("chip.c", cup.read("cup/kit/avr/starter-avr.c"));
    cup.enter("own-build/main.c", &program);
    cup.enter("own-build/entry.toml", "build = 'gcc main.c'\nrun = './a.out'");
    cup.enter("script.sh", ALL_VALID);
    cup.enter("answers.txt", cup.read("cup/kit/answers.txt"));
    cup.enter("both/prototype.py", &python);
    cup.enter("both/final/mine.c", cup.starter("starter-c.c") + "/* mine */\n");
    let results = cup.judge();
    let reasons = [
        ("python", "written in python"),
        ("program", "does not define the function"),
        ("made", "does not define the function"),
        ("own-build", "entry.toml"),
        ("chip", "firmware"),
        ("script", "a script"),
        ("answers", "file of answers"),
    ];
    for (name, words) in reasons {
        results.assert_status(name, "not-offered", words);
        results.assert_status(name, "not-offered", "takes only functions in c.");
        assert_eq!(results.number(name, "points"), 0);
    }
    results.assert_full_points("both");

    assert!(cup.ok(&["judge", "cup"]).stderr.contains("init --kit"));
    cup.ok(&["init", "--kit", "cup"]);
    let checked = cup.run(&["check", "cup/entries/python.py", "--kit", "cup/kit"]);
    assert!(checked.code == Some(1) && checked.stdout.contains("takes only functions in c"), "{checked:?}");

    cup.set("offer = ['C']", "offer = ['c', 'programs']");
    let results = cup.judge();
    results.assert_full_points("program");
    results.assert_full_points("made");
    results.assert_status("python", "not-offered", "functions and whole programs in c.");
}

#[test]
fn on_the_process_clock_a_function_with_a_main_is_still_offered() {
    let cup = offering("'c'");
    cup.set("clock = \"function\"", "clock = \"process\"");
    cup.enter("ada.c", cup.starter("starter-c.c") + "int main(void) { validate_boards(0, 0, 0); }\n");
    cup.judge().assert_full_points("ada");
}

#[test]
fn the_statement_of_a_course_is_a_page_about_what_is_offered() {
    let scratch = Scratch::new();
    scratch.ok(&["init", "cup", "--course"]);
    let statement = scratch.read("cup/kit/STATEMENT.md");
    assert!(statement.split_whitespace().count() < 700, "{statement}");
    for word in ["point", "time line", "Time To", "AVR", "irmware", "whole program", "python", "If this", "<", "{"] {
        assert!(!statement.contains(word), "{word:?} is in:\n{statement}");
    }
    let details = scratch.read("cup/kit/JUDGING.md");
    assert!(details.contains("1024 MB") && !details.contains("AVR") && !details.contains('<'), "{details}");
    let starters = std::fs::read_dir(scratch.path("cup/kit/starters")).unwrap();
    assert!(starters.count() == 3 && !scratch.path("cup/kit/avr").exists());

    let settings = scratch.read("cup/contest.toml").replace("\"rust\"]", "\"python\", \"programs\"]");
    scratch.write("cup/contest.toml", settings);
    scratch.ok(&["init", "--kit", "cup"]);
    let statement = scratch.read("cup/kit/STATEMENT.md");
    let opening = statement.split("## ").next().unwrap();
    assert!(opening.contains("A whole program earns at most") && opening.contains("In python"), "{opening}");
    assert!(!scratch.path("cup/kit/starters/starter-rust.rs").exists());
}
