//! The inputs of a benchmark.

use strum::{Display, IntoStaticStr, VariantArray};

use crate::corpus::{Entry, Shape};
use crate::jobs::check::Compare;
use crate::jobs::generate::Generator;
use crate::model::field::Size;
use crate::model::format::Format;

const MAX_TINY_SIDE: u64 = 8;
const MAX_HUGE_SIDE: u64 = 1_000_000;
/// The maximum side of a huge field in a format that gives its mines by position.
const MAX_HUGE_SIDE_WITH_POSITIONS: u64 = 6000;
/// A wide field has this many rows, unless they would be longer than a row may be.
const WIDE_ROWS: u64 = 5;
/// Each row of a single column is a cell and a line feed.
const BYTES_PER_COLUMN_ROW: u64 = 2;

/// One input that the contestants are timed on.
#[derive(Clone)]
pub(crate) struct BenchInput {
    pub name: String,
    /// Inputs of one shape differ only in size, and come one after another.
    pub shape: String,
    /// The `gen` command that gives it, or else its path.
    pub origin: String,
    pub format: Format,
    pub compare: Compare,
    /// The limits that its manifest states, if it has one.
    pub stated_limits: Option<Shape>,
    pub text: InputText,
}

impl BenchInput {
    /// Whether it is generated with larger fields, or more of them, than the format's judge gives.
    pub fn is_past_judges_limits(&self) -> bool {
        let InputText::Generated { generator, shape, .. } = &self.text else { return false };
        let limits = Shape::of(self.format);
        let is_too_large =
            generator.checked_max_size().is_ok_and(|size| !size.fits(limits.max_size));
        is_too_large || (limits.is_single_case() && shape.has_many_fields(self.format))
    }
}

/// Where the text of an input comes from.
#[derive(Clone)]
pub(crate) enum InputText {
    Stored(Entry),
    /// It is generated just before it is timed.
    Generated {
        generator: Box<Generator>,
        shape: FieldShape,
        bytes: u64,
    },
}

/// The sizes of a generated input's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FieldShape {
    /// Many fields of a few cells.
    Tiny,
    /// Many fields within the judge's limits. A format of one field gets one of the whole size.
    Judge,
    /// One square field.
    Huge,
    /// One field of one column.
    Column,
    /// One field of a few long rows.
    Wide,
}

impl FieldShape {
    /// Whether an input of this shape in `format` has several fields.
    pub(super) fn has_many_fields(self, format: Format) -> bool {
        matches!(self, Self::Tiny | Self::Judge) && !format.description().holds_one_field()
    }

    /// A generator of about `bytes` of input, unless `format` cannot hold this shape.
    pub fn generator(self, format: Format, bytes: u64) -> Option<Generator> {
        let description = format.description();
        let cells = bytes / description.rows.pitch() as u64;
        let base = Generator::new(format);

        let generator = match self {
            Self::Tiny => base.size(bytes).rows(1..=MAX_TINY_SIDE).cols(1..=MAX_TINY_SIDE),
            Self::Judge if !description.holds_one_field() => base.size(bytes),
            Self::Judge if description.header.fixed_size.is_some() => base,
            Self::Judge | Self::Huge => {
                let has_positions = description.positions.is_some();
                let max_side =
                    if has_positions { MAX_HUGE_SIDE_WITH_POSITIONS } else { MAX_HUGE_SIDE };
                let side = cells.isqrt().clamp(1, max_side);
                one_field(base, side, side)
            }
            Self::Column => one_field(base, (bytes / BYTES_PER_COLUMN_ROW).max(1), 1),
            Self::Wide => {
                let cols = (cells / WIDE_ROWS).clamp(1, Size::MAX.cols as u64);
                one_field(base, (cells / cols).max(1), cols)
            }
        };
        if generator.checked_max_size().is_ok() { Some(generator) } else { None }
    }
}

fn one_field(base: Generator, rows: u64, cols: u64) -> Generator {
    base.fields(1).rows(rows..=rows).cols(cols..=cols)
}
