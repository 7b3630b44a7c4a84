//! The scan's second pass. It hops from header to header, and checks that a line feed ends each
//! row. It never looks at the cells. Bare fields have no headers, so there it finds the end of each
//! field's first row, and then the blank line, in the first pass's bitmap.
//!
//! Departures made for speed:
//! - A missing line feed only sets a bit, which is tested once, at the end of the text.
//! - Line feeds are checked many at a time, in the first pass's bitmap.
//! - A field with one digit a side is looked up in a table, and its header is not parsed.

use fearless_simd::prelude::*;

use crate::model::batch::{Marks, Slice};
use crate::model::field::Size;
use crate::model::format::{Description, Header, HeaderNumber, PartialHeader, Quantity, RowFormat};
use crate::read::options::ReadRules;
use crate::read::text::syntax;
use crate::simd::{bits_from, load, low_bits, row_ends};

/// A window is the whole bytes' worth of bits that one 64-bit load from any bit offset holds.
const WINDOW_BITS: usize = 56;
/// Up to this stride, rows are checked a window at a time. For longer ones,
/// [`Hopper::check_long_rows`] is faster.
const MAX_SHORT_STRIDE: usize = 18;

/// The rows of a tiny field take at most this many bytes, so their line feeds fit two windows.
const MAX_TINY_ROWS_LEN: usize = 2 * WINDOW_BITS;
/// The header of a tiny field takes at most this many bytes, as in `9 9` and a line feed.
const MAX_TINY_HEADER_LEN: usize = size_of::<u32>();
/// The bytes of a bitmap that the loads of two windows in a row touch.
const TWO_WINDOWS_LEN: usize = WINDOW_BITS / 8 + size_of::<u64>();

/// The line feeds of as many short rows as fit a window.
#[derive(Clone, Copy)]
struct RowEnds {
    bits: u64,
    /// The length of those rows, in bytes.
    len: usize,
}

static ROW_ENDS_BY_STRIDE: [RowEnds; MAX_SHORT_STRIDE + 1] = {
    let mut table = [RowEnds { bits: 0, len: 0 }; MAX_SHORT_STRIDE + 1];
    let mut stride = 1;
    while stride <= MAX_SHORT_STRIDE {
        let len = WINDOW_BITS / stride * stride;
        table[stride] = RowEnds { bits: row_ends(stride) & low_bits(len), len };
        stride += 1;
    }
    table
};

/// What the hopper has passed over. A text is far shorter than 4 GiB, so these cannot overflow.
#[derive(Clone, Copy, Default)]
pub(super) struct Passed {
    pub lines: u32,
    pub cells: u32,
    /// The bytes of headers that the first pass counted as cells, which may be digits or spaces.
    pub cells_in_headers: u32,
}

/// All that the hopper needs to know of each field with one digit a side, so that it can pass one
/// with few instructions and no branch on its size.
pub(super) struct TinyFields {
    /// Indexed by [`TinyFields::index`].
    fields: [TinyField; 256],
    header_len: usize,
    /// The offsets in a header of the digit for the rows, and of the digit for the columns.
    rows_digit_at: usize,
    cols_digit_at: usize,
}

impl TinyFields {
    /// Returns `None` if the format's header gives no size.
    pub fn new(rules: ReadRules) -> Option<Self> {
        const DIGIT_AND_GAP_LEN: usize = 2;
        let format = rules.format;
        let numbers = &format.header.numbers;
        // In the header of a square, one number gives both sides.
        let rows_number = numbers.iter().position(|number| number.quantity != Quantity::Cols)?;
        let cols_number = numbers.iter().position(|number| number.quantity != Quantity::Rows)?;

        // An unused entry must match no header. The value 0 does for all but entry 0, which is
        // where a header of NUL bytes is looked up.
        let mut fields = [TinyField::unused(0); 256];
        fields[0] = TinyField::unused(u32::MAX);
        for rows in 1..=9 {
            for cols in 1..=9 {
                let size = Size::new(rows as u64, cols);
                let is_allowed = size.fits(rules.limit) && format.header.allows_size(size);
                if is_allowed && rows * format.stride(cols) <= MAX_TINY_ROWS_LEN {
                    fields[Self::index(rows, cols)] = TinyField::new(format, size);
                }
            }
        }

        Some(Self {
            fields,
            header_len: DIGIT_AND_GAP_LEN * numbers.len(),
            rows_digit_at: DIGIT_AND_GAP_LEN * rows_number,
            cols_digit_at: DIGIT_AND_GAP_LEN * cols_number,
        })
    }

