//! Fixed work that shows how fast the machine is during a run.
//!
//! Records from different releases are compared through these loops, so **they must never change**: different work
//! needs a new name. There are three because a machine does not slow down evenly. A lower clock rate slows them all,
//! while a busy neighbour on the same core slows `throughput` most and `latency` hardly at all.

use std::hint::black_box;

use anyhow::Result;
use boardjudge_reports::record::{Case, Control, InProcessTime, Role};

use crate::{Clock, Repeats, Samples, Target, Targets};

const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

type Work = fn(u64) -> u64;

const LOOPS: [(&str, Work); 3] = [("latency", latency), ("throughput", throughput), ("branches", branches)];

struct Loop {
    work: Work,
    /// Each run starts where the last ended, so that its branches cannot be learnt.
    state: u64,
    series: [Samples; 1],
}

pub fn all(case: &Case) -> Targets<'static> {
    let series = |name| [Samples::new(name, Role::Floor, case.clone())];
    LOOPS.map(|(name, work)| Box::new(Loop { work, state: 1, series: series(name) }) as _).into()
}

/// A control's series as a record stores it.
pub fn record(samples: &Samples) -> Control {
    Control { name: samples.name.clone(), samples_ns: samples.ns.iter().copied().map(InProcessTime).collect() }
}

impl Target for Loop {
    fn sample(&mut self, clock: &dyn Clock) -> Result<()> {
        self.series[0].ns.push(clock.time(|| self.state = black_box((self.work)(black_box(self.state)))));
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }

    fn repeats(&self) -> Option<Repeats> {
        Some(Repeats { most: 1, ..Repeats::default() })
    }
}

fn mix(x: u64) -> u64 {
    (x ^ (x >> 29)).wrapping_mul(ODD)
}

/// One chain, in which each step waits for the last.
#[inline(never)]
fn latency(state: u64) -> u64 {
    (0..100_000).fold(state, |x, _| mix(x))
}

/// Several chains at once, which keep the arithmetic units full.
#[inline(never)]
fn throughput(state: u64) -> u64 {
    let mut x = [1, 2, 3, 4, 5, 6, 7, 8].map(|lane| mix(state ^ lane));
    for _ in 0..100_000 {
        let [a, b, c, d, e, f, g, h] = x;
        x = [
            a.wrapping_add(b),
            b.rotate_left(13) ^ c,
            c.wrapping_add(d),
            d.rotate_left(17) ^ e,
            e.wrapping_add(f),
            f.rotate_left(29) ^ g,
            g.wrapping_add(h),
            h.rotate_left(41) ^ a,
        ];
    }
    x.into_iter().fold(0, |all, lane| mix(all ^ lane))
}

/// Branches that go either way at random.
#[inline(never)]
fn branches(state: u64) -> u64 {
    let (mut x, mut taken) = (state, 0);
    for _ in 0..30_000 {
        x = mix(x);
        if x >> 63 == 1 {
            // This must happen on one side only, so the branch cannot become a conditional move.
            taken = black_box(taken + 1);
        }
    }
    x ^ taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_work_is_what_older_records_measured() {
        let results = LOOPS.map(|(name, work)| (name, work(1)));
        let expected = [
            ("latency", 4_651_591_228_246_345_097),
            ("throughput", 13_386_581_691_919_844_631),
            ("branches", 10_889_140_579_027_729_991),
        ];
        assert_eq!(results, expected);
    }
}
