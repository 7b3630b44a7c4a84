//! What a scan has found in some whole lines, and whether that fits the lines before them.

use crate::model::batch::{Marks, Slice};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Description, PartialHeader};
use crate::read::text::grammar::Grammar;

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
/// Among bare fields, a text has one exactly if it has a blank line. It is whatever follows the
/// last blank line, even if that is no rows.
#[derive(Clone, Copy, Debug)]
pub struct OpenField {
    /// As much of its header as the text holds.
    pub header: PartialHeader,
    /// The number of lines in the text before that header.
    pub lines_before: u64,
    /// The offset of its first row.
    pub start: usize,
    /// The rows of it that the text holds.
    pub present: Size,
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

    /// Moves the grammar past the fields that lie wholly in the text.
    pub fn accept_whole_fields(&self, grammar: &mut Grammar) {
        if let Some(last) = self.fields.last() {
            grammar.accept_fields(self.fields.len() as u64, self.cells, last.size());
        }
    }

    /// Moves the grammar past all of a text of bare fields, which starts on `first_line`. Returns
    /// the size of the field that the text's first blank line ends, if there is one.
    pub fn accept_bare_fields(
        &self,
        grammar: &mut Grammar,
        first_line: u64,
    ) -> Result<Option<Size>, Error> {
        grammar.accept_bare_rows(self.lead, first_line);
        let Some(open) = self.open else { return Ok(None) };
        let ended_size = grammar.end_bare_field()?;
        self.accept_whole_fields(grammar);
        grammar.accept_bare_rows_after_blank_line(open.present, first_line + open.lines_before);
        Ok(ended_size)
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
        if self.open.is_some_and(|open| open.present.rows > 0) {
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
                present: Size::new(open_rows, size.cols),
            });
        }
    }
}

/// An empty list for [`push_field`]. Most chunks have too few fields to make it grow.
pub(super) fn new_field_list() -> Vec<Slice> {
    Vec::with_capacity(MIN_FIELDS_FOR_ESTIMATE)
}

/// Appends `field`, which comes after the first `passed_len` bytes of a text of `text_len`.
#[inline(always)]
pub(super) fn push_field(
    fields: &mut Vec<Slice>,
    field: Slice,
    passed_len: usize,
    text_len: usize,
) {
    if fields.len() == fields.capacity() && fields.len() >= MIN_FIELDS_FOR_ESTIMATE {
        reserve_for_whole_text(fields, passed_len, text_len);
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
