//! Finding the fields in whole lines of canonical text, and proving that every byte is right.
//!
//! One vector pass [marks](super::marks) the text and counts its cells. A second pass hops from header to
//! header, since a field's length follows from its size, and checks that a line feed ends each row.
//! The bytes left over must all be cells, and they are if the count agrees.

use fearless_simd::Simd;

use super::Scanner;
use super::hop::{Hop, TinyFields};
use super::marks::{first_other, mark};
use crate::model::batch::{Marks, Slice};
use crate::model::field::Size;
use crate::model::format::{Description, PartialHeader, RowFormat};
use crate::read::text::grammar::Grammar;
use crate::simd::vectorized;

/// After this many fields, the number in the whole text is estimated, to reserve room for them.
const SAMPLE: usize = 256;

/// What some whole lines hold, in order.
#[derive(Debug)]
pub struct Scan {
    /// It is `None` for spaced rows, whose mines are not marked.
    pub marks: Option<Marks>,
    /// The rows before the first header, which belong to a field begun earlier.
    pub lead: Size,
    pub fields: Vec<Slice>,
    /// The cells in `fields`.
    pub cells: u64,
    pub open: Option<OpenField>,
    /// The number of lines, blank ones included.
    pub lines: u64,
}

/// A field that ends after the text.
#[derive(Clone, Copy, Debug)]
pub struct OpenField {
    pub header: PartialHeader,
    /// The number of lines in the text before that header.
    pub line: u64,
    /// Where its rows start, and how many of them the text holds.
    pub start: usize,
    pub rows: u64,
}

impl Scan {
    /// As many of the rows `due` as a text of `len` bytes has room for.
    pub fn lead_within(due: Size, len: usize, rows: RowFormat) -> Size {
        let room = if due.cols == 0 { 0 } else { len / rows.stride(due.cols) };
        Size::new(due.rows.min(room as u64), due.cols)
    }

    /// This scan, if the grammar expects what it found.
    pub fn fitted_to(mut self, grammar: &Grammar) -> Option<Self> {
        let rules = grammar.rules;
        let rows_due = grammar.rows_due().rows;
        if let Some(size) = rules.format.header.fixed_size {
            if !size.fits(rules.limit) {
                return None;
            }
            self.divide(rules.format, size, rows_due);
        }
        let begun = self.fields.len() as u64 + u64::from(self.open.is_some());
        let follows_on = begun == 0 || self.lead.rows == rows_due;
        (follows_on && grammar.has_room_for(begun)).then_some(self)
    }

    /// Without headers, a scan finds only rows. This divides them into fields of `size`, of which
    /// the first has only `rows_due` rows still to come.
    pub fn divide(&mut self, format: &Description, size: Size, rows_due: u64) {
        let (rows, stride) = (self.lead.rows, format.stride(size.cols));
        self.lead.rows = rows.min(rows_due);
        let after_lead = rows - self.lead.rows;
        let (whole, rest) = (after_lead / size.rows, after_lead % size.rows);
        let start = |field: u64| (self.lead.rows + field * size.rows) as usize * stride;
        self.fields = (0..whole).map(|field| Slice::new(start(field), size)).collect();
        self.cells = whole * size.cells();
        let (header, line) = (format.header.start(), rows - rest);
        self.open = (rest > 0).then(|| OpenField { header, line, start: start(whole), rows: rest });
    }
}

impl Scanner {
    pub fn scan(&self, text: &[u8], due: Option<Size>) -> Option<Scan> {
        // Most text that is not canonical shows it at the end of its first line.
        if !text.is_empty() && !self.may_end_line(*text[..memchr::memchr(b'\n', text)?].last()?) {
            return None;
        }
        let make_table = || self.tiny_fields.get_or_init(|| TinyFields::new(self.rules)).as_ref();
        let tiny = (text.len() > self.short_text).then(make_table).flatten();
        match self.rules.format.rows.spaced {
            true => vectorized!(self.simd, simd => self.scan_as::<_, true>(simd, text, due, tiny)),
            false => {
                vectorized!(self.simd, simd => self.scan_as::<_, false>(simd, text, due, tiny))
            }
        }
    }

    #[inline(always)]
    fn scan_as<S: Simd, const SPACED: bool>(
        &self,
        simd: S,
        text: &[u8],
        due: Option<Size>,
        tiny: Option<&TinyFields>,
    ) -> Option<Scan> {
        // The spacing is a constant here, so that the compiler can simplify each stride.
        let rows = RowFormat { spaced: SPACED, ..self.rules.format.rows };
        let (marks, counts) = mark(simd, text, rows, &self.bitmaps);
        let due = match due {
            Some(due) => due,
            None if counts.are_only_rows(text.len(), rows) => guess_lead(text, self.rules.format),
            None => guess_lead(&text[..first_other(simd, text, rows)], self.rules.format),
        };
        let lead = Scan::lead_within(due, text.len(), rows);
        let mut hop = Hop::new(text, &marks, self.rules, rows);
        hop.rows(lead.rows as usize, lead.cols);
        let (mut fields, mut open) = (Vec::new(), None);
        while hop.at < text.len() {
            if let Some(tiny) = tiny {
                hop.tiny_fields(tiny, &mut fields);
            }
            let (line, header) = (hop.passed.lines.into(), hop.header()?);
            let (size, start) = (header.header.size, hop.at);
            let len = size.rows.saturating_mul(rows.stride(size.cols) as u64);
            if start == text.len() || len > (text.len() - start) as u64 {
                let here = Scan::lead_within(size, text.len() - start, rows);
                open = Some(OpenField { header, line, start, rows: here.rows });
                hop.rows(here.rows as usize, here.cols);
                break;
            }
            if fields.len() == fields.capacity() && fields.len() >= SAMPLE {
                // The rest of the text probably has fields of the same sizes. The allocator keeps
                // memory for each size that a thread asks for, so the size is rounded.
                let expected = fields.len() * text.len() / start * 9 / 8 + SAMPLE;
                fields.reserve_exact(expected.next_power_of_two() - fields.len());
            }
            fields.push(Slice::new(start, size));
            hop.rows(size.rows as usize, size.cols);
        }
        let (cells, lines) = (u64::from(hop.passed.cells), u64::from(hop.passed.lines));
        let is_right = hop.at == text.len()
            && hop.missing_line_feeds == 0
            && counts.cells == cells + u64::from(hop.passed.cells_in_headers)
            && (!SPACED || counts.line_feeds == lines);
        let open_cells = open.map_or(0, |open| open.rows * open.header.header.size.cols as u64);
        let cells = cells - lead.cells() - open_cells;
        let marks = (!SPACED).then_some(marks);
        is_right.then_some(Scan { marks, lead, fields, cells, open, lines })
    }
}

/// The rows that `text`, which has only bytes that rows have, seems to start with.
///
/// A guess lets a worker scan before the text in front has been read. It can only be wrong where
/// cells are digits, so that a header can look like a row. It is checked in input order.
fn guess_lead(text: &[u8], format: &Description) -> Size {
    let stride = memchr::memchr(b'\n', text).map_or(1, |last| last + 1);
    let mut rows = text.len() / stride;
    if format.has_digit_cells() && !format.header.is_empty() {
        // A header may consist of cells and spaces, but is seldom as long as a row and spaced like one.
        let is_row = |row: &&[u8]| {
            row[stride - 1] == b'\n' && (!format.rows.spaced || stride < 4 || row[1] == b' ')
        };
        rows = text.chunks_exact(stride).take_while(is_row).count();
    }
    Size::new(rows as u64, if format.rows.spaced { stride / 2 } else { stride - 1 })
}
