//! Cutting an input into parts of whole fields, each a valid input of its own.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::rewrite::{BatchRewriter, FieldSink, FieldText, Framer, Rewriter};
use super::tidy::tidy;
use crate::model::error::{Error, Warning};
use crate::model::format::Description;
use crate::model::progress::{Observer, Progress};
use crate::model::text::count;
use crate::output::{Output, Staged};
use crate::read::{Input, ReadOptions, Reader, Strictness};

/// Minimum size of a plain file whose canonical length is estimated. Measuring the length takes a
/// second reading, which would make the job a third slower.
const MIN_ESTIMATED_FILE_LEN: u64 = 32 << 20;

/// Minimum ratio of output to input in an estimate. The ratio so far can be far too low, because a
/// large field is written long after it starts to be read.
const MIN_OUTPUT_RATIO: f64 = 0.05;

/// Where to cut an input.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Division {
    /// Into this many parts of about the same size, if there are enough fields.
    Parts(u64),
    /// Before each field that would take its part past this many bytes.
    Bytes(u64),
}

/// The fields that one part holds.
pub(crate) struct WrittenPart {
    /// The number of its first field in the input, from 1.
    pub first_field: u64,
    pub fields: u64,
    /// Its length as a whole input, before any compression.
    pub bytes: u64,
}

/// Opens the output for a part, given its number from 1.
type CreatePart<'a> = dyn FnMut(u64) -> Result<Output, Error> + Send + 'a;

/// Cuts `input` into parts, which are put in place together or not at all.
///
/// For [`Division::Parts`], `input` must be a file or a slice, since it may be read twice.
pub(crate) fn split(
    input: Input,
    options: &ReadOptions,
    division: Division,
    create: &mut CreatePart,
) -> Result<Vec<WrittenPart>, Error> {
    let bytes_read = Arc::new(AtomicU64::new(0));
    let observer = record_progress(&options.observer, Arc::clone(&bytes_read));
    let options = ReadOptions { join: true, observer, ..options.clone() };
    let stored_len = input.stored_len();
    let second_reading = input.reopen();
    let reader = Reader::open(input, &options)?;

    let goal = match division {
        Division::Bytes(bytes) => Goal::MaxBytes(bytes),
        Division::Parts(parts) => {
            let total = match stored_len {
                Some(len) if len >= MIN_ESTIMATED_FILE_LEN && reader.is_plain() => {
                    Total::Estimated(Estimate { stored_len: len, bytes_read: 0, bytes_written: 0 })
                }
                _ => measure_total(second_reading, &options)?,
            };
            Goal::EqualParts { parts, total }
        }
    };

    let format = reader.format().description();
    let batch_rewriter = BatchRewriter::new(format, reader.simd());
    let mut rewriter = Rewriter::new(format);
    let mut parts = PartWriter::new(format, goal, create);
    reader.run(
        Rewriter::delivery(format, format)?,
        |scratch, batch| batch_rewriter.rewrite(batch, scratch),
        |_, rewritten| {
            parts.update_estimate(bytes_read.load(Relaxed));
            rewriter.write(rewritten, &mut parts)
        },
    )?;
    parts.end_part()?;

    if let Division::Bytes(max_bytes) = division
        && let Some(excess) = describe_oversized_parts(&parts.finished, max_bytes)
    {
        if options.strictness == Strictness::Strict {
            return Err(excess);
        }
        options.observer.warn(&Warning(excess));
    }
    Staged::commit(&parts.staged)?;
    Ok(parts.finished)
}

/// An error that names the first part of more than `max_bytes`, if there is one. Such a part holds
/// a single field.
fn describe_oversized_parts(parts: &[WrittenPart], max_bytes: u64) -> Option<Error> {
    let mut oversized = parts.iter().zip(1..).filter(|(part, _number)| part.bytes > max_bytes);
    let (WrittenPart { first_field, bytes, .. }, number) = oversized.next()?;
    let mut message = format!(
        "field {first_field} does not fit into {max_bytes} bytes, \
         so part {number} has {bytes} bytes"
    );
    let others = oversized.count();
    if others > 0 {
        message += &format!("; the same is true of {}", count(others, "other field"));
    }
    Some(Error::input(message))
}

