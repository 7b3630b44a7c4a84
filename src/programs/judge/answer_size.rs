//! Bounding the length of the right answer from the sizes of the fields, without solving any.

use crate::corpus::Entry;
use crate::model::batch::Batch;
use crate::model::decimal::decimal_len;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Format, Puzzle};
use crate::read::{Delivery, ReadOptions, Reader};

/// An upper bound on the bytes of the answer to `input`, which is read with `options`.
pub(super) fn max_answer_len(
    input: &Entry,
    format: Format,
    options: &ReadOptions,
) -> Result<u64, Error> {
    let answer = &format.description().answer;
    let mut total = 0u64;

    let add_batch = |batch: &Batch, ()| {
        for piece in batch.pieces() {
            if !piece.extent.starts_field() {
                continue;
            }
            let heading_len = answer.heading_len(piece.extent.number);
            let frame_len = (heading_len + answer.footer().len()) as u64;
            let body_len = max_body_len(format, piece.extent.size);
            total = total.saturating_add(body_len).saturating_add(frame_len);
        }
        Ok(())
    };
    // All the work is done as the batches arrive in order, so the parallel stage has none.
    let do_nothing = |(): &mut (), _: &Batch| ();
    input.with_input(|input| {
        Reader::open(input, options)?.run(Delivery::AsGiven, do_nothing, add_batch)
    })?;
    Ok(total)
}

/// An upper bound on the bytes of the answer to one field, without its heading and footer.
fn max_body_len(format: Format, size: Size) -> u64 {
    let description = format.description();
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
