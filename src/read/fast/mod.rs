//! What a worker can learn about a chunk before the chunk in front of it has been read.
//!
//! The whole lines of a chunk take one of three [`Route`]s. The first two only ever say that the
//! lines are right. Whatever they cannot vouch for is left to the grammar.

mod hop;
pub(crate) mod normalise;
mod positions;
mod scan;

use std::sync::OnceLock;

use bytes::Bytes;

use self::hop::TinyFields;
use super::text::grammar::Rules;
use super::text::lines::{first_line_len, is_line_end, whole_lines_len};
use crate::field::Size;
use crate::io::buffer::Pool;
use crate::io::simd::{SimdLevel, vectorized};

pub(super) use positions::PairLine;
pub(super) use scan::{Scan, Scanner};

/// How the whole lines of a chunk were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// They were scanned where they lay.
    Scan,
    /// They were copied as canonical text, which was scanned.
    Normalise,
    /// They went through the grammar one by one, which is far slower.
    Grammar,
}

/// A chunk's text, cut at its first and last line ends.
pub(super) struct Prepared {
    /// The rest of a line that may have begun earlier.
    pub head: Fragment,
    /// Whole lines, and what was found in them.
    pub body: Bytes,
    pub found: Found,
    /// The start of a line that ends later.
    pub tail: Fragment,
}

pub(super) struct Fragment {
    pub text: Bytes,
    /// Whether all before its line end could be a stretch of a canonical row.
    pub is_part_of_row: bool,
}

pub(super) enum Found {
    Rows(Candidate),
    Positions(Vec<PairLine>),
}

/// Text that, if it passes a scan, is canonical and means what the body does.
pub(super) struct Candidate {
    pub text: Bytes,
    /// The result of a scan that guessed where the first header is.
    pub scan: Option<Scan>,
    /// The number of lines in the body, if `text` is a normalised copy of it.
    pub body_lines: Option<u64>,
}

/// What the workers of one job share.
pub(super) struct Preparer {
    pub rules: Rules,
    pub simd: SimdLevel,
    pub pool: Pool,
    terminator: Option<Vec<u8>>,
    /// This table is made only for a text longer than the second value, where it pays.
    tiny_fields: (OnceLock<Option<TinyFields>>, usize),
}

impl Preparer {
    pub fn new(rules: Rules, simd: SimdLevel, chunk: usize) -> Self {
        let terminator = rules.format.header.terminator();
        Self {
            rules,
            simd,
            pool: Pool::default(),
            terminator,
            tiny_fields: (OnceLock::new(), chunk / 16),
        }
    }

    pub fn prepare(&self, mut body: Bytes, scanner: &mut Scanner) -> Prepared {
        let head = self.fragment(body.split_to(first_line_len(&body)));
        let tail = self.fragment(body.split_off(self.body_len(&body)));
        let found = match &self.rules.format.positions {
            Some(format) => Found::Positions(positions::find(
                self.simd,
                &body,
                format,
                self.rules.is_canonical(),
            )),
            None => Found::Rows(self.candidate(&body, scanner)),
        };
        Prepared { head, body, found, tail }
    }

    fn fragment(&self, text: Bytes) -> Fragment {
        let cells =
            &text[..text.len() - text.iter().rev().take_while(|byte| is_line_end(byte)).count()];
        let rows = self.rules.format.rows;
        Fragment {
            is_part_of_row: vectorized!(self.simd, _simd => rows.is_part_of_row(cells)),
            text,
        }
    }

    /// The length of the whole lines in `text`, less a last terminator, which would fail the scan.
    fn body_len(&self, text: &[u8]) -> usize {
        let lines = &text[..whole_lines_len(text)];
        match self
            .terminator
            .as_ref()
            .and_then(|zeros| lines.trim_ascii_end().strip_suffix(zeros.trim_ascii_end()))
        {
            Some(before) if before.last().is_none_or(is_line_end) => before.len(),
            _ => lines.len(),
        }
    }

    /// Scans `body` as it is, and failing that a normalised copy.
    pub fn candidate(&self, body: &Bytes, scanner: &mut Scanner) -> Candidate {
        let mut guess = |text: Bytes, body_lines| Candidate {
            scan: self.scan(&text, None, scanner),
            text,
            body_lines,
        };
        let as_is = guess(body.clone(), None);
        if as_is.scan.is_some() || body.is_empty() || self.rules.is_canonical() {
            return as_is;
        }
        let rows = self.rules.format.rows;
        if matches!(body[..], [.., last, b'\r', b'\n'] if rows.has(last) || last.is_ascii_digit()) {
            let mut text = self.pool.take();
            let lines = normalise::drop_crs(self.simd, body, &mut text);
            if let Some(plain) = lines
                .map(|lines| guess(text.freeze(), Some(lines)))
                .filter(|plain| plain.scan.is_some())
            {
                return plain;
            }
        }
        let mut text = self.pool.take();
        let lines = normalise::drop_separators(self.simd, body, rows.spaced, &mut text);
        // If nothing changed, it may only be the guess that was wrong.
        if *text == **body { as_is } else { guess(text.freeze(), Some(lines)) }
    }

    /// Scans `text`, which starts with `lead`: the rows of a field begun earlier. `None` guesses them.
    pub fn scan(&self, text: &[u8], lead: Option<Size>, scanner: &mut Scanner) -> Option<Scan> {
        let (table, worthwhile) = &self.tiny_fields;
        let tiny = (text.len() > *worthwhile)
            .then(|| table.get_or_init(|| TinyFields::new(self.rules)).as_ref());
        scanner.scan(self.simd, text, self.rules, tiny.flatten(), lead)
    }
}
