//! Walking the right answer and the actual output together.
//!
//! The answer to a batch is first compared with the output as one block. Only if they differ is the
//! batch taken line by line: [`fields`] compares the parts of each field, [`rows`] its rows of
//! hints, and [`lines`] finds each line in the output.
//!
//! A wrong answer outranks a fault in whitespace. So the first fault in whitespace is only noted,
//! and becomes the verdict if nothing else turns out to be wrong.

mod expected;
mod fields;
mod lines;
mod rows;

use std::ops::ControlFlow;

use self::expected::ExpectedLines;
use super::actual::{ActualOutput, BlockLineEnds};
use super::fault::Fault;
use super::picture::{HintsPicture, Picture};
use super::verdict::{Finding, Location, Reporting, Verdict, WrongFields};
use super::whitespace::{Compare, WhitespaceFault};
use crate::model::batch::{Batch, Extent};
use crate::model::error::Error;
use crate::model::format::{Description, Puzzle};
use crate::pipeline::Emitted;

/// How far a comparison has come.
enum Phase {
    /// No fault has ended the comparison.
    Comparing,
    /// A wrong row has ended it, and the rows below are still being read for the picture.
    Drawing(Box<Drawing>),
    /// This fault has ended it.
    Stopped(Box<Finding>),
}

/// The finding for a wrong row, while its picture is being completed.
struct Drawing {
    finding: Box<Finding>,
    picture: HintsPicture,
    rows_left: usize,
}

