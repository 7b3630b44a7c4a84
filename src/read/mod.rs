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
use self::session::{Notices, ReadsWhole, Session};
use self::source::{LOOKAHEAD, Source};
use self::text::guess::{Guess, Guesser, choose_format};
use crate::compress::{Compression, FrameDecoder};
use crate::model::batch::Batch;
use crate::model::error::{Advice, Error};
use crate::model::format::Format;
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
#[cfg(any(test, fuzzing))]
pub(crate) use source::is_encoded;
pub(crate) use source::{FormatsOfSet, Stream};
pub(crate) use stitch::Delivery;
#[cfg(any(test, fuzzing))]
pub(crate) use text::diagnose::is_from_other_file;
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
    /// Settles the format of `input`. It fails if only the user can say which that is.
    pub fn open(input: Input<'a>, options: &ReadOptions) -> Result<Self, Error> {
        let simd = options.simd.map_or_else(SimdLevel::chosen, Ok)?;
        let name = input.name.clone();
        let reader =
            Self::start(input, options, simd).map_err(|error| error.in_file(name.as_deref()))?;
        if reader.session.guess.needs_choice() {
            // A fault in the text comes first. Without one, reading ends by naming the formats that fit.
            reader.skim()?;
            return Err(choose_format(Vec::new()));
        }
        Ok(reader)
    }

    fn start(input: Input<'a>, options: &ReadOptions, simd: SimdLevel) -> Result<Self, Error> {
        let name = input.name.clone();
        let again = input.reopen();
        let stated_format = options.format.or(input.format);
        let formats_of_set = input.formats_of_set.clone();
        let mut source = Source::open(input)?;
        if options.strictness == Strictness::Canonical
            && let Some(stream) = source.stream()
        {
            require_plain(stream, name.as_deref())?;
        }
        let guess = match stated_format {
            Some(format) => Guess::sure(format),
            None => {
                let again = again.as_ref().and_then(Input::reopen);
                let own = guess_format(&mut source, again, &options.observer)?;
                settle_by_set(own, formats_of_set.as_ref())
            }
        };
        let mut options = options.clone();
        if guess.needs_choice() {
            options.fields = None;
        }
        let rules = Rules::new(guess.format.description(), &options);
        // Somebody who types an input should not have to end it twice. Any other input is read to
        // its end, since more fields may follow the terminator.
        let stops_at_terminator = source.is_terminal()
            && rules.strictness == Strictness::Lenient
            && !rules.join
            && !rules.terminator_may_be_row();
        options.read_to_end |= !stops_at_terminator;
        let scanner = Scanner::new(rules, simd, options.tuning.chunk);
        let reads_whole = trial_of(again, &options);
        let session = Session::new(name, &scanner, &options, guess, reads_whole);
        Ok(Self { source, scanner, session, options })
    }

    pub fn format(&self) -> Format {
        self.session.guess.format
    }

    pub fn simd(&self) -> SimdLevel {
        self.scanner.simd
    }

    fn into_scanner(self) -> Scanner {
        self.scanner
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

/// The format that `input` shows by itself. One that has only mines, or only zeros and ones, shows none.
pub(crate) fn shown_format(input: Input) -> Result<Option<Format>, Error> {
    let again = input.reopen();
    let guess = guess_format(&mut Source::open(input)?, again, &Observer::default())?;
    Ok(guess.doubt.is_none().then_some(guess.format))
}

/// Lets the other tests of an input's set settle a doubt about its format.
fn settle_by_set(own: Guess, formats_of_set: Option<&FormatsOfSet>) -> Guess {
    let (Some(doubt), Some(formats)) = (own.doubt, formats_of_set) else { return own };
    let settled = formats.iter().copied().find(|&format| doubt.allows(format));
    settled.map_or(own, Guess::sure)
}

/// A function that reads `input` again in another format, to see whether that fits.
fn trial_of<'a>(input: Option<Input<'a>>, options: &ReadOptions) -> ReadsWhole<'a> {
    let trial = ReadOptions {
        strictness: Strictness::Strict,
        bounds: options.bounds,
        threads: options.threads,
        is_trial: true,
        ..ReadOptions::default()
    };
    Box::new(move |format| {
        let options = ReadOptions { format: Some(format), ..trial.clone() };
        let input = input.as_ref()?.reopen()?;
        Some(Reader::open(input, &options).and_then(Reader::skim).is_ok())
    })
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
