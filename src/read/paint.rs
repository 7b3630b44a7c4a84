//! Turning the positions of a field's mines into its rows, which is what the engines take.

use bytes::Bytes;

use super::stitch::Delivery;
use crate::model::batch::{Batch, Extent, Run};
use crate::model::format::RowFormat;
use crate::pipeline::buffer::Pool;

/// Replaces positions by rows, wherever `delivery` asks for rows.
pub(super) fn paint(batch: &mut Batch, delivery: Delivery, pool: &Pool) {
    for run in &mut batch.runs {
        if let Run::Positions { extent, offsets } = run
            && delivery.paints(extent, offsets.len())
        {
            let rows = paint_rows(extent, offsets, batch.format.rows, pool);
            *run = Run::Band { extent: extent.clone(), parts: [rows].into() };
        }
    }
}

/// The text of the rows that `extent` holds. `mines` are offsets in the whole field's rows.
fn paint_rows(extent: &Extent, mines: &[u64], format: RowFormat, pool: &Pool) -> Bytes {
    let stride = extent.size.cols + 1;
    let start = extent.held.start * stride as u64;
    let len = extent.rows_in_text() * stride;

    let mut buffer = pool.take();
    let text = buffer.room(len);
    text.fill(format.safe);
    for row in text.chunks_exact_mut(stride) {
        row[stride - 1] = b'\n';
    }

    // The mines of a field that is cut into bands have been sorted.
    let held_mines = if extent.is_whole() {
        mines
    } else {
        let first = mines.partition_point(|&mine| mine < start);
        let end = mines.partition_point(|&mine| mine < start + len as u64);
        &mines[first..end]
    };
    for mine in held_mines {
        text[(mine - start) as usize] = format.mine;
    }

    buffer.advance(len);
    buffer.freeze()
}
