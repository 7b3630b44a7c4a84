//! Judging an output against the right answer to its input, both as streams.
//!
//! The input is solved in parallel. The [`comparison`] takes the answer to each batch in order, and
//! reads as much of the [`actual`] output. Where a line differs, [`diagnose`] works out the
//! [`fault`], and [`picture`] draws it for the [`verdict`].
//!
//! A comparison can also count all the [`wrong_fields`]. [`save`] then writes them as an input,
//! and [`list`] as a table.

mod actual;
mod comparison;
mod diagnose;
mod fault;
mod line;
mod list;
mod picture;
mod save;
mod verdict;
mod whitespace;
mod wrong_fields;

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::mpsc;

use self::actual::ActualOutput;
use self::comparison::Comparison;
use self::list::ListWriter;
use self::save::FieldSaver;
use self::wrong_fields::{WrongField, WrongFieldCounter};
use super::rewrite::{BatchRewriter, RewriteScratch, RewrittenBatch};
use crate::engine::{Answer, Engine, Joiner, Workspace};
use crate::model::batch::Batch;
use crate::model::error::Error;
use crate::model::field::MAX_LINE;
use crate::pipeline::buffer::Pool;
use crate::read::{Delivery, Input, ReadOptions, Reader};

pub use verdict::Verdict;
pub(crate) use verdict::{ListedField, WrongFields};
pub use whitespace::Compare;
pub(crate) use whitespace::WhitespaceFault;

/// How far a comparison goes.
pub(crate) enum Reporting<'a> {
    FirstFault,
    /// It goes on past a wrong field for as long as it can match the output's lines to fields.
    EveryField(WrongFieldOutputs<'a>),
}

/// Where the wrong fields are written, if anywhere.
#[derive(Default)]
pub(crate) struct WrongFieldOutputs<'a> {
    /// It gets them as an input.
    pub saved: Option<&'a mut (dyn Write + Send)>,
    /// It gets a table of them.
    pub list: Option<&'a mut (dyn Write + Send)>,
}

/// Judges `output` with the packed engine, and reports its first fault.
pub(crate) fn check(
    input: Input,
    output: Input,
    options: &ReadOptions,
    compare: Compare,
) -> Result<Verdict, Error> {
    check_with(Engine::Packed, input, output, options, compare, Reporting::FirstFault)
}

/// Judges `output` against the answer that `engine` gives to `input`.
///
/// A malformed input has no verdict. So `input` is read to its end even after a fault, unless the
/// options say that it is valid.
pub(crate) fn check_with(
    engine: Engine,
    input: Input,
    output: Input,
    options: &ReadOptions,
    compare: Compare,
    reporting: Reporting,
) -> Result<Verdict, Error> {
    let (counter, outputs) = reporting.into_counter_and_outputs();
    let first_number = options.fields_before + 1;
    let mut options = options.clone();
    let mut writers = WrongFieldWriters { saver: None, list: None };
    if let Some(list) = outputs.list {
        let (sender, receiver) = mpsc::channel();
        options.field_offsets = Some(sender);
        writers.list = Some(ListWriter::new(list, receiver, first_number)?);
    }

    let reader = open_input(input, options)?;
    let format = reader.format().description();
    let simd = reader.simd();
    let mut rewriter = None;
    if let Some(saved) = outputs.saved {
        rewriter = Some(BatchRewriter::new(format, simd));
        writers.saver = Some(FieldSaver::new(saved, format, first_number)?);
    }

    let actual = ActualOutput::open(output, simd, compare)?;
    let mut comparison = Comparison::new(actual, format, compare, first_number, counter)?;
    let pool = Pool::default();
    let mut joiner = Joiner::default();
    reader.run_while(
        Delivery::Rows,
        |scratch: &mut Scratch, batch| {
            let answer = engine.answer(batch, simd, &mut scratch.engine, &pool);
            let text = rewriter.as_ref().map(|to| to.rewrite(batch, &mut scratch.rewrite));
            WorkedBatch { lines: count_lines(answer.text()), answer, text }
        },
        |batch, WorkedBatch { answer, lines, text }| {
            let len_before = answer.text().len();
            let answer = joiner.join(answer);
            // Joining may add the line of a `detector` field that came in bands.
            let lines = if answer.len() == len_before { lines } else { count_lines(&answer) };
            comparison.compare_batch(batch, &answer, lines)?;

            writers.add_wrong_fields(&comparison.take_wrong_fields())?;
            writers.end_batch(batch, text)?;
            let is_done = comparison.has_stopped() && writers.is_empty();
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        },
    )?;

    comparison.compare_rest()?;
    writers.add_wrong_fields(&comparison.take_wrong_fields())?;
    writers.finish()?;
    Ok(comparison.into_verdict())
}

impl<'a> Reporting<'a> {
    fn into_counter_and_outputs(self) -> (Option<WrongFieldCounter>, WrongFieldOutputs<'a>) {
        match self {
            Self::FirstFault => (None, WrongFieldOutputs::default()),
            Self::EveryField(outputs @ WrongFieldOutputs { saved: None, list: None }) => {
                (Some(WrongFieldCounter::default()), outputs)
            }
            Self::EveryField(outputs) => (Some(WrongFieldCounter::keeping_fields()), outputs),
        }
    }
}

/// The writers of those [`WrongFieldOutputs`] that are asked for. They need every batch, even after
/// the comparison has stopped.
struct WrongFieldWriters<'a> {
    saver: Option<FieldSaver<'a>>,
    list: Option<ListWriter<'a>>,
}

impl WrongFieldWriters<'_> {
    fn is_empty(&self) -> bool {
        self.saver.is_none() && self.list.is_none()
    }

    fn add_wrong_fields(&mut self, wrong_fields: &[WrongField]) -> Result<(), Error> {
        if let Some(saver) = &mut self.saver {
            saver.mark_as_wrong(wrong_fields);
        }
        if let Some(list) = &mut self.list {
            list.write_rows(wrong_fields)?;
        }
        Ok(())
    }

    /// Moves past a `batch` that has been compared. `text` has its fields, if they may be saved.
    fn end_batch(&mut self, batch: &Batch, text: Option<RewrittenBatch>) -> Result<(), Error> {
        if let Some(saver) = &mut self.saver
            && let Some(text) = text
        {
            saver.add_batch(text)?;
        }
        if let Some(list) = &mut self.list
            && let Some(last) = batch.last_extent()
        {
            list.forget_fields_before(last.number);
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Error> {
        if let Some(saver) = self.saver {
            saver.finish()?;
        }
        if let Some(list) = self.list {
            list.finish()?;
        }
        Ok(())
    }
}

fn open_input<'a>(input: Input<'a>, mut options: ReadOptions) -> Result<Reader<'a>, Error> {
    options.read_to_end = true;
    if let Some(format) = options.format.or(input.format)
        && format.description().answer.is_one_line
    {
        // Lines are compared whole, so such a field must not be cut into bands if that can be
        // helped.
        options.tuning.max_held_len = MAX_LINE;
    }
    Reader::open(input, &options)
}

/// What a worker reuses from one batch to the next.
#[derive(Default)]
struct Scratch {
    engine: Workspace,
    rewrite: RewriteScratch,
}

/// What a worker makes of a batch, to keep that off the serial stage.
struct WorkedBatch {
    answer: Answer,
    /// The number of lines in the answer.
    lines: usize,
    /// The canonical text of the fields, if the wrong ones are saved.
    text: Option<RewrittenBatch>,
}

fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
