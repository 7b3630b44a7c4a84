//! Which line may follow which.
//!
//! The grammar alone decides what an input means, and it finds every fault. The fast routes only
//! pass over text in which it would find no fault and no warning, and then tell it what they
//! passed with the methods in [`accept`].
//!
//! This file holds the grammar's state, and sends each line to one of these:
//!
//! - [`field`]: a header, and the rows or positions below it.
//! - [`bare`]: the rows of a field that has no header.
//! - [`one_line`]: a field that stands on one line.
//! - [`framing`]: titles, the count of fields, the terminator and whatever follows it.

mod accept;
mod bare;
mod field;
mod framing;
mod one_line;

use bytes::Bytes;

use self::bare::BareField;
use super::diagnose::{self, Preceding};
use super::lines::{Line, LineEnd, Lines};
use super::mines::MineList;
use super::syntax::{self, NotRow};
use crate::model::error::{Advice, Error, Warning};
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::{Framing, Header, PartialHeader};
use crate::read::options::{ReadRules, Strictness};

/// How many bytes of a header line are kept, which is enough for an excerpt.
const MAX_KEPT_HEADER_LEN: usize = 256;

/// What the next line that is not blank should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// The number of fields.
    Count,
    /// A line of a header. In a format without headers, a row takes its place.
    Header(PartialHeader),
    /// A row of a field of `size`, of which `seen` rows have been read.
    Rows { size: Size, seen: u64 },
    /// The position of a mine.
    Positions(Header),
    /// Nothing, since the terminator has been read.
    End,
}

/// What a line has completed, for the caller to collect.
#[derive(Clone, Copy, Debug)]
pub enum Completed {
    /// A row of a field of this size. It is in [`Grammar::new_cells`].
    Row(Size),
    /// A row of a bare field, whose size is not yet known. It is in [`Grammar::new_cells`].
    BareRow,
    /// A bare field, all of whose rows have come before.
    BareField(Size),
    /// A field on one line. All its cells are in [`Grammar::new_cells`].
    OneLineField(Size),
    /// A field that is given by positions. They are in [`Grammar::mines`].
    Positions(Size),
}

/// Where a header starts. The line is only looked up if an error has to point at it.
#[derive(Default)]
pub struct HeaderPlace {
    /// Whole lines, among which is the header.
    pub text: Bytes,
    /// The number of the first line of `text`.
    pub first_line: u64,
    /// How many lines come before the header in `text`.
    pub index: usize,
    /// Whether blank lines are among those. They are where a space is a cell, since they are rows.
    pub counts_blank_lines: bool,
}

impl HeaderPlace {
    fn of(line: Line) -> Self {
        let kept = &line.text[..line.text.len().min(MAX_KEPT_HEADER_LEN)];
        Self { text: Bytes::copy_from_slice(kept), first_line: line.number, ..Self::default() }
    }

    fn line(&self) -> Line<'_> {
        let lines = Lines::new(&self.text, self.first_line);
        let is_counted = |line: &Line| self.counts_blank_lines || !syntax::is_blank(line.text);
        let header = lines.filter(is_counted).nth(self.index);
        // All that was kept of a long line may be separators.
        header.unwrap_or(Line { text: &self.text, number: self.first_line, end: LineEnd::None })
    }
}

/// The number of fields that an input says it has, and the line that says so.
struct StatedCount {
    fields: u64,
    place: HeaderPlace,
}

/// Which of the warnings that are given only once have been given.
#[derive(Default)]
struct WarningsGiven {
    joined_fields: bool,
    text_after_terminator: bool,
    short_row: bool,
}

/// The state of reading an input line by line.
pub struct Grammar {
    pub rules: ReadRules,
    pub expect: Expect,
    /// The number of fields so far, including an open one whose header has been read.
    pub fields_begun: u64,
    /// The number of cells in the fields that are complete.
    pub total_cells: u64,
    /// The warnings that the caller has not yet taken.
    pub warnings: Vec<Warning>,
    /// The cells that the last line yielded, one byte each: a row, or else a whole field.
    pub new_cells: Vec<u8>,
    /// The mines of the latest field, in a format that gives them by position.
    pub mines: MineList,

    preceding: Preceding,
    /// The header of the open field.
    header_place: HeaderPlace,
    stated_count: Option<StatedCount>,
    bare_field: BareField,
    titles_seen: usize,
    /// The warning about titles. It is given once a header follows them, and becomes an error if
    /// none does.
    title_warning: Option<Error>,
    /// The fault in a header whose numbers so far are zeros. It is dropped if the header turns out
    /// to be the terminator.
    fault_unless_terminator: Option<Error>,
    warnings_given: WarningsGiven,
}

