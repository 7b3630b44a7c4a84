//! Adding small numbers for many cells at once.
//!
//! Each binary digit of the numbers has a word or vector of its own, with one bit for each cell.
//! Addition is then the logic of a hardware adder, and no cell's carry reaches another cell.

use super::bits::Bits;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
pub(super) struct PartialSum<B> {
    pub ones: B,
    pub twos: B,
}

/// A number from 0 to 15 for each cell.
#[derive(Clone, Copy)]
pub(super) struct Sum<B> {
    pub ones: B,
    pub twos: B,
    pub fours: B,
    pub eights: B,
}

/// Adds two bits for each cell.
#[inline(always)]
pub(super) fn half_add<B: Bits>(a: B, b: B) -> PartialSum<B> {
    PartialSum { ones: a ^ b, twos: a & b }
}

/// Adds three bits for each cell.
#[inline(always)]
pub(super) fn full_add<B: Bits>(a: B, b: B, c: B) -> PartialSum<B> {
    PartialSum { ones: a ^ b ^ c, twos: (a & b) | (c & (a ^ b)) }
}

impl<B: Bits> Sum<B> {
    /// A sum with the same `bits` in each of its digits.
    #[inline(always)]
    pub fn splat(bits: B) -> Self {
        Self { ones: bits, twos: bits, fours: bits, eights: bits }
    }

    /// Adds three partial sums, such as those of the three rows around each cell.
    #[inline(always)]
    pub fn of_three(a: PartialSum<B>, b: PartialSum<B>, c: PartialSum<B>) -> Self {
        let PartialSum { ones, twos: carried_twos } = full_add(a.ones, b.ones, c.ones);
        let PartialSum { ones: twos, twos: fours } = full_add(a.twos, b.twos, c.twos);
        let carried_fours = twos & carried_twos;
        Self {
            ones,
            twos: twos ^ carried_twos,
            fours: fours ^ carried_fours,
            eights: fours & carried_fours,
        }
    }

    /// Adds one for each cell whose bit is set in `cells`.
    #[inline(always)]
    pub fn increment(&mut self, cells: B) {
        let carried_twos = self.ones & cells;
        let carried_fours = self.twos & carried_twos;
        let carried_eights = self.fours & carried_fours;
        self.ones = self.ones ^ cells;
        self.twos = self.twos ^ carried_twos;
        self.fours = self.fours ^ carried_fours;
        self.eights = self.eights ^ carried_eights;
    }
}
