//! Cutting text into lines, numbered as an editor shows them.
//!
//! A line ends with LF, CR LF, CR CR LF or a lone CR. [`LineCounter::cut`] is the only code that
//! knows this rule. Other code knows only that nothing of a line end comes after an LF.

use crate::model::error::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LineEnd {
    Lf,
    /// Any line end that starts with CR.
    Cr,
    /// The input ends here.
    #[default]
    None,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Without its line end.
    pub text: &'a [u8],
    pub number: u64,
    pub end: LineEnd,
}

pub(crate) fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Cuts lines without looking ahead, so that a slow stream never has to wait for an LF after a CR.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineCounter {
    /// The number of the next line.
    pub next: u64,
    /// The one or two CRs just passed, which an LF may still follow.
    open_crs: u8,
}

impl LineCounter {
    pub fn starting_at(next: u64) -> Self {
        Self { next, open_crs: 0 }
    }

    /// Takes the next line off `text`, or else leaves the start of a line whose end has not come.
    pub fn cut<'a>(&mut self, text: &mut &'a [u8]) -> Option<Line<'a>> {
        let (line, end) = if self.finish_line_end(text) {
            (&[][..], LineEnd::Cr)
        } else {
            let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text)?);
            (*text, self.open_crs) = (&rest[1..], u8::from(rest[0] == b'\r'));
            (line, if rest[0] == b'\r' { LineEnd::Cr } else { LineEnd::Lf })
        };
        self.next += 1;
        Some(Line { text: line, number: self.next - 1, end })
    }

    /// Takes the rest of the last line's end off `text`. Returns true if a second CR turns out to
    /// end an empty line of its own.
    fn finish_line_end(&mut self, text: &mut &[u8]) -> bool {
        loop {
            self.open_crs = match (self.open_crs, text.first()) {
                (0, _) | (_, None) => return false,
                (_, Some(b'\n')) => 0,
                (1, Some(b'\r')) => 2,
                (crs, Some(_)) => {
                    self.open_crs = crs - 1;
                    return crs == 2;
                }
            };
            *text = &text[1..];
        }
    }

    /// Passes over `count` whole lines that someone else has read, and returns the number of the
    /// first. No LF may stand first in them.
    pub fn skip(&mut self, count: u64) -> u64 {
        self.next += count + u64::from(std::mem::take(&mut self.open_crs) == 2);
        self.next - count
    }

    /// Takes the rest of the last line's end off `text` at once, for a caller that has looked ahead.
    /// It returns whether that line end, having started with CR, went on to an LF.
    pub fn take_line_feed(&mut self, text: &mut &[u8]) -> bool {
        let (mut counter, mut rest) = (*self, *text);
        let went_on =
            !counter.finish_line_end(&mut rest) && text[..text.len() - rest.len()].ends_with(b"\n");
        *text = if went_on { rest } else { text };
        self.open_crs = 0;
        went_on
    }
}

/// The lines of a whole text.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    pub rest: &'a [u8],
    counter: LineCounter,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8], first_number: u64) -> Self {
        Self { rest: text, counter: LineCounter::starting_at(first_number) }
    }

    /// Passes over the next `len` bytes, which are `count` whole lines that the scan has read.
    pub fn pass_over(&mut self, len: usize, count: u64) {
        self.rest = &self.rest[len..];
        self.counter.skip(count);
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        self.counter.cut(&mut self.rest).or_else(|| {
            // At the end of the text, a second CR has ended a line too.
            let end = if self.rest.is_empty() { LineEnd::Cr } else { LineEnd::None };
            let is_line = std::mem::take(&mut self.counter.open_crs) == 2 || !self.rest.is_empty();
            is_line.then(|| Line {
                text: std::mem::take(&mut self.rest),
                number: self.counter.next,
                end,
            })
        })
    }
}

/// The length of the first line of `text`, with enough after it that no line end is cut in two.
pub(crate) fn first_line_len(text: &[u8]) -> usize {
    let len = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
    let crs = text[len..].iter().take_while(|&&byte| byte == b'\r').count();
    len + crs + usize::from(text.get(len + crs) == Some(&b'\n'))
}

/// The length of the lines in `text` whose ends are surely complete.
pub(crate) fn whole_lines_len(text: &[u8]) -> usize {
    let sure = &text[..text.len() - text.iter().rev().take_while(|&&byte| byte == b'\r').count()];
    memchr::memrchr2(b'\n', b'\r', sure).map_or(0, |last| last + 1)
}

/// Joins the lines that cross from one piece of text to the next.
pub(crate) struct LineJoiner {
    pub counter: LineCounter,
    /// The start of a line whose end has not come.
    pub partial: Vec<u8>,
}

impl LineJoiner {
    pub fn new() -> Self {
        Self { counter: LineCounter::starting_at(1), partial: Vec::new() }
    }

    /// Hands `each` the lines that end in `text` until it returns a result, and keeps the rest.
    pub fn feed<T>(
        &mut self,
        mut text: &[u8],
        mut each: impl FnMut(Line) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        while let Some(line) = self.counter.cut(&mut text) {
            let result = if self.partial.is_empty() {
                each(line)
            } else {
                self.partial.extend_from_slice(line.text);
                each(Line { text: &self.partial, ..line })
            };
            self.partial.clear();
            if !matches!(result, Ok(None)) {
                return result;
            }
        }
        self.partial.extend_from_slice(text);
        Ok(None)
    }

    /// The last line, if the input has ended without a line end.
    pub fn last(&self) -> Option<Line<'_>> {
        Lines::new(&self.partial, self.counter.next).next()
    }
}
