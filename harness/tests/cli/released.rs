//! Checks that scripts written for release d20ad2a keep working: its commands, flags and CSV columns are still here.
//!
//! Both fixtures were made with that release's binary, so nothing may be removed from them. `flags.txt` has a command
//! and its flags on each line. In `columns.txt`, a `$` line is a command, followed by its CSV files and their headers.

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

#[test]
fn every_csv_file_starts_with_its_released_columns() {
    let scratch = Scratch::new();
    scratch.write("boards.txt", "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR\n");
    scratch.write("ada.txt", "V\n");
    scratch.write("kings.fen", "k7/8/8/8/8/8/8/7K w - - 0 1\n");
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
