//! The output that is being judged, read as a stream of lines.

use super::whitespace::Compare;
use crate::compress::{SIGNATURE_LEN, foreign_file};
use crate::model::error::Error;
use crate::pipeline::buffer::Pool;
use crate::read::{LineCounter, LineEnd, Stream, drop_crs};
use crate::simd::{SimdLevel, are_equal};

const READ: usize = 64 << 10;
/// A line is held up to this much past its expected length. A longer one is wrong in any case.
const SLACK: usize = 1 << 20;
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug, Default)]
pub(super) struct ActualLine {
    /// Without its line end.
    pub text: Vec<u8>,
    pub number: u64,
    pub end: LineEnd,
    /// Whether a line end that starts with CR goes on to an LF, and whether it has two CRs.
    pub has_line_feed: bool,
    pub has_two_crs: bool,
    /// The line goes on, too far to hold.
    pub is_overlong: bool,
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The spaces before a line's text, that text, and the spaces after it.
pub(super) fn split_spaces(line: &[u8]) -> [&[u8]; 3] {
    let (text, after) =
        line.split_at(line.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1));
    let (before, text) = text.split_at(text.iter().take_while(|byte| is_space(byte)).count());
    [before, text, after]
}

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(is_space).filter(|word| !word.is_empty())
}

impl ActualLine {
    pub fn trimmed(&self) -> &[u8] {
        split_spaces(&self.text)[1]
    }

    /// Whether it is `cells`, with nothing after them but spaces.
    pub fn has_cells(&self, cells: &[u8]) -> bool {
        !self.is_overlong
            && self.text.strip_prefix(cells).is_some_and(|rest| rest.iter().all(is_space))
    }

    pub fn is_blank(&self) -> bool {
        !self.is_overlong && self.trimmed().is_empty()
    }
}

pub(super) struct Actual<'a> {
    stream: Stream<'a>,
    name: Option<String>,
    simd: SimdLevel,
    compare: Compare,
    pool: Pool,
    /// The bytes read from the stream.
    read: u64,
    /// The unread bytes are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    counter: LineCounter,
    /// The line last read. Its memory is used again.
    pub line: ActualLine,
    /// That line was only looked at, and is also the next.
    pub is_line_unread: bool,
}

impl<'a> Actual<'a> {
    pub fn new(
        stream: Stream<'a>,
        name: Option<String>,
        simd: SimdLevel,
        compare: Compare,
    ) -> Self {
        let (pool, counter) = (Pool::default(), LineCounter::starting_at(1));
        Self {
            stream,
            name,
            simd,
            compare,
            pool,
            read: 0,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            counter,
            line: ActualLine::default(),
            is_line_unread: false,
        }
    }

    /// The unread bytes: at least `len`, unless the output ends first.
    fn peek(&mut self, len: usize) -> Result<&[u8], Error> {
        if self.end - self.start < len {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            let wanted = len.max(READ);
            if self.buffer.len() < wanted {
                self.buffer.resize(wanted, 0);
            }
            while self.end < len {
                let read = self.stream.read(&mut self.buffer[self.end..wanted]);
                match read.map_err(|error| error.in_file(self.name.as_deref()))? {
                    0 => break,
                    count => (self.end, self.read) = (self.end + count, self.read + count as u64),
                }
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// An archive is no answer, right or wrong.
    pub fn refuse_archive(&mut self) -> Result<(), Error> {
        let error = foreign_file(self.peek(SIGNATURE_LEN)?);
        error.map_or(Ok(()), |error| Err(error.in_file(self.name.as_deref())))
    }

    /// Fails if what has been read so far came from a damaged gzip member or zstd frame.
    pub fn verify(&mut self) -> Result<(), Error> {
        self.stream.verify(self.read).map_err(|error| error.in_file(self.name.as_deref()))
    }

    /// Takes a CR for a space if only spaces follow it on its line, as a judge does that cuts lines
    /// at LF alone. The current line must have ended with that CR.
    pub fn join_rest_of_line(&mut self) -> Result<(), Error> {
        let rest = self.peek(READ)?;
        let spaces = rest.iter().take_while(|&byte| is_space(byte) || *byte == b'\r').count();
        if let None | Some(b'\n') = rest.get(spaces) {
            self.start += rest.len().min(spaces + 1);
            self.line.has_line_feed = true;
        }
        Ok(())
    }

    pub fn skip_bom(&mut self) -> Result<bool, Error> {
        let has_bom = self.peek(BOM.len())?.starts_with(BOM);
        self.start += if has_bom { BOM.len() } else { 0 };
        Ok(has_bom)
    }

    /// Passes over the `lines` lines of `expected` if just those come next, or with `allow_crs` if
    /// they come with CR LF.
    pub fn skip(&mut self, expected: &[u8], lines: usize, allow_crs: bool) -> Result<bool, Error> {
        let (simd, mut plain, with_crs) = (self.simd, self.pool.take(), expected.len() + lines);
        let len = if self.is_line_unread {
            return Ok(false);
        } else if allow_crs
            && let Some(text) = self.peek(with_crs)?.get(..with_crs)
            && drop_crs(simd, text, &mut plain).is_some()
            && are_equal(simd, &plain, expected)
        {
            with_crs
        } else if let Some(text) = self.peek(expected.len())?.get(..expected.len())
            && are_equal(simd, text, expected)
        {
            expected.len()
        } else {
            return Ok(false);
        };
        self.start += len;
        if lines > 0 {
            self.counter.skip(lines as u64);
            self.line.text.clear();
        }
        Ok(true)
    }

    /// Reads the next line, where one of `expected_len` is due. False at the end of the output.
    pub fn advance(&mut self, expected_len: usize) -> Result<bool, Error> {
        if std::mem::take(&mut self.is_line_unread) {
            return Ok(true);
        }
        let longest = expected_len + SLACK;
        let mut wanted = 1;
        loop {
            let has_ended = self.peek(wanted)?.len() < wanted;
            let (unread, mut counter) = (&self.buffer[self.start..self.end], self.counter);
            let mut rest = unread;
            let line = counter.cut(&mut rest);
            // A line end is up to three bytes long, so two more must have come after its first.
            if !has_ended && line.map_or(unread.len() <= longest, |_| rest.len() < 2) {
                wanted = if line.is_some() {
                    unread.len() + 1
                } else {
                    (2 * unread.len()).min(longest + 1)
                };
                continue;
            }
            let text = line.map_or(rest, |line| line.text);
            let starts_with_cr = rest.starts_with(b"\r");
            let line_feed = counter.take_line_feed(&mut rest);
            self.line.has_two_crs = line_feed && starts_with_cr;
            self.line.text.clear();
            self.line.text.extend_from_slice(&text[..text.len().min(longest + 1)]);
            self.compare.replace_other_spaces(&mut self.line.text);
            self.line.number = self.counter.next;
            (self.line.end, self.line.has_line_feed) =
                (line.map_or(LineEnd::None, |line| line.end), line_feed);
            self.line.is_overlong = text.len() > longest;
            (self.start, self.counter) =
                (if line.is_some() { self.end - rest.len() } else { self.end }, counter);
            return Ok(line.is_some() || !text.is_empty());
        }
    }
}
