//! Walking the right answer and the actual output together.
//!
//! A batch's answer is first compared as one block. Only where that fails is it taken line by line.

mod lines;

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::actual::{Actual, ActualLine, split_spaces, words};
use super::diagnose::{self, quote};
use super::picture::{self, Hints, Picture};
use super::verdict::{Fault, Finding, Location, Reporting, Verdict, WrongFields};
use super::whitespace::{Compare, Whitespace};
use crate::model::batch::{Batch, Extent, Piece};
use crate::model::error::Error;
use crate::model::field::MAX_LINE;
use crate::model::format::{Blank, Description, Puzzle};
use crate::pipeline::Emitted;
use crate::read::LineEnd;

/// The rows drawn above and below a wrong one.
const CONTEXT: usize = 2;

enum State {
    Agreeing,
    /// A row was wrong, and the rows below it are still to be drawn.
    Drawing {
        finding: Box<Finding>,
        hints: Hints,
        rows_left: usize,
    },
    Wrong(Box<Finding>),
}

pub(super) struct Comparison<'a> {
    actual: Actual<'a>,
    format: &'static Description,
    compare: Compare,
    state: State,
    /// The first fault in whitespace that `compare` does not forgive.
    whitespace: Option<Box<Finding>>,
    /// A fault that is forgiven only if no more text follows it.
    unless_last: Option<Box<Finding>>,
    /// A CR LF has been forgiven or recorded, so later ones can be passed over in bulk.
    crs_are_noted: bool,
    /// The last field or band of the batches so far.
    last: Option<Extent>,
    /// The last row of the batch before, if its field goes on.
    last_row: Vec<u8>,
    /// These are kept only by a comparison that goes on past the first wrong field.
    wrong_fields: Option<WrongFields>,
    first_wrong: Option<Box<Finding>>,
    /// The widths of the fields before and after the current one, where they are known.
    widths_around: [Option<usize>; 2],
}

/// Takes the next line off a right answer.
fn next_line<'t>(answer: &mut &'t [u8]) -> &'t [u8] {
    let (line, rest) = answer.split_at(memchr::memchr(b'\n', answer).unwrap_or(answer.len()));
    *answer = rest.get(1..).unwrap_or_default();
    line
}

fn in_field(number: u64) -> Location {
    Location { field: Some(number), ..Location::default() }
}

impl<'a> Comparison<'a> {
    pub fn new(
        actual: Actual<'a>,
        is_utf16: bool,
        format: &'static Description,
        compare: Compare,
        reporting: Reporting,
    ) -> Result<Self, Error> {
        let mut this = Self {
            actual,
            format,
            compare,
            state: State::Agreeing,
            whitespace: None,
            unless_last: None,
            crs_are_noted: false,
            last: None,
            last_row: Vec::new(),
            wrong_fields: (reporting == Reporting::EveryField).then(WrongFields::default),
            first_wrong: None,
            widths_around: [None; 2],
        };
        if this.actual.skip_bom()? || is_utf16 {
            this.note(
                if is_utf16 { Whitespace::Utf16 } else { Whitespace::Bom },
                Location::default(),
                None,
            );
        }
        Ok(this)
    }

