//! The offsets and counts at which a fast program is likely to divide its work.

use std::ops::RangeInclusive;

/// The size of a page of memory, and of the smallest buffer that is aimed at.
pub(crate) const PAGE: u64 = 4096;
/// The smallest power of ten that is aimed at as an offset.
const MIN_DECIMAL_OFFSET: u64 = 10_000;

/// Counts of fields are chosen to leave every remainder among up to this many threads.
pub(crate) const MAX_THREADS: u64 = 8;

/// The places at which two, three or four threads divide a file.
pub(crate) const DIVISIONS: [Division; 5] = [
    Division { parts_before: 1, parts: 4, name: "the first quarter" },
    Division { parts_before: 1, parts: 3, name: "the first third" },
    Division { parts_before: 1, parts: 2, name: "the first half" },
    Division { parts_before: 2, parts: 3, name: "the second third" },
    Division { parts_before: 3, parts: 4, name: "the third quarter" },
];

/// Every one of [`DIVISIONS`] divides a length exactly if it is a multiple of this. Then it does
/// not matter which way a program rounds.
pub(super) const DIVISIBLE_LEN: u64 = 12;

/// The place between two of the equal parts of a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Division {
    parts_before: u64,
    parts: u64,
    /// The name of the part that ends there.
    pub name: &'static str,
}

impl Division {
    /// Its offset in a file of `len` bytes.
    pub fn offset(self, len: u64) -> u64 {
        len * self.parts_before / self.parts
    }
}

/// The *round* offsets up to `max`, in rising order: the powers of two from a page, and the powers
/// of ten from 10,000.
pub(crate) fn round_offsets(max: u64) -> Vec<u64> {
    let mut offsets = powers(2, PAGE..=max);
    offsets.extend(powers(10, MIN_DECIMAL_OFFSET..=max));
    offsets.sort_unstable();
    offsets
}

/// The powers of two and of ten from 2 to `max`, in rising order.
pub(super) fn round_counts(max: u64) -> Vec<u64> {
    let mut counts = powers(2, 2..=max);
    counts.extend(powers(10, 2..=max));
    counts.sort_unstable();
    counts
}

fn powers(base: u64, range: RangeInclusive<u64>) -> Vec<u64> {
    let all = std::iter::successors(Some(1u64), |power| power.checked_mul(base));
    all.filter(|power| range.contains(power)).collect()
}