/// An observer that stores the progress in `bytes_read`, and passes everything on to `observer`.
fn record_progress(observer: &Observer, bytes_read: Arc<AtomicU64>) -> Observer {
    let outer = observer.clone();
    let on_progress = move |progress: Progress| {
        bytes_read.store(progress.done, Relaxed);
        outer.report(progress)
    };
    Observer { on_progress: Some(Arc::new(on_progress)), ..observer.clone() }
}

/// Measures the canonical text by tidying the input once without keeping the result. `input` is
/// `None` if the input cannot be opened again.
fn measure_total(input: Option<Input>, options: &ReadOptions) -> Result<Total, Error> {
    let Some(input) = input else { return Err(Error::usage("the input cannot be read twice")) };
    // The main reading reports the warnings and the progress.
    let quiet = ReadOptions { observer: Observer::default(), ..options.clone() };
    let mut counter = ByteCounter::default();
    let summary = tidy(input, &quiet, None, &mut counter)?;
    Ok(Total::Measured { bytes: counter.bytes, fields: summary.fields })
}

/// A writer that only counts its bytes.
#[derive(Default)]
struct ByteCounter {
    bytes: u64,
}

impl Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A [`Division`], with what is needed to follow it.
enum Goal {
    MaxBytes(u64),
    EqualParts { parts: u64, total: Total },
}

/// How long the canonical text of the whole input is.
enum Total {
    Measured { bytes: u64, fields: u64 },
    Estimated(Estimate),
}

/// Estimates the total by scaling the file's size by the ratio of output to input so far.
struct Estimate {
    stored_len: u64,
    /// Both counts are from just before the current batch.
    bytes_read: u64,
    bytes_written: u64,
}

impl Total {
    fn bytes(&self) -> u64 {
        match self {
            Self::Measured { bytes, .. } => *bytes,
            Self::Estimated(estimate) => estimate.total_bytes(),
        }
    }
}

impl Estimate {
    fn total_bytes(&self) -> u64 {
        if self.bytes_read == 0 {
            return self.stored_len;
        }
        let ratio = self.bytes_written as f64 / self.bytes_read as f64;
        (self.stored_len as f64 * ratio.max(MIN_OUTPUT_RATIO)) as u64
    }
}

/// The part that is being written.
struct OpenPart {
    output: Output,
    framer: Framer,
}

/// Writes fields into one part after another.
struct PartWriter<'a> {
    format: &'static Description,
    goal: Goal,
    create: &'a mut CreatePart<'a>,
    /// It is `None` between parts, so that no part is created unless it gets a field.
    open: Option<OpenPart>,
    finished: Vec<WrittenPart>,
    /// The files of the finished parts, which are not yet in place.
    staged: Vec<Staged>,
    /// The fields and bytes that have been written to all the parts.
    fields_written: u64,
    bytes_written: u64,
    /// The bytes that have been written to the finished parts.
    finished_bytes: u64,
    /// Whether only the start of the latest field has been written.
    is_within_field: bool,
}

impl<'a> PartWriter<'a> {
    fn new(format: &'static Description, goal: Goal, create: &'a mut CreatePart<'a>) -> Self {
        Self {
            format,
            goal,
            create,
            open: None,
            finished: Vec::new(),
            staged: Vec::new(),
            fields_written: 0,
            bytes_written: 0,
            finished_bytes: 0,
            is_within_field: false,
        }
    }

    /// Records how much input the output so far has come from, if the total is estimated.
    fn update_estimate(&mut self, bytes_read: u64) {
        if let Goal::EqualParts { total: Total::Estimated(estimate), .. } = &mut self.goal {
            estimate.bytes_read = bytes_read;
            estimate.bytes_written = self.bytes_written;
        }
    }

