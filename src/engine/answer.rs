//! The answer to one batch, and the serial step that completes it.
//!
//! Batches are answered in parallel, but the answer to a `detector` field is a sum over all its
//! bands, which may lie in several batches. So an [`Answer`] keeps the counts of such bands beside
//! its text, and a [`Joiner`] adds them up in input order and inserts the field's line.

use super::tally::Tally;
use crate::model::batch::Extent;
use crate::model::format::AnswerFormat;
use crate::pipeline::buffer::Buffer;

/// The answer to one batch. A [`Joiner`] turns it into the final text.
pub(crate) struct Answer {
    pub(super) text: Buffer,
    pub(super) format: &'static AnswerFormat,
    /// Scratch space for formatting a heading.
    heading: Vec<u8>,
    bands: Vec<BandTally>,
}

/// The bombs in one band of a `detector` field.
struct BandTally {
    tally: Tally,
    /// The offset in the text at which the field's line belongs, if this is its last band.
    line_offset: Option<usize>,
}

impl Answer {
    pub(super) fn new(text: Buffer, format: &'static AnswerFormat) -> Self {
        Self { text, format, heading: Vec::new(), bands: Vec::new() }
    }

    /// The text so far. It lacks the line of any `detector` field that came in bands.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Appends what stands above a field's answer, if `extent` starts the field.
    #[inline(always)]
    pub(super) fn push_heading(&mut self, extent: &Extent) {
        if self.format.has_heading() && extent.starts_field() {
            self.heading.clear();
            self.format.write_heading(extent.number, &mut self.heading);
            self.text.push(&self.heading);
        }
    }

    /// Appends what stands below a field's answer, if `extent` ends the field.
    #[inline(always)]
    pub(super) fn push_footer(&mut self, extent: &Extent) {
        if extent.ends_field() && !self.format.footer().is_empty() {
            self.text.push(self.format.footer());
        }
    }

    /// Appends the answer to a whole `detector` field, or keeps the counts of a band for the
    /// [`Joiner`].
    #[inline(always)]
    pub(super) fn push_tally(&mut self, extent: &Extent, tally: Tally) {
        self.push_heading(extent);
        if extent.is_whole() {
            let len = tally.write_line(self.text.room(Tally::MAX_LINE_LEN));
            self.text.advance(len);
        } else {
            let line_offset = if extent.ends_field() { Some(self.text.len()) } else { None };
            self.bands.push(BandTally { tally, line_offset });
        }
        self.push_footer(extent);
    }
}

/// Carries the counts of an unfinished `detector` field from one answer to the next.
#[derive(Default)]
pub(crate) struct Joiner {
    unfinished: Tally,
}

impl Joiner {
    /// Returns the complete text of `answer`. Answers must be given in input order.
    pub fn join(&mut self, answer: Answer) -> Buffer {
        let mut text = answer.text;
        // Each line that is inserted moves the places of the later ones.
        let mut inserted_len = 0;
        for band in answer.bands {
            self.unfinished += band.tally;
            if let Some(offset) = band.line_offset {
                let mut line = [0; Tally::MAX_LINE_LEN];
                let len = self.unfinished.write_line(&mut line);
                text.insert(offset + inserted_len, &line[..len]);
                inserted_len += len;
                self.unfinished = Tally::default();
            }
        }
        text
    }
}
