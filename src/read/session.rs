//! The state of reading one input: where it ends, and the warnings and errors that it draws.

use std::ops::ControlFlow;

use super::fast::{ScannedChunk, Scanner};
use super::options::ReadOptions;
use super::source::Chunk;
use super::stitch::{Delivery, RunQueue, Stitcher, WeightedBatch};
use super::text::grammar::Expect;
use super::text::guess::{Guess, ambiguous_format_error};
use super::text::suggest::{FormatSuggester, Reread};
use crate::model::batch::{Batch, Run};
use crate::model::error::{Error, Warning};
use crate::model::field::FieldList;
use crate::model::progress::{Observer, Progress};
use crate::model::summary::Summary;
use crate::pipeline::Emitted;

/// What to report once all the batches of a chunk have been emitted.
#[derive(Default)]
pub struct ChunkReport {
    warnings: Vec<Warning>,
    /// How the input ends, if it ends with this chunk.
    end: Option<Result<(), Error>>,
    progress: Option<Progress>,
}

impl ChunkReport {
    /// Gives the warnings and the progress to `observer`. Then it breaks if the input has ended, or
    /// fails if that was at a fault.
    pub fn deliver(self, observer: &Observer) -> Emitted {
        for warning in &self.warnings {
            observer.warn(warning);
        }
        let flow = match self.end {
            Some(Err(error)) => return Err(error),
            Some(Ok(())) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        };
        if let Some(progress) = self.progress {
            observer.report_or_cancel(progress)?;
        }
        Ok(flow)
    }
}

/// One of the batches that a chunk makes.
pub struct ChunkBatch {
    pub batch: Batch,
    /// The memory that the batch takes once it is painted.
    pub bytes: usize,
    /// This is `Some` for the last batch of a chunk.
    pub report: Option<ChunkReport>,
}

