//! Shrinking a failing input until no single step leaves one that fails.
//!
//! A step drops fields, drops rows or columns, or clears cells. Each kind is tried on halves, then
//! quarters, and so on down to one item, and no input is tried twice. Every candidate is valid,
//! since it keeps at least one cell in each of at least one field.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::grid::{Cell, Grid, at};
use crate::corpus::Shape;
use crate::model::error::Error;
use crate::model::field::Size;

/// The most inputs that are usually tried.
pub(crate) const MAX_RUNS: usize = 3000;

pub(crate) struct Shrunk {
    pub fields: Vec<Grid>,
    /// False if the runs were used up first.
    pub is_minimal: bool,
}

#[derive(Clone, Copy)]
enum Axis {
    Rows,
    Cols,
    /// Both at once, for formats whose fields are square.
    Both,
}

impl Axis {
    fn len(self, grid: &Grid) -> usize {
        match self {
            Self::Rows | Self::Both => grid.rows,
            Self::Cols => grid.cols,
        }
    }

    /// `grid` without those of `dropped` that it has, but never without all.
    fn drop(self, grid: &Grid, dropped: &Range<usize>) -> Grid {
        let mut kept: Vec<usize> =
            (0..self.len(grid)).filter(|index| !dropped.contains(index)).collect();
        kept.resize(kept.len().max(1), 0);
        match self {
            Self::Both => Self::Cols.drop(&Self::Rows.drop(grid, dropped), dropped),
            Self::Rows => Grid::from_fn(Size::new(kept.len() as u64, grid.cols), |to| {
                grid[at(kept[to.row], to.col)]
            }),
            Self::Cols => Grid::from_fn(Size::new(grid.rows as u64, kept.len()), |to| {
                grid[at(to.row, kept[to.col])]
            }),
        }
    }
}

/// A kind of step, which works on a range of items.
#[derive(Clone, Copy)]
enum Reduction {
    DropFields,
    /// Cuts whole fields down to their first cell, for bugs that need many.
    Collapse,
    /// In every field at once, for bugs that need two fields to line up.
    DropEverywhere(Axis),
    Drop(Axis, usize),
    /// The items are all the cells that are not safe.
    Clear,
}

impl Reduction {
    fn items(self, fields: &[Grid]) -> usize {
        match self {
            Self::DropFields | Self::Collapse => fields.len(),
            Self::DropEverywhere(axis) => {
                fields.iter().map(|grid| axis.len(grid)).max().unwrap_or(0)
            }
            Self::Drop(axis, field) => axis.len(&fields[field]),
            Self::Clear => {
                fields.iter().map(|grid| grid.cells.len() - grid.count(Cell::Safe)).sum()
            }
        }
    }

    /// Whether the candidate would equal the input or the last candidate, so that it need not be
    /// built.
    fn is_pointless(self, fields: &[Grid], items: &Range<usize>) -> bool {
        match self {
            Self::DropFields if items.len() == fields.len() => true,
            Self::DropFields => fields[..items.start].ends_with(&fields[items.clone()]),
            Self::Collapse => fields[items.clone()].iter().all(|grid| grid.cells.len() == 1),
            Self::DropEverywhere(_) => fields.len() == 1,
            Self::Drop(..) => items.len() == self.items(fields),
            Self::Clear => false,
        }
    }

    fn apply(self, fields: &[Grid], items: Range<usize>) -> Vec<Grid> {
        let mut fields = fields.to_vec();
        match self {
            Self::DropFields => drop(fields.drain(items)),
            Self::Collapse => fields[items]
                .iter_mut()
                .for_each(|grid| *grid = Grid::filled(Size::new(1, 1), grid.cells[0])),
            Self::DropEverywhere(axis) => {
                fields.iter_mut().for_each(|grid| *grid = axis.drop(grid, &items))
            }
            Self::Drop(axis, field) => fields[field] = axis.drop(&fields[field], &items),
            Self::Clear => {
                let occupied = fields
                    .iter_mut()
                    .flat_map(|grid| &mut grid.cells)
                    .filter(|cell| **cell != Cell::Safe);
                occupied.take(items.end).skip(items.start).for_each(|cell| *cell = Cell::Safe);
            }
        }
        fields
    }
}

struct Shrinker<'a> {
    fields: Vec<Grid>,
    /// The ways in which the format lets a field become smaller.
    axes: &'static [Axis],
    fails: &'a mut dyn FnMut(&[Grid]) -> Result<bool, Error>,
    tried: HashSet<u64>,
    most_runs: usize,
    hasher: RandomState,
    /// How many times `fields` has shrunk.
    progress: usize,
}

/// `fails` says whether an input fails in the same way as `fields` does.
pub(crate) fn shrink(
    fields: Vec<Grid>,
    shape: Shape,
    most_runs: usize,
    fails: &mut dyn FnMut(&[Grid]) -> Result<bool, Error>,
) -> Result<Shrunk, Error> {
    let (hasher, header) = (RandomState::new(), &shape.description().header);
    let axes: &[Axis] = match header.fixed_size {
        Some(_) => &[],
        None if header.is_square() => &[Axis::Both],
        None => &[Axis::Rows, Axis::Cols],
    };
    let mut shrinker = Shrinker {
        tried: HashSet::from([hasher.hash_one(&fields)]),
        fields,
        axes,
        most_runs,
        fails,
        hasher,
        progress: 0,
    };
    // Large steps of every kind come first, since they leave fewer items for the small ones.
    for finest in [2, 8, usize::MAX] {
        while shrinker.round(finest)? {}
    }
    Ok(Shrunk { is_minimal: shrinker.tried.len() <= most_runs, fields: shrinker.fields })
}

impl Shrinker<'_> {
    /// Tries every kind of step on up to `finest` pieces of its items. True if any worked.
    fn round(&mut self, finest: usize) -> Result<bool, Error> {
        let before = self.progress;
        self.sweep(Reduction::DropFields, finest)?;
        if !self.axes.is_empty() {
            self.sweep(Reduction::Collapse, finest)?;
        }
        self.axes
            .iter()
            .try_for_each(|&axis| self.sweep(Reduction::DropEverywhere(axis), finest))?;
        for field in 0..self.fields.len() {
            self.axes
                .iter()
                .try_for_each(|&axis| self.sweep(Reduction::Drop(axis, field), finest))?;
            // Coarse rounds stop after a few fields, since each field costs at least one run.
            if finest < usize::MAX && field >= finest {
                break;
            }
        }
        self.sweep(Reduction::Clear, finest)?;
        Ok(self.progress > before)
    }

    fn sweep(&mut self, step: Reduction, finest: usize) -> Result<(), Error> {
        let mut items = step.items(&self.fields);
        let mut len = items;
        while len > 0 && len >= items / finest {
            let mut start = 0;
            while start < items && self.tried.len() <= self.most_runs {
                let range = start..items.min(start + len);
                if !step.is_pointless(&self.fields, &range)
                    && self.attempt(step.apply(&self.fields, range))?
                {
                    items = step.items(&self.fields);
                } else {
                    start += len;
                }
            }
            len = if len == 1 { 0 } else { len.div_ceil(2) };
        }
        Ok(())
    }

    fn attempt(&mut self, candidate: Vec<Grid>) -> Result<bool, Error> {
        let fails =
            self.tried.insert(self.hasher.hash_one(&candidate)) && (self.fails)(&candidate)?;
        if fails {
            self.fields = candidate;
            self.progress += 1;
        }
        Ok(fails)
    }
}
