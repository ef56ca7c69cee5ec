//! Splits a block into lines, with a fast path for lines of exactly 64 bytes.

use crate::lines::{Ending, Survey};

/// Moves up to `most` lines from `block` to `lines`, as [`Ending::split`] would, and shows the survey what it needs.
pub(super) fn take_lines<'a>(
    ending: Ending,
    block: &mut &'a [u8],
    most: usize,
    lines: &mut Vec<&'a [u8]>,
    survey: &mut Survey,
) {
    lines.clear();
    while !block.is_empty() && lines.len() < most {
        let before = lines.len();
        // The survey must see every line up to the first board, since a title can have 64 bytes too.
        if survey.has_board() {
            match (ending, block.get(64)) {
                (Ending::Lf, Some(b'\r')) => take_boards(*b"\r\n", block, most, lines),
                (Ending::Lf, _) => take_boards(*b"\n", block, most, lines),
                (Ending::LfCr, _) => take_boards(*b"\n\r", block, most, lines),
                (Ending::Cr, _) => take_boards(*b"\r", block, most, lines),
            }
        }
        survey.pass((lines.len() - before) as u64);
        if !block.is_empty() && lines.len() < most {
            let line;
            (line, *block) = ending.split_first(block);
            survey.see(line);
            lines.push(line);
        }
    }
}

/// Takes lines for as long as each is 64 bytes with no CR or LF, and then `ending`. Unlike a search, this knows where
/// the next line starts before it has read this one.
fn take_boards<'a, const N: usize>(ending: [u8; N], block: &mut &'a [u8], most: usize, lines: &mut Vec<&'a [u8]>) {
    let mut rest = *block;
    while lines.len() < most
        && let Some((line, after)) = rest.split_first_chunk()
        && let Some(next) = after.strip_prefix(&ending)
        && is_all_above_cr(line)
    {
        lines.push(line);
        rest = next;
    }
    *block = rest;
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
                let (mut all, mut batch) = (Vec::new(), Vec::new());
                while !block.is_empty() {
                    take_lines(ending, &mut block, 3, &mut batch, &mut survey);
                    all.extend(batch.iter().copied());
                }
                assert_eq!(all, ending.split(&file).collect::<Vec<_>>(), "{ending:?} {}", file.escape_ascii());
                assert_eq!(survey.lines(), all.len() as u64);
            }
        }
    }
}