impl Grammar {
    pub fn new(rules: ReadRules) -> Self {
        let expect = match rules.format.framing {
            Framing::Count => Expect::Count,
            _ => Expect::Header(rules.format.header.start()),
        };
        Self {
            rules,
            expect,
            fields_begun: 0,
            total_cells: 0,
            warnings: Vec::new(),
            new_cells: Vec::new(),
            mines: MineList::default(),
            preceding: Preceding::Nothing,
            header_place: HeaderPlace::default(),
            stated_count: None,
            bare_field: BareField::default(),
            titles_seen: 0,
            title_warning: None,
            fault_unless_terminator: None,
            warnings_given: WarningsGiven::default(),
        }
    }

    /// Reads the next line, and returns what it completes, if anything.
    pub fn read_line(&mut self, line: Line) -> Result<Option<Completed>, Error> {
        self.check_length(line.text.len(), line.number)?;
        if syntax::is_blank(syntax::content(line)) && !self.takes_blank_line_for_row(line) {
            return self.read_blank_line(line);
        }
        if line.number == 1 {
            diagnose::refuse_archive(line)?;
        }
        if self.is_title(line) {
            self.read_title(line)?;
            return Ok(None);
        }

        let field = self.fields_begun;
        match self.expect {
            Expect::Count => {
                self.read_count(line)?;
                Ok(None)
            }
            Expect::Header(_) if self.rules.format.header.is_bare() => {
                self.read_bare_row(line).map_err(|error| error.in_field(field + 1))?;
                Ok(Some(Completed::BareRow))
            }
            Expect::Header(partial) => self.read_header_line(line, partial),
            Expect::Rows { size, seen } => {
                self.read_row(line, size, seen).map_err(|error| error.in_field(field))?;
                Ok(Some(Completed::Row(size)))
            }
            Expect::Positions(header) => {
                self.read_position(line, header.size).map_err(|error| error.in_field(field))
            }
            Expect::End => self.read_after_terminator(line),
        }
    }

    /// Where a space is a cell, a blank line is a row wherever a row is due. A Markdown fence
    /// never is one.
    fn takes_blank_line_for_row(&self, line: Line) -> bool {
        let format = self.rules.format;
        if !format.has_space_cell() {
            return false;
        }
        let is_row_due = match self.expect {
            Expect::Header(_) => format.header.is_empty() && self.has_room_for(1),
            Expect::Rows { .. } => true,
            Expect::Count | Expect::Positions(_) | Expect::End => false,
        };
        let text = syntax::content(line);
        // A Ctrl-Z or an invisible character after the last line end is no line.
        let is_past_last_line = line.end == LineEnd::None && syntax::tokens(text).next().is_none();
        is_row_due && !is_past_last_line && syntax::has_only_separators(text)
    }

    fn read_blank_line(&mut self, line: Line) -> Result<Option<Completed>, Error> {
        let format = self.rules.format;
        if format.header.is_bare() && !format.has_space_cell() {
            return self.read_blank_between_bare_fields(line);
        }
        self.refuse_surplus_row_of_spaces(line)?;
        self.check_blank_line(line)?;
        Ok(None)
    }

    /// Where a space is a cell, a line with as many of them as a line of the field above it is one
    /// too many. Passing over it as a blank line would lose its cells.
    fn refuse_surplus_row_of_spaces(&mut self, line: Line) -> Result<(), Error> {
        let format = self.rules.format;
        let header = &format.header;
        let is_after_field = matches!(self.expect, Expect::Header(PartialHeader { read: 0, .. }));
        let cells_follow_header = header.is_on_field_line && !header.is_empty();
        if !is_after_field || !format.has_space_cell() || cells_follow_header {
            return Ok(());
        }

        let Preceding::Field(size) = self.preceding else { return Ok(()) };
        let line_cells = if header.is_on_field_line { size.cells() as usize } else { size.cols };
        let has_only_cells = self.read_cells(line, 0, line_cells + 1).is_ok();
        if !has_only_cells || self.new_cells.len() != line_cells {
            return Ok(());
        }
        let message = format!("found a row of spaces after the last row of a field of {size}");
        Err(line.fault(0, message).with_help("remove the line, or its spaces if it is no row"))
    }

