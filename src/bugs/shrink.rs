//! Shrinks a failing input until no single reduction leaves an input that still fails.
//!
//! A reduction drops fields, drops rows or columns, or clears cells. Each kind is tried on all of
//! its items, then on halves, then on quarters, and so on down to one item. No input is tried
//! twice. Every candidate is valid, since it keeps at least one field, and at least one cell in
//! each field.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::grid::{Cell, Grid, at};
use crate::corpus::Shape;
use crate::model::field::Size;

/// The default limit on the number of candidates that are tried.
pub(crate) const DEFAULT_MAX_RUNS: usize = 3000;

/// How many pieces the items are cut into at most, in each phase. The coarse phases come first,
/// since they leave fewer items for the last one, which goes down to single items.
const MAX_PIECES_BY_PHASE: [usize; 3] = [2, 8, usize::MAX];

/// Shrinks `fields`, trying at most `max_runs` candidates. `fails` says whether a candidate fails
/// in the same way as `fields` does. Returns the smallest one that fails.
pub(crate) fn shrink<E>(
    fields: Vec<Grid>,
    shape: Shape,
    max_runs: usize,
    fails: &mut dyn FnMut(&[Grid]) -> Result<bool, E>,
) -> Result<Vec<Grid>, E> {
    let hasher = RandomState::new();
    let tried = HashSet::from([hasher.hash_one(&fields)]);
    let axes = Axis::allowed_by(shape);
    let mut shrinker = Shrinker { fields, axes, fails, tried, hasher, max_runs, successes: 0 };

    for max_pieces in MAX_PIECES_BY_PHASE {
        shrinker.run_phase(max_pieces)?;
    }
    Ok(shrinker.fields)
}

/// A direction in which a field can become smaller.
#[derive(Clone, Copy)]
enum Axis {
    Rows,
    Cols,
    /// Rows and columns at once, for formats whose fields are square.
    Both,
}

impl Axis {
    fn allowed_by(shape: Shape) -> &'static [Self] {
        let header = &shape.description().header;
        if header.fixed_size.is_some() {
            &[]
        } else if header.is_square {
            &[Self::Both]
        } else {
            &[Self::Rows, Self::Cols]
        }
    }

    /// The number of rows or columns in `grid`.
    fn len(self, grid: &Grid) -> usize {
        match self {
            Self::Rows | Self::Both => grid.rows,
            Self::Cols => grid.cols,
        }
    }

    /// A copy of `grid` without the rows or columns in `dropped`. If that would leave none, the
    /// first one stays.
    fn without(self, grid: &Grid, dropped: &Range<usize>) -> Grid {
        let mut kept: Vec<usize> =
            (0..self.len(grid)).filter(|index| !dropped.contains(index)).collect();
        if kept.is_empty() {
            kept.push(0);
        }

        match self {
            Self::Rows => {
                let size = Size::new(kept.len() as u64, grid.cols);
                Grid::from_fn(size, |to| grid[at(kept[to.row], to.col)])
            }
            Self::Cols => {
                let size = Size::new(grid.rows as u64, kept.len());
                Grid::from_fn(size, |to| grid[at(to.row, kept[to.col])])
            }
            Self::Both => {
                let shorter = Self::Rows.without(grid, dropped);
                Self::Cols.without(&shorter, dropped)
            }
        }
    }
}

/// A way to make an input smaller. It works on a range of *items*, which are fields, rows, columns
/// or cells.
#[derive(Clone, Copy)]
enum Reduction {
    DropFields,
    /// Cuts fields down to their first cell, for bugs that need many fields.
    CollapseFields,
    /// Drops the same rows or columns from every field, for bugs that need two fields to line up.
    DropFromEveryField(Axis),
    /// Drops rows or columns from the field at one index.
    DropFromField {
        axis: Axis,
        field: usize,
    },
    /// Makes cells safe. The items are the mines and detectors of all the fields.
    ClearCells,
}

impl Reduction {
    fn item_count(self, fields: &[Grid]) -> usize {
        match self {
            Self::DropFields | Self::CollapseFields => fields.len(),
            Self::DropFromEveryField(axis) => {
                fields.iter().map(|grid| axis.len(grid)).max().unwrap_or(0)
            }
            Self::DropFromField { axis, field } => axis.len(&fields[field]),
            Self::ClearCells => {
                fields.iter().map(|grid| grid.cells.len() - grid.count(Cell::Safe)).sum()
            }
        }
    }

