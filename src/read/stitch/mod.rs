//! The reader's one serial step: placing each chunk after the one before.
//!
//! A worker has already scanned the whole lines of a chunk. They are taken as read if they fit what
//! the grammar expects at that point, and otherwise go through the grammar one by one. So does the
//! line across each boundary between chunks, unless both its halves are plainly parts of a row.

mod assemble;
mod queue;

use bytes::Bytes;

use self::assemble::{Assembler, Rope};
use super::fast::{Fragment, PairLine, Scan, Scanned, ScannedLines, Scanner};
use super::options::{Route, Tuning};
use super::text::grammar::{Expect, Grammar, HeaderPlace};
use super::text::lines::{LineJoiner, first_line_len};
use super::text::syntax::may_become_blank;
use crate::model::batch::Run;
use crate::model::error::Error;

pub use queue::{Delivery, RunQueue};

pub struct Stitcher {
    scanner: Scanner,
    pub grammar: Grammar,
    pub assembler: Assembler,
    lines: LineJoiner,
    /// The start of a line that has so far been a canonical row. The grammar has not seen it.
    row_start: Rope,
}

impl Stitcher {
    pub fn new(scanner: Scanner, tuning: Tuning) -> Self {
        let grammar = Grammar::new(scanner.rules);
        let assembler = Assembler::new(scanner.rules.format, tuning);
        Self { scanner, grammar, assembler, lines: LineJoiner::new(), row_start: Rope::new(tuning) }
    }

    /// Places the next chunk, and returns the route of its whole lines if it has any.
    pub fn chunk(&mut self, chunk: Scanned) -> Result<Option<Route>, Error> {
        self.fragment(chunk.head)?;
        let route = match self.grammar.rules.format.positions {
            _ if chunk.body.is_empty() => None,
            None if self.grammar.rules.format.needs_grammar() => {
                Some(self.feed(&chunk.body).map(|()| Route::Grammar)?)
            }
            None => Some(self.rows(chunk.body, chunk.scan)?),
            Some(_) => Some(self.positions(&chunk.body, &chunk.pairs)?),
        };
        self.fragment(chunk.tail).map(|()| route)
    }

    /// Records that reading stops before the stream's end, so its last line may be incomplete.
    pub fn leave(&mut self) {
        if may_become_blank(&self.lines.partial) {
            self.lines.partial.clear();
        }
    }

    /// Takes note that the input has ended.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.feed(b"")?;
        if let Some(line) = self.lines.last() {
            self.assembler.take_cells(self.grammar.line(line)?, &mut self.grammar);
        }
        self.assembler.take_cells(self.grammar.end_bare_field()?, &mut self.grammar);
        self.grammar.finish()
    }

    /// Sends text through the grammar.
    fn feed(&mut self, text: &[u8]) -> Result<(), Error> {
        let Self { grammar, assembler, lines, .. } = self;
        for text in self.row_start.take().iter().map(|part| &part[..]).chain([text]) {
            lines.feed(text, |line| {
                assembler.take_cells(grammar.line(line)?, grammar);
                Ok(None::<()>)
            })?;
        }
        grammar.check_length(lines.partial.len(), lines.counter.next)
    }

    /// Joins the parts of a row without copying or checking them again, since a row may be many
    /// chunks long.
    fn fragment(&mut self, Fragment { text, row_len }: Fragment) -> Result<(), Error> {
        let (rules, held) = (self.grammar.rules, self.row_start.len());
        let (Expect::Rows { size, .. }, Some(len)) = (self.grammar.expect, row_len) else {
            return self.feed(&text);
        };
        let is_in_step =
            len == 0 || rules.format.rows.has(text[0]) == (held % rules.format.rows.pitch() == 0);
        let missing = (rules.format.stride(size.cols) - 1).checked_sub(held + len);
        let goes_on = is_in_step && self.lines.partial.is_empty();
        match (missing.filter(|_| goes_on), &text[len..]) {
            (Some(_), b"") => self.row_start.push(text),
            (Some(0), end) if end == b"\n" || (end == b"\r\n" && !rules.is_canonical()) => {
                let mut parts = self.row_start.take();
                parts.extend([text.slice(..len), text.slice(text.len() - 1..)]);
                self.add_rows(parts, 1);
                self.lines.counter.skip(1);
            }
            _ => return self.feed(&text),
        }
        Ok(())
    }

    /// Takes `count` canonical rows as the next of the open field.
    fn add_rows(&mut self, text: impl IntoIterator<Item = Bytes>, count: u64) {
        if let (Expect::Rows { size, .. }, 1..) = (self.grammar.expect, count) {
            self.assembler.rows(self.grammar.fields, size, text, count);
            self.grammar.skip_rows(count);
        }
    }

    fn rows(&mut self, mut body: Bytes, mut guessed: Option<ScannedLines>) -> Result<Route, Error> {
        // The first lines may be titles, a count or the rest of a header. What follows may still scan.
        while !self.grammar.can_skip() {
            self.feed(&body.split_to(first_line_len(&body)))?;
            if body.is_empty() {
                return Ok(Route::Scan);
            }
            guessed = None;
        }
        let Some(ScannedLines {
            route,
            text,
            scan: Scan { marks, lead, fields, cells, open, lines },
        }) = self.fit(&body, guessed)
        else {
            return self.feed(&body).map(|()| Route::Grammar);
        };
        let first_line = self.lines.counter.skip(lines);
        let lead_len = lead.rows as usize * self.grammar.rules.format.stride(lead.cols);
        self.add_rows([text.slice(..lead_len)], lead.rows);
        if let Some(last) = fields.last() {
            let first = self.grammar.fields + 1;
            self.grammar.skip_fields(fields.len() as u64, cells, last.size());
            let text = text.clone();
            self.assembler.runs.push(Run::Fields { first, text, slices: fields, marks });
        }
        if let Some(open) = open {
            let place = HeaderPlace { text: body, first_line, index: open.line as usize };
            self.grammar.skip_header(open.header, place);
            self.add_rows([text.slice(open.start..)], open.rows);
        }
        Ok(route)
    }

    /// A scan of `body` that fits what the grammar expects next: the worker's if it guessed right,
    /// or else a new one.
    fn fit(&self, body: &Bytes, guessed: Option<ScannedLines>) -> Option<ScannedLines> {
        let max_lead = self.grammar.max_lead();
        let is_right = |ScannedLines { text, scan, .. }: &ScannedLines| {
            let lead = Scan::lead_within(max_lead, text.len(), self.grammar.rules.format.rows);
            scan.lead == lead || scan.lead.rows + lead.rows == 0
        };
        let lines =
            guessed.filter(is_right).or_else(|| self.scanner.scan_lines(body, Some(max_lead)))?;
        Some(ScannedLines { scan: lines.scan.fitted_to(&self.grammar)?, ..lines })
    }

    /// Takes plain positions as the worker found them. Every other line goes through the grammar.
    fn positions(&mut self, body: &[u8], mut lines: &[PairLine]) -> Result<Route, Error> {
        let (mut start, mut route) = (0, Route::Grammar);
        while let Some(next) = lines.first() {
            let taken = self.grammar.skip_positions(lines.iter().map_while(PairLine::numbers));
            if taken == 0 {
                self.feed(&body[start..next.end as usize])?;
            } else {
                self.lines.counter.skip(taken as u64);
                self.assembler.take_cells(self.grammar.end_if_all_mines(), &mut self.grammar);
                route = Route::Scan;
            }
            (start, lines) = (lines[taken.max(1) - 1].end as usize, &lines[taken.max(1)..]);
        }
        self.feed(&body[start..]).map(|()| route)
    }
}
