//! Finding the fields in whole lines of canonical text, and proving that every byte is right.
//!
//! One vector pass [marks](super::marks) the text and counts its cells. A second pass
//! [hops](super::hop) from header to header, since a field's length follows from its size, and
//! checks that a line feed ends each row. The bytes left over must all be cells, and they are if
//! the two passes agree on the number of cells.

use fearless_simd::Simd;

use super::Scanner;
use super::hop::{Hopper, TinyFields};
use super::marks::{ByteCounts, mark, row_bytes_len};
use crate::model::batch::{Marks, Slice};
use crate::model::field::Size;
use crate::model::format::{Description, Framing, PartialHeader, RowFormat};
use crate::read::options::ReadRules;
use crate::read::text::grammar::Grammar;
use crate::simd::vectorized;

/// After this many fields, the number in the whole text is estimated, to reserve room for them.
const MIN_FIELDS_FOR_ESTIMATE: usize = 256;

/// What some whole lines hold: first `lead`, then `fields`, and then `open`.
#[derive(Debug)]
pub struct Scan {
    /// The rows before the first header, which belong to a field begun earlier. Among bare fields,
    /// they are the rows before the first blank line, and may also begin a field.
    pub lead: Size,
    /// The fields that lie wholly in the text.
    pub fields: Vec<Slice>,
    pub open: Option<OpenField>,
    /// The number of cells in `fields`.
    pub cells: u64,
    /// The number of lines, including any blank ones that normalising has dropped.
    pub lines: u64,
    /// This is `None` for spaced rows, whose mines are not marked.
    pub marks: Option<Marks>,
}

/// A field that begins in the scanned text, and ends after it.
///
/// Among bare fields, a text has one exactly if it has a blank line. It is whatever follows the last
/// blank line, even if that is no rows.
#[derive(Clone, Copy, Debug)]
pub struct OpenField {
    /// As much of its header as the text holds.
    pub header: PartialHeader,
    /// The number of lines in the text before that header.
    pub lines_before: u64,
    /// The offset of its first row.
    pub start: usize,
    /// The rows of it that the text holds.
    pub rows: Size,
}

impl Scan {
    /// This scan, if the grammar expects what it has found.
    pub fn fitted_to(mut self, grammar: &Grammar) -> Option<Self> {
        if grammar.rules.format.header.is_bare() {
            return if self.fits_bare_fields(grammar) { Some(self) } else { None };
        }

        let rules = grammar.rules;
        let rows_due = grammar.rows_due().rows;
        if let Some(size) = rules.format.header.fixed_size_of_rows() {
            if !size.fits(rules.limit) {
                return None;
            }
            self.divide_into_fields(rules.format, size, rows_due);
        }

        let mut fields_begun = self.fields.len() as u64;
        if self.open.is_some() {
            fields_begun += 1;
        }
        let cuts_field_short = fields_begun > 0 && self.lead.rows != rows_due;
        if cuts_field_short || !grammar.has_room_for(fields_begun) {
            return None;
        }
        Some(self)
    }

    fn fits_bare_fields(&self, grammar: &Grammar) -> bool {
        let starts_in_field = grammar.is_between_rows() || self.lead.rows > 0;
        let has_surplus_blank_line = !starts_in_field && self.open.is_some();
        if has_surplus_blank_line && grammar.rules.is_canonical() {
            return false;
        }

        // A bare field is counted at its end, so one that is open needs room too.
        let mut fields = self.fields.len() as u64;
        if starts_in_field {
            fields += 1;
        }
        if self.open.is_some_and(|open| open.rows.rows > 0) {
            fields += 1;
        }
        grammar.has_room_for(fields) && grammar.can_accept_bare_rows(self.lead)
    }

    /// Without headers, a scan finds only a lead. This leaves `rows_due` rows in the lead, and
    /// divides the others into fields of `size`.
    fn divide_into_fields(&mut self, format: &Description, size: Size, rows_due: u64) {
        let all_rows = self.lead.rows;
        let lead_rows = all_rows.min(rows_due);
        let whole_fields = (all_rows - lead_rows) / size.rows;
        let open_rows = (all_rows - lead_rows) % size.rows;
        let stride = format.stride(size.cols);
        let start_of = |field: u64| (lead_rows + field * size.rows) as usize * stride;

        self.lead.rows = lead_rows;
        self.fields = (0..whole_fields).map(|field| Slice::new(start_of(field), size)).collect();
        self.cells = whole_fields * size.cells();
        self.open = None;
        if open_rows > 0 {
            self.open = Some(OpenField {
                header: format.header.start(),
                lines_before: all_rows - open_rows,
                start: start_of(whole_fields),
                rows: Size::new(open_rows, size.cols),
            });
        }
    }
}

