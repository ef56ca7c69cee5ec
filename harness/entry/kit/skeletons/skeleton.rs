//! Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.

fn verdict(line: &[u8]) -> u8 {
    if line.len() != 64 {
        return b'I';
    }
    // TODO: answer I for the other faults in STATEMENT.md, and C if a king is attacked.
    b'V'
}

pub fn validate_boards(boards: &[&[u8]], answers: &mut [u8]) {
    for (board, answer) in boards.iter().zip(answers) {
        *answer = verdict(board);
    }
}
