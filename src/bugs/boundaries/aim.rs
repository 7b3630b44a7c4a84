//! The bytes that a boundary test puts at chosen offsets.

use std::sync::Arc;

use super::pool::Pool;
use crate::bugs::sequence::SharedField;

/// One byte of a field's text, as an example of its kind.
#[derive(Clone, Debug)]
pub(super) struct InputByte {
    /// Lower-case words, joined by hyphens.
    pub name: String,
    pub field: Arc<SharedField>,
    /// Its index within the field's text.
    pub index: u64,
}

impl InputByte {
    /// Each byte of a header with numbers of two digits, a row's first and last cell and its line
    /// feed, and the end of a field.
    pub fn usual(pool: &Pool) -> Vec<Self> {
        let field = &pool.short_target;
        let row_end = first_line_feed_after_header(field);
        let mut bytes = Self::of_header(field, "header-byte");
        bytes.extend([
            Self::new("first-cell", field, field.lengths.header),
            Self::new("last-cell", field, row_end.saturating_sub(1)),
            Self::new("row-end", field, row_end),
            Self::new("field-end", field, field.lengths.input - 1),
        ]);
        bytes
    }

    /// Each byte of a header with numbers of three digits, the bytes between two long rows, and the
    /// end of a long field, which leaves the most to carry over to the next buffer.
    pub fn of_large_field(pool: &Pool) -> Vec<Self> {
        let field = &pool.long_target;
        if field.lengths.size == pool.short_target.lengths.size {
            return Vec::new();
        }
        let row_end = first_line_feed_after_header(field);
        let mut bytes = Self::of_header(field, "long-header-byte");
        bytes.push(Self::new("long-row-end", field, row_end));
        bytes.push(Self::new("long-row-start", field, row_end + 1));
        bytes.push(Self::new("long-field-end", field, field.lengths.input - 1));
        bytes
    }

    fn of_header(field: &Arc<SharedField>, name: &str) -> Vec<Self> {
        let byte = |index: u64| Self::new(&format!("{name}-{}", index + 1), field, index);
        (0..field.lengths.header).map(byte).collect()
    }

    fn new(name: &str, field: &Arc<SharedField>, index: u64) -> Self {
        Self { name: name.to_owned(), field: Arc::clone(field), index }
    }
}

/// The index of that line feed, or of the last byte if the field has only a header.
fn first_line_feed_after_header(field: &SharedField) -> u64 {
    let header_len = field.lengths.header;
    match memchr::memchr(b'\n', &field.text[header_len as usize..]) {
        Some(index) => header_len + index as u64,
        None => field.lengths.input - 1,
    }
}

/// One byte at or in the heading of a field's answer, which is its label and any blank line.
///
/// A heading grows with the field's number, so its bytes are counted from both ends in turn. Number
/// 0 is the line feed before it, 1 is its last byte, 2 is its first, 3 is its last but one, and so
/// on.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeadingByte(pub u64);

impl HeadingByte {
    /// So many numbers reach every byte of a heading of up to 17 bytes.
    pub const COUNT: u64 = 18;

    /// Where a heading of `len` bytes must start, for this byte to be at `offset`.
    pub fn start_for(self, offset: u64, len: u64) -> u64 {
        let distance = self.0 / 2;
        if self.0.is_multiple_of(2) {
            (offset + 1).saturating_sub(distance)
        } else {
            offset.saturating_sub(len.saturating_sub(distance + 1))
        }
    }
}

/// A byte, and the offset in the input at which it is wanted.
#[derive(Clone, Debug)]
pub(super) struct InputAim {
    pub offset: u64,
    pub byte: InputByte,
}

/// A byte, and the offset in the answer at which it is wanted.
#[derive(Clone, Copy, Debug)]
pub(super) struct AnswerAim {
    pub offset: u64,
    pub byte: HeadingByte,
}
