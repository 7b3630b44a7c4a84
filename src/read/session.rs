//! One reading of one input: when it ends, and what is said about it.

use super::ReadOptions;
use super::fast::{Prepared, Preparer, Scanner};
use super::source::Chunk;
use super::stitch::{Delivery, RunQueue, Stitcher};
use super::text::grammar::Expect;
use super::text::guess::{Doubt, Guess, formats_that_fit};
use super::text::lines::whole_lines_len;
use crate::error::{Advice, Error, Warning};
use crate::format::DETECTOR;
use crate::io::batch::{Batch, Run};
use crate::io::summary::Summary;
use crate::progress::Progress;

/// How much of an input is kept, to try other formats on if something is wrong with it.
const START_KEPT: usize = 32 << 10;

/// What is to be said once the batches of a chunk have been emitted.
#[derive(Default)]
pub(super) struct Notices {
    pub warnings: Vec<Warning>,
    /// How the input ends, if it does.
    pub end: Option<Result<(), Error>>,
    pub progress: Progress,
}

pub(super) struct Session<'a> {
    options: &'a ReadOptions,
    stitcher: Stitcher<'a>,
    queue: RunQueue,
    notices: Notices,
    guess: Guess,
    /// Read on even after the terminator.
    read_to_end: bool,
    start: Vec<u8>,
    bytes: u64,
    has_ended: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        preparer: &'a Preparer,
        options: &'a ReadOptions,
        guess: Guess,
        delivery: Delivery,
        read_to_end: bool,
    ) -> Self {
        Self {
            options,
            stitcher: Stitcher::new(preparer, options.tuning),
            queue: RunQueue::new(preparer.rules.format, delivery, options.tuning),
            notices: Notices::default(),
            guess,
            read_to_end,
            start: Vec::new(),
            bytes: 0,
            has_ended: false,
        }
    }

    /// Takes the next chunk. Its batches must all be taken before another is added.
    pub fn add(
        &mut self,
        Chunk { content, end, progress }: Chunk<Prepared>,
        scanner: &mut Scanner,
    ) {
        if self.has_ended {
            // Workers had read ahead.
            return;
        }
        for text in [&content.head.text, &content.body, &content.tail.text] {
            self.bytes += text.len() as u64;
            self.start.extend_from_slice(&text[..text.len().min(START_KEPT - self.start.len())]);
        }
        let is_all_read = matches!(end, Some(Ok(())));
        let placed = self.stitcher.chunk(content, scanner);
        if let (Ok(Some(route)), Some(log)) = (&placed, &self.options.route_log) {
            let _ = log.send(*route);
        }
        let end = match placed {
            Err(error) => Some(Err(error)),
            Ok(_) if self.stitcher.grammar.expect == Expect::Nothing && !self.read_to_end => {
                Some(Ok(()))
            }
            Ok(_) => end,
        };
        let mut end = end.map(|end| end.and_then(|()| self.stitcher.finish()));
        self.queue_runs();
        let grammar = &mut self.stitcher.grammar;
        let complete = grammar.fields - u64::from(grammar.open_field().is_some());
        if self.options.fields.as_ref().is_some_and(|wanted| complete >= *wanted.end()) {
            // Whatever is wrong further on was only seen because a whole chunk is read at a time.
            grammar
                .warnings
                .retain(|warning| warning.0.line().is_some() && warning.0.advice().is_empty());
            end = Some(Ok(()));
        } else {
            end = end.map(|end| self.conclude(end, is_all_read));
        }
        self.has_ended = end.is_some();
        self.notices = Notices {
            warnings: std::mem::take(&mut self.stitcher.grammar.warnings),
            end,
            progress,
        };
    }

    fn queue_runs(&mut self) {
        let mut batch = Batch {
            format: self.stitcher.grammar.rules.format,
            runs: self.stitcher.assembler.take(),
        };
        let has_detector = |text: &[u8]| memchr::memchr(DETECTOR, text).is_some();
        if self.guess.doubt == Some(Doubt::NoDetector)
            && batch.pieces().any(|piece| piece.own_rows().any(has_detector))
        {
            self.guess.doubt = None;
        }
        if let Some(wanted) = &self.options.fields {
            batch.runs.retain_mut(|run| {
                let (first, len) = (*run.number_mut(), run.len() as u64);
                let index = |number: u64| number.saturating_sub(first).min(len) as usize;
                let kept = index(*wanted.start())..index(wanted.end().saturating_add(1));
                if let Run::Fields { first, slices, .. } = run {
                    (*first, *slices) = (*first + kept.start as u64, slices[kept.clone()].to_vec());
                }
                !kept.is_empty()
            });
        }
        batch.runs.iter_mut().for_each(|run| *run.number_mut() += self.options.fields_before);
        self.queue.runs.extend(batch.runs);
    }

    /// Warns if the format was a doubtful guess, and names any built-in format that fits better.
    fn conclude(&mut self, mut end: Result<(), Error>, is_all_read: bool) -> Result<(), Error> {
        let grammar = &mut self.stitcher.grammar;
        match self.guess.doubt.map(Doubt::warning) {
            // Validation is about the text, which is not at fault.
            Some(warning) if end.is_err() || grammar.rules.is_canonical() => {
                grammar.warnings.push(Warning(warning))
            }
            Some(warning) => end = grammar.warn(warning),
            None => {}
        }
        let is_whole = is_all_read && self.bytes == self.start.len() as u64;
        let start =
            if is_whole { &self.start } else { &self.start[..whole_lines_len(&self.start)] };
        let (fields, format) = (grammar.fields, self.guess.format);
        let name_better_formats = |remark: &mut Error| {
            let is_near = remark
                .line()
                .is_none_or(|line| line <= memchr::memchr_iter(b'\n', start).count() as u64 + 1);
            let is_explained = |advice: &Advice| {
                matches!(advice, Advice::CellOfFormat(_) | Advice::RaiseLimits | Advice::Tidy)
            };
            if remark.kind() == crate::ErrorKind::Input
                && is_near
                && !remark.advice().iter().any(is_explained)
            {
                remark.suggest_formats(formats_that_fit(start, is_whole, fields, format));
            }
        };
        // Only a warning about the whole input, which has no line, can be due to its format.
        let about_all = grammar
            .warnings
            .last_mut()
            .map(|warning| &mut warning.0)
            .filter(|warning| warning.line().is_none());
        end.as_mut().err().or(about_all).map(name_better_formats);
        end
    }

    /// The next batch and its bytes. The last batch of a chunk comes with the chunk's notices.
    pub fn next_batch(&mut self) -> (Batch, usize, Option<Notices>) {
        let (batch, bytes) = self.queue.next_batch();
        (batch, bytes, self.queue.runs.is_empty().then(|| std::mem::take(&mut self.notices)))
    }

    /// Whether no more input is worth waiting for.
    pub fn is_terminated(&self) -> bool {
        self.stitcher.grammar.expect == Expect::End && !self.read_to_end
    }

    pub fn summary(&self) -> Summary {
        let grammar = &self.stitcher.grammar;
        Summary {
            fields: grammar.fields,
            cells: grammar.cells,
            bytes: self.bytes,
            ..Summary::empty(self.guess.format)
        }
    }
}
