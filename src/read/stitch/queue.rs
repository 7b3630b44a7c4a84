//! Dividing what a chunk yields into batches of a size that stays in the cache.
//!
//! A chunk usually makes one batch. It makes many if it ends a very wide row, or gives the
//! positions in fields whose rows are far longer than the chunk.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::model::batch::{Batch, Extent, Run};
use crate::model::format::Description;
use crate::read::options::Tuning;

/// The form in which a job takes its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Rows as rows, and positions as positions.
    AsGiven,
    /// Whole rows.
    Rows,
    /// Rows, of which very wide ones come a few columns at a time.
    Tiles,
    /// Whole rows, except for a large field with so few mines that its positions are quicker to use.
    RowsUnlessSparse,
}

impl Delivery {
    /// Whether a field that is given by the positions of this many mines is painted into rows.
    pub fn paints(self, extent: &Extent, mines: usize) -> bool {
        const SPARSE_CELLS_PER_MINE: u64 = 1 << 14;
        match self {
            Self::AsGiven => false,
            Self::Rows | Self::Tiles => true,
            Self::RowsUnlessSparse => extent.size.cells() / SPARSE_CELLS_PER_MINE <= mines as u64,
        }
    }
}

pub struct RunQueue {
    format: &'static Description,
    tuning: Tuning,
    pub runs: VecDeque<Run>,
}

impl RunQueue {
    pub fn new(format: &'static Description, tuning: Tuning) -> Self {
        Self { format, tuning, runs: VecDeque::new() }
    }

    /// The next batch, and the bytes that its rows take.
    pub fn next_batch(&mut self, delivery: Delivery) -> (Batch, usize) {
        let (mut runs, mut bytes) = (Vec::new(), 0);
        while let Some(mut run) = self.runs.pop_front() {
            let is_cut =
                self.split(&mut run, delivery).map(|rest| self.runs.push_front(rest)).is_some();
            let is_painted = matches!(&run, Run::Positions { extent, offsets } if delivery.paints(extent, offsets.len()));
            bytes += match &run {
                Run::Fields { text, .. } => text.len(),
                Run::Positions { offsets, .. } if !is_painted => offsets.len() * size_of::<u64>(),
                Run::Band { extent, .. } | Run::Positions { extent, .. } => {
                    extent.own_in_text().len() * self.format.stride(extent.cols.len())
                }
            };
            runs.push(run);
            if is_cut || (is_painted && bytes > 2 * self.tuning.chunk) {
                break;
            }
        }
        (Batch { format: self.format, runs }, bytes)
    }

    /// Cuts `run` down to its first band or tile if it is too large, and returns the rest.
    fn split(&self, run: &mut Run, delivery: Delivery) -> Option<Run> {
        let Tuning { chunk, hold } = self.tuning;
        match run {
            Run::Positions { extent, offsets } if delivery.paints(extent, offsets.len()) => {
                let (stride, reach) = (self.format.stride(extent.size.cols), self.format.reach());
                let is_small = extent.size.rows.saturating_mul(stride as u64) <= hold as u64;
                let cut = extent.own.start + (chunk / stride).max(1) as u64;
                (!is_small && cut < extent.own.end).then_some(())?;
                if extent.starts_field() {
                    Arc::make_mut(offsets).sort_unstable();
                }
                let rest = extent.band(cut..extent.own.end, reach);
                *extent = extent.band(extent.own.start..cut, reach);
                Some(Run::Positions { extent: rest, offsets: Arc::clone(offsets) })
            }
            Run::Band { extent, parts }
                if delivery == Delivery::Tiles
                    && self.format.stride(extent.size.cols) > 2 * chunk =>
            {
                // In the rest, `cols` starts at the column where its first row continues.
                let Extent { size, own, cols, .. } = extent.clone();
                let end = size.cols.min(cols.start + chunk.div_ceil(self.format.rows.pitch()));
                let (row, col) =
                    if end == size.cols { (own.start + 1, 0) } else { (own.start, end) };
                let rest = Extent { own: row..own.end, cols: col..size.cols, ..extent.clone() };
                (extent.own.end, extent.cols.end) = (own.start + 1, end);
                (row < own.end).then(|| Run::Band { extent: rest, parts: Arc::clone(parts) })
            }
            _ => None,
        }
    }
}
