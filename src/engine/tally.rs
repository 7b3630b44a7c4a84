//! Answers under construction, and the bomb counts that bands add up to.

use std::ops::AddAssign;

use crate::model::batch::{Batch, Extent, Piece};
use crate::model::field::write_decimal;
use crate::model::format::AnswerFormat;
use crate::pipeline::buffer::Buffer;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub detected: u64,
    pub undetected: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.detected += more.detected;
        self.undetected += more.undetected;
    }
}

impl Tally {
    const LONGEST_LINE: usize = 42;

    #[inline(always)]
    fn write(self, line: &mut [u8]) -> usize {
        let space = write_decimal(self.detected, line);
        line[space] = b' ';
        let end = space + 1 + write_decimal(self.undetected, &mut line[space + 1..]);
        line[end] = b'\n';
        end + 1
    }
}

/// The answer to one batch. A [`Joiner`] turns it into text.
pub(crate) struct Answer {
    pub(super) text: Buffer,
    pub(super) format: &'static AnswerFormat,
    heading: Vec<u8>,
    bands: Vec<BandTally>,
}

struct BandTally {
    tally: Tally,
    /// Where the field's line belongs in the text, if this is its last band.
    line_at: Option<usize>,
}

impl Answer {
    pub(super) fn new(text: Buffer, format: &'static AnswerFormat) -> Self {
        Self { text, format, heading: Vec::new(), bands: Vec::new() }
    }

    /// The text so far, which a [`Joiner`] may add to.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Writes what stands above a field's answer, if `extent` starts the field.
    #[inline(always)]
    pub(super) fn begin(&mut self, extent: &Extent) {
        if self.format.has_heading() && extent.starts_field() {
            self.heading.clear();
            self.format.write_heading(extent.number, &mut self.heading);
            self.text.push(&self.heading);
        }
    }

    /// Writes what stands below a field's answer, if `extent` ends the field.
    #[inline(always)]
    pub(super) fn end(&mut self, extent: &Extent) {
        if extent.ends_field() && !self.format.footing().is_empty() {
            self.text.push(self.format.footing());
        }
    }

    /// Writes the answers to `batch` from their `rows`, which have one byte for each cell.
    pub(super) fn push_expanded(&mut self, batch: &Batch, mut rows: &[u8]) {
        let mut expanded = Vec::new();
        for Piece { extent, .. } in batch.pieces() {
            let line_end = usize::from(!self.format.spaced && extent.cols.end == extent.size.cols);
            let len =
                extent.own_in_text().len() * (extent.cols.len() * self.format.pitch() + line_end);
            expanded.clear();
            self.format.expand(
                rows.split_off(..len).unwrap_or_default(),
                extent.ends_field(),
                &mut expanded,
            );
            self.begin(&extent);
            self.text.push(&expanded);
            self.end(&extent);
        }
    }

    #[inline(always)]
    pub(super) fn push_tally(&mut self, extent: &Extent, tally: Tally) {
        self.begin(extent);
        if extent.is_whole() {
            let len = tally.write(self.text.room(Tally::LONGEST_LINE));
            self.text.advance(len);
        } else {
            self.bands
                .push(BandTally { tally, line_at: extent.ends_field().then(|| self.text.len()) });
        }
        self.end(extent);
    }
}

/// Carries the counts of an unfinished field from one answer to the next, in input order.
#[derive(Default)]
pub(crate) struct Joiner {
    so_far: Tally,
}

impl Joiner {
    pub fn join(&mut self, Answer { mut text, bands, .. }: Answer) -> Buffer {
        let mut inserted = 0;
        for band in bands {
            self.so_far += band.tally;
            if let Some(at) = band.line_at {
                let mut line = [0; Tally::LONGEST_LINE];
                let len = std::mem::take(&mut self.so_far).write(&mut line);
                text.insert(at + inserted, &line[..len]);
                inserted += len;
            }
        }
        text
    }
}
