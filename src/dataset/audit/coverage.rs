//! Which bounds, digits and patterns occur in a dataset.

use std::collections::HashSet;

use serde::Serialize;

use crate::dataset::designs::{Triple, triples};
use crate::dataset::grid::{AROUND, Cell, Grid, Offset, Position};
use crate::dataset::shape::Shape;
use crate::model::field::Size;
use crate::model::format::{Neighbours, Puzzle};

/// Something that a dataset should hold, and whether it does.
#[derive(Debug, Serialize)]
pub(crate) struct Bound {
    pub name: &'static str,
    pub occurs: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct PatternCount {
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
    pub patterns: Vec<PatternCount>,
}

/// The digits that stand for the cells of `detector`.
const DETECTOR_CELLS: [u8; 3] = [0, 1, 5];

/// A bound's name, a size that the format must be able to give for it to occur, and its test.
type BoundRule = (&'static str, fn(Size) -> Option<Size>, fn(&Grid, Shape) -> bool);

const BOUNDS: [BoundRule; 8] = [
    ("one cell", |_| Some(Size::new(1, 1)), |grid, _| grid.cells.len() == 1),
    (
        "one row",
        |limit| Some(Size::new(1, limit.cols)),
        |grid, shape| grid.rows == 1 && (grid.cols > 1 || shape.limit.cols == 1),
    ),
    (
        "one column",
        |limit| Some(Size::new(limit.rows, 1)),
        |grid, shape| grid.cols == 1 && (grid.rows > 1 || shape.limit.rows == 1),
    ),
    ("most rows", |_| None, |grid, shape| grid.rows as u64 == shape.limit.rows),
    ("most columns", |_| None, |grid, shape| grid.cols == shape.limit.cols),
    ("largest field", |_| None, |grid, shape| grid.size() == shape.limit),
    ("empty field", |_| None, |grid, _| grid.count(Cell::Mine) == 0),
    ("full field", |_| None, |grid, _| grid.count(Cell::Mine) == grid.cells.len()),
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
    /// Each neighbourhood by which of its eight cells exist, and then one bit for each
    /// arrangement of its nine mines.
    neighbourhoods: Vec<[u64; 8]>,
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
            neighbourhoods: vec![[0; 8]; 256],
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
        for (seen, (_, _, test)) in self.bounds.iter_mut().zip(BOUNDS) {
            *seen = *seen || test(grid, self.shape);
        }
        for at in grid.places() {
            match self.shape.description().puzzle {
                Puzzle::Hints => self.add_neighbourhood(grid, at),
                Puzzle::Detector => self.add_triples(grid, at),
            }
        }
    }

    fn has_corners(&self) -> bool {
        self.shape.description().neighbours == Neighbours::Eight
    }

    fn add_neighbourhood(&mut self, grid: &Grid, at: Position) {
        let (mut present, mut mines) = (0, usize::from(grid[at] == Cell::Mine) << 8);
        for (bit, near) in
            AROUND.iter().enumerate().filter_map(|(bit, &step)| Some((bit, grid.step(at, step)?)))
        {
            present |= 1 << bit;
            mines |= usize::from(grid[near] == Cell::Mine) << bit;
        }
        self.neighbourhoods[present][mines / 64] |= 1 << (mines % 64);
        if grid[at] != Cell::Mine {
            // These bits are the cells that share a side.
            let counted = if self.has_corners() { mines } else { mines & 0b0101_1010 };
            self.digits[counted.count_ones() as usize] = true;
        }
    }

    fn add_triples(&mut self, grid: &Grid, at: Position) {
        self.digits[usize::from(DETECTOR_CELLS[grid[at] as usize])] = true;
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
            let seen =
                tables.flat_map(|(_, table)| table).map(|bits| bits.count_ones() as usize).sum();
            PatternCount { name, seen, of: places << (neighbours + 1) }
        };
        let (possible, patterns): (Vec<u8>, _) = match self.shape.description().puzzle {
            Puzzle::Hints => (
                (0..=if self.has_corners() { 8 } else { 4 }).collect(),
                vec![
                    with_neighbours("3x3 patterns", 8, 1),
                    with_neighbours("edge patterns", 5, 4),
                    with_neighbours("corner patterns", 3, 4),
                ],
            ),
            Puzzle::Detector => {
                let of = triples().len();
                let patterns = PatternCount {
                    name: "positions of two detectors and a bomb",
                    seen: of - self.missing_triples.len(),
                    of,
                };
                (DETECTOR_CELLS.into(), vec![patterns])
            }
        };
        let (digits, missing_digits) =
            possible.into_iter().partition(|&digit| self.digits[usize::from(digit)]);
        let bounds = BOUNDS
            .iter()
            .zip(self.bounds)
            .filter(|((_, example, _), _)| {
                example(self.shape.limit)
                    .is_none_or(|size| self.shape.description().header.can_give(size))
            })
            .map(|(&(name, ..), occurs)| Bound { name, occurs })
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
