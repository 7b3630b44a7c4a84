//! The scan's second pass. It hops from header to header, and checks that a line feed ends each
//! row.

use crate::model::batch::{Marks, Slice};
use crate::model::field::Size;
use crate::model::format::{Header, PartialHeader, Quantity, RowFormat};
use crate::read::options::Rules;
use crate::read::text::syntax;
use crate::simd::{low_bits, row_ends, window};

/// A window is the bits that one 64-bit load from any bit offset is sure to hold.
const WINDOW: usize = 56;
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
        let len = WINDOW / stride * stride;
        table[stride] = RowEnds { bits: row_ends(stride) & low_bits(len), len };
        stride += 1;
    }
    table
};

/// All that the walk needs to know of each field with one digit a side, so that it can pass one
/// with few instructions and no branch on its size.
pub(super) struct TinyFields {
    /// By `rows * 16 + cols`.
    fields: [TinyField; 256],
    header_len: usize,
    /// Where the digits of the rows and of the columns stand in a header.
    digits_at: [usize; 2],
}

#[derive(Clone, Copy)]
struct TinyField {
    /// Its header, as a word. For a size that is not in the table, it is one with other digits.
    header: u32,
    /// The line feeds of its rows, in two windows.
    row_ends: [u64; 2],
    counts: Passed,
}

/// What the walk has passed over. A text is far shorter than 4 GiB.
#[derive(Clone, Copy, Default)]
pub(super) struct Passed {
    pub lines: u32,
    pub cells: u32,
    /// The bytes of headers that the first pass counted as cells, where cells are digits.
    pub cells_in_headers: u32,
}

impl TinyFields {
    pub fn new(rules: Rules) -> Option<Self> {
        let (format, numbers) = (rules.format, &rules.format.header.numbers);
        let at =
            |other_side| Some(2 * numbers.iter().position(|number| number.quantity != other_side)?);
        let digits_at = [at(Quantity::Cols)?, at(Quantity::Rows)?];
        let mut fields = std::array::from_fn(|index| TinyField {
            header: if index == 0 { u32::MAX } else { 0 },
            row_ends: [0; 2],
            counts: Passed::default(),
        });
        let sizes = (1..=9).flat_map(|rows| (1..=9).map(move |cols| Size::new(rows, cols)));
        for size in sizes.filter(|&size| size.fits(rules.limit) && format.header.can_give(size)) {
            let (rows, stride) = (size.rows as usize, format.stride(size.cols));
            if rows * stride <= 2 * WINDOW {
                let (field, mut header) = (&mut fields[rows * 16 + size.cols], Vec::new());
                for bit in (1..=rows).map(|row| row * stride - 1) {
                    field.row_ends[bit / WINDOW] |= 1 << (bit % WINDOW);
                }
                format.header.write(Header { size, mines: 0 }, &mut header);
                field.header = header.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
                let lines = (rows + memchr::memchr_iter(b'\n', &header).count()) as u32;
                let cells_in_headers = counted_as_cells(&header, format.rows);
                field.counts = Passed { lines, cells: size.cells() as u32, cells_in_headers };
            }
        }
        Some(Self { fields, header_len: 2 * numbers.len(), digits_at })
    }
}

/// How many bytes of a header the scan's count takes for cells.
fn counted_as_cells(header: &[u8], rows: RowFormat) -> u32 {
    let is_counted =
        |pair: &&[u8]| rows.has(pair[0]) && (!rows.spaced || matches!(pair[1], b' ' | b'\n'));
    header.windows(2).filter(is_counted).count() as u32
}

pub(super) struct Hop<'a> {
    text: &'a [u8],
    /// One bit per byte of text, from bit `origin` on.
    line_feeds: &'a [u8],
    origin: usize,
    rules: Rules,
    rows: RowFormat,
    pub at: usize,
    /// This is not zero if any row lacks its line feed. It is gathered without branching.
    pub missing_line_feeds: u64,
    pub passed: Passed,
}