impl Scanner {
    /// Scans whole lines. Returns `None` unless their rows are canonical and they have no fault.
    ///
    /// `max_lead` is the rows that a field begun earlier still lacks. With `None` they are guessed.
    /// Bare fields need neither, since a blank line ends their lead.
    pub fn scan(&self, text: &[u8], max_lead: Option<Size>) -> Option<Scan> {
        // Most text that is not canonical shows it at the end of its first line.
        if !text.is_empty() {
            let first_line = &text[..memchr::memchr(b'\n', text)?];
            if first_line.last().is_some_and(|&last| !self.may_end_line(last)) {
                return None;
            }
        }

        let table = self.table_for(text);
        if self.rules.format.rows.spaced {
            vectorized!(self.simd, simd => self.scan_with::<_, true>(simd, text, max_lead, table))
        } else {
            vectorized!(self.simd, simd => self.scan_with::<_, false>(simd, text, max_lead, table))
        }
    }

    /// The table of tiny fields, if `text` is long enough to repay building it.
    fn table_for(&self, text: &[u8]) -> Option<&TinyFields> {
        if text.len() <= self.max_len_without_table {
            return None;
        }
        self.tiny_fields.get_or_init(|| TinyFields::new(self.rules)).as_ref()
    }

    /// The spacing is a constant here, so that the compiler can simplify each stride.
    #[inline(always)]
    fn scan_with<S: Simd, const SPACED: bool>(
        &self,
        simd: S,
        text: &[u8],
        max_lead: Option<Size>,
        table: Option<&TinyFields>,
    ) -> Option<Scan> {
        let format = self.rules.format;
        let row_format = RowFormat { spaced: SPACED, ..format.rows };
        let (marks, counts) = mark(simd, text, row_format, &self.bitmap_pool);

        let mut hopper = Hopper::new(simd, text, &marks, self.rules, row_format);
        let lead;
        let found;
        if format.header.is_bare() {
            lead = hopper.pass_bare_rows()?;
            found = find_bare_fields(&mut hopper, self.rules)?;
        } else {
            let max_lead = match max_lead {
                Some(max_lead) => max_lead,
                None if counts.are_only_rows(text.len(), row_format) => guess_lead(text, format),
                None => guess_lead(&text[..row_bytes_len(simd, text, row_format)], format),
            };
            lead = rows_within(max_lead, text.len(), row_format);
            hopper.pass_rows(lead);
            found = find_fields(&mut hopper, table, row_format)?;
        }
        let FoundFields { fields, open } = found;
        if !passes_agree(&hopper, &counts, row_format) {
            return None;
        }

        let open_cells = open.map_or(0, |open| open.rows.cells());
        let cells = u64::from(hopper.passed.cells) - lead.cells() - open_cells;
        let lines = u64::from(hopper.passed.lines);
        let marks = if SPACED { None } else { Some(marks) };
        Some(Scan { lead, fields, open, cells, lines, marks })
    }
}

/// The fields after the lead.
struct FoundFields {
    fields: Vec<Slice>,
    open: Option<OpenField>,
}

/// Hops from a header to the end of the text. Returns `None` at a line that should be a valid
/// header and is not.
#[inline(always)]
fn find_fields(
    hopper: &mut Hopper<impl Simd>,
    table: Option<&TinyFields>,
    row_format: RowFormat,
) -> Option<FoundFields> {
    let text_len = hopper.text_len();
    let mut fields = Vec::with_capacity(MIN_FIELDS_FOR_ESTIMATE);
    while hopper.at < text_len {
        if let Some(table) = table {
            hopper.pass_tiny_fields(table, &mut fields);
        }

        let lines_before = u64::from(hopper.passed.lines);
        let header = hopper.pass_header()?;
        let size = header.header.size;
        let start = hopper.at;
        let room = text_len - start;
        let field_len = size.rows.saturating_mul(row_format.stride(size.cols) as u64);
        if room == 0 || field_len > room as u64 {
            let present = rows_within(size, room, row_format);
            hopper.pass_rows(present);
            let open = OpenField { header, lines_before, start, rows: present };
            return Some(FoundFields { fields, open: Some(open) });
        }

        push_field(&mut fields, Slice::new(start, size), text_len);
        hopper.pass_rows(size);
    }
    Some(FoundFields { fields, open: None })
}

