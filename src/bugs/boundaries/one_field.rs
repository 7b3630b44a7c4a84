//! Aims at an offset with a single field, by choosing its size. That is the only way to aim where
//! an input holds one field.

use super::pool::MAX_FIELD_BYTES;
use crate::bugs::offsets::{Cursor, FieldByte, FieldLengths, TestFile};
use crate::corpus::Shape;
use crate::model::field::{Size, decimal_len};
use crate::model::format::Header;

/// No more widths than this are tried, beside those that a square field would need.
const EXTRA_WIDTHS: u64 = 1000;

/// What is wanted at an offset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Byte(FieldByte),
    /// The input has exactly that many bytes.
    EndOfInput,
}

/// Each thing that can be wanted, with its name.
pub(super) const ALL_WANTED: [(Wanted, &str); 5] = [
    (Wanted::Byte(FieldByte::FirstCell), "first-cell"),
    (Wanted::Byte(FieldByte::LastCell), "last-cell"),
    (Wanted::Byte(FieldByte::RowEnd), "row-end"),
    (Wanted::Byte(FieldByte::FieldEnd), "field-end"),
    (Wanted::EndOfInput, "input-end"),
];

/// The size of a field that has `wanted` at `offset`, if `shape` allows one in `max_bytes`.
pub(super) fn size_for(shape: Shape, max_bytes: u64, wanted: Wanted, offset: u64) -> Option<Size> {
    let format = shape.description();
    let max_bytes = max_bytes.saturating_sub(shape.max_framing_bytes(1)).min(MAX_FIELD_BYTES);
    // Where mines are given by position, the size of a field does not fix its length.
    if format.positions.is_some() || offset > max_bytes {
        return None;
    }

    let max_cols = (shape.max_size.cols as u64).min(offset.isqrt() + EXTRA_WIDTHS) as usize;
    for cols in (1..=max_cols).rev() {
        let whole_rows = offset / format.stride(cols) as u64;
        // A height with one more digit makes the header longer, and so moves every row.
        let with_more_digits = 10u64.pow(decimal_len(whole_rows) as u32);
        let heights = [
            whole_rows.saturating_sub(1),
            whole_rows,
            whole_rows + 1,
            cols as u64,
            with_more_digits,
        ];
        for rows in heights {
            let size = Size::new(rows, cols);
            let is_allowed =
                rows > 0 && size.fits(shape.max_size) && format.header.allows_size(size);
            if is_allowed
                && format.field_bytes(size) <= max_bytes
                && has_at(shape, size, wanted, offset)
            {
                return Some(size);
            }
        }
    }
    None
}

fn has_at(shape: Shape, size: Size, wanted: Wanted, offset: u64) -> bool {
    let format = shape.description();
    let header = format.header.len(Header { size, mines: 0 }) as u64;
    let lengths = FieldLengths { size, header, input: format.field_bytes(size), answer: 0 };
    let placed = Cursor::at_start(format, 1).place(lengths);
    match wanted {
        Wanted::Byte(byte) => placed.byte_at(TestFile::Input, offset) == Some(byte),
        Wanted::EndOfInput => {
            placed.range(TestFile::Input).end + format.closing().len() as u64 == offset
        }
    }
}
