//! One of several parts into which fields or tests are divided, so that machines can share them.

use std::fmt;
use std::ops::Range;

/// Part `number` of `count`, which is written `K/N`. The number is from 1 to the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    number: u64,
    count: u64,
}

impl Part {
    /// The only part of one, which holds everything.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Parses `K/N`.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, count) = text.split_once('/')?;
        let number = number.parse().ok()?;
        let count = count.parse().ok()?;
        if (1..=count).contains(&number) { Some(Self { number, count }) } else { None }
    }

    pub fn is_first(self) -> bool {
        self.number == 1
    }

    /// The indices of this part's fields, among `total` that are divided into consecutive runs.
    /// Where the runs cannot be equal, the earlier ones have one field more.
    ///
    /// People keep a part's number in place of its bytes, so this division must never change.
    pub fn field_indices(self, total: u64) -> Range<u64> {
        let short_len = total / self.count;
        let long_runs = total % self.count;
        let fields_in_first = |parts: u64| parts * short_len + parts.min(long_runs);
        fields_in_first(self.number - 1)..fields_in_first(self.number)
    }

    /// Whether the test with this index, from 0, is in this part. Neighbouring tests go to
    /// different parts, because they tend to have the same size.
    pub fn has_test(self, index: usize) -> bool {
        index as u64 % self.count == self.number - 1
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_two_whole_numbers_of_which_the_first_is_no_larger() {
        assert_eq!(Part::parse("03/8"), Some(Part { number: 3, count: 8 }));
        for text in ["", "3", "0/8", "9/8", "0/0", "1/", "/1", "-1/2", "1/2/3", "1.5/2"] {
            assert_eq!(Part::parse(text), None, "{text}");
        }
    }

    #[test]
    fn earlier_runs_of_fields_take_the_remainder() {
        let runs = |total| [1, 2, 3].map(|number| Part { number, count: 3 }.field_indices(total));
        assert_eq!(runs(8), [0..3, 3..6, 6..8]);
        assert_eq!(runs(2), [0..1, 1..2, 2..2]);
        assert_eq!(runs(u64::MAX)[2].end, u64::MAX);
    }
}
