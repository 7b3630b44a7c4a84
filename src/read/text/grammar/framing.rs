//! What stands around the fields: titles, their count, the terminator and the end of the input.

use super::{Completed, Expect, Grammar, HeaderPlace, StatedCount};
use crate::model::error::{Advice, Error};
use crate::model::field::Size;
use crate::model::format::{Framing, PartialHeader, Puzzle};
use crate::model::text::count;
use crate::read::text::diagnose::{self, Preceding};
use crate::read::text::lines::Line;
use crate::read::text::syntax;

impl Grammar {
    /// Whether a title may stand here, and `line` is one.
    pub(super) fn is_title(&self, line: Line) -> bool {
        self.fields_begun == 0
            && self.stated_count.is_none()
            && matches!(self.expect, Expect::Count | Expect::Header(PartialHeader { read: 0, .. }))
            && self.titles_seen < syntax::MAX_TITLES
            && syntax::is_title(syntax::content(line), self.rules.format)
    }

    pub(super) fn read_title(&mut self, line: Line) -> Result<(), Error> {
        self.titles_seen += 1;
        if diagnose::is_label(line.text, self.rules.format) {
            self.preceding = Preceding::Label;
        }
        if self.rules.is_canonical() {
            let error = line.fault(0, "found a title, expected a header");
            return Err(error.with_advice(self.advice_for_label().unwrap_or(Advice::Tidy)));
        }
        if self.title_warning.is_none() {
            let warning = line.fault(0, "the text above the first header is taken for a title");
            self.title_warning = Some(warning);
        }
        Ok(())
    }

    /// If a title read like the label of an answer, the advice that this input may be an answer.
    fn advice_for_label(&self) -> Option<Advice> {
        match self.preceding {
            Preceding::Label => Some(diagnose::looks_like_answer()),
            Preceding::Nothing | Preceding::Field(_) => None,
        }
    }

    /// Refuses titles that no field has followed.
    fn refuse_lone_titles(&mut self) -> Result<(), Error> {
        let Some(title) = self.title_warning.take() else { return Ok(()) };
        let error = title.reworded("found a title with no field after it, expected a header");
        Err(error.with_advice(self.advice_for_label()))
    }

    /// Reads the line that gives the number of fields.
    pub(super) fn read_count(&mut self, line: Line) -> Result<(), Error> {
        let format = self.rules.format;
        let numbers = syntax::read_numbers(syntax::content(line), 1)
            .map_err(|why| diagnose::bad_count(line, why))?;
        let fields = numbers.values[0];
        self.require_canonical(line, |text| text.extend(format.opening(fields)))?;
        self.stated_count = Some(StatedCount { fields, place: HeaderPlace::of(line) });
        self.expect = Expect::Header(format.header.start());
        Ok(())
    }

    /// Whether the input may hold this many more fields.
    pub fn has_room_for(&self, more: u64) -> bool {
        let mut max_fields = self.stated_count.as_ref().map_or(u64::MAX, |stated| stated.fields);
        if self.rules.single_case || self.rules.format.holds_one_field() {
            max_fields = max_fields.min(1);
        }
        self.fields_begun + more <= max_fields
    }

    /// Refuses the field that starts on `line` if no more fields may come.
    pub(super) fn require_room(&self, line: Line) -> Result<(), Error> {
        if self.has_room_for(1) {
            return Ok(());
        }
        if let Some(StatedCount { fields, place }) = &self.stated_count
            && *fields == self.fields_begun
        {
            let expected = format!("only the {fields} that line {} gives", place.first_line);
            return Err(line.fault(0, format!("found another field, expected {expected}")));
        }
        Err(line.fault(0, "found a second field, expected only one"))
    }

    /// Refuses an input that has fewer fields than it says.
    fn require_stated_count(&self) -> Result<(), Error> {
        if let Some(StatedCount { fields, place }) = &self.stated_count
            && *fields > self.fields_begun
        {
            let found = count(self.fields_begun, "field");
            let message = format!("found {found}, expected the {fields} that this line gives");
            return Err(place.line().fault(0, message));
        }
        Ok(())
    }

    /// Handles the header of zeros, whose last line is `line`.
    pub(super) fn read_terminator(&mut self, line: Line) -> Result<(), Error> {
        self.refuse_lone_titles()?;
        self.require_stated_count()?;
        self.expect = Expect::End;

        let format = self.rules.format;
        if self.rules.is_canonical() && format.framing != Framing::Zeros {
            let zeros = diagnose::quoted_terminator(format);
            let expected = format!("the end of the input, as in all {} input", format.name);
            let error = line.fault(0, format!("found {zeros}, expected {expected}"));
            return Err(error.with_advice(Advice::Tidy));
        }
        Ok(())
    }