    /// Each side is the low four bits of a byte, which for a digit are its value.
    #[inline(always)]
    fn index(rows: usize, cols: usize) -> usize {
        rows * 16 + cols
    }
}

#[derive(Clone, Copy)]
struct TinyField {
    /// The bytes of its header, as a little-endian word.
    header: u32,
    /// The line feeds of its rows, in two windows.
    row_ends: [u64; 2],
    counts: Passed,
}

impl TinyField {
    fn new(format: &Description, size: Size) -> Self {
        let rows = size.rows as usize;
        let mut row_ends = [0; 2];
        for row in 1..=rows {
            let bit = row * format.stride(size.cols) - 1;
            row_ends[bit / WINDOW_BITS] |= 1 << (bit % WINDOW_BITS);
        }

        let mut header_text = Vec::new();
        format.header.write(Header { size, mines: 0 }, &mut header_text);
        let header_lines = memchr::memchr_iter(b'\n', &header_text).count();
        let counts = Passed {
            lines: (header_lines + rows) as u32,
            cells: size.cells() as u32,
            cells_in_headers: counted_as_cells(&header_text, format.rows),
        };
        let header = header_text.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        Self { header, row_ends, counts }
    }

    fn unused(header: u32) -> Self {
        Self { header, row_ends: [0; 2], counts: Passed::default() }
    }
}

/// How many bytes of a header the first pass takes for cells.
fn counted_as_cells(header: &[u8], rows: RowFormat) -> u32 {
    let is_counted =
        |pair: &&[u8]| rows.is_cell(pair[0]) && (!rows.spaced || matches!(pair[1], b' ' | b'\n'));
    header.windows(2).filter(is_counted).count() as u32
}

/// A place in a text, which moves forward over headers and rows.
pub(super) struct Hopper<'a, S> {
    simd: S,
    text: &'a [u8],
    /// One bit for each byte of the text, from bit `origin` on.
    line_feeds: &'a [u8],
    origin: usize,
    rules: ReadRules,
    row_format: RowFormat,
    /// The offset of the next header or row.
    pub at: usize,
    /// This is not zero if any row lacks its line feed.
    pub missing_line_feeds: u64,
    pub passed: Passed,
}

