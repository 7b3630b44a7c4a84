//! Where each field lies in a canonical input and in its answer, and what kind each byte is.
//!
//! An *offset* counts bytes from 0. So the byte at offset 65,536 is the first one that does not fit
//! into a buffer of 64 KiB.

use std::ops::Range;

use super::grid::{Grid, write_field};
use super::wrong::Solution;
use crate::corpus::Shape;
use crate::model::field::Size;
use crate::model::format::{Description, Puzzle};

/// One of the two files of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TestFile {
    Input,
    Answer,
}

/// The number of bytes that one field takes, wherever it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldLengths {
    pub size: Size,
    pub header: u64,
    /// Its length in the input, with the header.
    pub input: u64,
    /// Its length in the answer, without the heading, which depends on its number.
    pub answer: u64,
}

impl FieldLengths {
    pub fn of(grid: &Grid, shape: Shape) -> Self {
        let format = shape.description();
        Self {
            size: grid.size(),
            header: format.header.len(grid.header()) as u64,
            input: input_len(grid, format),
            answer: answer_len(grid, shape),
        }
    }
}

fn input_len(grid: &Grid, format: &Description) -> u64 {
    if format.positions.is_none() {
        return format.field_bytes(grid.size());
    }
    let mut text = Vec::new();
    write_field(format, grid, &mut text);
    text.len() as u64
}

fn answer_len(grid: &Grid, shape: Shape) -> u64 {
    let format = shape.description();
    let answer = &format.answer;
    let depends_only_on_size = format.puzzle == Puzzle::Hints && !answer.needs_expanding();
    if depends_only_on_size {
        let row_len = if answer.spaced { 2 * grid.cols } else { grid.cols + 1 };
        return (grid.rows * row_len + answer.footer().len()) as u64;
    }
    let with_heading = Solution::right(shape).output(std::slice::from_ref(grid));
    (with_heading.len() - answer.heading_len(1)) as u64
}

/// The place in an input, and in its answer, that comes after some of the fields.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    format: &'static Description,
    /// The number of fields before it.
    pub fields: u64,
    input: u64,
    answer: u64,
}

impl Cursor {
    /// The place of the first field, in an input that has `field_count` in all. That number
    /// matters only in a format that opens with it.
    pub fn at_start(format: &'static Description, field_count: u64) -> Self {
        Self { format, fields: 0, input: format.opening(field_count).len() as u64, answer: 0 }
    }

    pub fn offset(&self, file: TestFile) -> u64 {
        match file {
            TestFile::Input => self.input,
            TestFile::Answer => self.answer,
        }
    }

    /// The place after `count` more fields with these `lengths`.
    pub fn after(mut self, lengths: FieldLengths, count: u64) -> Self {
        if count == 0 {
            return self;
        }
        self.input += count * lengths.input - self.dropped_bytes();
        self.answer += count * lengths.answer + self.len_of_headings(count);
        self.fields += count;
        self
    }

    /// Where the next field would lie, if it had these `lengths`.
    pub fn place(&self, lengths: FieldLengths) -> PlacedField {
        let next = self.after(lengths, 1);
        PlacedField {
            format: self.format,
            number: next.fields,
            size: lengths.size,
            header_len: lengths.header - self.dropped_bytes(),
            input: self.input..next.input,
            answer: self.answer..next.answer,
        }
    }

    /// The bytes that are left out at the start of the next field.
    fn dropped_bytes(&self) -> u64 {
        if self.fields == 0 { self.format.bytes_dropped_from_first_field() as u64 } else { 0 }
    }

    /// The total length of the next `count` headings.
    fn len_of_headings(&self, count: u64) -> u64 {
        let end = self.fields + count + 1;
        let mut number = self.fields + 1;
        let mut total = 0;
        while number < end {
            // The length changes after the first field, and then only at each power of ten.
            let next_change = if number == 1 { 2 } else { 10u64.pow(number.ilog10() + 1) };
            let alike = next_change.min(end) - number;
            total += alike * self.format.answer.heading_len(number) as u64;
            number += alike;
        }
        total
    }
}

/// The offsets of one field.
#[derive(Clone, Debug)]
pub(crate) struct PlacedField {
    format: &'static Description,
    /// The fields of an input count from 1.
    pub number: u64,
    size: Size,
    header_len: u64,
    input: Range<u64>,
    answer: Range<u64>,
}

/// The part of a field that a byte belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldByte {
    /// The first byte of the header, or in the answer of the heading.
    HeaderStart,
    /// Any later byte of it.
    Header,
    FirstCell,
    LastCell,
    /// The line feed after any row but the last.
    RowEnd,
    /// The last byte of the field.
    FieldEnd,
    /// Any other byte.
    Inside,
}

impl PlacedField {
    pub fn range(&self, file: TestFile) -> Range<u64> {
        match file {
            TestFile::Input => self.input.clone(),
            TestFile::Answer => self.answer.clone(),
        }
    }

    /// What lies at `offset` in `file`, if that is within this field. Rows are told apart only in
    /// the input, and only if it has a line for each.
    pub fn byte_at(&self, file: TestFile, offset: u64) -> Option<FieldByte> {
        let range = self.range(file);
        if !range.contains(&offset) {
            return None;
        }
        let index = offset - range.start;
        let header_len = match file {
            TestFile::Input => self.header_len,
            TestFile::Answer => self.format.answer.heading_len(self.number) as u64,
        };
        let has_rows = self.format.positions.is_none() && !self.format.header.is_on_field_line;

        Some(if index < header_len {
            if index == 0 { FieldByte::HeaderStart } else { FieldByte::Header }
        } else if offset + 1 == range.end {
            FieldByte::FieldEnd
        } else if file == TestFile::Input && has_rows {
            self.byte_of_rows(index - header_len)
        } else {
            FieldByte::Inside
        })
    }

    fn byte_of_rows(&self, index: u64) -> FieldByte {
        let stride = self.format.stride(self.size.cols) as u64;
        let index_in_row = index % stride;
        if index_in_row == 0 {
            FieldByte::FirstCell
        } else if index_in_row == stride - 1 {
            FieldByte::RowEnd
        } else if index_in_row == stride - 2 {
            FieldByte::LastCell
        } else {
            FieldByte::Inside
        }
    }
}
