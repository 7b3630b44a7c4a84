//! The second pass over an answer that has wide glyphs, or that stands on one line.
//!
//! An engine writes rows with one byte for each cell. If a glyph is wide, each of those bytes is
//! replaced by its text from a table. Otherwise the rows are only joined.

use super::answer::Answer;
use super::frame::AnswerFrame;
use super::headings::max_heading_room;
use crate::model::batch::{Batch, Extent, Run};
use crate::model::format::AnswerFormat;
use crate::model::format::one_line::{self, RowsToJoin};
use crate::pipeline::buffer::Buffer;
use crate::simd::{SimdLevel, vectorized};

/// Appends the answers to `batch` as they are printed. `rows` holds the same answers with one byte
/// for each cell, and without headings or footers.
pub(super) fn expand(batch: &Batch, mut rows: Buffer, level: SimdLevel, answer: &mut Answer) {
    // Rows are joined faster if some text follows them.
    rows.push(&[0; one_line::OVERRUN]);
    let format = answer.format;
    let glyphs = if format.widest_glyph() > 1 { Some(GlyphTable::new(format)) } else { None };
    let mut expander = Expander { format, glyphs, unread: &rows };

    vectorized!(level, _simd => {
        for run in &batch.runs {
            expander.push_run(run, answer);
        }
    });
}

struct Expander<'a> {
    format: &'static AnswerFormat,
    /// It is `None` if every glyph is one byte.
    glyphs: Option<GlyphTable>,
    /// The engine's rows, from the next piece on.
    unread: &'a [u8],
}

impl Expander<'_> {
    #[inline(always)]
    fn push_run(&mut self, run: &Run, answer: &mut Answer) {
        match run {
            Run::Fields { first, slices, .. } => {
                let mut frame = AnswerFrame::new(self.format, *first);
                let heading_room = max_heading_room(self.format);
                let text = &mut answer.text;
                for (slice, number) in slices.iter().zip(*first..) {
                    let heading_len = frame.write_heading(text.room(heading_room));
                    text.advance(heading_len);
                    self.push_cells(&Extent::whole(number, slice.size()), text);
                    let footer_len = frame.write_footer(text.room(1), 0);
                    text.advance(footer_len);
                }
            }
            Run::Band { extent, .. } => {
                answer.push_heading(extent);
                self.push_cells(extent, &mut answer.text);
                answer.push_footer(extent);
            }
            Run::Positions { .. } => {}
        }
    }

    /// Takes the cells of `extent` off the unread rows, and appends them as they are printed.
    #[inline(always)]
    fn push_cells(&mut self, extent: &Extent, text: &mut Buffer) {
        let size = extent.own_size();
        let spaced = self.format.spaced;
        let ends_row = extent.cols.end == extent.size.cols;
        // In a spaced row, the line feed takes the place of the last cell's space.
        let line_feed_len = if ends_row && !spaced { 1 } else { 0 };
        let len = size.rows as usize * (size.cols * self.format.pitch() + line_feed_len);

        if let Some(glyphs) = &self.glyphs {
            if extent.ends_field() {
                // The table joins the rows of a one-line answer, so it cannot end the last one.
                glyphs.push(&self.unread[..len - 1], text);
                text.push(b"\n");
            } else {
                glyphs.push(&self.unread[..len], text);
            }
        } else if ends_row {
            let rows = RowsToJoin { size, spaced, ends_field: extent.ends_field() };
            let joined_len = rows.join(self.unread, text.room(len + one_line::OVERRUN));
            text.advance(joined_len);
        } else {
            text.push(&self.unread[..len]);
        }
        self.unread = &self.unread[len..];
    }
}

/// The number of bytes that are replaced together. The length of their texts must fit in a `u8`.
const GROUP_LEN: usize = 8;
const _: () = assert!(GROUP_LEN * AnswerFormat::MAX_GLYPH_LEN <= u8::MAX as usize);

/// The room that is needed to write a padded text at any offset that fits in a `u8`.
const GROUP_ROOM: usize = u8::MAX as usize + AnswerFormat::MAX_GLYPH_LEN;

/// What is printed for each byte of an engine's rows.
struct GlyphTable {
    /// Each text is padded, so that it can be copied with one store. A glyph may fill all those
    /// bytes, so the lengths are kept apart.
    texts: [[u8; AnswerFormat::MAX_GLYPH_LEN]; 256],
    lens: [u8; 256],
    max_len: usize,
}

impl GlyphTable {
    fn new(format: &AnswerFormat) -> Self {
        let mut table = Self { texts: [[0; _]; _], lens: [0; _], max_len: format.widest_glyph() };
        for byte in 0..=u8::MAX {
            let text = format.printed_for(&byte);
            table.texts[usize::from(byte)][..text.len()].copy_from_slice(text);
            table.lens[usize::from(byte)] = text.len() as u8;
        }
        table
    }

    /// Appends the text for each byte of `rows`. It needs no wide vectors, so it need not be inlined
    /// into `vectorized!`.
    fn push(&self, rows: &[u8], text: &mut Buffer) {
        let room = text.room(rows.len() * self.max_len + GROUP_ROOM);
        let (groups, rest) = rows.as_chunks::<GROUP_LEN>();
        let mut written = 0;
        for group in groups {
            written += self.write_group(group, &mut room[written..]);
        }
        written += self.write_group(rest, &mut room[written..]);
        text.advance(written);
    }

    /// Writes the text for up to [`GROUP_LEN`] bytes at the start of `room`, and returns its length.
    /// Each text overwrites the padding of the last.
    #[inline(always)]
    fn write_group(&self, group: &[u8], room: &mut [u8]) -> usize {
        // No offset of one byte can pass the end of this room, so the loop needs no bounds checks.
        let room = &mut room[..GROUP_ROOM];
        let mut written: u8 = 0;
        for &byte in group {
            let padded = &self.texts[usize::from(byte)];
            room[usize::from(written)..][..padded.len()].copy_from_slice(padded);
            written += self.lens[usize::from(byte)];
        }
        usize::from(written)
    }
}
