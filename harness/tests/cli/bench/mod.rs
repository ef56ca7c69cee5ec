//! Tests of `bench` and `compare`. None depends on how fast anything is, beyond a sleep being slower than none.

mod comparing;
mod solvers;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::scratch::Scratch;

/// A valid board, a check and an invalid line.
const BOARDS: &str = "\
....k.......................................................K...\r
....k...............................R.......................K...\r
no board\r
";

type Row = BTreeMap<String, String>;

/// A folder that has `boards.txt`.
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("boards.txt", BOARDS);
    scratch
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// The given columns of each row, joined by spaces.
fn columns(rows: &[Row], names: &str) -> Vec<String> {
    let cells = |row: &Row| words(names).iter().map(|&name| row[name].as_str()).collect::<Vec<_>>().join(" ");
    rows.iter().map(cells).collect()
}

/// A C entry that runs these statements.
fn entry(statements: &str) -> String {
    format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {statements} }}\n")
}

fn script(scratch: &Scratch, name: &str, body: &str) {
    scratch.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(scratch.path(name), Permissions::from_mode(0o755)).unwrap();
}
