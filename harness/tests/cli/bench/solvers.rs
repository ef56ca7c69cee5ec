use super::{columns, entry, scratch, words};

#[test]
fn a_default_run_covers_kinds_sizes_and_threads_with_the_whole_dataset_first() {
    let scratch = scratch();
    let ran = scratch.ok(&words("bench --solver simd --solver cozy-chess --rounds 6"));
    let rows = scratch.csv("runs/bench-1/bench.csv");
    let expected = ["simd generated 10000 1", "cozy-chess generated 10000 1", "floor generated 10000 1"];
    assert_eq!(columns(&rows[..3], "solver dataset boards threads"), expected);
    let simd: Vec<_> = rows.into_iter().filter(|row| row["solver"] == "simd" && row["threads"] == "1").collect();
    assert_eq!(columns(&simd, "case"), ["whole", "play", "scattered", "invalid", "in-cache", "out-of-cache"]);
    for row in &simd {
        let [low, ns, high] = ["low", "ns_per_board", "high"].map(|column| row[column].parse::<f64>().unwrap());
        assert!(0.0 < low && low <= ns && ns <= high, "{row:?}");
        assert_eq!([&row["baseline"], &row["status"]], ["cozy-chess", "ok"]);
    }
    assert_eq!(ran.stderr.contains("debug build"), cfg!(debug_assertions));
    assert!(scratch.read("runs/bench-1/bench.html").contains("By kind of board"));
    assert!(scratch.json("runs/bench-1/bencher.json")["simd (play)"]["latency"]["value"].is_f64());
}

#[test]
fn a_suite_finds_its_files_beside_it_and_yields_to_flags() {
    let scratch = scratch();
    let suite = "\u{feff}dataset = '../boards.txt'\r\nrules = 'strict'\r\nsolvers = ['table', 'scalar']\r\n\
                 baseline = 'scalar'\r\nsizes = [5000]\r\nthreads = [1, 3]\r\np24 = true\r\nrounds = 9\r\n";
    scratch.write("suites/small.toml", suite);
    scratch.ok(&words("bench --suite suites/small.toml --rounds 1 --out run"));
    let rows: Vec<_> = scratch.csv("run/bench.csv").into_iter().filter(|row| row["baseline"] != "scalar").collect();
    let expected = [
        "floor boards.txt 1",
        "floor 5000-boards 1",
        "floor out-of-cache 1",
        "floor out-of-cache 3",
        "p24-pack p24 1",
        "p24-unpack p24 1",
    ];
    assert_eq!(columns(&rows, "solver dataset threads"), expected);
    assert_eq!(columns(&rows[5..], "boards status"), ["2 ok"]);
    assert!(rows.iter().all(|row| row["samples"].parse::<u32>().unwrap() < 9));
    assert_eq!(scratch.json("run/run.json")["rules"]["impossible-check"], true);
}

#[test]
fn a_suite_can_hold_a_recipe_and_json_needs_no_folder() {
    let scratch = scratch();
    scratch.write("suite.toml", "quick = true\nsolvers = ['simd']\nseconds = 0\n[recipe]\ncount = 50\n");
    let ran = scratch.ok(&words("bench --suite suite.toml --json --no-save"));
    let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(json["rows"][0]["boards"], 50);
    assert!(ran.stderr.contains("learn 50 boards by heart"), "{}", ran.stderr);
    assert!(!scratch.path("runs").exists());
}

#[test]
fn a_wrong_solver_is_shown_and_fails_the_run() {
    let scratch = scratch();
    let ran = scratch.run(&words("bench --solver never-check,simd --dataset boards.txt --quick --rounds 1 --out run"));
    assert_eq!(ran.code, Some(1), "{}", ran.stderr);
    assert!(ran.stdout.contains("never-check gave wrong answers: 1 wrong, first on line 2"), "{}", ran.stdout);
    assert_eq!(
        columns(&scratch.csv("run/bench.csv")[..2], "solver status wrong"),
        ["never-check wrong 1", "simd ok 0"]
    );
}

#[test]
fn entries_are_timed_apart_and_a_wrong_or_broken_one_fails_the_run() {
    let scratch = scratch();
    scratch.write("right.c", entry(r#"puts("VCI");"#));
    scratch.write("wrong.c", entry(r#"puts("VVI");"#));
    scratch.write("broken.c", entry("oops"));
    let ran =
        scratch.run(&words("bench right.c wrong.c broken.c --dataset boards.txt --solver simd --rounds 2 --out run"));
    assert_eq!(ran.code, Some(1), "{}", ran.stderr);
    for said in ["Programs, on the process clock", "wrong gave wrong answers: 1 wrong, first on line 2", "oops"] {
        assert!(ran.stdout.contains(said), "{}", ran.stdout);
    }
    let rows = columns(&scratch.csv("run/bench.csv"), "solver case clock status samples");
    let expected = [
        "right whole process ok 2",
        "wrong whole process wrong 2",
        "broken whole process build-failed 0",
        "built-in simd whole process ok 2",
        "right start-up process ok 2",
    ];
    assert_eq!(rows[2..7], expected);
}

#[test]
fn mistakes_are_named_and_leave_no_folder() {
    let scratch = scratch();
    scratch.write("typo.toml", "rounds = 3\nsolver = ['simd']\n");
    scratch.write("size.toml", "\n\nsizes = ['huge']\n");
    scratch.write("junk.txt", "Kk\n");
    for (command, said) in [
        ("--solver quick", &["quick", "scalar"][..]),
        ("--solver simd --baseline table", &["table", "--solver"]),
        ("--dataset missing.txt", &["missing.txt"]),
        ("missing.c", &["missing.c"]),
        ("--threads 0", &["from 1 to 1024"]),
        ("--seconds soon", &["seconds from 0"]),
        ("--suite typo.toml", &["typo.toml", "line 2", "solvers"]),
        ("--suite size.toml", &["size.toml", "line 3", "out-of-cache"]),
        ("junk.txt", &["junk.txt is not a program", "--dataset"]),
        ("--dataset junk.txt --p24", &["fits the .p24 format"]),
    ] {
        scratch.refused(&words(&format!("bench --out run {command}")), said);
        assert!(!scratch.path("run").exists(), "{command}");
    }
}
