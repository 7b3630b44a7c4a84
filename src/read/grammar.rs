//! Which line may follow which. This decides what an input means: the fast paths only skip over
//! text on which it would find nothing to say.

use bytes::Bytes;

use super::diagnose::{self, Before, Help};
use super::lines::{Counter, Ending, Line};
use super::syntax::{self, NotRow};
use crate::error::{Error, Warning};
use crate::field::{MAX_LINE, Size};
use crate::format::{Format, Puzzle, TERMINATOR};

/// Enough of a header line for its excerpt.
const HEADER_KEPT: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// Every accepted form, some with a warning.
    #[default]
    Lenient,
    /// Every warning is an error.
    Strict,
    /// Only what a judge would give.
    Canonical,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub format: Format,
    pub strictness: Strictness,
    pub limit: Size,
}

impl Rules {
    pub fn is_canonical(self) -> bool {
        self.strictness == Strictness::Canonical
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expect {
    Header,
    Row {
        size: Size,
        seen: u64,
    },
    /// `0 0` has been read.
    End,
    /// Text has been found after `0 0`.
    Nothing,
}

pub(super) enum Event {
    Nothing,
    Header(Size),
    /// The line is a canonical row, line feed included.
    Row,
    /// The line is a row, whose canonical text this is.
    TidiedRow(Vec<u8>),
}

/// Where the header of the open field is. It is only looked up if the field is cut short.
#[derive(Default)]
pub(super) struct HeaderPlace {
    /// Whole lines.
    pub text: Bytes,
    pub first_line: u64,
    /// Counts the lines of `text` that are not blank, from 0.
    pub index: usize,
}

impl HeaderPlace {
    fn line(&self) -> Line<'_> {
        let (mut counter, mut rest) = (Counter::starting_at(self.first_line), &self.text[..]);
        let mut lines = std::iter::from_fn(|| counter.cut(&mut rest))
            .filter(|line| !syntax::is_blank(line.text));
        lines.nth(self.index).unwrap_or(Line {
            text: &self.text,
            number: self.first_line,
            ending: Ending::None,
        })
    }
}

#[derive(Default)]
struct Titles {
    count: usize,
    /// The warning, which waits until a field shows that they were titles.
    first: Option<Error>,
}

pub(super) struct Grammar {
    pub rules: Rules,
    pub expect: Expect,
    /// The fields begun.
    pub fields: u64,
    pub cells: u64,
    pub warnings: Vec<Warning>,
    before: Before,
    header: HeaderPlace,
    titles: Titles,
    row_cells: Vec<u8>,
}

impl Grammar {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            expect: Expect::Header,
            fields: 0,
            cells: 0,
            warnings: Vec::new(),
            before: Before::Nothing,
            header: HeaderPlace::default(),
            titles: Titles::default(),
            row_cells: Vec::new(),
        }
    }

    pub fn line(&mut self, line: Line) -> Result<Event, Error> {
        self.check_length(line.text.len(), line.number)?;
        let text = syntax::content(line);
        if syntax::is_blank(text) {
            return self.blank(line).map(|()| Event::Nothing);
        }
        match self.expect {
            Expect::Header => self.header(line, text),
            Expect::Row { size, seen } => {
                self.row(line, text, size, seen).map_err(|error| error.in_field(self.fields))
            }
            Expect::End => {
                self.text_after_end(|error| line.point(0, error)).map(|()| Event::Nothing)
            }
            Expect::Nothing => Ok(Event::Nothing),
        }
    }

    /// Refuses a line, or the start of one, that is too long to hold.
    pub fn check_length(&mut self, len: usize, number: u64) -> Result<(), Error> {
        match self.expect {
            _ if len <= MAX_LINE => Ok(()),
            Expect::Header => Err(diagnose::long_line(number)),
            Expect::Row { .. } => Err(diagnose::long_line(number).in_field(self.fields)),
            Expect::End => self.text_after_end(|error| error.on_line(number)),
            Expect::Nothing => Ok(()),
        }
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        self.refuse_lone_titles()?;
        match self.expect {
            Expect::Row { size, seen } => {
                let error =
                    diagnose::cut_short(self.header.line(), size, seen, None).in_field(self.fields);
                // A `detector` answer is two numbers, like a header.
                let may_be_answer =
                    self.rules.format.puzzle() == Puzzle::Detection && seen == 0 && self.fields > 1;
                Err(if may_be_answer { error.with_help(Help::PastedBelow) } else { error })
            }
            _ if self.fields == 0 && self.rules.is_canonical() => {
                Err(Error::input("found no field, expected at least one"))
            }
            Expect::Header if self.fields == 0 => self.warn(Error::input("the input is empty")),
            Expect::Header if self.rules.format.traits().terminated => self
                .warn(Error::input("the input ends without `0 0`, so it may have been cut short")),
            _ => Ok(()),
        }
    }

    pub fn warn(&mut self, warning: Error) -> Result<(), Error> {
        match self.rules.strictness {
            Strictness::Lenient => self.warnings.push(Warning(warning)),
            Strictness::Strict => return Err(warning),
            Strictness::Canonical => return Err(warning.with_help(Help::Tidy)),
        }
        Ok(())
    }

    /// Whether the next lines may be passed over with the `skip` methods.
    pub fn can_skip(&self) -> bool {
        self.titles.first.is_none() && matches!(self.expect, Expect::Header | Expect::Row { .. })
    }

    /// Takes `count` rows of the open field as read.
    pub fn skip_rows(&mut self, count: u64) {
        if let Expect::Row { size, seen } = &mut self.expect {
            *seen += count;
            if *seen == size.rows {
                self.cells += size.cells();
                self.before = Before::Field(*size);
                self.header = HeaderPlace::default();
                self.expect = Expect::Header;
            }
        }
    }

    /// Takes whole fields as read.
    pub fn skip_fields(&mut self, count: u64, cells: u64, last: Size) {
        self.fields += count;
        self.cells += cells;
        self.before = Before::Field(last);
    }

    /// Takes a header as read.
    pub fn skip_header(&mut self, size: Size, place: HeaderPlace) {
        self.fields += 1;
        self.header = place;
        self.expect = Expect::Row { size, seen: 0 };
    }

    fn blank(&self, line: Line) -> Result<(), Error> {
        if !self.rules.is_canonical() {
            return Ok(());
        }
        let found = if line.text.is_empty() { "a blank line".to_owned() } else { line.describe(0) };
        let (expected, field) = match self.expect {
            Expect::Header => ("a header", None),
            Expect::Row { .. } => ("a row", Some(self.fields)),
            Expect::End | Expect::Nothing => ("the end of the input", None),
        };
        let error = Error::input(format_args!("found {found}, expected {expected}"));
        Err(line.point(0, error).in_field(field).with_help(Help::Tidy))
    }

    fn header(&mut self, line: Line, text: &[u8]) -> Result<Event, Error> {
        let field = self.fields + 1;
        if line.number == 1 {
            diagnose::refuse_archive(line)?;
        }
        let numbers = match syntax::header(text) {
            Ok(numbers) => numbers,
            Err(_)
                if self.fields == 0
                    && self.titles.count < syntax::MAX_TITLES
                    && syntax::is_title(text) =>
            {
                return self.title(line).map(|()| Event::Nothing);
            }
            Err(why) => {
                return Err(
                    diagnose::bad_header(line, why, self.rules.format, self.before).in_field(field)
                );
            }
        };
        if syntax::is_terminator(numbers) {
            return self.terminator(line).map(|()| Event::Nothing);
        }
        let size = diagnose::size(line, numbers, self.rules.limit)
            .map_err(|error| error.in_field(field))?;
        self.require_canonical(line, size.header().bytes())
            .map_err(|error| error.in_field(field))?;
        if let Some(warning) = self.titles.first.take() {
            self.warn(warning)?;
        }
        let text = Bytes::copy_from_slice(&text[..text.len().min(HEADER_KEPT)]);
        self.skip_header(size, HeaderPlace { text, first_line: line.number, index: 0 });
        Ok(Event::Header(size))
    }

    fn title(&mut self, line: Line) -> Result<(), Error> {
        self.titles.count += 1;
        if diagnose::is_label(line.text) {
            self.before = Before::Label;
        }
        if self.rules.is_canonical() {
            let help = if self.before == Before::Label { Help::Answer } else { Help::Tidy };
            return Err(line
                .point(0, Error::input("found a title, expected a header"))
                .with_help(help));
        }
        let warning =
            || line.point(0, Error::input("the text above the first header is taken for a title"));
        self.titles.first.get_or_insert_with(warning);
        Ok(())
    }

    fn refuse_lone_titles(&mut self) -> Result<(), Error> {
        let Some(title) = self.titles.first.take() else { return Ok(()) };
        let error = title.reworded("found a title with no field after it, expected a header");
        Err(if self.before == Before::Label { error.with_help(Help::Answer) } else { error })
    }

    fn terminator(&mut self, line: Line) -> Result<(), Error> {
        self.refuse_lone_titles()?;
        self.expect = Expect::End;
        let format = self.rules.format;
        if self.rules.is_canonical() && !format.traits().terminated {
            let error = Error::input(format_args!(
                "found `0 0`, expected the end of the input, as in all {format} input"
            ));
            return Err(line.point(0, error).with_help(Help::Tidy));
        }
        self.require_canonical(line, TERMINATOR)
    }

    fn text_after_end(&mut self, place: impl FnOnce(Error) -> Error) -> Result<(), Error> {
        self.expect = Expect::Nothing;
        if self.rules.format.puzzle() == Puzzle::Detection {
            let error = Error::input("found text after `0 0`, expected the end of the input");
            return Err(place(error)
                .with_help("if that `0 0` is a row, the header above it gives too few rows"));
        }
        self.warn(place(Error::input("the text after `0 0` is not read")))
    }

    fn row(&mut self, line: Line, text: &[u8], size: Size, seen: u64) -> Result<Event, Error> {
        let format = self.rules.format;
        if line.ending == Ending::Lf && syntax::is_canonical_row(text, format, size.cols) {
            self.skip_rows(1);
            return Ok(Event::Row);
        }
        let why = match syntax::row(text, format, size.cols, &mut self.row_cells) {
            Ok(()) if self.row_cells.len() == size.cols => {
                let mut tidied = Vec::with_capacity(format.stride(size.cols));
                format.puzzle().write_row(&self.row_cells, &mut tidied);
                self.require_canonical(line, &tidied)?;
                self.skip_rows(1);
                return Ok(Event::TidiedRow(tidied));
            }
            Ok(()) => NotRow::TooShort,
            Err(why) => why,
        };
        if format.puzzle() != Puzzle::Detection && syntax::header(text).is_ok() {
            return Err(diagnose::cut_short(self.header.line(), size, seen, Some(line.number)));
        }
        Err(diagnose::bad_row(line, why, format, size, seen))
    }

    fn require_canonical(&self, line: Line, canonical: &[u8]) -> Result<(), Error> {
        let as_is =
            || line.ending == Ending::Lf && canonical.strip_suffix(b"\n") == Some(line.text);
        if !self.rules.is_canonical() || as_is() {
            Ok(())
        } else {
            Err(diagnose::untidy(line, canonical))
        }
    }
}
