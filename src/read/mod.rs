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
mod fields;
mod options;
mod paint;
mod session;
mod source;
mod stitch;
mod text;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::fast::Scanner;
use self::options::Rules;
use self::session::{Notices, Session};
use self::source::{LOOKAHEAD, Source};
use self::text::guess::{Doubt, Guess, Guesser};
use crate::compress::{Compression, FrameDecoder};
use crate::model::batch::Batch;
use crate::model::error::{Advice, Error};
use crate::model::format::FormatSpec;
use crate::model::progress::{Observer, Progress};
use crate::model::summary::Summary;
use crate::pipeline::{Emitted, Ordered, Stages, Taken, Waiting};
use crate::simd::SimdLevel;

pub(crate) use fast::drop_crs;
pub use fields::{Field, Fields};
#[cfg(test)]
pub(crate) use options::Route;
pub(crate) use options::{ReadOptions, Strictness, Tuning};
pub use source::Input;
pub(crate) use source::Stream;
#[cfg(any(test, fuzzing))]
pub(crate) use source::is_encoded;
pub(crate) use stitch::Delivery;
pub(crate) use text::lines::{LineCounter, LineEnd};

/// An input whose format is settled.
pub(crate) struct Reader<'a> {
    source: Source<'a>,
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

impl<'a> Reader<'a> {
    pub fn open(input: Input<'a>, options: &ReadOptions) -> Result<Self, Error> {
        let (simd, name) = (options.simd.map_or_else(SimdLevel::chosen, Ok)?, input.name.clone());
        let open = || {
            let (again, format) = (input.reopen(), options.format.or(input.format));
            let (mut source, mut options) = (Source::open(input)?, options.clone());
            if options.strictness == Strictness::Canonical {
                source.stream().map_or(Ok(()), |stream| require_plain(stream, name.as_deref()))?;
            }
            let guess = match format {
                Some(format) => Guess::sure(format.checked()?),
                None => guess_format(
                    &mut source,
                    again.as_ref().and_then(Input::reopen),
                    &options.observer,
                )?,
            };
            let rules = Rules::new(guess.format.description(), &options);
            // Only a lenient `solve` of a plain pipe stops at the terminator. In other jobs the
            // text after it can change the outcome, and a decoder must reach its checksum.
            options.read_to_end |= rules.join
                || rules.strictness != Strictness::Lenient
                || rules.terminator_may_be_row()
                || source.stream().is_some_and(|text| {
                    text.compression.is_some() || text.is_utf16 || !text.can_stall
                });
            let scanner = Scanner::new(rules, simd, options.tuning.chunk);
            let trial = ReadOptions {
                strictness: Strictness::Strict,
                bounds: options.bounds,
                threads: options.threads,
                is_trial: true,
                ..ReadOptions::default()
            };
            let reads_whole = move |format: FormatSpec| {
                let options = ReadOptions { format: Some(format), ..trial.clone() };
                let input = again.as_ref()?.reopen()?;
                Some(Reader::open(input, &options).and_then(Reader::skim).is_ok())
            };
            let session =
                Session::new(name.clone(), &scanner, &options, guess, Box::new(reads_whole));
            Ok(Self { source, scanner, session, options })
        };
        open().map_err(|error: Error| error.in_file(name.as_deref()))
    }

    pub fn format(&self) -> FormatSpec {
        self.session.guess.format
    }

