//! The loop over a call, eight boards at a time.
//!
//! The work on a group is one long chain of steps, of which a processor overlaps too few by itself. So each turn of the
//! loop reads one group, finds the kings of the group before, and judges the one before that.

use std::hint::black_box;

use super::Avx512;
use super::judge::Boards;
use super::lanes::ALL;
use super::read::Rows;
use crate::simd::second_look::{LARGEST_BATCH, SecondLook, Tag};
use crate::simd::vector::Cpu;
use crate::{Rules, Verdict};

/// Writes every verdict.
pub(in crate::simd) fn solve(cpu: Avx512, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
    let groups = match (rules.promotion, rules.impossible_check) {
        (false, false) => groups::<false, false>,
        (false, true) => groups::<false, true>,
        (true, false) => groups::<true, false>,
        (true, true) => groups::<true, true>,
    };
    if !rules.impossible_check {
        groups(cpu, rules, lines, verdicts, 0, &mut []);
        return;
    }
    let mut second_look = SecondLook::new(cpu, rules, lines);
    for (batch, first) in lines.chunks(LARGEST_BATCH).zip((0..).step_by(LARGEST_BATCH)) {
        let count = groups(cpu, rules, batch, &mut verdicts[first..], first as Tag, second_look.room_for_checks());
        second_look.add_tags_of_checks(count, verdicts);
    }
    second_look.finish(verdicts);
}

/// Applies every rule but `impossible-check`. For that one, it lists the boards in check, numbered from `first`, and
/// returns how many there are.
fn groups<const PROMOTION: bool, const LISTS_CHECKS: bool>(
    cpu: Avx512,
    rules: Rules,
    lines: &[&[u8]],
    verdicts: &mut [Verdict],
    first: Tag,
    checks: &mut [Tag],
) -> usize {
    let (whole, rest) = lines.as_chunks::<8>();
    let last = std::array::from_fn(|place| rest.get(place).copied().unwrap_or_default());
    // Seeing through this, the compiler would choose each of the sixteen words of a group by itself.
    let last = black_box(&last);
    cpu.run(
        #[inline(always)]
        move || {
            let rules = Rules { promotion: PROMOTION, ..rules };
            let group = |number: usize| whole.get(number).unwrap_or(last);
            let mut found = Boards::find_kings(cpu, Rows::read(cpu, group(0)).bitboards(cpu));
            let mut rows = Rows::read(cpu, group(1));
            let mut count = 0;
            for (number, places) in verdicts[..lines.len()].chunks_mut(8).enumerate() {
                let boards = std::mem::replace(&mut found, Boards::find_kings(cpu, rows.bitboards(cpu)));
                rows = Rows::read(cpu, group(number + 2));
                let (valid, [on_white, on_black]) = boards.judge(rules);
                let attacked = on_white | on_black;
                cpu.write_verdicts(valid, attacked.has_any(ALL), places);
                if LISTS_CHECKS {
                    let tags = cpu.tags(first + 8 * number as Tag, attacked.has_any(valid), on_black.has_any(ALL));
                    checks[count..][..8].copy_from_slice(&tags);
                    count += attacked.has_any(valid).count_ones() as usize;
                }
            }
            count
        },
    )
}
