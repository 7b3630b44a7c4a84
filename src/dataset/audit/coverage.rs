//! Which bounds, digits and patterns occur in a dataset.

use std::collections::HashSet;

use serde::Serialize;

use crate::dataset::designs::{Triple, triples};
use crate::dataset::grid::{AROUND, At, Cell, Grid, Offset};
use crate::dataset::shape::Shape;
use crate::format::Puzzle;

/// Something that a dataset should hold, and whether it does.
#[derive(Debug, Serialize)]
pub(crate) struct Bound {
    pub name: &'static str,
    pub occurs: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Patterns {
    pub name: &'static str,
    pub seen: usize,
    pub of: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Coverage {
    pub fields: u64,
    pub most_fields_in_a_test: u64,
    pub bounds: Vec<Bound>,
    /// The hints in the answers, or for `detector` the cells in the inputs.
    pub digits: Vec<u8>,
    pub missing_digits: Vec<u8>,
    pub patterns: Vec<Patterns>,
}

type Test = fn(&Grid, Shape) -> bool;

const BOUNDS: [(&str, Test); 8] = [
    ("one cell", |grid, _| grid.cells.len() == 1),
    ("one row", |grid, shape| grid.rows == 1 && (grid.cols > 1 || shape.limit.cols == 1)),
    ("one column", |grid, shape| grid.cols == 1 && (grid.rows > 1 || shape.limit.rows == 1)),
    ("most rows", |grid, shape| grid.rows as u64 == shape.limit.rows),
    ("most columns", |grid, shape| grid.cols == shape.limit.cols),
    ("largest field", |grid, shape| grid.size() == shape.limit),
    ("empty field", |grid, _| grid.count(Cell::Mine) == 0),
    ("full field", |grid, _| grid.count(Cell::Mine) == grid.cells.len()),
];

/// What has been seen so far.
#[derive(Clone)]
pub(super) struct CoverageCounter {
    shape: Shape,
    fields: u64,
    fields_in_test: u64,
    most_fields: u64,
    bounds: [bool; BOUNDS.len()],
    digits: [bool; 9],
    /// Each neighbourhood by which of its eight cells exist, then by its nine mines.
    neighbourhoods: Vec<[bool; 512]>,
    missing_triples: HashSet<Triple>,
}

impl CoverageCounter {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            fields: 0,
            fields_in_test: 0,
            most_fields: 0,
            bounds: Default::default(),
            digits: Default::default(),
            neighbourhoods: vec![[false; 512]; 256],
            missing_triples: triples().into_iter().collect(),
        }
    }

    pub fn begin_test(&mut self) {
        self.fields_in_test = 0;
    }

    pub fn add(&mut self, grid: &Grid) {
        self.fields += 1;
        self.fields_in_test += 1;
        self.most_fields = self.most_fields.max(self.fields_in_test);
        for (seen, (_, test)) in self.bounds.iter_mut().zip(BOUNDS) {
            *seen = *seen || test(grid, self.shape);
        }
        for at in grid.places() {
            match self.shape.format.puzzle() {
                Puzzle::Hints { .. } => self.add_neighbourhood(grid, at),
                Puzzle::Detection => self.add_triples(grid, at),
            }
        }
    }

    fn add_neighbourhood(&mut self, grid: &Grid, at: At) {
        let (mut present, mut mines) = (0, usize::from(grid[at] == Cell::Mine) << 8);
        for (bit, near) in
            AROUND.iter().enumerate().filter_map(|(bit, &step)| Some((bit, grid.step(at, step)?)))
        {
            present |= 1 << bit;
            mines |= usize::from(grid[near] == Cell::Mine) << bit;
        }
        self.neighbourhoods[present][mines] = true;
        if grid[at] != Cell::Mine {
            self.digits[mines.count_ones() as usize] = true;
        }
    }

    fn add_triples(&mut self, grid: &Grid, at: At) {
        self.digits[usize::from(self.shape.format.traits().cells[grid[at] as usize] - b'0')] = true;
        if grid[at] == Cell::Detector {
            let holds = |step: Offset, cell| grid.step(at, step).is_some_and(|to| grid[to] == cell);
            self.missing_triples.retain(|triple| {
                !(holds(triple.detector, Cell::Detector) && holds(triple.bomb, Cell::Mine))
            });
        }
    }

    pub fn finish(self) -> Coverage {
        let with_neighbours = |name, neighbours: u32, places: usize| {
            let tables = (0..=u8::MAX)
                .zip(&self.neighbourhoods)
                .filter(|(present, _)| present.count_ones() == neighbours);
            Patterns {
                name,
                seen: tables.flat_map(|(_, table)| table).filter(|&&seen| seen).count(),
                of: places << (neighbours + 1),
            }
        };
        let (possible, patterns): (Vec<u8>, _) = match self.shape.format.puzzle() {
            Puzzle::Hints { .. } => (
                (0..=8).collect(),
                vec![
                    with_neighbours("3x3 patterns", 8, 1),
                    with_neighbours("edge patterns", 5, 4),
                    with_neighbours("corner patterns", 3, 4),
                ],
            ),
            Puzzle::Detection => {
                let of = triples().len();
                let patterns = Patterns {
                    name: "positions of two detectors and a bomb",
                    seen: of - self.missing_triples.len(),
                    of,
                };
                (
                    self.shape.format.traits().cells.iter().map(|cell| cell - b'0').collect(),
                    vec![patterns],
                )
            }
        };
        let (digits, missing_digits) =
            possible.into_iter().partition(|&digit| self.digits[usize::from(digit)]);
        let bounds = BOUNDS
            .iter()
            .zip(self.bounds)
            .map(|(&(name, _), occurs)| Bound { name, occurs })
            .collect();
        Coverage {
            fields: self.fields,
            most_fields_in_a_test: self.most_fields,
            bounds,
            digits,
            missing_digits,
            patterns,
        }
    }
}
