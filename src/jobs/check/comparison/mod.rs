//! Walking the right answer and the actual output together.
//!
//! The answer to a batch is first compared with the output as one block. Only if they differ is the
//! batch taken line by line: [`fields`] compares the parts of each field, [`rows`] its rows of
//! hints, and [`lines`] finds each line in the output.
//!
//! If every field is to be reported, the comparison goes on past a wrong one, and [`labels`] finds
//! its place again after a missing or extra line.
//!
//! A wrong answer outranks a fault in whitespace. So the first fault in whitespace is only noted,
//! and becomes the verdict if nothing else turns out to be wrong.

mod expected;
mod fields;
mod labels;
mod lines;
mod lookahead;
mod rows;

use self::expected::ExpectedLines;
use self::labels::MisprintRun;
use self::lookahead::LabelLookahead;
use super::actual::{ActualOutput, BlockLineEnds};
use super::fault::Fault;
use super::picture::{HintsPicture, Picture};
use super::verdict::{Finding, Location, Verdict, WrongFields};
use super::whitespace::{Compare, WhitespaceFault};
use super::wrong_fields::{ReachedField, WrongField, WrongFieldCounter};
use crate::model::batch::{Batch, Extent};
use crate::model::error::Error;
use crate::model::format::{Blank, Description, Puzzle};

