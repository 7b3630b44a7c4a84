//! Which line may follow which.
//!
//! The grammar alone decides what an input means, and it finds every fault. The fast routes only
//! pass over text in which it would find nothing to say, and then tell it with the `skip` methods.

use bytes::Bytes;

use super::diagnose::{self, Before};
use super::lines::{Line, LineEnd, Lines};
use super::mines::MineList;
use super::syntax::{self, NotRow};
use crate::error::{Advice, Error, Warning};
use crate::field::{MAX_LINE, Size};
use crate::format::{Description, Framing, Header, PartialHeader, PositionFormat, Puzzle};
use crate::text::count;

/// Enough of a header line for its excerpt.
const HEADER_KEPT: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// Every accepted form is read, some with a warning.
    #[default]
    Lenient,
    /// Every warning is an error.
    Strict,
    /// Only what a judge would give is read.
    Canonical,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::read) struct Rules {
    pub format: &'static Description,
    pub strictness: Strictness,
    pub limit: Size,
    pub single_case: bool,
    /// Fields after the terminator are read too.
    pub join: bool,
}

impl Rules {
    pub fn lenient(format: &'static Description) -> Self {
        Self {
            format,
            strictness: Strictness::Lenient,
            limit: Size::MAX,
            single_case: false,
            join: false,
        }
    }

    pub fn is_canonical(self) -> bool {
        self.strictness == Strictness::Canonical
    }

    /// Whether a terminator may really be a row, below a header that gives too few.
    pub fn terminator_may_be_row(self) -> bool {
        self.format.has_digit_cells()
            && self.format.rows.has(b'0')
            && self.format.framing != Framing::Zeros
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) enum Expect {
    Count,
    Header(PartialHeader),
    Rows {
        size: Size,
        seen: u64,
    },
    Positions(Header),
    /// The terminator has been read.
    End,
    /// Text has been found after the terminator, and no more is read.
    Nothing,
}

/// What a line adds to the field that was begun last.
#[derive(Clone, Copy)]
pub(in crate::read) enum Event {
    /// A row, whose cells are in [`Grammar::row`].
    Row(Size),
    /// The last of its mines, all of which are in [`Grammar::mines`].
    Mines(Size),
}

impl Event {
    pub fn size(self) -> Size {
        let (Self::Row(size) | Self::Mines(size)) = self;
        size
    }
}

/// Where the header of the open field starts. It is only looked up if the field is cut short.
#[derive(Default)]
pub(in crate::read) struct HeaderPlace {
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
        let mut lines =
            Lines::new(&self.text, self.first_line).filter(|line| !syntax::is_blank(line.text));
        lines.nth(self.index).unwrap_or(Line {
            text: &self.text,
            number: self.first_line,
            end: LineEnd::None,
        })
    }
}

pub(in crate::read) struct Grammar {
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
    /// The fault that the header so far has, unless it goes on to be the terminator.
    unless_terminator: Option<Error>,
    /// Each of the two warnings about what follows a terminator is given once.
    warned_of_join: bool,
    warned_of_text: bool,
}

impl Grammar {
    pub fn new(rules: Rules) -> Self {
        let is_counted = rules.format.framing == Framing::Count;
        Self {
            rules,
            expect: if is_counted {
                Expect::Count
            } else {
                Expect::Header(rules.format.header.start())
            },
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
        }
    }

    pub fn line(&mut self, line: Line) -> Result<Option<Event>, Error> {
        self.check_length(line.text.len(), line.number)?;
        if syntax::is_blank(syntax::content(line)) {
            return self.blank(line).map(|()| None);
        } else if line.number == 1 {
            diagnose::refuse_archive(line)?;
        }
        if self.before_any_field()
            && self.titles < syntax::MAX_TITLES
            && syntax::is_title(syntax::content(line), self.rules.format)
        {
            return self.title(line).map(|()| None);
        }
        let (event, field) = match (self.expect, &self.rules.format.positions) {
            (Expect::Count, _) => return self.count_line(line).map(|()| None),
            (Expect::End, _) => return self.after_terminator(line),
            (Expect::Header(partial), _) => {
                let next = self.fields + 1;
                return self.header_line(line, partial, next);
            }
            (Expect::Rows { size, seen }, _) => (self.row_line(line, size, seen), self.fields),
            (Expect::Positions(header), Some(format)) => {
                (self.position_line(line, header, format), self.fields)
            }
            _ => return Ok(None),
        };
        event.map_err(|error| error.in_field(field))
    }

