//! The reader's one serial step: placing each chunk after the one before.
//!
//! A worker has already scanned the whole lines of a chunk. They are accepted if they fit what the
//! grammar expects at that point, and otherwise go through the grammar one by one. So does the line
//! across each boundary between chunks, unless both its halves are plainly parts of a row.

mod assemble;
mod queue;
mod rope;
mod starts;

use bytes::Bytes;

use self::assemble::Assembler;
use self::rope::Rope;
use self::starts::FieldStarts;
use super::fast::{Fragment, PositionLine, Scan, ScannedChunk, ScannedLines, Scanner};
use super::options::{ReadOptions, Route};
use super::text::grammar::{Expect, Grammar, HeaderPlace};
use super::text::lines::{Line, LineJoiner, first_line_len, is_line_end};
use super::text::syntax::may_become_blank;
use crate::model::batch::Run;
use crate::model::error::Error;

pub use queue::{Delivery, RunQueue, WeightedBatch};

/// Takes the scanned chunks of an input in order, and yields the runs of fields in them.
pub struct Stitcher {
    scanner: Scanner,
    pub grammar: Grammar,
    assembler: Assembler,
    lines: LineJoiner,
    /// The start of a line that has so far been a canonical row. The grammar has not seen it.
    row_start: Rope,
    /// If the job wants to know where each field starts, this finds that. It can follow only the
    /// grammar, and the scan of text that has not been copied.
    starts: Option<FieldStarts>,
}

impl Stitcher {
    pub fn new(scanner: Scanner, options: &ReadOptions) -> Self {
        let tuning = options.tuning;
        Self {
            grammar: Grammar::new(scanner.rules),
            assembler: Assembler::new(scanner.rules.format, tuning),
            lines: LineJoiner::new(),
            row_start: Rope::new(tuning),
            starts: options.field_offsets.clone().map(FieldStarts::new),
            scanner,
        }
    }

    /// Places the next chunk, and returns the route of its whole lines if it has any.
    pub fn add_chunk(&mut self, chunk: ScannedChunk) -> Result<Option<Route>, Error> {
        self.add_fragment(chunk.head)?;

        let format = self.grammar.rules.format;
        let has_plain_rows = format.positions.is_none() && !format.header.is_on_field_line;
        let route = if chunk.body.is_empty() {
            None
        } else if self.starts.is_some() && !has_plain_rows {
            self.feed_grammar(&chunk.body)?;
            Some(Route::Grammar)
        } else if format.positions.is_some() {
            Some(self.add_body_of_positions(&chunk.body, &chunk.position_lines)?)
        } else {
            Some(self.add_body_of_rows(chunk.body, chunk.body_scan)?)
        };

        self.add_fragment(chunk.tail)?;
        Ok(route)
    }

    /// The fields and bands that are ready to be answered.
    pub fn take_runs(&mut self) -> Vec<Run> {
        if let Some(starts) = &mut self.starts {
            starts.send();
        }
        self.assembler.take_runs()
    }

    /// Forgets an unfinished line that could have turned out to be blank, so that it draws no
    /// warning when reading stops before the end of the stream.
    pub fn drop_unfinished_blank_line(&mut self) {
        if may_become_blank(&self.lines.partial) {
            self.lines.partial.clear();
        }
    }

    /// Reads any last line, and checks that the input may end here.
    pub fn finish(&mut self) -> Result<(), Error> {
        // This sends any unfinished row to the grammar.
        self.feed_grammar(b"")?;
        if let Some(line) = self.lines.last_line() {
            read_line(line, &mut self.grammar, &mut self.assembler, self.starts.as_mut())?;
        }
        self.end_bare_field()?;
        self.grammar.finish()
    }

    fn end_bare_field(&mut self) -> Result<(), Error> {
        if let Some(size) = self.grammar.end_bare_field()? {
            self.assembler.end_held_field(self.grammar.fields_begun, size);
        }
        Ok(())
    }

    /// Sends text through the grammar, after any start of a row that has been held back.
    fn feed_grammar(&mut self, text: &[u8]) -> Result<(), Error> {
        for part in self.row_start.take() {
            self.read_lines(&part)?;
        }
        self.read_lines(text)?;
        self.grammar.check_length(self.lines.partial.len(), self.lines.counter.next_line_number)
    }

    fn read_lines(&mut self, text: &[u8]) -> Result<(), Error> {
        let Self { grammar, assembler, lines, starts, .. } = self;
        let Some(starts) = starts else {
            let fault = lines.feed(text, |line| read_line(line, grammar, assembler, None).err());
            return fault.map_or(Ok(()), Err);
        };

        // The lines are fed one at a time, so that the offset of each is known.
        for piece in text.split_inclusive(is_line_end) {
            if lines.partial.is_empty() {
                starts.start_line();
            }
            let read = |line: Line| read_line(line, grammar, assembler, Some(starts)).err();
            if let Some(fault) = lines.feed(piece, read) {
                return Err(fault);
            }
            starts.pass_over(piece.len());
        }
        Ok(())
    }