/// How far a comparison has come.
enum Phase {
    /// No fault has ended the comparison.
    Comparing,
    /// A wrong row has ended it, and the rows below are still being read for the picture.
    Drawing(Box<Drawing>),
    /// The output's lines have not matched up with the answer's since the line `lost_at`, and a
    /// label is being looked for.
    Searching { lost_at: u64 },
    /// The output lacks the fields before this one, whose label is its next line.
    Skipping { next: u64 },
    /// A fault on this line of the output has ended the comparison.
    Stopped { line: u64 },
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
    /// The number of the input's first field.
    first_number: u64,
    /// It is `Some` if every wrong field is to be reported, and not only the first.
    counter: Option<WrongFieldCounter>,
    /// Whether the comparison looks for a label once it has lost its place.
    searches_for_labels: bool,
    lookahead: LabelLookahead,
    misprints: MisprintRun,
    /// The first fault that is not only in whitespace.
    first_fault: Option<Box<Finding>>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        actual: ActualOutput<'a>,
        format: &'static Description,
        compare: Compare,
        first_number: u64,
        counter: Option<WrongFieldCounter>,
    ) -> Result<Self, Error> {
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
            first_number,
            searches_for_labels: counter.is_some() && labels::has_distinct_labels(&format.answer),
            counter,
            lookahead: LabelLookahead::default(),
            misprints: MisprintRun::default(),
            first_fault: None,
        };
        comparison.note_encoding()?;
        Ok(comparison)
    }

    /// Compares the next part of the output with `answer`, which is the right answer to `batch` and
    /// has `lines` lines. It does nothing once the comparison has stopped.
    pub fn compare_batch(
        &mut self,
        batch: &Batch,
        answer: &[u8],
        lines: usize,
    ) -> Result<(), Error> {
        if self.has_stopped() {
            return Ok(());
        }
        // The batch must be read line by line while a picture is being drawn, and while a fault is
        // forgiven only if no more text follows it.
        let may_skip = self.is_comparing() && self.forgiven_if_last.is_none();
        if may_skip
            && let Some(len) = self.actual.skip_block(answer, lines, self.block_line_ends)?
        {
            self.reach_last_field_of_block(batch, len);
        } else {
            self.compare_line_by_line(batch, answer)?;
        }
        self.remember_end_of_batch(batch, answer);
        Ok(())
    }

    /// Checks that the output ends where the answer does.
    pub fn compare_rest(&mut self) -> Result<(), Error> {
        if self.is_comparing() {
            self.compare_end()?;
        }
        self.actual.verify()
    }

    /// Whether the verdict is known, whatever the rest of the output holds.
    pub fn has_stopped(&self) -> bool {
        matches!(self.phase, Phase::Stopped { .. })
    }

    /// See [`WrongFieldCounter::take_new`].
    pub fn take_wrong_fields(&mut self) -> Vec<WrongField> {
        self.counter.as_mut().map(WrongFieldCounter::take_new).unwrap_or_default()
    }

    pub fn into_verdict(mut self) -> Verdict {
        let stopped_at = match self.phase {
            Phase::Comparing | Phase::Searching { .. } | Phase::Skipping { .. } => None,
            Phase::Stopped { line } => Some(line),
            Phase::Drawing(drawing) => {
                let line = drawing.finding.line;
                self.first_fault.get_or_insert(drawing.finding);
                Some(line)
            }
        };
        Verdict {
            finding: self.first_fault.or(self.whitespace_fault),
            wrong_fields: self.counter.map(|counter| WrongFields { stopped_at, ..counter.totals }),
        }
    }

    fn is_comparing(&self) -> bool {
        matches!(self.phase, Phase::Comparing)
    }

    fn compare_line_by_line(&mut self, batch: &Batch, answer: &[u8]) -> Result<(), Error> {
        let mut expected = ExpectedLines::new(answer);
        let mut pieces = batch.pieces().peekable();
        while !self.has_stopped()
            && let Some(piece) = pieces.next()
        {
            self.next_width = pieces.peek().map(|next| next.extent.size.cols);
            self.compare_piece(&piece, &mut expected)?;
            self.previous = Some(piece.extent);
        }
        Ok(())
    }

    /// Tells the counter of the last field of a `batch` whose `len` bytes of output were right, if
    /// that field starts in the batch. It may still turn out to be wrong.
    fn reach_last_field_of_block(&mut self, batch: &Batch, len: usize) {
        if let Some(counter) = &mut self.counter
            && let Some(last) = batch.last_extent()
            && last.number != counter.current.number
        {
            let lines = lines_up_to_end_of(&last, self.format);
            let output_offset = Some(self.actual.offset_of_last_lines(len, lines));
            counter.reach(ReachedField { number: last.number, size: last.size, output_offset });
        }
    }

    /// Notes that the current line of the output is the current field's first, unless that has been
    /// found already.
    fn note_line_of_field(&mut self) {
        if let Some(counter) = &mut self.counter {
            counter.current.output_offset.get_or_insert(self.actual.line.offset);
        }
    }

    /// Undoes [`Self::note_line_of_field`], for a line that has turned out to be another field's.
    fn forget_line_of_field(&mut self) {
        if let Some(counter) = &mut self.counter {
            counter.current.output_offset = None;
        }
    }

    fn has_counted_current_field(&self) -> bool {
        self.counter.as_ref().is_some_and(WrongFieldCounter::has_counted_current)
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
        let line = finding.line;
        let keeps_lines_aligned = finding.fault.keeps_lines_aligned();
        let may_find_place_again =
            self.searches_for_labels && finding.fault.may_have_later_fields();
        self.go_past(finding);

        if keeps_lines_aligned && self.counter.is_some() {
            return;
        }
        if may_find_place_again {
            // The current line may itself be a label.
            self.actual.put_line_back();
            self.phase = Phase::Searching { lost_at: line };
        } else {
            self.phase = Phase::Stopped { line };
        }
    }

    /// Records a fault, and leaves the phase as it is.
    fn go_past(&mut self, finding: Box<Finding>) {
        if let Some(counter) = &mut self.counter {
            counter.add(&finding);
        }
        self.first_fault.get_or_insert(finding);
    }

    /// Reports that the output has ended before the field with this `number`.
    fn fail_missing_field(&mut self, number: u64) {
        let is_first = number == self.first_number;
        let fault = if is_first { Fault::EmptyOutput } else { Fault::MissingField };
        self.fail(Location::in_field(number), fault, None);
    }
}

/// The number of lines in the answer to a field, from its label or first row to the end of
/// `extent`.
fn lines_up_to_end_of(extent: &Extent, format: &Description) -> usize {
    let answer = &format.answer;
    let mut lines = row_lines_up_to_end_of(extent, format);
    if !answer.label.is_empty() {
        lines += 1;
    }
    if answer.blank == Blank::After && extent.ends_field() {
        lines += 1;
    }
    lines
}

/// As [`lines_up_to_end_of`], without any label or blank line.
fn row_lines_up_to_end_of(extent: &Extent, format: &Description) -> usize {
    let has_line_for_each_row = format.puzzle == Puzzle::Hints && !format.answer.is_one_line;
    if has_line_for_each_row {
        extent.own.end as usize
    } else if extent.ends_field() {
        1
    } else {
        0
    }
}
