//! Writing the headers of many fields that are given by their rows.

use super::short_text::ShortText;
use super::size_table::SizeTable;
use crate::model::field::Size;
use crate::model::format::{Header, HeaderFormat};
use crate::pipeline::buffer::Buffer;

/// Writes headers in one format, and takes those of small fields from a table.
pub(super) struct HeaderWriter {
    format: &'static HeaderFormat,
    /// A header with very long gaps is `None`.
    small_headers: SizeTable<Option<ShortText>>,
}

impl HeaderWriter {
    pub fn new(format: &'static HeaderFormat) -> Self {
        let small_headers = SizeTable::new(|size| {
            let mut room = [0; HeaderFormat::MAX_LEN];
            let len = format.write_into(Header { size, mines: 0 }, &mut room);
            ShortText::new(&room[..len])
        });
        Self { format, small_headers }
    }

    /// Appends the header of a field of `size`.
    #[inline(always)]
    pub fn push(&self, size: Size, text: &mut Buffer) {
        let room = text.room(HeaderFormat::MAX_LEN);
        let len = match self.small_headers.get(size) {
            Some(Some(header)) => header.write(room),
            _ => self.format.write_into(Header { size, mines: 0 }, room),
        };
        text.advance(len);
    }
}