    /// `answer` is the right answer to `batch`, and has `lines` lines. It breaks once the verdict is known.
    pub fn batch(&mut self, batch: &Batch, answer: &[u8], lines: usize) -> Emitted {
        let same = match self.state {
            State::Agreeing if self.unless_last.is_none() => {
                self.actual.skip(answer, lines, self.crs_are_noted)?
            }
            State::Agreeing | State::Drawing { .. } => false,
            State::Wrong(_) => return Ok(ControlFlow::Break(())),
        };
        let mut rest = answer;
        let mut pieces = batch.pieces().take_while(|_| !same).peekable();
        while let Some(piece) = pieces.next() {
            self.widths_around = [self.last.as_ref(), pieces.peek().map(|next| &next.extent)]
                .map(|field| field.map(|field| field.size.cols));
            self.piece(&piece, &mut rest)?;
            self.last = Some(piece.extent);
        }
        if let Some(last) = batch.last_extent() {
            if !last.ends_field()
                && self.format.puzzle == Puzzle::Hints
                && !self.format.answer.needs_expanding()
            {
                let len = (last.size.cols - 1) * self.format.answer.pitch() + 1;
                answer[answer.len() - len - 1..answer.len() - 1].clone_into(&mut self.last_row);
            }
            self.last = Some(last);
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn finish(mut self) -> Result<Verdict, Error> {
        if self.is_agreeing() {
            self.expect_end()?;
        }
        self.actual.verify()?;
        let last = match self.state {
            State::Wrong(finding) | State::Drawing { finding, .. } => Some(finding),
            State::Agreeing => None,
        };
        if let Some((wrong, last)) = self.wrong_fields.as_mut().zip(last.as_ref()) {
            wrong.add(last);
            wrong.stopped_at = Some(last.line);
        }
        Ok(Verdict(self.first_wrong.or(last).or(self.whitespace), self.wrong_fields))
    }

    fn is_agreeing(&self) -> bool {
        matches!(self.state, State::Agreeing)
    }

    fn piece(&mut self, piece: &Piece, answer: &mut &[u8]) -> Result<(), Error> {
        let (extent, format) = (&piece.extent, &self.format.answer);
        if self.is_agreeing() && extent.starts_field() {
            if format.blank == Blank::Between && extent.number > 1 {
                self.seek(next_line(answer), in_field(extent.number))?;
            }
            if !format.label.is_empty() {
                self.label(extent.number, answer)?;
            }
        }
        match self.format.puzzle {
            Puzzle::Hints => self.hints(extent, answer)?,
            Puzzle::Detector if self.is_agreeing() && extent.ends_field() => {
                self.counts(piece, next_line(answer))?
            }
            Puzzle::Detector => {}
        }
        if self.is_agreeing() && extent.ends_field() && format.blank == Blank::After {
            self.seek(next_line(answer), in_field(extent.number + 1))?;
        }
        Ok(())
    }

    /// Records a fault in the whitespace of the current line, which is drawn if `expected` is given.
    fn note(&mut self, fault: Whitespace, location: Location, expected: Option<&[u8]>) {
        if self.whitespace.is_none() && !self.compare.forgives(fault) {
            let picture = expected.map(|expected| Picture::line(Some(expected), &self.actual.line));
            let finding = self.finding(location, Fault::Whitespace(fault), picture);
            let slot = if self.compare.forgives_at_end(fault) {
                &mut self.unless_last
            } else {
                &mut self.whitespace
            };
            slot.get_or_insert(finding);
        }
        self.crs_are_noted |= fault == Whitespace::CrLf && self.unless_last.is_none();
    }

    fn finding(&self, location: Location, fault: Fault, picture: Option<Picture>) -> Box<Finding> {
        Box::new(Finding { location, fault, line: self.actual.line.number.max(1), picture })
    }

    fn fail(&mut self, location: Location, fault: Fault, picture: Option<Picture>) {
        self.record(self.finding(location, fault, picture));
    }

    /// Ends the comparison with `finding`, unless it is to go on and can.
    fn record(&mut self, finding: Box<Finding>) {
        match &mut self.wrong_fields {
            Some(wrong) if finding.fault.keeps_lines_aligned() => {
                wrong.add(&finding);
                self.first_wrong.get_or_insert(finding);
            }
            _ => self.state = State::Wrong(finding),
        }
    }

    fn fail_missing_field(&mut self, number: u64) {
        self.fail(
            in_field(number),
            if number == 1 { Fault::EmptyOutput } else { Fault::MissingField },
            None,
        );
    }

    fn label(&mut self, number: u64, answer: &mut &[u8]) -> Result<(), Error> {
        let (label, first_row, location) =
            (next_line(answer), next_line(&mut { *answer }), in_field(number));
        if !self.seek(label, location)? {
            self.fail_missing_field(number);
        } else if !self.reads(label) {
            let line = self.actual.line.clone();
            let mut finding = self.finding(
                location,
                Fault::MissingLabel(quote(label)),
                Some(Picture::line(Some(label), &line)),
            );
            if !diagnose::is_hint_row(line.trimmed(), self.format) {
                finding.fault = Fault::Label { expected: quote(label), got: quote(line.trimmed()) };
            } else if let Some(last) = self.last.clone()
                && (!self.reads(first_row) || (self.seek(label, location)? && self.reads(label)))
            {
                (finding.location.field, finding.fault) =
                    (Some(last.number), Fault::ExtraRow(last.size.rows));
            }
            self.record(finding);
        }
        Ok(())
    }

    fn hints(&mut self, extent: &Extent, answer: &mut &[u8]) -> Result<(), Error> {
        let last_row = std::mem::take(&mut self.last_row);
        let mut above: VecDeque<&[u8]> =
            (!extent.starts_field()).then_some(&last_row[..]).into_iter().collect();
        let is_one_line = self.format.answer.is_one_line;
        if is_one_line && !extent.is_whole() {
            let message = format!(
                "the answer differs, and a line of over {} MiB is too long to say where",
                MAX_LINE >> 20
            );
            return Err(Error::usage(message).in_field(extent.number));
        }
        for index in if is_one_line { 0..1 } else { extent.own.clone() } {
            let expected = next_line(answer);
            match &mut self.state {
                State::Wrong(_) => break,
                State::Agreeing => self.row(extent, index, expected, &above)?,
                State::Drawing { hints, rows_left, .. } => {
                    let more =
                        !self.actual.line.is_overlong && self.actual.advance(expected.len())?;
                    hints.push(
                        index,
                        expected,
                        if more { diagnose::aligned(&self.actual.line, self.format) } else { b"" },
                    );
                    *rows_left -= 1;
                }
            }
            self.finish_drawing(index + 1 == extent.size.rows);
            above.push_back(expected);
            above.drain(..above.len().saturating_sub(CONTEXT));
        }
        Ok(())
    }

    fn finish_drawing(&mut self, field_ends: bool) {
        if matches!(self.state, State::Drawing { rows_left, .. } if rows_left == 0 || field_ends)
            && let State::Drawing { mut finding, hints, .. } =
                std::mem::replace(&mut self.state, State::Agreeing)
        {
            finding.picture = Some(Picture::Hints(hints));
            self.state = State::Wrong(finding);
        }
    }

    fn row(
        &mut self,
        extent: &Extent,
        index: u64,
        expected: &[u8],
        above: &VecDeque<&[u8]>,
    ) -> Result<(), Error> {
        let mut location = Location { row: Some(index + 1), ..in_field(extent.number) };
        let has_space_cell = self.format.answer.has_space_cell();
        let found = if has_space_cell {
            self.seek_cells(expected, location)?
        } else {
            self.seek(expected, location)?
        };
        let line = &self.actual.line;
        if found && if has_space_cell { line.has_cells(expected) } else { self.reads(expected) } {
            return Ok(());
        } else if !found && index == 0 && self.format.answer.label.is_empty() {
            self.fail_missing_field(extent.number);
        } else if !found || diagnose::is_label(line.trimmed(), self.format) {
            self.fail(
                in_field(extent.number),
                Fault::MissingRows { expected: extent.size.rows, got: index },
                None,
            );
        } else if self.format.answer.needs_expanding() {
            let ((fault, cell), cols) =
                (diagnose::wrong_cells(line, expected, self.format), extent.size.cols);
            let place = Location {
                row: Some(index + (cell / cols) as u64 + 1),
                column: Some(cell % cols + 1),
                ..location
            };
            self.fail(place, fault, None);
        } else {
            // Without labels, the only sign of a lost or extra row is a row of a neighbouring field's width.
            let cells = diagnose::aligned(line, self.format);
            let width = cells.len().div_ceil(self.format.answer.pitch());
            let is_shifted = self.format.answer.label.is_empty()
                && line.text.len() != expected.len()
                && width != extent.size.cols
                && self.widths_around.contains(&Some(width));
            let goes_on = !is_shifted && !line.is_overlong;
            if goes_on && self.wrong_fields.as_ref().is_some_and(|wrong| wrong.has(extent.number)) {
                return Ok(());
            }
            let (fault, at) = diagnose::wrong_row(line, expected, self.format);
            location.column =
                matches!(fault, Fault::Cell { .. }).then_some(at / self.format.answer.pitch() + 1);
            if goes_on && self.wrong_fields.is_some() {
                self.fail(location, fault, None);
                return Ok(());
            }
            let mut hints = Hints::around(index, at, expected.len(), self.format);
            above
                .iter()
                .zip(index - above.len() as u64..)
                .for_each(|(row, index)| hints.push(index, row, row));
            hints.push(index, expected, diagnose::aligned(line, self.format));
            self.state = State::Drawing {
                finding: self.finding(location, fault, None),
                hints,
                rows_left: CONTEXT,
            };
        }
        Ok(())
    }

    fn counts(&mut self, piece: &Piece, expected: &[u8]) -> Result<(), Error> {
        let Extent { number, size, .. } = piece.extent;
        if !self.seek(expected, in_field(number))? {
            self.fail_missing_field(number);
        } else if !self.reads(expected) {
            let line = &self.actual.line;
            if let Some((expected, got)) =
                diagnose::two_numbers(expected).zip(diagnose::two_numbers(line.trimmed()))
            {
                let is_drawn = size.fits(picture::LARGEST_DRAWN) && piece.extent.starts_field();
                let picture =
                    is_drawn.then(|| Picture::detector(&piece.text(), size.cols, self.format));
                self.fail(in_field(number), Fault::Counts { expected, got }, picture);
            } else {
                let fault =
                    Fault::NotCounts { expected: quote(expected), got: quote(line.trimmed()) };
                self.fail(in_field(number), fault, Some(Picture::line(Some(expected), line)));
            }
        }
        Ok(())
    }

    fn expect_end(&mut self) -> Result<(), Error> {
        let last = self.last.clone().unwrap_or(Extent::whole(0, Default::default()));
        let ActualLine { text, .. } = &self.actual.line;
        if self.format.answer.blank == Blank::After
            && !text.is_empty()
            && self.actual.line.is_blank()
        {
            self.note(Whitespace::SpacesAtEnd, Location::default(), None);
        }
        while self.advance(last.size.cols)? {
            let line = &self.actual.line;
            if !line.is_blank() {
                let (field, fault) = diagnose::extra_line(line.trimmed(), &last, self.format);
                self.fail(
                    Location { field, ..Location::default() },
                    fault,
                    Some(Picture::line(None, line)),
                );
                break;
            }
            let fault =
                if line.text.is_empty() { Whitespace::BlankAtEnd } else { Whitespace::SpacesAtEnd };
            self.note(fault, Location::default(), None);
        }
        Ok(())
    }
}