    /// Refuses a line, or the start of one, that is too long to hold.
    pub fn check_length(&mut self, len: usize, number: u64) -> Result<(), Error> {
        match self.expect {
            _ if len <= MAX_LINE => Ok(()),
            Expect::Nothing => Ok(()),
            Expect::End if !self.rules.join => {
                self.text_after_terminator(|error| error.on_line(number))
            }
            _ => Err(diagnose::long_line(number).in_field(self.open_field())),
        }
    }

    /// Takes note that the input has ended.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.refuse_lone_titles()?;
        let format = self.rules.format;
        match self.expect {
            Expect::Rows { .. } | Expect::Positions(_) => {
                // A `detector` answer is two numbers, like a header.
                let may_be_answer = format.puzzle == Puzzle::Detector
                    && self.fields > 1
                    && matches!(self.expect, Expect::Rows { seen: 0, .. });
                Err(self
                    .cut_short(None)
                    .in_field(self.fields)
                    .with_advice(may_be_answer.then(diagnose::pasted_below)))
            }
            Expect::Header(partial) if partial.read > 0 => {
                let error =
                    Error::input("found the end of the input, expected the rest of this header");
                Err(self.header.line().point(0, error).in_field(self.fields + 1))
            }
            _ if self.fields == 0 && self.rules.is_canonical() => {
                Err(Error::input("found no field, expected at least one"))
            }
            _ if self.count.is_some() => self.require_all_counted(),
            Expect::Count | Expect::Header(_) if self.fields == 0 => {
                self.warn(Error::input("the input is empty"))
            }
            Expect::Header(_) if format.framing == Framing::Zeros => {
                let terminator = diagnose::terminator(format);
                self.warn(Error::input(format_args!(
                    "the input ends without {terminator}, so it may have been cut short"
                )))
            }
            _ => Ok(()),
        }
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

    /// Whether the input may hold this many more fields.
    pub fn has_room_for(&self, more: u64) -> bool {
        let one =
            (self.rules.single_case || self.rules.format.framing == Framing::One).then_some(1);
        one.into_iter()
            .chain(self.count.as_ref().map(|count| count.0))
            .all(|most| self.fields + more <= most)
    }

    /// Takes `count` rows of the open field as read.
    pub fn skip_rows(&mut self, count: u64) {
        if let Expect::Rows { size, seen } = &mut self.expect {
            *seen += count;
            if let Some(size) = Some(*size).filter(|size| size.rows == *seen) {
                self.skip_fields(0, size.cells(), size);
            }
        }
    }

    /// Takes `count` more fields as read, with all their cells and the size of the last.
    pub fn skip_fields(&mut self, count: u64, cells: u64, last: Size) {
        (self.fields, self.cells) = (self.fields + count, self.cells.saturating_add(cells));
        (self.before, self.header) = (Before::Field(last), HeaderPlace::default());
        self.expect = Expect::Header(self.rules.format.header.start());
    }

    /// Takes a header, or its first lines, as read.
    pub fn skip_header(&mut self, partial: PartialHeader, place: HeaderPlace) {
        let (format, header) = (self.rules.format, partial.header);
        self.header = place;
        self.expect = if !format.header.next_line(partial).is_empty() {
            Expect::Header(partial)
        } else if format.positions.is_some() {
            self.mines = MineList::new(header.size, header.mines);
            Expect::Positions(header)
        } else {
            Expect::Rows { size: header.size, seen: 0 }
        };
        self.fields += u64::from(self.open_field().is_some());
    }

    /// Ends the open field if [`Grammar::mines`] holds all its mines.
    pub fn end_if_all_mines(&mut self) -> Option<Event> {
        let Expect::Positions(Header { size, mines }) = self.expect else { return None };
        (self.mines.offsets.len() as u64 == mines).then(|| {
            self.skip_fields(0, size.cells(), size);
            Event::Mines(size)
        })
    }

    fn before_any_field(&self) -> bool {
        self.fields == 0
            && self.count.is_none()
            && matches!(self.expect, Expect::Count | Expect::Header(PartialHeader { read: 0, .. }))
    }

    fn blank(&self, line: Line) -> Result<(), Error> {
        let expected = match self.expect {
            _ if !self.rules.is_canonical() => return Ok(()),
            Expect::Count => "the number of fields",
            Expect::Header(_) if self.has_room_for(1) && !self.rules.format.header.is_empty() => {
                "a header"
            }
            Expect::Rows { .. } => "a row",
            Expect::Positions(_) => "a position",
            _ => "the end of the input",
        };
        let found = if line.text.is_empty() { "a blank line".to_owned() } else { line.describe(0) };
        let error = Error::input(format_args!("found {found}, expected {expected}"));
        Err(line.point(0, error).in_field(self.open_field()).with_advice(Advice::Tidy))
    }

