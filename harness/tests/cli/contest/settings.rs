use serde_json::json;

use super::{ALL_VALID, Cup};

const OFFER: &str = r#"# offer = ["c", "cpp", "rust"]"#;

#[test]
fn a_mistake_is_refused_with_its_line() {
    let cup = Cup::new();
    cup.enter("entry.sh", ALL_VALID);
    let good = cup.read("cup/contest.toml");
    let mistakes = [
        ("pace_setters = []", "pace_seters = []", "unknown field `pace_seters`"),
        ("pace_setters = []", "pace_setters = [\"quantum\"]", "quantum"),
        ("memory_mb = 1024", "memory = 1024", "unknown field `memory`"),
        ("wall_seconds = 30", "wall_seconds = -1", "must be from"),
        ("cpu_seconds = 20", "cpu_seconds = nan", "must be from"),
        ("processes = 64", "processes = \"many\"", "invalid type"),
        ("rules = \"challenge\"", "rules = \"loose\"", "literal, challenge"),
        ("rules = \"challenge\"", "rules = { castling = true }", "unknown field `castling`"),
        ("count = 200", "cuont = 200", "unknown field `cuont`"),
        (OFFER, "offer = ['c', 'cobol']", "choose from c, cpp"),
        (OFFER, "offer = ['go']", "add \"programs\""),
        (OFFER, "offer = []", "empty offer"),
        ("cores = 1", "cores = 0", "or \"all\""),
        ("format = 2", "format = 3\nnovelty = 1", "later boardjudge"),
    ];
    for (right, wrong, words) in mistakes {
        let line = good.lines().position(|line| line == right).unwrap() + 1;
        cup.write("cup/contest.toml", good.replace(right, wrong));
        cup.refused(&["judge", "cup"], &[&format!("contest.toml, line {line}:"), words]);
    }
    assert!(!cup.path("cup/run").exists());
}

#[test]
fn what_is_missing_is_named_before_any_work() {
    let cup = Cup::new();
    cup.refused(&["judge", "nowhere"], &["boardjudge init nowhere"]);
    cup.refused(&["judge", "cup"], &["entries is empty"]);
    cup.enter("entry.sh", ALL_VALID);
    cup.refused(&["judge", "cup", "--out", "cup/contest.toml/run"], &["cannot write"]);
    cup.refused(&["judge", "cup", "--dataset", "gone.txt"], &["gone.txt"]);
    cup.set("seed = 7\n", "");
    cup.refused(&["judge", "cup"], &["neither `seed` nor `dataset`"]);
}

#[test]
fn the_file_reads_the_same_however_it_was_saved() {
    let cup = Cup::untimed();
    cup.enter("entry.sh", ALL_VALID);
    cup.set("Validate Chess Positions", "Coupe d'été");
    let text = cup.read("cup/contest.toml");
    let expected = cup.judge().record;
    let savings: [Vec<u8>; 4] = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    ];
    for saved in savings {
        cup.write("cup/contest.toml", saved);
        assert_eq!(cup.judge().record, expected);
    }
}

#[test]
fn a_contest_file_of_format_1_opens_with_every_key() {
    let cup = Cup::new();
    cup.write("cup/contest.toml", include_str!("../../fixtures/contest-1.toml"));
    cup.enter("script/entry.toml", include_str!("../../fixtures/entry-1.toml"));
    cup.enter("script/all.sed", "s/.*/V/");
    let results = cup.judge();
    results.assert_status("Stream Editors", "ok", "");
    results.assert_full_points("table");

    let (record, contest) = (&results.record, &results.record["contest"]);
    assert_eq!((&record["dataset"]["seed"], &record["dataset"]["boards"]), (&json!(42), &json!(120)));
    let rules = json!({"back-rank-pawn": false, "both-in-check": true, "impossible-check": false, "promotion": true});
    assert_eq!(record["rules"], rules);
    assert_eq!(contest["scoring"], json!({"correct": 2, "check": 50, "false_check": 0, "missed_check": 1}));
    let limits = json!({"wall_seconds": 12.5, "cpu_seconds": 10.0, "memory_mb": 256, "output_mb": 4, "processes": 8});
    assert_eq!(contest["limits"], limits);
    assert_eq!((&contest["title"], &contest["secret"]), (&json!("Winter Cup"), &json!(false)));
    assert_eq!((&contest["margin_percent"], &contest["speed"]["boards"]), (&json!(5.0), &json!(300)));
}

/// The kit that `init --kit` writes for this file: `check.json` and the statement.
fn kit_for(cup: &Cup, settings: &str) -> (serde_json::Value, String) {
    cup.write("cup/contest.toml", settings);
    cup.ok(&["init", "--kit", "cup"]);
    (cup.json("cup/kit/check.json"), cup.read("cup/kit/STATEMENT.md") + &cup.read("cup/kit/boards.txt"))
}

#[test]
fn in_format_2_an_absent_key_means_what_init_writes() {
    let cup = Cup::new();
    cup.ok(&["init", "fresh", "--seed", "7"]);
    assert_eq!(kit_for(&cup, "format = 2\nseed = 7\n"), kit_for(&cup, &cup.read("fresh/contest.toml")));
}

#[test]
fn format_1_keeps_its_own_defaults() {
    let cup = Cup::new();
    for settings in ["format = 1\nseed = 7\n", "seed = 7\n"] {
        let (terms, _) = kit_for(&cup, settings);
        assert_eq!([&terms["clock"], &terms["cores"]], [&json!("process"), &json!(null)]);
    }
    let (terms, _) = kit_for(&cup, "format = 1\nseed = 7\nspeed.clock = 'function'\nlimits.cores = 2\n");
    assert_eq!([&terms["clock"], &terms["cores"]], [&json!("function"), &json!(2)]);
}

#[test]
fn a_contest_file_of_format_2_opens() {
    let cup = Cup::new();
    cup.write("cup/contest.toml", include_str!("../../fixtures/contest-2.toml"));
    cup.enter("entry.sh", ALL_VALID);
    let record = cup.judge().record;
    assert_eq!([&record["clock"], &record["cores"]], [&json!("function"), &json!(null)]);
    assert_eq!([&record["contest"]["title"], &record["dataset"]["boards"]], [&json!("Spring Cup"), &json!(120)]);
}

#[test]
fn the_format_decides_the_generator_and_whether_false_checks_count_for_firmware() {
    let cup = Cup::new();
    cup.enter("entry.sh", ALL_VALID);
    for (settings, generator, false_checks) in
        [("format = 1", 1, false), ("format = 1\nrecipe.generator = 2", 2, false), ("format = 2", 2, true)]
    {
        let (_, statement) = kit_for(&cup, &format!("{settings}\nseed = 7\nrecipe.count = 20\n"));
        assert_eq!(statement.contains("by points, then by fewer false checks, and then"), false_checks, "{settings}");
        let record = cup.judge().record;
        assert_eq!(record["dataset"]["generator"], generator, "{settings}");
        assert_eq!(record["contest"]["avr_false_checks"] == true, false_checks, "{settings}");
    }
}
