//! The state of reading one input: where it ends, and the warnings and errors that it draws.

use std::ops::ControlFlow;

use super::fast::{Scanned, Scanner};
use super::options::ReadOptions;
use super::source::Chunk;
use super::stitch::{Delivery, RunQueue, Stitcher};
use super::text::grammar::Expect;
use super::text::guess::{self, Doubt, Guess, Text, reads_well, suggest_formats};
use crate::model::batch::Batch;
use crate::model::error::{Error, Warning};
use crate::model::format::Format;
use crate::model::progress::{Observer, Progress};
use crate::model::summary::Summary;
use crate::pipeline::Emitted;

/// How much of an input is kept, to try other formats on if something is wrong with it.
const START_KEPT: usize = 32 << 10;

/// The warnings, progress and outcome to report once the batches of a chunk have been emitted.
#[derive(Default)]
pub struct Notices {
    warnings: Vec<Warning>,
    /// How the input ends, if it does.
    end: Option<Result<(), Error>>,
    progress: Option<Progress>,
}

impl Notices {
    /// Reports them, and breaks if the input has ended.
    pub fn tell(self, observer: &Observer) -> Emitted {
        self.warnings.iter().for_each(|warning| observer.warn(warning));
        let end = self.end.transpose()?;
        self.progress.map_or(Ok(()), |progress| observer.advance(progress))?;
        Ok(end.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    }
}

/// Whether the whole input reads well in a format. It is `None` if the input cannot be read twice.
pub type ReadsWhole<'a> = Box<dyn Fn(Format) -> Option<bool> + Send + 'a>;

pub struct Session<'a> {
    reads_whole: ReadsWhole<'a>,
    name: Option<String>,
    options: ReadOptions,
    pub guess: Guess,
    stitcher: Stitcher,
    queue: RunQueue,
    notices: Notices,
    start: Vec<u8>,
    bytes: u64,
    has_ended: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        name: Option<String>,
        scanner: &Scanner,
        options: &ReadOptions,
        guess: Guess,
        reads_whole: ReadsWhole<'a>,
    ) -> Self {
        let stitcher = Stitcher::new(scanner.clone(), options.tuning);
        let queue = RunQueue::new(scanner.rules.format, options.tuning);
        let (options, (notices, start, bytes, has_ended)) = (options.clone(), Default::default());
        Self {
            reads_whole,
            name,
            options,
            guess,
            stitcher,
            queue,
            notices,
            start,
            bytes,
            has_ended,
        }
    }

    /// The next batch and its bytes. The last batch of a chunk comes with the chunk's notices, and
    /// only then may the next `chunk` be given.
    pub fn next_batch(
        &mut self,
        chunk: Option<Chunk<Scanned>>,
        delivery: Delivery,
    ) -> (Batch, usize, Option<Notices>) {
        // Workers may have read past the end.
        if let Some(chunk) = chunk.filter(|_| !self.has_ended) {
            self.add(chunk);
        }
        let (batch, bytes) = self.queue.next_batch(delivery);
        (batch, bytes, self.queue.runs.is_empty().then(|| std::mem::take(&mut self.notices)))
    }

    fn add(&mut self, Chunk { content, mut end, progress }: Chunk<Scanned>) {
        let bytes_before = self.bytes;
        for text in [&content.head.text, &content.body, &content.tail.text] {
            self.bytes += text.len() as u64;
            self.start.extend_from_slice(&text[..text.len().min(START_KEPT - self.start.len())]);
        }
        if self.is_terminated() && self.bytes == bytes_before {
            self.stitcher.leave();
        }
        let is_broken = matches!(end, Some(Err(_)));
        match self.stitcher.chunk(content) {
            Err(error) => end = Some(Err(error)),
            Ok(Some(route)) => self.options.log_route(route),
            Ok(None) => {}
        }
        end = end.map(|end| end.and_then(|()| self.stitcher.finish()));
        self.queue_runs();
        let grammar = &mut self.stitcher.grammar;
        let complete = grammar.fields - u64::from(grammar.open_field().is_some());
        if self.options.fields.as_ref().is_some_and(|wanted| complete >= wanted.last()) {
            // Faults after the last wanted field are ignored: they were only seen because a whole
            // chunk is read at a time.
            grammar
                .warnings
                .retain(|Warning(said)| said.line().is_some() && said.advice().is_empty());
            end = Some(Ok(()));
        } else {
            end = end.map(|end| self.conclude(end, is_broken));
        }
        self.has_ended = end.is_some();
        let named = |error: Error| error.in_file(self.name.as_deref());
        let warnings = self.stitcher.grammar.warnings.drain(..);
        let warnings = warnings.map(|Warning(warning)| Warning(named(warning))).collect();
        let end = end.map(|end| end.map_err(named));
        self.notices = Notices { warnings, end, progress: Some(progress) };
    }

    fn queue_runs(&mut self) {
        let format = self.stitcher.grammar.rules.format;
        let mut batch = Batch { format, runs: self.stitcher.assembler.take() };
        if let Some(wanted) = &self.options.fields {
            batch.runs = batch
                .runs
                .iter()
                .flat_map(|run| wanted.0.iter().filter_map(|range| run.within(range)))
                .collect();
        }
        batch.runs.iter_mut().for_each(|run| *run.number_mut() += self.options.fields_before);
        self.queue.runs.extend(batch.runs);
    }

    /// Warns if the format was a doubtful guess, and names any built-in format that fits better.
    /// `is_broken` says that the stream itself failed, which no other format would mend.
    fn conclude(&mut self, mut end: Result<(), Error>, is_broken: bool) -> Result<(), Error> {
        if self.guess.needs_choice() && end.is_ok() {
            return Err(self.ask_for_format());
        }
        let grammar = &mut self.stitcher.grammar;
        match self.guess.doubt.map(Doubt::warning) {
            // A doubtful guess is no fault in the text, so it never fails validation.
            Some(warning) if end.is_err() || grammar.rules.is_canonical() => {
                grammar.warnings.push(Warning(warning))
            }
            Some(warning) => end = grammar.warn(warning),
            None => {}
        }
        // Only a warning about the whole input, which has no line, can be due to its format.
        let last = grammar.warnings.last_mut().map(|Warning(warning)| warning);
        if let Some(remark) = end.as_mut().err().or(last.filter(|last| last.line().is_none()))
            && !is_broken
            && !self.options.is_trial
        {
            let is_all_kept = self.bytes == self.start.len() as u64;
            let reads_whole = |format| {
                (self.reads_whole)(format).unwrap_or_else(|| {
                    is_all_kept && reads_well(&self.start, format, &self.options, Text::Whole)
                })
            };
            suggest_formats(remark, &self.start, self.guess.format, &self.options, reads_whole);
        }
        end
    }

    /// The error for an input that several formats read. Of a long stream, only the start can be
    /// tried in them.
    fn ask_for_format(&self) -> Error {
        let is_all_kept = self.bytes == self.start.len() as u64;
        let reads_whole = |format| match (self.reads_whole)(format) {
            Some(reads_whole) => reads_whole,
            None => !is_all_kept || reads_well(&self.start, format, &self.options, Text::Whole),
        };
        let tried = self.guess.format;
        let others = guess::other_formats_that_fit(&self.start, tried, &self.options, reads_whole);
        guess::choose_format(others)
    }

    pub fn named(&self, error: Error) -> Error {
        error.in_file(self.name.as_deref())
    }

    /// Whether the terminator has been read, and the job need not wait for more input.
    pub fn is_terminated(&self) -> bool {
        self.stitcher.grammar.expect == Expect::End && !self.options.read_to_end
    }

    pub fn summary(&self) -> Summary {
        let (fields, cells) = (self.stitcher.grammar.fields, self.stitcher.grammar.cells);
        Summary { fields, cells, bytes: self.bytes, ..Summary::empty(self.guess.format) }
    }
}
