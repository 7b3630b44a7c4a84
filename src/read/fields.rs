//! The fields of a text in memory, one at a time.

use std::borrow::Cow;

use super::detect::Detection;
use super::grammar::{Event, Expect, Grammar, Rules, Strictness};
use super::lines::{Counter, Line};
use super::syntax;
use crate::error::Error;
use crate::field::Size;
use crate::format::Format;

/// An iterator over the fields of a text, which borrow from it.
///
/// It accepts what a [`Solver`](crate::Solver) does, except compressed and UTF-16 input, and passes
/// over warnings. It ends after its first error.
///
/// ```
/// use fieldsweep::{Fields, Format};
///
/// let mut fields = Fields::new(b"2 3\r\n* . .\r\n..*\r\n0 0\r\n", Format::Uva);
/// let field = fields.next().unwrap()?;
/// assert_eq!((field.number(), field.rows(), field.cols()), (1, 2, 3));
/// assert_eq!(field.cells().collect::<Vec<_>>(), [&b"*.."[..], &b"..*"[..]]);
/// assert!(fields.next().is_none());
/// # Ok::<(), fieldsweep::Error>(())
/// ```
pub struct Fields<'a> {
    lines: Lines<'a>,
    grammar: Grammar,
    finished: bool,
}

/// One field of [`Fields`], already checked.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    number: u64,
    size: Size,
    format: Format,
    /// The lines after the header.
    text: &'a [u8],
}

struct Lines<'a> {
    rest: &'a [u8],
    counter: Counter,
}

impl<'a> Lines<'a> {
    fn new(rest: &'a [u8]) -> Self {
        Self { rest, counter: Counter::starting_at(1) }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        self.counter
            .cut(&mut self.rest)
            .or_else(|| self.counter.last(std::mem::take(&mut self.rest)))
    }
}

impl<'a> Fields<'a> {
    /// Reads `input` in `format`, or with `None` in the format that it shows.
    pub fn new(input: &'a [u8], format: impl Into<Option<Format>>) -> Self {
        let format = format.into().unwrap_or_else(|| {
            let mut detection = Detection::new();
            let choice = input.chunks(4096).find_map(|piece| detection.feed(piece.to_vec().into()));
            choice.unwrap_or_else(|| detection.finish()).format
        });
        let grammar =
            Grammar::new(Rules { format, strictness: Strictness::Lenient, limit: Size::MAX });
        Self { lines: Lines::new(input), grammar, finished: false }
    }

    /// The format, given or detected.
    pub fn format(&self) -> Format {
        self.grammar.rules.format
    }

    fn read_field(&mut self) -> Result<Option<Field<'a>>, Error> {
        let mut open = None;
        while self.grammar.expect != Expect::Nothing
            && let Some(line) = self.lines.next()
        {
            if let Event::Header(size) = self.grammar.line(line)? {
                open = Some(Field {
                    number: self.grammar.fields,
                    size,
                    format: self.format(),
                    text: self.lines.rest,
                });
            } else if let Some(field) = open.filter(|_| self.grammar.expect == Expect::Header) {
                let text = &field.text[..field.text.len() - self.lines.rest.len()];
                return Ok(Some(Field { text, ..field }));
            }
        }
        self.grammar.finish().map(|()| None)
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<Field<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let next = self.read_field().transpose();
        self.finished = !matches!(next, Some(Ok(_)));
        next
    }
}

impl std::iter::FusedIterator for Fields<'_> {}

impl std::fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fields").field("format", &self.format()).finish_non_exhaustive()
    }
}

impl<'a> Field<'a> {
    /// Its place in the input, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        // The rows are in memory, so their number fits.
        self.size.rows as usize
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.size.cols
    }

    /// Each row as one ASCII byte per cell. A row that is written so is borrowed from the input.
    pub fn cells(&self) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let Self { format, size, .. } = *self;
        let rows =
            Lines::new(self.text).map(syntax::content).filter(|text| !syntax::is_blank(text));
        rows.filter_map(move |text| {
            if syntax::are_cells(text, format) {
                return Some(Cow::Borrowed(text));
            }
            let mut cells = Vec::new();
            syntax::row(text, format, size.cols, &mut cells).ok().map(|()| Cow::Owned(cells))
        })
    }
}
