//! What a worker can learn about a chunk before the chunk in front of it has been read.
//!
//! The whole lines of a chunk take one of three [`Route`]s. The two fast routes here only accept
//! lines, and never report a fault. Any lines that they decline go to the grammar.
//!
//! A chunk may start in the middle of a field. The rows before its first header are its *lead*. A
//! worker has to guess how many there are, and the stitcher scans again if the guess was wrong.

mod hop;
mod marks;
mod normalise;
mod positions;
mod scan;

use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use self::hop::TinyFields;
use super::options::{ReadRules, Route};
use super::source::{Chunk, Claim};
use super::text::lines::{first_line_len, is_line_end, whole_lines_len};
use crate::compress::FrameDecoder;
use crate::model::field::Size;
use crate::model::format::RowFormat;
use crate::pipeline::buffer::{Buffer, Pool};
use crate::simd::{SimdLevel, vectorized};

pub use normalise::drop_crs;
pub use positions::PositionLine;
pub use scan::Scan;

/// A chunk's text, cut at its first and last line ends.
pub struct ScannedChunk {
    /// The rest of a line that may have begun in an earlier chunk.
    pub head: Fragment,
    /// Whole lines.
    pub body: Bytes,
    /// The start of a line that ends in a later chunk. If the last whole line is the terminator,
    /// the tail starts with that.
    pub tail: Fragment,
    /// The fields in the body, on a guess at where its first header is. This is `None` if the scan
    /// has declined the body, or cannot read the format.
    pub body_scan: Option<ScannedLines>,
    /// The lines of the body, in a format that gives mines by position.
    pub position_lines: Vec<PositionLine>,
}

/// The text at one end of a chunk.
pub struct Fragment {
    pub text: Bytes,
    /// The length of the text before its line end, if that could be part of a canonical row.
    pub row_len: Option<usize>,
}

/// Whole lines that have passed the scan.
pub struct ScannedLines {
    pub route: Route,
    /// The lines themselves, or their normalised copy. The offsets in `scan` refer to this.
    pub text: Bytes,
    pub scan: Scan,
}

impl ScannedLines {
    /// Whether the scan found the lead that it would have found if it had been told `max_lead`.
    pub fn has_lead(&self, max_lead: Size, row_format: RowFormat) -> bool {
        let found = self.scan.lead;
        let expected = scan::rows_within(max_lead, self.text.len(), row_format);
        // A lead of no rows may have any width.
        found == expected || (found.rows == 0 && expected.rows == 0)
    }
}

/// What the workers of one job share, to read and scan its chunks.
#[derive(Clone)]
pub struct Scanner {
    pub rules: ReadRules,
    pub simd: SimdLevel,
    pub text_pool: Pool,
    bitmap_pool: Pool,
    /// This table takes time to build, so it is only used for a text that is longer than
    /// `max_len_without_table`. It is `None` for a format whose headers give no size.
    tiny_fields: Arc<OnceLock<Option<TinyFields>>>,
    max_len_without_table: usize,
    /// The canonical header of zeros, if the format can have one.
    terminator: Option<Vec<u8>>,
}

impl Scanner {
    pub fn new(rules: ReadRules, simd: SimdLevel, chunk_len: usize) -> Self {
        Self {
            rules,
            simd,
            text_pool: Pool::default(),
            bitmap_pool: Pool::default(),
            tiny_fields: Arc::default(),
            max_len_without_table: chunk_len / 16,
            terminator: rules.format.header.terminator(),
        }
    }

    /// Fetches a chunk's text and scans it. If fetching fails, the chunk is empty, and ends the
    /// input with that error.
    pub fn load(&self, chunk: Chunk<Claim>, decoder: &mut FrameDecoder) -> Chunk<ScannedChunk> {
        let Chunk { text: claim, end, progress } = chunk;
        match claim.fetch(decoder, &self.text_pool) {
            Ok(text) => Chunk { text: self.scan_chunk(text), end, progress },
            Err(error) => {
                Chunk { text: self.scan_chunk(Bytes::new()), end: Some(Err(error)), progress }
            }
        }
    }

    fn scan_chunk(&self, mut body: Bytes) -> ScannedChunk {
        let head = self.fragment(body.split_to(first_line_len(&body)));
        let tail = self.fragment(body.split_off(self.body_len(&body)));

        let rules = self.rules;
        let mut body_scan = None;
        let mut position_lines = Vec::new();
        if let Some(format) = &rules.format.positions {
            position_lines =
                vectorized!(self.simd, simd => positions::find(simd, &body, format, rules));
        } else if !rules.format.needs_grammar() {
            body_scan = self.scan_or_normalise(&body, None);
        }
        ScannedChunk { head, body, tail, body_scan, position_lines }
    }

    fn fragment(&self, text: Bytes) -> Fragment {
        let len = text.iter().rposition(|byte| !is_line_end(byte)).map_or(0, |last| last + 1);
        let rows = self.rules.format.rows;
        let is_part_of_row = vectorized!(self.simd, _simd => rows.is_part_of_row(&text[..len]));
        Fragment { text, row_len: is_part_of_row.then_some(len) }
    }

    /// The length of the whole lines in `text`. A terminator at their end is left out, since it
    /// would make the scan decline them all.
    pub fn body_len(&self, text: &[u8]) -> usize {
        let lines = &text[..whole_lines_len(text)];
        if let Some(terminator) = &self.terminator
            && let Some(before) = lines.trim_ascii_end().strip_suffix(terminator.trim_ascii_end())
            && before.last().is_none_or(is_line_end)
        {
            return before.len();
        }
        lines.len()
    }

    /// Scans `body` as it is, and failing that a normalised copy. `max_lead` is as for
    /// [`Scanner::scan`].
    pub fn scan_or_normalise(&self, body: &Bytes, max_lead: Option<Size>) -> Option<ScannedLines> {
        if let Some(scan) = self.scan(body, max_lead) {
            return Some(ScannedLines { route: Route::Scan, text: body.clone(), scan });
        }
        if self.rules.is_canonical() {
            return None;
        }

        let ends_in_crlf = matches!(body[..], [.., last, b'\r', b'\n'] if self.may_end_line(last));
        if ends_in_crlf {
            let mut copy = self.text_pool.take();
            if let Some(lines) = drop_crs(self.simd, body, &mut copy)
                && let Some(scanned) = self.scan_copy(body, copy, lines, max_lead)
            {
                return Some(scanned);
            }
        }

        let mut copy = self.text_pool.take();
        let lines = normalise::drop_separators(self.simd, body, self.rules.format.rows, &mut copy);
        self.scan_copy(body, copy, lines, max_lead)
    }

    /// Scans a normalised copy of `original`, which has this many `lines`.
    fn scan_copy(
        &self,
        original: &[u8],
        copy: Buffer,
        lines: u64,
        max_lead: Option<Size>,
    ) -> Option<ScannedLines> {
        // The scan has already declined the original.
        if *copy == *original {
            return None;
        }
        let scan = Scan { lines, ..self.scan(&copy, max_lead)? };
        Some(ScannedLines { route: Route::Normalise, text: copy.freeze(), scan })
    }

    /// Whether `byte` can be the last before the line feed in canonical text.
    fn may_end_line(&self, byte: u8) -> bool {
        self.rules.format.rows.is_cell(byte) || byte.is_ascii_digit()
    }
}
