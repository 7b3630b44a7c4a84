//! Reading the output that is being judged, in blocks where it is right and in lines where it is
//! not.

use super::line::{ActualLine, is_space};
use super::whitespace::Compare;
use crate::compress::{SIGNATURE_LEN, foreign_file_error};
use crate::model::error::Error;
use crate::pipeline::buffer::Pool;
use crate::read::{DecodedText, Input, LineCounter, LineEnd, drop_crs};
use crate::simd::{SimdLevel, are_equal};

/// Minimum size of the buffer that the stream is read into.
const MIN_BUFFER_LEN: usize = 64 << 10;

/// Maximum number of bytes that are held of a line, beyond its expected length. A longer line is
/// wrong in any case.
const MAX_EXCESS_LEN: usize = 1 << 20;

/// The longest line end is CR CR LF, so up to this many bytes of one follow its first.
const MAX_LINE_END_REST: usize = 2;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// The line ends that a block of the output may have, and still match the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockLineEnds {
    Lf,
    /// Either every line ends with LF, or every line with CR LF.
    LfOrCrLf,
}

/// The output that is being judged.
pub(super) struct ActualOutput<'a> {
    stream: DecodedText<'a>,
    /// The name of its file, for errors.
    name: Option<String>,
    simd: SimdLevel,
    compare: Compare,
    pool: Pool,
    /// How many bytes have been read from the stream.
    bytes_read: u64,
    /// The unread bytes are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    counter: LineCounter,
    /// The current line, which is the one last read. Its memory is reused for the next.
    pub line: ActualLine,
    /// Whether the current line has been put back, and so is also the next.
    pub is_line_put_back: bool,
}

impl<'a> ActualOutput<'a> {
    /// Opens `output`. It fails on an archive, which is neither a right answer nor a wrong one.
    pub fn open(output: Input<'a>, simd: SimdLevel, compare: Compare) -> Result<Self, Error> {
        let name = output.name.clone();
        let may_be_compressed = output.may_be_compressed;
        let mut actual = Self {
            stream: output.into_decoded_text()?,
            name,
            simd,
            compare,
            pool: Pool::default(),
            bytes_read: 0,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            counter: LineCounter::starting_at(1),
            line: ActualLine::default(),
            is_line_put_back: false,
        };
        if may_be_compressed && let Some(error) = foreign_file_error(actual.peek(SIGNATURE_LEN)?) {
            return Err(actual.name_error(error));
        }
        Ok(actual)
    }

    pub fn is_utf16(&self) -> bool {
        self.stream.is_utf16
    }

    /// Fails if what has been read so far came from a damaged gzip member or zstd frame.
    pub fn verify(&mut self) -> Result<(), Error> {
        self.stream.verify(self.bytes_read).map_err(|error| self.name_error(error))
    }

    /// Passes over a byte-order mark, and returns whether there was one.
    pub fn skip_bom(&mut self) -> Result<bool, Error> {
        let has_bom = self.peek(BOM.len())?.starts_with(BOM);
        if has_bom {
            self.start += BOM.len();
        }
        Ok(has_bom)
    }

    /// Passes over `expected`, which has `lines` lines, if just that comes next. Returns the
    /// number of bytes that it has passed over, if it did.
    ///
    /// This is the fast path, and the only one that a right output takes. It compares the block a
    /// vector at a time, and never looks for the ends of its lines.
    pub fn skip_block(
        &mut self,
        expected: &[u8],
        lines: usize,
        line_ends: BlockLineEnds,
    ) -> Result<Option<usize>, Error> {
        if self.is_line_put_back {
            return Ok(None);
        }
        let len_with_crs = expected.len() + lines;
        let allows_crs = line_ends == BlockLineEnds::LfOrCrLf;
        let len = if allows_crs && self.comes_next_with_crs(expected, len_with_crs)? {
            len_with_crs
        } else if self.comes_next(expected)? {
            expected.len()
        } else {
            return Ok(None);
        };

        self.start += len;
        if lines > 0 {
            self.counter.skip(lines as u64);
            self.line.text.clear();
        }
        Ok(Some(len))
    }

    /// Where the last `lines` lines start, in the block of `len` bytes that has just been skipped.
    pub fn offset_of_last_lines(&self, len: usize, lines: usize) -> u64 {
        let block = &self.buffer[self.start - len..self.start];
        let line_feed_above = memchr::memrchr_iter(b'\n', block).nth(lines);
        let start_in_block = line_feed_above.map_or(0, |line_feed| line_feed + 1);
        self.offset() - (len - start_in_block) as u64
    }

    /// The offset of the first unread byte in the decoded text.
    pub fn offset(&self) -> u64 {
        self.bytes_read - (self.end - self.start) as u64
    }

