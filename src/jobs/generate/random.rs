//! Random numbers that can be looked up by position.
//!
//! Every cell is a function of the seed, its field and its place, so the bytes depend on no batch
//! size or thread count. Stored seeds depend on all of this: it must never change.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// What SplitMix64 adds to its state for each number.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
const CHANCE_BITS: u64 = 16;

/// Names one stream of SplitMix64.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key(u64);

impl Key {
    pub fn from_seed(seed: u64) -> Self {
        Self(seed).child(0)
    }

    /// The number at `index` in this stream.
    #[inline(always)]
    pub fn draw(self, index: u64) -> u64 {
        SplitMix64::seed_from_u64(self.0.wrapping_add(index.wrapping_mul(GAMMA))).next_u64()
    }

    /// An independent stream for each `index`.
    #[inline(always)]
    pub fn child(self, index: u64) -> Self {
        Self(self.draw(index))
    }

    /// The number at `index`, scaled to lie in `low..=high`.
    #[inline(always)]
    pub fn between(self, index: u64, low: u64, high: u64) -> u64 {
        low + ((u128::from(self.draw(index)) * (u128::from(high - low) + 1)) >> 64) as u64
    }

    /// Which of the 64 cells in each of `N` words, from `first_word` on, fall within `chance`.
    ///
    /// Each cell has a 16-bit random number, made of one bit from each draw, which is compared with the chance from the
    /// lowest bit up. So the cells within a chance are among those within any greater one.
    #[inline(always)]
    pub fn within<const N: usize>(self, first_word: u64, chance: Chance) -> [u64; N] {
        if chance == Chance::ALWAYS {
            return [u64::MAX; N];
        }
        let mut words = [0; N];
        for bit in u64::from(chance.0.trailing_zeros())..CHANCE_BITS {
            let either = if chance.0 >> bit & 1 == 1 { u64::MAX } else { 0 };
            for (word, index) in words.iter_mut().zip(0..) {
                let draw = self.draw((first_word + index) * CHANCE_BITS + bit);
                *word = (*word & draw) | (either & (*word | draw));
            }
        }
        words
    }
}

/// A stream read in order, for choices that need not be looked up again.
pub(crate) struct Random {
    key: Key,
    rolls: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { key: Key::from_seed(seed), rolls: 0 }
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        self.rolls += 1;
        self.key.between(self.rolls, low as u64, high as u64) as usize
    }
}

/// A probability in 65536ths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Chance(pub u32);

impl Chance {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1 << CHANCE_BITS);

    /// The nearest one. Scaling by a power of two and adding a half are exact on every machine.
    pub fn new(probability: f64) -> Option<Self> {
        (0.0..=1.0)
            .contains(&probability)
            .then(|| Self((probability * f64::from(Self::ALWAYS.0) + 0.5) as u32))
    }

    pub fn complement(self) -> Self {
        Self(Self::ALWAYS.0 - self.0)
    }

    #[inline(always)]
    pub fn happens(self, draw: u64) -> bool {
        draw >> (64 - CHANCE_BITS) < self.0.into()
    }
}