    /// Reads a line that follows the terminator. A note there is ignored, but a field never is.
    pub(super) fn read_after_terminator(&mut self, line: Line) -> Result<Option<Completed>, Error> {
        let format = self.rules.format;
        let zeros = diagnose::quoted_terminator(format);
        let unexpected = |found: &str| {
            line.fault(0, format!("found {found} after {zeros}, expected the end of the input"))
        };
        if self.rules.terminator_may_be_row() {
            let help = format!("if that {zeros} is a row, the header above it gives too few rows");
            return Err(unexpected("text").with_help(help));
        }
        if diagnose::is_from_other_file(line.text) {
            let help = "give both files to `fieldsweep tidy`, which decodes each and joins them";
            return Err(unexpected("a packed file or text in another encoding").with_help(help));
        }

        if !self.belongs_to_field(line) {
            if !self.warnings_given.text_after_terminator {
                self.warnings_given.text_after_terminator = true;
                let message = format!("the text after {zeros} is no field, and is left out");
                self.warn(line.fault(0, message))?;
            }
            return Ok(None);
        }

        if !self.rules.join {
            return Err(unexpected("another field").with_advice(Advice::Join));
        }
        if !self.warnings_given.joined_fields {
            self.warnings_given.joined_fields = true;
            let message = format!("the fields after {zeros} are joined to those before it");
            self.warn(line.fault(0, message))?;
        }
        self.read_header_line(line, format.header.start())
    }

    /// Whether a line after the terminator is a header or a row. A second terminator is neither.
    fn belongs_to_field(&mut self, line: Line) -> bool {
        let format = self.rules.format;
        let text = syntax::content(line);
        let wanted = format.header.next_line(format.header.start()).len();
        let header_text = if format.header.is_on_field_line {
            &text[..syntax::end_of_numbers(text, wanted)]
        } else {
            text
        };
        if let Ok(numbers) = syntax::read_numbers(header_text, wanted) {
            let is_whole_header = wanted == format.header.numbers.len();
            let is_terminator = is_whole_header && numbers.are_all_zero();
            return !is_terminator;
        }
        // A line of mines alone may be part of an answer that was pasted below the input.
        let cells = &mut self.new_cells;
        let is_row = syntax::read_row(text, format.rows, Size::MAX.cols, cells).is_ok();
        is_row && cells.contains(&format.rows.safe)
    }

    /// Checks that the input may end here.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.refuse_lone_titles()?;
        self.refuse_unfinished_field()?;
        if self.fields_begun == 0 && self.rules.is_canonical() {
            return Err(Error::input("found no field, expected at least one"));
        }
        if self.stated_count.is_some() {
            return self.require_stated_count();
        }
        if self.expect == Expect::End {
            return Ok(());
        }

        let format = self.rules.format;
        if self.fields_begun == 0 {
            let error = Error::input("the input is empty");
            // Only a grid without a header can have no cells.
            let may_be_empty = format.header.is_bare() && format.framing != Framing::Count;
            return if may_be_empty { self.warn(error) } else { Err(error) };
        }
        if format.framing == Framing::Zeros {
            let zeros = diagnose::quoted_terminator(format);
            let message = format!("the input ends without {zeros}, so it may have been cut short");
            return self.warn(Error::input(message));
        }
        Ok(())
    }

    /// Refuses an input that ends within a field or its header.
    fn refuse_unfinished_field(&self) -> Result<(), Error> {
        match self.expect {
            Expect::Rows { .. } | Expect::Positions(_) => {
                let error = self.cut_short(None).in_field(self.fields_begun);
                // A `detector` answer is two numbers, like a header.
                let may_be_answer = self.rules.format.puzzle == Puzzle::Detector
                    && self.fields_begun > 1
                    && matches!(self.expect, Expect::Rows { seen: 0, .. });
                Err(if may_be_answer { error.with_advice(diagnose::pasted_below()) } else { error })
            }
            Expect::Header(partial) if partial.read > 0 => {
                let message = "found the end of the input, expected the rest of this header";
                Err(self.header_place.line().fault(0, message).in_field(self.fields_begun + 1))
            }
            Expect::Count | Expect::Header(_) | Expect::End => Ok(()),
        }
    }
}