    /// Places the head or tail of a chunk. A row may be many chunks long, so its parts are joined
    /// without being copied or checked again.
    fn add_fragment(&mut self, fragment: Fragment) -> Result<(), Error> {
        let Fragment { text, row_len } = fragment;
        if self.starts.is_some() {
            return self.feed_grammar(&text);
        }
        let Some(row_len) = row_len else {
            return self.feed_grammar(&text);
        };
        let (row_part, line_end) = text.split_at(row_len);
        let Some(bytes_missing) = self.bytes_missing_after(row_part) else {
            return self.feed_grammar(&text);
        };

        if line_end.is_empty() {
            self.row_start.push(text);
            return Ok(());
        }
        let allows_crlf = !self.grammar.rules.is_canonical();
        let is_plain_line_end = line_end == b"\n" || (line_end == b"\r\n" && allows_crlf);
        if bytes_missing > 0 || !is_plain_line_end {
            return self.feed_grammar(&text);
        }

        let line_feed = text.slice(text.len() - 1..);
        let mut row = self.row_start.take();
        row.extend([text.slice(..row_len), line_feed]);
        self.add_rows(row, 1);
        self.lines.counter.skip(1);
        Ok(())
    }

    /// How many bytes the current row would still lack before its line end, if `row_part` were
    /// added to it. Returns `None` if `row_part` cannot be the next part of a canonical row.
    fn bytes_missing_after(&self, row_part: &[u8]) -> Option<usize> {
        let Expect::Rows { size, .. } = self.grammar.expect else { return None };
        if self.needs_grammar_for_next_line() {
            return None;
        }

        // In a spaced row, cells and spaces must go on alternating across the boundary.
        let row_format = self.grammar.rules.format.rows;
        let held_len = self.row_start.len();
        let is_cell_due = held_len.is_multiple_of(row_format.pitch());
        if row_part.first().is_some_and(|&first| row_format.is_cell(first) != is_cell_due) {
            return None;
        }
        let row_len = row_format.stride(size.cols) - 1;
        row_len.checked_sub(held_len + row_part.len())
    }

    /// Whether the grammar has to read the next line itself, since it has been given a part of it.
    /// After two CRs that line may be an empty one, which can be a row or end a bare field.
    fn needs_grammar_for_next_line(&self) -> bool {
        !self.lines.partial.is_empty() || self.lines.counter.may_owe_empty_line()
    }

    /// Accepts `count` canonical rows as the next of the open field.
    fn add_rows(&mut self, text: impl IntoIterator<Item = Bytes>, count: u64) {
        if count > 0
            && let Expect::Rows { size, .. } = self.grammar.expect
        {
            self.assembler.add_rows(self.grammar.fields_begun, size, text, count);
            self.grammar.accept_rows(count);
        }
    }

    /// Places whole lines of headers and rows, and returns the route that they took.
    fn add_body_of_rows(
        &mut self,
        mut body: Bytes,
        mut worker_scan: Option<ScannedLines>,
    ) -> Result<Route, Error> {
        // The first lines may be titles, a count or the rest of a header. What follows them may
        // still pass the scan.
        while !self.grammar.can_accept_scan() || self.needs_grammar_for_next_line() {
            let first_line = body.split_to(first_line_len(&body));
            self.feed_grammar(&first_line)?;
            if body.is_empty() {
                return Ok(Route::Scan);
            }
            worker_scan = None;
        }

        let mut scanned = self.scan_that_fits(&body, worker_scan);
        if let Some(starts) = &mut self.starts {
            scanned.take_if(|scanned| scanned.route == Route::Normalise);
            if let Some(ScannedLines { scan, .. }) = &scanned {
                starts.add_scan(scan, self.grammar.rules.format, self.grammar.is_between_fields());
                starts.pass_over(body.len());
            }
        }
        let Some(scanned) = scanned else {
            self.feed_grammar(&body)?;
            return Ok(Route::Grammar);
        };
        let route = scanned.route;
        if self.grammar.rules.format.header.is_bare() {
            self.accept_scan_of_bare_fields(scanned)?;
        } else {
            self.accept_scan(body, scanned);
        }
        Ok(route)
    }

