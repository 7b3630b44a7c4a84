//! The reader: from bytes in any accepted form to batches of checked, canonical fields.
//!
//! ```text
//! source ──▶ fast: scan, or normalise and scan ──▶ stitch ──▶ the job's work ──▶ its output
//!            (parallel)                           (in order)  (parallel)         (in order)
//! ```
//!
//! Canonical text is never copied after it is read, except for short stretches at the boundaries
//! between chunks. Every fault is found by the grammar, in the ordered step. So the first in the
//! input is the one reported, and all that comes before it has been handed on.

mod fast;
mod field_reader;
mod fields;
mod session;
mod source;
mod stitch;
mod text;

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;

use self::fast::{Prepared, Preparer, Scanner};
use self::session::{Notices, Session};
use self::source::{Chunk, Claim, LOOKAHEAD, Source};
use self::text::grammar::Rules;
use self::text::guess::{Doubt, Guess, Guesser};
use crate::error::{Advice, Error, Warning};
use crate::field::Size;
use crate::format::{FormatChoice, FormatSpec};
use crate::io::batch::Batch;
use crate::io::compression::{Compression, FrameDecoder};
use crate::io::pipeline::{Ordered, Stages};
use crate::io::simd::SimdLevel;
use crate::io::summary::Summary;
use crate::progress::{Observer, Progress};

pub(crate) use fast::{Route, normalise::drop_crs};
pub use field_reader::{FieldReader, OwnedField};
pub use fields::{Field, Fields};
pub use source::Input;
pub(crate) use source::Stream;
#[cfg(any(test, fuzzing))]
pub(crate) use source::is_encoded;
pub(crate) use stitch::{Delivery, Tuning};
pub(crate) use text::grammar::Strictness;
pub(crate) use text::lines::{LineCounter, LineEnd};

/// How to read, for every job.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// `None` guesses it.
    pub format: Option<FormatChoice>,
    pub strictness: Strictness,
    pub max_rows: Option<u64>,
    pub max_cols: Option<usize>,
    /// Refuse a second field.
    pub single_case: bool,
    /// Read the fields that follow a terminator too.
    pub join: bool,
    /// Wait for a stream's end even after its terminator.
    pub read_to_end: bool,
    /// Hand on only the fields with these numbers, and read no further.
    pub fields: Option<RangeInclusive<u64>>,
    /// Number the fields that are handed on as if this many came before the input.
    pub fields_before: u64,
    /// 0 is one per core.
    pub threads: usize,
    /// `None` is the best allowed.
    pub simd: Option<SimdLevel>,
    pub tuning: Tuning,
    pub observer: Observer,
    /// Lets tests see that input stays on the fast routes.
    pub route_log: Option<Sender<Route>>,
}

/// An input whose format is settled.
pub(crate) struct Reader<'a> {
    name: Option<String>,
    source: Source<'a>,
    guess: Guess,
    simd: SimdLevel,
    options: &'a ReadOptions,
}

/// What a worker keeps between chunks.
#[derive(Default)]
struct Scratch<Work> {
    decoder: FrameDecoder,
    scanner: Scanner,
    work: Work,
}

impl<'a> Reader<'a> {
    pub fn open(input: Input<'a>, options: &'a ReadOptions) -> Result<Self, Error> {
        let (simd, name) = (options.simd.map_or_else(SimdLevel::chosen, Ok)?, input.name.clone());
        let open = || {
            let mut source = Source::open(input)?;
            if let Some(stream) =
                source.stream().filter(|_| options.strictness == Strictness::Canonical)
            {
                // A file may be compressed for storage, if its name says so.
                let named = name.as_ref().and_then(|name| Compression::of_name(name.as_ref()));
                let hidden =
                    stream.compression.filter(|&found| Some(found) != named).map(Compression::name);
                if let Some(found) = hidden.or(stream.is_utf16.then_some("UTF-16")) {
                    let error = Error::input(format_args!("found {found}, expected plain text"));
                    return Err(error.on_line(1).with_advice(Advice::Tidy));
                }
            }
            let guess = options.format.map_or_else(
                || guess_format(&mut source, &options.observer),
                |format| format.spec().map(Guess::sure),
            )?;
            Ok((source, guess))
        };
        let (source, guess) = open().map_err(|error| error.in_file(name.as_deref()))?;
        Ok(Self { name, source, guess, simd, options })
    }

    pub fn format(&self) -> FormatSpec {
        self.guess.format
    }

    /// The format, unless the input has only mines to go by.
    pub fn shown_format(&self) -> Option<FormatSpec> {
        (self.guess.doubt != Some(Doubt::OnlyMines)).then_some(self.guess.format)
    }

    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// Whether the input may pause, so that output should not wait in a buffer.
    pub fn can_stall(&self) -> bool {
        self.source.can_stall()
    }

