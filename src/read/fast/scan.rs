//! Finding the fields in whole lines of canonical text, and proving that every byte is right.
//!
//! One vector pass [marks](super::marks) the text and counts its cells. A second pass
//! [hops](super::hop) from header to header, since a field's length follows from its size, and
//! checks that a line feed ends each row. The bytes left over must all be cells, and they are if
//! the two passes agree on the number of cells.

use fearless_simd::Simd;

use super::Scanner;
use super::found::{OpenField, Scan, new_field_list, push_field};
use super::hop::{Hopper, TinyFields};
use super::marks::{ByteCounts, mark, row_bytes_len};
use crate::model::batch::Slice;
use crate::model::field::Size;
use crate::model::format::{Description, Framing, PartialHeader, RowFormat};
use crate::read::options::ReadRules;
use crate::simd::vectorized;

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

        let open_cells = open.map_or(0, |open| open.present.cells());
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
    let mut fields = new_field_list();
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
            let open = OpenField { header, lines_before, start, present };
            return Some(FoundFields { fields, open: Some(open) });
        }

        push_field(&mut fields, Slice::new(start, size), start, text_len);
        hopper.pass_rows(size);
    }
    Some(FoundFields { fields, open: None })
}

/// Hops from a blank line to the end of the text. Returns `None` if the rows of a field differ in
/// width, or a blank line may not stand where it does.
#[inline(always)]
fn find_bare_fields(hopper: &mut Hopper<impl Simd>, rules: ReadRules) -> Option<FoundFields> {
    let text_len = hopper.text_len();
    let mut fields = new_field_list();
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
        let size = hopper.pass_bare_rows()?;
        if hopper.at == text_len {
            let open =
                OpenField { header: PartialHeader::default(), lines_before, start, present: size };
            return Some(FoundFields { fields, open: Some(open) });
        }

        if size.rows > 0 {
            push_field(&mut fields, Slice::new(start, size), start, text_len);
        } else if rules.is_canonical() {
            return None;
        }
    }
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
