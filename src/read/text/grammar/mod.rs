//! Which line may follow which.
//!
//! The grammar alone decides what an input means, and it finds every fault. The fast routes only
//! pass over text in which it would find nothing to say, and then tell it with the `skip` methods.
//!
//! This file sends each line to [`field`], to [`whole`] or to [`framing`], which is all that stands around the fields.

mod field;
mod framing;
mod whole;

use bytes::Bytes;

use super::diagnose::{self, Before};
use super::lines::{Line, LineEnd, Lines};
use super::mines::MineList;
use super::syntax;
use crate::model::error::{Advice, Error, Warning};
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::{Framing, Header, PartialHeader};
use crate::read::options::{Rules, Strictness};

/// Enough of a header line for its excerpt.
const HEADER_KEPT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Count,
    Header(PartialHeader),
    Rows {
        size: Size,
        seen: u64,
    },
    Positions(Header),
    /// The terminator has been read.
    End,
}

/// Where the header of the open field starts. It is only looked up if the field is cut short.
#[derive(Default)]
pub struct HeaderPlace {
    /// Whole lines.
    pub text: Bytes,
    pub first_line: u64,
    /// Counts the lines of `text` that are not blank, from 0.
    pub index: usize,
}

impl HeaderPlace {
    fn of(line: Line) -> Self {
        let text = Bytes::copy_from_slice(&line.text[..line.text.len().min(HEADER_KEPT)]);
        Self { text, first_line: line.number, index: 0 }
    }

    fn line(&self) -> Line<'_> {
        let whole = Line { text: &self.text, number: self.first_line, end: LineEnd::None };
        let lines = Lines::new(whole.text, whole.number);
        lines.filter(|line| !syntax::is_blank(line.text)).nth(self.index).unwrap_or(whole)
    }
}

pub struct Grammar {
    pub rules: Rules,
    pub expect: Expect,
    /// The fields begun, and the cells of those that are complete.
    pub fields: u64,
    pub cells: u64,
    pub warnings: Vec<Warning>,
    pub row: Vec<u8>,
    pub mines: MineList,
    before: Before,
    header: HeaderPlace,
    /// The number of fields that the input gives for itself, and where it does.
    count: Option<(u64, HeaderPlace)>,
    titles: usize,
    /// The warning about titles, which waits until a field shows that they were titles.
    title_warning: Option<Error>,
    /// The fault in a header whose numbers so far are zeros. It is dropped if the header turns out
    /// to be the terminator.
    unless_terminator: Option<Error>,
    /// The two warnings about text after a terminator are each given only once.
    warned_of_join: bool,
    warned_of_text: bool,
    warned_of_short_row: bool,
    bare: whole::BareField,
}

impl Grammar {
    pub fn new(rules: Rules) -> Self {
        let (is_counted, header) =
            (rules.format.framing == Framing::Count, rules.format.header.start());
        Self {
            rules,
            expect: if is_counted { Expect::Count } else { Expect::Header(header) },
            fields: 0,
            cells: 0,
            warnings: Vec::new(),
            row: Vec::new(),
            mines: MineList::default(),
            before: Before::Nothing,
            header: HeaderPlace::default(),
            count: None,
            titles: 0,
            title_warning: None,
            unless_terminator: None,
            warned_of_join: false,
            warned_of_text: false,
            warned_of_short_row: false,
            bare: Default::default(),
        }
    }

    /// Reads the next line. If that yields cells, it returns the size of their field: the line
    /// completed one or more rows, now in [`Grammar::row`], or it completed the positions in [`Grammar::mines`].
    pub fn line(&mut self, line: Line) -> Result<Option<Size>, Error> {
        self.check_length(line.text.len(), line.number)?;
        let format = self.rules.format;
        if syntax::is_blank(syntax::content(line)) && !self.takes_blank_line_for_row(line) {
            let is_bare = format.header.is_bare() && !format.has_space_cell();
            return if is_bare { self.bare_blank(line) } else { self.blank(line).map(|()| None) };
        } else if line.number == 1 {
            diagnose::refuse_archive(line)?;
        }
        if self.is_title(line) {
            return self.title(line).map(|()| None);
        }
        let field = self.fields;
        let cells = match (self.expect, &self.rules.format.positions) {
            (Expect::Count, _) => return self.count_line(line).map(|()| None),
            (Expect::End, _) => return self.after_terminator(line),
            (Expect::Header(_), _) if format.header.is_bare() => {
                return self
                    .bare_row(line)
                    .map(|()| None)
                    .map_err(|error| error.in_field(field + 1));
            }
            (Expect::Header(partial), _) => return self.header_line(line, partial),
            (Expect::Rows { size, seen }, _) => self.row_line(line, size, seen),
            (Expect::Positions(header), Some(format)) => {
                self.position_line(line, header.size, format)
            }
            _ => return Ok(None),
        };
        cells.map_err(|error| error.in_field(field))
    }

