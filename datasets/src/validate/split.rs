//! Splits a block into lines, with a fast path for lines of exactly 64 bytes.

use crate::lines::{Ending, Survey};

/// Moves lines from `block` to `lines`, as [`Ending::split`] would, until one is empty or the other full. Shows the
/// survey what it needs, and returns the number of lines.
pub(super) fn take_lines<'a>(
    ending: Ending,
    block: &mut &'a [u8],
    lines: &mut [&'a [u8]],
    survey: &mut Survey,
) -> usize {
    let mut count = 0;
    while !block.is_empty() && count < lines.len() {
        // The survey must see every line up to the first board, since a title can have 64 bytes too.
        if survey.has_board() {
            let room = &mut lines[count..];
            let boards = match (ending, block.get(64)) {
                (Ending::Lf, Some(b'\r')) => take_boards::<66>(b"\r\n", block, room),
                (Ending::Lf, _) => take_boards::<65>(b"\n", block, room),
                (Ending::LfCr, _) => take_boards::<66>(b"\n\r", block, room),
                (Ending::Cr, _) => take_boards::<65>(b"\r", block, room),
            };
            survey.pass(boards as u64);
            count += boards;
        }
        if let Some(line) = lines.get_mut(count).filter(|_| !block.is_empty()) {
            (*line, *block) = ending.split_first(block);
            survey.see(line);
            count += 1;
        }
    }
    count
}

/// Takes lines for as long as each is 64 bytes with no CR or LF, and then `ending`. Unlike a search, this knows where
/// the next line starts before it has read this one.
#[inline(always)]
fn take_boards<'a, const STRIDE: usize>(ending: &[u8], block: &mut &'a [u8], lines: &mut [&'a [u8]]) -> usize {
    let mut count = 0;
    for (line, bytes) in lines.iter_mut().zip(block.as_chunks::<STRIDE>().0) {
        match bytes.split_first_chunk() {
            Some((board, after)) if after == ending && is_all_above_cr(board) => *line = board,
            _ => break,
        }
        count += 1;
    }
    *block = &block[count * STRIDE..];
    count
}

/// Having no early exit, this compiles to a few SSE2 or NEON instructions.
#[inline(always)]
fn is_all_above_cr(line: &[u8; 64]) -> bool {
    let mut least = [u8::MAX; 16];
    for lane in line.as_chunks::<16>().0 {
        for (least, &byte) in least.iter_mut().zip(lane) {
            *least = byte.min(*least);
        }
    }
    least.into_iter().fold(true, |all, byte| all & (byte > b'\r'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_the_plain_search_does() {
        let pieces: [&[u8]; 7] = [&[b'.'; 64], &[b'.'; 63], &[b'.'; 31], b"\r\n", b"\n", b"\r", b"."];
        for choice in 0..pieces.len().pow(5) {
            let chosen = (0..5).map(|place| pieces[choice / pieces.len().pow(place) % pieces.len()]);
            let file = [&b"first...............................\n\r"[..]]
                .into_iter()
                .chain(chosen)
                .collect::<Vec<_>>()
                .concat();
            for ending in [Ending::Lf, Ending::LfCr, Ending::Cr] {
                let (mut block, mut survey) = (&file[..], Survey::default());
                let (mut all, mut batch) = (Vec::new(), [&[][..]; 3]);
                while !block.is_empty() {
                    let count = take_lines(ending, &mut block, &mut batch, &mut survey);
                    all.extend_from_slice(&batch[..count]);
                }
                assert_eq!(all, ending.split(&file).collect::<Vec<_>>(), "{ending:?} {}", file.escape_ascii());
                assert_eq!(survey.lines(), all.len() as u64);
            }
        }
    }
}