    /// The number of the part that is open, or else is next, from 1.
    fn current_number(&self) -> u64 {
        self.finished.len() as u64 + 1
    }

    /// The number in the input of the current part's first field.
    fn first_field(&self) -> u64 {
        self.finished.last().map_or(1, |last| last.first_field + last.fields)
    }

    fn fields_in_part(&self) -> u64 {
        self.fields_written + 1 - self.first_field()
    }

    fn bytes_in_part(&self) -> u64 {
        self.bytes_written - self.finished_bytes
    }

    /// The length that the current part would have as a whole input, with the `added` fields too.
    fn len_with(&self, added: FieldText) -> u64 {
        let fields = self.fields_in_part() + added.ended_fields.max(1);
        self.format.input_len(fields, self.bytes_in_part().saturating_add(added.completed_len))
    }

    /// How many more bytes the current part needs before it may end, as one of equal `parts`.
    fn shortfall(&self, parts: u64, total: &Total) -> u64 {
        let later_parts = parts - self.current_number();
        if later_parts == 0 {
            // The last part takes all that is left.
            return u64::MAX;
        }
        if let Total::Measured { fields, .. } = total
            && fields.saturating_sub(self.fields_written) <= later_parts
        {
            // Each later part needs one of the fields that are left.
            return 0;
        }
        let bytes_to_share = total.bytes().saturating_sub(self.finished_bytes);
        let share = bytes_to_share / (later_parts + 1);
        share.saturating_sub(self.bytes_in_part())
    }

    /// The open part, which is created first if there is none.
    fn open_part(&mut self) -> Result<&mut OpenPart, Error> {
        let number = self.current_number();
        match &mut self.open {
            Some(open) => Ok(open),
            none @ None => {
                let output = (self.create)(number)?;
                let framer = Framer::new(self.format)?;
                Ok(none.insert(OpenPart { output, framer }))
            }
        }
    }

    /// Completes the open part, if there is one.
    fn end_part(&mut self) -> Result<(), Error> {
        let Some(OpenPart { mut output, framer }) = self.open.take() else { return Ok(()) };
        let part = WrittenPart {
            first_field: self.first_field(),
            fields: self.fields_in_part(),
            bytes: self.format.input_len(self.fields_in_part(), self.bytes_in_part()),
        };

        framer.finish(part.fields, &mut output)?;
        if let Some(file) = output.complete()? {
            self.staged.push(file.close().map_err(Error::write)?);
        }
        self.finished.push(part);
        self.finished_bytes = self.bytes_written;
        Ok(())
    }
}

impl FieldSink for PartWriter<'_> {
    fn room(&self) -> u64 {
        match &self.goal {
            // This leaves room for the longest count of fields. The last few then come one by one.
            Goal::MaxBytes(max_bytes) => {
                let max_count = u64::MAX;
                max_bytes.saturating_sub(self.format.input_len(max_count, self.bytes_in_part()))
            }
            // A part may have to end early to leave fields for the others, so it takes one at a
            // time.
            Goal::EqualParts { total: Total::Measured { .. }, .. } => 0,
            Goal::EqualParts { parts, total } => self.shortfall(*parts, total),
        }
    }

    fn write(&mut self, fields: FieldText) -> Result<(), Error> {
        if let Goal::MaxBytes(max_bytes) = self.goal
            && !self.is_within_field
            && self.len_with(fields) > max_bytes
        {
            self.end_part()?;
        }

        let part = self.open_part()?;
        part.framer.write(fields.text, &mut part.output)?;
        self.bytes_written += fields.text.len() as u64;
        self.fields_written += fields.ended_fields;
        self.is_within_field = !fields.ends_with_field();

        if let Goal::EqualParts { parts, total } = &self.goal
            && !self.is_within_field
            && self.shortfall(*parts, total) == 0
        {
            self.end_part()?;
        }
        Ok(())
    }
}
