//! The reader's one serial step: placing each chunk after the one before.
//!
//! A worker has already scanned the whole lines of a chunk. They are taken as read if they fit what
//! the grammar expects at that point, and otherwise go through the grammar one by one. So does the
//! line across each boundary between chunks, unless both its halves are plainly parts of a row.

mod assemble;
mod queue;

use bytes::Bytes;

use self::assemble::{Assembler, Rope};
use super::fast::{Candidate, Found, Fragment, PairLine, Prepared, Preparer, Route, Scan, Scanner};
use super::text::grammar::{Event, Expect, Grammar, HeaderPlace};
use super::text::lines::{LineJoiner, first_line_len, is_line_end};
use crate::error::Error;
use crate::field::Size;
use crate::io::batch::Run;

pub(crate) use assemble::Tuning;
pub(crate) use queue::Delivery;
pub(super) use queue::RunQueue;

pub(super) struct Stitcher<'a> {
    preparer: &'a Preparer,
    pub grammar: Grammar,
    pub assembler: Assembler,
    lines: LineJoiner,
    /// The start of a line that has so far been a canonical row. The grammar has not seen it.
    row_start: Rope,
}

impl<'a> Stitcher<'a> {
    pub fn new(preparer: &'a Preparer, tuning: Tuning) -> Self {
        let (grammar, assembler) =
            (Grammar::new(preparer.rules), Assembler::new(preparer.rules.format, tuning));
        Self {
            preparer,
            grammar,
            assembler,
            lines: LineJoiner::new(),
            row_start: Rope::new(tuning),
        }
    }

    /// Places the next chunk, and returns the route of its whole lines if it has any.
    pub fn chunk(
        &mut self,
        chunk: Prepared,
        scanner: &mut Scanner,
    ) -> Result<Option<Route>, Error> {
        self.fragment(chunk.head)?;
        let route = match chunk.found {
            _ if chunk.body.is_empty() => None,
            Found::Rows(candidate) => Some(self.rows(chunk.body, candidate, scanner)?),
            Found::Positions(lines) => Some(self.positions(&chunk.body, &lines)?),
        };
        self.fragment(chunk.tail).map(|()| route)
    }

