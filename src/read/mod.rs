//! The reader: from bytes in any accepted form to batches of checked, canonical fields.
//!
//! ```text
//! source ──▶ fast: scan, or normalise and scan ──▶ stitch ──▶ the job's work ──▶ its output
//!            (parallel)                           (in order)  (parallel)         (in order)
//! ```
//!
//! Canonical rows are never copied after they are read, except for short stretches at the
//! boundaries between chunks. A field that stands on one line is copied as rows.
//!
//! Every fault is found by the grammar, in the ordered step. So the first in the input is the one
//! reported, and all that comes before it has been handed on.

mod fast;
mod fields;
mod open;
mod options;
mod paint;
mod session;
mod source;
mod stitch;
mod text;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use self::fast::{ScannedChunk, Scanner};
use self::paint::paint;
use self::session::{ChunkBatch, ChunkReport, Session};
use self::source::{Chunk, TextSource, WhenIdle};
use crate::compress::FrameDecoder;
use crate::model::batch::Batch;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::summary::Summary;
use crate::pipeline::{Emitted, Ordered, Stages, Taken, Waiting};
use crate::simd::SimdLevel;

pub(crate) use fast::drop_crs;
pub use fields::{Field, Fields};
pub(crate) use open::shown_format;
#[cfg(test)]
pub(crate) use options::Route;
pub(crate) use options::{ReadOptions, Strictness, Tuning};
pub use source::Input;
#[cfg(any(test, fuzzing))]
pub(crate) use source::is_encoded;
pub(crate) use source::{DecodedText, FormatsOfSet};
pub(crate) use stitch::Delivery;
pub(crate) use text::lines::{LineCounter, LineEnd};

/// An input whose format is settled, ready to be read. [`Reader::open`] makes one.
pub(crate) struct Reader<'a> {
    source: TextSource<'a>,
    scanner: Scanner,
    session: Session<'a>,
    options: ReadOptions,
}

/// What a worker keeps between chunks.
#[derive(Default)]
struct Scratch<Work> {
    decoder: FrameDecoder,
    work: Work,
}

/// A batch on its way from the work stage to the emit stage.
struct WorkedBatch<Done> {
    /// The batch and the job's result for it, unless the job wants no more batches.
    result: Option<(Batch, Done)>,
    report: Option<ChunkReport>,
}

impl<'a> Reader<'a> {
    pub fn format(&self) -> Format {
        self.session.guess.format
    }

    pub fn simd(&self) -> SimdLevel {
        self.scanner.simd
    }

    /// Whether the input may pause, so that output should not wait in a buffer.
    pub fn can_stall(&self) -> bool {
        self.source.can_stall()
    }

    /// Whether the input is stored text, with nothing to decode.
    pub fn is_plain(&self) -> bool {
        self.source.stream().is_none()
    }

    /// Checks every byte, and does nothing with the fields.
    pub fn check_all(self) -> Result<Summary, Error> {
        self.run(Delivery::AsGiven, |(): &mut (), _| (), |_, ()| Ok(()))
    }

    /// Runs `work` on every batch in parallel, and `emit` on its results in input order. Each
    /// thread has its own `Work`. The batches before a fault are emitted before it is returned.
    pub fn run<Work: Default, Done: Send>(
        self,
        delivery: Delivery,
        work: impl Fn(&mut Work, &Batch) -> Done + Sync,
        mut emit: impl FnMut(&Batch, Done) -> Result<(), Error> + Send,
    ) -> Result<Summary, Error> {
        self.run_while(delivery, work, |batch, done| {
            emit(batch, done)?;
            Ok(ControlFlow::Continue(()))
        })
    }

