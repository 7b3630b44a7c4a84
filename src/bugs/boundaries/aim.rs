//! The bytes that a boundary test puts at chosen offsets.

use std::sync::Arc;

use super::pool::FieldPool;
use crate::bugs::sequence::SharedField;

/// A program that allows too little room for the largest field may lose its last line feed without
/// harm. So one test puts this many of its bytes past the end of a buffer.
const LATE_CELL_DISTANCE: u64 = 7;

/// A kind of byte in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ByteKind {
    /// The byte of a header with this index.
    Header(u64),
    /// The first cell of a field.
    FirstCell,
    /// The last cell of its first row.
    LastCell,
    /// The line feed after that row.
    RowEnd,
    /// The first cell of its second row.
    RowStart,
    FieldEnd,
    /// A cell a few bytes before that.
    LateCell,
}

impl ByteKind {
    /// Its index in the text of `field`.
    fn index_in(self, field: &SharedField) -> u64 {
        let row_end = first_line_feed_after_header(field);
        match self {
            Self::Header(index) => index,
            Self::FirstCell => field.lengths.header,
            Self::LastCell => row_end.saturating_sub(1),
            Self::RowEnd => row_end,
            Self::RowStart => row_end + 1,
            Self::FieldEnd => field.lengths.input - 1,
            Self::LateCell => field.lengths.input.saturating_sub(LATE_CELL_DISTANCE),
        }
    }

    fn name(self) -> String {
        match self {
            Self::Header(index) => format!("header-byte-{}", index + 1),
            Self::FirstCell => "first-cell".to_owned(),
            Self::LastCell => "last-cell".to_owned(),
            Self::RowEnd => "row-end".to_owned(),
            Self::RowStart => "row-start".to_owned(),
            Self::FieldEnd => "field-end".to_owned(),
            Self::LateCell => "late-cell".to_owned(),
        }
    }
}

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
    /// The byte of this `kind` in a small field.
    pub fn of(pool: &FieldPool, kind: ByteKind) -> Self {
        let field = Arc::clone(&pool.short_target);
        Self { name: kind.name(), index: kind.index_in(&field), field }
    }

    /// Each byte of a header with numbers of two digits, a row's first and last cell and its line
    /// feed, and the end of a field.
    pub fn usual(pool: &FieldPool) -> Vec<Self> {
        let in_header = (0..pool.short_target.lengths.header).map(ByteKind::Header);
        let others =
            [ByteKind::FirstCell, ByteKind::LastCell, ByteKind::RowEnd, ByteKind::FieldEnd];
        in_header.chain(others).map(|kind| Self::of(pool, kind)).collect()
    }

    /// Each byte of a header with numbers of three digits, the bytes between two long rows, and the
    /// end of a long field, which leaves the most to carry over to the next buffer.
    pub fn of_large_field(pool: &FieldPool) -> Vec<Self> {
        let field = &pool.long_target;
        if field.lengths.size == pool.short_target.lengths.size {
            return Vec::new();
        }
        let in_header = (0..field.lengths.header).map(ByteKind::Header);
        let others = [ByteKind::RowEnd, ByteKind::RowStart, ByteKind::FieldEnd, ByteKind::LateCell];
        let byte = |kind: ByteKind| Self {
            name: format!("long-{}", kind.name()),
            index: kind.index_in(field),
            field: Arc::clone(field),
        };
        in_header.chain(others).map(byte).collect()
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

/// One byte of the label above a field's answer, which here includes any blank line before it. A
/// label grows with the field's number, so its bytes are counted from the nearer end, from 0.
#[derive(Clone, Copy, Debug)]
pub(super) enum LabelByte {
    /// The line feed that ends the answer before it.
    Before,
    FromStart(u64),
    FromEnd(u64),
}

impl LabelByte {
    /// Every byte of a label of up to 17 bytes, from the outside in.
    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::Before, Self::FromEnd(0)];
        for index in 0..8 {
            all.extend([Self::FromStart(index), Self::FromEnd(index + 1)]);
        }
        all
    }

    /// Where a label of `len` bytes must start, for this byte to be at `offset`.
    pub fn start_for(self, offset: u64, len: u64) -> u64 {
        match self {
            Self::Before => offset + 1,
            Self::FromStart(index) => offset.saturating_sub(index),
            Self::FromEnd(index) => offset.saturating_sub(len.saturating_sub(index + 1)),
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
    pub byte: LabelByte,
}