    /// Takes note that the input has ended.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.feed(b"")?;
        if let Some(line) = self.lines.last() {
            let event = self.grammar.line(line)?;
            self.assembler.event(event, &mut self.grammar);
        }
        self.grammar.finish()
    }

    /// Sends text through the grammar.
    fn feed(&mut self, text: &[u8]) -> Result<(), Error> {
        let Self { grammar, assembler, lines, .. } = self;
        for text in self.row_start.take().iter().map(|part| &part[..]).chain([text]) {
            if grammar.expect != Expect::Nothing {
                lines.feed(text, |line| {
                    let event = grammar.line(line)?;
                    assembler.event(event, grammar);
                    Ok((grammar.expect == Expect::Nothing).then_some(()))
                })?;
            }
        }
        grammar.check_length(lines.partial.len(), lines.counter.next)
    }

    /// Joins the parts of a row without copying or checking them again, since a row may be many
    /// chunks long.
    fn fragment(&mut self, Fragment { text, is_part_of_row }: Fragment) -> Result<(), Error> {
        let (rules, held) = (self.grammar.rules, self.row_start.len());
        let Expect::Rows { size, .. } = self.grammar.expect else { return self.feed(&text) };
        let len = text.iter().rposition(|byte| !is_line_end(byte)).map_or(0, |last| last + 1);
        let is_in_step =
            len == 0 || rules.format.rows.has(text[0]) == (held % rules.format.rows.pitch() == 0);
        let missing = (rules.format.stride(size.cols) - 1).checked_sub(held + len);
        match (
            missing.filter(|_| is_part_of_row && is_in_step && self.lines.partial.is_empty()),
            &text[len..],
        ) {
            (Some(_), b"") => self.row_start.push(text),
            (Some(0), end) if end == b"\n" || (end == b"\r\n" && !rules.is_canonical()) => {
                let parts = self
                    .row_start
                    .take()
                    .into_iter()
                    .chain([text.slice(..len), text.slice(text.len() - 1..)]);
                self.assembler.rows(self.grammar.fields, size, parts, 1);
                self.grammar.skip_rows(1);
                self.lines.counter.skip(1);
            }
            _ => return self.feed(&text),
        }
        Ok(())
    }

    fn rows(
        &mut self,
        mut body: Bytes,
        mut candidate: Candidate,
        scanner: &mut Scanner,
    ) -> Result<Route, Error> {
        if !self.grammar.can_skip() {
            // The first lines are titles, a count or the rest of a header. What follows may still scan.
            while !self.grammar.can_skip()
                && self.grammar.expect != Expect::Nothing
                && !body.is_empty()
            {
                self.feed(&body.split_to(first_line_len(&body)))?;
            }
            if body.is_empty() {
                return Ok(Route::Scan);
            }
            candidate = self.preparer.candidate(&body, scanner);
        }
        let Some(scan) = self.fitting_scan(&mut candidate, scanner) else {
            // Normalising leaves nothing of blank lines, so there was nothing to scan.
            let route = if candidate.text.is_empty() { Route::Normalise } else { Route::Grammar };
            return self.feed(&body).map(|()| route);
        };
        let Candidate { text, body_lines, .. } = candidate;
        let (grammar, Scan { lead, fields, cells, open, lines }) = (&mut self.grammar, scan);
        self.lines.counter.skip(0);
        let first_line = self.lines.counter.next;
        self.lines.counter.skip(body_lines.unwrap_or(lines));
        if let Expect::Rows { size, .. } = grammar.expect {
            let len = lead.rows as usize * grammar.rules.format.stride(size.cols);
            self.assembler.rows(grammar.fields, size, [text.slice(..len)], lead.rows);
            grammar.skip_rows(lead.rows);
        }
        if let Some(last) = fields.last() {
            let first = grammar.fields + 1;
            grammar.skip_fields(fields.len() as u64, cells, last.size());
            self.assembler.push(Run::Fields { first, text: text.clone(), slices: fields });
        }
        if let Some(open) = open {
            grammar.skip_header(
                open.header,
                HeaderPlace { text: body, first_line, index: open.line as usize },
            );
            if open.rows > 0 {
                self.assembler.rows(
                    grammar.fields,
                    open.header.header.size,
                    [text.slice(open.start..)],
                    open.rows,
                );
                grammar.skip_rows(open.rows);
            }
        }
        Ok(if body_lines.is_some() { Route::Normalise } else { Route::Scan })
    }

    /// The worker's scan if it guessed right, or else a second one.
    fn fitting_scan(&self, candidate: &mut Candidate, scanner: &mut Scanner) -> Option<Scan> {
        let Grammar { rules, expect, .. } = self.grammar;
        let (format, fixed) = (rules.format, rules.format.header.fixed_size);
        let due = match expect {
            Expect::Rows { size, seen } => Size::new(size.rows - seen, size.cols),
            _ => Size::default(),
        };
        // Without headers, every line is a row of one width.
        let most = fixed.map_or(due, |size| Size::new(u64::MAX, size.cols));
        let room = candidate.text.len().checked_div(format.stride(most.cols)).unwrap_or(0);
        let lead = Size::new(most.rows.min(room as u64), most.cols);
        let guessed = candidate
            .scan
            .take()
            .filter(|scan| scan.lead == lead || scan.lead.rows + lead.rows == 0);
        let mut scan =
            guessed.or_else(|| self.preparer.scan(&candidate.text, Some(lead), scanner))?;
        if let Some(size) = fixed {
            size.fits(rules.limit).then(|| scan.divide(format, size, due.rows))?;
        }
        let begun = scan.fields.len() as u64 + u64::from(scan.open.is_some());
        let follows_on = begun == 0 || scan.lead.rows == due.rows;
        (self.grammar.can_skip() && follows_on && self.grammar.has_room_for(begun)).then_some(scan)
    }

    /// Takes plain positions as the worker found them. Every other line goes through the grammar.
    fn positions(&mut self, body: &[u8], mut lines: &[PairLine]) -> Result<Route, Error> {
        let (mut start, mut route) = (0, Route::Grammar);
        while let Some(next) = lines.first() {
            let mut taken = 0;
            if let (Expect::Positions(header), Some(format)) =
                (self.grammar.expect, &self.grammar.rules.format.positions)
            {
                let mines = &mut self.grammar.mines;
                let due = (header.mines as usize - mines.offsets.len()).min(lines.len());
                let cell =
                    |line: &PairLine| {
                        Some(format.reorder(
                            line.numbers()?.map(|number| number.wrapping_sub(format.origin)),
                        ))
                    };
                taken = lines[..due]
                    .iter()
                    .map_while(cell)
                    .take_while(|&cell| mines.push(cell))
                    .count();
            }
            if taken == 0 {
                self.feed(&body[start..next.end as usize])?;
            } else {
                self.lines.counter.skip(taken as u64);
                let event = self.grammar.end_if_all_mines();
                self.assembler.event(event, &mut self.grammar);
                route = Route::Scan;
            }
            (start, lines) = (lines[taken.max(1) - 1].end as usize, &lines[taken.max(1)..]);
        }
        self.feed(&body[start..]).map(|()| route)
    }
}

impl Assembler {
    fn event(&mut self, event: Option<Event>, grammar: &mut Grammar) {
        match event {
            Some(Event::Row(size)) => self.row_of_cells(grammar.fields, size, &grammar.row),
            Some(Event::Mines(size)) => {
                self.positions(grammar.fields, size, std::mem::take(&mut grammar.mines).offsets)
            }
            None => {}
        }
    }
}
