//! The fields of a text in memory, which borrow their rows from it.
//!
//! [`Fields`] checks the text as every job does: a chunk at a time with the scan, and a line at a
//! time with the grammar where the scan declines. It only adds a note of where each field's rows
//! start. A [`Field`] holds that place, and decodes its rows when asked for them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::Reader;
use super::fast::{Scan, Scanner};
use super::options::{ReadOptions, Route};
use super::source::{Input, is_encoded};
use super::text::grammar::{Completed, Expect, Grammar, HeaderPlace};
use super::text::lines::{Line, Lines};
use super::text::syntax;
use crate::model::batch::Slice;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Description, Format};

/// An iterator over the fields of a text in memory, which borrow their rows from it.
///
/// It reads any format in which the rows are written out, and accepts the same text as a
/// [`Solver`](crate::Solver). Warnings are ignored. Its memory does not grow with the input.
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
///
/// # Errors
///
/// The iterator ends after its first error. If the text is malformed, it yields the fields before
/// the fault, and then the error that a `Solver` gives.
///
/// The first item is an error if there are no rows to borrow: the input is compressed or UTF-16,
/// or the format gives mines by position. [`Solver::fields`](crate::Solver::fields) reads those.
pub struct Fields<'a> {
    format: Format,
    /// This is `None` if the input was refused, and once the iteration has ended.
    finder: Option<FieldFinder<'a>>,
    /// Why the input was refused, until that has been yielded.
    refusal: Option<Error>,
}

impl<'a> Fields<'a> {
    /// Reads `input` in `format`, or with `None` in the format that it shows.
    pub fn new(input: &'a [u8], format: impl Into<Option<Format>>) -> Self {
        let options = ReadOptions { format: format.into(), threads: 1, ..ReadOptions::default() };
        Self::with_options(input, options)
    }

    /// Lets tests choose the chunk size and the SIMD level.
    pub(crate) fn with_options(input: &'a [u8], options: ReadOptions) -> Self {
        let stated_format = options.format.unwrap_or(Format::Uva);
        match FieldFinder::new(input, options) {
            Ok(finder) => Self { format: finder.format, finder: Some(finder), refusal: None },
            Err(error) => Self { format: stated_format, finder: None, refusal: Some(error) },
        }
    }

    /// The format, given or detected.
    pub fn format(&self) -> Format {
        self.format
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<Field<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(finder) = &mut self.finder else { return self.refusal.take().map(Err) };
        let last_item = match finder.next_field() {
            Ok(Some(field)) => return Some(Ok(field)),
            Ok(None) => None,
            Err(fault) => Some(Err(finder.explain(fault))),
        };
        self.finder = None;
        last_item
    }
}

impl std::iter::FusedIterator for Fields<'_> {}

impl fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fields").field("format", &self.format).finish_non_exhaustive()
    }
}

/// Checks a text from start to end, and finds the first row of each field.
struct FieldFinder<'a> {
    input: &'a [u8],
    options: ReadOptions,
    format: Format,
    scanner: Scanner,
    grammar: Grammar,
    /// The lines that neither the scan nor the grammar has read.
    unread: Lines<'a>,
    /// The lines from the first row of the field that is being read.
    from_first_row: Lines<'a>,
    /// The offset at which the scan is next tried. The grammar reads the lines before it.
    next_scan_at: usize,
    /// The whole fields of the last scan that are still to be yielded, and the text that it read.
    scanned_fields: std::vec::IntoIter<Slice>,
    scanned_text: &'a [u8],
    fields_yielded: u64,
}

impl<'a> FieldFinder<'a> {
    fn new(input: &'a [u8], options: ReadOptions) -> Result<Self, Error> {
        require_rows_to_borrow(input, options.format)?;
        let reader = Reader::open(Input::slice(input), &options)?;
        let format = reader.format();
        let scanner = reader.scanner;
        let lines = Lines::new(input, 1);
        Ok(Self {
            input,
            options,
            format,
            grammar: Grammar::new(scanner.rules),
            scanner,
            unread: lines,
            from_first_row: lines,
            next_scan_at: 0,
            scanned_fields: Vec::new().into_iter(),
            scanned_text: b"",
            fields_yielded: 0,
        })
    }