    /// Whether the input is stored text, with nothing to decode.
    pub fn is_plain(&self) -> bool {
        self.source.stream().is_none()
    }

    fn rules(&self) -> Rules {
        let ReadOptions { strictness, max_rows, max_cols, single_case, join, .. } = *self.options;
        let format = self.format().description();
        let is_limited = strictness == Strictness::Canonical && format.limits_are_confirmed;
        let usual = if is_limited { format.limit } else { Size::MAX };
        let limit = Size::new(
            max_rows.unwrap_or(usual.rows).min(Size::MAX.rows),
            max_cols.unwrap_or(usual.cols).min(Size::MAX.cols),
        );
        Rules {
            format,
            strictness,
            limit,
            single_case: single_case || (is_limited && format.single_case),
            join,
        }
    }

    /// Checks every byte, and does nothing with the fields.
    pub fn skim(self) -> Result<Summary, Error> {
        self.run(Delivery::AsGiven, |(): &mut (), _| (), |_, ()| Ok(()))
    }

    /// Runs `work` on every batch in parallel, and `emit` on its results in input order.
    /// Batches before a fault are emitted before it is returned.
    pub fn run<Work: Default, Done: Send>(
        mut self,
        delivery: Delivery,
        work: impl Fn(&mut Work, &Batch) -> Done + Sync,
        mut emit: impl FnMut(&Batch, Done) -> Result<(), Error> + Send,
    ) -> Result<Summary, Error> {
        let ReadOptions { tuning, threads, ref observer, .. } = *self.options;
        let (rules, name) = (self.rules(), self.name.as_deref());
        let preparer = Preparer::new(rules, self.simd, tuning.chunk);
        // Only a plain `solve` leaves a stream at its terminator. Otherwise what follows can change
        // the outcome, or a decoder holds text or a checksum that polling would not show.
        let read_to_end = self.options.read_to_end
            || rules.join
            || rules.strictness != Strictness::Lenient
            || rules.terminator_may_be_row()
            || self
                .source
                .stream()
                .is_some_and(|stream| stream.compression.is_some() || stream.is_utf16);
        let mut session = Session::new(&preparer, self.options, self.guess, delivery, read_to_end);
        // A pipe is locked against its writer for as long as a read takes.
        let chunk = if self.source.can_stall() { tuning.chunk.div_ceil(2) } else { tuning.chunk };
        let stop_if_idle = AtomicBool::new(false);
        Stages {
            take: &mut |waiting| {
                self.source.claim(chunk, waiting, stop_if_idle.load(Relaxed), &preparer.pool)
            },
            load: &|scratch: &mut Scratch<Work>, claim: Chunk<Claim>| {
                let Chunk { content, end, progress } =
                    claim.fetch(&mut scratch.decoder, &preparer.pool);
                Some(Chunk {
                    content: preparer.prepare(content, &mut scratch.scanner),
                    end,
                    progress,
                })
            },
            // A chunk that makes several batches comes back as `None` for each after the first.
            order: &mut |scratch, chunk: Option<Chunk<Prepared>>| {
                chunk.into_iter().for_each(|chunk| session.add(chunk, &mut scratch.scanner));
                stop_if_idle.store(session.is_terminated(), Relaxed);
                let (batch, bytes, notices) = session.next_batch();
                Ordered { rest: notices.is_none().then_some(None), part: (batch, notices), bytes }
            },
            work: &|scratch, (batch, notices): (Batch, _)| {
                let batch = if delivery == Delivery::AsGiven {
                    batch
                } else {
                    batch.painted(&preparer.pool)
                };
                (work(&mut scratch.work, &batch), batch, notices)
            },
            emit: &mut |(done, batch, notices)| {
                emit(&batch, done)?;
                let Some(Notices { warnings, end, progress }) = notices else {
                    return Ok(ControlFlow::Continue(()));
                };
                warnings
                    .into_iter()
                    .for_each(|Warning(warning)| observer.warn(&Warning(warning.in_file(name))));
                let end = end.transpose().map_err(|error| error.in_file(name))?;
                observer.advance(progress)?;
                Ok(end.map_or(ControlFlow::Continue(()), ControlFlow::Break))
            },
        }
        .run(threads)?;
        Ok(session.summary())
    }
}

fn guess_format(source: &mut Source, observer: &Observer) -> Result<Guess, Error> {
    let mut guesser = Guesser::new();
    let guess = source.look_ahead(|text| match guesser.feed(text) {
        None => observer.advance(Progress::default()).map(|()| None),
        guess => Ok(guess),
    })?;
    let unsettled =
        || Error::usage(format_args!("the first {} MiB do not show the format", LOOKAHEAD >> 20));
    guess.ok_or_else(|| unsettled().with_advice(Advice::NameFormat))
}