    /// A scan of `body` that fits what the grammar expects next: the worker's if it guessed the
    /// lead right, or else a new one.
    fn scan_that_fits(
        &self,
        body: &Bytes,
        worker_scan: Option<ScannedLines>,
    ) -> Option<ScannedLines> {
        let max_lead = self.grammar.max_lead();
        let format = self.grammar.rules.format;
        let scanned = match worker_scan {
            Some(scanned) if scanned.has_lead(max_lead, format) => scanned,
            wrong_guess => {
                // Dropping it first lets the new scan reuse its buffers.
                drop(wrong_guess);
                self.scanner.scan_or_normalise(body, Some(max_lead))?
            }
        };
        Some(ScannedLines { scan: scanned.scan.fitted_to(&self.grammar)?, ..scanned })
    }

    /// Hands the lead, the whole fields and the open field of `body` to the assembler, and moves
    /// the grammar past them.
    fn accept_scan(&mut self, body: Bytes, scanned: ScannedLines) {
        let ScannedLines { text, scan, .. } = scanned;
        let first_line = self.lines.counter.skip(scan.lines);

        let lead_len = scan.lead.rows as usize * self.grammar.rules.format.stride(scan.lead.cols);
        self.add_rows([text.slice(..lead_len)], scan.lead.rows);

        let open = scan.open;
        scan.accept_whole_fields(&mut self.grammar);
        self.add_whole_fields(text.clone(), scan);

        if let Some(open) = open {
            let place = HeaderPlace {
                text: body,
                first_line,
                index: open.lines_before as usize,
                counts_blank_lines: self.grammar.rules.format.has_space_cell(),
            };
            self.grammar.accept_header(open.header, place);
            self.add_rows([text.slice(open.start..)], open.present.rows);
        }
    }

    /// As [`Stitcher::accept_scan`], where blank lines end the fields.
    fn accept_scan_of_bare_fields(&mut self, scanned: ScannedLines) -> Result<(), Error> {
        let ScannedLines { text, scan, .. } = scanned;
        let first_line = self.lines.counter.skip(scan.lines);

        let lead_len = scan.lead.rows as usize * self.grammar.rules.format.stride(scan.lead.cols);
        self.assembler.add_bare_rows(text.slice(..lead_len));

        let next_number = self.grammar.fields_begun + 1;
        if let Some(size) = scan.accept_bare_fields(&mut self.grammar, first_line)? {
            self.assembler.end_held_field(next_number, size);
        }
        if let Some(open) = scan.open {
            self.add_whole_fields(text.clone(), scan);
            self.assembler.add_bare_rows(text.slice(open.start..));
        }
        Ok(())
    }

    /// Hands on the fields that lie wholly in the `text` of a scan. They are the last that the
    /// grammar has counted.
    fn add_whole_fields(&mut self, text: Bytes, scan: Scan) {
        if scan.fields.is_empty() {
            return;
        }
        let first = self.grammar.fields_begun + 1 - scan.fields.len() as u64;
        self.assembler.add_run(Run::Fields { first, text, slices: scan.fields, marks: scan.marks });
    }

    /// Accepts plain positions as the worker found them. Every other line goes through the grammar.
    fn add_body_of_positions(
        &mut self,
        body: &[u8],
        mut lines: &[PositionLine],
    ) -> Result<Route, Error> {
        let mut route = Route::Grammar;
        let mut start = 0;
        while let Some(first) = lines.first() {
            let plain_positions = lines.iter().map_while(PositionLine::numbers);
            let accepted = self.grammar.accept_positions(plain_positions);
            if accepted == 0 {
                self.feed_grammar(&body[start..first.end as usize])?;
                start = first.end as usize;
                lines = &lines[1..];
                continue;
            }

            route = Route::Scan;
            self.lines.counter.skip(accepted as u64);
            if let Some(completed) = self.grammar.end_field_if_all_mines() {
                self.assembler.add_from_grammar(completed, &mut self.grammar);
            }
            start = lines[accepted - 1].end as usize;
            lines = &lines[accepted..];
        }
        // Any lines that are left end with a lone CR.
        self.feed_grammar(&body[start..])?;
        Ok(route)
    }
}

/// Sends one line through the grammar, and any cells that it yields to the assembler.
fn read_line(
    line: Line,
    grammar: &mut Grammar,
    assembler: &mut Assembler,
    starts: Option<&mut FieldStarts>,
) -> Result<(), Error> {
    let was_between_fields = grammar.is_between_fields();
    let completed = grammar.read_line(line)?;
    if let Some(starts) = starts
        && was_between_fields
        && (completed.is_some() || !grammar.is_between_fields())
    {
        // The terminator is noted too, but no field follows it.
        starts.add_current_line(line.text);
    }
    if let Some(completed) = completed {
        assembler.add_from_grammar(completed, grammar);
    }
    Ok(())
}
