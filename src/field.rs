//! The size of a field, and the limits on it.

use std::fmt;

/// The longest line that is read, in bytes after decompression.
pub(crate) const MAX_LINE: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub rows: u64,
    pub cols: usize,
}

impl Size {
    /// The largest field that is read or generated.
    pub const MAX: Self = Self::new(1_000_000_000_000, 10_000_000);

    pub const fn new(rows: u64, cols: usize) -> Self {
        Self { rows, cols }
    }

    /// Does not overflow within [`Size::MAX`].
    pub const fn cells(self) -> u64 {
        self.rows * self.cols as u64
    }

    #[inline(always)]
    pub const fn fits(self, limit: Self) -> bool {
        self.rows <= limit.rows && self.cols <= limit.cols
    }

    #[inline(always)]
    pub fn header(self) -> Header {
        let mut header = Header { text: [0; 32], len: 0 };
        header.push(self.rows, b' ');
        header.push(self.cols as u64, b'\n');
        header
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// The canonical header line of a size within [`Size::MAX`].
pub(crate) struct Header {
    text: [u8; 32],
    len: usize,
}

impl Header {
    #[inline(always)]
    fn push(&mut self, number: u64, then: u8) {
        self.len += write_decimal(number, &mut self.text[self.len..]);
        self.text[self.len] = then;
        self.len += 1;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.text[..self.len]
    }
}

#[inline(always)]
pub(crate) fn decimal_len(number: u64) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

/// Writes `number` at the start of `text`, and returns its length.
#[inline(always)]
pub(crate) fn write_decimal(mut number: u64, text: &mut [u8]) -> usize {
    if number < 10 {
        text[0] = b'0' + number as u8;
        return 1;
    }
    let len = decimal_len(number);
    for digit in text[..len].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
    len
}
