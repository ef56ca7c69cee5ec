//! A chess position as FEN describes it, and reading and writing FEN. The position need not be legal.

use std::fmt;

use crate::text::{excerpt, unquoted};

/// Whether a byte is one of the 13 that a board may hold.
pub(crate) const fn is_square(byte: u8) -> bool {
    // Without a branch, loops over a line are vectorised.
    let lower = byte | 0x20;
    (byte == b'.') | (lower == b'k') | (lower == b'b') | (lower == b'n') | (lower.wrapping_sub(b'p') < 3)
}

fn count_squares(line: &[u8]) -> usize {
    line.iter().filter(|&&byte| is_square(byte)).count()
}

/// Whether a line could be a board with something wrong: at least half as long, and mostly of the right characters.
pub(crate) fn resembles_board(line: &[u8]) -> bool {
    let squares = count_squares(line);
    squares >= 32 && 4 * squares >= 3 * line.iter().filter(|byte| !byte.is_ascii_whitespace()).count()
}

/// A space, or a byte of the no-break space that web pages put in its place, in UTF-8 or Latin-1.
pub(crate) fn is_blank(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, 0xC2 | 0xA0)
}

pub(crate) fn skip_blanks(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| is_blank(byte)).count()..]
}

/// A title is mostly letters that name no piece. A damaged board has only one or two of those.
pub(crate) fn looks_like_title(line: &[u8]) -> bool {
    let strangers = line.len() - count_squares(line);
    line.iter().any(u8::is_ascii_alphabetic) && 4 * strangers > line.len()
}

/// Whether a line has the length and the characters of a board.
pub(crate) fn is_board(line: &[u8]) -> bool {
    line.len() == 64 && line.iter().fold(true, |all, &byte| all & is_square(byte))
}

/// A position as a file states it. `Display` writes it as FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The board line: a8 to h8, down to h1.
    pub board: [u8; 64],
    /// Whether Black is to move.
    pub black_to_move: bool,
    /// The castling letters as written (`KQkq`, or Shredder's files), padded with zeros.
    pub castling: [u8; 4],
    /// The en-passant square, as an index into `board`.
    pub en_passant: Option<u8>,
    /// Half-moves since the last capture or pawn move.
    pub clock: u32,
    /// The number of the move to be made.
    pub move_number: u32,
    /// How often the position has stood before in its game, or 0 if that is unknown.
    pub repetitions: u32,
}

/// Why some text is not a FEN.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FenError(pub(crate) String);

impl Position {
    /// A bare board, with White to move and no rights.
    pub const fn from_board(board: [u8; 64]) -> Self {
        Self {
            board,
            black_to_move: false,
            castling: [0; 4],
            en_passant: None,
            clock: 0,
            move_number: 1,
            repetitions: 0,
        }
    }

    /// Reads a FEN or an EPD record. Every field after the first is optional.
    ///
    /// ```
    /// use boardjudge_datasets::Position;
    ///
    /// let position = Position::from_fen(b"k7/8/8/8/8/8/8/7K w - - 0 1")?;
    /// assert_eq!((position.board[0], position.board[63]), (b'k', b'K'));
    /// # Ok::<(), boardjudge_datasets::FenError>(())
    /// ```
    pub fn from_fen(text: &[u8]) -> Result<Self, FenError> {
        Self::from_epd(text).map(|(position, _)| position)
    }

    /// The position, and the operations that follow it.
    pub(crate) fn from_epd(text: &[u8]) -> Result<(Self, &[u8]), FenError> {
        let mut fields = Fields(text);
        let mut position = Self::from_board(placement(fields.next().unwrap_or_default())?);
        position.read_state(&mut fields)?;
        let operations = skip_blanks(fields.0).trim_ascii_end();
        position.read_counters(operations)?;
        Ok((position, operations))
    }

    /// Takes the counters that EPD operations state.
    pub(crate) fn read_counters(&mut self, operations: &[u8]) -> Result<(), FenError> {
        for (opcode, operand) in self::operations(operations) {
            let field = match opcode {
                b"hmvc" => &mut self.clock,
                b"fmvn" => &mut self.move_number,
                b"rc" => {
                    // EPD counts the present occurrence too.
                    self.repetitions = number(operand, "repetition count")?.saturating_sub(1);
                    continue;
                }
                _ => continue,
            };
            *field = number(operand, "counter")?;
        }
        Ok(())
    }

    fn read_state(&mut self, fields: &mut Fields<'_>) -> Result<(), FenError> {
        let Some(side) = fields.next() else { return Ok(()) };
        self.black_to_move = match side {
            b"w" | b"W" => false,
            b"b" | b"B" => true,
            _ => return Err(bad("side to move", side, "w or b")),
        };
        let Some(rights) = fields.next() else { return Ok(()) };
        self.castling = castling(rights)?;
        let Some(square) = fields.next() else { return Ok(()) };
        self.en_passant = match *square {
            [b'-'] => None,
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some((b'8' - rank) * 8 + (file - b'a')),
            _ => return Err(bad("en-passant square", square, "a square or -")),
        };
        for (counter, name) in [(&mut self.clock, "half-move clock"), (&mut self.move_number, "move number")] {
            match Fields(fields.0).next() {
                Some([b'-']) => {}
                Some(digits @ [b'0'..=b'9' | b'-', ..]) if !is_result(digits) => *counter = number(digits, name)?,
                _ => break,
            }
            fields.next();
        }
        Ok(())
    }