    /// Where a space is a cell, a blank line is a row wherever a row is due. A Markdown fence never is.
    fn takes_blank_line_for_row(&self, line: Line) -> bool {
        let (format, text) = (self.rules.format, syntax::content(line));
        let is_due = match self.expect {
            Expect::Header(_) => format.header.is_empty() && self.has_room_for(1),
            expect => matches!(expect, Expect::Rows { .. }),
        };
        let is_past_the_end = line.end == LineEnd::None && syntax::tokens(text).next().is_none();
        format.has_space_cell()
            && is_due
            && !is_past_the_end
            && syntax::marks(text).next().is_none()
    }

    /// Refuses a line, or the start of one, that is too long to hold.
    pub fn check_length(&self, len: usize, number: u64) -> Result<(), Error> {
        if len > MAX_LINE {
            return Err(diagnose::long_line(number).in_field(self.open_field()));
        }
        Ok(())
    }

    pub fn warn(&mut self, warning: Error) -> Result<(), Error> {
        match self.rules.strictness {
            Strictness::Lenient => self.warnings.push(Warning(warning)),
            Strictness::Strict => return Err(warning),
            Strictness::Canonical => return Err(warning.with_advice(Advice::Tidy)),
        }
        Ok(())
    }

    /// The number of the field whose rows or positions are being read.
    pub fn open_field(&self) -> Option<u64> {
        matches!(self.expect, Expect::Rows { .. } | Expect::Positions(_)).then_some(self.fields)
    }

    /// Whether the `skip` methods may be used here: among rows, or where a header starts.
    pub fn can_skip(&self) -> bool {
        self.title_warning.is_none()
            && matches!(
                self.expect,
                Expect::Header(PartialHeader { read: 0, .. }) | Expect::Rows { .. }
            )
    }

    /// Whether some rows of a field have been read, and more may follow.
    pub fn is_between_rows(&self) -> bool {
        matches!(self.expect, Expect::Rows { seen: 1.., .. }) || self.bare.rows > 0
    }

    /// The rows that the open field still lacks.
    pub fn rows_due(&self) -> Size {
        match self.expect {
            Expect::Rows { size, seen } => Size::new(size.rows - seen, size.cols),
            _ => Size::default(),
        }
    }

    /// The rows that may come before the next header. Without headers, every line is a row.
    pub fn max_lead(&self) -> Size {
        match self.rules.format.header.fixed_size {
            Some(size) => Size::new(u64::MAX, size.cols),
            None => self.rows_due(),
        }
    }

    fn blank(&self, line: Line) -> Result<(), Error> {
        let expected = match self.expect {
            _ if !self.rules.is_canonical() => return Ok(()),
            Expect::Count => "the number of fields",
            Expect::Header(_) if self.has_room_for(1) && !self.rules.format.header.is_empty() => {
                "a header"
            }
            Expect::Header(_) if self.rules.format.header.is_bare() => "a row",
            Expect::Rows { .. } => "a row",
            Expect::Positions(_) => "a position",
            _ => "the end of the input",
        };
        let found = if line.text.is_empty() { "a blank line".to_owned() } else { line.describe(0) };
        let error = line.fault(0, format!("found {found}, expected {expected}"));
        Err(error.in_field(self.open_field()).with_advice(Advice::Tidy))
    }

    /// Where only canonical text is read, refuses a line unless `write` writes just that.
    fn require_canonical(&self, line: Line, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), Error> {
        if !self.rules.is_canonical() {
            return Ok(());
        }
        let mut canonical = Vec::new();
        write(&mut canonical);
        canonical.pop();
        if line.end == LineEnd::Lf && line.text == canonical {
            Ok(())
        } else {
            Err(diagnose::untidy(line, &canonical))
        }
    }
}
