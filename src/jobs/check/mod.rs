//! Judging an output against the right answer to its input, both as streams.

mod actual;
mod comparison;
mod diagnose;
mod picture;
mod verdict;
mod whitespace;

use self::actual::Actual;
use self::comparison::Comparison;
use crate::engine::{Engine, Joiner, Workspace};
use crate::model::error::Error;
use crate::model::field::MAX_LINE;
use crate::pipeline::buffer::Pool;
use crate::read::{Delivery, Input, ReadOptions, Reader};

pub use verdict::Verdict;
pub(crate) use verdict::{Reporting, WrongFields};
pub use whitespace::Compare;
pub(crate) use whitespace::Whitespace;

/// [`check_with`] the packed engine.
pub(crate) fn check(
    input: Input,
    output: Input,
    options: &ReadOptions,
    compare: Compare,
) -> Result<Verdict, Error> {
    check_with(Engine::Packed, input, output, options, compare, Reporting::FirstFault)
}

/// `input` is read to its end whatever the verdict, since there is none on a malformed input.
pub(crate) fn check_with(
    engine: Engine,
    input: Input,
    output: Input,
    options: &ReadOptions,
    compare: Compare,
    reporting: Reporting,
) -> Result<Verdict, Error> {
    let mut options = ReadOptions { read_to_end: true, ..options.clone() };
    if options.format.or(input.format).is_some_and(|format| format.description().answer.is_one_line)
    {
        // Lines are compared whole.
        options.tuning.hold = MAX_LINE;
    }
    let reader = Reader::open(input, &options)?;
    let (name, may_be_packed, simd) = (output.name.clone(), output.may_be_packed, reader.simd());
    let stream = output.into_stream()?;
    let is_utf16 = stream.is_utf16;
    let mut actual = Actual::new(stream, name, simd, compare);
    if may_be_packed {
        actual.refuse_archive()?;
    }
    let mut comparison =
        Comparison::new(actual, is_utf16, reader.format().description(), compare, reporting)?;
    let (pool, mut joiner) = (Pool::default(), Joiner::default());
    let count_lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
    reader.run_while(
        Delivery::Rows,
        |space: &mut Workspace, batch| {
            let answer = engine.answer(batch, simd, space, &pool);
            (count_lines(answer.text()), answer.text().len(), answer)
        },
        |batch, (lines, len, answer)| {
            // Joining may add the line of a `detector` field that came in bands.
            let answer = joiner.join(answer);
            comparison.batch(
                batch,
                &answer,
                if answer.len() == len { lines } else { count_lines(&answer) },
            )
        },
    )?;
    comparison.finish()
}
