//! Encodes one record in each of the formats that can be written.
//!
//! EPD is written with four fields, its counters as operations, and the operations that it was read with. A record that
//! the format cannot hold is refused, and never altered to fit.

use std::io::Write;

use boardjudge_solvers::{Rules, Verdict, reference};

use crate::position::{self, Position, is_board};
use crate::{Format, Record, p24, text};

/// The position that a record states. A bare board has the side in check to move, and otherwise White.
pub(super) fn position_of(record: &Record) -> Result<Position, String> {
    if let Some(position) = record.position {
        return Ok(position);
    }
    let board = record.board.as_slice().try_into().ok().filter(|_| is_board(&record.board));
    let board: [u8; 64] = board.ok_or_else(|| not_a_board(record))?;
    let rules = Rules { promotion: true, ..Rules::LITERAL };
    let black_to_move = reference::verdict(&board, rules) == Verdict::Check
        && reference::examine(&board, rules).checks.iter().all(|check| board[check.king.index()] == b'k');
    Ok(Position { black_to_move, ..Position::from_board(board) })
}

fn not_a_board(record: &Record) -> String {
    let line = text::excerpt(&record.board);
    match record.board.len() {
        64 => format!("{line} has a character that is no piece"),
        length => format!("{line} has the length {length} instead of 64"),
    }
}

pub(super) fn diagram(record: &Record, bytes: &mut Vec<u8>) -> Result<(), String> {
    if !is_board(&record.board) {
        return Err(not_a_board(record));
    }
    for row in record.board.chunks(8) {
        bytes.extend_from_slice(row);
        bytes.push(b'\n');
    }
    bytes.push(b'\n');
    Ok(())
}

/// Appends a position in one of the formats that hold more than the board.
pub(super) fn position(
    position: &Position,
    operations: &[u8],
    format: Format,
    bytes: &mut Vec<u8>,
) -> Result<(), String> {
    if format == Format::P24 {
        bytes.extend(p24::pack(position).map_err(|error| error.to_string())?);
        return Ok(());
    }
    if format == Format::Jsonl {
        bytes.extend_from_slice(b"{\"fen\":\"");
    }
    position.write_fields(bytes);
    let written = match format {
        Format::Epd => epd_operations(position, operations, bytes),
        Format::Jsonl => write!(bytes, " {} {}\"}}", position.clock, position.move_number),
        _ => write!(bytes, " {} {}", position.clock, position.move_number),
    };
    written.expect("a vector can always be written");
    bytes.push(b'\n');
    Ok(())
}

/// EPD keeps its counters in operations, of which those with the default value are left out.
fn epd_operations(position: &Position, operations: &[u8], bytes: &mut Vec<u8>) -> std::io::Result<()> {
    let occurrences = position.repetitions.saturating_add(1);
    for (opcode, value, default) in
        [("hmvc", position.clock, 0), ("fmvn", position.move_number, 1), ("rc", occurrences, 1)]
    {
        if value != default && position::operations(operations).all(|(stated, _)| stated != opcode.as_bytes()) {
            write!(bytes, " {opcode} {value};")?;
        }
    }
    if !operations.is_empty() {
        // Without a separator, a leading number would be read back as a counter, and `moves` would be played.
        let bare = operations.strip_prefix(b";").unwrap_or(operations).trim_ascii_start();
        let is_opcode = bare.first().is_some_and(u8::is_ascii_alphabetic) && !bare.starts_with(b"moves");
        bytes.extend_from_slice(if is_opcode { b" " } else { b" ; " });
        bytes.extend(bare.iter().map(|&byte| if b"\r\n".contains(&byte) { b' ' } else { byte }));
    }
    Ok(())
}
