//! Comparing the rows of hints of one field or band, and drawing those around a wrong one.

use std::collections::VecDeque;

use super::expected::ExpectedLines;
use super::{Comparison, Drawing, Phase};
use crate::jobs::check::diagnose::{self, WrongExpandedLine, WrongRow};
use crate::jobs::check::fault::Fault;
use crate::jobs::check::picture::{HintsPicture, Picture};
use crate::jobs::check::verdict::Location;
use crate::model::batch::Extent;
use crate::model::error::Error;
use crate::model::field::MAX_LINE;

/// The number of rows that are drawn above a wrong one, and below it.
const CONTEXT_ROWS: usize = 2;

/// One line of the right answer's hints. In a one-line format, it holds all the rows of its field.
#[derive(Clone, Copy)]
struct ExpectedRow<'a> {
    extent: &'a Extent,
    /// The index of the row in its field, from 0.
    index: u64,
    text: &'a [u8],
    /// Up to [`CONTEXT_ROWS`] of the expected rows just above it.
    above: &'a VecDeque<&'a [u8]>,
}

impl ExpectedRow<'_> {
    fn location(&self) -> Location {
        Location { row: Some(self.index + 1), ..Location::in_field(self.extent.number) }
    }
}

impl Comparison<'_> {
    /// Compares the rows of `extent`, and takes them from `expected`.
    pub(super) fn compare_rows(
        &mut self,
        extent: &Extent,
        expected: &mut ExpectedLines,
    ) -> Result<(), Error> {
        let is_one_line = self.format.answer.is_one_line;
        if is_one_line && !extent.is_whole() {
            return Err(line_too_long(extent.number));
        }
        let indices = if is_one_line { 0..1 } else { extent.own.clone() };

        let previous_row = std::mem::take(&mut self.previous_row);
        let mut above = VecDeque::new();
        if !extent.starts_field() {
            above.push_back(previous_row.as_slice());
        }

        for index in indices {
            let text = expected.take_line();
            let row = ExpectedRow { extent, index, text, above: &above };
            match self.phase {
                Phase::Comparing => self.compare_row(row)?,
                Phase::Drawing(_) => self.draw_row_below(row)?,
                Phase::Searching { .. } | Phase::Skipping { .. } => {}
                Phase::Stopped { .. } => break,
            }
            self.finish_drawing_if_complete(row);

            above.push_back(text);
            if above.len() > CONTEXT_ROWS {
                above.pop_front();
            }
        }
        Ok(())
    }

    fn compare_row(&mut self, row: ExpectedRow) -> Result<(), Error> {
        let format = &self.format.answer;
        let has_space_cell = format.has_space_cell();
        let has_line = if has_space_cell {
            self.seek_row_with_space_cells(row.text, row.location())?
        } else {
            self.seek_line(row.text, row.location())?
        };
        if !has_line {
            let has_begun_field = row.index > 0 || !format.label.is_empty();
            if has_begun_field {
                self.fail_missing_rows(row);
            } else {
                self.fail_missing_field(row.extent.number);
            }
            return Ok(());
        }

        self.note_line_of_field();
        let line = &self.actual.line;
        let is_right =
            if has_space_cell { line.has_cells(row.text) } else { self.line_matches(row.text) };
        if is_right {
            return Ok(());
        }

        if diagnose::looks_like_label(line.trimmed(), format) {
            self.fail_missing_rows(row);
        } else if format.needs_expanding() {
            self.fail_expanded_line(row);
        } else {
            self.fail_row(row);
        }
        Ok(())
    }

    /// Reports that the output's field has ended before `row`.
    fn fail_missing_rows(&mut self, row: ExpectedRow) {
        let fault = Fault::MissingRows { expected: row.extent.size.rows, got: row.index };
        self.fail(Location::in_field(row.extent.number), fault, None);
    }

    /// Reports a wrong line whose glyphs are wide or whose rows are joined. It gets no picture.
    fn fail_expanded_line(&mut self, row: ExpectedRow) {
        let WrongExpandedLine { fault, cell } =
            diagnose::wrong_expanded_line(&self.actual.line, row.text, &self.format.answer);
        let cols = row.extent.size.cols;
        let location = Location {
            field: Some(row.extent.number),
            row: Some(row.index + (cell / cols) as u64 + 1),
            column: Some(cell % cols + 1),
        };
        self.fail(location, fault, None);
    }

    /// Reports a wrong row that has one byte for each cell. Unless the comparison goes on past it,
    /// this starts a picture.
    fn fail_row(&mut self, row: ExpectedRow) {
        let format = &self.format.answer;
        let line = &self.actual.line;
        let goes_on =
            self.counter.is_some() && !line.is_overlong && !self.is_row_of_other_field(row);
        if goes_on && self.has_counted_current_field() {
            return;
        }

        let WrongRow { fault, offset } = diagnose::wrong_row(line, row.text, format);
        let mut location = row.location();
        if let Fault::Cell { .. } = fault {
            location.column = Some(offset / format.pitch() + 1);
        }

        let finding = self.finding(location, fault, None);
        if goes_on {
            self.fail_with(finding);
            return;
        }
        if let Some(counter) = &mut self.counter {
            counter.add(&finding);
        }
        let picture = self.start_picture(row, offset);
        self.phase =
            Phase::Drawing(Box::new(Drawing { finding, picture, rows_left: CONTEXT_ROWS }));
    }

    /// Whether the current line seems to belong to the field before or after that of `row`.
    ///
    /// Without labels, a row of a neighbouring field's width is the only sign that a row has been
    /// lost or added.
    fn is_row_of_other_field(&self, row: ExpectedRow) -> bool {
        let format = &self.format.answer;
        let line = &self.actual.line;
        if !format.label.is_empty() || line.text.len() == row.text.len() {
            return false;
        }
        let width = diagnose::row_text(line, format).len().div_ceil(format.pitch());
        let previous_width = self.previous.as_ref().map(|previous| previous.size.cols);
        let is_neighbours_width = previous_width == Some(width) || self.next_width == Some(width);
        width != row.extent.size.cols && is_neighbours_width
    }

    /// Draws the rows down to the current line, whose first wrong byte is at `offset`.
    fn start_picture(&self, row: ExpectedRow, offset: usize) -> HintsPicture {
        let mut picture = HintsPicture::around(row.index, offset, row.text.len(), self.format);
        let first_index = row.index - row.above.len() as u64;
        for (text, index) in row.above.iter().zip(first_index..) {
            // The output's own rows above are not kept, so the expected ones stand in for them.
            picture.push(index, text, text);
        }
        let actual = diagnose::row_text(&self.actual.line, &self.format.answer);
        picture.push(row.index, row.text, actual);
        picture
    }

    /// Adds the next line of the output to the picture, as the output's version of `row`.
    fn draw_row_below(&mut self, row: ExpectedRow) -> Result<(), Error> {
        let Phase::Drawing(drawing) = &mut self.phase else { return Ok(()) };
        // After an overlong line, the start of the next one is not known.
        let has_line = !self.actual.line.is_overlong && self.actual.read_line(row.text.len())?;
        let actual =
            if has_line { diagnose::row_text(&self.actual.line, &self.format.answer) } else { b"" };
        drawing.picture.push(row.index, row.text, actual);
        drawing.rows_left -= 1;
        Ok(())
    }

    /// Stops the comparison if a picture is being drawn, and `row` is the last that it needs.
    fn finish_drawing_if_complete(&mut self, row: ExpectedRow) {
        let ends_field = row.index + 1 == row.extent.size.rows;
        self.phase = match std::mem::replace(&mut self.phase, Phase::Comparing) {
            Phase::Drawing(drawing) if drawing.rows_left == 0 || ends_field => {
                let Drawing { mut finding, picture, .. } = *drawing;
                finding.picture = Some(Picture::Hints(picture));
                let line = finding.line;
                self.first_fault.get_or_insert(finding);
                Phase::Stopped { line }
            }
            unchanged => unchanged,
        };
    }
}

/// The error for a one-line answer that differs, and that came in bands because of its length.
fn line_too_long(field: u64) -> Error {
    let limit = MAX_LINE >> 20;
    let message =
        format!("the answer differs, and a line of over {limit} MiB is too long to say where");
    Error::usage(message).in_field(field)
}