    /// The format, unless the input has only mines to go by.
    pub fn shown_format(&self) -> Option<FormatSpec> {
        (self.session.guess.doubt != Some(Doubt::OnlyMines)).then_some(self.format())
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
    pub fn skim(self) -> Result<Summary, Error> {
        self.run(Delivery::AsGiven, |(): &mut (), _| (), |_, ()| Ok(()))
    }

    /// Runs `work` on every batch in parallel, and `emit` on its results in input order.
    /// Batches before a fault are emitted before it is returned.
    pub fn run<Work: Default, Done: Send>(
        self,
        delivery: Delivery,
        work: impl Fn(&mut Work, &Batch) -> Done + Sync,
        mut emit: impl FnMut(&Batch, Done) -> Result<(), Error> + Send,
    ) -> Result<Summary, Error> {
        self.run_while(delivery, work, |batch, done| emit(batch, done).map(ControlFlow::Continue))
    }

    /// As [`Reader::run`], until `emit` breaks. The rest of the input is then only checked, which
    /// takes no time for the rows of a field that is given by positions.
    pub fn run_while<Work: Default, Done: Send>(
        self,
        delivery: Delivery,
        work: impl Fn(&mut Work, &Batch) -> Done + Sync,
        mut emit: impl FnMut(&Batch, Done) -> Emitted + Send,
    ) -> Result<Summary, Error> {
        let is_wanted = AtomicBool::new(true);
        let Self { mut source, scanner, mut session, options } = self;
        let (pool, stop_if_idle) = (&scanner.pool, AtomicBool::new(false));
        let chunk = options.tuning.chunk;
        Stages {
            take: &mut |waiting| source.claim(chunk, waiting, stop_if_idle.load(Relaxed), pool),
            load: &|scratch: &mut Scratch<Work>, claim| {
                Some(scanner.load(claim, &mut scratch.decoder))
            },
            // A chunk that makes several batches comes back as `None` for each after the first.
            order: &mut |_, chunk| {
                let delivery = if is_wanted.load(Relaxed) { delivery } else { Delivery::AsGiven };
                let (batch, bytes, notices) = session.next_batch(chunk, delivery);
                stop_if_idle.store(session.is_terminated(), Relaxed);
                Ordered { rest: notices.is_none().then_some(None), part: (batch, notices), bytes }
            },
            work: &|scratch, (batch, notices): (Batch, Option<Notices>)| {
                let worked = is_wanted.load(Relaxed).then(|| {
                    let batch = paint::painted(batch, delivery, pool);
                    (work(&mut scratch.work, &batch), batch)
                });
                (worked, notices)
            },
            emit: &mut |(worked, notices)| {
                if let Some((done, batch)) = worked.filter(|_| is_wanted.load(Relaxed)) {
                    is_wanted.store(emit(&batch, done)?.is_continue(), Relaxed);
                }
                notices.unwrap_or_default().tell(&options.observer)
            },
        }
        .run(options.threads)?;
        let summary = session.summary();
        source.verify(summary.bytes).map_err(|error| session.named(error))?;
        Ok(summary)
    }

    /// Batches of whole rows, read on the thread of a caller that pulls them.
    pub fn into_batches(self) -> impl Iterator<Item = Result<Batch, Error>> + Send + 'a {
        let Self { mut source, scanner, mut session, options } = self;
        let (mut decoder, mut due) = (FrameDecoder::default(), Some(Notices::default()));
        let mut next = move || {
            let (pool, len, mut chunk) = (&scanner.pool, options.tuning.chunk, None);
            if let Some(notices) = due.take() {
                if notices.tell(&options.observer)?.is_break() {
                    return Ok(None);
                } else if let Taken::Item(claim) | Taken::Last(claim) =
                    source.claim(len, Waiting::Allowed, session.is_terminated(), pool)
                {
                    chunk = Some(scanner.load(claim, &mut decoder));
                }
            }
            let (batch, _, notices) = session.next_batch(chunk, Delivery::Rows);
            due = notices;
            Ok(Some(paint::painted(batch, Delivery::Rows, pool)))
        };
        std::iter::from_fn(move || next().transpose())
    }
}

/// Refuses text that has to be decoded. A file may be compressed for storage, if its name says so.
fn require_plain(stream: &Stream, name: Option<&str>) -> Result<(), Error> {
    let named = name.and_then(|name| Compression::of_name(name.as_ref()));
    let hidden = stream.compression.filter(|&found| Some(found) != named).map(Compression::name);
    let Some(found) = hidden.or(stream.is_utf16.then_some("UTF-16")) else { return Ok(()) };
    let error = Error::input(format_args!("found {found}, expected plain text"));
    Err(error.on_line(1).with_advice(Advice::Tidy))
}

fn guess_format<'a>(
    source: &mut Source<'a>,
    again: Option<Input<'a>>,
    observer: &Observer,
) -> Result<Guess, Error> {
    let mut guesser = Guesser::new();
    let guess = source.look_ahead(again, |text| match guesser.feed(text) {
        None => observer.advance(Progress::default()).map(|()| None),
        guess => Ok(guess),
    })?;
    let unsettled =
        || Error::usage(format_args!("the first {} MiB do not show the format", LOOKAHEAD >> 20));
    guess.ok_or_else(|| unsettled().with_advice(Advice::NameFormat))
}
