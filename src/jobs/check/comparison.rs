//! Walking the right answer and the actual output together.
//!
//! A batch's answer is first compared as one block. Only where that fails is it taken line by line.

use std::collections::VecDeque;

use super::actual::{Actual, Ending};
use super::picture::{self, Hints, Picture};
use super::verdict::{Compare, Fault, Finding, Location, Verdict, WhitespaceFault};
use crate::error::Error;
use crate::format::{Format, MINE, Puzzle};
use crate::io::batch::{Batch, Extent, Piece};
use crate::text::escape;

/// The rows drawn above and below a wrong one.
const CONTEXT: usize = 2;
/// The most of a line that a sentence quotes.
const QUOTED: usize = 40;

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
    format: Format,
    compare: Compare,
    state: State,
    /// The first that `compare` does not forgive.
    whitespace_fault: Option<Box<Finding>>,
    /// The last field or band of the batches so far.
    last: Option<Extent>,
    /// The last row of the batch before, if its field goes on.
    last_row: Vec<u8>,
}

fn quote(text: &[u8]) -> String {
    escape(&text[..text.len().min(QUOTED)]) + if text.len() > QUOTED { "[...]" } else { "" }
}

fn is_label(text: &[u8]) -> bool {
    text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"field"))
}

fn is_hint_row(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte == MINE || byte.is_ascii_digit())
}

fn two_numbers(text: &[u8]) -> Option<[String; 2]> {
    let (first, second) = std::str::from_utf8(text).ok()?.split_once(' ')?;
    let number = |word: &str| {
        word.parse::<i128>().ok().map(|number| number.to_string()).filter(|plain| plain == word)
    };
    Some([number(first)?, number(second)?])
}

/// Takes the next line off a right answer.
fn next_line<'t>(answer: &mut &'t [u8]) -> &'t [u8] {
    let (line, rest) = answer.split_at(memchr::memchr(b'\n', answer).unwrap_or(answer.len()));
    *answer = rest.get(1..).unwrap_or_default();
    line
}

impl<'a> Comparison<'a> {
    pub fn new(
        actual: Actual<'a>,
        utf16: bool,
        format: Format,
        compare: Compare,
    ) -> Result<Self, Error> {
        let mut this = Self {
            actual,
            format,
            compare,
            state: State::Agreeing,
            whitespace_fault: None,
            last: None,
            last_row: Vec::new(),
        };
        let bom = this.actual.skip_bom()?;
        if utf16 || bom {
            this.note(
                if utf16 { WhitespaceFault::Utf16 } else { WhitespaceFault::Bom },
                Location::default(),
                1,
                |_| None,
            );
        }
        Ok(this)
    }

