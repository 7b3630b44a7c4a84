//! Counting what an input holds.

use std::ops::RangeInclusive;

use crate::engine::{Census, Workspace};
use crate::model::batch::Batch;
use crate::model::bounds::Bounds;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Puzzle;
use crate::model::summary::Summary;
use crate::read::{Delivery, Input, ReadOptions, Reader};

/// What an input holds, as counted by [`Solver::stats`](crate::Solver::stats).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The format, and the numbers of fields, cells and bytes.
    pub summary: Summary,
    /// The number of mines, or of bombs.
    pub mines: u64,
    /// The minimum and maximum height of a field. It is `0..=0` if there are no fields.
    pub rows: RangeInclusive<u64>,
    /// The minimum and maximum width of a field. It is `0..=0` if there are no fields.
    pub cols: RangeInclusive<u64>,
    /// How many safe cells have each hint from 0 to 9. It is `None` for a format without hints.
    ///
    /// A hint of 9 is possible only in a format that counts nine other cells as neighbours.
    pub hints: Option<[u64; 10]>,
}

impl Stats {
    /// The share of the cells that are mines or bombs, from 0 to 1.
    pub fn density(&self) -> f64 {
        self.mines as f64 / self.summary.cells.max(1) as f64
    }

    /// The count of each hint from 0 to 8, and also of 9 in a format where that is possible.
    pub(crate) fn hint_counts(&self) -> Option<Vec<u64>> {
        let hints = self.hints?;
        let max_hint = self.summary.format.description().max_safe_hint().max(8);
        Some(hints[..=max_hint].to_vec())
    }
}

/// Counts the fields, mines and hints of `input`.
pub(crate) fn stats(input: Input, options: &ReadOptions) -> Result<Stats, Error> {
    let reader = Reader::open(input, options)?;
    let simd = reader.simd();
    let mut census = Census::default();
    let mut sizes = SizeRange::EMPTY;
    let summary = reader.run(
        Delivery::RowsUnlessSparse,
        |workspace: &mut Workspace, batch| BatchStats {
            census: Census::of(batch, simd, workspace),
            sizes: SizeRange::of_batch(batch),
        },
        |_, batch_stats| {
            census += batch_stats.census;
            sizes.include(batch_stats.sizes);
            Ok(())
        },
    )?;

    if summary.fields == 0 {
        sizes = SizeRange::only(Size::new(0, 0));
    }
    let hints = match summary.format.description().puzzle {
        Puzzle::Hints => Some(census.hints),
        Puzzle::Detector => None,
    };
    Ok(Stats {
        summary,
        mines: census.mines,
        rows: sizes.min.rows..=sizes.max.rows,
        cols: sizes.min.cols as u64..=sizes.max.cols as u64,
        hints,
    })
}

/// The tightest bounds that `input` stays within.
pub(crate) fn tightest_bounds(input: Input, options: &ReadOptions) -> Result<Bounds, Error> {
    let mut sizes = SizeRange::EMPTY;
    let mut mines_in_field = 0;
    let mut max_mines = 0;
    // The bands of a field may lie in several batches, so all the counting is in the serial stage.
    let summary = Reader::open(input, options)?.run(
        Delivery::AsGiven,
        |(): &mut (), _| (),
        |batch, ()| {
            for piece in batch.pieces() {
                if piece.extent.starts_field() {
                    mines_in_field = 0;
                }
                mines_in_field += piece.count_mines();
                max_mines = max_mines.max(mines_in_field);
                sizes.include(SizeRange::only(piece.extent.size));
            }
            Ok(())
        },
    )?;
    Ok(Bounds {
        rows: Some(sizes.max.rows),
        cols: Some(sizes.max.cols as u64),
        fields: Some(summary.fields),
        mines: Some(max_mines),
    })
}

/// What a worker finds in one batch.
struct BatchStats {
    census: Census,
    sizes: SizeRange,
}

/// The minimum and the maximum of each side of some fields. The sides need not be those of one
/// field.
#[derive(Clone, Copy)]
struct SizeRange {
    min: Size,
    max: Size,
}

impl SizeRange {
    /// The range of no fields. Including any other range in it gives that range.
    const EMPTY: Self = Self { min: Size::MAX, max: Size::new(0, 0) };

    fn only(size: Size) -> Self {
        Self { min: size, max: size }
    }

    fn of_batch(batch: &Batch) -> Self {
        let mut sizes = Self::EMPTY;
        for piece in batch.pieces() {
            sizes.include(Self::only(piece.extent.size));
        }
        sizes
    }

    /// Widens this range to cover `other`.
    fn include(&mut self, other: Self) {
        self.min.rows = self.min.rows.min(other.min.rows);
        self.min.cols = self.min.cols.min(other.min.cols);
        self.max.rows = self.max.rows.max(other.max.rows);
        self.max.cols = self.max.cols.max(other.max.cols);
    }
}