    /// Appends the four fields that FEN and EPD share.
    pub(crate) fn write_fields(&self, text: &mut Vec<u8>) {
        for (row, squares) in self.board.chunks(8).enumerate() {
            let mut empty = 0;
            for &square in squares {
                if square == b'.' {
                    empty += 1;
                    continue;
                }
                text.extend((empty > 0).then_some(b'0' + empty));
                text.push(square);
                empty = 0;
            }
            text.extend((empty > 0).then_some(b'0' + empty));
            text.push(if row < 7 { b'/' } else { b' ' });
        }
        text.extend_from_slice(if self.black_to_move { b"b " } else { b"w " });
        text.extend_from_slice(if self.rights().is_empty() { b"-" } else { self.rights() });
        match self.en_passant {
            Some(square) => text.extend([b' ', b'a' + square % 8, b'8' - square / 8]),
            None => text.extend_from_slice(b" -"),
        }
    }

    /// The castling letters without their padding.
    pub(crate) fn rights(&self) -> &[u8] {
        &self.castling[..self.castling.iter().position(|&letter| letter == 0).unwrap_or(4)]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = Vec::with_capacity(90);
        self.write_fields(&mut fields);
        write!(f, "{} {} {}", String::from_utf8_lossy(&fields), self.clock, self.move_number)
    }
}

/// The words before the first `;` or comment.
struct Fields<'a>(&'a [u8]);

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let text = skip_blanks(self.0);
        let end =
            text.iter().position(|&byte| matches!(byte, 0..=b' ' | b';' | b'#' | 0xC2 | 0xA0)).unwrap_or(text.len());
        let field;
        (field, self.0) = text.split_at(end);
        // Word processors and Wikipedia turn a lone hyphen into an en dash.
        (end > 0).then_some(if field == "\u{2013}".as_bytes() { b"-" } else { field })
    }
}

/// The opcodes and operands of an EPD record. An operand loses its quotes.
pub(crate) fn operations(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut quoted = false;
    let parts = text.split(move |&byte| {
        quoted ^= byte == b'"';
        byte == b';' && !quoted
    });
    parts.map(<[u8]>::trim_ascii).filter(|part| !part.is_empty()).map(|part| {
        let (opcode, operand) = part.split_at(part.iter().position(u8::is_ascii_whitespace).unwrap_or(part.len()));
        (opcode, unquoted(operand.trim_ascii()))
    })
}

fn placement(field: &[u8]) -> Result<[u8; 64], FenError> {
    let mut board = [b'.'; 64];
    let (mut row, mut file) = (0, 0);
    let wrong = |cause: String| Err(FenError(format!("{} is not a FEN: {cause}", excerpt(field))));
    for &byte in field.strip_suffix(b"/").unwrap_or(field).iter().chain(b"/") {
        match byte {
            b'/' if file == 8 => (row, file) = (row + 1, 0),
            _ if row == 8 => return wrong("it has more than 8 ranks".to_owned()),
            b'/' => return wrong(format!("rank {} has {file} squares instead of 8", 8 - row)),
            b'1'..=b'8' => file += usize::from(byte - b'0'),
            _ if is_square(byte) && byte != b'.' => {
                board[row * 8 + file.min(7)] = byte;
                file += 1;
            }
            _ => return wrong(format!("'{}' is neither a piece nor a count of squares", byte.escape_ascii())),
        }
    }
    if row == 8 { Ok(board) } else { wrong(format!("it has {row} ranks instead of 8")) }
}

fn castling(field: &[u8]) -> Result<[u8; 4], FenError> {
    let mut letters = [0; 4];
    for (count, &letter) in field.iter().filter(|&&letter| letter != b'-').enumerate() {
        if count == 4 || letters.contains(&letter) || !matches!(letter.to_ascii_lowercase(), b'k' | b'q' | b'a'..=b'h')
        {
            return Err(bad("castling field", field, "- or up to four different letters of KQkq, A-H and a-h"));
        }
        letters[count] = letter;
    }
    Ok(letters)
}

/// Training sets often put the game's result straight after the fourth field.
fn is_result(field: &[u8]) -> bool {
    matches!(field, b"1-0" | b"0-1" | b"1/2-1/2" | b"1.0" | b"0.0" | b"0.5")
}

fn number(field: &[u8], name: &str) -> Result<u32, FenError> {
    let value = str::from_utf8(field).ok().and_then(|digits| digits.parse().ok());
    value.ok_or_else(|| bad(name, field, "a whole number"))
}

fn bad(name: &str, field: &[u8], expected: &str) -> FenError {
    FenError(format!("the {name} is {}, but must be {expected}", excerpt(field)))
}
