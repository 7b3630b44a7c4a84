//! The fields of a text in memory, one at a time.

use std::borrow::Cow;

use super::options::{ReadOptions, Rules};
use super::text::grammar::{Expect, Grammar};
use super::text::guess::{Guesser, choose_format};
use super::text::lines::Lines;
use super::text::syntax;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Format;

/// An iterator over the fields of a text, which borrow from it.
///
/// It accepts what a [`Solver`](crate::Solver) does, except compressed and UTF-16 input, and passes
/// over warnings. It ends after its first error. [`Solver::fields`](crate::Solver::fields) reads any
/// input in any format.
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
    format: Format,
    grammar: Grammar,
    /// How the iteration ends, once that is known. An error is handed out once.
    end: Option<Result<(), Error>>,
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

fn detect_format(input: &[u8]) -> Result<Format, Error> {
    let mut guesser = Guesser::new();
    let mut pieces = input.chunks(4096).chain([&[][..]]);
    match pieces.find_map(|piece| guesser.feed(piece)) {
        Some(guess) if guess.needs_choice() => Err(choose_format(Vec::new())),
        Some(guess) => Ok(guess.format),
        None => Ok(Format::Uva),
    }
}

impl<'a> Fields<'a> {
    /// Reads `input` in `format`, or with `None` in the format that it shows.
    pub fn new(input: &'a [u8], format: impl Into<Option<Format>>) -> Self {
        let chosen = match format.into() {
            Some(format) => Ok(format),
            None => detect_format(input),
        };
        let format = *chosen.as_ref().unwrap_or(&Format::Uva);
        let grammar = Grammar::new(Rules::new(format.description(), &ReadOptions::default()));
        Self { lines: Lines::new(input, 1), format, grammar, end: chosen.err().map(Err) }
    }

    /// The format, given or detected.
    pub fn format(&self) -> Format {
        self.format
    }

    fn read_field(&mut self) -> Result<Option<Field<'a>>, Error> {
        let mut body = self.lines.rest;
        while let Some(line) = self.lines.next() {
            match (self.grammar.line(line)?, self.grammar.expect) {
                (None, Expect::Rows { seen: 0, .. }) => body = self.lines.rest,
                (Some(size), Expect::Header(_)) => {
                    let (number, text) =
                        (self.grammar.fields, &body[..body.len() - self.lines.rest.len()]);
                    return Ok(Some(Field { number, size, format: self.format, text }));
                }
                _ => {}
            }
        }
        self.grammar.finish().map(|()| None)
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<Field<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(end) = &mut self.end {
            return std::mem::replace(end, Ok(())).err().map(Err);
        }
        let next = self.read_field().transpose();
        self.end = (!matches!(next, Some(Ok(_)))).then_some(Ok(()));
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
        self.size.rows.try_into().unwrap_or(usize::MAX)
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.size.cols
    }

    /// Each row as one ASCII byte per cell. A row that is written so is borrowed from the input.
    pub fn cells(&self) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let (format, cols) = (self.format.description().rows, self.size.cols);
        let lines = Lines::new(self.text, 1).map(syntax::content);
        lines.filter(|text| !syntax::is_blank(text)).map(move |text| {
            if format.are_cells(text) {
                return Cow::Borrowed(text);
            }
            let mut cells = Vec::new();
            // The grammar has read this row, so it cannot fail.
            let _ = syntax::row(text, format, cols, &mut cells);
            Cow::Owned(cells)
        })
    }
}
