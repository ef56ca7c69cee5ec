use super::columns;
use crate::scratch::Scratch;

fn validator(body: &str) -> String {
    format!("char validate(const char *line, unsigned char length) {{ {body} }}")
}

#[test]
fn firmware_is_ranked_by_points_then_cycles_and_scored_up_to_its_fault() {
    let scratch = Scratch::new();
    scratch.ok(&["init", "cup"]);
    let start = "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
    scratch.write("boards.txt", format!("{start}\n{start}\n{start}\nshort\n{start}\n"));
    for (name, body) in [
        ("quick", "return length == 64 ? 'V' : 'I';"),
        ("slow", "__builtin_avr_delay_cycles(100); return length == 64 ? 'V' : 'I';"),
        ("hasty", "return 'V';"),
        ("mumbling", "return length == 64 ? 'v' : 'I';"),
        ("stuck", "while (length != 64); return 'V';"),
        ("deep", "volatile char frame[1900]; return frame[length];"),
        ("asleep", "if (length != 64) asm(\"sleep\"); return 'V';"),
        ("broken", "return undeclared;"),
    ] {
        scratch.write(format!("cup/entries/{name}.c"), validator(body));
    }
    scratch.ok(&["judge", "cup", "--dataset", "boards.txt", "--out", "run"]);

    let mut rows = scratch.csv("run/leaderboard.csv");
    rows.retain(|row| row["class"] == "avr");
    let mut found = columns(&rows, &["rank", "entry", "status", "points"]);
    found.sort();
    let expected = [
        "1 quick ok 5",
        "2 slow ok 5",
        "3 hasty ok 4",
        "4 asleep crashed 3",
        "4 stuck time-limit 3",
        "6 mumbling ok 1",
        "7 broken build-failed 0",
        "7 deep memory-limit 0",
    ];
    assert_eq!(found, expected);
    assert!(scratch.read("run/run.json").contains("sleep on line 4: in validate"));
}

#[test]
fn a_fault_tells_the_public_nothing_of_a_secret_board() {
    let scratch = Scratch::new();
    scratch.ok(&["init", "cup"]);
    scratch.write("boards.txt", "Qk\n");
    let telltale = "__attribute__((noinline)) char telltale(int address) { return *(volatile char *)address; }";
    scratch.write("cup/entries/spy.c", format!("{telltale}\n{}", validator("return telltale(*(int *)line);")));
    scratch.ok(&["judge", "cup", "--dataset", "boards.txt", "--out", "run"]);

    let pages_in = |folder: &str| -> String {
        let files = scratch.path(folder).read_dir().unwrap().map(|file| file.unwrap().path());
        files.filter(|path| path.is_file()).map(|path| std::fs::read_to_string(path).unwrap()).collect()
    };
    let (private, public) = (pages_in("run/feedback"), pages_in("run/public") + &pages_in("run/public/feedback"));
    assert!(
        private.contains("It read, wrote or jumped outside its memory.")
            && public.contains("It stopped with an error.")
    );
    for secret in ["0x6b51", "telltale", "on line 1"] {
        assert!(private.contains(secret) && !public.contains(secret), "{secret}");
    }
}