    pub fn batch(&mut self, batch: &Batch, answer: &[u8]) -> Result<(), Error> {
        let same = match self.state {
            State::Agreeing => self.actual.skip(answer)?,
            State::Drawing { .. } => false,
            State::Wrong(_) => return Ok(()),
        };
        if !same {
            let mut rest = answer;
            for piece in batch.pieces() {
                match self.format.puzzle() {
                    _ if matches!(self.state, State::Wrong(_)) => break,
                    Puzzle::Hints { safe } => self.hints(&piece.extent, safe, &mut rest)?,
                    Puzzle::Detection if piece.extent.ends_field() => {
                        self.counts(&piece, next_line(&mut rest))?
                    }
                    Puzzle::Detection => {}
                }
                self.last = Some(piece.extent);
            }
        }
        if let Some(last) = batch.last_extent() {
            if !last.ends_field() && self.format.puzzle() != Puzzle::Detection {
                answer[answer.len() - last.size.cols - 1..answer.len() - 1]
                    .clone_into(&mut self.last_row);
            }
            self.last = Some(last);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Verdict, Error> {
        if matches!(self.state, State::Agreeing) {
            self.expect_end()?;
        }
        Ok(match (self.state, self.whitespace_fault) {
            (State::Wrong(finding) | State::Drawing { finding, .. }, _) => {
                Verdict::WrongAnswer(finding)
            }
            (State::Agreeing, Some(whitespace_fault)) => {
                Verdict::PresentationError(whitespace_fault)
            }
            (State::Agreeing, None) => Verdict::Accepted,
        })
    }

    fn note(
        &mut self,
        whitespace_fault: WhitespaceFault,
        location: Location,
        line: u64,
        picture: impl FnOnce(&Actual) -> Option<Picture>,
    ) {
        if self.whitespace_fault.is_none() && whitespace_fault.forgiven_by() > self.compare {
            self.whitespace_fault = Some(Box::new(Finding {
                location,
                fault: Fault::Whitespace(whitespace_fault),
                line,
                picture: picture(&self.actual),
            }));
        }
    }

    fn finding(&self, location: Location, fault: Fault, picture: Option<Picture>) -> Box<Finding> {
        Box::new(Finding { location, fault, line: self.actual.line.number, picture })
    }

    fn fail(&mut self, location: Location, fault: Fault, picture: Option<Picture>) {
        self.state = State::Wrong(self.finding(location, fault, picture));
    }

    /// Moves to the next line that is not blank, where `expected` is due, after a blank line if
    /// `gap`. It notes any whitespace out of place on the way. False at the end of the output.
    fn seek(&mut self, expected: &[u8], gap: bool, location: Location) -> Result<bool, Error> {
        let mut blanks = 0u64;
        loop {
            if !self.actual.advance(expected.len())? {
                return Ok(false);
            }
            let line = &self.actual.line;
            let (number, is_blank) = (line.number, line.is_blank());
            blanks += u64::from(is_blank);
            let shown: &[u8] = if is_blank { b"" } else { expected };
            let misplaced = match (is_blank, blanks.cmp(&gap.into())) {
                (true, std::cmp::Ordering::Greater) => Some(WhitespaceFault::ExtraBlank),
                (false, std::cmp::Ordering::Less) => Some(WhitespaceFault::MissingBlank),
                _ => None,
            };
            let indented = !is_blank && line.indent() > 0;
            let padded = line.text.last().is_some_and(|last| line.trimmed().last() != Some(last));
            let ragged = [
                indented.then_some(WhitespaceFault::LeadingSpace),
                padded.then_some(WhitespaceFault::TrailingSpace),
                (line.ending == Ending::Cr).then_some(WhitespaceFault::CarriageReturn),
                (line.ending == Ending::None).then_some(WhitespaceFault::NoFinalLineFeed),
            ];
            if let Some(whitespace_fault) = misplaced {
                self.note(whitespace_fault, location, number, |_| None);
            }
            for whitespace_fault in ragged.into_iter().flatten() {
                self.note(whitespace_fault, location, number, |actual| {
                    Some(Picture::line(Some(shown), &actual.line))
                });
            }
            if !is_blank {
                return Ok(true);
            }
        }
    }

    fn fail_missing_field(&mut self, number: u64) {
        let fault = if number == 1 { Fault::EmptyOutput } else { Fault::MissingField };
        self.fail(Location { field: Some(number), ..Location::default() }, fault, None);
    }

    fn label(&mut self, number: u64, answer: &mut &[u8]) -> Result<(), Error> {
        if number > 1 {
            next_line(answer);
        }
        let (label, first_row) = (next_line(answer), next_line(&mut { *answer }));
        let location = Location { field: Some(number), ..Location::default() };
        if !self.seek(label, number > 1, location)? {
            self.fail_missing_field(number);
        } else if !self.actual.line.reads(label) {
            let line = self.actual.line.clone();
            let mut finding = self.finding(
                location,
                Fault::MissingLabel(quote(label)),
                Some(Picture::line(Some(label), &line)),
            );
            if !is_hint_row(line.trimmed()) {
                finding.fault = Fault::Label { expected: quote(label), got: quote(line.trimmed()) };
            } else if let Some(last) = self.last.clone()
                && (!line.reads(first_row)
                    || (self.seek(label, true, location)? && self.actual.line.reads(label)))
            {
                (finding.location.field, finding.fault) =
                    (Some(last.number), Fault::ExtraRow(last.size.rows));
            }
            self.state = State::Wrong(finding);
        }
        Ok(())
    }

    fn hints(&mut self, extent: &Extent, safe: u8, answer: &mut &[u8]) -> Result<(), Error> {
        if self.format.traits().labelled && extent.starts_field() {
            self.label(extent.number, answer)?;
        }
        let last_row = std::mem::take(&mut self.last_row);
        let mut above: VecDeque<&[u8]> =
            (!extent.starts_field()).then_some(&last_row[..]).into_iter().collect();
        for index in extent.own.clone() {
            let expected = next_line(answer);
            match &mut self.state {
                State::Wrong(_) => break,
                State::Agreeing => self.row(extent, index, expected, &above, safe)?,
                State::Drawing { hints, rows_left, .. } => {
                    let more = self.actual.line.ending != Ending::Overlong
                        && self.actual.advance(expected.len())?;
                    hints.push(
                        index,
                        expected,
                        if more { self.actual.line.trimmed() } else { b"" },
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
        safe: u8,
    ) -> Result<(), Error> {
        let field = Location { field: Some(extent.number), ..Location::default() };
        let mut location = Location { row: Some(index + 1), ..field };
        let found = self.seek(expected, false, location)?;
        let (line, labelled) = (&self.actual.line, self.format.traits().labelled);
        if found && line.reads(expected) {
            return Ok(());
        } else if !found && index == 0 && !labelled {
            self.fail_missing_field(extent.number);
            return Ok(());
        } else if !found || (labelled && is_label(line.trimmed())) {
            self.fail(field, Fault::MissingRows { expected: extent.size.rows, got: index }, None);
            return Ok(());
        }
        let got = line.trimmed();
        let column = expected.iter().zip(got).take_while(|(expected, got)| expected == got).count();
        let got_text =
            String::from_utf8_lossy(&got[column..got.len().min(column + 4)]).into_owned();
        let cells = got
            .utf8_chunks()
            .map(|chunk| chunk.valid().chars().count() + chunk.invalid().len())
            .sum::<usize>();
        let fault = match (expected.get(column), got_text.chars().next()) {
            _ if line.ending == Ending::Overlong => Fault::EndlessLine,
            (Some(&wanted), Some(other)) if cells == expected.len() => {
                location.column = Some(column + 1);
                let len = if other == char::REPLACEMENT_CHARACTER { 1 } else { other.len_utf8() };
                let got =
                    if other == ' ' { "a space".to_owned() } else { escape(&got[column..][..len]) };
                Fault::Cell { expected: wanted.into(), got }
            }
            _ if cells < expected.len() => Fault::ShortRow { expected: expected.len(), got: cells },
            _ => Fault::LongRow { expected: expected.len(), got: cells },
        };
        let mut hints = Hints::around(index, column, expected.len(), safe);
        for (row, index) in above.iter().zip(index - above.len() as u64..) {
            hints.push(index, row, row);
        }
        hints.push(index, expected, got);
        self.state = State::Drawing {
            finding: self.finding(location, fault, None),
            hints,
            rows_left: CONTEXT,
        };
        Ok(())
    }

    fn counts(&mut self, piece: &Piece, expected: &[u8]) -> Result<(), Error> {
        let Extent { number, size, .. } = piece.extent;
        let location = Location { field: Some(number), ..Location::default() };
        if !self.seek(expected, false, location)? {
            self.fail_missing_field(number);
        } else if !self.actual.line.reads(expected) {
            let line = &self.actual.line;
            if let Some((expected, got)) = two_numbers(expected).zip(two_numbers(line.trimmed())) {
                let drawn = size.fits(picture::LARGEST_DRAWN) && piece.extent.starts_field();
                self.fail(
                    location,
                    Fault::Counts { expected, got },
                    drawn.then(|| Picture::detection(&piece.text(), size.cols)),
                );
            } else {
                let fault =
                    Fault::NotCounts { expected: quote(expected), got: quote(line.trimmed()) };
                self.fail(location, fault, Some(Picture::line(Some(expected), line)));
            }
        }
        Ok(())
    }

    fn expect_end(&mut self) -> Result<(), Error> {
        let last = self.last.clone().unwrap_or(Extent::whole(0, Default::default()));
        while self.actual.advance(last.size.cols)? {
            let line = &self.actual.line;
            if line.is_blank() {
                self.note(WhitespaceFault::BlankAtEnd, Location::default(), line.number, |_| None);
                continue;
            }
            let (text, labelled) = (line.trimmed(), self.format.traits().labelled);
            let (field, fault) = match self.format.puzzle() {
                Puzzle::Detection if two_numbers(text).is_some() => {
                    (None, Fault::ExtraField(last.number))
                }
                Puzzle::Hints { .. }
                    if is_hint_row(text)
                        && last.number > 0
                        && (labelled || text.len() == last.size.cols) =>
                {
                    (Some(last.number), Fault::ExtraRow(last.size.rows))
                }
                Puzzle::Hints { .. } if is_label(text) || is_hint_row(text) => {
                    (None, Fault::ExtraField(last.number))
                }
                _ => (None, Fault::ExtraText),
            };
            self.fail(
                Location { field, ..Location::default() },
                fault,
                Some(Picture::line(None, line)),
            );
            break;
        }
        Ok(())
    }
}
