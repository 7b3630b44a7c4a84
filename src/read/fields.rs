//! The fields of a text in memory, one at a time.

use std::borrow::Cow;

use super::text::grammar::{Expect, Grammar, Rules};
use super::text::guess::Guesser;
use super::text::lines::Lines;
use super::text::syntax;
use crate::error::Error;
use crate::field::Size;
use crate::format::{Format, FormatChoice, FormatSpec};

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
    format: FormatSpec,
    grammar: Grammar,
    /// How the iteration ends, once that is known. An error is handed out once.
    end: Option<Result<(), Error>>,
}

/// One field of [`Fields`], already checked.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    number: u64,
    size: Size,
    format: FormatSpec,
    /// The lines after the header.
    text: &'a [u8],
}

impl<'a> Fields<'a> {
    /// Reads `input` in `format`, or with `None` in the format that it shows.
    pub fn new(input: &'a [u8], format: impl Into<Option<Format>>) -> Self {
        match format.into().map(|format| FormatChoice::from(format).spec()).transpose() {
            Ok(format) => Self::of_spec(input, format),
            Err(error) => Self { end: Some(Err(error)), ..Self::of_spec(b"", None) },
        }
    }

    pub(crate) fn of_spec(input: &'a [u8], format: Option<FormatSpec>) -> Self {
        let format = format.unwrap_or_else(|| {
            let mut guesser = Guesser::new();
            input
                .chunks(4096)
                .chain([&[][..]])
                .find_map(|piece| guesser.feed(piece))
                .map_or(FormatSpec::UVA, |guess| guess.format)
        });
        Self {
            lines: Lines::new(input, 1),
            format,
            grammar: Grammar::new(Rules::lenient(format.description())),
            end: None,
        }
    }

    /// The format, given or detected.
    pub fn format(&self) -> Format {
        Format::of(self.format)
    }

    fn read_field(&mut self) -> Result<Option<Field<'a>>, Error> {
        let mut body = self.lines.rest;
        while self.grammar.expect != Expect::Nothing
            && let (before, Some(line)) = (self.lines.rest, self.lines.next())
        {
            let was_open = self.grammar.open_field().is_some();
            let event = self.grammar.line(line)?;
            if !was_open {
                body = if self.grammar.rules.format.header.is_empty() {
                    before
                } else {
                    self.lines.rest
                };
            }
            if let Some(event) = event.filter(|_| self.grammar.open_field().is_none()) {
                let text = &body[..body.len() - self.lines.rest.len()];
                return Ok(Some(Field {
                    number: self.grammar.fields,
                    size: event.size(),
                    format: self.format,
                    text,
                }));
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
    /// Mines that are given by position are drawn with the format's two cells.
    pub fn cells(&self) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let (format, size) = (self.format.description(), self.size);
        let mut lines =
            Lines::new(self.text, 1).map(syntax::content).filter(|text| !syntax::is_blank(text));
        let mut mines = Vec::new();
        if let Some(positions) = &format.positions {
            let numbers = lines.by_ref().filter_map(|text| syntax::numbers(text, 2, true).ok());
            mines.extend(numbers.map(|found| {
                positions.reorder([0, 1].map(|index| found.values[index] - positions.origin))
            }));
            mines.sort_unstable_by(|a, b| b.cmp(a));
        }
        (0..size.rows).map(move |row| {
            let mut cells = Vec::new();
            match lines.next() {
                Some(text) if format.rows.are_cells(text) => return Cow::Borrowed(text),
                Some(text) => drop(syntax::row(text, format.rows, size.cols, &mut cells)),
                None => cells.resize(size.cols, format.rows.safe),
            }
            while let Some([_, col]) = mines.pop_if(|mine| mine[0] == row) {
                cells[col as usize] = format.rows.mine;
            }
            Cow::Owned(cells)
        })
    }
}
