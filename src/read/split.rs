//! The reader's one serial step: placing each chunk after the one before.
//!
//! The line across each seam goes through the grammar. The rest of a chunk was scanned by its
//! worker, and is taken as read if it fits what the grammar expects. If not, it too goes through
//! the grammar, line by line.

use bytes::Bytes;

use super::assemble::{Assembler, Tuning};
use super::chunk::{Body, Candidate, Chunk, Preparer, Route};
use super::detect::Doubt;
use super::grammar::{Event, Expect, Grammar, HeaderPlace};
use super::lines::{LineFeed, OwnedLine};
use super::scan::{Layout, Scanner};
use crate::error::{Error, Warning};
use crate::field::Size;
use crate::format::DETECTOR;
use crate::io::batch::{Batch, Run};
use crate::progress::Summary;

/// What one chunk yields.
pub(super) struct Step {
    pub batch: Batch,
    pub warnings: Vec<Warning>,
    /// How the input ends after the batch, if it does.
    pub end: Option<Result<(), Error>>,
}

pub(super) struct Splitter<'a> {
    preparer: &'a Preparer,
    lines: LineFeed,
    grammar: Grammar,
    assembler: Assembler,
    doubt: Option<Doubt>,
    /// Even past `0 0`.
    read_to_the_end: bool,
    bytes: u64,
    ended: bool,
    pub route: Option<Route>,
}

impl<'a> Splitter<'a> {
    pub fn new(
        preparer: &'a Preparer,
        doubt: Option<Doubt>,
        tuning: Tuning,
        read_to_the_end: bool,
    ) -> Self {
        let (grammar, assembler) =
            (Grammar::new(preparer.rules), Assembler::new(preparer.rules.format, tuning));
        Self {
            preparer,
            lines: LineFeed::new(),
            grammar,
            assembler,
            doubt,
            read_to_the_end,
            bytes: 0,
            ended: false,
            route: None,
        }
    }

    /// Places the next chunk. `end` says how the source ends after it, if it does.
    pub fn step(
        &mut self,
        chunk: Chunk,
        end: Option<Result<(), Error>>,
        scanner: &mut Scanner,
    ) -> Step {
        if self.ended {
            // Workers had read ahead.
            return Step { batch: self.take(), warnings: Vec::new(), end: None };
        }
        self.bytes += chunk.len as u64;
        let end = match self.chunk(chunk, scanner) {
            Err(error) => Some(Err(error)),
            Ok(()) if self.grammar.expect == Expect::Nothing && !self.read_to_the_end => {
                Some(Ok(()))
            }
            Ok(()) => end,
        };
        let end = end.map(|end| end.and_then(|()| self.finish()));
        let batch = self.take();
        let end = end.map(|end| end.and_then(|()| self.voice_doubt()));
        self.ended = end.is_some();
        Step { batch, warnings: std::mem::take(&mut self.grammar.warnings), end }
    }

    /// Whether no more input is worth waiting for.
    pub fn is_terminated(&self) -> bool {
        self.grammar.expect == Expect::End && !self.read_to_the_end
    }

    pub fn summary(&self) -> Summary {
        let Grammar { rules, fields, cells, .. } = self.grammar;
        Summary { format: rules.format, fields, cells, bytes: self.bytes }
    }

    fn chunk(&mut self, chunk: Chunk, scanner: &mut Scanner) -> Result<(), Error> {
        self.feed(chunk.head)?;
        if let Some(Body { raw, mut candidate }) = chunk.body {
            let layout =
                candidate.as_mut().and_then(|candidate| self.fitting_layout(candidate, scanner));
            self.route = Some(match candidate.as_ref().filter(|_| layout.is_some()) {
                Some(candidate) if candidate.text.as_ptr() == raw.as_ptr() => Route::Scan,
                Some(_) => Route::Normalise,
                None => Route::Grammar,
            });
            match candidate.zip(layout) {
                Some((candidate, layout)) => self.adopt(raw, candidate, layout),
                None => self.feed(raw)?,
            }
        }
        self.feed(chunk.tail)
    }

