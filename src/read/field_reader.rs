//! The fields of a file or stream, one at a time, for a caller that pulls them.

use std::collections::VecDeque;

use super::source::{Chunk, Source};
use super::text::grammar::{Event, Expect, Grammar, Rules};
use super::text::lines::{Line, LineJoiner};
use super::{Input, ReadOptions, guess_format};
use crate::error::{Error, Warning};
use crate::field::Size;
use crate::format::{DETECTOR, FormatChoice, FormatSpec, Puzzle};
use crate::io::buffer::Pool;
use crate::io::compression::FrameDecoder;
use crate::io::pipeline::{Taken, Waiting};
use crate::progress::Observer;

const CHUNK: usize = 64 << 10;

/// An iterator over the fields of an input, from [`Solver::fields`](crate::Solver::fields). It ends
/// after its first error.
pub struct FieldReader<'a> {
    name: Option<String>,
    source: Source<'a>,
    decoder: FrameDecoder,
    pool: Pool,
    lines: LineJoiner,
    collector: Collector,
    format: FormatSpec,
    observer: Observer,
    /// How the input ended. An error is handed out once, after the fields before it.
    end: Option<Result<(), Error>>,
}

/// One field of a [`FieldReader`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnedField {
    number: u64,
    size: Size,
    cells: Vec<u8>,
}

impl OwnedField {
    /// Its place in the input, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        self.size.rows as usize
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.size.cols
    }

    /// Its cells, row by row: 0 for a safe cell, 1 for a mine or bomb, and 5 for a detector.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }
}

/// Gathers fields from what the grammar finds.
struct Collector {
    grammar: Grammar,
    rows: Vec<u8>,
    /// Fields given by position are painted only as they are handed out, since that makes them large.
    ready: VecDeque<(OwnedField, Vec<u64>)>,
}

impl Collector {
    fn line(&mut self, line: Line) -> Result<Option<()>, Error> {
        let (event, grammar) = (self.grammar.line(line)?, &mut self.grammar);
        if let Some(Event::Row(_)) = event {
            let (mine, has_detectors) =
                (grammar.rules.format.rows.mine, grammar.rules.format.puzzle == Puzzle::Detector);
            self.rows.extend(grammar.row.iter().map(|&cell| {
                if has_detectors && cell == DETECTOR { 5 } else { u8::from(cell == mine) }
            }));
        }
        if let Some(event) = event.filter(|_| grammar.open_field().is_none()) {
            let field = OwnedField {
                number: grammar.fields,
                size: event.size(),
                cells: std::mem::take(&mut self.rows),
            };
            self.ready.push_back((field, std::mem::take(&mut grammar.mines).offsets));
        }
        Ok((grammar.expect == Expect::Nothing).then_some(()))
    }
}

fn painted((mut field, mines): (OwnedField, Vec<u64>)) -> Result<OwnedField, Error> {
    let (len, stride) =
        (usize::try_from(field.size.cells()).unwrap_or(usize::MAX), field.size.cols as u64 + 1);
    if field.cells.try_reserve_exact(len - field.cells.len()).is_err() {
        return Err(Error::usage(format_args!(
            "a field of {} does not fit the memory",
            field.size
        ))
        .in_field(field.number));
    }
    field.cells.resize(len, 0);
    mines.into_iter().for_each(|offset| field.cells[(offset - offset / stride) as usize] = 1);
    Ok(field)
}

impl<'a> FieldReader<'a> {
    pub(crate) fn new(input: Input<'a>, options: &ReadOptions) -> Result<Self, Error> {
        let name = input.name.clone();
        let open = || {
            let mut source = Source::open(input)?;
            let format = options.format.map_or_else(
                || guess_format(&mut source, &options.observer).map(|guess| guess.format),
                FormatChoice::spec,
            )?;
            Ok((source, format))
        };
        let (source, format) = open().map_err(|error: Error| error.in_file(name.as_deref()))?;
        let grammar = Grammar::new(Rules {
            strictness: options.strictness,
            ..Rules::lenient(format.description())
        });
        let collector = Collector { grammar, rows: Vec::new(), ready: VecDeque::new() };
        let (decoder, pool, observer) =
            (FrameDecoder::default(), Pool::default(), options.observer.clone());
        Ok(Self {
            name,
            source,
            decoder,
            pool,
            lines: LineJoiner::new(),
            collector,
            format,
            observer,
            end: None,
        })
    }

    /// The format, given or detected.
    pub fn format_spec(&self) -> FormatSpec {
        self.format
    }

    /// Reads one chunk, and returns whether the input has ended.
    fn read_chunk(&mut self) -> Result<bool, Error> {
        let (Taken::Item(claim) | Taken::Last(claim)) =
            self.source.claim(CHUNK, Waiting::Allowed, false, &self.pool)
        else {
            return Ok(false);
        };
        let Chunk { content, end, progress } = claim.fetch(&mut self.decoder, &self.pool);
        let is_stopped = self.lines.feed(&content, |line| self.collector.line(line))?.is_some();
        self.collector.grammar.check_length(self.lines.partial.len(), self.lines.counter.next)?;
        let has_ended = end.transpose()?.is_some() || is_stopped;
        if has_ended {
            self.lines.last().map(|line| self.collector.line(line)).transpose()?;
            self.collector.grammar.finish()?;
        }
        self.observer.advance(progress).map(|()| has_ended)
    }
}

impl Iterator for FieldReader<'_> {
    type Item = Result<OwnedField, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.collector.ready.is_empty() && self.end.is_none() {
            self.end = self.read_chunk().map(|has_ended| has_ended.then_some(())).transpose();
            for Warning(warning) in self.collector.grammar.warnings.drain(..) {
                self.observer.warn(&Warning(warning.in_file(self.name.as_deref())));
            }
        }
        let next = self
            .collector
            .ready
            .pop_front()
            .map(painted)
            .or_else(|| self.end.replace(Ok(()))?.err().map(Err))?;
        if next.is_err() {
            (self.end, self.collector.ready) = (Some(Ok(())), VecDeque::new());
        }
        Some(next.map_err(|error| error.in_file(self.name.as_deref())))
    }
}

impl std::iter::FusedIterator for FieldReader<'_> {}

impl std::fmt::Debug for FieldReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FieldReader").field("format", &self.format).finish_non_exhaustive()
    }
}
