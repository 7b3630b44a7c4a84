//! Finding the place in the output again by its labels, after a line was missing or extra.
//!
//! A line that stands in place of a field's label may be a misprint of it, an extra line, or the
//! label of a later field. The rows below it and the label after it tell which.

use super::expected::ExpectedLines;
use super::lookahead::NextLabel;
use super::{Comparison, Phase};
use crate::jobs::check::diagnose::{self, label_number};
use crate::model::error::Error;
use crate::model::format::AnswerFormat;

/// Maximum number of rows that are compared to tell which field a label stands above.
const MAX_COMPARED_ROWS: usize = 16;
/// Once this many labels in a row are off by the same amount, that is no coincidence.
const MISPRINTS_OF_A_RUN: u64 = 2;

/// The lines of one field's answer below its label, as far as the batch holds them.
#[derive(Clone, Copy)]
pub(super) struct ExpectedRows<'a> {
    /// These start with the first row, and go on past the field.
    pub lines: ExpectedLines<'a>,
    pub count: usize,
    /// Whether the field has no more rows than that.
    pub is_whole: bool,
}

/// What a line is that stands in place of a field's label.
#[derive(Clone, Copy)]
pub(super) enum WrongLabel {
    /// It is the field's own label, with any number that it was `printed` with.
    Misprint { printed: Option<u64> },
    /// It starts some extra lines, after which the field's own label comes.
    ExtraLines,
    /// It is the label of the field with this number, and the output lacks those before that.
    LaterField(u64),
}

/// The latest labels that were misprinted, all with their numbers off by the same amount.
#[derive(Clone, Copy, Default)]
pub(super) struct MisprintRun {
    /// The field of the last of them, and the number that its label had.
    number: u64,
    printed: u64,
    len: u64,
}

impl MisprintRun {
    /// How many misprints come just before that of field `number` as `printed`, and are off by the
    /// same amount.
    fn len_before(self, number: u64, printed: u64) -> u64 {
        let follows = number == self.number + 1 && printed.checked_sub(1) == Some(self.printed);
        if follows { self.len } else { 0 }
    }

    pub fn add(&mut self, number: u64, printed: u64) {
        *self = Self { number, printed, len: self.len_before(number, printed) + 1 };
    }
}

/// Whether the format has labels that cannot be taken for rows.
pub(super) fn has_distinct_labels(format: &AnswerFormat) -> bool {
    let mut label = Vec::new();
    format.write_label(1, &mut label);
    !diagnose::looks_like_hints(label.trim_ascii(), format)
}

impl Comparison<'_> {
    /// Passes over the output up to a line that could be the `label` of field `number`, and goes on
    /// comparing there. If there is none, the comparison stops at `lost_at`.
    pub(super) fn search_for_label(
        &mut self,
        number: u64,
        label: &[u8],
        lost_at: u64,
    ) -> Result<(), Error> {
        while self.read_line(label.len())? {
            if self.could_be_label(number, label)? {
                self.actual.put_line_back();
                self.phase = Phase::Comparing;
                return Ok(());
            }
        }
        self.phase = Phase::Stopped { line: lost_at };
        Ok(())
    }

    /// Whether the current line is `label`, or is another label that does not come just before it.
    fn could_be_label(&mut self, number: u64, label: &[u8]) -> Result<bool, Error> {
        if self.line_matches(label) {
            return Ok(true);
        }
        let text = self.actual.line.trimmed();
        let format = &self.format.answer;
        if !diagnose::looks_like_label(text, format) || diagnose::looks_like_hints(text, format) {
            return Ok(false);
        }
        Ok(self.next_label()? != NextLabel::Numbered(number))
    }

    /// Whether the current line, which is no row and stands in place of the label of field
    /// `number`, starts extra lines that belong to the field before. They do if they repeat that
    /// field, or if they come before the blank line below it.
    pub(super) fn continues_previous_field(
        &mut self,
        number: u64,
        rows: ExpectedRows,
        lacks_blank_above: bool,
    ) -> Result<bool, Error> {
        if self.previous.is_none() || self.next_label()? != NextLabel::Numbered(number) {
            return Ok(false);
        }
        let text = self.actual.line.trimmed();
        let previous_number = number - 1;
        if label_number(text, &self.format.answer) == Some(previous_number) {
            let follows_misprint = self.misprints.len_before(number, previous_number) > 0;
            return Ok(!follows_misprint && !self.are_next_lines(rows)?);
        }
        Ok(lacks_blank_above && !diagnose::looks_like_label(text, &self.format.answer))
    }

    /// Tells what the current line is, which stands in place of the label of field `number`. That
    /// field's answer has these `rows`. It looks ahead, and passes over nothing.
    pub(super) fn classify_wrong_label(
        &mut self,
        number: u64,
        rows: ExpectedRows,
    ) -> Result<WrongLabel, Error> {
        let printed = label_number(self.actual.line.trimmed(), &self.format.answer);
        let misprint = WrongLabel::Misprint { printed };
        if let Some(printed) = printed
            && self.is_misnumbered(number, printed, rows)?
        {
            return Ok(misprint);
        }

        let next = self.next_label()?;
        if next == NextLabel::Numbered(number) {
            return Ok(WrongLabel::ExtraLines);
        }
        let Some(later) = printed.filter(|&printed| printed > number) else { return Ok(misprint) };
        let labels_go_on = match next {
            NextLabel::Numbered(next) => next > later,
            NextLabel::None => true,
            NextLabel::TooFarAhead => later == number + 1,
        };
        Ok(if labels_go_on { WrongLabel::LaterField(later) } else { misprint })
    }

    /// Whether there is good reason to take a label that was `printed` with another number for that
    /// of field `number`.
    fn is_misnumbered(
        &mut self,
        number: u64,
        printed: u64,
        rows: ExpectedRows,
    ) -> Result<bool, Error> {
        let misprints_before = self.misprints.len_before(number, printed);
        if misprints_before >= MISPRINTS_OF_A_RUN {
            return Ok(true);
        }
        // One missing or repeated field is likelier than a count that slips by one, and small
        // fields often have the same answer.
        let has_just_slipped = misprints_before == 0 && number != self.first_number;
        if has_just_slipped && printed.abs_diff(number) == 1 {
            return Ok(false);
        }
        self.are_next_lines(rows)
    }

    /// Whether the output goes on with `rows`, and has no further row after them. Of a tall field,
    /// only the first rows are compared.
    fn are_next_lines(&mut self, mut rows: ExpectedRows) -> Result<bool, Error> {
        /// It allows for spaces at the end of a line, and for the start of the line after the rows.
        const SPARE_BYTES_PER_LINE: usize = 16;

        let compared_count = rows.count.min(MAX_COMPARED_ROWS);
        let expected: Vec<&[u8]> = (0..compared_count).map(|_| rows.lines.take_line()).collect();
        let len = expected.iter().map(|row| row.len() + SPARE_BYTES_PER_LINE).sum();

        let format = &self.format.answer;
        let unread = self.actual.peek(len)?;
        let mut lines = unread.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        if !expected.iter().all(|row| lines.next() == Some(row.trim_ascii_end())) {
            return Ok(false);
        }
        let is_row = |line: &[u8]| !line.is_empty() && diagnose::looks_like_hints(line, format);
        let should_end = rows.is_whole && compared_count == rows.count;
        Ok(!(should_end && lines.next().is_some_and(is_row)))
    }

    pub(super) fn next_label(&mut self) -> Result<NextLabel, Error> {
        self.lookahead.next_label(&mut self.actual, &self.format.answer)
    }
}
