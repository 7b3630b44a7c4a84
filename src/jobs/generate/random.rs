//! Random numbers that can be looked up by position.
//!
//! Every cell is a function of the seed, its field and its place, so the bytes depend on no batch
//! size or thread count. Stored seeds depend on every number here, so none of them may ever change.
//!
//! # How cells are decided
//!
//! Each cell has a random number of 16 bits, and *falls within* a [`Chance`] if that number is less
//! than the chance. So the cells within one chance are among those within any greater one.
//!
//! For speed, those numbers are never put together. The cells are taken in words of 64, and each
//! word has 16 draws. Draw `b` holds bit `b` of all 64 numbers, inverted. The numbers are then
//! compared with the chance one bit at a time, all 64 at once.

/// What SplitMix64 adds to its state for each number.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bits in a cell's random number, and so the draws for each word of cells.
const CHANCE_BITS: u64 = 16;

/// How many of the lowest bits are drawn only if they are needed. The higher bits are usually
/// enough to decide a few hundred cells.
const LOW_BITS: u64 = 5;

/// Identifies one stream of SplitMix64.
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
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// An independent stream for each `index`.
    #[inline(always)]
    pub fn child(self, index: u64) -> Self {
        Self(self.draw(index))
    }

    /// The number at `index`, scaled to lie in `low..=high`.
    #[inline(always)]
    pub fn between(self, index: u64, low: u64, high: u64) -> u64 {
        if low == high {
            return low;
        }
        let choices = u128::from(high - low) + 1;
        let scaled = (u128::from(self.draw(index)) * choices) >> 64;
        low + scaled as u64
    }

    /// Which of the 64 cells in each of `N` words, from `first_word` on, fall within `chance`.
    ///
    /// The comparison goes from the highest bit down, since the highest bit that differs decides.
    /// The innermost loop is over the words, so that the compiler makes one vector of them.
    #[inline(always)]
    pub fn words_within<const N: usize>(self, first_word: u64, chance: Chance) -> [u64; N] {
        if chance == Chance::ALWAYS {
            return [u64::MAX; N];
        }
        // Below the chance's lowest set bit, no further cell can turn out to be less than it.
        let lowest_set_bit = u64::from(chance.0.trailing_zeros());
        let high_bits = lowest_set_bit.max(LOW_BITS)..CHANCE_BITS;
        let low_bits = lowest_set_bit..LOW_BITS;

        let mut within = [0; N];
        // A cell is undecided while its number has the same bits as the chance.
        let mut undecided = [u64::MAX; N];
        for bits in [high_bits, low_bits] {
            for bit in bits.rev() {
                let chance_bit = chance.bit_in_every_cell(bit);
                for index in 0..N {
                    let zero_bits = self.draw((first_word + index as u64) * CHANCE_BITS + bit);
                    within[index] |= undecided[index] & zero_bits & chance_bit;
                    undecided[index] &= zero_bits ^ chance_bit;
                }
            }
            // A fold has no early exit, so it too works on a whole vector.
            if lowest_set_bit >= LOW_BITS || undecided.iter().fold(0, |any, word| any | word) == 0 {
                break;
            }
        }
        within
    }

    /// As [`Key::words_within`], for one word.
    ///
    /// Here it is the 16 draws that fill a vector, so they are all made first, in a loop of their
    /// own.
    #[inline(always)]
    pub fn word_within(self, word: u64, chance: Chance) -> u64 {
        const BITS: usize = CHANCE_BITS as usize;

        // For each bit, these are the cells where it is less than the chance's, and equal to it.
        let mut less = [0; BITS];
        let mut equal = [0; BITS];
        for bit in 0..BITS {
            let zero_bits = self.draw(word * CHANCE_BITS + bit as u64);
            let chance_bit = chance.bit_in_every_cell(bit as u64);
            less[bit] = zero_bits & chance_bit;
            equal[bit] = zero_bits ^ chance_bit;
        }

        // From the lowest bit up, each bit overrules those below it, unless it is equal.
        let mut within = 0;
        for bit in 0..BITS {
            within = less[bit] | (equal[bit] & within);
        }
        if chance == Chance::ALWAYS { u64::MAX } else { within }
    }
}