    /// Refuses a blank line if only canonical text is read.
    fn check_blank_line(&self, line: Line) -> Result<(), Error> {
        if !self.rules.is_canonical() {
            return Ok(());
        }
        let header = &self.rules.format.header;
        let expected = match self.expect {
            Expect::Count => "the number of fields",
            Expect::Header(_) if self.has_room_for(1) && !header.is_empty() => "a header",
            Expect::Header(_) if header.is_bare() => "a row",
            Expect::Rows { .. } => "a row",
            Expect::Positions(_) => "a position",
            Expect::Header(_) | Expect::End => "the end of the input",
        };
        let found = if line.text.is_empty() { "a blank line".to_owned() } else { line.describe(0) };
        let error = line.fault(0, format!("found {found}, expected {expected}"));
        Err(error.in_field(self.open_field()).with_advice(Advice::Tidy))
    }

    /// Refuses a line, or the start of one, that is too long to hold.
    pub fn check_length(&self, len: usize, line_number: u64) -> Result<(), Error> {
        if len > MAX_LINE {
            return Err(diagnose::long_line(line_number).in_field(self.open_field()));
        }
        Ok(())
    }

    /// Records a warning, or returns it as an error if the rules allow no warnings.
    pub fn warn(&mut self, warning: Error) -> Result<(), Error> {
        match self.rules.strictness {
            Strictness::Lenient => self.warnings.push(Warning(warning)),
            Strictness::Strict => return Err(warning),
            Strictness::Canonical => return Err(warning.with_advice(Advice::Tidy)),
        }
        Ok(())
    }

    /// The number of the field whose header has been read, and whose rows or positions are due.
    pub fn open_field(&self) -> Option<u64> {
        match self.expect {
            Expect::Rows { .. } | Expect::Positions(_) => Some(self.fields_begun),
            Expect::Count | Expect::Header(_) | Expect::End => None,
        }
    }

    /// The number of fields that have been read to their end.
    pub fn fields_ended(&self) -> u64 {
        match self.open_field() {
            Some(number) => number - 1,
            None => self.fields_begun,
        }
    }

    /// Whether the next line may be the first of a field.
    pub fn is_between_fields(&self) -> bool {
        matches!(self.expect, Expect::Header(PartialHeader { read: 0, .. }))
            && !self.bare_field.has_rows()
    }

    /// Whether some rows of a field have been read, and more may follow.
    pub fn is_between_rows(&self) -> bool {
        matches!(self.expect, Expect::Rows { seen: 1.., .. }) || self.bare_field.has_rows()
    }

    /// If only canonical text is read, refuses a line unless it is just what `write_line` writes.
    fn require_canonical(
        &self,
        line: Line,
        write_line: impl FnOnce(&mut Vec<u8>),
    ) -> Result<(), Error> {
        if !self.rules.is_canonical() {
            return Ok(());
        }
        let mut canonical = Vec::new();
        write_line(&mut canonical);
        // The line feed is compared apart from the text.
        canonical.pop();
        if line.end == LineEnd::Lf && line.text == canonical {
            Ok(())
        } else {
            Err(diagnose::untidy(line, &canonical))
        }
    }

    /// Reads up to `max_cells` cells, from the offset `start` of a line on, into
    /// [`Grammar::new_cells`].
    fn read_cells(&mut self, line: Line, start: usize, max_cells: usize) -> Result<(), NotRow> {
        let text = &syntax::content(line)[start..];
        syntax::read_cells(text, self.rules.format, max_cells, &mut self.new_cells)
            .map_err(|why| why.moved_by(start))
    }

    /// Where a space is a cell, fills [`Grammar::new_cells`] up to `len` with spaces, since editors
    /// remove them from the ends of lines.
    fn fill_with_spaces(&mut self, line: Line, len: usize) -> Result<(), Error> {
        if !self.rules.format.has_space_cell() || self.new_cells.len() >= len {
            return Ok(());
        }
        if len > MAX_LINE {
            return Err(diagnose::field_too_large(line.number));
        }
        self.new_cells.resize(len, b' ');
        self.warn_of_short_row(line.number)
    }

    fn warn_of_short_row(&mut self, line_number: u64) -> Result<(), Error> {
        if self.warnings_given.short_row {
            return Ok(());
        }
        self.warnings_given.short_row = true;
        let warning = Error::input("a short row is filled with spaces, which are safe cells");
        self.warn(warning.on_line(line_number))
    }
}