    /// As [`Reader::run`], until `emit` breaks. The rest of the input is then only checked, which
    /// takes no time for the rows of a field that is given by positions. An input that is known to
    /// be valid is not read any further.
    pub fn run_while<Work: Default, Done: Send>(
        self,
        delivery: Delivery,
        work: impl Fn(&mut Work, &Batch) -> Done + Sync,
        mut emit: impl FnMut(&Batch, Done) -> Emitted + Send,
    ) -> Result<Summary, Error> {
        let Self { mut source, scanner, mut session, options } = self;
        let pool = &scanner.text_pool;
        // `emit` clears this when the job wants no more batches. `order` and `work` then skip them.
        let wants_batches = AtomicBool::new(true);
        // `order` sets this after the terminator, so that `take` need not wait for more input.
        let may_stop_when_idle = AtomicBool::new(false);

        let stages = Stages {
            take: &mut |waiting| {
                let when_idle = WhenIdle::new(may_stop_when_idle.load(Relaxed));
                source.claim(options.tuning.chunk_len, waiting, when_idle, pool)
            },
            load: &|scratch: &mut Scratch<Work>, claim| {
                let chunk = scanner.load(claim, &mut scratch.decoder);
                WaitingChunk::New(Box::new(chunk))
            },
            order: &mut |_, chunk| {
                let is_wanted = wants_batches.load(Relaxed);
                let delivery = if is_wanted { delivery } else { Delivery::AsGiven };
                let ordered = order(&mut session, chunk, delivery);
                may_stop_when_idle.store(session.may_stop_when_idle(), Relaxed);
                ordered
            },
            work: &|scratch, ChunkBatch { mut batch, report, .. }| {
                if !wants_batches.load(Relaxed) {
                    return WorkedBatch { result: None, report };
                }
                paint(&mut batch, delivery, pool);
                let done = work(&mut scratch.work, &batch);
                WorkedBatch { result: Some((batch, done)), report }
            },
            emit: &mut |WorkedBatch { result, report }| {
                if let Some((batch, done)) = result
                    && wants_batches.load(Relaxed)
                {
                    wants_batches.store(emit(&batch, done)?.is_continue(), Relaxed);
                }
                if options.is_known_valid && !wants_batches.load(Relaxed) {
                    return Ok(ControlFlow::Break(()));
                }
                report.unwrap_or_default().deliver(&options.observer)
            },
        };
        stages.run(options.threads)?;

        let summary = session.summary();
        source.verify(summary.bytes).map_err(|error| session.with_file_name(error))?;
        Ok(summary)
    }

    /// Batches of whole rows, read on the thread of a caller that pulls them. The caller must stop
    /// at the first error.
    pub fn into_batches(self) -> impl Iterator<Item = Result<Batch, Error>> + Send + 'a {
        let mut batches = PulledBatches {
            reader: self,
            decoder: FrameDecoder::default(),
            finished_chunk: Some(ChunkReport::default()),
        };
        std::iter::from_fn(move || batches.next_batch().transpose())
    }
}

/// A chunk that waits for the order stage.
enum WaitingChunk {
    New(Box<Chunk<ScannedChunk>>),
    /// The chunk that the session already holds, which has more batches to make.
    Unfinished,
}

/// The pipeline's order stage, which makes the next batch.
fn order(
    session: &mut Session,
    chunk: WaitingChunk,
    delivery: Delivery,
) -> Ordered<ChunkBatch, WaitingChunk> {
    if let WaitingChunk::New(chunk) = chunk {
        session.add_chunk(*chunk);
    }
    let batch = session.next_batch(delivery);
    let has_more_batches = batch.report.is_none();
    let rest = if has_more_batches { Some(WaitingChunk::Unfinished) } else { None };
    Ordered { bytes: batch.bytes, part: batch, rest }
}

/// Runs the reader's stages on one thread, as far as is needed for each batch.
struct PulledBatches<'a> {
    reader: Reader<'a>,
    decoder: FrameDecoder,
    /// The report on the last chunk, once all its batches have been handed out.
    finished_chunk: Option<ChunkReport>,
}

impl PulledBatches<'_> {
    fn next_batch(&mut self) -> Result<Option<Batch>, Error> {
        if let Some(report) = self.finished_chunk.take() {
            if report.deliver(&self.reader.options.observer)?.is_break() {
                return Ok(None);
            }
            self.read_chunk();
        }
        let ChunkBatch { mut batch, report, .. } = self.reader.session.next_batch(Delivery::Rows);
        self.finished_chunk = report;
        paint(&mut batch, Delivery::Rows, &self.reader.scanner.text_pool);
        Ok(Some(batch))
    }

    fn read_chunk(&mut self) {
        let Reader { source, scanner, session, options } = &mut self.reader;
        let when_idle = WhenIdle::new(session.may_stop_when_idle());
        match source.claim(
            options.tuning.chunk_len,
            Waiting::Allowed,
            when_idle,
            &scanner.text_pool,
        ) {
            Taken::Item(claim) | Taken::Last(claim) => {
                session.add_chunk(scanner.load(claim, &mut self.decoder));
            }
            Taken::NotYet => {}
        }
    }
}