    /// Whether the candidate for `items` need not be built, because it would be empty or would
    /// repeat the input or another candidate.
    fn is_pointless(self, fields: &[Grid], items: &Range<usize>) -> bool {
        match self {
            Self::DropFields => {
                let drops_all = items.len() == fields.len();
                // Dropping the equal run of fields just before these gave the same candidate.
                drops_all || fields[..items.start].ends_with(&fields[items.clone()])
            }
            Self::CollapseFields => fields[items.clone()].iter().all(|grid| grid.cells.len() == 1),
            Self::DropFromEveryField(_) => fields.len() == 1,
            Self::DropFromField { .. } => items.len() == self.item_count(fields),
            Self::ClearCells => false,
        }
    }

    /// A copy of `fields` in which `items` have been reduced.
    fn apply(self, fields: &[Grid], items: Range<usize>) -> Vec<Grid> {
        let mut fields = fields.to_vec();
        match self {
            Self::DropFields => {
                fields.drain(items);
            }
            Self::CollapseFields => {
                for grid in &mut fields[items] {
                    *grid = Grid::filled(Size::new(1, 1), grid.cells[0]);
                }
            }
            Self::DropFromEveryField(axis) => {
                for grid in &mut fields {
                    *grid = axis.without(grid, &items);
                }
            }
            Self::DropFromField { axis, field } => {
                fields[field] = axis.without(&fields[field], &items);
            }
            Self::ClearCells => {
                let cells = fields.iter_mut().flat_map(|grid| &mut grid.cells);
                let occupied = cells.filter(|cell| **cell != Cell::Safe);
                for cell in occupied.skip(items.start).take(items.len()) {
                    *cell = Cell::Safe;
                }
            }
        }
        fields
    }
}

struct Shrinker<'a, E> {
    /// The smallest failing input so far.
    fields: Vec<Grid>,
    /// The directions in which the format lets a field become smaller.
    axes: &'static [Axis],
    fails: &'a mut dyn FnMut(&[Grid]) -> Result<bool, E>,
    /// The hashes of the original input and of every candidate that has been run.
    tried: HashSet<u64>,
    hasher: RandomState,
    max_runs: usize,
    /// How many times `fields` has shrunk.
    successes: usize,
}

impl<E> Shrinker<'_, E> {
    fn has_runs_left(&self) -> bool {
        self.tried.len() <= self.max_runs
    }

    /// Runs rounds until one of them shrinks nothing.
    fn run_phase(&mut self, max_pieces: usize) -> Result<(), E> {
        loop {
            let successes_before = self.successes;
            self.run_round(max_pieces)?;
            if self.successes == successes_before {
                return Ok(());
            }
        }
    }

    /// Tries every kind of reduction, with its items cut into at most `max_pieces` pieces.
    fn run_round(&mut self, max_pieces: usize) -> Result<(), E> {
        self.sweep(Reduction::DropFields, max_pieces)?;
        if !self.axes.is_empty() {
            self.sweep(Reduction::CollapseFields, max_pieces)?;
        }
        for &axis in self.axes {
            self.sweep(Reduction::DropFromEveryField(axis), max_pieces)?;
        }
        for field in 0..self.fields.len() {
            for &axis in self.axes {
                self.sweep(Reduction::DropFromField { axis, field }, max_pieces)?;
            }
            // A coarse round stops after a few fields, since each field costs at least one run.
            if field >= max_pieces {
                break;
            }
        }
        self.sweep(Reduction::ClearCells, max_pieces)
    }

    /// Tries one kind of reduction on ever shorter pieces of its items.
    fn sweep(&mut self, reduction: Reduction, max_pieces: usize) -> Result<(), E> {
        let mut item_count = reduction.item_count(&self.fields);
        let mut piece_len = item_count;
        while piece_len > 0 && piece_len >= item_count / max_pieces {
            let mut start = 0;
            while start < item_count && self.has_runs_left() {
                let end = item_count.min(start + piece_len);
                if self.try_reduction(reduction, start..end)? {
                    // Other items may have moved up to `start`, so it does not advance.
                    item_count = reduction.item_count(&self.fields);
                } else {
                    start += piece_len;
                }
            }

            if piece_len == 1 {
                break;
            }
            piece_len = piece_len.div_ceil(2);
        }
        Ok(())
    }

    /// Reduces `items`, and keeps the result if it still fails. Returns whether it was kept.
    fn try_reduction(&mut self, reduction: Reduction, items: Range<usize>) -> Result<bool, E> {
        if reduction.is_pointless(&self.fields, &items) {
            return Ok(false);
        }
        let candidate = reduction.apply(&self.fields, items);
        let is_new = self.tried.insert(self.hasher.hash_one(&candidate));
        if !is_new {
            return Ok(false);
        }

        let still_fails = (self.fails)(&candidate)?;
        if still_fails {
            self.fields = candidate;
            self.successes += 1;
        }
        Ok(still_fails)
    }
}
