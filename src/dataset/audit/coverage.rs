//! Which bounds, digits and patterns occur in a dataset.

use serde::Serialize;

use crate::bugs::designs::{Triple, triples};
use crate::bugs::grid::{AROUND, Cell, Grid, Offset};
use crate::corpus::Shape;
use crate::model::field::Size;
use crate::model::format::Puzzle;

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

#[derive(Debug, Default, Serialize)]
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
type BoundRule = (&'static str, fn(Size) -> Option<Size>, fn(Traits, Size) -> bool);

const BOUNDS: [BoundRule; 8] = [
    ("one cell", |_| Some(Size::new(1, 1)), |field, _| field.size.cells() == 1),
    (
        "one row",
        |limit| Some(Size::new(1, limit.cols)),
        |Traits { size, .. }, limit| size.rows == 1 && (size.cols > 1 || limit.cols == 1),
    ),
    (
        "one column",
        |limit| Some(Size::new(limit.rows, 1)),
        |Traits { size, .. }, limit| size.cols == 1 && (size.rows > 1 || limit.rows == 1),
    ),
    ("most rows", |_| None, |field, limit| field.size.rows == limit.rows),
    ("most columns", |_| None, |field, limit| field.size.cols == limit.cols),
    ("largest field", |_| None, |field, limit| field.size == limit),
    ("empty field", |_| None, |field, _| field.is_empty),
    ("full field", |_| None, |field, _| field.is_full),
];

/// What one field shows.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub size: Size,
    /// Bit `n` is set if the digit `n` occurs.
    pub digits: u16,
    pub is_empty: bool,
    pub is_full: bool,
}

/// What has been seen so far.
pub(super) struct CoverageCounter {
    shape: Shape,
    fields: u64,
    most_fields: u64,
    bounds: [bool; BOUNDS.len()],
    digits: u16,
    /// For each set of the four edges that a cell can lie on, whether each arrangement of mines in
    /// its 3 by 3 square has occurred.
    squares: Box<[[bool; 512]; 16]>,
    missing_triples: Vec<Triple>,
}

impl CoverageCounter {
    pub fn new(shape: Shape) -> Self {
        let missing_triples =
            if shape.description().puzzle == Puzzle::Detector { triples() } else { Vec::new() };
        let squares = Box::new([[false; 512]; 16]);
        Self {
            shape,
            fields: 0,
            most_fields: 0,
            bounds: Default::default(),
            digits: 0,
            squares,
            missing_triples,
        }
    }

    /// Records that all its fields make one test.
    pub fn end_test(&mut self) {
        self.most_fields = self.fields;
    }

    pub fn merge(&mut self, other: &Self) {
        self.fields += other.fields;
        self.most_fields = self.most_fields.max(other.most_fields);
        self.digits |= other.digits;
        let add = |own: &mut [bool], more: &[bool]| {
            own.iter_mut().zip(more).for_each(|(own, more)| *own |= more)
        };
        add(&mut self.bounds, &other.bounds);
        add(self.squares.as_flattened_mut(), other.squares.as_flattened());
        self.missing_triples.retain(|triple| other.missing_triples.contains(triple));
    }

    pub fn add(&mut self, grid: &Grid) -> Traits {
        let digits = match self.shape.description().puzzle {
            Puzzle::Hints => self.add_squares(grid),
            Puzzle::Detector => self.add_triples(grid),
        };
        let mines = grid.count(Cell::Mine);
        let traits = Traits {
            size: grid.size(),
            digits,
            is_empty: mines == 0,
            is_full: mines == grid.cells.len(),
        };
        (self.fields, self.digits) = (self.fields + 1, self.digits | digits);
        for (seen, (_, _, test)) in self.bounds.iter_mut().zip(BOUNDS) {
            *seen = *seen || test(traits, self.shape.limit);
        }
        traits
    }

    /// Returns the hints that occur.
    fn add_squares(&mut self, grid: &Grid) -> u16 {
        let around = grid.sum_around(AROUND.into_iter().zip((0..8).map(|bit| 1 << bit)));
        let (last_row, last_col) = (grid.rows - 1, grid.cols - 1);
        for (row, (cells, around)) in
            grid.cells.chunks(grid.cols).zip(around.chunks(grid.cols)).enumerate()
        {
            let edges = usize::from(row == 0) | usize::from(row == last_row) << 1;
            let square =
                |cell: Cell, around: u8| usize::from(cell == Cell::Mine) << 8 | usize::from(around);
            for col in [0, last_col] {
                let edges = edges | usize::from(col == 0) << 2 | usize::from(col == last_col) << 3;
                self.squares[edges][square(cells[col], around[col])] = true;
            }
            let seen = &mut self.squares[edges];
            for (&cell, &around) in cells[..last_col].iter().zip(around).skip(1) {
                seen[square(cell, around)] = true;
            }
        }
        let format = self.shape.description();
        let mut hints = grid.sum_around(format.neighbours.offsets().iter().map(|&step| (step, 1)));
        let hidden = if format.answer.mine.is_some() { u8::MAX } else { 0 };
        hints
            .iter_mut()
            .zip(&grid.cells)
            .for_each(|(hint, &cell)| *hint |= if cell == Cell::Mine { hidden } else { 0 });
        (0..=9)
            .filter(|&digit| memchr::memchr(digit, &hints).is_some())
            .map(|digit| 1 << digit)
            .sum()
    }

    /// Returns the digits of the cells that occur.
    fn add_triples(&mut self, grid: &Grid) -> u16 {
        for at in grid.places().filter(|&at| grid[at] == Cell::Detector) {
            let holds = |step: Offset, cell| grid.step(at, step).is_some_and(|to| grid[to] == cell);
            self.missing_triples.retain(|triple| {
                !(holds(triple.detector, Cell::Detector) && holds(triple.bomb, Cell::Mine))
            });
            if self.missing_triples.is_empty() {
                break;
            }
        }
        let kinds = [Cell::Safe, Cell::Mine, Cell::Detector].into_iter().zip(DETECTOR_CELLS);
        kinds.filter(|(cell, _)| grid.cells.contains(cell)).map(|(_, digit)| 1 << digit).sum()
    }

    pub fn finish(self) -> Coverage {
        // Each place is given by its edges: top, bottom, left and right, from the lowest bit.
        let with_neighbours = |name, neighbours: u32, places: &[usize]| {
            let seen =
                places.iter().flat_map(|&edges| &self.squares[edges]).filter(|&&seen| seen).count();
            PatternCount { name, seen, of: places.len() << (neighbours + 1) }
        };
        let format = self.shape.description();
        let greatest_hint = if format.answer.mine.is_some() {
            format.most_around_safe_cell()
        } else {
            format.neighbours.offsets().len()
        };
        let (possible, patterns): (Vec<u8>, _) = match self.shape.description().puzzle {
            Puzzle::Hints => (
                (0..=greatest_hint as u8).collect(),
                vec![
                    with_neighbours("3x3 patterns", 8, &[0]),
                    with_neighbours("edge patterns", 5, &[0b0001, 0b0010, 0b0100, 0b1000]),
                    with_neighbours("corner patterns", 3, &[0b0101, 0b0110, 0b1001, 0b1010]),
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
            possible.into_iter().partition(|&digit| self.digits >> digit & 1 == 1);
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
