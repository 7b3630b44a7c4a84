//! What stands around the fields: titles, their count, the terminator and the end of the input.

use super::{Expect, Grammar, HeaderPlace};
use crate::model::error::{Advice, Error};
use crate::model::field::Size;
use crate::model::format::{Framing, PartialHeader, Puzzle};
use crate::model::text::count;
use crate::read::text::diagnose::{self, Before};
use crate::read::text::lines::Line;
use crate::read::text::syntax;

impl Grammar {
    pub(super) fn is_title(&self, line: Line) -> bool {
        self.fields == 0
            && self.count.is_none()
            && matches!(self.expect, Expect::Count | Expect::Header(PartialHeader { read: 0, .. }))
            && self.titles < syntax::MAX_TITLES
            && syntax::is_title(syntax::content(line), self.rules.format)
    }

    pub(super) fn title(&mut self, line: Line) -> Result<(), Error> {
        self.titles += 1;
        if diagnose::is_label(line.text, self.rules.format) {
            self.before = Before::Label;
        }
        if self.rules.is_canonical() {
            let advice = (self.before == Before::Label).then(diagnose::looks_like_answer);
            let error = line.fault(0, "found a title, expected a header");
            return Err(error.with_advice(advice.unwrap_or(Advice::Tidy)));
        }
        let warning = || line.fault(0, "the text above the first header is taken for a title");
        self.title_warning.get_or_insert_with(warning);
        Ok(())
    }

    fn refuse_lone_titles(&mut self) -> Result<(), Error> {
        let Some(title) = self.title_warning.take() else { return Ok(()) };
        let error = title.reworded("found a title with no field after it, expected a header");
        Err(error.with_advice((self.before == Before::Label).then(diagnose::looks_like_answer)))
    }

    pub(super) fn count_line(&mut self, line: Line) -> Result<(), Error> {
        let numbers = syntax::numbers(syntax::content(line), 1, false);
        let [count, ..] = numbers.map_err(|why| diagnose::bad_count(line, why))?.values;
        self.require_canonical(line, |text| text.extend(self.rules.format.opening(count)))?;
        self.count = Some((count, HeaderPlace::of(line)));
        self.expect = Expect::Header(self.rules.format.header.start());
        Ok(())
    }

    /// Whether the input may hold this many more fields.
    pub fn has_room_for(&self, more: u64) -> bool {
        let is_single = self.rules.single_case || self.rules.format.framing == Framing::One;
        let most = self.count.as_ref().map_or(u64::MAX, |count| count.0);
        self.fields + more <= if is_single { most.min(1) } else { most }
    }

    /// Refuses the header on `line` if no more fields may come.
    pub(super) fn require_room(&self, line: Line) -> Result<(), Error> {
        match &self.count {
            _ if self.has_room_for(1) => Ok(()),
            Some((counted, HeaderPlace { first_line, .. })) if *counted == self.fields => {
                let expected = format!("only the {counted} that line {first_line} gives");
                Err(line.fault(0, format!("found another field, expected {expected}")))
            }
            _ => Err(line.fault(0, "found a second field, expected only one")),
        }
    }

    fn require_all_counted(&self) -> Result<(), Error> {
        match &self.count {
            Some((counted, place)) if *counted > self.fields => {
                let found = count(self.fields, "field");
                let message = format!("found {found}, expected the {counted} that this line gives");
                Err(place.line().fault(0, message))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn terminator(&mut self, line: Line) -> Result<(), Error> {
        self.refuse_lone_titles()?;
        self.require_all_counted()?;
        self.expect = Expect::End;
        let format = self.rules.format;
        if self.rules.is_canonical() && format.framing != Framing::Zeros {
            let expected = format!("the end of the input, as in all {} input", format.name);
            let message = format!("found {}, expected {expected}", diagnose::terminator(format));
            return Err(line.fault(0, message).with_advice(Advice::Tidy));
        }
        Ok(())
    }

    /// Reads a line that follows the terminator. A note there is passed over, but a field never is.
    pub(super) fn after_terminator(&mut self, line: Line) -> Result<Option<Size>, Error> {
        let format = self.rules.format;
        let zeros = diagnose::terminator(format);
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
            if !self.warned_of_text {
                self.warned_of_text = true;
                let message = format!("the text after {zeros} is no field, and is left out");
                self.warn(line.fault(0, message))?;
            }
            return Ok(None);
        }
        if !self.rules.join {
            return Err(unexpected("another field").with_advice(Advice::Join));
        }
        if !self.warned_of_join {
            self.warned_of_join = true;
            let message = format!("the fields after {zeros} are joined to those before it");
            self.warn(line.fault(0, message))?;
        }
        self.header_line(line, format.header.start())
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
        if let Ok(numbers) = syntax::numbers(header_text, wanted, false) {
            let is_whole_header = wanted == format.header.numbers.len();
            let is_terminator = is_whole_header && numbers.values == [0; 3];
            return !is_terminator;
        }
        // A line of mines alone may be part of an answer that was pasted below the input.
        let is_row = syntax::row(text, format.rows, Size::MAX.cols, &mut self.row).is_ok();
        is_row && self.row.contains(&format.rows.safe)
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
                let advice = may_be_answer.then(diagnose::pasted_below);
                Err(self.cut_short(None).in_field(self.fields).with_advice(advice))
            }
            Expect::Header(partial) if partial.read > 0 => {
                let message = "found the end of the input, expected the rest of this header";
                Err(self.header.line().fault(0, message).in_field(self.fields + 1))
            }
            _ if self.fields == 0 && self.rules.is_canonical() => {
                Err(Error::input("found no field, expected at least one"))
            }
            _ if self.count.is_some() => self.require_all_counted(),
            Expect::Count | Expect::Header(_) if self.fields == 0 => {
                let error = Error::input("the input is empty");
                // Only a grid without a header can have no cells.
                if format.header.is_bare() && format.framing != Framing::Count {
                    self.warn(error)
                } else {
                    Err(error)
                }
            }
            Expect::Header(_) if format.framing == Framing::Zeros => {
                let zeros = diagnose::terminator(format);
                let message =
                    format!("the input ends without {zeros}, so it may have been cut short");
                self.warn(Error::input(message))
            }
            _ => Ok(()),
        }
    }
}
