//! What a worker can learn about a stretch of input before the stretch in front has been read.

use bytes::Bytes;

use super::grammar::Rules;
use super::lines::is_line_end;
use super::scan::{self, Layout, Scanner};
use super::tidying;
use crate::field::Size;
use crate::io::buffer::Pool;
use crate::io::simd::SimdLevel;

/// Bytes of input, cut at their first and last line ends.
pub(super) struct Chunk {
    pub len: usize,
    /// The rest of a line that may have begun earlier. It takes every CR after that, and an LF after
    /// those, so that the body's lines can be counted on their own.
    pub head: Bytes,
    pub body: Option<Body>,
    /// The start of a line that ends later.
    pub tail: Bytes,
}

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

/// Whole lines.
pub(super) struct Body {
    pub raw: Bytes,
    /// `None` where some line has to be explained.
    pub candidate: Option<Candidate>,
}

/// Text that is canonical, and means what the body does, if it passes a scan.
pub(super) struct Candidate {
    pub text: Bytes,
    /// The result of a scan with a guessed lead.
    pub layout: Option<Layout>,
    /// The lines of the body, where some may have been dropped.
    pub raw_lines: Option<u64>,
    joined_pairs: Vec<usize>,
}

/// What the workers need to prepare chunks.
pub(super) struct Preparer {
    pub rules: Rules,
    pub simd: SimdLevel,
    pub pool: Pool,
}

impl Preparer {
    pub fn prepare(&self, mut bytes: Bytes, scanner: &mut Scanner) -> Chunk {
        let len = bytes.len();
        let first_end = memchr::memchr2(b'\n', b'\r', &bytes).unwrap_or(len);
        let line_ends = bytes[first_end..].iter().take_while(|&&byte| byte == b'\r').count();
        let line_ends = line_ends + usize::from(bytes.get(first_end + line_ends) == Some(&b'\n'));
        let head = bytes.split_to(first_end + line_ends);
        let tail = bytes.split_off(body_len(&bytes));
        let body = (!bytes.is_empty())
            .then(|| Body { candidate: self.candidate(&bytes, scanner), raw: bytes });
        Chunk { len, head, body, tail }
    }

    /// Tries the cheapest way first.
    fn candidate(&self, raw: &Bytes, scanner: &mut Scanner) -> Option<Candidate> {
        let mut guessed = |text: Bytes, raw_lines, joined_pairs| {
            let mut candidate = Candidate { text, layout: None, raw_lines, joined_pairs };
            let lead = scan::guess_lead(&candidate.text, self.rules.format.puzzle());
            candidate.layout = lead.and_then(|lead| self.scan(&candidate, lead, scanner));
            candidate
        };
        let as_is = guessed(raw.clone(), None, Vec::new());
        if as_is.layout.is_some() || self.rules.is_canonical() {
            return Some(as_is);
        }
        if let [.., last, b'\r', b'\n'] = raw[..]
            && self.rules.format.has_cell(last)
        {
            let mut text = self.pool.take();
            let paired = tidying::drop_crs(self.simd, raw, &mut text);
            let plain = paired.then(|| guessed(text.freeze(), None, Vec::new()));
            if let Some(plain) = plain.filter(|plain| plain.layout.is_some()) {
                return Some(plain);
            }
        }
        let narrowed = (!raw.is_ascii()).then(|| {
            let mut text = self.pool.take();
            tidying::narrow(self.simd, raw, &mut text);
            text
        });
        let raw = narrowed.as_deref().unwrap_or(raw);
        let mut text = self.pool.take();
        let lines = tidying::squeeze(self.simd, raw, &mut text);
        let squeezed = guessed(text.freeze(), Some(lines), Vec::new());
        if squeezed.layout.is_some() {
            return Some(squeezed);
        }
        drop(squeezed);
        let mut text = self.pool.take();
        let rewritten = tidying::rewrite(raw, self.rules.format, &mut text)?;
        Some(guessed(text.freeze(), Some(rewritten.lines), rewritten.joined_pairs))
    }

    pub fn scan(&self, candidate: &Candidate, lead: Size, scanner: &mut Scanner) -> Option<Layout> {
        let layout = scanner.scan(self.simd, &candidate.text, self.rules, lead)?;
        let starts_field = |at: &usize| {
            layout.fields.binary_search_by_key(at, |slice| slice.start as usize).is_ok()
                || layout.open.is_some_and(|open| open.start == *at)
        };
        (!candidate.joined_pairs.iter().any(starts_field)).then_some(layout)
    }
}

/// The length of the whole lines in `text`, less a last `0 0`, which would fail the scan.
fn body_len(text: &[u8]) -> usize {
    let line_start = |text: &[u8]| memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
    let lines = &text[..line_start(text)];
    match lines.trim_ascii_end().strip_suffix(b"0 0") {
        Some(before) if before.last().is_none_or(|&byte| is_line_end(byte)) => before.len(),
        _ => lines.len(),
    }
}
