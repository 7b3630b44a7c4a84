//! Judging an output against the right answer to its input, both as streams.
//!
//! The input is solved in parallel. The [`comparison`] takes the answer to each batch in order, and
//! reads as much of the [`actual`] output. Where a line differs, [`diagnose`] works out the
//! [`fault`], and [`picture`] draws it for the [`verdict`].

mod actual;
mod comparison;
mod diagnose;
mod fault;
mod line;
mod picture;
mod verdict;
mod whitespace;

use self::actual::ActualOutput;
use self::comparison::Comparison;
use crate::engine::{Answer, Engine, Joiner, Workspace};
use crate::model::error::Error;
use crate::model::field::MAX_LINE;
use crate::pipeline::buffer::Pool;
use crate::read::{Delivery, Input, ReadOptions, Reader};

pub use verdict::Verdict;
pub(crate) use verdict::{ListedField, Reporting, WrongFields};
pub use whitespace::Compare;
pub(crate) use whitespace::WhitespaceFault;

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
/// `input` is read to its end even after a fault, because a malformed input has no verdict.
pub(crate) fn check_with(
    engine: Engine,
    input: Input,
    output: Input,
    options: &ReadOptions,
    compare: Compare,
    reporting: Reporting,
) -> Result<Verdict, Error> {
    let reader = open_input(input, options)?;
    let format = reader.format().description();
    let simd = reader.simd();
    let actual = ActualOutput::open(output, simd, compare)?;
    let mut comparison = Comparison::new(actual, format, compare, reporting)?;

    let pool = Pool::default();
    let mut joiner = Joiner::default();
    reader.run_while(
        Delivery::Rows,
        |workspace: &mut Workspace, batch| {
            CountedAnswer::new(engine.answer(batch, simd, workspace, &pool))
        },
        |batch, CountedAnswer { answer, lines }| {
            let len_before = answer.text().len();
            let text = joiner.join(answer);
            // Joining may add the line of a `detector` field that came in bands.
            let lines = if text.len() == len_before { lines } else { count_lines(&text) };
            comparison.compare_batch(batch, &text, lines)
        },
    )?;
    comparison.finish()
}

fn open_input<'a>(input: Input<'a>, options: &ReadOptions) -> Result<Reader<'a>, Error> {
    let mut options = ReadOptions { read_to_end: true, ..options.clone() };
    if let Some(format) = options.format.or(input.format)
        && format.description().answer.is_one_line
    {
        // Lines are compared whole, so such a field must not be cut into bands if that can be
        // helped.
        options.tuning.max_held_len = MAX_LINE;
    }
    Reader::open(input, &options)
}

/// An answer whose lines have been counted by a worker, to keep that off the serial stage.
struct CountedAnswer {
    answer: Answer,
    lines: usize,
}

impl CountedAnswer {
    fn new(answer: Answer) -> Self {
        let lines = count_lines(answer.text());
        Self { answer, lines }
    }
}

fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
