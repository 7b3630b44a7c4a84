//! Judging an output against the right answer to its input, both as streams.

mod actual;
mod comparison;
mod picture;
mod verdict;

use self::actual::Actual;
use self::comparison::Comparison;
use crate::error::Error;
use crate::jobs::solve::Solver;
use crate::read::{Input, ReadOptions, Reader};

pub(crate) use verdict::{Compare, Verdict};

/// `input` is read to its end whatever the verdict, since there is none on a malformed input.
/// That, or an output that cannot be decompressed, is trouble.
pub(crate) fn check(
    input: Input,
    output: Input,
    options: &ReadOptions,
    compare: Compare,
) -> Result<Verdict, Error> {
    let judge = || {
        let reader = Reader::open(input, options)?;
        let name = output.name.clone();
        let stream = output.into_stream()?;
        let utf16 = stream.is_utf16;
        let mut comparison =
            Comparison::new(Actual::new(stream, name), utf16, reader.format(), compare)?;
        Solver::new().answer(reader, &mut |batch, answer| comparison.batch(batch, answer))?;
        comparison.finish()
    };
    judge().map_err(Error::into_usage)
}