    fn title(&mut self, line: Line) -> Result<(), Error> {
        self.titles += 1;
        if diagnose::is_label(line.text, self.rules.format) {
            self.before = Before::Label;
        }
        if self.rules.is_canonical() {
            let advice = if self.before == Before::Label {
                diagnose::looks_like_answer()
            } else {
                Advice::Tidy
            };
            return Err(line
                .point(0, Error::input("found a title, expected a header"))
                .with_advice(advice));
        }
        let warning =
            || line.point(0, Error::input("the text above the first header is taken for a title"));
        self.title_warning.get_or_insert_with(warning);
        Ok(())
    }

    fn refuse_lone_titles(&mut self) -> Result<(), Error> {
        let Some(title) = self.title_warning.take() else { return Ok(()) };
        let error = title.reworded("found a title with no field after it, expected a header");
        Err(error.with_advice((self.before == Before::Label).then(diagnose::looks_like_answer)))
    }

    fn count_line(&mut self, line: Line) -> Result<(), Error> {
        let numbers = syntax::numbers(syntax::content(line), 1, false)
            .map_err(|why| diagnose::bad_count(line, why))?;
        self.require_canonical(line, |text| {
            text.extend(self.rules.format.opening(numbers.values[0]))
        })?;
        self.count = Some((numbers.values[0], HeaderPlace::of(line)));
        self.expect = Expect::Header(self.rules.format.header.start());
        Ok(())
    }

    fn require_all_counted(&self) -> Result<(), Error> {
        let Some((counted, place)) = self.count.as_ref().filter(|count| count.0 > self.fields)
        else {
            return Ok(());
        };
        let error = Error::input(format_args!(
            "found {}, expected the {counted} that this line gives",
            count(self.fields, "field")
        ));
        Err(place.line().point(0, error))
    }

    /// Reads a line of the header of field `number`. Without headers, it is the field's first row.
    fn header_line(
        &mut self,
        line: Line,
        mut partial: PartialHeader,
        number: u64,
    ) -> Result<Option<Event>, Error> {
        let Rules { format, limit, .. } = self.rules;
        let (wanted, is_first) = (format.header.next_line(partial), partial.read == 0);
        let in_field = |error: Error| error.in_field(number);
        let numbers = match wanted.len() {
            0 => syntax::Numbers::default(),
            len => syntax::numbers(syntax::content(line), len, false).map_err(|why| {
                in_field(diagnose::bad_header(line, why, format, wanted, self.before))
            })?,
        };
        let only_zeros = partial.header == Header::default()
            && numbers.values == [0; 3]
            && format.header.fixed_size.is_none();
        self.require_canonical_numbers(line, &numbers.values[..wanted.len()])
            .map_err(|error| if only_zeros { error } else { in_field(error) })?;
        let fault = self
            .unless_terminator
            .take()
            .or_else(|| diagnose::out_of_range(line, wanted, &numbers, limit));

        if !only_zeros {
            if !self.has_room_for(1) {
                let counted = self
                    .count
                    .as_ref()
                    .filter(|count| count.0 == self.fields)
                    .map(|(_, place)| place.first_line);
                return Err(in_field(diagnose::field_too_many(line, self.fields, counted)));
            }
            fault.map_or(Ok(()), Err).map_err(in_field)?;
        } else if partial.read + wanted.len() == format.header.numbers.len() {
            return self.terminator(line).map(|()| None);
        } else {
            self.unless_terminator = fault;
        }
        wanted
            .iter()
            .zip(numbers.values)
            .for_each(|(number, value)| partial.push(number.quantity, value));
        let place = if is_first { HeaderPlace::of(line) } else { std::mem::take(&mut self.header) };
        self.skip_header(partial, place);
        if self.open_field().is_none() {
            return Ok(None);
        }
        diagnose::check_header(line, partial.header, limit).map_err(in_field)?;
        self.title_warning.take().map_or(Ok(()), |warning| self.warn(warning))?;
        if wanted.is_empty() {
            self.row_line(line, partial.header.size, 0).map_err(in_field)
        } else {
            Ok(self.end_if_all_mines())
        }
    }

    fn terminator(&mut self, line: Line) -> Result<(), Error> {
        self.refuse_lone_titles()?;
        self.require_all_counted()?;
        self.expect = Expect::End;
        let format = self.rules.format;
        if self.rules.is_canonical() && format.framing != Framing::Zeros {
            let (found, name) = (diagnose::terminator(format), &format.name);
            let error = Error::input(format_args!(
                "found {found}, expected the end of the input, as in all {name} input"
            ));
            return Err(line.point(0, error).with_advice(Advice::Tidy));
        }
        Ok(())
    }

