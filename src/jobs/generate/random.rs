//! Random numbers that can be looked up by position.
//!
//! Every cell is a function of the seed, its field and its place, so the bytes depend on no batch
//! size or thread count. Stored seeds depend on all of this: it must never change.

/// What SplitMix64 adds to its state for each number.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
const CHANCE_BITS: u64 = 16;
/// The lowest bits of a cell's number. The higher ones usually decide a few hundred cells without
/// them.
const LOW_BITS: u64 = 5;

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
        // These steps are here, and not in a crate, so that they are inlined into vector code.
        let state = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(GAMMA));
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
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

    /// As [`Key::within`] for one word. Here it is the draws for its bits that fill a vector.
    #[inline(always)]
    pub fn word_within(self, word: u64, chance: Chance) -> u64 {
        // Each bit puts some cells below the chance, and leaves others to the bits under it.
        let (mut below, mut equal) = ([0; CHANCE_BITS as usize], [0; CHANCE_BITS as usize]);
        for bit in 0..CHANCE_BITS as usize {
            let (draw, is_set) = (
                self.draw(word * CHANCE_BITS + bit as u64),
                u64::from(chance.0 >> bit & 1).wrapping_neg(),
            );
            (below[bit], equal[bit]) = (draw & is_set, draw ^ is_set);
        }
        let mut all = 0;
        for bit in 0..CHANCE_BITS as usize {
            all = below[bit] | (equal[bit] & all);
        }
        if chance == Chance::ALWAYS { u64::MAX } else { all }
    }

    /// Which of the 64 cells in each of `N` words, from `first_word` on, fall within `chance`.
    ///
    /// Each cell has a 16-bit random number, made of one bit from each draw, which is compared with
    /// the chance. So the cells within a chance are among those within any greater one. The highest
    /// bit that differs decides, so the lowest bits are only drawn if some cell is still undecided.
    #[inline(always)]
    pub fn within<const N: usize>(self, first_word: u64, chance: Chance) -> [u64; N] {
        if chance == Chance::ALWAYS {
            return [u64::MAX; N];
        }
        let (mut words, mut undecided) = ([0; N], [u64::MAX; N]);
        let lowest = u64::from(chance.0.trailing_zeros());
        for bits in [lowest.max(LOW_BITS)..CHANCE_BITS, lowest..LOW_BITS] {
            for bit in bits.rev() {
                let is_set = if chance.0 >> bit & 1 == 1 { u64::MAX } else { 0 };
                for index in 0..N {
                    let draw = self.draw((first_word + index as u64) * CHANCE_BITS + bit);
                    words[index] |= undecided[index] & draw & is_set;
                    undecided[index] &= draw ^ is_set;
                }
            }
            if lowest >= LOW_BITS || undecided.iter().fold(0, |any, cells| any | cells) == 0 {
                break;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_within_a_chance_if_its_whole_number_is_below_it() {
        let key = Key::from_seed(1);
        // A bit of a cell's number is set where that of the draw is clear.
        let number = |word: u64, cell: u64| -> u32 {
            let bit_at = |bit| (!key.draw(word * CHANCE_BITS + bit) >> cell & 1) << bit;
            (0..CHANCE_BITS).map(bit_at).sum::<u64>() as u32
        };
        for first in (0..400).step_by(8) {
            let own = number(first, 0);
            for chance in [0, 1, 31, 32, 33, 13_107, 1 << 15, 65_535, 65_536, own, own + 1] {
                let expected: [u64; 8] = std::array::from_fn(|index| {
                    let is_within = |&cell: &u64| number(first + index as u64, cell) < chance;
                    (0..64).filter(is_within).map(|cell| 1 << cell).sum()
                });
                assert_eq!(key.within::<8>(first, Chance(chance)), expected);
                assert_eq!(key.word_within(first, Chance(chance)), expected[0]);
            }
        }
    }
}
