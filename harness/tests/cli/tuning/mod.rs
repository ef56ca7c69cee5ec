//! Tests of what helps to make a validator right and fast: `check`, instruction counts and profiles.

mod checking;
mod counting;
mod predicting;
mod profiling;

use crate::scratch::{Ran, Scratch};

/// The C starter, with these statements after each board's answer. They see `line`, `length`, `i`, `count` and `answers`.
pub(crate) fn planted(statements: &str) -> String {
    let (starter, _) =
        include_str!("../../../entry/kit/starters/starter.c").split_once("void validate_boards").unwrap();
    format!(
        "{starter}void validate_boards(const struct board *boards, size_t count, char *answers) {{
    for (size_t i = 0; i < count; i++) {{
        const char *line = boards[i].line;
        size_t length = boards[i].length;
        answers[i] = verdict(line, length);
        {statements}
    }}
}}
"
    )
}

/// The place, in a profile, of the line that has this text.
pub(crate) fn place(file: &str, source: &str, text: &str) -> String {
    format!("{file}:{}", source.lines().position(|line| line.contains(text)).unwrap() + 1)
}

#[track_caller]
pub(crate) fn exits(scratch: &Scratch, code: i32, command: &str) -> Ran {
    let ran = scratch.run(&command.split(' ').collect::<Vec<_>>());
    assert_eq!(ran.code, Some(code), "{command}\n{}{}", ran.stdout, ran.stderr);
    ran
}

/// A folder with a small `boards.txt`.
fn with_boards() -> Scratch {
    let scratch = Scratch::new();
    exits(&scratch, 0, "generate --count 300 --seed 1 --out boards.txt");
    scratch
}
