//! Cutting an input into parts of whole fields, each a valid input of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::rewrite::{FieldSink, Framer, Rewriter, Rewritten};
use super::tidy::tidy;
use crate::model::error::Error;
use crate::model::format::Description;
use crate::model::progress::{Observer, Progress};
use crate::output::{Output, Staged};
use crate::pipeline::buffer::Pool;
use crate::read::{Input, ReadOptions, Reader};

/// The output size of a plain file this large is estimated, since measuring it would add a third to
/// the time.
const LARGE: u64 = 32 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Division {
    Parts(u64),
    /// Each part ends with the first field that reaches this size.
    Bytes(u64),
}

pub(crate) struct Part {
    pub first_field: u64,
    pub fields: u64,
}

/// For [`Division::Parts`], `input` must be a file or a slice. `create` makes the output for a part's
/// number, from 1. The parts are put in place together, or not at all.
pub(crate) fn split(
    input: Input,
    options: &ReadOptions,
    division: Division,
    create: &mut (dyn FnMut(u64) -> Result<Output, Error> + Send),
) -> Result<Vec<Part>, Error> {
    let (done, outer) = (Arc::new(AtomicU64::new(0)), options.observer.clone());
    let watched = Arc::clone(&done);
    let on_progress = move |progress: Progress| {
        watched.store(progress.done, Relaxed);
        outer.show(progress)
    };
    let observer =
        Observer { on_progress: Some(Arc::new(on_progress)), ..options.observer.clone() };
    let options = ReadOptions { join: true, observer, ..options.clone() };
    let (stored, again) = (input.stored_len(), input.reopen());
    let reader = Reader::open(input, &options)?;
    let total = match (division, stored.filter(|&len| len >= LARGE && reader.is_plain())) {
        (Division::Bytes(_), _) => Total::Unknown,
        (_, Some(stored)) => {
            Total::Estimated { stored, done: &done, done_before: 0, written_before: 0 }
        }
        (_, None) => {
            let (mut counter, quiet) = (
                Counter::default(),
                ReadOptions { observer: Observer::default(), ..options.clone() },
            );
            let again = again.ok_or_else(|| Error::usage("the input cannot be read twice"))?;
            Total::Known {
                fields: tidy(again, &quiet, None, &mut counter)?.fields,
                bytes: counter.0,
            }
        }
    };
    let (format, pool) = (reader.format().description(), Pool::default());
    let mut parts = Parts {
        format,
        division,
        total,
        create,
        open: None,
        finished: Vec::new(),
        staged: Vec::new(),
        written: 0,
        part_start: 0,
        fields: 0,
    };
    let mut rewriter = Rewriter::new(format);
    let rewrite = |(): &mut (), batch: &_| Rewritten::new(batch, format, &pool);
    reader.run(Rewriter::delivery(format, format)?, rewrite, |_, rewritten| {
        if let Total::Estimated { done, done_before, written_before, .. } = &mut parts.total {
            (*done_before, *written_before) = (done.load(Relaxed), parts.written);
        }
        rewriter.write(rewritten, &mut parts)
    })?;
    parts.end_part()?;
    Staged::commit(&parts.staged).map(|()| parts.finished)
}

/// A writer that only counts its bytes.
#[derive(Default)]
struct Counter(u64);

impl std::io::Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// How long the whole canonical text is.
enum Total<'a> {
    Unknown,
    Known {
        bytes: u64,
        fields: u64,
    },
    /// Estimates the total by scaling the output so far by the share of the file that has been
    /// read.
    Estimated {
        stored: u64,
        done: &'a AtomicU64,
        done_before: u64,
        written_before: u64,
    },
}

struct Parts<'a> {
    format: &'static Description,
    division: Division,
    total: Total<'a>,
    create: &'a mut (dyn FnMut(u64) -> Result<Output, Error> + Send),
    open: Option<(Output, Framer)>,
    finished: Vec<Part>,
    staged: Vec<Staged>,
    /// The bytes of all parts so far, and of those before the open one.
    written: u64,
    part_start: u64,
    /// The fields so far.
    fields: u64,
}

impl Parts<'_> {
    /// How many more bytes the open part needs to reach its share.
    fn shortfall(&self) -> u64 {
        let (parts, number) = match self.division {
            Division::Bytes(bytes) => return bytes.saturating_sub(self.written - self.part_start),
            Division::Parts(parts) => (parts, self.finished.len() as u64 + 1),
        };
        let total = match self.total {
            _ if number == parts => return u64::MAX,
            // Each part that is still to come needs a field.
            Total::Known { fields, .. } if fields.saturating_sub(self.fields) <= parts - number => {
                return 0;
            }
            Total::Known { bytes, .. } => bytes,
            Total::Estimated { stored, done_before: 0, .. } => stored,
            Total::Estimated { stored, done_before, written_before, .. } => {
                // A large field is written long after it starts to be read, so the ratio has a
                // floor.
                (stored as f64 * (written_before as f64 / done_before as f64).max(0.05)) as u64
            }
            Total::Unknown => u64::MAX,
        };
        (self.part_start + total.saturating_sub(self.part_start) / (parts - number + 1))
            .saturating_sub(self.written)
    }

    fn end_part(&mut self) -> Result<(), Error> {
        let Some((mut output, framer)) = self.open.take() else { return Ok(()) };
        let first_field = self.finished.last().map_or(1, |last| last.first_field + last.fields);
        let fields = self.fields + 1 - first_field;
        framer.finish(fields, &mut output)?;
        self.staged
            .extend(output.complete()?.map(Staged::close).transpose().map_err(Error::write)?);
        self.finished.push(Part { first_field, fields });
        self.part_start = self.written;
        Ok(())
    }
}

impl FieldSink for Parts<'_> {
    fn room(&self) -> u64 {
        if matches!(self.total, Total::Known { .. }) { 0 } else { self.shortfall() }
    }

    fn write(&mut self, text: &[u8], fields: u64, is_at_end: bool) -> Result<(), Error> {
        let (output, framer) = match &mut self.open {
            Some(open) => open,
            None => self.open.insert((
                (self.create)(self.finished.len() as u64 + 1)?,
                Framer::new(self.format)?,
            )),
        };
        framer.write(text, output)?;
        (self.written, self.fields) = (self.written + text.len() as u64, self.fields + fields);
        if is_at_end && self.shortfall() == 0 { self.end_part() } else { Ok(()) }
    }
}