    /// Reads on to the end of the next field. Returns `None` at the end of the input.
    fn next_field(&mut self) -> Result<Option<Field<'a>>, Error> {
        loop {
            if let Some(slice) = self.scanned_fields.next() {
                let lines = Lines::new(&self.scanned_text[slice.start as usize..], 1);
                return Ok(Some(self.number_field(slice.size(), lines)));
            }
            let ended_field = if let Some((scan, len)) = self.scan_chunk() {
                if self.format.description().header.is_bare() {
                    self.accept_scan_of_bare_fields(scan, len)?
                } else {
                    self.accept_scan(scan, len)
                }
            } else if let Some(line) = self.unread.next() {
                self.read_line(line)?
            } else {
                return self.finish();
            };
            if ended_field.is_some() {
                return Ok(ended_field);
            }
        }
    }

    /// Scans the whole lines of the next chunk, and returns the scan with their length in bytes.
    /// If the scan declines them, the whole chunk is left to the grammar.
    fn scan_chunk(&mut self) -> Option<(Scan, usize)> {
        let rest = self.unread.rest;
        let offset = self.input.len() - rest.len();
        // The scan of one-line fields makes a copy, whose offsets are not those of the input.
        let is_one_line = self.format.description().header.is_on_field_line;
        let is_scannable = !is_one_line && self.grammar.can_accept_scan();
        if offset < self.next_scan_at || !is_scannable {
            return None;
        }

        // The line feed of a CR LF that the grammar has begun would pass for a blank line.
        if self.input[..offset].ends_with(b"\r") {
            return None;
        }

        let chunk = &rest[..rest.len().min(self.options.tuning.chunk_len)];
        let body = &chunk[..self.scanner.body_len(chunk)];
        if !body.is_empty() {
            // A normalised copy is of no use here, since its offsets are not those of the input.
            let scan = self.scanner.scan(body, Some(self.grammar.max_lead()));
            if let Some(scan) = scan.and_then(|scan| scan.fitted_to(&self.grammar)) {
                self.options.log_route(Route::Scan);
                return Some((scan, body.len()));
            }
            self.options.log_route(Route::Grammar);
        }
        self.next_scan_at = offset + chunk.len();
        None
    }

    /// Passes over the `len` bytes that `scan` has checked. Returns the field that began before
    /// them, if they end it.
    fn accept_scan(&mut self, scan: Scan, len: usize) -> Option<Field<'a>> {
        let text = self.unread.rest;
        self.unread.pass_over(len, scan.lines);

        let mut ended_field = None;
        if let Expect::Rows { size, .. } = self.grammar.expect {
            self.grammar.accept_rows(scan.lead.rows);
            if self.grammar.open_field().is_none() {
                ended_field = Some(self.number_field(size, self.from_first_row));
            }
        }

        let open = scan.open;
        scan.accept_whole_fields(&mut self.grammar);
        self.add_whole_fields(text, scan);

        if let Some(open) = open {
            // Only an error needs the header's place, and `explain` supplies that.
            self.grammar.accept_header(open.header, HeaderPlace::default());
            self.grammar.accept_rows(open.present.rows);
            self.from_first_row = Lines::new(&text[open.start..], 1);
        } else if !self.grammar.is_between_rows() {
            self.from_first_row = self.unread;
        }
        ended_field
    }

    /// As [`FieldFinder::accept_scan`], where blank lines end the fields.
    fn accept_scan_of_bare_fields(
        &mut self,
        scan: Scan,
        len: usize,
    ) -> Result<Option<Field<'a>>, Error> {
        let text = self.unread.rest;
        let first_line = self.unread.pass_over(len, scan.lines);
        let ended_size = scan.accept_bare_fields(&mut self.grammar, first_line)?;
        let ended_field = ended_size.map(|size| self.number_field(size, self.from_first_row));
        if let Some(open) = scan.open {
            self.from_first_row = Lines::new(&text[open.start..], 1);
        }
        self.add_whole_fields(text, scan);
        Ok(ended_field)
    }

    /// Keeps the fields that lie wholly in the `text` of a scan, to be yielded.
    fn add_whole_fields(&mut self, text: &'a [u8], scan: Scan) {
        self.scanned_fields = scan.fields.into_iter();
        self.scanned_text = text;
    }

    /// Sends a line through the grammar, and returns the field that it ends, if any.
    fn read_line(&mut self, line: Line) -> Result<Option<Field<'a>>, Error> {
        let completed = self.grammar.read_line(line)?;
        if self.grammar.is_between_rows() {
            return Ok(None);
        }
        let from_first_row = std::mem::replace(&mut self.from_first_row, self.unread);
        match completed {
            Some(
                Completed::Row(size) | Completed::BareField(size) | Completed::OneLineField(size),
            ) => Ok(Some(self.number_field(size, from_first_row))),
            Some(Completed::BareRow | Completed::Positions(_)) | None => Ok(None),
        }
    }

    /// Handles the end of the input, which also ends a field that has no header.
    fn finish(&mut self) -> Result<Option<Field<'a>>, Error> {
        if let Some(size) = self.grammar.end_bare_field()? {
            return Ok(Some(self.number_field(size, self.from_first_row)));
        }
        self.grammar.finish()?;
        Ok(None)
    }

    /// Makes the next field to be yielded.
    fn number_field(&mut self, size: Size, lines: Lines<'a>) -> Field<'a> {
        self.fields_yielded += 1;
        Field { number: self.fields_yielded, size, format: self.format, lines }
    }

    /// The error that any job gives for `fault`. A job's reader also suggests other formats that
    /// would fit, so the input is read once more with one.
    fn explain(&self, fault: Error) -> Error {
        let result =
            Reader::open(Input::slice(self.input), &self.options).and_then(Reader::check_all);
        result.err().unwrap_or(fault)
    }
}

