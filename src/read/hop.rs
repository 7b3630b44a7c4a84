//! The scan's walk from header to header, which checks that a line feed ends each row.

use super::grammar::Rules;
use crate::field::Size;
use crate::format::{BOMB, DETECTOR, EMPTY, Puzzle};
use crate::io::batch::Slice;
use crate::io::simd::low_bits;

/// The bits that one unaligned load of a word is sure to hold.
const WINDOW: usize = 56;
/// The bytes that may be read past the last line-feed bit.
pub(super) const OVERREAD: usize = 16;
/// Up to this stride, rows are checked a window at a time. Longer ones go faster one by one.
const SHORT_ROW: usize = 18;

/// The line feeds of as many short rows as fit a window.
#[derive(Clone, Copy)]
struct RowEnds {
    bits: u64,
    len: usize,
}

static ROW_ENDS: [RowEnds; SHORT_ROW + 1] = {
    let mut table = [RowEnds { bits: 0, len: 0 }; SHORT_ROW + 1];
    let mut stride = 1;
    while stride <= SHORT_ROW {
        while table[stride].len + stride <= WINDOW {
            table[stride].len += stride;
            table[stride].bits |= 1 << (table[stride].len - 1);
        }
        stride += 1;
    }
    table
};

/// The line feeds of each field with one digit a side, in two windows, by `rows * 16 + cols`.
/// Zero marks one that is no such field, or does not fit.
const fn tiny_row_ends(puzzle: Puzzle) -> [[u64; 2]; 256] {
    let mut table = [[0; 2]; 256];
    let mut index = 0;
    while index < 256 {
        let (mut rows, cols) = (index / 16, index % 16);
        let stride = puzzle.stride(cols);
        if rows <= 9 && 1 <= cols && cols <= 9 && rows * stride <= 2 * WINDOW {
            while rows > 0 {
                let bit = rows * stride - 1;
                table[index][bit / WINDOW] |= 1 << (bit % WINDOW);
                rows -= 1;
            }
        }
        index += 1;
    }
    table
}

static TINY_HINTS: [[u64; 2]; 256] = tiny_row_ends(Puzzle::Hints { safe: 0 });
static TINY_DETECTION: [[u64; 2]; 256] = tiny_row_ends(Puzzle::Detection);

pub(super) struct Hop<'a> {
    text: &'a [u8],
    /// One bit per byte of text, from bit `origin` on.
    line_feeds: &'a [u8],
    origin: usize,
    rules: Rules,
    /// That of the rules, but known to the compiler.
    puzzle: Puzzle,
    pub at: usize,
    /// Not zero if any row lacks its line feed. It is gathered without branching.
    pub missing: u64,
    pub lines: u64,
    pub cells: u64,
    /// The numbers in headers whose last digit the census took for a `detector` cell.
    pub header_cells: u64,
}

impl<'a> Hop<'a> {
    #[inline(always)]
    pub fn new(
        text: &'a [u8],
        line_feeds: &'a [u8],
        origin: usize,
        rules: Rules,
        puzzle: Puzzle,
    ) -> Self {
        Self {
            text,
            line_feeds,
            origin,
            rules,
            puzzle,
            at: 0,
            missing: 0,
            lines: 0,
            cells: 0,
            header_cells: 0,
        }
    }

    /// Passes over fields with one digit a side, with few instructions and no branch on their
    /// size. It always leaves some text.
    #[inline(always)]
    pub fn tiny_fields(&mut self, fields: &mut Vec<Slice>) {
        const SHAPE: u32 = u32::from_le_bytes(*b"0 0\n");
        const DIGITS: u32 = u32::from_le_bytes([15, 0, 15, 0]);
        let table = if self.puzzle == Puzzle::Detection { &TINY_DETECTION } else { &TINY_HINTS };
        if !Size::new(9, 9).fits(self.rules.limit) {
            return;
        }
        while let Some(&[a, b, c, d, ..]) = self.text.get(self.at..self.at + 5 + 2 * WINDOW) {
            let header = u32::from_le_bytes([a, b, c, d]);
            let (rows, cols) = (usize::from(a % 16), usize::from(c % 16));
            let [first, second] = table[rows * 16 + cols];
            if header & !DIGITS != SHAPE || first == 0 || fields.len() == fields.capacity() {
                return;
            }
            let size = Size::new(rows as u64, cols);
            self.at += 4;
            fields.push(Slice::new(self.at, size));
            let [low, high] = self.windows();
            self.missing |= (first & !low) | (second & !high);
            self.count_header(size);
            self.count_rows(rows, cols);
            self.at += rows * self.puzzle.stride(cols);
        }
    }

    #[inline(always)]
    pub fn header(&mut self) -> Option<Size> {
        let size = Size::new(self.number(b' ')?, self.number(b'\n')?.try_into().ok()?);
        self.count_header(size);
        size.fits(self.rules.limit).then_some(size)
    }

    /// A number above zero, and the byte after it.
    #[inline(always)]
    fn number(&mut self, then: u8) -> Option<u64> {
        if self.rules.is_canonical() && self.text.get(self.at) == Some(&b'0') {
            return None;
        }
        let mut value = 0u64;
        loop {
            let byte = *self.text.get(self.at)?;
            self.at += 1;
            if !byte.is_ascii_digit() || value > Size::MAX.rows {
                return (byte == then && value > 0).then_some(value);
            }
            value = value * 10 + u64::from(byte - b'0');
        }
    }

    /// Passes over rows that lie within the text.
    #[inline(always)]
    pub fn rows(&mut self, rows: usize, cols: usize) {
        let stride = self.puzzle.stride(cols);
        let end = self.at + rows * stride;
        if let Some(ends) = ROW_ENDS.get(stride) {
            while end - self.at > ends.len {
                self.missing |= ends.bits & !self.windows()[0];
                self.at += ends.len;
            }
            self.missing |= ends.bits & low_bits(end - self.at) & !self.windows()[0];
        } else {
            // Four at a time. Past the last row, that one is checked again.
            let text = &self.text[self.at..end];
            let stray = |at: usize| text[at.min(text.len() - 1)] ^ b'\n';
            let mut at = stride - 1;
            while at < text.len() {
                let strays = stray(at)
                    | stray(at + stride)
                    | stray(at + 2 * stride)
                    | stray(at + 3 * stride);
                self.missing |= u64::from(strays);
                at += 4 * stride;
            }
        }
        self.at = end;
        self.count_rows(rows, cols);
    }

    #[inline(always)]
    fn count_header(&mut self, size: Size) {
        self.lines += 1;
        if self.puzzle == Puzzle::Detection {
            const CELL_DIGITS: u64 =
                1 << (EMPTY - b'0') | 1 << (BOMB - b'0') | 1 << (DETECTOR - b'0');
            self.header_cells +=
                (CELL_DIGITS >> (size.rows % 10) & 1) + (CELL_DIGITS >> (size.cols % 10) & 1);
        }
    }

    #[inline(always)]
    fn count_rows(&mut self, rows: usize, cols: usize) {
        self.lines += rows as u64;
        self.cells += (rows * cols) as u64;
    }

    /// The line feeds of the next two windows.
    #[inline(always)]
    fn windows(&self) -> [u64; 2] {
        let bit = self.origin + self.at;
        let bytes = &self.line_feeds[bit / 8..bit / 8 + OVERREAD];
        let word =
            |at: usize| u64::from_le_bytes(bytes[at..].first_chunk().copied().unwrap_or_default());
        [word(0) >> (bit % 8), word(WINDOW / 8) >> (bit % 8)]
    }
}
