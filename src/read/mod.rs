//! The reader: from bytes in any accepted form to batches of checked, canonical fields.
//!
//! ```text
//! source ──▶ chunk: scan, or tidy and scan ──▶ split: seams, bands ──▶ work ──▶ emit
//!            (parallel)                        (in order)              (parallel) (in order)
//! ```
//!
//! Canonical text is never copied after it is read, but for the fields that cross a seam. Every
//! fault is found by the `grammar`, in the ordered step, so the first in the input is the one
//! reported, and all that comes before it has been handed on.

mod assemble;
mod chunk;
mod detect;
mod diagnose;
mod excerpt;
mod fields;
mod grammar;
mod hop;
mod lines;
mod scan;
mod source;
mod split;
mod syntax;
mod tidying;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::chunk::Preparer;
use self::detect::{Choice, Doubt};
use self::grammar::Rules;
use self::scan::Scanner;
use self::source::{Chunk, Claim, Source};
use self::split::{Splitter, Step};
use crate::error::{Advice, Error, Warning};
use crate::field::Size;
use crate::format::Format;
use crate::io::batch::Batch;
use crate::io::buffer::Pool;
use crate::io::compression::{Compression, FrameDecoder};
use crate::io::pipeline::{Ordered, Stages};
use crate::io::simd::SimdLevel;
use crate::progress::{Observer, Summary};

pub(crate) use assemble::Tuning;
pub(crate) use chunk::Route;
pub use fields::{Field, Fields};
pub(crate) use grammar::Strictness;
#[cfg(any(test, fuzzing))]
pub(crate) use source::is_encoded;
pub(crate) use source::{Input, Stream};

/// How to read, for every command.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// `None` detects it.
    pub format: Option<Format>,
    pub strictness: Strictness,
    pub max_rows: Option<u64>,
    pub max_cols: Option<usize>,
    /// 0 is one per core.
    pub threads: usize,
    /// `None` is the best allowed.
    pub simd: Option<SimdLevel>,
    pub tuning: Tuning,
    pub observer: Observer,
    /// Lets tests see that input stays on the fast routes.
    pub route_log: Option<std::sync::mpsc::Sender<Route>>,
}

/// An input whose format is settled.
pub(crate) struct Reader<'a> {
    name: Option<String>,
    source: Source<'a>,
    choice: Choice,
    simd: SimdLevel,
    options: &'a ReadOptions,
}

#[derive(Default)]
struct Scratch<Work> {
    scanner: Scanner,
    decoder: FrameDecoder,
    work: Work,
}

impl<'a> Reader<'a> {
    pub fn open(input: Input<'a>, options: &'a ReadOptions) -> Result<Self, Error> {
        let (simd, name) = (options.simd.map_or_else(SimdLevel::chosen, Ok)?, input.name.clone());
        let named = |error: Error| error.in_file(name.as_deref());
        let mut source = Source::open(input).map_err(named)?;
        let found = source.stream().and_then(|stream| {
            stream.compression.map(Compression::name).or(stream.is_utf16.then_some("UTF-16"))
        });
        if let Some(found) = found.filter(|_| options.strictness == Strictness::Canonical) {
            let error = Error::input(format_args!("found {found}, expected plain text"));
            return Err(named(error.on_line(1).with_advice(Advice::Tidy)));
        }
        let choice = match options.format {
            Some(format) => Choice::sure(format),
            None => detect::detect(&mut source, &options.observer).map_err(named)?,
        };
        Ok(Self { name, source, choice, simd, options })
    }

    pub fn format(&self) -> Format {
        self.choice.format
    }

    /// The format, unless the input has only mines to go by.
    pub fn shown_format(&self) -> Option<Format> {
        (self.choice.doubt != Some(Doubt::OnlyMines)).then_some(self.choice.format)
    }

    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// Whether the input may pause, so that output should not wait in a buffer.
    pub fn can_stall(&self) -> bool {
        self.source.can_stall()
    }

    fn rules(&self) -> Rules {
        let ReadOptions { strictness, max_rows, max_cols, .. } = *self.options;
        let judge_limit =
            self.format().traits().judge_limit.filter(|_| strictness == Strictness::Canonical);
        let default = judge_limit.unwrap_or(Size::MAX);
        let limit = Size::new(
            max_rows.unwrap_or(default.rows).min(Size::MAX.rows),
            max_cols.unwrap_or(default.cols).min(Size::MAX.cols),
        );
        Rules { format: self.format(), strictness, limit }
    }

    /// Checks every byte, and does nothing with the fields.
    pub fn skim(self) -> Result<Summary, Error> {
        self.run(|(): &mut (), _| (), |_, ()| Ok(()))
    }

    /// Runs `work` on every batch in parallel, and `emit` on its results in input order.
    /// Batches before a fault are emitted before it is returned.
    pub fn run<Work: Default, Done: Send>(
        mut self,
        work: impl Fn(&mut Work, &Batch) -> Done + Sync,
        mut emit: impl FnMut(&Batch, Done) -> Result<(), Error> + Send,
    ) -> Result<Summary, Error> {
        let ReadOptions { tuning, threads, ref observer, .. } = *self.options;
        let preparer = Preparer { rules: self.rules(), simd: self.simd, pool: Pool::default() };
        // A checksum comes last, and canonical text is checked to its last byte.
        let read_to_the_end =
            self.source.stream().is_some_and(|stream| stream.compression.is_some())
                || preparer.rules.is_canonical();
        let mut splitter = Splitter::new(&preparer, self.choice.doubt, tuning, read_to_the_end);
        // A pipe is locked against its writer for as long as a read takes.
        let chunk = if self.can_stall() { tuning.chunk.div_ceil(2) } else { tuning.chunk };
        let terminated = AtomicBool::new(false);
        let name = self.name.as_deref();
        Stages {
            take: &mut |waiting| {
                self.source.claim(chunk, waiting, terminated.load(Relaxed), &preparer.pool)
            },
            load: &|scratch: &mut Scratch<Work>, claim: Chunk<Claim>| {
                let Chunk { content: bytes, end, progress } =
                    claim.fetch(&mut scratch.decoder, &preparer.pool);
                (preparer.prepare(bytes, &mut scratch.scanner), end, progress)
            },
            order: &mut |scratch, (chunk, end, progress)| {
                let step = splitter.step(chunk, end, &mut scratch.scanner);
                if let Some((log, route)) =
                    self.options.route_log.as_ref().zip(splitter.route.take())
                {
                    let _ = log.send(route);
                }
                terminated.store(splitter.is_terminated(), Relaxed);
                let bytes = step.batch.weight();
                Ordered::whole((step, progress), bytes)
            },
            work: &|scratch, (step, progress)| {
                (work(&mut scratch.work, &step.batch), step, progress)
            },
            emit: &mut |(done, Step { batch, warnings, end }, progress)| {
                emit(&batch, done)?;
                for Warning(warning) in warnings {
                    observer.warn(&Warning(warning.in_file(name)));
                }
                let end = end.transpose().map_err(|error| error.in_file(name))?;
                observer.advance(progress)?;
                Ok(end.map_or(ControlFlow::Continue(()), ControlFlow::Break))
            },
        }
        .run(threads)?;
        Ok(splitter.summary())
    }
}