impl<'a> Hop<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], marks: &'a Marks, rules: Rules, rows: RowFormat) -> Self {
        let (line_feeds, origin, passed) = (&marks.line_feeds[..], marks.origin, Passed::default());
        Self { text, line_feeds, origin, rules, rows, at: 0, missing_line_feeds: 0, passed }
    }

    /// Passes over fields for as long as they are in the table. It always leaves some text.
    #[inline(always)]
    pub fn tiny_fields(&mut self, table: &TinyFields, fields: &mut Vec<Slice>) {
        let mask = low_bits(8 * table.header_len) as u32;
        let [rows_at, cols_at] = table.digits_at.map(|at| at % 4);
        let (mut at, mut missing, mut passed) = (self.at, 0, self.passed);
        // Each offset depends on the last, so keep the path from header digits to next offset
        // short.
        while let Some(text) = self.text.get(at..at + 5 + 2 * WINDOW)
            && fields.len() < fields.capacity()
        {
            let found = u32::from_le_bytes([text[0], text[1], text[2], text[3]]) & mask;
            let [rows, cols] = [rows_at, cols_at].map(|at| (found >> (8 * at) & 15) as usize);
            let TinyField { header, row_ends, counts } = &table.fields[rows * 16 + cols];
            let (start, bit) = (at + table.header_len, self.origin + at + table.header_len);
            let (true, Some(bits)) = (found == *header, self.line_feeds.get(bit / 8..bit / 8 + 15))
            else {
                break;
            };
            fields.push(Slice::new(start, Size::new(rows as u64, cols)));
            missing |= row_ends[0] & !window(bits, bit % 8);
            missing |= row_ends[1] & !window(&bits[WINDOW / 8..], bit % 8);
            passed.lines += counts.lines;
            passed.cells += counts.cells;
            passed.cells_in_headers += counts.cells_in_headers;
            at = start + rows * self.rows.stride(cols);
        }
        (self.at, self.passed) = (at, passed);
        self.missing_line_feeds |= missing;
    }

    /// Passes over a header that gives a size within the limits, or as much of one as the text holds.
    #[inline(always)]
    pub fn header(&mut self) -> Option<PartialHeader> {
        let (format, mut partial) = (&self.rules.format.header, self.rules.format.header.start());
        while let wanted @ [_, ..] = format.next_line(partial)
            && self.at < self.text.len()
        {
            let numbers = syntax::numbers(&self.text[self.at..], wanted.len(), false).ok()?;
            // A normalised copy has lost the separators beside any character that is not ASCII.
            let line =
                self.text.get(self.at..=self.at + numbers.len).filter(|line| line.is_ascii())?;
            for (number, value) in wanted.iter().zip(numbers.values) {
                let is_allowed = number.quantity.range(self.rules.limit).contains(&value);
                is_allowed.then(|| partial.push(number.quantity, value))?;
            }
            (!self.rules.is_canonical() || numbers.are_canonical(line, wanted.len()))
                .then_some(())?;
            if self.rows.safe.is_ascii_digit() | self.rows.mine.is_ascii_digit() {
                self.passed.cells_in_headers += counted_as_cells(line, self.rows);
            }
            (self.at, self.passed.lines) = (self.at + line.len(), self.passed.lines + 1);
        }
        (partial.read > 0).then_some(partial)
    }

    /// Passes over rows that lie within the text.
    #[inline(always)]
    pub fn rows(&mut self, rows: usize, cols: usize) {
        let stride = self.rows.stride(cols);
        let end = self.at + rows * stride;
        if let Some(ends) = ROW_ENDS.get(stride) {
            while end - self.at > ends.len {
                self.missing_line_feeds |= ends.bits & !self.window();
                self.at += ends.len;
            }
            self.missing_line_feeds |= ends.bits & low_bits(end - self.at) & !self.window();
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
                self.missing_line_feeds |= u64::from(strays);
                at += 4 * stride;
            }
        }
        self.at = end;

        self.passed.lines += rows as u32;
        self.passed.cells += (rows * cols) as u32;
    }

    /// The line feeds of the window that starts here.
    #[inline(always)]
    fn window(&self) -> u64 {
        window(self.line_feeds, self.origin + self.at)
    }
}
