//! Turning the positions of a field's mines into its rows, which is what the engines take.

use super::stitch::Delivery;
use crate::model::batch::{Batch, Extent, Run};
use crate::model::format::RowFormat;
use crate::pipeline::buffer::Pool;

/// Replaces positions by rows, wherever `delivery` asks for rows.
///
/// All the fields of the batch share one buffer. A batch may have tens of thousands, and the pool is
/// made for a few buffers.
pub(super) fn paint(batch: &mut Batch, delivery: Delivery, pool: &Pool) {
    let to_paint = batch.runs.iter().filter_map(|run| positions_to_paint(run, delivery));
    let total_len: usize = to_paint.clone().map(|(extent, _)| painted_len(extent)).sum();
    if total_len == 0 {
        return;
    }

    let mut buffer = pool.take();
    buffer.reserve(total_len);
    for (extent, mines) in to_paint {
        let len = painted_len(extent);
        paint_rows(extent, mines, batch.format.rows, buffer.room(len));
        buffer.advance(len);
    }

    let mut text = buffer.freeze();
    for run in &mut batch.runs {
        if let Some((extent, _)) = positions_to_paint(run, delivery) {
            let rows = text.split_to(painted_len(extent));
            *run = Run::Band { extent: extent.clone(), parts: [rows].into() };
        }
    }
}

/// The extent of `run` and the offsets of its mines, if it is to be painted.
fn positions_to_paint(run: &Run, delivery: Delivery) -> Option<(&Extent, &[u64])> {
    match run {
        Run::Positions { extent, offsets } if delivery.paints(extent, offsets.len()) => {
            Some((extent, offsets))
        }
        _ => None,
    }
}

fn painted_len(extent: &Extent) -> usize {
    extent.rows_in_text() * (extent.size.cols + 1)
}

/// Fills `text` with the rows that `extent` holds. `mines` are offsets in the whole field's rows.
fn paint_rows(extent: &Extent, mines: &[u64], format: RowFormat, text: &mut [u8]) {
    let stride = extent.size.cols + 1;
    let start = extent.held.start * stride as u64;
    let len = text.len();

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
}