/// Refuses an input whose rows do not lie in its bytes.
fn require_rows_to_borrow(input: &[u8], format: Option<Format>) -> Result<(), Error> {
    const HELP: &str = "`Solver::fields` reads any input in any format";
    if let Some(format) = format
        && format.description().positions.is_some()
    {
        let message =
            format!("{format} gives mines by position, so `Fields` has no rows to borrow");
        return Err(Error::usage(message).with_help(HELP));
    }
    if is_encoded(input) {
        let message = "found compressed or UTF-16 input, expected plain text";
        return Err(Error::input(message).on_line(1).with_help(HELP));
    }
    Ok(())
}

/// One field of [`Fields`], already checked.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    number: u64,
    size: Size,
    format: Format,
    /// The lines from the field's first row on. They go on past its last row.
    lines: Lines<'a>,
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

    /// Each row, as one ASCII byte per cell.
    ///
    /// A row is borrowed if the input has it in just that form. It is a copy if its line also has
    /// separators or look-alike characters, or lacks spaces that are cells.
    pub fn cells(&self) -> impl Iterator<Item = Cow<'a, [u8]>> + use<'a> {
        let format = self.format.description();
        let cols = self.cols();
        let rows_per_line = if format.header.is_on_field_line { self.rows() } else { 1 };
        let lines = self.lines.map(syntax::content).filter(|text| holds_cells(text, format));
        let rows = lines.flat_map(move |text| {
            let cells = cells_of_line(text, format, rows_per_line * cols);
            (0..rows_per_line).map(move |row| part_of(&cells, row * cols..(row + 1) * cols))
        });
        rows.take(self.rows())
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("number", &self.number)
            .field("size", &self.size)
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}

/// Whether a line within a field holds cells. Where a space is a cell, even an empty line does.
fn holds_cells(text: &[u8], format: &Description) -> bool {
    !syntax::is_blank(text) || (format.has_space_cell() && syntax::has_only_separators(text))
}

/// The `count` cells of a line that has been checked.
fn cells_of_line<'a>(line: &'a [u8], format: &Description, count: usize) -> Cow<'a, [u8]> {
    let text = &line[syntax::start_of_cells(line, format)..];
    if text.len() == count && format.rows.are_cells(text) {
        return Cow::Borrowed(text);
    }
    let mut cells = Vec::new();
    // The grammar has accepted this line, so this cannot fail.
    _ = syntax::read_cells(text, format, count, &mut cells);
    // Only a row in which spaces are cells can be short.
    cells.resize(count, b' ');
    Cow::Owned(cells)
}

/// A range of `cells`, which is borrowed from the input if they are.
fn part_of<'a>(cells: &Cow<'a, [u8]>, range: Range<usize>) -> Cow<'a, [u8]> {
    match cells {
        Cow::Borrowed(cells) => Cow::Borrowed(&cells[range]),
        Cow::Owned(cells) => Cow::Owned(cells[range].to_vec()),
    }
}
