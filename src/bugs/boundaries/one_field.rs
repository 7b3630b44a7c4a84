//! Aims at an offset with a single field, by choosing its size. That is the only way to aim where
//! an input holds one field.

use super::pool::{FieldPool, MAX_FIELD_BYTES, Painter};
use crate::bugs::designs::TestBuilder;
use crate::bugs::grid::Grid;
use crate::bugs::offsets::{Cursor, FieldByte, FieldLengths, PlacedField, TestFile};
use crate::bugs::sequence::{FieldSequence, SharedField};
use crate::corpus::Shape;
use crate::model::decimal::decimal_len;
use crate::model::field::Size;
use crate::model::format::Header;

/// No more widths than this are tried, beside those that a square field would need.
const EXTRA_WIDTHS: u64 = 1000;

/// What is wanted at an offset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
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

/// Two inputs of one field, which differ only in that one is cut short.
pub(crate) struct OneFieldPair {
    /// It has what is wanted at an offset.
    pub reaching: FieldSequence,
    /// It ends before that offset.
    pub short: FieldSequence,
    pub short_size: Size,
}

impl FieldPool {
    /// Pairs around `wanted` at `offset`: the widest, the narrowest, and the one that reaches the
    /// least far past it.
    pub fn one_field_pairs(&self, wanted: Wanted, offset: u64) -> Vec<OneFieldPair> {
        let sizes: Vec<Size> = sizes_for(self.shape, u64::MAX, wanted, offset).collect();
        let shortest = sizes.iter().min_by_key(|&&size| input_len(self.shape, size));
        let spread = [sizes.first(), shortest, sizes.last()];
        let mut chosen: Vec<Size> = spread.into_iter().flatten().copied().collect();
        chosen.dedup();
        chosen.into_iter().filter_map(|size| self.pair_of(size, offset)).collect()
    }

    fn pair_of(&self, size: Size, offset: u64) -> Option<OneFieldPair> {
        let short_size = size_that_ends_before(self.shape, size, offset)?;
        let reaching = self.one_field(self.seed, size);

        let grid = &reaching.fields().next()?.grid;
        let cut = Grid::from_fn(short_size, |position| grid[position]);
        let mut short = FieldSequence::new(self.shape);
        short.push(&SharedField::new(cut, self.shape), 1);
        Some(OneFieldPair { reaching, short, short_size })
    }

    /// An input of one random field.
    pub(super) fn one_field(&self, seed: u64, size: Size) -> FieldSequence {
        let builder = TestBuilder::new(self.shape, seed, None);
        let mut painter = Painter { builder, max_bytes: 2 * MAX_FIELD_BYTES };
        let mut fields = FieldSequence::new(self.shape);
        fields.push(&painter.random(size.rows as usize, size.cols), 1);
        fields
    }
}

/// Drops rows from `size`, and columns too if it must stay square, until its input ends before
/// `offset`.
fn size_that_ends_before(shape: Shape, size: Size, offset: u64) -> Option<Size> {
    let header = &shape.description().header;
    let with_rows = |rows: u64| {
        let cols = if header.is_square { rows as usize } else { size.cols };
        Size::new(rows, cols)
    };
    let mut smaller = (1..size.rows).rev().map(with_rows);
    smaller.find(|&size| header.allows_size(size) && input_len(shape, size) < offset)
}

/// For each width that `shape` allows in `max_bytes`, the size of a field that has `wanted` at
/// `offset`, if there is one. The widest comes first.
pub(super) fn sizes_for(
    shape: Shape,
    max_bytes: u64,
    wanted: Wanted,
    offset: u64,
) -> impl Iterator<Item = Size> {
    let format = shape.description();
    let max_bytes = max_bytes.saturating_sub(shape.max_framing_bytes(1)).min(MAX_FIELD_BYTES);
    // Where mines are given by position, the size of a field does not fix its length.
    let can_reach = format.positions.is_none() && offset <= max_bytes;
    let max_cols =
        if can_reach { (shape.max_size.cols as u64).min(offset.isqrt() + EXTRA_WIDTHS) } else { 0 };

    let is_suitable = move |size: &Size| {
        let is_allowed =
            size.rows > 0 && size.fits(shape.max_size) && format.header.allows_size(*size);
        is_allowed && format.field_bytes(*size) <= max_bytes && has_at(shape, *size, wanted, offset)
    };
    (1..=max_cols as usize)
        .rev()
        .filter_map(move |cols| likely_sizes(shape, cols, offset).into_iter().find(is_suitable))
}

/// The sizes of this width that may have a wanted byte at `offset`.
fn likely_sizes(shape: Shape, cols: usize, offset: u64) -> [Size; 5] {
    let whole_rows = offset / shape.description().stride(cols) as u64;
    // A height with one more digit makes the header longer, and so moves every row.
    let with_more_digits = 10u64.pow(decimal_len(whole_rows) as u32);
    let heights =
        [whole_rows.saturating_sub(1), whole_rows, whole_rows + 1, cols as u64, with_more_digits];
    heights.map(|rows| Size::new(rows, cols))
}

fn has_at(shape: Shape, size: Size, wanted: Wanted, offset: u64) -> bool {
    match wanted {
        Wanted::Byte(byte) => place(shape, size).byte_at(TestFile::Input, offset) == Some(byte),
        Wanted::EndOfInput => input_len(shape, size) == offset,
    }
}

/// The length of an input that holds one field of this `size`.
fn input_len(shape: Shape, size: Size) -> u64 {
    place(shape, size).range(TestFile::Input).end + shape.description().closing().len() as u64
}

/// Where the only field of an input lies in that input.
fn place(shape: Shape, size: Size) -> PlacedField {
    let format = shape.description();
    let header = format.header.len(Header { size, mines: 0 }) as u64;
    let lengths = FieldLengths { size, header, input: format.field_bytes(size), answer: 0 };
    Cursor::at_start(format, 1).place(lengths)
}
