//! Finding the offset at which each field starts, for a job that asks for that.

use std::sync::mpsc::Sender;

use crate::model::format::Description;
use crate::model::text::BYTE_ORDER_MARK;
use crate::read::fast::Scan;

/// Follows the stitcher through the decoded text, and collects the offset of each field's first
/// line. It must be told of every byte.
pub struct FieldStarts {
    sender: Sender<Vec<u64>>,
    /// The offset of the next byte.
    offset: u64,
    /// The offset of the line that the grammar is reading.
    line_start: u64,
    unsent: Vec<u64>,
}

impl FieldStarts {
    pub fn new(sender: Sender<Vec<u64>>) -> Self {
        Self { sender, offset: 0, line_start: 0, unsent: Vec::new() }
    }

    /// Notes that the next byte is the first of a line.
    pub fn start_line(&mut self) {
        self.line_start = self.offset;
    }

    pub fn pass_over(&mut self, len: usize) {
        self.offset += len as u64;
    }

    /// Notes that the current line, which has this `text`, is the first of a field.
    pub fn add_current_line(&mut self, text: &[u8]) {
        let mark_len = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        self.unsent.push(self.line_start + mark_len as u64);
    }

    /// Notes the fields in the next bytes, which are the canonical text of `scan`.
    /// `is_between_fields` says whether the text before those bytes ends outside any field.
    pub fn add_scan(&mut self, scan: &Scan, format: &Description, is_between_fields: bool) {
        let text_start = self.offset;
        let mut add = |start: usize| self.unsent.push(text_start + start as u64);

        if format.header.is_bare() {
            if is_between_fields && scan.lead.rows > 0 {
                add(0);
            }
            for field in &scan.fields {
                add(field.start as usize);
            }
            if let Some(open) = scan.open.filter(|open| open.present.rows > 0) {
                add(open.start);
            }
            return;
        }

        // Each header starts where the rows above it end.
        let mut rows_end = scan.lead.rows as usize * format.stride(scan.lead.cols);
        for field in &scan.fields {
            add(rows_end);
            let rows_len = field.rows as usize * format.stride(field.cols as usize);
            rows_end = field.start as usize + rows_len;
        }
        if scan.open.is_some() {
            add(rows_end);
        }
    }

    /// Sends the offsets that have been found since the last call.
    pub fn send(&mut self) {
        // Reading goes on even if nobody is listening.
        _ = self.sender.send(std::mem::take(&mut self.unsent));
    }
}
