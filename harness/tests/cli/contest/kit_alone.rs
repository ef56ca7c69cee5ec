//! A student who has only the kit: its Makefile, and handing the whole kit back.

use std::process::Command;

use super::Cup;
use crate::scratch::Ran;

#[track_caller]
fn shell(cup: &Cup, code: i32, script: &str) -> String {
    let ran = Ran::of(Command::new("sh").args(["-ec", script]).current_dir(cup.path("")));
    assert_eq!(ran.code, Some(code), "{script}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

#[test]
fn make_test_passes_each_solution_and_draws_what_a_skeleton_gets_wrong() {
    let cup = Cup::untimed();
    let right = "1000 of 1000 answers are right.";
    let starters = ["c.c", "cpp.cpp", "rust.rs", "python.py", "java.java", "csharp.cs"];
    for entry in starters.map(|name| format!("starters/starter-{name}")).into_iter().chain(["avr/starter-avr.c".into()])
    {
        assert!(shell(&cup, 0, &format!("make -sC cup/kit test ENTRY={entry}")).contains(right), "{entry}");
    }
    cup.write("cup/kit/program.c", cup.program("starter-c.c"));
    assert!(shell(&cup, 0, "cd cup/kit; cc program.c -o mine; make -s test RUN=./mine").contains(right));
    let standard = "cc -std=c99 -pedantic -Wall -Wextra -Werror -fsanitize=address -I. test.c starters/starter-c.c";
    assert!(shell(&cup, 0, &format!("cd cup/kit; sed -i 's/\\r//' boards.txt; {standard}; ./a.out")).contains(right));

    cup.ok(&["init", "course", "--course"]);
    let said = shell(&cup, 2, "make -sC course/kit test");
    assert!(said.matches("of boards.txt is").count() == 3 && !said.contains(right), "{said}");
    assert_eq!(shell(&cup, 2, "make -sC course/kit test ENTRY=starters/starter-rust.rs"), said);
}

/// Each student's name, what they did in the kit's folder, and the file that must be judged.
const STUDENTS: [(&str, &str, &str); 10] = [
    ("skeleton", "solve c.c starters/starter-c.c; make -s test", "starters/starter-c.c"),
    ("new-file", "solve c.c mine.c; make -s test ENTRY=mine.c", "mine.c"),
    ("rust", "solve rust.rs starters/starter-rust.rs; echo '/* debugging */' >>test.c", "starters/starter-rust.rs"),
    ("in-the-test", "solve c.c part; cat part >>test.c; rm part", "test.c"),
    ("named", "solve cpp.cpp mine.cpp; set_key ENTRY mine.cpp; try_skeleton", "mine.cpp"),
    ("in-folder", "mkdir work; solve c.c work/mine.c; try_skeleton", "work/mine.c"),
    ("other-entry", "solve c.c mine.c; set_key CFLAGS -O3; try_skeleton", "mine.c"),
    (
        "flags",
        "solve c.c mine.c; echo 'int own = OWN;' >>mine.c; set_key ENTRY mine.c; set_key CFLAGS -DOWN=1",
        "mine.c, as Makefile compiles it",
    ),
    (
        "rust-flags",
        "solve rust.rs mine.rs; set_key ENTRY mine.rs; set_key RUSTFLAGS '-C opt-level=2 --edition 2021'",
        "mine.rs, as Makefile compiles it",
    ),
    ("saved-on-windows", "solve c.c mine.c; sed -i 's/$/\\r/' Makefile test.* starters/* drivers/*", "mine.c"),
];

#[test]
fn a_kit_that_is_handed_back_has_the_students_work_judged_as_a_function() {
    let cup = Cup::untimed();
    cup.ok(&["init", "--kit", "cup", "--skeletons"]);
    let tools = r#"
        solve() { { cat "../../solutions/starter-$1"; echo '// mine'; } >"$2"; }
        set_key() { sed -i "s/^$1 = .*/$1 = $2/" Makefile; }
        try_skeleton() { echo '// a first try' >>starters/starter-c.c; }"#;
    let others = [("broken", "echo 'nonsense' >>starters/starter-c.c", ""), ("untouched", "make -s test || true", "")];
    for (name, work, _) in STUDENTS.iter().chain(&others) {
        shell(&cup, 0, &format!("{tools}\ncp -r cup/kit cup/entries/{name}; cd cup/entries/{name}; {work}"));
    }
    for clock in ["function", "process"] {
        cup.set("clock = \"function\"", &format!("clock = \"{clock}\""));
        let results = cup.judge();
        // On the process clock, a file that has both the function and a `main` runs its `main`.
        for (name, _, program) in STUDENTS.into_iter().filter(|student| clock == "function" || student.2 != "test.c") {
            results.assert_full_points(name);
            let entry = results.entry(name);
            // The driver of a function writes a time line, and nothing else here does.
            assert!(entry["build"]["program"] == program && entry["claimed_ns"].is_u64(), "{entry:#}");
        }
        results.assert_status("broken", "build-failed", "nonsense");
        results.assert_status("untouched", "ok", "starter-");
    }
}
