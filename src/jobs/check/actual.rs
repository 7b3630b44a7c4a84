//! The output under judgement, read as a stream.

use crate::error::Error;
use crate::read::Stream;

const READ: usize = 64 << 10;
/// A line is held up to this much past its expected length. A longer one is wrong in any case.
const SLACK: usize = 1 << 20;
const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Lf,
    Cr,
    /// The output ends here.
    None,
    /// The line goes on, too far to hold.
    Overlong,
}

#[derive(Clone, Debug)]
pub(super) struct Written {
    /// Without its line end.
    pub text: Vec<u8>,
    pub ending: Ending,
    pub number: u64,
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl Written {
    pub fn indent(&self) -> usize {
        self.text.iter().take_while(|byte| is_space(byte)).count()
    }

    pub fn trimmed(&self) -> &[u8] {
        let text = &self.text[self.indent()..];
        &text[..text.len() - text.iter().rev().take_while(|byte| is_space(byte)).count()]
    }

    pub fn is_blank(&self) -> bool {
        self.ending != Ending::Overlong && self.trimmed().is_empty()
    }

    pub fn reads(&self, expected: &[u8]) -> bool {
        self.ending != Ending::Overlong && self.trimmed() == expected
    }
}

pub(super) struct Actual<'a> {
    stream: Stream<'a>,
    name: Option<String>,
    /// The unread bytes are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The line last read. Its memory is used again.
    pub line: Written,
}

impl<'a> Actual<'a> {
    pub fn new(stream: Stream<'a>, name: Option<String>) -> Self {
        let line = Written { text: Vec::new(), ending: Ending::None, number: 0 };
        Self { stream, name, buffer: Vec::new(), start: 0, end: 0, line }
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
                    count => self.end += count,
                }
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }

    pub fn skip_bom(&mut self) -> Result<bool, Error> {
        self.skip(BOM)
    }

    /// Passes over `expected` if exactly that comes next.
    pub fn skip(&mut self, expected: &[u8]) -> Result<bool, Error> {
        let same = self.peek(expected.len())?.starts_with(expected);
        if same {
            self.start += expected.len();
            self.line.number += memchr::memchr_iter(b'\n', expected).count() as u64;
        }
        Ok(same)
    }

    /// Reads the next line, where one of `expected_len` is due. False at the end of the output.
    pub fn advance(&mut self, expected_len: usize) -> Result<bool, Error> {
        self.line.text.clear();
        self.line.number += 1;
        self.line.ending = loop {
            if self.peek(1)?.is_empty() {
                break Ending::None;
            } else if self.line.text.len() > expected_len + SLACK {
                break Ending::Overlong;
            }
            let unread = &self.buffer[self.start..self.end];
            let len = memchr::memchr2(b'\n', b'\r', unread).unwrap_or(unread.len());
            self.line.text.extend_from_slice(&unread[..len]);
            self.start += len;
            match unread.get(len) {
                None => {}
                Some(b'\n') => {
                    self.start += 1;
                    break Ending::Lf;
                }
                Some(_) => {
                    self.start += match self.peek(3)? {
                        [_, b'\r', b'\n', ..] => 3,
                        [_, b'\n', ..] => 2,
                        _ => 1,
                    };
                    break Ending::Cr;
                }
            }
        };
        Ok(self.line.ending != Ending::None || !self.line.text.is_empty())
    }
}
