//! The counts that a job returns.

use crate::model::format::{Format, FormatSpec};

/// What a finished job read or generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The format, given or detected. It is [`Format::Other`] where only `format_spec` can say which.
    pub format: Format,
    /// The same format, whichever it is.
    pub format_spec: FormatSpec,
    /// The number of fields.
    pub fields: u64,
    /// The number of cells in all fields.
    pub cells: u64,
    /// The bytes of input text, after decompression and decoding.
    pub bytes: u64,
}

impl Summary {
    /// The summary of no input, to fill in.
    pub(crate) fn empty(format_spec: FormatSpec) -> Self {
        Self { format: Format::of(format_spec), format_spec, fields: 0, cells: 0, bytes: 0 }
    }
}
