//! Checks that a script which follows the docs keeps working: its commands, flags and CSV columns are still here.
//!
//! Both fixtures were made with the binary of release 78076d1. Remove something from them only with an upgrade step in
//! `CHANGELOG.md`. `flags.txt` has a command and its flags on each line. In `columns.txt`, a `$` line is a command,
//! followed by its CSV files and their headers.

use std::fs;

use crate::scratch::Scratch;

#[test]
fn every_released_command_and_flag_is_still_accepted() {
    // Unlike the help, the completion script for fish has one regular line for each flag, with its aliases.
    let script = Scratch::new().ok(&["completions", "fish"]).stdout;
    for line in include_str!("released/flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let condition = match command {
            "boardjudge" => "needs_command\"".to_owned(),
            _ => format!("using_subcommand {command}\""),
        };
        let lines = script.lines().filter_map(|line| line.split_once(&condition)?.1.split(" -d ").next());
        let known: String = lines.flat_map(|line| [line, " "]).collect();
        for flag in flags.split(' ') {
            let wanted = match flag.strip_prefix("--") {
                Some(long) => format!(" -l {long} "),
                None => format!(" -s {} ", &flag[1..]),
            };
            assert!(known.contains(&wanted), "`{command} {flag}` is gone");
        }
    }
}

/// The flags in code blocks are checked in `manual.rs`, each against its own command.
#[test]
fn every_flag_that_the_text_of_the_docs_names_exists() {
    const OF_SBATCH: [&str; 3] = ["exclusive", "mem", "mem-per-cpu"];
    let script = Scratch::new().ok(&["completions", "fish"]).stdout;
    let mut checked = 0;
    for path in fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let page = fs::read_to_string(&path).unwrap();
        let flags = page.split("`--").skip(1).filter_map(|rest| rest.split(['`', ' ', '=', '\n']).next());
        for flag in flags.filter(|flag| !flag.is_empty() && !OF_SBATCH.contains(flag)) {
            assert!(script.contains(&format!(" -l {flag} ")), "{} names --{flag}", path.display());
            checked += 1;
        }
    }
    assert!(checked > 100, "only {checked} flags were found");
}

#[test]
fn every_csv_file_starts_with_its_released_columns() {
    let scratch = Scratch::new();
    scratch.write("boards.txt", "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR\n");
    scratch.write("ada.txt", "V\n");
    scratch.write("kings.fen", "k7/8/8/8/8/8/8/7K w - - 0 1\n");
    scratch.write("match.json", include_str!("games/match-2.json"));
    scratch.ok(&["init", "cup"]);
    scratch.write("cup/entries/ada.txt", "V\n");
    for line in include_str!("released/columns.txt").lines() {
        match line.split_once(' ').unwrap() {
            ("$", command) => _ = scratch.ok(&command.split(' ').collect::<Vec<_>>()),
            (file, released) => {
                let text = scratch.read(file);
                let header = text.lines().next().unwrap();
                assert!(format!("{header},").starts_with(&format!("{released},")), "{file}:\n{header}\n{released}");
            }
        }
    }
}