/// As [`Key::word_within`], for the first word of each of `N` streams, each with its own chance.
///
/// Here it is the streams that fill a vector.
#[inline(always)]
pub(super) fn first_words_within<const N: usize>(keys: [Key; N], chances: [Chance; N]) -> [u64; N] {
    let mut within = [0; N];
    // From the lowest bit up, each bit overrules those below it, unless it is equal.
    for bit in 0..CHANCE_BITS {
        for index in 0..N {
            let zero_bits = keys[index].draw(bit);
            let chance_bit = chances[index].bit_in_every_cell(bit);
            within[index] = (zero_bits & chance_bit) | ((zero_bits ^ chance_bit) & within[index]);
        }
    }
    // Only `Chance::ALWAYS` has the bit above those.
    for index in 0..N {
        within[index] |= chances[index].bit_in_every_cell(CHANCE_BITS);
    }
    within
}

/// A stream that is read in order, for choices that need not be looked up again.
pub(crate) struct Random {
    key: Key,
    /// How many numbers have been drawn.
    draws: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { key: Key::from_seed(seed), draws: 0 }
    }

    /// The next number, drawn uniformly from `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        self.draws += 1;
        self.key.between(self.draws, low as u64, high as u64) as usize
    }
}

/// A probability, in units of 1/65536.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Chance(pub u32);

impl Chance {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1 << CHANCE_BITS);

    /// The nearest chance to `probability`, if that lies from 0 to 1.
    pub fn new(probability: f64) -> Option<Self> {
        if !(0.0..=1.0).contains(&probability) {
            return None;
        }
        // Scaling by a power of two and adding a half give the same result on every machine.
        let scaled = probability * f64::from(Self::ALWAYS.0);
        Some(Self((scaled + 0.5) as u32))
    }

    /// One bit of the chance, copied to a whole word.
    #[inline(always)]
    fn bit_in_every_cell(self, bit: u64) -> u64 {
        // Negating the bit does that without a branch, which a vector needs.
        ((u64::from(self.0) >> bit) & 1).wrapping_neg()
    }

    /// The chance that this one does not happen.
    pub fn complement(self) -> Self {
        Self(Self::ALWAYS.0 - self.0)
    }

    /// The ratio of two chances, rounded down. `divisor` must be above 0, and at least `self`.
    #[inline(always)]
    pub fn divided_by(self, divisor: Self) -> Self {
        let ratio = u64::from(self.0) * u64::from(Self::ALWAYS.0) / u64::from(divisor.0);
        Self(ratio as u32)
    }

    /// Whether an event with this chance happens, given a random `draw`.
    #[inline(always)]
    pub fn happens(self, draw: u64) -> bool {
        let number = draw >> (64 - CHANCE_BITS);
        number < u64::from(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The random number of one cell of a word, put together bit by bit.
    fn number_of(key: Key, word: u64, cell: u64) -> u32 {
        let mut number = 0;
        for bit in 0..CHANCE_BITS {
            let draw = key.draw(word * CHANCE_BITS + bit);
            if (draw >> cell) & 1 == 0 {
                number |= 1 << bit;
            }
        }
        number
    }

    /// One bit for each cell of a word whose number is less than `chance`.
    fn cells_below(key: Key, word: u64, chance: u32) -> u64 {
        (0..64).filter(|&cell| number_of(key, word, cell) < chance).map(|cell| 1 << cell).sum()
    }

    #[test]
    fn a_cell_is_within_a_chance_if_its_whole_number_is_below_it() {
        let key = Key::from_seed(1);
        for first_word in (0..400).step_by(8) {
            // Only the lowest bits can tell a cell's own number from the next.
            let own = number_of(key, first_word, 0);
            for chance in [0, 1, 31, 32, 33, 13_107, 1 << 15, 65_535, 65_536, own, own + 1] {
                let expected: [u64; 8] = std::array::from_fn(|index| {
                    cells_below(key, first_word + index as u64, chance)
                });
                assert_eq!(key.words_within::<8>(first_word, Chance(chance)), expected);
                assert_eq!(key.word_within(first_word, Chance(chance)), expected[0]);
            }
        }
    }

    #[test]
    fn the_first_words_of_many_streams_are_those_of_each_alone() {
        for seed in 0..50 {
            let keys: [Key; 8] =
                std::array::from_fn(|index| Key::from_seed(seed).child(index as u64));
            let own = |index: usize| number_of(keys[index], 0, 0);
            let chances = [0, 1, 13_107, 1 << 15, 65_535, 65_536, own(6), own(7) + 1];
            let expected = std::array::from_fn(|index| cells_below(keys[index], 0, chances[index]));
            assert_eq!(first_words_within(keys, chances.map(Chance)), expected);
        }
    }
}