    fn finish(&mut self) -> Result<(), Error> {
        if let Some(line) = self.lines.finish() {
            self.line(line)?;
        }
        self.grammar.finish()
    }

    /// What can be answered so far.
    fn take(&mut self) -> Batch {
        let batch = Batch { format: self.grammar.rules.format, runs: self.assembler.take() };
        if self.doubt == Some(Doubt::NoDetector) && has_detector(&batch) {
            self.doubt = None;
        }
        batch
    }

    /// Raises what doubt about the format is left at the end of the input.
    fn voice_doubt(&mut self) -> Result<(), Error> {
        match self.doubt.map(Doubt::warning) {
            None => Ok(()),
            // The text itself is not at fault.
            Some(warning) if self.grammar.rules.is_canonical() => {
                self.grammar.warnings.push(Warning(warning));
                Ok(())
            }
            Some(warning) => self.grammar.warn(warning),
        }
    }

    fn feed(&mut self, mut text: Bytes) -> Result<(), Error> {
        while self.grammar.expect != Expect::Nothing
            && let Some(line) = self.lines.next(&mut text)
        {
            self.line(line)?;
        }
        self.grammar.check_length(self.lines.partial().len(), self.lines.counter.next)
    }

    fn line(&mut self, line: OwnedLine) -> Result<(), Error> {
        match self.grammar.line(line.line())? {
            Event::Nothing => {}
            Event::Header(size) => self.assembler.begin(self.grammar.fields, size),
            Event::Row => self.assembler.rows(line.bytes, 1),
            Event::TidiedRow(text) => self.assembler.rows(text.into(), 1),
        }
        Ok(())
    }

    /// The worker's layout if it guessed right, or else that of a second scan.
    fn fitting_layout(&self, candidate: &mut Candidate, scanner: &mut Scanner) -> Option<Layout> {
        if !self.grammar.can_skip() {
            return None;
        }
        let lead = match self.grammar.expect {
            Expect::Row { size, seen } => {
                let room = candidate.text.len() / self.grammar.rules.format.stride(size.cols);
                Size::new((size.rows - seen).min(room as u64), size.cols)
            }
            _ => Size::default(),
        };
        let guessed = candidate
            .layout
            .take()
            .filter(|layout| layout.lead == lead || layout.lead.rows + lead.rows == 0);
        let layout = guessed.or_else(|| self.preparer.scan(candidate, lead, scanner))?;
        let has_header = !layout.fields.is_empty() || layout.open.is_some();
        match self.grammar.expect {
            Expect::Row { size, seen } if has_header && seen + lead.rows < size.rows => None,
            _ => Some(layout),
        }
    }

    fn adopt(&mut self, raw: Bytes, candidate: Candidate, layout: Layout) {
        let Candidate { text, raw_lines, .. } = candidate;
        let Layout { lead, fields, cells, open, lines } = layout;
        let first_line = self.lines.counter.next;
        self.lines.counter.skip(&raw, raw_lines.unwrap_or(lines));
        if lead.rows > 0 {
            let len = lead.rows as usize * self.grammar.rules.format.stride(lead.cols);
            self.grammar.skip_rows(lead.rows);
            self.assembler.rows(text.slice(..len), lead.rows);
        }
        if let Some(last) = fields.last() {
            let first = self.grammar.fields + 1;
            self.grammar.skip_fields(fields.len() as u64, cells, last.size());
            self.assembler.push(Run::Fields { first, text: text.clone(), slices: fields });
        }
        if let Some(open) = open {
            let index = (lines - open.rows_here - 1) as usize;
            self.grammar.skip_header(open.size, HeaderPlace { text: raw, first_line, index });
            self.grammar.skip_rows(open.rows_here);
            self.assembler.begin(self.grammar.fields, open.size);
            self.assembler.rows(text.slice(open.start..), open.rows_here);
        }
    }
}

fn has_detector(batch: &Batch) -> bool {
    batch.pieces().any(|piece| piece.parts().any(|part| memchr::memchr(DETECTOR, part).is_some()))
}