/// The comparison of one output with its answer, which it is given batch by batch.
pub(super) struct Comparison<'a> {
    actual: ActualOutput<'a>,
    format: &'static Description,
    compare: Compare,
    phase: Phase,
    /// The first fault in whitespace that `compare` does not forgive.
    whitespace_fault: Option<Box<Finding>>,
    /// A fault in whitespace that `compare` forgives only if no more text follows it.
    forgiven_if_last: Option<Box<Finding>>,
    /// Once one CR LF has been forgiven or noted, later ones can be passed over in blocks.
    block_line_ends: BlockLineEnds,
    /// The last field or band that has been compared.
    previous: Option<Extent>,
    /// The last expected row of the previous batch, if its field goes on. A picture may need it.
    previous_row: Vec<u8>,
    /// The width of the field or band after the current one, if that is in the same batch.
    next_width: Option<usize>,
    /// With [`Reporting::EveryField`], these are the wrong fields so far.
    wrong_fields: Option<WrongFields>,
    /// With [`Reporting::EveryField`], this is the first fault that the comparison has gone past.
    first_passed_fault: Option<Box<Finding>>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        actual: ActualOutput<'a>,
        format: &'static Description,
        compare: Compare,
        reporting: Reporting,
    ) -> Result<Self, Error> {
        let wrong_fields = match reporting {
            Reporting::FirstFault => None,
            Reporting::EveryField => Some(WrongFields::default()),
        };
        let mut comparison = Self {
            actual,
            format,
            compare,
            phase: Phase::Comparing,
            whitespace_fault: None,
            forgiven_if_last: None,
            block_line_ends: BlockLineEnds::Lf,
            previous: None,
            previous_row: Vec::new(),
            next_width: None,
            wrong_fields,
            first_passed_fault: None,
        };
        comparison.note_encoding()?;
        Ok(comparison)
    }

    /// Compares the next part of the output with `answer`, which is the right answer to `batch` and
    /// has `lines` lines. It breaks once the verdict is known.
    pub fn compare_batch(&mut self, batch: &Batch, answer: &[u8], lines: usize) -> Emitted {
        if let Phase::Stopped(_) = self.phase {
            return Ok(ControlFlow::Break(()));
        }
        // The batch must be read line by line while a picture is being drawn, and while a fault is
        // forgiven only if no more text follows it.
        let may_skip = self.is_comparing() && self.forgiven_if_last.is_none();
        let has_skipped =
            may_skip && self.actual.skip_block(answer, lines, self.block_line_ends)?;
        if !has_skipped {
            self.compare_line_by_line(batch, answer)?;
        }
        self.remember_end_of_batch(batch, answer);
        Ok(ControlFlow::Continue(()))
    }

    /// Checks that the output ends where the answer does, and gives the verdict.
    pub fn finish(mut self) -> Result<Verdict, Error> {
        if self.is_comparing() {
            self.compare_end()?;
        }
        self.actual.verify()?;

        let stopping_fault = match self.phase {
            Phase::Comparing => None,
            Phase::Drawing(drawing) => Some(drawing.finding),
            Phase::Stopped(finding) => Some(finding),
        };
        if let Some(wrong_fields) = &mut self.wrong_fields
            && let Some(finding) = &stopping_fault
        {
            wrong_fields.add(finding);
            wrong_fields.stopped_at = Some(finding.line);
        }
        let finding = self.first_passed_fault.or(stopping_fault).or(self.whitespace_fault);
        Ok(Verdict { finding, wrong_fields: self.wrong_fields })
    }

    fn is_comparing(&self) -> bool {
        matches!(self.phase, Phase::Comparing)
    }

    fn compare_line_by_line(&mut self, batch: &Batch, answer: &[u8]) -> Result<(), Error> {
        let mut expected = ExpectedLines::new(answer);
        let mut pieces = batch.pieces().peekable();
        while let Some(piece) = pieces.next() {
            self.next_width = pieces.peek().map(|next| next.extent.size.cols);
            self.compare_piece(&piece, &mut expected)?;
            self.previous = Some(piece.extent);
        }
        Ok(())
    }

    /// Keeps what a fault at the start of the next batch needs to know about this one.
    fn remember_end_of_batch(&mut self, batch: &Batch, answer: &[u8]) {
        let Some(last) = batch.last_extent() else { return };
        let draws_rows =
            self.format.puzzle == Puzzle::Hints && !self.format.answer.needs_expanding();
        if draws_rows && !last.ends_field() {
            let row_len = (last.size.cols - 1) * self.format.answer.pitch() + 1;
            let line_feed = answer.len() - 1;
            answer[line_feed - row_len..line_feed].clone_into(&mut self.previous_row);
        }
        self.previous = Some(last);
    }

    /// Passes over any byte-order mark, and notes an output that is not plain text.
    fn note_encoding(&mut self) -> Result<(), Error> {
        let has_bom = self.actual.skip_bom()?;
        if self.actual.is_utf16() {
            self.note(WhitespaceFault::Utf16, Location::NO_FIELD, None);
        } else if has_bom {
            self.note(WhitespaceFault::Bom, Location::NO_FIELD, None);
        }
        Ok(())
    }

    /// Notes a fault in the whitespace of the current line, if it is the first that is not
    /// forgiven. With the `expected` line, it gets a picture of both.
    fn note(&mut self, fault: WhitespaceFault, location: Location, expected: Option<&[u8]>) {
        if self.whitespace_fault.is_none() && !self.compare.forgives(fault) {
            let picture = expected.map(|expected| Picture::line(Some(expected), &self.actual.line));
            let finding = self.finding(location, Fault::Whitespace(fault), picture);
            if self.compare.forgives_at_end(fault) {
                self.forgiven_if_last.get_or_insert(finding);
            } else {
                self.whitespace_fault = Some(finding);
            }
        }
        if fault == WhitespaceFault::CrLf && self.forgiven_if_last.is_none() {
            self.block_line_ends = BlockLineEnds::LfOrCrLf;
        }
    }

    /// Notes that the output goes on, so that a fault which is forgiven only at its end now counts.
    fn note_more_text(&mut self) {
        let no_longer_forgiven = self.forgiven_if_last.take();
        if self.whitespace_fault.is_none() {
            self.whitespace_fault = no_longer_forgiven;
        }
    }

    /// A finding at the current line of the output.
    fn finding(&self, location: Location, fault: Fault, picture: Option<Picture>) -> Box<Finding> {
        let line = self.actual.line.number.max(1);
        Box::new(Finding { location, fault, line, picture })
    }

    /// Reports a wrong answer at the current line of the output.
    fn fail(&mut self, location: Location, fault: Fault, picture: Option<Picture>) {
        self.fail_with(self.finding(location, fault, picture));
    }

    /// Stops the comparison at `finding`, unless every field is to be reported and it can go on.
    fn fail_with(&mut self, finding: Box<Finding>) {
        if let Some(wrong_fields) = &mut self.wrong_fields
            && finding.fault.keeps_lines_aligned()
        {
            wrong_fields.add(&finding);
            self.first_passed_fault.get_or_insert(finding);
        } else {
            self.phase = Phase::Stopped(finding);
        }
    }

    /// Reports that the output has ended before the field with this `number`.
    fn fail_missing_field(&mut self, number: u64) {
        let fault = if number == 1 { Fault::EmptyOutput } else { Fault::MissingField };
        self.fail(Location::in_field(number), fault, None);
    }
}
