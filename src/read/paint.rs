//! Turning the positions of a field's mines into its rows, which is what the engines take.

use super::stitch::Delivery;
use crate::model::batch::{Batch, Run};
use crate::pipeline::buffer::Pool;

/// The same batch, with rows in place of positions wherever `delivery` asks for them.
pub(super) fn painted(Batch { format, runs }: Batch, delivery: Delivery, pool: &Pool) -> Batch {
    let paint = |run| {
        let (extent, offsets) = match run {
            Run::Positions { extent, offsets } if delivery.paints(&extent, offsets.len()) => {
                (extent, offsets)
            }
            run => return run,
        };
        let (stride, mut text) = (extent.size.cols + 1, pool.take());
        let (start, len) = (extent.held.start * stride as u64, extent.rows_in_text() * stride);
        let rows = text.room(len);
        rows.fill(format.rows.safe);
        rows.chunks_exact_mut(stride).for_each(|row| row[stride - 1] = b'\n');
        let first = |offset| offsets.partition_point(|&mine| mine < offset);
        let held = if extent.is_whole() {
            &offsets[..]
        } else {
            &offsets[first(start)..first(start + len as u64)]
        };
        held.iter().for_each(|offset| rows[(offset - start) as usize] = format.rows.mine);
        text.advance(len);
        Run::Band { extent, parts: [text.freeze()].into() }
    };
    Batch { format, runs: runs.into_iter().map(paint).collect() }
}
