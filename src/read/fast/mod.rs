//! What a worker can learn about a chunk before the chunk in front of it has been read.
//!
//! The whole lines of a chunk take one of three [`Route`]s. The two fast routes here only accept
//! lines, and never report a fault. Any other lines go to the grammar.

mod hop;
mod marks;
mod normalise;
mod positions;
mod scan;

use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use self::hop::TinyFields;
use super::options::{Route, Rules};
use super::source::{Chunk, Claim};
use super::text::lines::{first_line_len, is_line_end, whole_lines_len};
use crate::compress::FrameDecoder;
use crate::model::field::Size;
use crate::pipeline::buffer::{Buffer, Pool};
use crate::simd::{SimdLevel, vectorized};

pub use normalise::drop_crs;
pub use positions::PairLine;
pub use scan::Scan;

/// A chunk's text, cut at its first and last line ends.
pub struct Scanned {
    /// The rest of a line that may have begun earlier.
    pub head: Fragment,
    /// Whole lines.
    pub body: Bytes,
    /// The start of a line that ends later.
    pub tail: Fragment,
    /// What the body holds, on a guess at where its first header is.
    pub scan: Option<ScannedLines>,
    /// The lines of the body, in a format that gives mines by position.
    pub pairs: Vec<PairLine>,
}

/// Whole lines that have passed the scan.
pub struct ScannedLines {
    pub route: Route,
    /// The lines themselves, or their normalised copy.
    pub text: Bytes,
    pub scan: Scan,
}

pub struct Fragment {
    pub text: Bytes,
    /// The length of the text before its line end, if that could be part of a canonical row.
    pub row_len: Option<usize>,
}

/// What the workers of one job share.
#[derive(Clone)]
pub struct Scanner {
    pub rules: Rules,
    pub simd: SimdLevel,
    /// The buffers for text, and those for its marks.
    pub pool: Pool,
    bitmaps: Pool,
    /// This table takes time to build, so it is only used for a text longer than `short_text`.
    tiny_fields: Arc<OnceLock<Option<TinyFields>>>,
    short_text: usize,
    terminator: Option<Vec<u8>>,
}

impl Scanner {
    pub fn new(rules: Rules, simd: SimdLevel, chunk: usize) -> Self {
        let (pool, bitmaps, tiny_fields) = Default::default();
        let (short_text, terminator) = (chunk / 16, rules.format.header.terminator());
        Self { rules, simd, pool, bitmaps, tiny_fields, short_text, terminator }
    }

    /// Fetches a chunk's text and scans it. If that fails, the chunk is empty and ends the input.
    pub fn load(&self, chunk: Chunk<Claim>, decoder: &mut FrameDecoder) -> Chunk<Scanned> {
        let (text, end) = match chunk.content.fetch(decoder, &self.pool) {
            Ok(text) => (text, chunk.end),
            Err(error) => (Bytes::new(), Some(Err(error))),
        };
        Chunk { content: self.scan_chunk(text), end, progress: chunk.progress }
    }

    fn scan_chunk(&self, mut body: Bytes) -> Scanned {
        let head = self.fragment(body.split_to(first_line_len(&body)));
        let tail = self.fragment(body.split_off(self.body_len(&body)));
        let (scan, pairs) = match &self.rules.format.positions {
            None if self.rules.format.needs_grammar() => (None, Vec::new()),
            None => (self.scan_lines(&body, None), Vec::new()),
            Some(format) => {
                let allows_cr = !self.rules.is_canonical();
                (
                    None,
                    vectorized!(self.simd, simd => positions::find(simd, &body, format, allows_cr)),
                )
            }
        };
        Scanned { head, body, tail, scan, pairs }
    }

    fn fragment(&self, text: Bytes) -> Fragment {
        let len = text.iter().rposition(|byte| !is_line_end(byte)).map_or(0, |last| last + 1);
        let rows = self.rules.format.rows;
        let is_part_of_row = vectorized!(self.simd, _simd => rows.is_part_of_row(&text[..len]));
        Fragment { text, row_len: is_part_of_row.then_some(len) }
    }

    /// The length of the whole lines in `text`, less a last terminator, which would fail the scan.
    pub fn body_len(&self, text: &[u8]) -> usize {
        let lines = &text[..whole_lines_len(text)];
        let strip = |zeros: &Vec<u8>| lines.trim_ascii_end().strip_suffix(zeros.trim_ascii_end());
        match self.terminator.as_ref().and_then(strip) {
            Some(before) if before.last().is_none_or(is_line_end) => before.len(),
            _ => lines.len(),
        }
    }

    /// Scans `body` as it is, and failing that a normalised copy. `due` is the rows that a field
    /// begun earlier still lacks, and `None` guesses them.
    pub fn scan_lines(&self, body: &Bytes, due: Option<Size>) -> Option<ScannedLines> {
        let as_is = self.scan(body, due).map(|scan| ScannedLines {
            route: Route::Scan,
            text: body.clone(),
            scan,
        });
        if as_is.is_some() || self.rules.is_canonical() {
            return as_is;
        }
        let scan_copy = |normalise: &dyn Fn(&mut Buffer) -> Option<u64>| {
            let mut text = self.pool.take();
            let lines = normalise(&mut text).filter(|_| *text != **body)?;
            let scan = Scan { lines, ..self.scan(&text, due)? };
            Some(ScannedLines { route: Route::Normalise, text: text.freeze(), scan })
        };
        let (simd, spaced) = (self.simd, self.rules.format.rows.spaced);
        let is_crlf = matches!(body[..], [.., last, b'\r', b'\n'] if self.may_end_line(last));
        scan_copy(&|copy| is_crlf.then(|| drop_crs(simd, body, copy))?).or_else(|| {
            scan_copy(&|copy| Some(normalise::drop_separators(simd, body, spaced, copy)))
        })
    }

    /// Whether `byte` can be the last before the line feed in canonical text.
    fn may_end_line(&self, byte: u8) -> bool {
        self.rules.format.rows.has(byte) || byte.is_ascii_digit()
    }
}
