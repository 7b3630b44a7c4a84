//! The lengths of an input and of its right answer, from the sizes of the fields, without solving
//! any.

use crate::corpus::Entry;
use crate::jobs::generate::Generator;
use crate::model::batch::Batch;
use crate::model::decimal::decimal_len;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Description, Format, Puzzle};
use crate::read::{Delivery, ReadOptions, Reader};

/// An output counts as endless once it is this many times the right answer, plus [`OUTPUT_SLACK`].
const OUTPUT_FACTOR: u64 = 4;
const OUTPUT_SLACK: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::programs) struct TestSize {
    /// The length of the input's text.
    pub input_bytes: u64,
    /// An upper bound on the length of its answer.
    pub answer_bytes: u64,
}

impl TestSize {
    /// Measures an `input` in `format`. A stored one is read with `options`, and so is checked.
    pub(super) fn of(input: &Entry, format: Format, options: &ReadOptions) -> Result<Self, Error> {
        let description = format.description();
        match input.as_generated() {
            Some(generated) if description.positions.is_none() => {
                Self::of_generated_rows(generated.generator()?, description)
            }
            _ => Self::by_reading(input, description, options),
        }
    }

    fn of_generated_rows(generator: &Generator, format: &Description) -> Result<Self, Error> {
        let mut total = Self::default();
        let mut fields = 0;
        for size in generator.field_sizes()? {
            fields += 1;
            total.input_bytes = total.input_bytes.saturating_add(format.field_bytes(size));
            total.add_answer(format, fields, size);
        }
        total.input_bytes = format.input_len(fields, total.input_bytes);
        Ok(total)
    }

    fn by_reading(
        input: &Entry,
        format: &Description,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let mut total = Self::default();
        let add_batch = |batch: &Batch, ()| {
            for piece in batch.pieces().filter(|piece| piece.extent.starts_field()) {
                total.add_answer(format, piece.extent.number, piece.extent.size);
            }
            Ok(())
        };
        // All the work is done as the batches arrive in order, so the parallel stage has none.
        let do_nothing = |(): &mut (), _: &Batch| ();
        let summary = input.with_input(|input| {
            Reader::open(input, options)?.run(Delivery::AsGiven, do_nothing, add_batch)
        })?;
        Ok(Self { input_bytes: summary.bytes, ..total })
    }

    /// Counts the answer to the field with this `number` and `size`.
    fn add_answer(&mut self, format: &Description, number: u64, size: Size) {
        let frame_len = format.answer.heading_len(number) + format.answer.footer().len();
        let len = max_body_len(format, size).saturating_add(frame_len as u64);
        self.answer_bytes = self.answer_bytes.saturating_add(len);
    }

    /// The maximum bytes that a program may print.
    pub fn max_output_bytes(self) -> u64 {
        self.answer_bytes.saturating_mul(OUTPUT_FACTOR).saturating_add(OUTPUT_SLACK)
    }
}

/// An upper bound on the bytes of the answer to one field, without its heading and footer.
fn max_body_len(description: &Description, size: Size) -> u64 {
    if description.puzzle != Puzzle::Hints {
        // The answer is at most two counts, each followed by a space or a line feed.
        return 2 * (decimal_len(size.cells()) as u64 + 1);
    }

    let glyph_len = description.answer.widest_glyph();
    let row_len = if description.answer.spaced {
        // Each cell is followed by a space or by the line feed.
        size.cols * (glyph_len + 1)
    } else {
        size.cols * glyph_len + 1
    };
    size.rows.saturating_mul(row_len as u64)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::testing::formats;

    #[test]
    fn a_generated_input_is_read_and_measured_as_if_it_were_stored() {
        for format in (0..150).map(formats::numbered).chain(Format::built_in()) {
            let mut generator = Generator::new(format).seed(3);
            if !format.description().holds_one_field() {
                generator = generator.size(9000);
            }
            // Most fields then come in bands.
            generator.chunk_len = 1000;
            let mut stored = Vec::new();
            generator.write(&mut stored).unwrap();

            let mut pulled = Vec::new();
            let read =
                generator.with_input(|input| Ok(input.into_reader().read_to_end(&mut pulled)));
            assert_eq!(read.unwrap().unwrap(), stored.len(), "{format}");
            assert!(pulled == stored, "{format}");

            let description = format.description();
            if description.positions.is_none() {
                let options = ReadOptions::for_format(format);
                let of_stored = TestSize::of(&Entry::in_memory("in", stored), format, &options);
                let of_generated = TestSize::of_generated_rows(&generator, description);
                assert_eq!(of_generated.unwrap(), of_stored.unwrap(), "{format}");
            }
        }
    }
}
