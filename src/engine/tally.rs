//! The two counts that answer a `detector` field.

use std::ops::AddAssign;

use crate::model::decimal::{MAX_DECIMAL_LEN, write_decimal};

/// The numbers of detected and undetected bombs in a field, or in a part of one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub detected: u64,
    pub undetected: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.detected += more.detected;
        self.undetected += more.undetected;
    }
}

impl Tally {
    /// Maximum length of the answer line: two numbers, a space and a line feed.
    pub const MAX_LINE_LEN: usize = 2 * MAX_DECIMAL_LEN + 2;

    /// Writes the answer line at the start of `line`, and returns its length.
    #[inline(always)]
    pub fn write_line(self, line: &mut [u8]) -> usize {
        let mut len = write_decimal(self.detected, line);
        line[len] = b' ';
        len += 1;
        len += write_decimal(self.undetected, &mut line[len..]);
        line[len] = b'\n';
        len + 1
    }
}
