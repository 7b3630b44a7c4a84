//! The inputs that a benchmark generates.

use crate::jobs::generate::Generator;
use crate::model::format::{FormatSpec, Framing};

/// The sizes of a generated input's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldShape {
    Tiny,
    /// Within the judge's limits. A format of one field gets one of the whole size.
    Judge,
    Huge,
}

impl FieldShape {
    pub fn title(self) -> &'static str {
        match self {
            Self::Tiny => "tiny fields",
            Self::Judge => "judge-sized fields",
            Self::Huge => "one huge field",
        }
    }

    /// An input of about `bytes`, unless the format cannot hold this shape.
    pub fn generator(self, format: FormatSpec, bytes: u64) -> Option<Generator> {
        let (description, base) = (format.description(), Generator::from_spec(format));
        let longest = if description.positions.is_some() { 6000 } else { 1_000_000 };
        let side = (bytes / description.rows.pitch() as u64).isqrt().clamp(1, longest);
        let generator = match self {
            Self::Tiny => base.size(bytes).rows(1..=8).cols(1..=8),
            Self::Judge if description.framing != Framing::One => base.size(bytes),
            Self::Judge if description.header.fixed_size.is_some() => base,
            Self::Judge | Self::Huge => base.fields(1).rows(side..=side).cols(side..=side),
        };
        generator.check().ok().map(|_| generator)
    }
}
