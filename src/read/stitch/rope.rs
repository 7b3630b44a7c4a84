//! A text that is kept as slices of the buffers that it was read into, to avoid copying it.

use bytes::Bytes;

use crate::model::format::RowFormat;
use crate::model::stretches::shared_stretches;
use crate::read::options::Tuning;

/// The text is `parts`, followed by `copied`.
pub(super) struct Rope {
    parts: Vec<Bytes>,
    /// The number of bytes in `parts`.
    parts_len: usize,
    copied: Vec<u8>,
    /// A slice keeps its whole buffer alive, so one that is shorter than this is copied instead.
    min_shared_len: usize,
}

impl Rope {
    pub fn new(tuning: Tuning) -> Self {
        let min_shared_len = (tuning.chunk_len / 16).max(1);
        Self { parts: Vec::new(), parts_len: 0, copied: Vec::new(), min_shared_len }
    }

    pub fn len(&self) -> usize {
        self.parts_len + self.copied.len()
    }

    pub fn push(&mut self, text: Bytes) {
        if text.len() < self.min_shared_len {
            self.copied.extend_from_slice(&text);
            return;
        }
        self.move_copied_to_parts();
        self.parts_len += text.len();
        self.parts.push(text);
    }

    /// Appends `cells`, one byte each, as a canonical row.
    pub fn push_row(&mut self, cells: &[u8], format: RowFormat) {
        format.write(cells, &mut self.copied);
    }

    /// Takes the whole text, and leaves the rope empty.
    pub fn take(&mut self) -> Vec<Bytes> {
        self.move_copied_to_parts();
        self.parts_len = 0;
        std::mem::take(&mut self.parts)
    }

    /// Takes the whole text, and leaves its last `kept_len` bytes in the rope too.
    pub fn take_but_keep(&mut self, kept_len: usize) -> Vec<Bytes> {
        let len = self.len();
        let parts = self.take();
        for part in shared_stretches(&parts, len - kept_len..len) {
            self.push(part);
        }
        parts
    }

    fn move_copied_to_parts(&mut self) {
        if !self.copied.is_empty() {
            let copied = std::mem::take(&mut self.copied);
            self.parts_len += copied.len();
            self.parts.push(copied.into());
        }
    }
}
