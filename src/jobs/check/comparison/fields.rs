//! Comparing the parts of a field's answer in turn, and what comes after the last field.

use super::expected::ExpectedLines;
use super::labels::{ExpectedRows, WrongLabel, has_distinct_labels};
use super::lookahead::NextLabel;
use super::{Comparison, Phase, row_lines_up_to_end_of};
use crate::jobs::check::diagnose::{self, quote};
use crate::jobs::check::fault::Fault;
use crate::jobs::check::picture::{MAX_DRAWN_FIELD, Picture};
use crate::jobs::check::verdict::{Finding, Location};
use crate::jobs::check::whitespace::WhitespaceFault;
use crate::jobs::check::wrong_fields::ReachedField;
use crate::model::batch::{Extent, Piece};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Blank, Puzzle};

/// Where a field's own label is, once the line in its place has been compared.
#[derive(PartialEq, Eq)]
enum Label {
    /// It was that line, or the output lacks it.
    Passed,
    /// That line was an extra one, and the comparison is no longer in step with the output.
    StillToCome,
}

impl Comparison<'_> {
    /// Compares the answer to one field or band, and takes its lines from `expected`.
    pub(super) fn compare_piece(
        &mut self,
        piece: &Piece,
        expected: &mut ExpectedLines,
    ) -> Result<(), Error> {
        let extent = &piece.extent;
        let number = extent.number;
        if extent.starts_field() {
            if let Some(counter) = &mut self.counter {
                counter.reach(ReachedField { number, size: extent.size, output_offset: None });
            }
            self.compare_heading(extent, expected)?;
        }

        if self.format.puzzle == Puzzle::Hints {
            self.compare_rows(extent, expected)?;
        } else if extent.ends_field() {
            self.compare_counts(piece, expected.take_line())?;
        }

        if extent.ends_field() && self.format.answer.blank == Blank::After {
            // A message about a blank line names the field below it.
            self.compare_blank_line(expected.take_line(), number + 1)?;
        }
        Ok(())
    }

    /// Compares the blank line and the label above a field, where the format has them.
    fn compare_heading(
        &mut self,
        extent: &Extent,
        expected: &mut ExpectedLines,
    ) -> Result<(), Error> {
        let number = extent.number;
        let format = &self.format.answer;
        if format.blank == Blank::Between && number > 1 {
            self.compare_blank_line(expected.take_line(), number)?;
        }
        if format.label.is_empty() {
            return Ok(());
        }

        let label = expected.take_line();
        let rows = ExpectedRows {
            lines: *expected,
            count: row_lines_up_to_end_of(extent, self.format),
            is_whole: extent.ends_field(),
        };
        while self.find_place_of_label(number, label)? {
            if self.compare_label(number, label, rows)? == Label::Passed {
                break;
            }
        }
        Ok(())
    }

    /// If the place in the output has been lost, looks for it at the `label` of field `number`.
    /// Returns whether that field can be compared.
    fn find_place_of_label(&mut self, number: u64, label: &[u8]) -> Result<bool, Error> {
        match self.phase {
            Phase::Searching { lost_at } => self.search_for_label(number, label, lost_at)?,
            Phase::Skipping { next } if number < next => {
                let fault = Fault::SkippedField { next };
                self.go_past(self.finding(Location::in_field(number), fault, None));
            }
            Phase::Skipping { .. } => self.phase = Phase::Comparing,
            Phase::Comparing | Phase::Drawing(_) | Phase::Stopped { .. } => {}
        }
        Ok(self.is_comparing())
    }

    /// Compares the blank line above the field with this `number`.
    fn compare_blank_line(&mut self, blank: &[u8], number: u64) -> Result<(), Error> {
        if self.is_comparing() {
            self.seek_line(blank, Location::in_field(number))?;
        }
        Ok(())
    }

    /// Compares the label of a field. `rows` are expected below it.
    fn compare_label(
        &mut self,
        number: u64,
        label: &[u8],
        rows: ExpectedRows,
    ) -> Result<Label, Error> {
        let location = Location::in_field(number);
        // A line has been put back if it stood in place of the blank line above the label.
        let lacks_blank_above = self.actual.is_line_put_back;
        if !self.seek_line(label, location)? {
            self.fail_missing_field(number);
            return Ok(Label::Passed);
        }
        self.note_line_of_field();
        if self.line_matches(label) {
            return Ok(Label::Passed);
        }

        // The finding is made now, at this line, because telling whose line it is may read the
        // next.
        let line = &self.actual.line;
        let is_row = diagnose::looks_like_hints(line.trimmed(), &self.format.answer);
        let got = quote(line.trimmed());
        let picture = Some(Picture::line(Some(label), line));
        if is_row {
            let finding =
                self.finding(location, Fault::MissingLabel { expected: quote(label) }, picture);
            if let Some(previous) = self.previous.clone()
                && self.is_row_of_previous_field(number, label, rows.lines.peek_line())?
            {
                let fault = Fault::ExtraRow { expected: previous.size.rows };
                return Ok(self.fail_previous_field(number, Finding { fault, ..*finding }));
            }
            self.fail_with(finding);
            return Ok(Label::Passed);
        }

        if self.continues_previous_field(number, rows, lacks_blank_above)? {
            let finding = self.finding(location, Fault::ExtraLine { got }, picture);
            return Ok(self.fail_previous_field(number, *finding));
        }
        let finding = self.finding(location, Fault::Label { expected: quote(label), got }, picture);
        self.fail_wrong_label(number, rows, finding)
    }

    /// Reports `finding` for the field before field `number`, whose label is therefore still due.
    fn fail_previous_field(&mut self, number: u64, finding: Finding) -> Label {
        self.forget_line_of_field();
        self.fail_with(Box::new(Finding { location: Location::in_field(number - 1), ..finding }));
        Label::StillToCome
    }

    /// Reports the current line, which is no row and stands in place of the label of field
    /// `number`.
    fn fail_wrong_label(
        &mut self,
        number: u64,
        rows: ExpectedRows,
        finding: Box<Finding>,
    ) -> Result<Label, Error> {
        if !self.searches_for_labels {
            self.fail_with(finding);
            return Ok(Label::Passed);
        }

        let mut own_label = Label::Passed;
        match self.classify_wrong_label(number, rows)? {
            WrongLabel::Misprint { printed: None } => {}
            WrongLabel::Misprint { printed: Some(printed) } => self.misprints.add(number, printed),
            WrongLabel::ExtraLines => {
                self.phase = Phase::Searching { lost_at: finding.line };
                own_label = Label::StillToCome;
            }
            WrongLabel::LaterField(next) => {
                self.forget_line_of_field();
                self.actual.put_line_back();
                self.phase = Phase::Skipping { next };
            }
        }
        self.go_past(finding);
        Ok(own_label)
    }

    /// Whether the current line, a row that stands where the `label` of field `number` should, is
    /// an extra row of the field before.
    ///
    /// The number in the next label settles that. Without one, the line is taken for this field's
    /// own only if it equals `first_row`, and the label does not come right after it.
    fn is_row_of_previous_field(
        &mut self,
        number: u64,
        label: &[u8],
        first_row: &[u8],
    ) -> Result<bool, Error> {
        if has_distinct_labels(&self.format.answer)
            && let NextLabel::Numbered(next) = self.next_label()?
            && next >= number
        {
            return Ok(next == number);
        }
        if !self.line_matches(first_row) {
            return Ok(true);
        }
        let has_next_line = self.seek_line(label, Location::in_field(number))?;
        Ok(has_next_line && self.line_matches(label))
    }

    /// Compares the line that answers a `detector` field, of which `piece` is the last part.
    fn compare_counts(&mut self, piece: &Piece, expected: &[u8]) -> Result<(), Error> {
        if !self.is_comparing() {
            return Ok(());
        }
        let number = piece.extent.number;
        let location = Location::in_field(number);
        if !self.seek_line(expected, location)? {
            self.fail_missing_field(number);
            return Ok(());
        }
        self.note_line_of_field();
        if self.line_matches(expected) {
            return Ok(());
        }

        let line = &self.actual.line;
        if let Some(expected) = diagnose::parse_counts(expected)
            && let Some(got) = diagnose::parse_counts(line.trimmed())
        {
            self.fail(location, Fault::Counts { expected, got }, self.draw_detector_field(piece));
        } else {
            let fault = Fault::NotCounts { expected: quote(expected), got: quote(line.trimmed()) };
            self.fail(location, fault, Some(Picture::line(Some(expected), line)));
        }
        Ok(())
    }

    /// Draws the field that `piece` ends, if it is small and `piece` holds all of it.
    fn draw_detector_field(&self, piece: &Piece) -> Option<Picture> {
        let size = piece.extent.size;
        if !size.fits(MAX_DRAWN_FIELD) || !piece.extent.starts_field() {
            return None;
        }
        Some(Picture::detector(&piece.text(), size.cols, self.format))
    }

    /// Reads what is left of the output after the last field. Only blank lines can be forgiven.
    pub(super) fn compare_end(&mut self) -> Result<(), Error> {
        // If the answer ends with a blank line, the current line is the output's version of that.
        let line = &self.actual.line;
        let is_line_of_spaces = line.is_blank() && !line.text.is_empty();
        if self.format.answer.blank == Blank::After && is_line_of_spaces {
            self.note(WhitespaceFault::SpacesAtEnd, Location::NO_FIELD, None);
        }

        let last_size = self.previous.as_ref().map(|last| last.size).unwrap_or_default();
        while self.read_line(last_size.cols)? {
            let line = &self.actual.line;
            if !line.is_blank() {
                self.fail_extra_line(last_size);
                break;
            }
            let fault = if line.text.is_empty() {
                WhitespaceFault::BlankAtEnd
            } else {
                WhitespaceFault::SpacesAtEnd
            };
            self.note(fault, Location::NO_FIELD, None);
        }
        Ok(())
    }

    /// Reports the current line, which has text and comes after the last field, of `last_size`.
    fn fail_extra_line(&mut self, last_size: Size) {
        let last_number = self.previous.as_ref().map_or(self.first_number - 1, |last| last.number);
        let fields = last_number + 1 - self.first_number;
        let line = &self.actual.line;
        let fault = diagnose::extra_line(line.trimmed(), fields, last_size, self.format);
        let location = match fault {
            Fault::ExtraRow { .. } => Location::in_field(last_number),
            _ => Location::NO_FIELD,
        };
        self.fail(location, fault, Some(Picture::line(None, line)));
    }
}