impl<'a, S: Simd> Hopper<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        text: &'a [u8],
        marks: &'a Marks,
        rules: ReadRules,
        row_format: RowFormat,
    ) -> Self {
        Self {
            simd,
            text,
            line_feeds: &marks.line_feeds,
            origin: marks.origin,
            rules,
            row_format,
            at: 0,
            missing_line_feeds: 0,
            passed: Passed::default(),
        }
    }

    #[inline(always)]
    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    /// Passes over fields for as long as they are in the table, and `fields` has room for them
    /// without growing. It stops before the end of the text, so the caller can go on to read a
    /// header.
    #[inline(always)]
    pub fn pass_tiny_fields(&mut self, table: &TinyFields, fields: &mut Vec<Slice>) {
        const MIN_TEXT_LEFT: usize = MAX_TINY_HEADER_LEN + MAX_TINY_ROWS_LEN + 1;
        let header_mask = low_bits(8 * table.header_len) as u32;
        // The remainders change nothing, but let the compiler drop bounds checks.
        let rows_digit_at = table.rows_digit_at % MAX_TINY_HEADER_LEN;
        let cols_digit_at = table.cols_digit_at % MAX_TINY_HEADER_LEN;

        // The loop works on locals, which can stay in registers. Each offset depends on the last,
        // so the path from a header's digits to the next offset is kept short.
        let mut at = self.at;
        let mut missing_line_feeds = 0;
        let mut passed = self.passed;
        while let Some(text) = self.text.get(at..at + MIN_TEXT_LEFT)
            && fields.len() < fields.capacity()
        {
            let header = u32::from_le_bytes([text[0], text[1], text[2], text[3]]) & header_mask;
            // The digits are loaded from the text. The compiler would shift them out of `header`
            // in a vector, which delays the next offset.
            let rows = usize::from(text[rows_digit_at] & 0xf);
            let cols = usize::from(text[cols_digit_at] & 0xf);
            let field = &table.fields[TinyFields::index(rows, cols)];
            if header != field.header {
                break;
            }

            let start = at + table.header_len;
            let bit = self.origin + start;
            let Some(bitmap) = self.line_feeds.get(bit / 8..bit / 8 + TWO_WINDOWS_LEN) else {
                break;
            };
            fields.push(Slice::new(start, Size::new(rows as u64, cols)));
            missing_line_feeds |= field.row_ends[0] & !bits_from(bitmap, bit % 8);
            missing_line_feeds |=
                field.row_ends[1] & !bits_from(&bitmap[WINDOW_BITS / 8..], bit % 8);

            passed.lines += field.counts.lines;
            passed.cells += field.counts.cells;
            passed.cells_in_headers += field.counts.cells_in_headers;
            at = start + rows * self.row_format.stride(cols);
        }
        self.at = at;
        self.missing_line_feeds |= missing_line_feeds;
        self.passed = passed;
    }

    /// Passes over a header, or as many lines of one as the text holds. Returns `None` unless it is
    /// valid and gives a size within the limits.
    #[inline(always)]
    pub fn pass_header(&mut self) -> Option<PartialHeader> {
        let format = &self.rules.format.header;
        let mut partial = format.start();
        loop {
            let wanted = format.next_line(partial);
            if wanted.is_empty() || self.at >= self.text.len() {
                break;
            }
            partial = self.pass_header_line(partial, wanted)?;
        }
        if partial.read > 0 { Some(partial) } else { None }
    }

    /// Passes over a line that holds the `wanted` numbers, and returns `partial` with them added.
    #[inline(always)]
    fn pass_header_line(
        &mut self,
        mut partial: PartialHeader,
        wanted: &[HeaderNumber],
    ) -> Option<PartialHeader> {
        let numbers = syntax::read_numbers(&self.text[self.at..], wanted.len()).ok()?;
        let line = self.text.get(self.at..=self.at + numbers.line_len)?;
        // A normalised copy has lost the separators beside any character that is not ASCII.
        if !line.is_ascii() {
            return None;
        }
        for (number, value) in wanted.iter().zip(numbers.values) {
            if !number.quantity.range(self.rules.limit).contains(&value) {
                return None;
            }
            partial.push(number.quantity, value);
        }
        if self.rules.is_canonical() && !numbers.are_canonical(line, wanted.len()) {
            return None;
        }

        let RowFormat { safe, mine, .. } = self.row_format;
        if safe.is_ascii_digit() | mine.is_ascii_digit() | (safe == b' ') {
            self.passed.cells_in_headers += counted_as_cells(line, self.row_format);
        }
        self.passed.lines += 1;
        self.at += line.len();
        Some(partial)
    }

    /// Passes over the rows up to the next blank line, or else to the end of the text, and returns
    /// their size. There may be none. Returns `None` if their widths differ, or they are past the
    /// limits.
    #[inline(always)]
    pub fn pass_bare_rows(&mut self) -> Option<Size> {
        let first_line_feed = self.next_line_feed();
        if first_line_feed == self.at {
            return Some(Size::default());
        }
        let last_line_feed = self.line_feed_before_next_blank_line();
        let end = self.text.len().min(last_line_feed + 1);

        let stride = first_line_feed + 1 - self.at;
        let rows = (end - self.at) as u32 / stride as u32;
        let size = Size::new(rows.into(), self.row_format.cols_in(stride));
        self.pass_rows(size);
        if self.at == end && size.fits(self.rules.limit) { Some(size) } else { None }
    }

    /// Passes over the blank line at which [`Hopper::pass_bare_rows`] has stopped.
    #[inline(always)]
    pub fn pass_blank_line(&mut self) {
        self.at += 1;
        self.passed.lines += 1;
    }

    #[inline(always)]
    fn next_line_feed(&self) -> usize {
        self.find_in_bitmap(|line_feeds| line_feeds)
    }

    #[inline(always)]
    fn line_feed_before_next_blank_line(&self) -> usize {
        // A load has one valid bit more than a window, so a pair of line feeds that straddles two
        // windows is still seen.
        self.find_in_bitmap(|line_feeds| line_feeds & (line_feeds >> 1))
    }

    /// The offset of the next byte that `select` keeps in a window of line feeds, or else the
    /// length of the text.
    #[inline(always)]
    fn find_in_bitmap(&self, select: impl Fn(u64) -> u64) -> usize {
        let mut at = self.at;
        while at < self.text.len() {
            let found = select(self.line_feeds_from(at)) & low_bits(WINDOW_BITS);
            if found != 0 {
                return self.text.len().min(at + found.trailing_zeros() as usize);
            }
            at += WINDOW_BITS;
        }
        self.text.len()
    }

    /// Passes over rows, which must lie within the text.
    #[inline(always)]
    pub fn pass_rows(&mut self, size: Size) {
        let rows = size.rows as usize;
        let stride = self.row_format.stride(size.cols);
        let end = self.at + rows * stride;
        match ROW_ENDS_BY_STRIDE.get(stride) {
            Some(row_ends) => self.check_short_rows(row_ends, end),
            None => self.check_long_rows(stride, end),
        }
        self.at = end;
        self.passed.lines += rows as u32;
        self.passed.cells += (rows * size.cols) as u32;
    }

    /// Checks the line feeds of the rows up to the offset `end`, a window at a time.
    #[inline(always)]
    fn check_short_rows(&mut self, row_ends: &RowEnds, end: usize) {
        let mut at = self.at;
        while end - at > row_ends.len {
            self.missing_line_feeds |= row_ends.bits & !self.line_feeds_from(at);
            at += row_ends.len;
        }
        self.missing_line_feeds |= row_ends.bits & low_bits(end - at) & !self.line_feeds_from(at);
    }

    /// Checks the line feeds of the rows up to the offset `end`.
    ///
    /// Eight rows take `stride` bytes of the bitmap, so from there on its bytes repeat, and can be
    /// compared a vector at a time. Only the first eight rows are checked one by one, and the last,
    /// whose line feed may share its byte with the next field.
    #[inline(always)]
    fn check_long_rows(&mut self, stride: usize, end: usize) {
        if end == self.at {
            return;
        }
        // Past the last row, that one is checked again, which spares a branch.
        let mut wrong_bits = self.text[end - 1] ^ b'\n';
        for row in 1..=8 {
            wrong_bits |= self.text[end.min(self.at + row * stride) - 1] ^ b'\n';
        }
        self.missing_line_feeds |= u64::from(wrong_bits);

        let first_byte = (self.origin + self.at).div_ceil(8);
        let end_byte = (self.origin + end) / 8;
        for byte in (first_byte + stride..end_byte).step_by(64) {
            let earlier = load(self.simd, &self.line_feeds[byte - stride..]);
            let later = load(self.simd, &self.line_feeds[byte..]);
            let differences = !earlier.simd_eq(later).to_bitmask();
            self.missing_line_feeds |= differences & low_bits(end_byte - byte);
        }
    }

    /// The window of line feeds that starts at an offset in the text.
    #[inline(always)]
    fn line_feeds_from(&self, at: usize) -> u64 {
        bits_from(self.line_feeds, self.origin + at)
    }
}
