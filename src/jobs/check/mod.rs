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
mod writers;
mod wrong_fields;

use std::ops::ControlFlow;
use std::sync::mpsc;

use self::actual::ActualOutput;
use self::comparison::Comparison;
use self::writers::WrongFieldWriters;
use self::wrong_fields::WrongFieldCounter;
use super::rewrite::{BatchRewriter, RewriteScratch, RewrittenBatch};
use crate::engine::{Answer, Engine, Joiner, Workspace};
use crate::model::error::Error;
use crate::model::field::MAX_LINE;
use crate::pipeline::buffer::Pool;
use crate::read::{Delivery, Input, ReadOptions, Reader};

pub use verdict::Verdict;
pub(crate) use verdict::{ListedField, WrongFields};
pub use whitespace::Compare;
pub(crate) use whitespace::WhitespaceFault;
pub(crate) use writers::WrongFieldOutputs;

/// How far a comparison goes.
pub(crate) enum Reporting<'a> {
    FirstFault,
    /// It goes on past a wrong field for as long as it can match the output's lines to fields.
    EveryField(WrongFieldOutputs<'a>),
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
    let (counter, outputs) = match reporting {
        Reporting::FirstFault => (None, WrongFieldOutputs::default()),
        Reporting::EveryField(outputs) if outputs.is_empty() => {
            (Some(WrongFieldCounter::default()), outputs)
        }
        Reporting::EveryField(outputs) => (Some(WrongFieldCounter::keeping_fields()), outputs),
    };
    let needs_every_batch = !outputs.is_empty();
    let first_number = options.fields_before + 1;

    let (offset_sender, input_offsets) = mpsc::channel();
    let field_offsets = if outputs.list.is_some() { Some(offset_sender) } else { None };
    let reader = open_input(input, ReadOptions { field_offsets, ..options.clone() })?;
    let format = reader.format().description();
    let simd = reader.simd();
    let rewriter = outputs.saved.as_ref().map(|_| BatchRewriter::new(format, simd));
    let mut writers = WrongFieldWriters::new(outputs, format, first_number, input_offsets)?;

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
            let is_done = comparison.has_stopped() && !needs_every_batch;
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        },
    )?;

    comparison.compare_rest()?;
    writers.add_wrong_fields(&comparison.take_wrong_fields())?;
    writers.finish()?;
    Ok(comparison.into_verdict())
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