    fn comes_next(&mut self, expected: &[u8]) -> Result<bool, Error> {
        let simd = self.simd;
        let Some(text) = self.peek(expected.len())?.get(..expected.len()) else { return Ok(false) };
        Ok(are_equal(simd, text, expected))
    }

    /// Whether the next `len` bytes are `expected`, once their CRs are dropped.
    fn comes_next_with_crs(&mut self, expected: &[u8], len: usize) -> Result<bool, Error> {
        let simd = self.simd;
        let mut without_crs = self.pool.take();
        let Some(text) = self.peek(len)?.get(..len) else { return Ok(false) };
        let has_dropped_crs = drop_crs(simd, text, &mut without_crs).is_some();
        Ok(has_dropped_crs && are_equal(simd, &without_crs, expected))
    }

    /// Makes the next line the current one, where the answer has a line of `expected_len` bytes.
    /// Returns false at the end of the output.
    pub fn read_line(&mut self, expected_len: usize) -> Result<bool, Error> {
        if self.is_line_put_back {
            self.is_line_put_back = false;
            return Ok(true);
        }
        let max_len = expected_len + MAX_EXCESS_LEN;
        let mut wanted = 1;
        loop {
            let can_read_more = self.peek(wanted)?.len() >= wanted;
            let unread = &self.buffer[self.start..self.end];
            // The cut is tried on copies, since it is repeated if more has to be read.
            let mut counter = self.counter;
            let mut rest = unread;
            let (text, end) = match counter.cut_line(&mut rest) {
                Some(_) if can_read_more && rest.len() < MAX_LINE_END_REST => {
                    wanted = unread.len() + 1;
                    continue;
                }
                None if can_read_more && unread.len() <= max_len => {
                    wanted = (2 * unread.len()).min(max_len + 1);
                    continue;
                }
                Some(line) => (line.text, line.end),
                None => (std::mem::take(&mut rest), LineEnd::None),
            };
            let has_second_cr = rest.starts_with(b"\r");
            let has_line_feed = counter.take_line_feed(&mut rest);

            set_text(&mut self.line, text, max_len, self.compare);
            self.line.number = self.counter.next_line_number;
            self.line.offset = self.offset();
            self.line.end = end;
            self.line.has_line_feed = has_line_feed;
            self.line.has_two_crs = has_line_feed && has_second_cr;
            self.start = self.end - rest.len();
            self.counter = counter;
            return Ok(end != LineEnd::None || !text.is_empty());
        }
    }

    /// Makes the next [`ActualOutput::read_line`] give the current line again.
    pub fn put_line_back(&mut self) {
        self.is_line_put_back = true;
    }

    /// Extends the current line, which must have ended with a lone CR, to the next LF if only
    /// spaces and CRs come before that. A judge that cuts lines at LF alone sees all of those as
    /// spaces.
    pub fn join_rest_of_line(&mut self) -> Result<(), Error> {
        let unread = self.peek(MIN_BUFFER_LEN)?;
        let spaces = unread.iter().take_while(|&byte| is_space(byte) || *byte == b'\r').count();
        let joined_len = match unread.get(spaces) {
            Some(b'\n') => spaces + 1,
            None => spaces,
            Some(_) => return Ok(()),
        };
        self.start += joined_len;
        self.line.has_line_feed = true;
        Ok(())
    }

    /// The unread bytes. There are at least `len` of them, unless the output ends first.
    pub fn peek(&mut self, len: usize) -> Result<&[u8], Error> {
        if self.end - self.start < len {
            self.refill(len)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// Moves the unread bytes to the front of the buffer, and reads until there are `len` of them
    /// or the output ends.
    fn refill(&mut self, len: usize) -> Result<(), Error> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        self.start = 0;

        let capacity = len.max(MIN_BUFFER_LEN);
        if self.buffer.len() < capacity {
            self.buffer.resize(capacity, 0);
        }
        while self.end < len {
            let room = &mut self.buffer[self.end..capacity];
            let count = self.stream.read(room).map_err(|error| self.name_error(error))?;
            if count == 0 {
                break;
            }
            self.end += count;
            self.bytes_read += count as u64;
        }
        Ok(())
    }

    fn name_error(&self, error: Error) -> Error {
        error.in_file(self.name.as_deref())
    }
}

/// Copies `text` into `line` as `compare` sees it, but only up to one byte past `max_len`.
fn set_text(line: &mut ActualLine, text: &[u8], max_len: usize, compare: Compare) {
    line.is_overlong = text.len() > max_len;
    line.text.clear();
    line.text.extend_from_slice(&text[..text.len().min(max_len + 1)]);
    compare.replace_other_spaces(&mut line.text);
}
