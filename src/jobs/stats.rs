//! Counting what an input holds.

use std::ops::RangeInclusive;

use crate::engine::{Census, Workspace};
use crate::model::bounds::Bounds;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::Puzzle;
use crate::model::summary::Summary;
use crate::read::{Delivery, Input, ReadOptions, Reader};

/// What an input holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The format, and the numbers of fields, cells and bytes.
    pub summary: Summary,
    /// The number of mines, or of bombs.
    pub mines: u64,
    /// The least and greatest height of a field. Without fields it is `0..=0`.
    pub rows: RangeInclusive<u64>,
    /// The least and greatest width of a field. Without fields it is `0..=0`.
    pub cols: RangeInclusive<u64>,
    /// How many safe cells have each hint from 0 to 9. It is `None` for a format without hints.
    ///
    /// Only a neighbourhood of nine other cells can give a 9.
    pub hints: Option<[u64; 10]>,
}

impl Stats {
    /// The share of the cells that are mines or bombs.
    pub fn density(&self) -> f64 {
        self.mines as f64 / self.summary.cells.max(1) as f64
    }

    /// The count of each hint from 0 to 8, and of 9 in a format that has it.
    pub(crate) fn all_hints(&self) -> Option<Vec<u64>> {
        let has_nines = self.summary.format.description().most_around_safe_cell() == 9;
        let digits = if has_nines { 10 } else { 9 };
        self.hints.map(|hints| hints[..digits].to_vec())
    }
}

/// The least and the greatest of each side.
#[derive(Clone, Copy)]
struct Sides([Size; 2]);

impl Sides {
    const NONE: Self = Self([Size::MAX, Size::new(0, 0)]);

    fn with(self, Self([least, most]): Self) -> Self {
        let [own_least, own_most] = self.0;
        Self([
            Size::new(own_least.rows.min(least.rows), own_least.cols.min(least.cols)),
            Size::new(own_most.rows.max(most.rows), own_most.cols.max(most.cols)),
        ])
    }
}

pub(crate) fn stats(input: Input, options: &ReadOptions) -> Result<Stats, Error> {
    let reader = Reader::open(input, options)?;
    let (simd, mut census, mut sides) = (reader.simd(), Census::default(), Sides::NONE);
    let summary = reader.run(
        Delivery::RowsUnlessSparse,
        |space: &mut Workspace, batch| {
            let sides = batch
                .pieces()
                .fold(Sides::NONE, |sides, piece| sides.with(Sides([piece.extent.size; 2])));
            (Census::of(batch, simd, space), sides)
        },
        |_, (more, more_sides)| {
            census += more;
            sides = sides.with(more_sides);
            Ok(())
        },
    )?;
    let [least, most] = if summary.fields == 0 { [Size::default(); 2] } else { sides.0 };
    let hints = (summary.format.description().puzzle == Puzzle::Hints).then_some(census.hints);
    Ok(Stats {
        summary,
        mines: census.mines,
        rows: least.rows..=most.rows,
        cols: least.cols as u64..=most.cols as u64,
        hints,
    })
}

/// The tightest bounds that an input keeps to.
pub(crate) fn measure(input: Input, options: &ReadOptions) -> Result<Bounds, Error> {
    let (mut sides, mut mines, mut most_mines) = (Sides::NONE, 0, 0);
    let summary = Reader::open(input, options)?.run(
        Delivery::AsGiven,
        |(): &mut (), _| (),
        |batch, ()| {
            for piece in batch.pieces() {
                let in_rows = piece
                    .own_rows()
                    .map(|rows| memchr::memchr_iter(batch.format.rows.mine, rows).count())
                    .sum();
                mines = if piece.extent.starts_field() { 0 } else { mines }
                    + piece.positions().map_or(in_rows, <[u64]>::len) as u64;
                (sides, most_mines) =
                    (sides.with(Sides([piece.extent.size; 2])), most_mines.max(mines));
            }
            Ok(())
        },
    )?;
    let Size { rows, cols } = sides.0[1];
    Ok(Bounds {
        rows: Some(rows),
        cols: Some(cols as u64),
        fields: Some(summary.fields),
        mines: Some(most_mines),
    })
}
