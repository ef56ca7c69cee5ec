use boardjudge_datasets::sha256;

use super::GAME;
use crate::scratch::Scratch;

#[test]
fn the_default_is_ten_thousand_lines_and_a_true_manifest() {
    let scratch = Scratch::new();
    scratch.ok(&["generate", "--out", "boards.txt"]);
    let (boards, manifest) = (scratch.read("boards.txt"), scratch.json("boards.txt.manifest.json"));
    assert_eq!((boards.matches("\r\n").count(), boards.matches('\n').count()), (10_000, 10_000));
    assert_eq!(manifest["sha256"], sha256(&boards));
    assert_eq!(manifest["generator"], 2);
    let seed = manifest["seed"].to_string();
    assert_eq!(scratch.ok(&["generate", "--threads", "1", "--seed", &seed]).stdout, boards);
    assert_ne!(scratch.ok(&["generate", "--seed", "1"]).stdout, boards);

    let summary = scratch.ok(&["summary", "boards.txt", "--json"]);
    assert_eq!(summary.stderr, "");
    let summary: serde_json::Value = serde_json::from_str(&summary.stdout).unwrap();
    for count in ["boards", "invalid", "valid", "check", "faults"] {
        assert_eq!(manifest["counts"][count], summary[count]);
    }
}

#[test]
fn without_a_seed_one_is_drawn_and_printed() {
    let scratch = Scratch::new();
    let first = scratch.ok(&["generate", "--count", "20"]);
    assert_ne!(scratch.ok(&["generate", "--count", "20"]).stdout, first.stdout);
    let seed = first.stderr.split_whitespace().find(|word| word.parse::<u64>().is_ok()).unwrap();
    assert_eq!(scratch.ok(&["generate", "--count", "20", "--seed", seed]).stdout, first.stdout);
    let printed = scratch.ok(&["generate", "--count", "20", "--out", "a.txt"]).stdout;
    assert!(printed.contains(&scratch.json("a.txt.manifest.json")["seed"].to_string()));
}

#[test]
fn the_first_generator_gives_the_first_release_s_default_boards() {
    let scratch = Scratch::new();
    scratch.ok(&["generate", "--generator", "1", "--seed", "2007", "--out", "a.txt"]);
    let manifest = scratch.json("a.txt.manifest.json");
    assert_eq!(manifest["generator"], 1);
    assert_eq!(manifest["sha256"], "426ca755c3b2bbe078c3c038f9789e83a7e4ef3ffb0c793edf7ff89a6d87c762");
    scratch.refused(&["generate", "--generator", "3"], &["generators 1 to 2"]);
}

#[test]
fn a_recipe_file_and_flags_say_the_same() {
    let scratch = Scratch::new();
    let recipe = "count = 200\nseed = 5\nrules = \"strict\"\nfaults = [\"impossible-check\"]\n\
                  [mix]\ninvalid = 1\ncheck = 3\n[sources]\ntraps = 1\n";
    scratch.write("recipe.toml", format!("\u{FEFF}{}", recipe.replace('\n', "\r")));
    let from_file = scratch.ok(&["generate", "--recipe", "recipe.toml"]).stdout;
    for mix in ["1,0,3", "25:0:75", "I=1,C=3", "invalid,check=3"] {
        let flags = format!(
            "generate --count 200 --seed 5 --rules strict --faults impossible-check --sources traps --mix {mix}"
        );
        assert_eq!(scratch.ok(&flags.split(' ').collect::<Vec<_>>()).stdout, from_file);
    }
    assert_eq!(scratch.ok(&["generate", "--recipe", "recipe.toml", "--count", "7"]).stdout.lines().count(), 7);
}

#[test]
fn a_recipe_finds_its_file_beside_itself() {
    let scratch = Scratch::new();
    scratch.write("contest/games.pgn", GAME);
    scratch.write("contest/recipe.toml", "count = 8\nfile = \"games.pgn\"\nmix = { valid = 7, check = 1 }");
    scratch.ok(&["generate", "--recipe", "contest/recipe.toml", "--out", "real.txt"]);
    let played = scratch.ok(&["convert", "contest/games.pgn", "-"]).stdout;
    assert!(scratch.read("real.txt").lines().all(|line| played.contains(line)));
    assert_eq!(scratch.json("real.txt.manifest.json")["file_sha256"], sha256(played));
}

#[test]
fn bad_requests_are_refused_and_leave_nothing() {
    let scratch = Scratch::new();
    scratch.write("recipe.toml", "count = 5\n\ncuont = 6\n");
    scratch.refused(&["generate", "--recipe", "recipe.toml", "--out", "a.txt"], &["recipe.toml", "line 3", "cuont"]);
    scratch.write("recipe.toml", "# nothing yet\n");
    scratch.refused(&["generate", "--recipe", "recipe.toml", "--out", "a.txt"], &["recipe.toml is empty"]);
    scratch.refused(&["generate", "--count", "0", "--out", "a.txt"], &["count"]);
    scratch.refused(&["generate", "--from", "pgn"], &["--file"]);
    scratch.refused(&["generate", "--mix", "1,2"], &["3 weights"]);
    scratch.refused(&["generate", "--faults", "queens"], &["material"]);
    scratch.refused(&["generate", "--file", "lost.pgn", "--out", "a.txt"], &["lost.pgn"]);
    scratch.refused(&["generate", "--out", "a.p24"], &["convert"]);
    scratch.refused(&["generate", "--count", "9000000000", "--out", "nowhere/a.txt"], &["cannot write"]);
    scratch.refused(&["generate", "--out", "recipe.toml"], &["--force"]);
    assert_eq!(std::fs::read_dir(scratch.path(".")).unwrap().count(), 1);
}
