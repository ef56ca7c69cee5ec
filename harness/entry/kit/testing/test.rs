//! Tests an entry against the kit's samples, with rustc alone. In the kit's folder, run:
//!
//!     rustc -O --edition 2021 --crate-type rlib --crate-name entry mine.rs
//!     rustc -O --edition 2021 --extern entry=libentry.rlib test.rs -o samples && ./samples

use std::process::exit;

const PADDING: usize = 64;
const SHOWN: usize = 3;

fn read(name: &str) -> Vec<u8> {
    std::fs::read(name).unwrap_or_else(|error| {
        eprintln!("{name}: {error}");
        exit(2)
    })
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line))
}

fn printable(byte: u8) -> char {
    if (b' '..=b'~').contains(&byte) { byte.into() } else { '?' }
}

fn show(board: &[u8], index: usize, right: u8, given: u8) {
    let length = if board.len() == 64 { String::new() } else { format!(" It has {} bytes.", board.len()) };
    println!("Line {} of boards.txt is {}, and you said {}.{length}", index + 1, printable(right), printable(given));
    for row in board.chunks(if board.len() == 64 { 8 } else { usize::MAX }) {
        println!("    {}", row.iter().map(|&byte| printable(byte)).collect::<String>());
    }
    println!();
}

fn main() {
    // The judge lets an entry read 64 bytes from the start of any board.
    let padded: Vec<Vec<u8>> = lines(&read("boards.txt")).map(|line| [line, &[0; PADDING]].concat()).collect();
    let boards: Vec<&[u8]> = padded.iter().map(|line| &line[..line.len() - PADDING]).collect();
    let is_letters = |line: &&[u8]| line.iter().all(|byte| b"IVC".contains(byte));
    let right: Vec<u8> = lines(&read("answers.txt")).filter(is_letters).flatten().copied().collect();
    if boards.is_empty() || right.len() != boards.len() {
        eprintln!("answers.txt does not have one answer for each line of boards.txt; get both from the kit again");
        exit(2);
    }

    let mut given = vec![0; boards.len()];
    entry::validate_boards(&boards, &mut given);
    let wrong: Vec<usize> = (0..boards.len()).filter(|&index| given[index] != right[index]).collect();
    for &index in wrong.iter().take(SHOWN) {
        show(boards[index], index, right[index], given[index]);
    }
    println!("{} of {} answers are right.", boards.len() - wrong.len(), boards.len());
    exit(i32::from(!wrong.is_empty()));
}
