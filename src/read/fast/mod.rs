//! What a worker can learn about a chunk before the chunk in front of it has been read.
//!
//! The whole lines of a chunk take one of three [`Route`]s. The two fast routes here only accept
//! lines, and never report a fault. Any lines that they decline go to the grammar.
//!
//! A chunk may start in the middle of a field. The rows before its first header are its *lead*. A
//! worker has to guess how many there are, and the stitcher scans again if the guess was wrong.
//! Bare and one-line fields need no guess, since a blank line or a line end shows where each ends.

mod found;
mod hop;
mod marks;
mod normalise;
mod one_line;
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
use crate::model::format::Description;
use crate::pipeline::buffer::{Buffer, Pool};
use crate::simd::{SimdLevel, vectorized};

pub use found::Scan;
pub use normalise::drop_crs;
pub use positions::PositionLine;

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
    /// has declined the body, or the format gives mines by position.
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
    /// The lines themselves, their normalised copy, or the rows of fields that stood on one line.
    /// The offsets in `scan` refer to this.
    pub text: Bytes,
    pub scan: Scan,
}

impl ScannedLines {
    /// Whether the scan found the lead that it would have found if it had been told `max_lead`.
    pub fn has_lead(&self, max_lead: Size, format: &Description) -> bool {
        // The lead of bare fields is no guess.
        if format.header.is_bare() {
            return true;
        }
        let found = self.scan.lead;
        let expected = scan::rows_within(max_lead, self.text.len(), format.rows);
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
        } else {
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
        if let Some(scanned) = self.scan_lines(body.clone(), max_lead) {
            return Some(scanned);
        }
        if self.rules.is_canonical() {
            return None;
        }

        if self.may_be_canonical_but_for_crs(body) {
            let mut copy = self.text_pool.take();
            if let Some(lines) = drop_crs(self.simd, body, &mut copy)
                && let Some(scanned) = self.scan_copy(body, copy, lines, max_lead)
            {
                return Some(scanned);
            }
        }

        // Blank lines end bare fields, and spaces may be cells. Neither can then be dropped.
        let format = self.rules.format;
        if format.header.is_bare() || format.has_space_cell() {
            return None;
        }
        let mut copy = self.text_pool.take();
        let lines = normalise::drop_separators(self.simd, body, format.rows, &mut copy);
        self.scan_copy(body, copy, lines, max_lead)
    }

    /// Whether `body` ends as canonical text would with CR LF. Among bare fields, that may be with
    /// a blank line.
    fn may_be_canonical_but_for_crs(&self, body: &[u8]) -> bool {
        let [.., last, b'\r', b'\n'] = *body else { return false };
        self.may_end_line(last) || self.rules.format.header.is_bare()
    }

    /// Scans `text` as it is. Fields that stand on one line are copied as rows.
    fn scan_lines(&self, text: Bytes, max_lead: Option<Size>) -> Option<ScannedLines> {
        if self.rules.format.header.is_on_field_line {
            let mut rows = self.text_pool.take();
            let scan = self.scan_one_line_fields(&text, &mut rows)?;
            return Some(ScannedLines { route: Route::Scan, text: rows.freeze(), scan });
        }
        let scan = self.scan(&text, max_lead)?;
        Some(ScannedLines { route: Route::Scan, text, scan })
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
        let ScannedLines { text, scan, .. } = self.scan_lines(copy.freeze(), max_lead)?;
        Some(ScannedLines { route: Route::Normalise, text, scan: Scan { lines, ..scan } })
    }

    /// Whether `byte` can be the last before the line feed in canonical text.
    fn may_end_line(&self, byte: u8) -> bool {
        self.rules.format.rows.is_cell(byte) || byte.is_ascii_digit()
    }
}
