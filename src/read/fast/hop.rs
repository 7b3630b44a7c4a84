//! The scan's walk from header to header, which checks that a line feed ends each row.

use crate::field::Size;
use crate::format::{Header, PartialHeader, Quantity, RowFormat};
use crate::io::batch::Slice;
use crate::io::simd::{low_bits, window};
use crate::read::options::Rules;
use crate::read::text::syntax;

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

/// All that the walk needs to know of each field with one digit a side, so that it can pass one
/// with few instructions and no branch on its size.
pub(super) struct TinyFields {
    /// By `rows * 16 + cols`.
    fields: [TinyField; 256],
    header_len: usize,
    /// Where the digits of the rows and of the columns stand in a header.
    digits_at: [usize; 2],
    /// The first four bytes of every such header, as a word, and the bits of it that never vary.
    shape: u32,
    shape_mask: u32,
}

#[derive(Clone, Copy, Default)]
struct TinyField {
    /// The line feeds of its rows, in two windows. Zero marks a size that is not in the table.
    row_ends: [u64; 2],
    cells_in_header: u64,
}

impl TinyFields {
    pub fn new(rules: Rules) -> Option<Self> {
        let (format, numbers) = (rules.format, &rules.format.header.numbers);
        let at = |other_side| {
            numbers.iter().position(|number| number.quantity != other_side).map(|index| 2 * index)
        };
        let (mut fields, digits_at) =
            ([TinyField::default(); 256], [at(Quantity::Cols)?, at(Quantity::Rows)?]);
        let sizes = (1..=9).flat_map(|rows| (1..=9).map(move |cols| Size::new(rows, cols)));
        for size in sizes.filter(|&size| size.fits(rules.limit) && format.header.can_give(size)) {
            let (rows, stride, mut header) =
                (size.rows as usize, format.stride(size.cols), Vec::new());
            if rows * stride <= 2 * WINDOW {
                let field = &mut fields[rows * 16 + size.cols];
                (1..=rows)
                    .map(|row| row * stride - 1)
                    .for_each(|bit| field.row_ends[bit / WINDOW] |= 1 << (bit % WINDOW));
                format.header.write(Header { size, mines: 0 }, &mut header);
                field.cells_in_header = counted_as_cells(&header, format.rows);
            }
        }
        let mut shape = format.header.terminator()?;
        let header_len = shape.len();
        shape.resize(4, 0);
        let shape_mask = 0xfff0_fff0 & low_bits(8 * header_len) as u32;
        Some(Self {
            fields,
            header_len,
            digits_at,
            shape: u32::from_le_bytes(*shape.first_chunk()?),
            shape_mask,
        })
    }
}

/// How many bytes of a header the scan's count takes for cells.
fn counted_as_cells(header: &[u8], rows: RowFormat) -> u64 {
    let is_counted =
        |pair: &&[u8]| rows.has(pair[0]) && (!rows.spaced || matches!(pair[1], b' ' | b'\n'));
    header.windows(2).filter(is_counted).count() as u64
}

pub(super) struct Hop<'a> {
    text: &'a [u8],
    /// One bit per byte of text, from bit `origin` on.
    line_feeds: &'a [u8],
    origin: usize,
    rules: Rules,
    rows: RowFormat,
    canonical_header: Vec<u8>,
    pub at: usize,
    /// This is not zero if any row lacks its line feed. It is gathered without branching.
    pub missing_line_feeds: u64,
    pub lines: u64,
    pub cells: u64,
    pub cells_in_headers: u64,
}

impl<'a> Hop<'a> {
    #[inline(always)]
    pub fn new(
        text: &'a [u8],
        line_feeds: &'a [u8],
        origin: usize,
        rules: Rules,
        rows: RowFormat,
    ) -> Self {
        Self {
            text,
            line_feeds,
            origin,
            rules,
            rows,
            canonical_header: Vec::new(),
            at: 0,
            missing_line_feeds: 0,
            lines: 0,
            cells: 0,
            cells_in_headers: 0,
        }
    }

    /// Passes over fields for as long as they are in the table. It always leaves some text.
    #[inline(always)]
    pub fn tiny_fields(&mut self, table: &TinyFields, fields: &mut Vec<Slice>) {
        // Each field's place waits for the one before, so that sum must stay in a register.
        let (before, text, mut at) = (fields.len(), self.text, self.at);
        let (mut missing, mut lines, mut cells, mut cells_in_headers) = (0, 0, 0, 0);
        let shifts = table.digits_at.map(|at| at as u32 * 8);
        while let Some(&[a, b, c, d, ..]) = text.get(at..at + 5 + 2 * WINDOW) {
            let header = u32::from_le_bytes([a, b, c, d]);
            let [rows, cols] = shifts.map(|shift| (header >> (shift % 32) & 15) as usize);
            let TinyField { row_ends: [first, second], cells_in_header } =
                table.fields[rows * 16 + cols];
            if header & table.shape_mask != table.shape
                || first == 0
                || fields.len() == fields.capacity()
            {
                break;
            }
            at += table.header_len;
            fields.push(Slice::new(at, Size::new(rows as u64, cols)));
            let found = [0, WINDOW].map(|ahead| window(self.line_feeds, self.origin + at + ahead));
            missing |= (first & !found[0]) | (second & !found[1]);
            (lines, cells) = (lines + rows, cells + rows * cols);
            cells_in_headers += cells_in_header;
            at += rows * self.rows.stride(cols);
        }
        (self.at, self.lines, self.cells) =
            (at, self.lines + lines as u64, self.cells + cells as u64);
        self.missing_line_feeds |= missing;
        self.cells_in_headers += cells_in_headers;
        let header_lines =
            self.rules.format.header.numbers.iter().filter(|number| number.ends_line).count();
        self.lines += ((fields.len() - before) * header_lines) as u64;
    }

    /// Passes over a header that gives a size within the limits, or as much of one as the text holds.
    #[inline(always)]
    pub fn header(&mut self) -> Option<PartialHeader> {
        let (format, mut partial) = (&self.rules.format.header, self.rules.format.header.start());
        while let wanted @ [_, ..] = format.next_line(partial)
            && self.at < self.text.len()
        {
            let numbers = syntax::numbers(&self.text[self.at..], wanted.len(), false).ok()?;
            let line = self.text.get(self.at..=self.at + numbers.len)?;
            for (number, value) in wanted.iter().zip(numbers.values) {
                let is_allowed = number.quantity.range(self.rules.limit).contains(&value);
                is_allowed.then(|| partial.push(number.quantity, value))?;
            }
            if self.rules.is_canonical() {
                self.canonical_header.clear();
                syntax::write_numbers(&numbers.values[..wanted.len()], &mut self.canonical_header);
                (line == self.canonical_header).then_some(())?;
            }
            if self.rows.safe.is_ascii_digit() | self.rows.mine.is_ascii_digit() {
                self.cells_in_headers += counted_as_cells(line, self.rows);
            }
            (self.at, self.lines) = (self.at + line.len(), self.lines + 1);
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

        self.lines += rows as u64;
        self.cells += (rows * cols) as u64;
    }

    /// The line feeds of the window that starts here.
    #[inline(always)]
    fn window(&self) -> u64 {
        window(self.line_feeds, self.origin + self.at)
    }
}
