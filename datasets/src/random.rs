//! Seeded random choices. They use only the raw ChaCha8 stream, so a library update cannot change a dataset.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub(crate) struct Random(ChaCha8Rng);

impl Random {
    /// The streams of one seed are independent of each other.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    /// A number below a small `bound`. The bias is at most `bound` in 2^32.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    /// As [`Random::below`], for a bound of any size.
    pub(crate) fn below_wide(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// The index of one of the set bits, if there is any.
    pub(crate) fn bit(&mut self, mut bits: u64) -> Option<usize> {
        // Where many are set, guessing is quicker than counting along, and just as fair.
        let guesses = self.0.next_u32().to_le_bytes().map(|byte| usize::from(byte % 64));
        if let Some(&index) = guesses.iter().find(|&&index| bits >> index & 1 == 1) {
            return Some(index);
        }
        for _ in 0..self.below(bits.count_ones() as usize) {
            bits &= bits - 1;
        }
        (bits != 0).then(|| bits.trailing_zeros() as usize)
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below_wide(last as u64 + 1) as usize);
        }
    }
}
