//! Comparing the parts of a field's answer in turn, and what comes after the last field.

use super::expected::ExpectedLines;
use super::{Comparison, Phase};
use crate::jobs::check::diagnose::{self, quote};
use crate::jobs::check::fault::Fault;
use crate::jobs::check::picture::{MAX_DRAWN_FIELD, Picture};
use crate::jobs::check::verdict::Location;
use crate::jobs::check::whitespace::WhitespaceFault;
use crate::jobs::check::wrong_fields::ReachedField;
use crate::model::batch::Piece;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Blank, Puzzle};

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
            self.compare_heading(number, expected)?;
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
    fn compare_heading(&mut self, number: u64, expected: &mut ExpectedLines) -> Result<(), Error> {
        let format = &self.format.answer;
        if format.blank == Blank::Between && number > 1 {
            self.compare_blank_line(expected.take_line(), number)?;
        }
        if format.label.is_empty() {
            return Ok(());
        }

        let label = expected.take_line();
        if self.is_comparing() {
            self.compare_label(number, label, expected.peek_line())?;
        }
        // The place may have been lost in an earlier field, or just now at an extra row of one.
        if matches!(self.phase, Phase::Searching { .. }) && !self.has_counted_current_field() {
            self.search_for_label(number, label)?;
            if self.is_comparing() {
                self.compare_label(number, label, expected.peek_line())?;
            }
        }
        Ok(())
    }

    /// Compares the blank line above the field with this `number`.
    fn compare_blank_line(&mut self, blank: &[u8], number: u64) -> Result<(), Error> {
        if self.is_comparing() {
            self.seek_line(blank, Location::in_field(number))?;
        }
        Ok(())
    }

    /// Compares the label of a field. `first_row` is the expected line below it.
    fn compare_label(&mut self, number: u64, label: &[u8], first_row: &[u8]) -> Result<(), Error> {
        let location = Location::in_field(number);
        if !self.seek_line(label, location)? {
            self.fail_missing_field(number);
            return Ok(());
        }
        self.note_line_of_field();
        if self.line_matches(label) {
            return Ok(());
        }

        let line = &self.actual.line;
        let picture = Some(Picture::line(Some(label), line));
        if !diagnose::looks_like_hints(line.trimmed(), &self.format.answer) {
            let fault = Fault::Label { expected: quote(label), got: quote(line.trimmed()) };
            let finding = self.finding(location, fault, picture);
            if self.searches_for_labels && self.is_label_of_other_field(number)? {
                self.start_searching(finding.line);
            }
            self.fail_with(finding);
            return Ok(());
        }

        // A row stands in place of the label. The finding is made now, at this line, because
        // telling whose row it is may read the next.
        let fault = Fault::MissingLabel { expected: quote(label) };
        let mut finding = self.finding(location, fault, picture);
        if let Some(previous) = self.previous.clone()
            && self.is_row_of_previous_field(label, first_row, location)?
        {
            finding.location = Location::in_field(previous.number);
            finding.fault = Fault::ExtraRow { expected: previous.size.rows };
        }
        self.fail_with(finding);
        Ok(())
    }

    /// Whether the current line, a row that stands where `label` should, is an extra row of the
    /// field before. It is taken for this field's own only if it equals `first_row`, and no label
    /// follows it.
    fn is_row_of_previous_field(
        &mut self,
        label: &[u8],
        first_row: &[u8],
        location: Location,
    ) -> Result<bool, Error> {
        if !self.line_matches(first_row) {
            return Ok(true);
        }
        let has_next_line = self.seek_line(label, location)?;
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
