//! Comparing the parts of a field's answer in turn, and what comes after the last field.

use super::Comparison;
use super::expected::ExpectedLines;
use crate::jobs::check::diagnose::{self, quote};
use crate::jobs::check::fault::Fault;
use crate::jobs::check::picture::{MAX_DRAWN_FIELD, Picture};
use crate::jobs::check::verdict::Location;
use crate::jobs::check::whitespace::WhitespaceFault;
use crate::model::batch::{Extent, Piece};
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
        if self.is_comparing() && extent.starts_field() {
            self.compare_heading(extent.number, expected)?;
        }

        match self.format.puzzle {
            Puzzle::Hints => self.compare_rows(extent, expected)?,
            Puzzle::Detector => {
                if self.is_comparing() && extent.ends_field() {
                    self.compare_counts(piece, expected.take_line())?;
                }
            }
        }

        let has_blank_after = self.format.answer.blank == Blank::After;
        if self.is_comparing() && extent.ends_field() && has_blank_after {
            // A message about a blank line names the field below it.
            self.seek_line(expected.take_line(), Location::in_field(extent.number + 1))?;
        }
        Ok(())
    }

    /// Compares the blank line and the label above a field, where the format has them.
    fn compare_heading(&mut self, number: u64, expected: &mut ExpectedLines) -> Result<(), Error> {
        let format = &self.format.answer;
        if format.blank == Blank::Between && number > 1 {
            self.seek_line(expected.take_line(), Location::in_field(number))?;
        }
        if !format.label.is_empty() {
            let label = expected.take_line();
            self.compare_label(number, label, expected.peek_line())?;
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
        if self.line_matches(label) {
            return Ok(());
        }

        let line = &self.actual.line;
        let picture = Some(Picture::line(Some(label), line));
        if !diagnose::looks_like_hints(line.trimmed(), &self.format.answer) {
            let fault = Fault::Label { expected: quote(label), got: quote(line.trimmed()) };
            self.fail(location, fault, picture);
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
        let number = piece.extent.number;
        let location = Location::in_field(number);
        if !self.seek_line(expected, location)? {
            self.fail_missing_field(number);
            return Ok(());
        }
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

        let last = self.previous.clone().unwrap_or(Extent::whole(0, Size::default()));
        while self.read_line(last.size.cols)? {
            let line = &self.actual.line;
            if !line.is_blank() {
                self.fail_extra_line(&last);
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

    /// Reports the current line, which has text and comes after the `last` field.
    fn fail_extra_line(&mut self, last: &Extent) {
        let line = &self.actual.line;
        let fault = diagnose::extra_line(line.trimmed(), last, self.format);
        let location = match fault {
            Fault::ExtraRow { .. } => Location::in_field(last.number),
            _ => Location::NO_FIELD,
        };
        self.fail(location, fault, Some(Picture::line(None, line)));
    }
}
