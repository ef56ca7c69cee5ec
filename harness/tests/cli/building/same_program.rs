//! Scoring, `check`, timing, counting and the profile get one program, however the entry is built.
//!
//! Each entry is right only when it is built as it asks, and only then has a line marked `hot`.

use super::{BUG, assert_perfect, checked, contest, exits, judged, planted, timed, write_all};

fn in_c() -> String {
    planted(&format!("\n#ifdef TUNED\nfor (volatile int hot = 0; hot < 3000; hot++) {{}}\n#else\n{BUG}\n#endif\n"))
}

/// `entry` is the path in the contest's `entries`, and `file` the one with the hot line.
fn assert_one_program(entry: &str, files: &[(&str, &str)], file: &str) {
    let cup = contest();
    write_all(&cup, "cup/entries", files);
    let path = format!("cup/entries/{entry}");
    exits(&cup, 0, "judge cup");
    assert_perfect(&cup, "mine");
    let build = &judged(&cup, "mine")["build"];
    assert!(build["version"].is_string(), "{build:#}");

    assert_eq!(&checked(&cup, 0, &path)["build"], build);
    exits(&cup, 0, &format!("bench {path} --dataset boards.txt --solver table --rounds 1 --profile --out run"));
    assert_eq!(&timed(&cup, "run")[0]["build"], build);

    let profile = cup.csv("run/profile.csv");
    let costs = profile.iter().filter(|row| row["by"] == "function").map(|row| row["cost"].parse::<u64>().unwrap());
    assert_eq!(costs.sum::<u64>().to_string(), cup.csv("run/instructions.csv")[0]["instructions"]);
    let top = profile.iter().find(|row| row["by"] == "line").unwrap();
    assert!(top["place"].starts_with(file) && top["source"].contains("hot"), "{top:?}");
}

#[test]
fn of_a_file() {
    assert_one_program("mine.c", &[("mine.c", &format!("#define TUNED\n{}", in_c()))], "mine.c");
}

#[test]
fn of_a_folder() {
    let files = [("mine/a.c", &*in_c()), ("mine/old/a.c", &planted(BUG)), ("mine/entry.toml", "flags = ['-DTUNED']")];
    assert_one_program("mine", &files, "a.c");
}

#[test]
fn of_a_makefile() {
    let makefile = "CFLAGS = -O3 -Werror\nall: fast.o part.o\nfast.o: CFLAGS += -DTUNED\npart.o: CFLAGS += -DONE=1\n";
    let fast =
        in_c().replace("hot < 3000", "hot < 3000 * one").replace("void validate_b", "extern int one;\nvoid validate_b");
    let files = [
        ("mine/Makefile", makefile),
        ("mine/fast.c", &fast),
        ("mine/part.c", "int one = ONE;"),
        ("mine/baseline.c", &planted("/* mine */")),
    ];
    assert_one_program("mine", &files, "fast.c");
}

#[test]
fn of_a_cmake_project() {
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(mine C)\nadd_library(mine src/a.c)\n\
                 target_compile_definitions(mine PRIVATE TUNED)\n";
    assert_one_program("mine", &[("mine/CMakeLists.txt", lists), ("mine/src/a.c", &in_c())], "src/a.c");
}

#[test]
fn of_a_cargo_package() {
    let manifest = "[package]\nname = 'mine'\nversion = '0.1.0'\nedition = '2024'\n[features]\ndefault = ['tuned']\ntuned = []\n\
                    [dev-dependencies]\ncriterion = '0.5'\n[profile.release]\nstrip = true\n";
    let starter = include_str!("../../../entry/kit/starters/starter.rs").replace("pub fn validate_boards", "fn right");
    let library = starter
        + "pub fn validate_boards(boards: &[&[u8]], answers: &mut [u8]) {
            if cfg!(feature = \"tuned\") {
                right(boards, answers);
                for hot in 0..boards.len() * 5000 { std::hint::black_box(hot); }
            }
        }";
    assert_one_program("mine", &[("mine/Cargo.toml", manifest), ("mine/src/lib.rs", &library)], "src/lib.rs");
}
