//! The compiler, flags and headers that an entry or the command line asks for.

use super::{assert_perfect, checked, contest, exits, judged, planted, timed, write_all};

const QUICKLY: &str = "--dataset boards.txt --solver table --rounds 1";

/// A right function that builds only if this holds for the preprocessor.
fn needing(condition: &str) -> String {
    format!("#if !({condition})\n#error not so\n#endif\n{}", planted(""))
}

#[test]
fn a_project_gets_its_own_compiler_or_none() {
    let cup = contest();
    let (function, cmake) = (needing("__clang__ && LEVEL == 3"), "cmake_minimum_required(VERSION 2.6)\n");
    let program = format!("{function}\n#include \"driver.c\"\n").replace("validate_boards", "own").replace(
        "#include \"driver.c\"",
        "#include <stdio.h>\nint main() { char line[999]; while (fgets(line, 999, stdin)) \
         putchar(verdict(line, strcspn(line, \"\\r\\n\"))); }",
    );
    let lists =
        format!("{cmake}set(CMAKE_C_COMPILER clang)\nproject(a C)\nadd_definitions(-DLEVEL=3)\nadd_library(a a.c)");
    let entries: [(&str, &[(&str, &str)]); 5] = [
        ("make", &[("a.c", &function), ("Makefile", "CC=clang\nCFLAGS=-std=c11 -DLEVEL=3\na.o: a.c\n")]),
        ("by-path", &[("a.c", &function), ("Makefile", "a.o: a.c\n\t/usr/bin/clang -DLEVEL=3 -c a.c\n")]),
        ("cmake", &[("a.c", &function), ("CMakeLists.txt", &lists)]),
        ("program", &[("a.c", &program), ("Makefile", "CC=clang\nCFLAGS=-DLEVEL=3\na: a.c\n")]),
        ("object", &[("a.c", &program), ("Makefile", "CC=clang\nCFLAGS=-DLEVEL=3\na.o: a.c\n")]),
    ];
    entries.iter().for_each(|(name, files)| write_all(&cup, &format!("cup/entries/{name}"), files));
    write_all(&cup, "cup/entries/lacking", &[("a.c", &planted("/* mine */")), ("Makefile", "CC=gcc-99\na.o: a.c\n")]);
    exits(&cup, 0, "judge cup");
    for (name, _) in entries {
        assert_perfect(&cup, name);
        let build = &judged(&cup, name)["build"];
        assert!(build["compiler"].as_str().unwrap().ends_with("clang"), "{build:#}");
        assert!(build["version"].as_str().unwrap().contains("clang version"), "{build:#}");
        assert!(build["flags"].as_array().unwrap().contains(&"-DLEVEL=3".into()), "{build:#}");
    }
    let lacking = judged(&cup, "lacking");
    assert!(
        lacking["status"] == "unavailable" && lacking["reason"].as_str().unwrap().contains("gcc-99"),
        "{lacking:#}"
    );
}

#[test]
fn the_flags_of_the_command_line_apply_or_are_refused() {
    let cup = contest();
    let source = format!("#include \"beside.h\"\n#include <far.h>\n{}", needing("__clang__ && NEAR + FAR + FLAG == 6"));
    write_all(
        &cup,
        "work",
        &[("mine.c", &source), ("beside.h", "#include \"sub/near.h\""), ("sub/near.h", "#define NEAR 1")],
    );
    cup.write("headers/far.h", "#define FAR 2");
    let report = checked(&cup, 0, "work/mine.c --cc clang --cflags=-DFLAG=3 --include headers");
    assert_eq!(report["build"]["compiler"], "clang");

    let python = "cup/kit/starters/starter-python.py";
    cup.refused(&["check", python, "--cflags=-O3"], &["--cflags cannot apply"]);
    cup.refused(&["bench", python, "--cc", "clang", "--no-save"], &["--cc cannot apply"]);
    cup.refused(&["check", "work/mine.c", "--cc", "gcc-99"], &["gcc-99", "lacks"]);
    cup.refused(&["check", "work/mine.c", "--mcu", "atmega2560"], &["firmware"]);
    cup.refused(&["bench", "--cflags=-O3", "--no-save"], &["need an entry"]);
}

#[test]
fn bench_has_a_row_for_each_compiler_and_each_set_of_flags() {
    let cup = contest();
    cup.write("mine.c", planted(""));
    exits(&cup, 0, &format!("bench mine.c --cc gcc --cc clang --cflags=-O1 --cflags=-O3 {QUICKLY} --out run"));
    let rows = timed(&cup, "run");
    let names: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["mine (gcc -O1)", "mine (gcc -O3)", "mine (clang -O1)", "mine (clang -O3)"]);
    assert!(
        rows[3]["build"]["compiler"] == "clang"
            && rows[3]["build"]["flags"].as_array().unwrap().last().unwrap() == "-O3"
    );
    exits(&cup, 3, &format!("bench mine.c --cc gcc --cc gcc-99 {QUICKLY} --no-save"));
}

#[test]
fn an_entry_that_does_not_build_gives_its_message_and_leaves_the_others_alone() {
    let cup = contest();
    cup.write("good.c", planted(""));
    cup.write("bad.c", planted("nonsense;"));
    cup.write("program/entry.toml", "build = 'echo no such luck; false'\nrun = './a'");
    let own = "build = 'clang -O1 -o own {sources} .driver/driver.c'\nrun = ['./own']";
    write_all(&cup, "own", &[("a.c", &planted("")), ("entry.toml", own)]);
    exits(&cup, 1, "bench good.c own program --solver table --rounds 1 --out run");
    assert_eq!(cup.json("run/run.json")["dataset"]["boards"], 200_000);
    assert!(cup.read("run/bench.md").contains("no such luck"));
    assert!(exits(&cup, 1, "compare good.c bad.c --dataset boards.txt --seconds 0.01").stderr.contains("nonsense"));
    cup.refused(&["compare", "bad.c", "bad.c", "--instructions"], &["nonsense", "both programs failed"]);
}

#[test]
fn an_include_in_the_wrong_letter_case_names_the_file() {
    let cup = contest();
    let source = format!("#include \"board.h\"\n{}", planted(""));
    write_all(&cup, "cup/entries/ada", &[("Board.h", ""), ("solve.c", &source)]);
    exits(&cup, 0, "judge cup");
    assert!(judged(&cup, "ada")["reason"].as_str().unwrap().contains("the file is called Board.h"));
    assert!(exits(&cup, 1, "check cup/entries/ada/solve.c --cc clang").stdout.contains("the file is called Board.h"));
}

#[test]
fn the_statement_names_the_compilers_and_the_vector_instructions() {
    let statement = contest().read("cup/kit/STATEMENT.md");
    let gcc = std::process::Command::new("gcc").arg("--version").output().unwrap().stdout;
    assert!(statement.contains(str::from_utf8(&gcc).unwrap().lines().next().unwrap()), "{statement}");
    assert!(statement.contains(if cfg!(target_arch = "x86_64") { "`sse4.2`" } else { "`neon`" }), "{statement}");
}
