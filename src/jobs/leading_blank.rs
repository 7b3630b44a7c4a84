//! Dropping the blank line above the first field of an output.
//!
//! Where blank lines stand between fields, each field is written with one above it, so that the
//! parallel workers need not know which field comes first. The serial writer drops the first.

use crate::model::format::Description;

/// Drops the first byte of an output, if that is an unwanted line feed.
pub(super) struct LeadingBlank {
    /// It is true until the line feed has been dropped.
    pub is_pending: bool,
}

impl LeadingBlank {
    /// For the fields of an input in `format`.
    pub fn of_input(format: &Description) -> Self {
        Self { is_pending: format.bytes_dropped_from_first_field() > 0 }
    }

    /// Returns the part of `text` to write. Every text of the output must pass here, in order.
    pub fn strip<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        if self.is_pending && !text.is_empty() {
            self.is_pending = false;
            return &text[1..];
        }
        text
    }
}
