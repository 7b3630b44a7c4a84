//! Cutting text into lines, numbered as an editor shows them.

use bytes::{Buf, Bytes, BytesMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Lf,
    /// CR, CR LF or CR CR LF.
    Cr,
    /// The input ends here.
    None,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Without its line end.
    pub text: &'a [u8],
    pub number: u64,
    pub ending: Ending,
}

pub(super) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Counts lines without looking ahead, so that a slow stream never has to wait for an LF.
///
/// A CR ends its line at once, and an LF after it is passed over. CR CR LF therefore yields a blank
/// line too, whose number is taken back when the LF comes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    /// The number of the next line.
    pub next: u64,
    trailing_crs: usize,
}

impl Counter {
    pub fn starting_at(next: u64) -> Self {
        Self { next, trailing_crs: 0 }
    }

    /// Takes the next complete line off `text`, or else leaves the start of an incomplete one.
    pub fn cut<'a>(&mut self, text: &mut &'a [u8]) -> Option<Line<'a>> {
        if self.trailing_crs > 0 && text.first() == Some(&b'\n') {
            self.next -= u64::from(self.trailing_crs > 1);
            self.trailing_crs = 0;
            *text = &text[1..];
        }
        let end = memchr::memchr2(b'\n', b'\r', text);
        if end != Some(0) && !text.is_empty() {
            self.trailing_crs = 0;
        }
        let (line, rest) = text.split_at(end?);
        let ending = if rest[0] == b'\n' { Ending::Lf } else { Ending::Cr };
        self.trailing_crs = if ending == Ending::Cr { self.trailing_crs.min(1) + 1 } else { 0 };
        self.next += 1;
        *text = &rest[1..];
        Some(Line { text: line, number: self.next - 1, ending })
    }

    /// The line that `rest` makes when the input ends after it.
    pub fn last<'a>(&self, rest: &'a [u8]) -> Option<Line<'a>> {
        (!rest.is_empty()).then_some(Line { text: rest, number: self.next, ending: Ending::None })
    }

    /// Passes over `text`, which someone else found to be `count` whole lines.
    pub fn skip(&mut self, text: &[u8], count: u64) {
        self.next += count;
        self.trailing_crs = text.iter().rev().take(2).take_while(|&&byte| byte == b'\r').count();
    }
}

/// A line that keeps its text alive.
pub(super) struct OwnedLine {
    /// With the first byte of its line end.
    pub bytes: Bytes,
    number: u64,
    ending: Ending,
}

impl OwnedLine {
    pub fn line(&self) -> Line<'_> {
        let len = self.bytes.len() - usize::from(self.ending != Ending::None);
        Line { text: &self.bytes[..len], number: self.number, ending: self.ending }
    }
}

/// Joins the lines that cross from one piece of text to the next.
pub(super) struct LineFeed {
    pub counter: Counter,
    partial: BytesMut,
    /// The next joined line is likely to be as long as the last, so room is made for it at once.
    last_joined: usize,
}

impl LineFeed {
    pub fn new() -> Self {
        Self { counter: Counter::starting_at(1), partial: BytesMut::new(), last_joined: 0 }
    }

    /// The start of a line whose end has not come.
    pub fn partial(&self) -> &[u8] {
        &self.partial
    }

    /// Takes the next line off `text`. Without one, it keeps all that is left.
    pub fn next(&mut self, text: &mut Bytes) -> Option<OwnedLine> {
        let mut rest = &text[..];
        let line = self.counter.cut(&mut rest);
        let taken = text.len() - rest.len();
        let Some(Line { text: piece, number, ending }) = line else {
            if self.partial.is_empty() && !rest.is_empty() {
                self.partial.reserve(self.last_joined);
            }
            self.partial.extend_from_slice(rest);
            text.clear();
            return None;
        };
        let mut bytes = text.slice(taken - piece.len() - 1..taken);
        text.advance(taken);
        if !self.partial.is_empty() {
            self.partial.extend_from_slice(&bytes);
            self.last_joined = self.partial.len();
            bytes = std::mem::take(&mut self.partial).freeze();
        }
        Some(OwnedLine { bytes, number, ending })
    }

    /// The last line, if it has no line end.
    pub fn finish(&mut self) -> Option<OwnedLine> {
        let Line { number, ending, .. } = self.counter.last(&self.partial)?;
        Some(OwnedLine { bytes: std::mem::take(&mut self.partial).freeze(), number, ending })
    }
}
