//! Scanning fields that each stand on one line.
//!
//! The engines need a line feed after each row, so the cells of each line are copied as rows. The
//! copy is then [marked](super::marks) like any text. If it has as many cells as the headers give,
//! every byte of it is valid.

use fearless_simd::Simd;

use super::Scanner;
use super::found::{Scan, new_field_list, push_field};
use super::marks::mark;
use crate::model::batch::Slice;
use crate::model::field::Size;
use crate::model::format::RowFormat;
use crate::model::format::one_line::{self, cut_into_rows};
use crate::pipeline::buffer::Buffer;
use crate::read::options::ReadRules;
use crate::simd::vectorized;

/// A side with more digits than this cannot lie within a chunk.
const MAX_SIDE_DIGITS: usize = 9;

impl Scanner {
    /// Scans whole lines, and appends their fields to `rows`, which must be empty. The offsets in
    /// the result refer to that. Returns `None` unless the lines are canonical and have no fault.
    pub(super) fn scan_one_line_fields(&self, text: &[u8], rows: &mut Buffer) -> Option<Scan> {
        vectorized!(self.simd, simd => self.scan_one_line_fields_with(simd, text, rows))
    }

    #[inline(always)]
    fn scan_one_line_fields_with<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        rows: &mut Buffer,
    ) -> Option<Scan> {
        let row_format = self.rules.format.rows;
        // In a field of one column, a line feed follows each cell.
        let room = rows.room(2 * text.len() + one_line::OVERRUN);
        let mut written = 0;
        let mut fields = new_field_list();
        let mut cell_count = 0;
        let mut row_count = 0;

        let mut unread = text;
        while !unread.is_empty() {
            let size = take_header(&mut unread, self.rules)?;
            let line_len = checked_line_len(unread, size, row_format)?;
            push_field(
                &mut fields,
                Slice::new(written, size),
                text.len() - unread.len(),
                text.len(),
            );
            written += cut_into_rows(unread, size, row_format.spaced, &mut room[written..]);
            unread = &unread[line_len..];
            cell_count += size.cells();
            row_count += size.rows;
        }
        rows.advance(written);

        let (marks, counts) = mark(simd, rows, row_format, &self.bitmap_pool);
        if counts.cells != cell_count || counts.line_feeds != row_count {
            return None;
        }
        Some(Scan {
            lead: Size::default(),
            lines: fields.len() as u64,
            fields,
            open: None,
            cells: cell_count,
            marks: if row_format.spaced { None } else { Some(marks) },
        })
    }
}

/// Takes a header off the front of `text`, and returns the size that it gives. Returns `None`
/// unless it is canonical, and the size is within the limits. The grammar's parser is of no use
/// here, since it accepts any separators and reads to the end of the line.
#[inline(always)]
fn take_header(text: &mut &[u8], rules: ReadRules) -> Option<Size> {
    let format = &rules.format.header;
    let mut partial = format.start();
    // There is one gap more than there are numbers.
    for (index, gap) in format.gaps.as_ref()?.iter().enumerate() {
        for expected in gap.bytes() {
            if *text.split_off_first()? != expected {
                return None;
            }
        }
        if let Some(number) = format.numbers.get(index) {
            partial.push(number.quantity, take_side(text)?);
        }
    }
    let size = partial.header.size;
    if size.fits(rules.limit) { Some(size) } else { None }
}

/// Takes a number off the front of `text`. Returns `None` if there is none, or it starts with 0.
#[inline(always)]
fn take_side(text: &mut &[u8]) -> Option<u64> {
    let len = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let digits = text.split_off(..len)?;
    if *digits.first()? == b'0' || len > MAX_SIDE_DIGITS {
        return None;
    }
    Some(digits.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0')))
}

/// The length of the line of a field of `size` that starts `text`, without its header. Returns
/// `None` unless the bytes that its rows leave out are right: the line feed at its end, and in a
/// spaced line the spaces between the rows.
#[inline(always)]
fn checked_line_len(text: &[u8], size: Size, format: RowFormat) -> Option<usize> {
    let len = usize::try_from(one_line::line_len(size, format)).ok()?;
    let cells = text.get(..len)?.strip_suffix(b"\n")?;
    if format.spaced {
        let mut rows_but_last = cells.chunks_exact(format.stride(size.cols));
        if !rows_but_last.all(|row| row.ends_with(b" ")) {
            return None;
        }
    }
    Some(len)
}
