//! Cutting text into lines, numbered as an editor shows them.
//!
//! A line ends with LF, CR LF, CR CR LF or a lone CR. [`LineCounter`] is the only code that knows
//! this rule. Other code knows only that an LF is always the last byte of a line end.

/// How a line ends.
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
    /// The text, without its line end.
    pub text: &'a [u8],
    /// Lines count from 1.
    pub number: u64,
    pub end: LineEnd,
}

pub(crate) fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Cuts and numbers the lines of a text that arrives in pieces.
///
/// It yields a line at the first byte of its line end, so that a slow stream never has to wait for
/// an LF after a CR. The rest of the line end is dropped when the next line is asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineCounter {
    /// The number of the next line.
    pub next_line_number: u64,
    /// How many CRs have just been passed, which an LF may still follow. It is at most 2.
    open_crs: u8,
}

impl LineCounter {
    pub fn starting_at(next_line_number: u64) -> Self {
        Self { next_line_number, open_crs: 0 }
    }

    /// Takes the next line off the front of `text`. If no line ends in `text`, it returns `None`
    /// and leaves the start of that line in `text`.
    pub fn cut_line<'a>(&mut self, text: &mut &'a [u8]) -> Option<Line<'a>> {
        let has_found_empty_line = self.finish_line_end(text);
        if has_found_empty_line {
            return Some(self.number_line(b"", LineEnd::Cr));
        }

        let len = memchr::memchr2(b'\n', b'\r', text)?;
        let (line, rest) = text.split_at(len);
        *text = &rest[1..];
        if rest[0] == b'\r' {
            self.open_crs = 1;
            Some(self.number_line(line, LineEnd::Cr))
        } else {
            Some(self.number_line(line, LineEnd::Lf))
        }
    }

    /// The line that the end of the input completes, if there is one. `rest` is what
    /// [`LineCounter::cut_line`] has left.
    fn cut_last<'a>(&mut self, rest: &'a [u8]) -> Option<Line<'a>> {
        let open_crs = std::mem::take(&mut self.open_crs);
        if !rest.is_empty() {
            Some(self.number_line(rest, LineEnd::None))
        } else if open_crs == 2 {
            // No LF has followed the two CRs, so the second ends an empty line.
            Some(self.number_line(b"", LineEnd::Cr))
        } else {
            None
        }
    }

    fn number_line<'a>(&mut self, text: &'a [u8], end: LineEnd) -> Line<'a> {
        let line = Line { text, number: self.next_line_number, end };
        self.next_line_number += 1;
        line
    }

    /// Takes the rest of the last line's end off `text`. Returns true if a second CR turns out to
    /// end an empty line of its own.
    fn finish_line_end(&mut self, text: &mut &[u8]) -> bool {
        while self.open_crs > 0
            && let Some(&byte) = text.first()
        {
            match byte {
                b'\n' => self.open_crs = 0,
                b'\r' if self.open_crs == 1 => self.open_crs = 2,
                _ => {
                    // The first CR was a lone one. An LF may still complete a second.
                    self.open_crs -= 1;
                    return self.open_crs == 1;
                }
            }
            *text = &text[1..];
        }
        false
    }

    /// Whether an empty line may be due, which only the next byte will show. It is so after two
    /// CRs.
    pub fn may_owe_empty_line(&self) -> bool {
        self.open_crs == 2
    }

    /// Passes over `count` whole lines that other code has read, and returns the number of the
    /// first. Their text must not start with the LF of an earlier line end.
    pub fn skip(&mut self, count: u64) -> u64 {
        if self.may_owe_empty_line() {
            // No LF has followed the two CRs, so the second ended an empty line.
            self.next_line_number += 1;
        }
        self.open_crs = 0;
        let first = self.next_line_number;
        self.next_line_number += count;
        first
    }

    /// Completes the last line's end at once, for a caller that has read ahead. If its CR goes on
    /// to an LF, this takes the rest of it off `text` and returns true.
    pub fn take_line_feed(&mut self, text: &mut &[u8]) -> bool {
        let mut rest = *text;
        let has_found_empty_line = self.finish_line_end(&mut rest);
        self.open_crs = 0;

        let taken = &text[..text.len() - rest.len()];
        let has_line_feed = !has_found_empty_line && taken.ends_with(b"\n");
        if has_line_feed {
            *text = rest;
        }
        has_line_feed
    }
}

/// An iterator over the lines of a whole text.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    /// The text that has not been yielded. It may start with the rest of a line end.
    pub rest: &'a [u8],
    counter: LineCounter,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8], first_number: u64) -> Self {
        Self { rest: text, counter: LineCounter::starting_at(first_number) }
    }

    /// Passes over the next `len` bytes, which are `count` whole lines that the scan has read.
    /// Returns the number of the first.
    pub fn pass_over(&mut self, len: usize, count: u64) -> u64 {
        self.rest = &self.rest[len..];
        self.counter.skip(count)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if let Some(line) = self.counter.cut_line(&mut self.rest) {
            return Some(line);
        }
        let rest = std::mem::take(&mut self.rest);
        self.counter.cut_last(rest)
    }
}

/// The length of the first line of `text`, with all the CRs after it and any LF after those. So
/// no line end is cut in two there.
pub(crate) fn first_line_len(text: &[u8]) -> usize {
    let mut len = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
    while text.get(len) == Some(&b'\r') {
        len += 1;
    }
    if text.get(len) == Some(&b'\n') {
        len += 1;
    }
    len
}

/// The length of the lines in `text` whose ends are surely complete. An LF may still follow a CR
/// at the end of `text`, so that line is left out.
pub(crate) fn whole_lines_len(text: &[u8]) -> usize {
    let trailing_crs = text.iter().rev().take_while(|&&byte| byte == b'\r').count();
    let settled = &text[..text.len() - trailing_crs];
    memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |last| last + 1)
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

    /// Calls `read_line` on each line that ends in `text`, and keeps the rest for the next call.
    /// It stops at the first `Some` that `read_line` returns, and returns that.
    pub fn feed<T>(
        &mut self,
        mut text: &[u8],
        mut read_line: impl FnMut(Line) -> Option<T>,
    ) -> Option<T> {
        while let Some(line) = self.counter.cut_line(&mut text) {
            let result = if self.partial.is_empty() {
                read_line(line)
            } else {
                self.partial.extend_from_slice(line.text);
                read_line(Line { text: &self.partial, ..line })
            };
            self.partial.clear();
            if result.is_some() {
                return result;
            }
        }
        self.partial.extend_from_slice(text);
        None
    }

    /// The line that the end of the input completes, if there is one.
    pub fn last_line(&self) -> Option<Line<'_>> {
        let mut counter = self.counter;
        counter.cut_last(&self.partial)
    }
}
