//! The inputs of a benchmark.

use strum::{Display, IntoStaticStr, VariantArray};

use crate::corpus::Entry;
use crate::jobs::check::Compare;
use crate::jobs::generate::Generator;
use crate::model::field::Size;
use crate::model::format::{Format, Framing};

/// A wide field has this many rows, unless they would be longer than a row may be.
const WIDE_ROWS: u64 = 5;

#[derive(Clone)]
pub(crate) struct BenchInput {
    pub name: String,
    /// Inputs of one shape differ only in size, and come one after another.
    pub shape: String,
    /// The `gen` command that gives it, or else its path.
    pub origin: String,
    pub format: Format,
    pub compare: Compare,
    pub source: InputSource,
}

#[derive(Clone)]
pub(crate) enum InputSource {
    Stored(Entry),
    Generated(Box<Generator>),
}

/// The sizes of a generated input's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FieldShape {
    Tiny,
    /// Within the judge's limits. A format of one field gets one of the whole size.
    Judge,
    Huge,
    Column,
    Wide,
}

impl FieldShape {
    /// An input of about `bytes`, unless the format cannot hold this shape.
    pub fn generator(self, format: Format, bytes: u64) -> Option<Generator> {
        let (description, base) = (format.description(), Generator::new(format));
        let longest = if description.positions.is_some() { 6000 } else { 1_000_000 };
        let side = (bytes / description.rows.pitch() as u64).isqrt().clamp(1, longest);
        let one_field =
            |rows: u64, cols: u64| base.clone().fields(1).rows(rows..=rows).cols(cols..=cols);
        let generator = match self {
            Self::Column => one_field((bytes / 2).max(1), 1),
            Self::Wide => {
                let cells = bytes / description.rows.pitch() as u64;
                let cols = (cells / WIDE_ROWS).clamp(1, Size::MAX.cols as u64);
                one_field((cells / cols).max(1), cols)
            }
            Self::Tiny => base.size(bytes).rows(1..=8).cols(1..=8),
            Self::Judge if description.framing != Framing::One => base.size(bytes),
            Self::Judge if description.header.fixed_size.is_some() => base,
            Self::Judge | Self::Huge => one_field(side, side),
        };
        generator.check().ok().map(|_| generator)
    }
}
