//! Function entries and their clock. How finely times are told apart is for the experiment in `scripts/`.

use std::fs;

use super::starters::enter_starters;
use super::{ALL_VALID, Cup, Results};

const SIGNATURE: &str =
    "#include \"boardjudge.h\"\nvoid validate_boards(const struct board *boards, size_t count, char *answers)";

/// A contest whose speed round has few boards, so that it is quick in a debug build.
fn cup() -> Cup {
    let cup = Cup::new();
    cup.set("[speed]", "[speed]\ncount = 600");
    cup
}

fn ns_per_board(results: &Results, name: &str) -> Option<f64> {
    results.rows[name]["ns_per_board"].parse().ok()
}

#[test]
fn all_six_languages_are_timed_as_functions_for_root_and_for_an_ordinary_user() {
    for judge in [Cup::judge, Cup::judge_as_ordinary_user] {
        let cup = cup();
        cup.set("count = 200", "count = 200\nany-bytes = true");
        enter_starters(&cup);
        let results = judge(&cup);
        assert_eq!(results.rows.len(), 6);
        for (name, row) in &results.rows {
            results.assert_full_points(name);
            assert_eq!([&row["clock"], &row["time_from"]], ["function", "speed-round"], "{:#}", results.entry(name));
        }
        let java = &results.record["function_round"]["entries"]["starter-java"];
        assert!(java["warm_up_boards"].as_u64() > Some(10_000) && java["timed_boards"].as_u64() <= Some(600));
    }
}

#[test]
fn no_trick_gains_time_on_the_function_clock() {
    let cup = cup();
    let names = ["honest", "caches", "threads", "forks", "timer", "scribbles", "ahead", "skimps"];
    let read = |file: String| fs::read(format!("tests/misbehaving/functions/{file}")).unwrap();
    for name in names {
        cup.enter(&format!("{name}/entry.c"), read(format!("{name}.c")));
        cup.enter(&format!("{name}/slow.h"), read("slow.h".to_owned()));
        cup.enter(&format!("{name}/starter.h"), cup.starter("starter-c.c"));
    }
    let results = cup.judge();
    // Each spends 20 µs of processor time on a board, so no load on the machine can make this fail.
    for name in names {
        results.assert_full_points(name);
        assert!(ns_per_board(&results, name).is_none_or(|ns| ns >= 20_000.0), "{:#}", results.entry(name));
    }
    for name in &names[..6] {
        assert_eq!(results.rows[*name]["clock"], "function", "{:#}", results.entry(name));
    }
    results.assert_status("skimps", "ok", "answers were worse");
    assert!(results.number("skimps", "rank") > results.number("honest", "rank"));
}

#[test]
fn whole_programs_follow_the_functions_and_pace_setters_take_the_route_of_the_clock() {
    let cup = cup();
    cup.set("pace_setters = []", "pace_setters = [\"table\"]");
    cup.enter("function.py", cup.starter("starter-python.py"));
    cup.enter("program.c", cup.program("starter-c.c"));
    let both = cup.starter("starter-c.c") + "int main(void) { return 3; }\n";
    cup.enter("both.c", &both);
    let ran = cup.ok(&["judge", "cup"]);
    let results = cup.results("cup/run");
    let clocks = ["table", "both", "function", "program"].map(|name| results.rows[name]["clock"].as_str());
    assert_eq!(clocks, ["function", "function", "function", "process"]);
    assert_eq!((results.number("program", "rank"), &*results.rows["program"]["decided_by"]), (4, "clock"));
    assert!(ran.stdout.contains("Whole programs follow the function entries"), "{}", ran.stdout);
    assert_eq!(cup.ok(&["report", "cup/run"]).stdout, ran.stdout);

    cup.set("clock = \"function\"", "clock = \"process\"");
    let results = cup.judge();
    for name in ["table", "function", "program"] {
        assert_eq!([&results.rows[name]["clock"], &results.rows[name]["time_from"]], ["process", "speed-round"]);
    }
    results.assert_status("both", "crashed", "code 3");
    cup.set("clock = \"process\"", "clock = \"wall\"");
    cup.refused(&["judge", "cup"], &["contest.toml, line", "function or process"]);
}