/// Takes the chunks of an input in order, and makes batches of them.
pub struct Session<'a> {
    /// The input's name, for messages.
    name: Option<String>,
    options: ReadOptions,
    pub guess: Guess,
    suggester: FormatSuggester<'a>,
    stitcher: Stitcher,
    queue: RunQueue,
    /// The report on the last chunk, until that chunk's last batch takes it.
    report: ChunkReport,
    /// The number of bytes of text so far, after decoding.
    bytes_read: u64,
    has_ended: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        name: Option<String>,
        scanner: &Scanner,
        options: &ReadOptions,
        guess: Guess,
        reread: Reread<'a>,
    ) -> Self {
        Self {
            name,
            options: options.clone(),
            guess,
            suggester: FormatSuggester::new(guess.format, options, reread),
            stitcher: Stitcher::new(scanner.clone(), options),
            queue: RunQueue::new(scanner.rules.format, options.tuning),
            report: ChunkReport::default(),
            bytes_read: 0,
            has_ended: false,
        }
    }

    /// Takes the next chunk. Every batch of the chunk before it must have been taken.
    pub fn add_chunk(&mut self, chunk: Chunk<ScannedChunk>) {
        // Workers may have read past the end.
        if self.has_ended {
            return;
        }
        let has_stream_failed = matches!(chunk.end, Some(Err(_)));
        let mut end = self.stitch(chunk.text, chunk.end);
        self.queue_runs();

        if self.has_all_wanted_fields() {
            self.drop_warnings_about_whole_input();
            // A fault after the last wanted field is ignored: it was only seen because a whole
            // chunk is read at a time.
            end = Some(Ok(()));
        } else if let Some(result) = end {
            let mut result = self.apply_doubt(result);
            // No other format would mend a failure of the stream itself.
            if !has_stream_failed && !self.options.is_trial {
                self.suggest_formats(&mut result);
            }
            end = Some(result);
        }

        self.has_ended = end.is_some();
        self.report = ChunkReport {
            warnings: self.take_warnings(),
            end: end.map(|result| result.map_err(|error| self.with_file_name(error))),
            progress: Some(chunk.progress),
        };
    }

    /// The next batch of the last chunk. A chunk always makes at least one, which may be empty.
    pub fn next_batch(&mut self, delivery: Delivery) -> ChunkBatch {
        let WeightedBatch { batch, bytes } = self.queue.next_batch(delivery);
        let is_last = self.queue.is_empty();
        let report = if is_last { Some(std::mem::take(&mut self.report)) } else { None };
        ChunkBatch { batch, bytes, report }
    }

    /// Sends a chunk through the stitcher. Returns how the input ends, if it does: at a fault in
    /// this chunk, or else as `source_end` says.
    fn stitch(
        &mut self,
        chunk: ScannedChunk,
        source_end: Option<Result<(), Error>>,
    ) -> Option<Result<(), Error>> {
        let bytes_before = self.bytes_read;
        for text in [&chunk.head.text, &chunk.body, &chunk.tail.text] {
            self.bytes_read += text.len() as u64;
            self.suggester.add_text(text);
        }
        // After the terminator, an empty chunk means that reading stops without waiting for more.
        let is_empty = self.bytes_read == bytes_before;
        if is_empty && self.may_stop_when_idle() {
            self.stitcher.drop_unfinished_blank_line();
        }

        match self.stitcher.add_chunk(chunk) {
            Ok(Some(route)) => self.options.log_route(route),
            Ok(None) => {}
            Err(fault) => return Some(Err(fault)),
        }
        match source_end {
            Some(Ok(())) => Some(self.stitcher.finish()),
            failure_or_none => failure_or_none,
        }
    }

    /// Queues the wanted fields among those that the stitcher has ready.
    fn queue_runs(&mut self) {
        let mut runs = self.stitcher.take_runs();
        if let Some(wanted) = &self.options.fields {
            runs = select_fields(&runs, wanted);
        }
        for run in &mut runs {
            *run.number_mut() += self.options.fields_before;
        }
        self.queue.extend(runs);
    }

    fn has_all_wanted_fields(&self) -> bool {
        let Some(wanted) = &self.options.fields else { return false };
        self.stitcher.grammar.fields_ended() >= wanted.last()
    }

    /// Keeps only the warnings that name a line and give no advice. The others are about the input
    /// as a whole, of which a job that wants only some fields may have read only a part.
    fn drop_warnings_about_whole_input(&mut self) {
        let warnings = &mut self.stitcher.grammar.warnings;
        warnings.retain(|Warning(warning)| warning.line().is_some() && warning.advice().is_empty());
    }

    /// At the end of the input, turns a doubt about the format into a warning or an error.
    fn apply_doubt(&mut self, result: Result<(), Error>) -> Result<(), Error> {
        let Some(doubt) = self.guess.doubt else { return result };
        if self.guess.needs_choice() && result.is_ok() {
            return Err(ambiguous_format_error(self.suggester.possible_formats()));
        }
        let grammar = &mut self.stitcher.grammar;
        // A doubtful guess is no fault in the text, so it neither hides one nor fails validation.
        if result.is_err() || grammar.rules.is_canonical() {
            grammar.warnings.push(Warning(doubt.warning()));
            return result;
        }
        grammar.warn(doubt.warning())
    }

    /// Names any built-in formats that fit better, in the error or else in the last warning.
    fn suggest_formats(&mut self, result: &mut Result<(), Error>) {
        if let Err(error) = result {
            self.suggester.suggest_for(error);
        } else if let Some(Warning(warning)) = self.stitcher.grammar.warnings.last_mut() {
            // Only a warning about the whole input, which has no line, can be due to its format.
            if warning.line().is_none() {
                self.suggester.suggest_for(warning);
            }
        }
    }

    fn take_warnings(&mut self) -> Vec<Warning> {
        let warnings = std::mem::take(&mut self.stitcher.grammar.warnings);
        warnings.into_iter().map(|Warning(warning)| Warning(self.with_file_name(warning))).collect()
    }

    pub fn with_file_name(&self, error: Error) -> Error {
        error.in_file(self.name.as_deref())
    }

    /// Whether the terminator has been read, and the job need not wait for more input.
    pub fn may_stop_when_idle(&self) -> bool {
        self.stitcher.grammar.expect == Expect::End && !self.options.read_to_end
    }

    pub fn summary(&self) -> Summary {
        let grammar = &self.stitcher.grammar;
        Summary {
            fields: grammar.fields_begun,
            cells: grammar.total_cells,
            bytes: self.bytes_read,
            ..Summary::empty(self.guess.format)
        }
    }
}

/// The parts of `runs` that hold the `wanted` fields.
fn select_fields(runs: &[Run], wanted: &FieldList) -> Vec<Run> {
    let mut selected = Vec::new();
    for run in runs {
        selected.extend(wanted.0.iter().filter_map(|range| run.within(range)));
    }
    selected
}