/// Hops from a blank line to the end of the text. Returns `None` if the rows of a field differ in
/// width, or a blank line may not stand where it does.
#[inline(always)]
fn find_bare_fields(hopper: &mut Hopper<impl Simd>, rules: ReadRules) -> Option<FoundFields> {
    let text_len = hopper.text_len();
    let mut fields = Vec::with_capacity(MIN_FIELDS_FOR_ESTIMATE);
    if hopper.at == text_len {
        return Some(FoundFields { fields, open: None });
    }
    if rules.format.framing != Framing::Blank {
        return None;
    }

    loop {
        hopper.pass_blank_line();
        let lines_before = u64::from(hopper.passed.lines);
        let start = hopper.at;
        let rows = hopper.pass_bare_rows()?;
        if hopper.at == text_len {
            let open = OpenField { header: PartialHeader::default(), lines_before, start, rows };
            return Some(FoundFields { fields, open: Some(open) });
        }

        if rows.rows > 0 {
            push_field(&mut fields, Slice::new(start, rows), text_len);
        } else if rules.is_canonical() {
            return None;
        }
    }
}

/// Appends the next `field` of a text of `text_len` bytes.
#[inline(always)]
pub(super) fn push_field(fields: &mut Vec<Slice>, field: Slice, text_len: usize) {
    if fields.len() == fields.capacity() && fields.len() >= MIN_FIELDS_FOR_ESTIMATE {
        reserve_for_whole_text(fields, field.start as usize, text_len);
    }
    fields.push(field);
}

/// Grows `fields`, which fill the first `passed_len` bytes of the text, to hold all its fields.
#[inline(always)]
fn reserve_for_whole_text(fields: &mut Vec<Slice>, passed_len: usize, text_len: usize) {
    // The rest of the text probably has fields of the same sizes.
    let estimate = fields.len() * text_len / passed_len;
    let with_margin = estimate * 9 / 8 + MIN_FIELDS_FOR_ESTIMATE;
    // The allocator keeps memory for each size that a thread asks for, so the size is rounded.
    fields.reserve_exact(with_margin.next_power_of_two() - fields.len());
}

/// Whether the two passes together prove every byte of the text right.
#[inline(always)]
fn passes_agree(hopper: &Hopper<impl Simd>, counts: &ByteCounts, row_format: RowFormat) -> bool {
    let passed = hopper.passed;
    let expected_cells = u64::from(passed.cells) + u64::from(passed.cells_in_headers);
    // In a spaced row, the count of cells does not show a line feed in the place of a space.
    let may_have_extra_lines = row_format.spaced && counts.line_feeds != u64::from(passed.lines);
    hopper.at == hopper.text_len()
        && hopper.missing_line_feeds == 0
        && counts.cells == expected_cells
        && !may_have_extra_lines
}

/// As many of `rows` as a text of `len` bytes has room for.
#[inline]
pub(super) fn rows_within(rows: Size, len: usize, row_format: RowFormat) -> Size {
    let room = if rows.cols == 0 { 0 } else { len / row_format.stride(rows.cols) };
    Size::new(rows.rows.min(room as u64), rows.cols)
}

/// Guesses the lead of `text`, which has only cells, and the spaces and line feeds of rows.
///
/// A guess lets a worker scan before the text in front has been read. It can only be wrong where
/// cells are digits, so that a header can look like a row. The stitcher checks it.
fn guess_lead(text: &[u8], format: &Description) -> Size {
    let stride = memchr::memchr(b'\n', text).map_or(1, |line_feed| line_feed + 1);
    let spaced = format.rows.spaced;
    let rows = if format.has_digit_cells() && !format.header.is_empty() {
        // A header may consist of cells and spaces, but it is seldom both as long as a row and
        // spaced like one.
        let has_gaps = spaced && stride >= format.stride(2);
        let is_row = |row: &&[u8]| row[stride - 1] == b'\n' && (!has_gaps || row[1] == b' ');
        text.chunks_exact(stride).take_while(is_row).count()
    } else {
        text.len() / stride
    };
    Size::new(rows as u64, format.rows.cols_in(stride))
}