    fn after_terminator(&mut self, line: Line) -> Result<Option<Event>, Error> {
        let (format, text) = (self.rules.format, syntax::content(line));
        if !self.rules.join || self.rules.terminator_may_be_row() {
            return self.text_after_terminator(|error| line.point(0, error)).map(|()| None);
        }
        // A title or a note between two joined files is passed over, but no part of a field is.
        let is_row = syntax::row(text, format.rows, Size::MAX.cols, &mut self.row).is_ok()
            && self.row.contains(&format.rows.safe);
        let terminator = diagnose::terminator(format);
        if !is_row && syntax::first_header_line(text, format).is_err() {
            if !std::mem::replace(&mut self.warned_of_text, true) {
                self.warn(line.point(
                    0,
                    Error::input(format_args!(
                        "the text after {terminator} is no field, and is left out"
                    )),
                ))?;
            }
            return Ok(None);
        } else if !std::mem::replace(&mut self.warned_of_join, true) {
            self.warn(line.point(
                0,
                Error::input(format_args!(
                    "the fields after {terminator} are joined to those before it"
                )),
            ))?;
        }
        self.header_line(line, format.header.start(), self.fields + 1)
    }

    fn text_after_terminator(&mut self, place: impl FnOnce(Error) -> Error) -> Result<(), Error> {
        self.expect = Expect::Nothing;
        let terminator = diagnose::terminator(self.rules.format);
        if self.rules.terminator_may_be_row() {
            let error = Error::input(format_args!(
                "found text after {terminator}, expected the end of the input"
            ));
            return Err(place(error).with_help(format_args!(
                "if that {terminator} is a row, the header above it gives too few rows"
            )));
        }
        let warning = place(Error::input(format_args!("the text after {terminator} is not read")));
        self.warn(warning.with_advice((!self.rules.is_canonical()).then_some(Advice::Join)))
    }

    fn row_line(&mut self, line: Line, size: Size, seen: u64) -> Result<Option<Event>, Error> {
        let (format, text) = (self.rules.format, syntax::content(line));
        let why = match syntax::row(text, format.rows, size.cols, &mut self.row) {
            Ok(()) if self.row.len() == size.cols => {
                self.require_canonical(line, |text| format.rows.write(&self.row, text))?;
                self.skip_rows(1);
                return Ok(Some(Event::Row(size)));
            }
            Ok(()) => NotRow::TooShort,
            Err(why) => why,
        };
        if !format.has_digit_cells() && syntax::first_header_line(text, format).is_ok() {
            return Err(self.cut_short(Some(line.number)));
        }
        Err(diagnose::bad_row(line, why, format, size, seen))
    }

    fn position_line(
        &mut self,
        line: Line,
        header: Header,
        format: &PositionFormat,
    ) -> Result<Option<Event>, Error> {
        let text = syntax::content(line);
        let numbers =
            syntax::numbers(text, 2, true).map_err(|why| {
                match syntax::first_header_line(text, self.rules.format) {
                    Ok(_) => self.cut_short(Some(line.number)),
                    Err(_) => diagnose::bad_position(line, why, format),
                }
            })?;
        let cell =
            format.reorder([0, 1].map(|index| numbers.values[index].wrapping_sub(format.origin)));
        if !self.mines.push(cell) {
            return Err(diagnose::refused_position(line, &numbers, format, header.size));
        }
        self.require_canonical(line, |text| format.write(cell, text))?;
        Ok(self.end_if_all_mines())
    }

    /// `next_header` is the line of a header that stands where the field should go on.
    fn cut_short(&self, next_header: Option<u64>) -> Error {
        let (found, expected) = match self.expect {
            Expect::Positions(header) => {
                (count(self.mines.offsets.len(), "position"), header.mines)
            }
            Expect::Rows { size, seen } => (count(seen, "row"), size.rows),
            _ => (count(0, "row"), 0),
        };
        let stop = next_header
            .map_or("the end of the input".to_owned(), |line| format!("the header on line {line}"));
        self.header.line().point(
            0,
            Error::input(format_args!("found {found} before {stop}, expected {expected}")),
        )
    }

    fn require_canonical_numbers(&self, line: Line, values: &[u64]) -> Result<(), Error> {
        // A number too large to hold is left for the check of its range.
        if values.is_empty() || values.contains(&u64::MAX) {
            return Ok(());
        }
        self.require_canonical(line, |text| syntax::write_numbers(values, text))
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
