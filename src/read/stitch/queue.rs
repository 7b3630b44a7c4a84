//! Dividing what a chunk yields into batches of a size that stays in the cache.
//!
//! A chunk usually makes one batch. It makes many if it ends a very wide row or a large field that
//! was held whole, or if it gives the positions in fields whose rows are far longer than the chunk.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::model::batch::{Batch, Extent, Run};
use crate::model::format::Description;
use crate::read::options::Tuning;

/// A field is sparse if it has more than about this many cells for each mine.
const SPARSE_CELLS_PER_MINE: u64 = 1 << 14;

/// The form in which a job takes its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Rows as rows, and positions as positions.
    AsGiven,
    /// Whole rows.
    Rows,
    /// Rows, of which very wide ones come a few columns at a time.
    Tiles,
    /// Whole rows, except for a large field with so few mines that its positions are quicker to
    /// use.
    RowsUnlessSparse,
}

impl Delivery {
    /// Whether a field that is given by the positions of this many mines is painted into rows.
    pub fn paints(self, extent: &Extent, mines: usize) -> bool {
        match self {
            Self::AsGiven => false,
            Self::Rows | Self::Tiles => true,
            Self::RowsUnlessSparse => extent.size.cells() / SPARSE_CELLS_PER_MINE <= mines as u64,
        }
    }

    /// Whether `run` holds positions that are painted into rows.
    fn paints_run(self, run: &Run) -> bool {
        matches!(run, Run::Positions { extent, offsets } if self.paints(extent, offsets.len()))
    }
}

/// A batch, with the memory that it takes once it is in the form of its [`Delivery`].
pub struct WeightedBatch {
    pub batch: Batch,
    pub bytes: usize,
}

/// The runs that have been read, and are not yet in a batch.
pub struct RunQueue {
    format: &'static Description,
    tuning: Tuning,
    runs: VecDeque<Run>,
}

impl RunQueue {
    pub fn new(format: &'static Description, tuning: Tuning) -> Self {
        Self { format, tuning, runs: VecDeque::new() }
    }

    pub fn extend(&mut self, runs: Vec<Run>) {
        self.runs.extend(runs);
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Takes runs off the front for the next batch, and cuts one that is too large for `delivery`.
    pub fn next_batch(&mut self, delivery: Delivery) -> WeightedBatch {
        let mut runs = Vec::new();
        let mut bytes = 0;
        while let Some(mut run) = self.runs.pop_front() {
            let is_painted = delivery.paints_run(&run);
            let rest = if is_painted {
                self.cut_to_band(&mut run)
            } else if delivery == Delivery::Tiles {
                self.cut_to_tile(&mut run)
            } else {
                None
            };
            bytes += self.delivered_len(&run, delivery);
            runs.push(run);

            if let Some(rest) = rest {
                self.runs.push_front(rest);
                break;
            }
            if bytes > self.max_batch_len() {
                break;
            }
        }
        WeightedBatch { batch: Batch { format: self.format, runs }, bytes }
    }

    fn max_batch_len(&self) -> usize {
        2 * self.tuning.chunk_len
    }

    /// The number of bytes that `run` takes once it is in the form of `delivery`.
    fn delivered_len(&self, run: &Run, delivery: Delivery) -> usize {
        match run {
            Run::Fields { text, .. } => text.len(),
            Run::Positions { extent, offsets } if !delivery.paints(extent, offsets.len()) => {
                offsets.len() * size_of::<u64>()
            }
            Run::Band { extent, .. } | Run::Positions { extent, .. } => {
                extent.own_in_text().len() * self.format.stride(extent.cols.len())
            }
        }
    }

    /// If `run` is the positions in a field that is too large to paint at once, cuts it down to its
    /// first band, and returns the rest.
    fn cut_to_band(&self, run: &mut Run) -> Option<Run> {
        let Run::Positions { extent, offsets } = run else { return None };
        let stride = self.format.stride(extent.size.cols);
        let field_len = extent.size.rows.saturating_mul(stride as u64);
        let band_rows = self.format.rows_per_band(extent.size.cols, self.tuning.chunk_len);
        let band_end = extent.own.start + band_rows as u64;
        if field_len <= self.tuning.max_held_len as u64 || band_end >= extent.own.end {
            return None;
        }

        // Each band finds its own mines by a binary search.
        if extent.starts_field() {
            Arc::make_mut(offsets).sort_unstable();
        }
        let reach = self.format.reach();
        let rest = extent.band(band_end..extent.own.end, reach);
        *extent = extent.band(extent.own.start..band_end, reach);
        Some(Run::Positions { extent: rest, offsets: Arc::clone(offsets) })
    }

    /// If `run` has very wide rows, cuts it down to its first tile, which is some columns of one
    /// row. Returns the rest, if there is any.
    fn cut_to_tile(&self, run: &mut Run) -> Option<Run> {
        let Run::Band { extent, parts } = run else { return None };
        let cols = extent.size.cols;
        if self.format.stride(cols) <= self.max_batch_len() {
            return None;
        }
        let tile_cols = self.tuning.chunk_len.div_ceil(self.format.rows.pitch());
        let tile_end = cols.min(extent.cols.start + tile_cols);

        // In the rest, `cols` starts at the column where its first row continues.
        let mut rest = extent.clone();
        if tile_end == cols {
            rest.own.start += 1;
            rest.cols = 0..cols;
        } else {
            rest.cols = tile_end..cols;
        }
        extent.own.end = extent.own.start + 1;
        extent.cols.end = tile_end;

        if rest.own.is_empty() {
            return None;
        }
        Some(Run::Band { extent: rest, parts: Arc::clone(parts) })
    }
}