#[test]
fn a_function_that_fails_gets_the_usual_status_and_its_log() {
    let cup = Cup::untimed();
    cup.set("cpu_seconds = 20", "cpu_seconds = 2");
    let c =
        |body: &str| format!("#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n{SIGNATURE} {{ {body} }}\n");
    cup.enter("typo.c", c("retrun;"));
    cup.enter("aborts.c", c("fputs(\"oh no\", stderr); abort();"));
    cup.enter("endless.c", c("while (clock() < 5 * CLOCKS_PER_SEC);"));
    cup.enter("idle.c", c(""));
    cup.enter(
        "chatty.c",
        cup.starter("starter-c.c")
            .replace("    for (size_t i = 0; i < count", "__builtin_puts(\"VIC\");\nfor (size_t i = 0; i < count"),
    );
    cup.enter("raises.py", "def validate_boards(boards, answers):\n    raise ValueError('oh no')\n");
    cup.enter("panics.rs", "pub fn validate_boards(_: &[&[u8]], _: &mut [u8]) { panic!(\"oh no\") }");
    let java =
        "import java.nio.*; public class A { static void validateBoards(ByteBuffer[] b, byte[] a) { a[-1] = 0; } }";
    cup.enter("throws.java", java);
    cup.enter("flags/a.c", c("for (size_t i = 0; i < count; i++) answers[i] = LETTER;"));
    cup.enter("flags/entry.toml", "flags = [\"-DLETTER='V'\"]");
    // A program may have a function of its own by that name.
    cup.enter("own.py", "import sys\ndef validate_boards(path):\n    print('V' * 200)\nvalidate_boards(sys.argv[1])\n");
    let results = cup.judge();
    results.assert_status("typo", "build-failed", "retrun");
    results.assert_status("endless", "time-limit", "2 s");
    results.assert_status("idle", "no-answers", "");
    results.assert_status("throws", "crashed", "ArrayIndexOutOfBounds");
    for name in ["aborts", "raises", "panics"] {
        results.assert_status(name, "crashed", "oh no");
    }
    results.assert_full_points("chatty");
    results.assert_status("flags", "ok", "");
    assert_eq!(results.rows["own"]["points"], results.rows["flags"]["points"]);
}

#[test]
fn a_line_ends_with_a_nul_and_has_64_readable_bytes() {
    let cup = cup();
    let probe = "volatile char last = boards[i].line[63]; (void)last; if (boards[i].line[boards[i].length]) abort();";
    let source =
        cup.starter("starter-c.c").replace("answers[i] = verdict", &format!("{{ {probe} answers[i] = verdict"));
    cup.enter("probe.c", format!("{source}}}"));
    cup.enter("other.c", cup.starter("starter-c.c"));
    let results = cup.judge();
    results.assert_full_points("probe");
    assert_eq!(results.rows["probe"]["clock"], "function", "{:#}", results.entry("probe"));
}

#[test]
fn an_entry_cannot_leave_its_cores() {
    let cup = Cup::untimed();
    cup.enter("wide.sh", format!("{ALL_VALID}taskset -p ffff $$ >&2; echo \"on $(nproc) cores\" >&2; exit 1"));
    cup.judge().assert_status("wide", "crashed", "on 1 cores");
    assert!(cup.read("cup/kit/STATEMENT.md").contains("1 core,"));
    cup.set("cores = 1", "cores = \"all\"");
    let all = rustix::thread::sched_getaffinity(None).unwrap().count();
    cup.enter("wide.sh", format!("{ALL_VALID}echo \"on $(nproc) cores\" >&2; exit 1"));
    cup.judge().assert_status("wide", "crashed", &format!("on {all} cores"));
}

#[test]
fn bench_and_compare_time_functions_and_solvers_on_one_clock() {
    let cup = Cup::new();
    let starter = cup.starter("starter-c.c");
    cup.write("mine.c", &starter);
    cup.write("wrong.c", starter.replace("BACK_RANK_PAWN = true", "BACK_RANK_PAWN = false"));
    cup.write("firmware.c", cup.read("cup/kit/avr/starter-avr.c"));
    cup.write("program.c", cup.program("starter-c.c"));
    let run =
        |command: &str| cup.run(&format!("{command} --dataset cup/kit/boards.txt").split(' ').collect::<Vec<_>>());

    let ran = run("bench mine.c firmware.c wrong.c --solver table --rounds 2 --out run");
    assert!(ran.code == Some(1) && ran.stdout.contains("on the function clock"), "{ran:?}");
    let rows = cup.csv("run/bench.csv").into_iter().filter(|row| row["clock"] == "function");
    let rows: Vec<_> = rows.map(|row| format!("{} {} {}", row["solver"], row["status"], row["baseline"])).collect();
    assert_eq!(rows, ["mine ok table", "firmware ok table", "wrong wrong table", "table ok table"]);

    for (old, setting) in [("mine.c", "whole, as a function"), ("program.c", "whole, as a program")] {
        let ran = run(&format!("compare {old} mine.c --threshold 100000 --json"));
        let rows = serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["rows"].clone();
        assert_eq!([&rows[1]["setting"], &rows[1]["verdict"]], [setting, "unchanged"], "{ran:?}");
    }
    assert_eq!(run("compare mine.c wrong.c --threshold 100000").code, Some(1));
}
