//! The counts that a job returns.

use crate::model::format::Format;

/// What a finished job read or generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The format, given or detected.
    pub format: Format,
    /// The number of fields.
    pub fields: u64,
    /// The number of cells in all fields.
    pub cells: u64,
    /// The bytes of input text, after decompression and decoding.
    pub bytes: u64,
}

impl Summary {
    /// The summary of no input, to fill in.
    pub(crate) fn empty(format: Format) -> Self {
        Self { format, fields: 0, cells: 0, bytes: 0 }
    }
}
